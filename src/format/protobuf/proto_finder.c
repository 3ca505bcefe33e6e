/* proto_finder.c - Gives slots to the fields that are read, and finds a tag's slot. */
#include "format/protobuf/proto_finder.h"

uint32_t finder_look_up(const field_finder *finder, uint32_t tag) {
    const proto_field *f = proto_find_number(finder->message, tag_number(tag));
    if (!f) return 0;
    wire_type wire = tag_wire_type(tag);
    bool is_expected =
        wire == proto_types[f->type].wire || (wire == WIRE_SIZED && proto_can_pack(f));
    return is_expected ? finder->slot_of_field[f - finder->message->fields] : 0;
}

static uint32_t claim_slot(field_finder *finder, const proto_field *f) {
    const proto_message *m = finder->message;
    uint32_t *slot = &finder->slot_of_field[f - m->fields];
    if (*slot != 0) return *slot;
    *slot = (uint32_t)finder->slot_count++;
    for (size_t i = 0; f->is_in_oneof && i < m->field_count; i++)
        if (proto_is_in_oneof(&m->fields[i], f->oneof)) finder->slot_of_field[i] = *slot;
    return *slot;
}

static oriel_status claim_slots(field_finder *finder, message_binding *m, arena *a,
                                oriel_error *err) {
    m->finder = finder;
    for (size_t i = 0; i < m->field_count; i++) {
        field_binding *f = &m->fields[i];
        if (f->source) f->slot = claim_slot(finder, f->source);
        if (!f->parts) continue;
        TRY(f->form == BOUND_TO_ONEOF ? claim_slots(finder, f->parts, a, err)
                                      : finder_attach(f->parts, a, err));
    }
    return ORIEL_OK;
}

oriel_status finder_attach(message_binding *m, arena *a, oriel_error *err) {
    field_finder *finder;
    TRY(ALLOCATE(a, finder, 1, err));
    TRY(ALLOCATE(a, finder->slot_of_field, m->message->field_count, err));
    finder->message = m->message;
    finder->slot_count = 1;
    TRY(claim_slots(finder, m, a, err));
    for (uint32_t tag = 0; tag < LISTED_TAGS; tag++)
        finder->slot_of_tag[tag] = finder_look_up(finder, tag);
    return ALLOCATE(a, finder->sightings, finder->slot_count, err);
}

static inline void note(sighting *s, const char *start, uint32_t tag, wire_value v) {
    if (s->count++ == 0) s->first = start;
    s->last = v;
    s->tag = tag;
}

const char *finder_pass(field_finder *f, slice message) {
    for (size_t i = 1; i < f->slot_count; i++) f->sightings[i].count = 0;
    proto_cursor c = proto_cursor_on(message);
    f->end = c.end;
    uint32_t tag;
    wire_value v;
    for (const char *start = c.at; proto_take_field(&c, &tag, &v); start = c.at)
        note(&f->sightings[finder_slot(f, tag)], start, tag, v);
    return c.problem;
}

void finder_pass_run(field_finder *f, uint32_t slot, proto_cursor *c) {
    f->sightings[slot].count = 0;
    f->end = c->end;
    proto_cursor ahead = *c;
    uint32_t tag;
    wire_value v;
    for (; proto_take_field(&ahead, &tag, &v) && finder_slot(f, tag) == slot; c->at = ahead.at)
        note(&f->sightings[slot], c->at, tag, v);
}

bool revisit_next(revisit *r, uint32_t *tag, wire_value *out) {
    while (r->left > 0 && proto_take_field(&r->cursor, tag, out)) {
        if (finder_slot(r->finder, *tag) != r->slot) continue;
        r->left--;
        return true;
    }
    return false;
}
