/* materialize.c - Keeps a table's latest rows, for each key in order of their windows, and gives
 * those that are looked up. A table with no windows has one row for each key, which starts at 0.
 *
 * Its clock is the largest timestamp of the rows and marks that it has had. */
#include <assert.h>

#include "exec/outbox.h"
#include "exec/time_marks.h"
#include "state/kept_row.h"
#include "state/timer_shelf.h"

enum { KEYS_SCANNED_AT_ONCE = 1024 };

typedef struct window_row {
    int64_t start_ms;
    kept_row *row;
} window_row;

typedef struct key_rows {
    timer timer;      /* Follows the first of them. */
    timeline windows; /* Of window_row. */
} key_rows;

typedef struct materialize {
    op base;
    timer_shelf keys;
    row_shape shape;
    kept_row *incoming;
    int64_t now_ms;
    outbox out;
} materialize;

static const materialize_plan *plan_of(const materialize *m) {
    return &m->base.node->materialize;
}

/* A session can still change in the very millisecond that its RETENTION ends. */
static int64_t expiry_ms(const materialize *m, const window_row *w) {
    const materialize_plan *own = plan_of(m);
    if (own->window == WINDOW_NONE || own->retention_ms == 0) return INT64_MAX;
    if (own->window != WINDOW_SESSION)
        return time_of_bound(value_bigint(w->start_ms)) + own->retention_ms;
    value end = w->row->values[row_shape_find(&m->shape, own->start_column + 1)];
    return time_of_bound(end) + own->retention_ms + 1;
}

/* Drops the windows that have expired, and the key if those were all. */
static oriel_status tidy(materialize *m, key_rows *rows, oriel_error *err) {
    window_row *first;
    while ((first = timeline_first(&rows->windows)) && expiry_ms(m, first) <= m->now_ms) {
        held_free(first->row);
        timeline_remove_first(&rows->windows);
    }
    if (!first) return timer_shelf_remove(&m->keys, rows, err);
    return timer_shelf_set(&m->keys, rows, (deadline){expiry_ms(m, first), 0}, err);
}

static oriel_status expire(materialize *m, oriel_error *err) {
    for (;;) {
        const timer_entry *first;
        TRY(timer_shelf_first_due(&m->keys, m->now_ms, &first, err));
        if (!first) return ORIEL_OK;
        shelf_touch(&m->keys.keys, first->timer);
        TRY(tidy(m, (key_rows *)first->timer, err));
    }
}

static void remove_window(key_rows *rows, int64_t start_ms) {
    timeline_cursor at = timeline_seek(&rows->windows, start_ms);
    window_row *w = timeline_at(&rows->windows, at);
    if (!w || w->start_ms != start_ms) return;
    held_free(w->row);
    timeline_remove(&rows->windows, at);
}

static oriel_status put_window(materialize *m, key_rows *rows, int64_t start_ms, oriel_error *err) {
    window_row *w = timeline_find_or_add(&rows->windows, start_ms, sizeof *w, NULL);
    if (!w) return fail_nomem(err);
    held_free(w->row);
    w->row = row_keep(&m->shape, m->incoming);
    return w->row ? ORIEL_OK : fail_nomem(err);
}

static oriel_status take(materialize *m, const batch *in, size_t row, hashed_key key,
                         oriel_error *err) {
    size_t start_column = plan_of(m)->start_column;
    int64_t start_ms = start_column == NO_COLUMN ? 0 : in->columns[start_column][row].integer;
    start_ms = MIN(start_ms, EVENT_TIME_MAX_MS);
    shelf_claim claim;
    TRY(shelf_change(&m->keys.keys, NULL, key, &claim, err));
    row_gather(&m->shape, in, row, m->incoming);
    if (in->flags[row] & ROW_DELETED)
        remove_window(claim.payload, start_ms);
    else
        TRY(put_window(m, claim.payload, start_ms, err));
    return tidy(m, claim.payload, err);
}

static oriel_status materialize_push(op *self, const batch *in, oriel_error *err) {
    materialize *m = (materialize *)self;
    hashed_key *keys;
    TRY(keys_encode(&plan_of(m)->key, in, self->keeper.seed, &self->scratch, &keys, err));
    FOR_EACH_ROW (in, row) {
        m->now_ms = MAX(m->now_ms, in->times_ms[row]);
        TRY(outbox_relieve(&m->out, err));
        TRY(expire(m, err));
        if (!(in->flags[row] & ROW_TIME_MARK)) TRY(take(m, in, row, keys[row], err));
    }
    return ORIEL_OK;
}

