/* task.c - Builds an operator for each node of a plan, and drives them. */
#include <stdlib.h>

#include "exec/join.h"
#include "exec/task_state.h"

static const op_class *class_of_aggregate(const window_plan *window) {
    switch (window->kind) {
    case WINDOW_NONE: return &grouping_class;
    case WINDOW_SESSION: return &session_class;
    case WINDOW_SLIDING: return window->is_final ? &sliding_final_class : &sliding_changes_class;
    default:
        return window->is_final && window->advance_ms < window->size_ms ? &hopping_final_class
                                                                        : &window_tables_class;
    }
}

static const op_class *class_of(const plan_node *node) {
    static const op_class *const classes[] = {
        [NODE_FILTER] = &filter_class,           [NODE_PROJECT] = &project_class,
        [NODE_REMEMBER] = &remember_class,       [NODE_EXPLODE] = &explode_class,
        [NODE_STREAM_JOIN] = &stream_join_class, [NODE_LOOKUP_JOIN] = &lookup_join_class,
        [NODE_TABLE_JOIN] = &table_join_class,   [NODE_FOREIGN_JOIN] = &foreign_join_class,
    };
    return node->kind == NODE_AGGREGATE ? class_of_aggregate(&node->aggregate.window)
                                        : classes[node->kind];
}

static oriel_status add_op(task *t, const op_class *class, const plan_node *node, op *next,
                           op **out, oriel_error *err) {
    op *self = *out = arena_zeroed(&t->arena, 1, class->size);
    if (!self) return fail_nomem(err);
    *self = (op){
        .class = class, .node = node, .context = &t->context, .next = next, .lasting = &t->arena};
    self->keeper.seed = t->context.options.seed;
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
    return sink->write(sink->context, in, err);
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

static oriel_status finish(op *self, uint64_t cause, oriel_error *err) {
    if (!self->class->finish) return ORIEL_OK;
    meter *previous = meter_switch(keeper_meter(&self->keeper));
    oriel_status status = self->class->finish(self, cause, err);
    meter_switch(previous);
    return status;
}

oriel_status task_step(task *t, const batch *const *inputs, int64_t now_ms, oriel_error *err) {
    t->context.now_ms = now_ms;
    for (size_t i = t->stage.input_count; i-- > 0;)
        if (inputs[i]) TRY(op_push(t->inputs[i], inputs[i], err));
    for (size_t i = t->op_count; i-- > 0;) TRY(end_step(t->ops[i], err));
    return ORIEL_OK;
}

oriel_status task_finish(task *t, uint64_t cause, oriel_error *err) {
    for (size_t i = t->op_count; i-- > 0;) {
        TRY(end_step(t->ops[i], err));
        TRY(finish(t->ops[i], cause, err));
    }
    return ORIEL_OK;
}
