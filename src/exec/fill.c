/* fill.c - FILL EMPTY: gives rows for the empty windows that follow a key's last one.
 *
 * It comes straight after an aggregate, whose final rows arrive in order of window and key. Each
 * key's timer is at the start of its next window. If a later row or a time mark shows that this
 * window has closed with no row for the key, it was empty. So the rows stay in that order. */
#include "exec/outbox.h"
#include "state/accumulator.h"
#include "state/timer_shelf.h"

typedef struct quiet_key {
    timer timer;
    int64_t until_ms; /* Windows that start before this are filled. */
} quiet_key;

typedef struct fill {
    op base;
    const aggregate_plan *aggregate;
    column_list key;  /* Among the aggregate's own columns. */
    value *empty_row; /* Its key and bounds are written for each use. */
    timer_shelf keys; /* Of quiet_key. */
    outbox out;
} fill;

static oriel_status emit_empty(fill *f, slice key, int64_t start_ms, oriel_error *err) {
    TRY(key_decode(&f->key, key, &f->out.values, f->empty_row, err));
    f->empty_row[f->key.count] = value_bigint(start_ms);
    f->empty_row[f->key.count + 1] = value_bigint(window_end_ms(&f->aggregate->window, start_ms));
    for (size_t i = 0; i < f->out.rows.column_count; i++)
        if (f->out.rows.columns[i]) f->out.rows.columns[i][outbox_place(&f->out)] = f->empty_row[i];
    return outbox_add(&f->out, MAX(start_ms, 0), 0, err);
}

static oriel_status fill_window(fill *f, quiet_key *quiet, int64_t start_ms, oriel_error *err) {
    TRY(emit_empty(f, key_of(quiet).bytes, start_ms, err));
    int64_t next_ms = window_next_start_ms(&f->aggregate->window, start_ms);
    if (next_ms >= quiet->until_ms) return timer_shelf_remove(&f->keys, quiet, err);
    shelf_touch(&f->keys.keys, quiet);
    return timer_shelf_set(&f->keys, quiet, (deadline){next_ms, 0}, err);
}

/* Fills the windows that start earlier, and that one itself for the keys before `key`. */
static oriel_status fill_before(fill *f, int64_t start_ms, slice key, oriel_error *err) {
    for (;;) {
        const timer_entry *first;
        TRY(outbox_relieve(&f->out, err));
        TRY(timer_shelf_first_due(&f->keys, start_ms, &first, err));
        if (!first ||
            (first->due_ms == start_ms && slice_compare(key_of(first->timer).bytes, key) >= 0))
            return ORIEL_OK;
        TRY(fill_window(f, (quiet_key *)first->timer, first->due_ms, err));
    }
}

static oriel_status take_row(fill *f, const batch *in, size_t row, hashed_key key,
                             oriel_error *err) {
    int64_t start_ms = in->columns[f->key.count][row].integer;
    TRY(fill_before(f, start_ms, key.bytes, err));
    for (size_t i = 0; i < f->out.rows.column_count; i++)
        if (f->out.rows.columns[i])
            f->out.rows.columns[i][outbox_place(&f->out)] = in->columns[i][row];
    TRY(outbox_add(&f->out, in->times_ms[row], 0, err));

    shelf_claim claim;
    int64_t next_ms = window_next_start_ms(&f->aggregate->window, start_ms);
    TRY(shelf_change(&f->keys.keys, NULL, key, &claim, err));
    ((quiet_key *)claim.payload)->until_ms = next_ms + f->base.node->fill.for_ms;
    return timer_shelf_set(&f->keys, claim.payload, (deadline){next_ms, 0}, err);
}

static oriel_status take_mark(fill *f, int64_t first_open_ms, oriel_error *err) {
    TRY(fill_before(f, first_open_ms, slice_of(""), err));
    return outbox_add_mark(&f->out, first_open_ms, err);
}

/* The outbox is flushed before the push ends, so it may point into the input. */
static oriel_status fill_push(op *self, const batch *in, oriel_error *err) {
    fill *f = (fill *)self;
    hashed_key *keys;
    TRY(keys_encode(&f->key, in, self->keeper.seed, &self->scratch, &keys, err));
    FOR_EACH_ROW (in, row) {
        outbox_follow(&f->out, in, row);
        TRY(in->flags[row] & ROW_TIME_MARK ? take_mark(f, in->times_ms[row], err)
                                           : take_row(f, in, row, keys[row], err));
    }
    return outbox_flush(&f->out, err);
}

static oriel_status make_empty_row(fill *f, oriel_error *err) {
    op *self = &f->base;
    accumulator_layout layout;
    TRY(accumulator_layout_init(&layout, self->node->input, self->lasting, err));
    TRY(ALLOCATE(self->lasting, f->empty_row, self->node->width, err));
    const accumulator *empty = arena_zeroed(self->lasting, 1, layout.size);
    if (!empty) return fail_nomem(err);
    value *results = f->empty_row + f->key.count + 2;
    for (size_t i = 0; i < layout.part_count; i++)
        if (!layout.parts[i].class.needs_rows)
            TRY(accumulator_result(&layout, empty, i, self->lasting, &results[i], err));
    return arena_check(self->lasting, err);
}

static void save_key(UNUSED const shelf *s, const void *quiet, buffer *out) {
    wire_put_signed(out, ((const quiet_key *)quiet)->until_ms);
}

static oriel_status load_key(shelf *s, void *quiet, deadline due, wire_reader *in,
                             oriel_error *err) {
    ((quiet_key *)quiet)->until_ms = wire_take_time(in);
    if (!wire_is_time(due.due_ms)) wire_reject(in);
    return timer_shelf_set((timer_shelf *)s, quiet, due, err);
}

static void release_key(UNUSED const shelf *s, UNUSED void *quiet) {
}

static oriel_status fill_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_key,
        .load = load_key,
        .release = release_key,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    fill *f = (fill *)self;
    f->aggregate = &self->node->input->aggregate;
    f->key = f->aggregate->key;
    TRY(ALLOCATE(self->lasting, f->key.indexes, f->key.count, err));
    for (size_t i = 0; i < f->key.count; i++) f->key.indexes[i] = i;
    timer_shelf_open(&f->keys, &self->keeper, 'k', &class, sizeof(quiet_key));
    TRY(make_empty_row(f, err));
    return outbox_open(&f->out, self, err);
}

static void fill_release(op *self) {
    outbox_release(&((fill *)self)->out);
}

const op_class fill_class = {
    .size = sizeof(fill),
    .push = fill_push,
    .open = fill_open,
    .release = fill_release,
};
