/* plan_prune.c - Finds the columns that are read, from the root down. Decoders convert only those,
 * and joins store only those. */
#include "plan/planner.h"

static void mark_list(const column_list *list, bool *marks) {
    for (size_t i = 0; i < list->count; i++) marks[list->indexes[i]] = true;
}

static void mark_calls(const expr *const *calls, size_t count, bool *marks) {
    for (size_t i = 0; i < count; i++) expr_mark_columns(calls[i], marks);
}

static void mark_projected(plan_node *node, bool *marks) {
    mark_list(&node->project.key, node->needed);
    if (node->project.retimes) node->needed[node->project.start_column] = true;
    for (size_t i = 0; i < node->width; i++) {
        if (!node->project.items[i].expr) node->needed[i] = false;
        if (node->needed[i]) expr_mark_columns(node->project.items[i].expr, marks);
    }
}

static void mark_filtered(const filter_plan *filter, bool *marks) {
    expr_mark_columns(filter->predicate, marks);
    if (filter->keeps_time && filter->start_column != NO_COLUMN) marks[filter->start_column] = true;
}

static void mark_aggregated(const aggregate_plan *aggregate, bool *marks) {
    mark_list(&aggregate->key, marks);
    mark_list(&aggregate->member_key, marks);
    mark_calls(aggregate->calls, aggregate->call_count, marks);
    const late_plan *late = aggregate->late;
    for (size_t i = 0; late && i < schema_width(&late->schema); i++)
        if (late->origins[i] != NO_COLUMN) marks[late->origins[i]] = true;
}

static void mark_bounds(size_t start_column, bool *marks) {
    if (start_column != NO_COLUMN) marks[start_column] = marks[start_column + 1] = true;
}

static void mark_transformed(const transform_plan *transform, bool *marks) {
    marks[transform->key_column] = marks[transform->value_column] = true;
    if (transform->other_column != NO_COLUMN) marks[transform->other_column] = true;
    mark_bounds(transform->start_column, marks);
}

static void mark_inputs(plan_node *node) {
    bool *marks = node->input->needed;
    if (node->kind != NODE_PROJECT && node->kind != NODE_AGGREGATE)
        memcpy(marks, node->needed, node->input->width);
    switch (node->kind) {
    case NODE_FILTER: mark_filtered(&node->filter, marks); break;
    case NODE_PROJECT: mark_projected(node, marks); break;
    case NODE_REMEMBER: mark_list(&node->remember.key, marks); break;
    case NODE_EXPLODE: mark_calls(node->explode.calls, node->explode.call_count, marks); break;
    case NODE_AGGREGATE: mark_aggregated(&node->aggregate, marks); break;
    case NODE_DEDUPLICATE: mark_list(&node->deduplicate.key, marks); break;
    case NODE_FILL: memset(marks, true, node->width); break;
    case NODE_TOP:
        mark_list(&node->top.order, marks);
        marks[node->top.start_column] = true;
        break;
    case NODE_THROTTLE: mark_list(&node->throttle.key, marks); break;
    case NODE_TRANSFORM: mark_transformed(&node->transform, marks); break;
    case NODE_SUPPRESS:
        mark_list(&node->suppress.key, node->needed);
        node->needed[node->suppress.value_column] = true;
        memcpy(marks, node->needed, node->width);
        break;
    case NODE_MATERIALIZE:
        mark_list(&node->materialize.key, marks);
        mark_bounds(node->materialize.start_column, marks);
        break;
    default:
        memcpy(node->right->needed, node->needed + node->input->width, node->right->width);
        mark_list(&node->join.keys[SIDE_LEFT], marks);
        mark_list(&node->join.left_primary_key, marks);
        mark_list(&node->join.keys[SIDE_RIGHT], node->right->needed);
    }
}

static oriel_status prune_inputs(arena *a, plan_node *node, oriel_error *err) {
    if (node->kind == NODE_SOURCE) return ORIEL_OK;
    TRY(ALLOCATE(a, node->input->needed, node->input->width, err));
    if (node_is_join(node)) TRY(ALLOCATE(a, node->right->needed, node->right->width, err));
    mark_inputs(node);
    if (node_is_join(node)) TRY(prune_inputs(a, node->right, err));
    return prune_inputs(a, node->input, err);
}

oriel_status plan_prune(arena *a, plan_node *root, oriel_error *err) {
    TRY(ALLOCATE(a, root->needed, root->width, err));
    memset(root->needed, true, root->width);
    return prune_inputs(a, root, err);
}
