/* join_rows.c - Keeps, expires and stores the rows of a join of two streams. */
#include "exec/join_rows.h"

/* Says that one row of a key is to go once `time_ms`, which is not before the row, is forgotten. */
typedef struct expiry {
    int64_t time_ms;
    join_key *key;
} expiry;

static size_t entry_size(const join_rows *r, join_side side) {
    return row_size(r->shapes[side]) + sizeof(row_extras);
}

static void *first_row_room(const join_rows *r, join_key *key, join_side side) {
    return (char *)(key + 1) + (side == SIDE_RIGHT ? entry_size(r, SIDE_LEFT) : 0);
}

static ALWAYS_INLINE oriel_status keep_row(join_rows *r, join_key *key, join_side side,
                                           const kept_row *row, uint64_t ticket, oriel_error *err) {
    timeline *rows = &key->rows[side];
    size_t size = entry_size(r, side);
    kept_row *kept = timeline_is_empty(rows)
                         ? timeline_start_in(rows, first_row_room(r, key, side), row->time_ms, size)
                         : timeline_add(rows, row->time_ms, size);
    if (!kept) return fail_nomem(err);
    extras_of(r, side, kept)->ticket = ticket;
    return row_keep_in(r->shapes[side], row, kept, &extras_of(r, side, kept)->block, err);
}

static inline oriel_status book_expiry(join_rows *r, join_key *key, join_side side, int64_t time_ms,
                                       oriel_error *err) {
    expiry *e = timeline_add(&r->expiries[side], time_ms, sizeof *e);
    if (!e) return fail_nomem(err);
    e->key = key;
    return ORIEL_OK;
}

oriel_status join_rows_add(join_rows *r, join_key *key, const join_row *in, uint64_t ticket,
                           oriel_error *err) {
    void *payload = key;
    if (key)
        shelf_touch(&r->keys, key);
    else
        TRY(shelf_add(&r->keys, NULL, in->key, &payload, err));
    TRY(keep_row(r, payload, in->side, in->row, ticket, err));
    return book_expiry(r, payload, in->side, MAX(in->row->time_ms, r->latest_ms[in->side]), err);
}

static void prefetch_key(const void *key) {
    enum { LINES_OF_A_NARROW_KEY = 4 };
    key_table_prefetch_entry(key, LINES_OF_A_NARROW_KEY);
}

void join_rows_prefetch(const join_rows *r, const join_input *input) {
    enum { SLOT_LOOKAHEAD = 12, KEY_LOOKAHEAD = 6 };
    if (input->taken_count + SLOT_LOOKAHEAD >= input->rows.row_count) return;
    const uint32_t *coming = &input->rows.rows[input->taken_count];
    key_table_prefetch_slot(&r->keys.table, input->keys[coming[SLOT_LOOKAHEAD]].hash);
    prefetch_key(key_table_guess(&r->keys.table, input->keys[coming[KEY_LOOKAHEAD]].hash));
}

/* What expires has not been touched for a long time, so it is fetched ahead, a pointer at a time.
 */
static void prefetch_expiries(const join_rows *r, join_side side) {
    enum { ENTRY_LOOKAHEAD = 24, KEY_LOOKAHEAD = 12, ROW_LOOKAHEAD = 6 };
    const timeline *expiries = &r->expiries[side];
    prefetch_span(timeline_near_start(expiries, ENTRY_LOOKAHEAD), 1);
    const expiry *soon = timeline_near_start(expiries, KEY_LOOKAHEAD);
    if (soon) prefetch_key(soon->key);
    soon = timeline_near_start(expiries, ROW_LOOKAHEAD);
    if (!soon) return;
    prefetch_span(timeline_first(&soon->key->rows[side]), 2);
    key_table_prefetch_slot(&r->keys.table, key_of(soon->key).hash);
}

static void release_row(const join_rows *r, join_side side, const kept_row *row) {
    char *block = extras_of(r, side, row)->block;
    if (block) held_free(block);
}

/* An expiry need not name its own row: the key's oldest is forgotten too. The key is not touched,
 * since a forgotten row does no harm in the store. */
oriel_status join_rows_expire(join_rows *r, join_side side, oriel_error *err) {
    timeline *expiries = &r->expiries[side];
    const expiry *due;
    while ((due = timeline_first(expiries)) && due->time_ms <= forgotten_up_to_ms(r, side)) {
        join_key *key = due->key;
        timeline_remove_first(expiries);
        prefetch_expiries(r, side);
        release_row(r, side, timeline_first(&key->rows[side]));
        timeline_remove_first(&key->rows[side]);
        if (timeline_is_empty(&key->rows[SIDE_LEFT]) && timeline_is_empty(&key->rows[SIDE_RIGHT]))
            TRY(shelf_remove(&r->keys, NULL, key, err));
    }
    return ORIEL_OK;
}

static void save_key(const shelf *s, const void *payload, buffer *out) {
    const join_rows *r = (const join_rows *)s;
    const join_key *key = payload;
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        wire_put_unsigned(out, timeline_count(&key->rows[side]));
        const kept_row *row;
        FOR_EACH_ENTRY_FROM (&key->rows[side], TIMELINE_START, row) {
            row_save(r->shapes[side], row, out);
            wire_put_unsigned(out, extras_of(r, side, row)->ticket);
        }
    }
}

static oriel_status load_key(shelf *s, void *payload, UNUSED deadline due, wire_reader *in,
                             oriel_error *err) {
    join_rows *r = (join_rows *)s;
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        for (size_t left = wire_take_count(in); left > 0; left--) {
            kept_row *row;
            TRY(row_load(r->shapes[side], in, &s->keeper->scratch, &row, err));
            TRY(keep_row(r, payload, side, row, wire_take_unsigned(in), err));
            TRY(book_expiry(r, payload, side, row->time_ms, err));
        }
    }
    return ORIEL_OK;
}

static void release_key(const shelf *s, void *payload) {
    join_key *key = payload;
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        const kept_row *row;
        FOR_EACH_ENTRY_FROM (&key->rows[side], TIMELINE_START, row)
            release_row((const join_rows *)s, side, row);
        timeline_release(&key->rows[side]);
    }
}

/* By then all its rows are forgotten, unless their side lags. If it does, the key sleeps again. */
static deadline deadline_of(const shelf *s, UNUSED const void *payload) {
    const join_rows *r = (const join_rows *)s;
    return (deadline){MIN(r->clock->latest_ms, WIRE_MAX_TIME_MS) + r->retention_ms + 1, 0};
}

static void forget_deadlines(shelf *s) {
    timeline_release(&((join_rows *)s)->expiries[SIDE_LEFT]);
    timeline_release(&((join_rows *)s)->expiries[SIDE_RIGHT]);
}

void join_rows_open(join_rows *r, join *j, int64_t retention_ms, const stream_clock *clock) {
    static const shelf_class class = {
        .save = save_key,
        .load = load_key,
        .release = release_key,
        .deadline_of = deadline_of,
        .forget_deadlines = forget_deadlines,
    };
    *r = (join_rows){.shapes = {&j->inputs[SIDE_LEFT].shape, &j->inputs[SIDE_RIGHT].shape},
                     .retention_ms = retention_ms,
                     .clock = clock};
    size_t key_size = sizeof(join_key) + entry_size(r, SIDE_LEFT) + entry_size(r, SIDE_RIGHT);
    shelf_open(&r->keys, &j->base.keeper, 'k', &class, key_size);
}
