/* task.c - Builds an operator for each node of a plan, and drives them. */
#include <stdlib.h>

#include "exec/join.h"

struct task {
    task_context context;
    arena arena;
    op sink;
    op **ops; /* Each comes after the one that it pushes to. */
    size_t op_count;
    op **sources;
    size_t source_count;
};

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
        [NODE_SOURCE] = &source_class,
        [NODE_FILTER] = &filter_class,
        [NODE_PROJECT] = &project_class,
        [NODE_REMEMBER] = &remember_class,
        [NODE_EXPLODE] = &explode_class,
        [NODE_STREAM_JOIN] = &stream_join_class,
        [NODE_LOOKUP_JOIN] = &lookup_join_class,
        [NODE_TABLE_JOIN] = &table_join_class,
        [NODE_FOREIGN_JOIN] = &foreign_join_class,
    };
    return node->kind == NODE_AGGREGATE ? class_of_aggregate(&node->aggregate.window)
                                        : classes[node->kind];
}

static oriel_status build(task *t, const plan_node *node, op *next, oriel_error *err) {
    const op_class *class = class_of(node);
    op *self = arena_zeroed(&t->arena, 1, class->size);
    if (!self) return fail_nomem(err);
    *self = (op){
        .class = class, .node = node, .context = &t->context, .next = next, .lasting = &t->arena};
    t->ops[t->op_count++] = self;
    if (class->open) TRY(class->open(self, err));
    if (node->kind == NODE_SOURCE) t->sources[node->source.number] = self;
    if (node->right) TRY(build(t, node->right, &((join *)self)->right_port, err));
    return node->input ? build(t, node->input, self, err) : ORIEL_OK;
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
    t->source_count = p->source_count;
    TRY(task_context_init(&t->context, p, options, err));
    TRY(ALLOCATE(&t->arena, t->ops, count_nodes(p->root), err));
    TRY(ALLOCATE(&t->arena, t->sources, p->source_count, err));
    return build(t, p->root, &t->sink, err);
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
        if (t->ops[i]->class->release) t->ops[i]->class->release(t->ops[i]);
        arena_release(&t->ops[i]->scratch);
    }
    task_context_release(&t->context);
    arena_release(&t->arena);
    free(t);
}

static oriel_status end_step(op *self, oriel_error *err) {
    return self->class->end_step ? self->class->end_step(self, err) : ORIEL_OK;
}

oriel_status task_step(task *t, const batch *const *inputs, int64_t now_ms, oriel_error *err) {
    t->context.now_ms = now_ms;
    for (size_t i = t->source_count; i-- > 0;)
        if (inputs[i]) TRY(op_push(t->sources[i], inputs[i], err));
    for (size_t i = t->op_count; i-- > 0;) TRY(end_step(t->ops[i], err));
    return ORIEL_OK;
}

oriel_status task_finish(task *t, uint64_t cause, oriel_error *err) {
    for (size_t i = t->op_count; i-- > 0;) {
        op *self = t->ops[i];
        TRY(end_step(self, err));
        if (self->class->finish) TRY(self->class->finish(self, cause, err));
    }
    return ORIEL_OK;
}
