/* proto_lockstep.c - A step for each field, and a loop over the lanes for each kind of step.
 *
 * A step takes its field only if that is next. One that is out of order or comes twice therefore
 * looks absent, and holds its lane up. It is then found among what is left at the end. */
#include "format/protobuf/proto_lockstep.h"

/* Every lane pays for every step. Past so many, it is better to drop out at what is not read. */
enum { MAX_SKIPPING_STEPS = 200 };

enum { SHORT_BYTES = 32 };

struct proto_step {
    const field_binding *binding; /* NULL if the field is only skipped. */
    bool is_repeated;
    uint32_t tag;
    uint64_t lead, lead_mask; /* The tag's bytes, as a word. */
    size_t lead_size;
};

static proto_step step_for(const proto_field *f, const field_binding *binding) {
    proto_step step = {.binding = binding, .is_repeated = proto_is_repeated(f)};
    step.tag = tag_of(f->number, f->is_packed ? WIRE_SIZED : proto_types[f->type].wire);
    for (uint64_t rest = step.tag; rest; rest >>= 7, step.lead_size++)
        step.lead |= (rest < 0x80 ? rest : (rest & 0x7F) | 0x80) << 8 * step.lead_size;
    step.lead_mask = (UINT64_C(1) << 8 * step.lead_size) - 1;
    return step;
}

oriel_status proto_lockstep_plan(const message_binding *m, arena *a, proto_lockstep *out,
                                 oriel_error *err) {
    const proto_message *message = m->message;
    const field_binding *next = m->fields, *end = next + m->field_count;
    *out = (proto_lockstep){.finder = m->finder};
    size_t skipping_count = 0;
    for (size_t i = 0; i < message->field_count; i++) {
        uint32_t index = message->by_number[i].index;
        const proto_field *f = &message->fields[index];
        if (m->finder->slot_of_field[index] == 0 && skipping_count++ < MAX_SKIPPING_STEPS)
            TRY(APPEND(a, out->steps, out->step_count, step_for(f, NULL), err));
        for (; next < end && next->source == f; next++)
            TRY(APPEND(a, out->steps, out->step_count, step_for(f, next), err));
    }
    return ORIEL_OK;
}

static void drop_out(proto_cursor *c) {
    proto_give_up(c, "it is out of step");
}

/* `wire` is the tag's own. It is apart so that a caller can make it a constant. */
static ALWAYS_INLINE bool take_if_next(const proto_step *step, wire_type wire, proto_cursor *c,
                                       wire_value *out) {
    return (load_le64(c->at) & step->lead_mask) == step->lead &&
           step->lead_size <= (size_t)(c->end - c->at) && proto_skip(c, step->lead_size) &&
           proto_take_value(c, tag_of(tag_number(step->tag), wire), out);
}

static ALWAYS_INLINE void skip_each(proto_step step, wire_type wire, bool is_repeated,
                                    proto_lane *lanes, proto_lane *end) {
    wire_value skipped;
    for (proto_lane *l = lanes; l < end; l++)
        while (take_if_next(&step, wire, &l->cursor, &skipped) && is_repeated) continue;
}

static void skip(const proto_step *step, proto_lane *lanes, proto_lane *end) {
    wire_type wire = tag_wire_type(step->tag);
    if (!step->is_repeated && wire == WIRE_VARINT)
        skip_each(*step, WIRE_VARINT, false, lanes, end);
    else if (!step->is_repeated && wire == WIRE_SIZED)
        skip_each(*step, WIRE_SIZED, false, lanes, end);
    else
        skip_each(*step, wire, step->is_repeated, lanes, end);
}

