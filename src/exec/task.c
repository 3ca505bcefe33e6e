/* task.c - Builds an operator for each node of a plan, and drives them. */
#include <stdlib.h>

#include "exec/join.h"
#include "exec/task_state.h"
#include "exec/time_marks.h"

static bool can_use_panes(const aggregate_plan *aggregate) {
    for (size_t i = 0; i < aggregate->call_count; i++)
        if (aggregate->calls[i]->call->def->flags & FN_PREFERS_NO_MERGE) return false;
    return aggregate->window.is_final && aggregate->window.advance_ms < aggregate->window.size_ms;
}

static const op_class *class_of_aggregate(const aggregate_plan *aggregate) {
    const window_plan *window = &aggregate->window;
    if (aggregate->member_key.count > 0) return &roll_up_class;
    switch (window->kind) {
    case WINDOW_NONE: return &grouping_class;
    case WINDOW_SESSION: return &session_class;
    case WINDOW_SLIDING: return window->is_final ? &sliding_final_class : &sliding_changes_class;
    default: return can_use_panes(aggregate) ? &hopping_final_class : &window_tables_class;
    }
}

static const op_class *class_of(const plan_node *node) {
    static const op_class *const classes[] = {
        [NODE_FILTER] = &filter_class,
        [NODE_PROJECT] = &project_class,
        [NODE_REMEMBER] = &remember_class,
        [NODE_EXPLODE] = &explode_class,
        [NODE_TRANSFORM] = &transform_class,
        [NODE_DEDUPLICATE] = &deduplicate_class,
        [NODE_FILL] = &fill_class,
        [NODE_TOP] = &top_rows_class,
        [NODE_THROTTLE] = &throttle_class,
        [NODE_SUPPRESS] = &suppress_class,
        [NODE_MATERIALIZE] = &materialize_class,
        [NODE_STREAM_JOIN] = &stream_join_class,
        [NODE_LOOKUP_JOIN] = &lookup_join_class,
        [NODE_TABLE_JOIN] = &table_join_class,
        [NODE_FOREIGN_JOIN] = &foreign_join_class,
        [NODE_MERGE] = &merge_class,
    };
    return node->kind == NODE_AGGREGATE ? class_of_aggregate(&node->aggregate)
                                        : classes[node->kind];
}

static oriel_status add_op(task *t, const op_class *class, const plan_node *node, op *next,
                           op **out, oriel_error *err) {
    op *self = *out = arena_zeroed(&t->arena, 1, class->size);
    if (!self) return fail_nomem(err);
    *self = (op){
        .class = class, .node = node, .context = &t->context, .next = next, .lasting = &t->arena};
    self->keeper.seed = t->context.options.seed;
    self->keeper.is_weighed = t->context.options.weighs_state;
    t->ops[t->op_count++] = self;
    return class->open ? class->open(self, err) : ORIEL_OK;
}

static oriel_status build(task *t, const plan_node *node, op *next, oriel_error *err) {
    for (size_t i = 0; i < t->stage.input_count; i++)
        if (t->stage.inputs[i] == node)
            return add_op(t, &source_class, node, next, &t->inputs[i], err);
    op *self;
    TRY(add_op(t, class_of(node), node, next, &self, err));
    if (node->right) TRY(build(t, node->right, &((join *)self)->right_port, err));
    return build(t, node->input, self, err);
}

static size_t count_nodes(const plan_node *node) {
    return node ? 1 + count_nodes(node->input) + count_nodes(node->right) : 0;
}

static oriel_status sink_push(op *self, const batch *in, oriel_error *err) {
    const row_sink *sink = &self->context->options.sink;
    if (!self->context->has_marks) return sink->write(sink->context, in, err);
    task *t = CONTAINER_OF(self, task, sink);
    FOR_EACH_ROW (in, row)
        if (t->rows_give_time || (in->flags[row] & ROW_TIME_MARK))
            t->given_ms = MAX(t->given_ms, in->times_ms[row]);
    batch rows;
    TRY(op_view_without(self, in, ROW_TIME_MARK, &rows, err));
    return rows.row_count ? sink->write(sink->context, &rows, err) : ORIEL_OK;
}

/* A windowed table's rows have the times of their latest records, which promise nothing. */
static bool rows_give_time(const plan_node *root) {
    if (root->project.retimes) return true;
    return !node_find(root, NODE_AGGREGATE) &&
           !node_find(root, NODE_SOURCE)->source.def->format.schema.is_table;
}

static oriel_status make_mark(task *t, oriel_error *err) {
    const plan_node *input = t->stage.inputs[0];
    TRY(batch_init(&t->mark, &t->arena, 1, input->width, input->needed, err));
    for (size_t i = 0; i < input->width; i++)
        if (t->mark.columns[i]) t->mark.columns[i][0] = VALUE_NULL;
    t->mark.rows[t->mark.row_count++] = 0;
    t->mark.flags[0] = TIME_MARK_FLAGS;
    return ORIEL_OK;
}

