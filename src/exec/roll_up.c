/* roll_up.c - Tumbling and hopping windows over a windowed table whose rows change.
 *
 * Each inner row is a member of the groups whose windows hold its WINDOWSTART, known by its own key
 * and bounds. A change replaces the member, so nothing counts twice. A table whose rows are final
 * needs none of this, and is windowed as a stream is. */
#include "exec/timed_keys.h"
#include "state/member_tree.h"

/* One key in one window. Its name is the window's start as a word, and then the key. */
typedef struct group {
    timer timer;
    member_tree members;
} group;

typedef struct roll_up {
    timed_keys base;
    hashed_key *member_names; /* For the batch in hand. */
    buffer name;
} roll_up;

static oriel_status emit_group(aggregator *a, const group *g, const accumulator *acc,
                               unsigned flags, oriel_error *err) {
    slice name = key_of(g).bytes;
    int64_t start_ms = (int64_t)load_be64(name.data);
    window_bounds bounds = {start_ms, window_end_ms(&a->window, start_ms)};
    return aggregator_emit(a, slice_skip(name, sizeof start_ms), bounds, acc, flags, err);
}

static oriel_status emit_total(aggregator *a, const group *g, unsigned flags, oriel_error *err) {
    return emit_group(a, g, member_tree_total(&g->members, &a->layout), flags, err);
}

static oriel_status announce_change(aggregator *a, group *g, oriel_error *err) {
    shelf_touch(&((timed_keys *)a)->states.keys, g);
    bool has_old = a->base.node->aggregate.gives_old && member_tree_count(&g->members) > 0;
    return has_old ? emit_total(a, g, ROW_OLD, err) : ORIEL_OK;
}

static oriel_status put_member(roll_up *r, hashed_key name, int64_t start_ms,
                               const keyed_row *event, oriel_error *err) {
    aggregator *a = &r->base.base;
    shelf_claim claim;
    TRY(shelf_change(&r->base.states.keys, NULL, name, &claim, err));
    group *g = claim.payload;
    if (claim.is_new) {
        int64_t closing_ms = window_closing_ms(&a->window, window_end_ms(&a->window, start_ms));
        TRY(timed_keys_set(&r->base, g, (deadline){closing_ms, 0}, err));
    }
    TRY(announce_change(a, g, err));
    TRY(member_tree_put(&g->members, &a->layout, r->member_names[event->row.place], &event->row,
                        err));
    return a->window.is_final ? ORIEL_OK : emit_total(a, g, 0, err);
}

static oriel_status remove_member(roll_up *r, hashed_key name, const keyed_row *event,
                                  oriel_error *err) {
    aggregator *a = &r->base.base;
    hashed_key member = r->member_names[event->row.place];
    void *found;
    TRY(shelf_find(&r->base.states.keys, NULL, name, &found, err));
    group *g = found;
    if (!g || !member_tree_has(&g->members, member)) return ORIEL_OK;
    TRY(announce_change(a, g, err));
    TRY(member_tree_remove(&g->members, &a->layout, member, err));
    if (member_tree_count(&g->members) > 0)
        return a->window.is_final ? ORIEL_OK : emit_total(a, g, 0, err);
    if (!a->window.is_final)
        TRY(emit_group(a, g, &(accumulator){event->row.time_ms}, ROW_DELETED, err));
    return timer_shelf_remove(&r->base.states, g, err);
}

static oriel_status name_group(roll_up *r, int64_t start_ms, slice key, hashed_key *out,
                               oriel_error *err) {
    r->name.size = 0;
    wire_put_word(&r->name, (uint64_t)start_ms);
    buffer_append(&r->name, key);
    *out = key_hashed(buffer_slice(&r->name), r->base.base.base.keeper.seed);
    return buffer_check(&r->name, err);
}

static oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    roll_up *r = (roll_up *)a;
    const window_plan *w = &a->window;
    bool leaves = a->input->flags[event->row.place] & (ROW_OLD | ROW_DELETED);
    int64_t time_ms = event->row.time_ms;
    int64_t start_ms = window_first_start_ms(w, MAX(time_ms, a->clock.now_ms - w->grace_ms));
    if (start_ms > time_ms) return leaves ? ORIEL_OK : aggregator_turn_away(a, event, err);
    for (; start_ms <= time_ms; start_ms = window_next_start_ms(w, start_ms)) {
        hashed_key name;
        TRY(name_group(r, start_ms, event->key.bytes, &name, err));
        TRY(leaves ? remove_member(r, name, event, err)
                   : put_member(r, name, start_ms, event, err));
    }
    return ORIEL_OK;
}

/* An old row whose successor stays in its group is replaced, and need not leave first. */
static oriel_status skip_replaced_rows(op *self, const batch *in, batch *out, oriel_error *err) {
    hashed_key *keys;
    batch present;
    TRY(op_view_without(self, in, ROW_TIME_MARK, &present, err));
    TRY(keys_encode(&self->node->aggregate.key, &present, 0, &self->scratch, &keys, err));
    TRY(op_view(self, in, false, out, err));
    for (size_t i = 0; i < in->row_count; i++) {
        uint32_t row = in->rows[i];
        bool is_replaced = in->flags[row] == ROW_OLD && i + 1 < in->row_count &&
                           in->rows[i + 1] == row + 1 && in->flags[row + 1] == 0 &&
                           slice_equal(keys[row].bytes, keys[row + 1].bytes);
        if (!is_replaced) out->rows[out->row_count++] = row;
    }
    return ORIEL_OK;
}

static oriel_status roll_up_push(op *self, const batch *in, oriel_error *err) {
    roll_up *r = (roll_up *)self;
    batch changes;
    TRY(skip_replaced_rows(self, in, &changes, err));
    TRY(keys_encode(&self->node->aggregate.member_key, &changes, self->keeper.seed, &self->scratch,
                    &r->member_names, err));
    return aggregator_push(self, &changes, (intake){.accept = accept}, err);
}

static oriel_status close_group(timed_keys *k, void *due, UNUSED int64_t due_ms, oriel_error *err) {
    if (k->base.window.is_final) TRY(emit_total(&k->base, due, 0, err));
    return timer_shelf_remove(&k->states, due, err);
}

static void save_group(const shelf *s, const void *g, buffer *out) {
    member_tree_save(&((const group *)g)->members, timed_keys_layout(s), out);
}

static oriel_status load_group(shelf *s, void *payload, deadline due, wire_reader *in,
                               oriel_error *err) {
    group *g = payload;
    TRY(member_tree_load(&g->members, timed_keys_layout(s), s->keeper->seed, in,
                         &s->keeper->scratch, err));
    if (member_tree_count(&g->members) == 0 || key_of(g).bytes.size < sizeof(int64_t))
        wire_reject(in);
    return timer_shelf_set((timer_shelf *)s, g, due, err);
}

static void release_group(const shelf *s, void *g) {
    member_tree_release(&((group *)g)->members, timed_keys_layout(s));
}

static oriel_status roll_up_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_group,
        .load = load_group,
        .release = release_group,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
        .count_windows = shelf_one_window,
    };
    roll_up *r = (roll_up *)self;
    r->name = buffer_in(self->lasting);
    TRY(timed_keys_open(self, close_group, &class, sizeof(group), err));
    r->base.base.unusable = ROW_TIME_MARK | ROW_NO_KEY;
    return ORIEL_OK;
}

const op_class roll_up_class = {
    .size = sizeof(roll_up),
    .push = roll_up_push,
    .open = roll_up_open,
    AGGREGATOR_METHODS,
};