/* False also for longer text. Its size causes no branch, which could not be predicted. */
static ALWAYS_INLINE bool is_short_ascii(slice padded) {
    static const char top_bits[2 * SHORT_BYTES] = "\x80\x80\x80\x80\x80\x80\x80\x80"
                                                  "\x80\x80\x80\x80\x80\x80\x80\x80"
                                                  "\x80\x80\x80\x80\x80\x80\x80\x80"
                                                  "\x80\x80\x80\x80\x80\x80\x80\x80";
    if (padded.size > SHORT_BYTES) return false;
    const char *mask = top_bits + SHORT_BYTES - padded.size;
    uint64_t seen = 0;
    for (size_t i = 0; i < SHORT_BYTES; i += WORD_BYTES)
        seen |= load_le64(padded.data + i) & load_le64(mask + i);
    return seen == 0;
}

static ALWAYS_INLINE void read_each(proto_step step, proto_type type, wire_type wire, value absent,
                                    proto_lane *lanes, proto_lane *end, payload_batch *b) {
    const field_binding *f = step.binding;
    value *column = b->columns[f->index];
    for (proto_lane *l = lanes; l < end; l++) {
        wire_value v;
        if (!take_if_next(&step, wire, &l->cursor, &v)) {
            column[l->row] = absent;
        } else if (type == PROTO_STRING && LIKELY(is_short_ascii(wire_value_slice(v)))) {
            column[l->row] = value_string(wire_value_slice(v));
        } else {
            value read = column[l->row] = proto_read_scalar(f->source, type, v, b->scratch);
            if (UNLIKELY(value_is_error(read))) drop_out(&l->cursor);
        }
    }
}

/* For a wanted column that cannot fail. */
static void read_scalars(const proto_step *step, field_finder *finder, proto_lane *lanes,
                         proto_lane *end, payload_batch *b) {
    const field_binding *f = step->binding;
    finder->sightings[f->slot].count = 0;
    value absent = proto_read_field(finder, f, b->scratch);
    proto_type type = f->source->type;
    switch (type) {
    case PROTO_INT32: read_each(*step, PROTO_INT32, WIRE_VARINT, absent, lanes, end, b); break;
    case PROTO_INT64: read_each(*step, PROTO_INT64, WIRE_VARINT, absent, lanes, end, b); break;
    case PROTO_DOUBLE: read_each(*step, PROTO_DOUBLE, WIRE_FIXED64, absent, lanes, end, b); break;
    case PROTO_STRING: read_each(*step, PROTO_STRING, WIRE_SIZED, absent, lanes, end, b); break;
    default: read_each(*step, type, proto_types[type].wire, absent, lanes, end, b);
    }
    if (proto_types[type].kind == f->type->kind) return;
    value *column = b->columns[f->index];
    for (const proto_lane *l = lanes; l < end; l++)
        column[l->row] = proto_convert(column[l->row], f->type, b->scratch);
}

static void read_others(const field_binding *f, field_finder *finder, proto_lane *lanes,
                        proto_lane *end, payload_batch *b) {
    for (proto_lane *l = lanes; l < end; l++) {
        if (l->cursor.problem) continue;
        finder_pass_run(finder, f->slot, &l->cursor);
        value v = proto_read_field(finder, f, b->scratch);
        if (value_is_error(v))
            drop_out(&l->cursor);
        else if (b->columns[f->index])
            b->columns[f->index][l->row] = v;
    }
}

void proto_lockstep_read(const proto_lockstep *plan, proto_lane *lanes, size_t count,
                         payload_batch *b) {
    proto_lane *end = lanes + count;
    for (size_t i = 0; i < plan->step_count; i++) {
        const proto_step *step = &plan->steps[i];
        if (!step->binding)
            skip(step, lanes, end);
        else if (binding_cannot_fail(step->binding))
            read_scalars(step, plan->finder, lanes, end, b);
        else
            read_others(step->binding, plan->finder, lanes, end, b);
    }
    for (proto_lane *l = lanes; l < end; l++) {
        if (LIKELY(l->cursor.at == l->cursor.end)) continue;
        finder_pass_run(plan->finder, 0, &l->cursor);
        if (l->cursor.at != l->cursor.end) drop_out(&l->cursor);
    }
}