static oriel_status task_init(task *t, const plan *p, const task_options *options,
                              oriel_error *err) {
    static const op_class sink_class = {.push = sink_push};
    t->sink = (op){.class = &sink_class, .context = &t->context};
    t->plan = p;
    t->stage =
        options->stage ? *options->stage : (plan_stage){p->root, p->sources, p->source_count};
    TRY(task_context_init(&t->context, p, options, err));
    task_limit_time(t, INT64_MAX);
    t->given_ms = -1;
    t->rows_give_time = rows_give_time(t->stage.root);
    TRY(make_mark(t, err));
    TRY(ALLOCATE(&t->arena, t->ops, count_nodes(p->root), err));
    TRY(ALLOCATE(&t->arena, t->inputs, t->stage.input_count, err));
    return build(t, t->stage.root, &t->sink, err);
}

oriel_status task_new(const plan *p, const task_options *options, task **out, oriel_error *err) {
    task *t = calloc(1, sizeof *t);
    oriel_status status = t ? task_init(t, p, options, err) : fail_nomem(err);
    *out = status == ORIEL_OK ? t : NULL;
    if (!*out) task_free(t);
    return status;
}

void task_free(task *t) {
    if (!t) return;
    for (size_t i = 0; i < t->op_count; i++) {
        keeper_release(&t->ops[i]->keeper);
        if (t->ops[i]->class->release) t->ops[i]->class->release(t->ops[i]);
        arena_release(&t->ops[i]->scratch);
    }
    arena_release(&t->sink.scratch);
    task_context_release(&t->context);
    arena_release(&t->arena);
    free(t);
}

void task_limit_time(task *t, int64_t limit_ms) {
    t->context.time_limit_ms = limit_ms;
}

static oriel_status end_step(op *self, oriel_error *err) {
    if (!self->class->end_step) return ORIEL_OK;
    meter *previous = meter_switch(keeper_meter(&self->keeper));
    oriel_status status = self->class->end_step(self, err);
    meter_switch(previous);
    return status;
}

typedef oriel_status op_action(op *self, uint64_t cause, oriel_error *err);

static oriel_status act(op *self, op_action *action, uint64_t cause, oriel_error *err) {
    if (!action) return ORIEL_OK;
    meter *previous = meter_switch(keeper_meter(&self->keeper));
    oriel_status status = action(self, cause, err);
    meter_switch(previous);
    return status;
}

static oriel_status end_steps(task *t, oriel_error *err) {
    for (size_t i = t->op_count; i-- > 0;) TRY(end_step(t->ops[i], err));
    return ORIEL_OK;
}

oriel_status task_step(task *t, const batch *const *inputs, int64_t now_ms, oriel_error *err) {
    t->context.now_ms = now_ms;
    for (size_t i = t->stage.input_count; i-- > 0;)
        if (inputs[i]) TRY(op_push(t->inputs[i], inputs[i], err));
    return end_steps(t, err);
}

oriel_status task_advance_time(task *t, int64_t time_ms, uint64_t cause, oriel_error *err) {
    t->mark.times_ms[0] = MIN(time_ms, EVENT_TIME_MAX_MS);
    t->mark.causes[0] = cause;
    t->context.is_advancing = true;
    oriel_status status = op_push(t->inputs[0], &t->mark, err);
    if (status == ORIEL_OK) status = end_steps(t, err);
    t->context.is_advancing = false;
    return status;
}

int64_t task_latest_ms(const task *t) {
    int64_t latest_ms = -1;
    for (size_t i = 0; i < t->op_count; i++)
        if (t->ops[i]->clock) latest_ms = MAX(latest_ms, t->ops[i]->clock->latest_ms);
    return latest_ms;
}

int64_t task_given_ms(const task *t) {
    return t->given_ms;
}

task_size task_measure(const task *t) {
    task_size size = {0};
    for (size_t i = 0; i < t->op_count; i++) {
        const keeper *k = &t->ops[i]->keeper;
        size.open_windows += keeper_count_windows(k);
        size.state_bytes += (uint64_t)MAX(k->meter.bytes, 0);
    }
    return size;
}

const time_jump *task_worst_jump(const task *t) {
    static const time_jump none;
    const time_jump *worst = &none;
    for (size_t i = 0; i < t->op_count; i++) {
        const jump_watch *w = t->ops[i]->jumps;
        if (w) worst = worse_jump(worst, worse_jump(&w->worst, &w->latest));
    }
    return worst;
}

oriel_status task_let_go(task *t, uint64_t cause, oriel_error *err) {
    for (size_t i = t->op_count; i-- > 0;)
        TRY(act(t->ops[i], t->ops[i]->class->let_go, cause, err));
    return ORIEL_OK;
}

oriel_status task_finish(task *t, uint64_t cause, oriel_error *err) {
    for (size_t i = t->op_count; i-- > 0;) {
        TRY(end_step(t->ops[i], err));
        TRY(act(t->ops[i], t->ops[i]->class->finish, cause, err));
    }
    return task_let_go(t, cause, err);
}

oriel_status task_look_up(task *t, const row_search *search, oriel_error *err) {
    op *self = t->ops[0];
    for (size_t i = 1; !self->class->look_up; i++) self = t->ops[i];
    meter *previous = meter_switch(keeper_meter(&self->keeper));
    oriel_status status = self->class->look_up(self, search, err);
    meter_switch(previous);
    return status;
}
