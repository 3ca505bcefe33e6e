/* suppress.c - Holds the latest row of each key until it is due, and gives the oldest first.
 *
 * Its clock is the largest timestamp of the rows and marks that it has had. A row is due when its
 * window is closed, or when the time limit has passed since its key came in. A deletion is held
 * like any row, but is not given for a window, of which nobody has heard. */
#include <inttypes.h>

#include "exec/outbox.h"
#include "state/kept_row.h"
#include "state/timer_shelf.h"

typedef struct held_row {
    timer timer;
    kept_row *row;
    bool is_deletion;
} held_row;

typedef struct suppress {
    op base;
    timer_shelf held;
    row_shape shape;
    size_t key_place, value_place; /* Among a kept row's values. */
    kept_row *incoming;
    int64_t now_ms;
    uint64_t row_count, byte_count; /* Of all that is held, awake or not. */
    outbox out;
} suppress;

static const suppress_rule *rule_of(const suppress *s) {
    return &s->base.node->suppress.rule;
}

static uint64_t size_of(const suppress *s, const kept_row *row) {
    return row ? (uint64_t)row->values[s->key_place].size + row->values[s->value_place].size : 0;
}

static int64_t due_ms(const suppress *s, const batch *in, size_t row) {
    const suppress_rule *rule = rule_of(s);
    if (rule->window.kind == WINDOW_NONE) return in->times_ms[row] + rule->limit_ms;
    const column_list *key = &s->base.node->suppress.key;
    return window_closing_ms(&rule->window, in->columns[key->indexes[key->count - 1]][row].integer);
}

static oriel_status hold(suppress *s, const batch *in, size_t row, hashed_key key,
                         oriel_error *err) {
    shelf_claim claim;
    TRY(shelf_change(&s->held.keys, NULL, key, &claim, err));
    held_row *held = claim.payload;
    row_gather(&s->shape, in, row, s->incoming);
    s->row_count += claim.is_new;
    s->byte_count += size_of(s, s->incoming) - size_of(s, held->row);
    held_free(held->row);
    held->row = row_keep(&s->shape, s->incoming);
    held->is_deletion = in->flags[row] & ROW_DELETED;
    if (!held->row) return fail_nomem(err);
    if (!claim.is_new) return ORIEL_OK;
    return timer_shelf_set(&s->held, held, (deadline){due_ms(s, in, row), 0}, err);
}

static oriel_status give(suppress *s, held_row *held, oriel_error *err) {
    s->row_count--;
    s->byte_count -= size_of(s, held->row);
    if (!held->is_deletion || rule_of(s)->window.kind == WINDOW_NONE) {
        row_scatter(&s->shape, held->row, &s->out.values, s->out.rows.columns,
                    outbox_place(&s->out));
        TRY(outbox_add(&s->out, held->row->time_ms, held->is_deletion ? ROW_DELETED : 0, err));
    }
    return timer_shelf_remove(&s->held, held, err);
}

static bool is_overfull(const suppress *s) {
    return s->row_count > rule_of(s)->max_rows || s->byte_count > rule_of(s)->max_bytes;
}

/* And then, if the rule allows, as many more as make room. */
static oriel_status give_due(suppress *s, int64_t time_ms, oriel_error *err) {
    for (;;) {
        const timer_entry *first;
        bool makes_room = rule_of(s)->emits_early && is_overfull(s);
        TRY(timer_shelf_first_due(&s->held, makes_room ? INT64_MAX : time_ms, &first, err));
        if (!first) break;
        TRY(give(s, (held_row *)first->timer, err));
    }
    if (!is_overfull(s)) return ORIEL_OK;
    TRY(outbox_flush(&s->out, err));
    return fail(err, ORIEL_FAILED,
                "the buffer of suppress is full, with %" PRIu64 " records of %" PRIu64 " bytes",
                s->row_count, s->byte_count);
}

