/* shelf_record.c - Cuts a key's state into records, and puts it together again. */
#include "state/shelf_record.h"

enum { PART_BYTES = 192 << 10 };

/* The key of part 0, or of a later one. It lives in the keeper's scratch arena. */
static oriel_status key_of_part(const shelf *s, slice name, unsigned part, unsigned generation,
                                slice *out, oriel_error *err) {
    buffer key = buffer_in(&s->keeper->scratch);
    buffer_append(&key, s->keeper->storage.prefix);
    if (part > 0) buffer_append_char(&key, '+');
    buffer_append_char(&key, s->letter);
    if (part > 0) wire_put_unsigned(&key, (uint64_t)part * 2 + generation);
    buffer_append(&key, name);
    *out = buffer_slice(&key);
    TRY(buffer_check(&s->keeper->name, err));
    return buffer_check(&key, err);
}

static oriel_status remove_parts(shelf *s, slice name, const key_entry *entry, unsigned first,
                                 oriel_error *err) {
    state_store *store = s->keeper->storage.store;
    for (unsigned part = first; part < entry->stored_parts; part++) {
        slice key;
        TRY(key_of_part(s, name, part, entry->generation, &key, err));
        TRY(store->remove(store, key, err));
    }
    return ORIEL_OK;
}

oriel_status shelf_record_remove(shelf *s, slice name, const key_entry *entry, oriel_error *err) {
    arena_reset(&s->keeper->scratch);
    return remove_parts(s, name, entry, 0, err);
}

static slice part_of(slice body, unsigned part) {
    slice rest = slice_skip(body, (size_t)part * PART_BYTES);
    return (slice){rest.data, MIN(rest.size, (size_t)PART_BYTES)};
}

static oriel_status put_parts(shelf *s, slice name, const shelf_record *r, slice body,
                              oriel_error *err) {
    state_store *store = s->keeper->storage.store;
    buffer *first = &s->keeper->record;
    first->size = 0;
    wire_put_unsigned(first, (uint64_t)r->parts * 2 + r->generation);
    wire_put_signed(first, r->deadline.due_ms);
    wire_put_unsigned(first, r->deadline.rank);
    buffer_append(first, part_of(body, 0));
    TRY(buffer_check(first, err));
    for (unsigned part = r->parts; part-- > 0;) {
        slice key;
        TRY(key_of_part(s, name, part, r->generation, &key, err));
        TRY(store->put(store, key, part ? part_of(body, part) : buffer_slice(first), err));
    }
    return ORIEL_OK;
}

oriel_status shelf_record_write(shelf *s, void *payload, oriel_error *err) {
    buffer *body = &s->keeper->body;
    arena_reset(&s->keeper->scratch);
    body->size = 0;
    s->class->save(s, payload, body);
    TRY(buffer_check(body, err));
    if (body->size / PART_BYTES >= KEY_MOST_PARTS)
        return fail(err, ORIEL_FAILED, "one key has %zu bytes of state, which is too much to store",
                    body->size);

    key_entry *entry = entry_of(payload);
    shelf_record r = {(unsigned)(body->size / PART_BYTES) + 1, !entry->generation, {0}, {0}};
    if (s->class->deadline_of) r.deadline = s->class->deadline_of(s, payload);
    slice name = shelf_name_of(s, payload);
    TRY(put_parts(s, name, &r, buffer_slice(body), err));
    TRY(remove_parts(s, name, entry, 1, err));
    entry->stored_parts = r.parts;
    entry->generation = r.generation;
    return ORIEL_OK;
}

oriel_status shelf_record_parse(slice bytes, shelf_record *out, oriel_error *err) {
    wire_reader in = {.rest = bytes};
    uint64_t both = wire_take_unsigned(&in);
    if (both / 2 == 0 || both / 2 > KEY_MOST_PARTS) wire_reject(&in);
    out->parts = (unsigned)(both / 2);
    out->generation = (unsigned)(both % 2);
    out->deadline.due_ms = wire_take_signed(&in);
    out->deadline.rank = wire_take_unsigned(&in);
    out->body = in.rest;
    return wire_check(&in, err);
}

oriel_status shelf_record_read(shelf *s, slice name, shelf_record *out, oriel_error *err) {
    keeper *k = s->keeper;
    slice key;
    bool found;
    *out = (shelf_record){0};
    arena_reset(&k->scratch);
    k->record.size = 0;
    TRY(key_of_part(s, name, 0, 0, &key, err));
    TRY(k->storage.store->get(k->storage.store, key, &k->record, &found, err));
    return found ? shelf_record_parse(buffer_slice(&k->record), out, err) : ORIEL_OK;
}

static oriel_status gather_body(shelf *s, const shelf_record *r, slice name, wire_reader *out,
                                oriel_error *err) {
    keeper *k = s->keeper;
    k->body.size = 0;
    buffer_append(&k->body, r->body);
    bool found = true;
    for (unsigned part = 1; found && part < r->parts; part++) {
        slice key;
        TRY(key_of_part(s, name, part, r->generation, &key, err));
        TRY(k->storage.store->get(k->storage.store, key, &k->body, &found, err));
    }
    *out = (wire_reader){buffer_slice(&k->body), !found};
    TRY(buffer_check(&k->body, err));
    return wire_check(out, err);
}

oriel_status shelf_record_load(shelf *s, const shelf_record *r, void *payload, oriel_error *err) {
    arena *scratch = &s->keeper->scratch;
    arena_reset(scratch);
    entry_of(payload)->stored_parts = r->parts;
    entry_of(payload)->generation = r->generation;
    wire_reader in = {.rest = r->body};
    if (r->parts > 1) TRY(gather_body(s, r, shelf_name_of(s, payload), &in, err));
    TRY(s->class->load(s, payload, r->deadline, &in, err));
    TRY(arena_check(scratch, err));
    return wire_check_end(&in, err);
}
