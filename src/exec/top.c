/* top.c - ORDER BY with LIMIT PER WINDOW: keeps the first rows of each window, and gives them in
 * order once a time mark shows that the window has closed, in every partition that sends to it. */
#include "exec/outbox.h"
#include "state/kept_row.h"
#include "state/timer_shelf.h"

/* Its name is the window's start as a word, and its timer is at that start. */
typedef struct ranking {
    timer timer;
    kept_row **rows; /* In order. */
    size_t count, capacity;
} ranking;

typedef struct top {
    op base;
    timer_shelf windows; /* Of ranking. */
    row_shape shape;
    size_t *order_places; /* Of the order's columns, among a kept row's values. */
    kept_row *incoming;
    stream_clock clock; /* The first start that is still open. */
    outbox out;
} top;

/* NULL comes last. Only a key can be nested, and goes item by item. */
static int compare_values(value a, value b) {
    if (value_is_null(a) || value_is_null(b)) return COMPARE(value_is_null(a), value_is_null(b));
    if (!kind_is_nested(a.kind)) return value_compare(a, b);
    int order = COMPARE(a.size, b.size);
    for (size_t i = 0; order == 0 && i < a.size; i++)
        order = compare_values(a.items[i], b.items[i]);
    return order;
}

static bool precedes(const top *t, const kept_row *a, const kept_row *b) {
    const top_plan *own = &t->base.node->top;
    for (size_t i = 0; i < own->order.count; i++) {
        value x = a->values[t->order_places[i]], y = b->values[t->order_places[i]];
        int order = compare_values(x, y);
        bool is_reversed = own->descends[i] && !value_is_null(x) && !value_is_null(y);
        if (order != 0) return is_reversed ? order > 0 : order < 0;
    }
    return false;
}

static size_t rank_of(const top *t, const ranking *r, const kept_row *row) {
    size_t low = 0, high = r->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (precedes(t, row, r->rows[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static oriel_status make_room(ranking *r, oriel_error *err) {
    if (r->count < r->capacity) return ORIEL_OK;
    size_t capacity = MAX(2 * r->capacity, 4);
    kept_row **rows = held_resize((void *)r->rows, capacity * sizeof(kept_row *));
    if (!rows) return fail_nomem(err);
    r->rows = rows;
    r->capacity = capacity;
    return ORIEL_OK;
}

static oriel_status enter(top *t, ranking *r, const kept_row *row, oriel_error *err) {
    size_t most = t->base.node->top.count, rank = rank_of(t, r, row);
    if (rank == most) return ORIEL_OK;
    if (r->count == most) held_free(r->rows[--r->count]);
    TRY(make_room(r, err));
    kept_row *kept = row_keep(&t->shape, row);
    if (!kept) return fail_nomem(err);
    memmove((void *)&r->rows[rank + 1], (void *)&r->rows[rank],
            (r->count - rank) * sizeof(kept_row *));
    r->rows[rank] = kept;
    r->count++;
    return ORIEL_OK;
}

static oriel_status take_row(top *t, const batch *in, size_t row, oriel_error *err) {
    int64_t start_ms = in->columns[t->base.node->top.start_column][row].integer;
    char name[sizeof start_ms];
    store_be64(name, (uint64_t)start_ms);
    shelf_claim claim;
    TRY(shelf_change(&t->windows.keys, NULL,
                     key_hashed((slice){name, sizeof name}, t->base.keeper.seed), &claim, err));
    if (claim.is_new)
        TRY(timer_shelf_set(&t->windows, claim.payload, (deadline){start_ms, 0}, err));
    row_gather(&t->shape, in, row, t->incoming);
    return enter(t, claim.payload, t->incoming, err);
}

static oriel_status emit_ranking(top *t, const ranking *r, oriel_error *err) {
    for (size_t i = 0; i < r->count; i++) {
        row_scatter(&t->shape, r->rows[i], &t->out.values, t->out.rows.columns,
                    outbox_place(&t->out));
        TRY(outbox_add(&t->out, r->rows[i]->time_ms, 0, err));
    }
    return ORIEL_OK;
}

static oriel_status emit_closed(top *t, oriel_error *err) {
    while (t->clock.now_ms > INT64_MIN) {
        const timer_entry *first;
        TRY(timer_shelf_first_due(&t->windows, t->clock.now_ms - 1, &first, err));
        if (!first) return outbox_add_mark(&t->out, t->clock.now_ms, err);
        TRY(emit_ranking(t, (ranking *)first->timer, err));
        TRY(timer_shelf_remove(&t->windows, first->timer, err));
    }
    return ORIEL_OK;
}

static oriel_status top_push(op *self, const batch *in, oriel_error *err) {
    top *t = (top *)self;
    FOR_EACH_ROW (in, row) {
        TRY(outbox_relieve(&t->out, err));
        if (!(in->flags[row] & ROW_TIME_MARK)) {
            TRY(take_row(t, in, row, err));
            continue;
        }
        outbox_follow_time(&t->out, in->causes[row]);
        stream_clock_see(&t->clock, in->times_ms[row], self->context->time_limit_ms);
        TRY(emit_closed(t, err));
    }
    return outbox_flush(&t->out, err);
}

static oriel_status top_end_step(op *self, oriel_error *err) {
    top *t = (top *)self;
    if (stream_clock_catch_up(&t->clock, self->context->time_limit_ms)) TRY(emit_closed(t, err));
    return outbox_flush(&t->out, err);
}

static void save_ranking(const shelf *s, const void *payload, buffer *out) {
    const ranking *r = payload;
    wire_put_unsigned(out, r->count);
    for (size_t i = 0; i < r->count; i++)
        row_save(&CONTAINER_OF(s, const top, windows)->shape, r->rows[i], out);
}

static oriel_status load_ranking(shelf *s, void *payload, deadline due, wire_reader *in,
                                 oriel_error *err) {
    top *t = CONTAINER_OF(s, top, windows);
    for (size_t count = wire_take_count(in); count > 0; count--) {
        kept_row *row;
        TRY(row_load(&t->shape, in, &s->keeper->scratch, &row, err));
        TRY(enter(t, payload, row, err));
    }
    return timer_shelf_set(&t->windows, payload, due, err);
}

static void release_ranking(UNUSED const shelf *s, void *payload) {
    ranking *r = payload;
    for (size_t i = 0; i < r->count; i++) held_free(r->rows[i]);
    held_free((void *)r->rows);
}

static oriel_status top_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_ranking,
        .load = load_ranking,
        .release = release_ranking,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    top *t = (top *)self;
    const column_list *order = &self->node->top.order;
    t->clock = (stream_clock){INT64_MIN, INT64_MIN}; /* A calendar's window may start before 0. */
    timer_shelf_open(&t->windows, &self->keeper, 'k', &class, sizeof(ranking));
    TRY(row_shape_init(&t->shape, self->node->input, self->lasting, err));
    TRY(ALLOCATE(self->lasting, t->order_places, order->count, err));
    for (size_t i = 0; i < order->count; i++)
        t->order_places[i] = row_shape_find(&t->shape, order->indexes[i]);
    t->incoming = row_buffer_new(&t->shape, self->lasting);
    return t->incoming ? outbox_open(&t->out, self, err) : fail_nomem(err);
}

static void top_release(op *self) {
    outbox_release(&((top *)self)->out);
}

const op_class top_rows_class = {
    .size = sizeof(top),
    .push = top_push,
    .open = top_open,
    .end_step = top_end_step,
    .release = top_release,
};