/* The mark that it passes on must not overtake the rows that it holds. */
static oriel_status pass_time(suppress *s, int64_t mark_ms, oriel_error *err) {
    const suppress_rule *rule = rule_of(s);
    s->now_ms = MAX(s->now_ms, mark_ms);
    TRY(give_due(s, s->now_ms, err));
    bool has_limit = rule->window.kind == WINDOW_NONE;
    return outbox_add_mark(
        &s->out,
        has_limit ? mark_ms - rule->limit_ms : window_row_promise_ms(&rule->window, mark_ms), err);
}

static oriel_status suppress_push(op *self, const batch *in, oriel_error *err) {
    suppress *s = (suppress *)self;
    hashed_key *keys;
    TRY(keys_encode(&self->node->suppress.key, in, self->keeper.seed, &self->scratch, &keys, err));
    FOR_EACH_ROW (in, row) {
        outbox_follow(&s->out, in, row);
        TRY(outbox_relieve(&s->out, err));
        if (in->flags[row] & ROW_TIME_MARK) {
            TRY(pass_time(s, in->times_ms[row], err));
            continue;
        }
        s->now_ms = MAX(s->now_ms, in->times_ms[row]);
        TRY(hold(s, in, row, keys[row], err));
        TRY(give_due(s, s->now_ms, err));
    }
    return outbox_flush(&s->out, err);
}

static oriel_status suppress_finish(op *self, uint64_t cause, oriel_error *err) {
    suppress *s = (suppress *)self;
    outbox_follow_time(&s->out, cause);
    TRY(give_due(s, INT64_MAX, err));
    return outbox_flush(&s->out, err);
}

static void save_held(const shelf *keys, const void *payload, buffer *out) {
    const held_row *held = payload;
    wire_put_unsigned(out, held->is_deletion);
    row_save(&CONTAINER_OF(keys, const suppress, held)->shape, held->row, out);
}

static oriel_status load_held(shelf *keys, void *payload, deadline due, wire_reader *in,
                              oriel_error *err) {
    suppress *s = CONTAINER_OF(keys, suppress, held);
    held_row *held = payload;
    held->is_deletion = wire_take_unsigned(in);
    TRY(row_load_kept(&s->shape, in, &keys->keeper->scratch, &held->row, err));
    return timer_shelf_set(&s->held, held, due, err);
}

static void release_held(UNUSED const shelf *keys, void *payload) {
    held_free(((held_row *)payload)->row);
}

static oriel_status suppress_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_held,
        .load = load_held,
        .release = release_held,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    suppress *s = (suppress *)self;
    s->now_ms = -1;
    timer_shelf_open(&s->held, &self->keeper, 'k', &class, sizeof(held_row));
    TRY(row_shape_init(&s->shape, self->node->input, self->lasting, err));
    s->key_place = row_shape_find(&s->shape, self->node->suppress.key.indexes[0]);
    s->value_place = row_shape_find(&s->shape, self->node->suppress.value_column);
    s->incoming = row_buffer_new(&s->shape, self->lasting);
    return s->incoming ? outbox_open(&s->out, self, err) : fail_nomem(err);
}

static void suppress_save(const op *self, buffer *out) {
    const suppress *s = (const suppress *)self;
    wire_put_signed(out, s->now_ms);
    wire_put_unsigned(out, s->row_count);
    wire_put_unsigned(out, s->byte_count);
}

static void suppress_load(op *self, wire_reader *in) {
    suppress *s = (suppress *)self;
    s->now_ms = wire_take_signed(in);
    s->row_count = wire_take_unsigned(in);
    s->byte_count = wire_take_unsigned(in);
}

static void suppress_release(op *self) {
    outbox_release(&((suppress *)self)->out);
}

const op_class suppress_class = {
    .size = sizeof(suppress),
    .push = suppress_push,
    .open = suppress_open,
    .finish = suppress_finish,
    .save = suppress_save,
    .load = suppress_load,
    .release = suppress_release,
};