static oriel_status find_key(materialize *m, const value *key, void **out, oriel_error *err) {
    op *self = &m->base;
    const column_list *columns = &plan_of(m)->key;
    batch one;
    hashed_key *keys;
    TRY(batch_init(&one, &self->scratch, 1, self->node->width, NULL, err));
    one.rows[one.row_count++] = 0;
    for (size_t i = 0; i < columns->count; i++) one.columns[columns->indexes[i]][0] = key[i];
    TRY(keys_encode(columns, &one, self->keeper.seed, &self->scratch, &keys, err));
    return shelf_find(&m->keys.keys, NULL, keys[0], out, err);
}

static oriel_status give_windows(materialize *m, const key_rows *rows, const row_search *search,
                                 oriel_error *err) {
    const timeline *windows = &rows->windows;
    bool is_windowed = plan_of(m)->window != WINDOW_NONE;
    size_t windows_left = search->most_windows ? search->most_windows : SIZE_MAX;
    const window_row *w;
    FOR_EACH_ENTRY_FROM (windows, timeline_seek(windows, is_windowed ? search->from_ms : 0), w) {
        if (windows_left-- == 0 || (is_windowed && w->start_ms > search->to_ms)) break;
        row_scatter(&m->shape, w->row, &m->out.values, m->out.rows.columns, outbox_place(&m->out));
        TRY(outbox_add(&m->out, w->row->time_ms, 0, err));
    }
    return ORIEL_OK;
}

static oriel_status give_key(materialize *m, const row_search *search, oriel_error *err) {
    void *found;
    TRY(find_key(m, search->key, &found, err));
    return found ? give_windows(m, found, search, err) : ORIEL_OK;
}

static oriel_status give_next_keys(materialize *m, const row_search *search, oriel_error *err) {
    assert(m->keys.keys.asleep_count == 0);
    key_slot *found;
    size_t count;
    TRY(key_table_scan(&m->keys.keys.table, search->cursor, KEYS_SCANNED_AT_ONCE, &m->base.scratch,
                       &found, &count, err));
    for (size_t i = 0; i < count; i++) TRY(give_windows(m, found[i].payload, search, err));
    return ORIEL_OK;
}

static oriel_status materialize_look_up(op *self, const row_search *search, oriel_error *err) {
    materialize *m = (materialize *)self;
    arena_reset(&self->scratch);
    TRY(outbox_relieve(&m->out, err));
    TRY(search->cursor ? give_next_keys(m, search, err) : give_key(m, search, err));
    return outbox_flush(&m->out, err);
}

static void save_rows(const shelf *s, const void *payload, buffer *out) {
    const timeline *windows = &((const key_rows *)payload)->windows;
    const window_row *w;
    wire_put_unsigned(out, timeline_count(windows));
    FOR_EACH_ENTRY_FROM (windows, TIMELINE_START, w) {
        wire_put_signed(out, w->start_ms);
        row_save(&CONTAINER_OF(s, const materialize, keys)->shape, w->row, out);
    }
}

static oriel_status load_rows(shelf *s, void *payload, deadline due, wire_reader *in,
                              oriel_error *err) {
    materialize *m = CONTAINER_OF(s, materialize, keys);
    timeline *windows = &((key_rows *)payload)->windows;
    for (size_t count = wire_take_count(in); count > 0 && !in->is_damaged; count--) {
        window_row *w =
            timeline_insert(windows, timeline_end(windows), wire_take_signed(in), sizeof *w);
        if (!w) return fail_nomem(err);
        TRY(row_load_kept(&m->shape, in, &s->keeper->scratch, &w->row, err));
    }
    return timer_shelf_set(&m->keys, payload, due, err);
}

static void release_rows(UNUSED const shelf *s, void *payload) {
    timeline *windows = &((key_rows *)payload)->windows;
    window_row *w;
    FOR_EACH_ENTRY_FROM (windows, TIMELINE_START, w) held_free(w->row);
    timeline_release(windows);
}

static oriel_status materialize_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_rows,
        .load = load_rows,
        .release = release_rows,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    materialize *m = (materialize *)self;
    m->now_ms = -1;
    timer_shelf_open(&m->keys, &self->keeper, 'k', &class, sizeof(key_rows));
    TRY(row_shape_init(&m->shape, self->node->input, self->lasting, err));
    m->incoming = row_buffer_new(&m->shape, self->lasting);
    return m->incoming ? outbox_open(&m->out, self, err) : fail_nomem(err);
}

static void materialize_save(const op *self, buffer *out) {
    wire_put_signed(out, ((const materialize *)self)->now_ms);
}

static void materialize_load(op *self, wire_reader *in) {
    ((materialize *)self)->now_ms = wire_take_signed(in);
}

static void materialize_release(op *self) {
    outbox_release(&((materialize *)self)->out);
}

const op_class materialize_class = {
    .size = sizeof(materialize),
    .push = materialize_push,
    .open = materialize_open,
    .look_up = materialize_look_up,
    .save = materialize_save,
    .load = materialize_load,
    .release = materialize_release,
};
