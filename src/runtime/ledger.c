/* ledger.c - The records, in the terms of base/wire.h. Under "e":
 *
 *     the next number, the next cause, records read, records unreadable, a count of queries
 *     for each query: name, topics, number, rows out, late, keyless, row errors, whether closed
 *     for each topic, to the end: name, next offset, inserts, position
 *
 * Under "et", which may be missing:
 *
 *     records too far ahead, and for each of the same queries the time of its input and output */
#include "base/text.h"
#include "base/wire.h"
#include "runtime/topology.h"

#define LEDGER_KEY slice_of("e")
#define TIMES_KEY slice_of("et")

ledger_entry *ledger_find(const ledger *l, const char *name) {
    for (size_t i = 0; i < l->entry_count; i++)
        if (!l->entries[i]->is_dropped && text_is(slice_of(name), l->entries[i]->name))
            return l->entries[i];
    return NULL;
}

static oriel_status add_entry(engine *e, ledger_entry **out, oriel_error *err) {
    TRY(ALLOCATE(&e->arena, *out, 1, err));
    return APPEND(&e->arena, e->ledger.entries, e->ledger.entry_count, *out, err);
}

oriel_status ledger_add(engine *e, const char *name, const char *topics, ledger_entry **out,
                        oriel_error *err) {
    TRY(add_entry(e, out, err));
    **out = (ledger_entry){.name = name,
                           .topics = topics,
                           .number = e->ledger.next_number++,
                           .heard_ms = -1,
                           .given_ms = -1};
    return ORIEL_OK;
}

oriel_status ledger_prefix(engine *e, const ledger_entry *entry, slice *out, oriel_error *err) {
    buffer prefix = buffer_in(&e->arena);
    buffer_append_char(&prefix, 'q');
    wire_put_unsigned(&prefix, entry->number);
    *out = buffer_slice(&prefix);
    return buffer_check(&prefix, err);
}

static void put_entry(buffer *out, const ledger_entry *entry) {
    wire_put_bytes(out, slice_of(entry->name));
    wire_put_bytes(out, slice_of(entry->topics));
    wire_put_unsigned(out, entry->number);
    wire_put_unsigned(out, entry->rows_out);
    wire_put_unsigned(out, entry->counts.late_records);
    wire_put_unsigned(out, entry->counts.keyless_records);
    wire_put_unsigned(out, entry->counts.row_errors);
    wire_put_unsigned(out, entry->is_closed);
}

static oriel_status take_entry(engine *e, wire_reader *in, oriel_error *err) {
    ledger_entry *entry;
    TRY(add_entry(e, &entry, err));
    entry->name = arena_text(&e->arena, wire_take_bytes(in));
    entry->topics = arena_text(&e->arena, wire_take_bytes(in));
    entry->number = wire_take_unsigned(in);
    entry->rows_out = wire_take_unsigned(in);
    entry->counts.late_records = wire_take_unsigned(in);
    entry->counts.keyless_records = wire_take_unsigned(in);
    entry->counts.row_errors = wire_take_unsigned(in);
    entry->is_closed = wire_take_unsigned(in);
    entry->heard_ms = entry->given_ms = -1;
    return arena_check(&e->arena, err);
}

static void put_topic(buffer *out, const topic *t) {
    wire_put_bytes(out, slice_of(t->name));
    wire_put_signed(out, t->next_offset);
    wire_put_bytes(out, buffer_slice(&t->inserts));
    wire_put_bytes(out, buffer_slice(&t->position));
}

static oriel_status take_topic(engine *e, wire_reader *in, oriel_error *err) {
    const char *name = arena_text(&e->arena, wire_take_bytes(in));
    topic *t;
    TRY(name ? topic_named(e, name, &t, err) : fail_nomem(err));
    t->next_offset = wire_take_row_count(in);
    buffer_append(&t->inserts, wire_take_bytes(in));
    buffer_append(&t->position, wire_take_bytes(in));
    TRY(buffer_check(&t->inserts, err));
    return buffer_check(&t->position, err);
}

static void put_ledger(buffer *out, const engine *e) {
    const ledger *l = &e->ledger;
    size_t kept_count = 0;
    for (size_t i = 0; i < l->entry_count; i++) kept_count += !l->entries[i]->is_dropped;
    wire_put_unsigned(out, l->next_number);
    wire_put_unsigned(out, e->next_cause);
    wire_put_unsigned(out, e->counts.records_read);
    wire_put_unsigned(out, e->counts.records_unreadable);
    wire_put_unsigned(out, kept_count);
    for (size_t i = 0; i < l->entry_count; i++)
        if (!l->entries[i]->is_dropped) put_entry(out, l->entries[i]);
    for (size_t i = 0; i < e->topic_count; i++) put_topic(out, e->topics[i]);
}

static oriel_status take_ledger(engine *e, slice bytes, oriel_error *err) {
    wire_reader in = {.rest = bytes};
    e->ledger.next_number = wire_take_unsigned(&in);
    e->next_cause = wire_take_unsigned(&in);
    e->counts.records_read = wire_take_unsigned(&in);
    e->counts.records_unreadable = wire_take_unsigned(&in);
    for (size_t count = wire_take_count(&in); count > 0; count--) TRY(take_entry(e, &in, err));
    while (in.rest.size) TRY(take_topic(e, &in, err));
    return wire_check(&in, err);
}

static void put_times(buffer *out, const engine *e) {
    wire_put_unsigned(out, e->counts.records_too_far_ahead);
    for (size_t i = 0; i < e->ledger.entry_count; i++) {
        const ledger_entry *entry = e->ledger.entries[i];
        if (entry->is_dropped) continue;
        wire_put_signed(out, entry->heard_ms);
        wire_put_signed(out, entry->given_ms);
    }
}

static oriel_status take_times(engine *e, slice bytes, oriel_error *err) {
    wire_reader in = {.rest = bytes};
    e->counts.records_too_far_ahead = wire_take_unsigned(&in);
    for (size_t i = 0; i < e->ledger.entry_count; i++) {
        e->ledger.entries[i]->heard_ms = wire_take_clock_time(&in);
        e->ledger.entries[i]->given_ms = wire_take_signed(&in);
    }
    return wire_check_end(&in, err);
}

oriel_status ledger_read(engine *e, oriel_error *err) {
    state_store *store = e->options.storage->store;
    buffer bytes = buffer_in(&e->arena), times = buffer_in(&e->arena);
    bool has_times;
    e->ledger.is_read = true;
    TRY(store->get(store, LEDGER_KEY, &bytes, &e->ledger.was_found, err));
    if (!e->ledger.was_found) return ORIEL_OK;
    TRY(take_ledger(e, buffer_slice(&bytes), err));
    TRY(store->get(store, TIMES_KEY, &times, &has_times, err));
    return has_times ? take_times(e, buffer_slice(&times), err) : ORIEL_OK;
}

static oriel_status write_record(const engine *e, slice key, void (*put)(buffer *, const engine *),
                                 oriel_error *err) {
    state_store *store = e->options.storage->store;
    buffer bytes = {0};
    put(&bytes, e);
    oriel_status status = buffer_check(&bytes, err);
    if (status == ORIEL_OK) status = store->put(store, key, buffer_slice(&bytes), err);
    buffer_release(&bytes);
    return status;
}

oriel_status ledger_write(const engine *e, oriel_error *err) {
    TRY(write_record(e, LEDGER_KEY, put_ledger, err));
    return write_record(e, TIMES_KEY, put_times, err);
}
