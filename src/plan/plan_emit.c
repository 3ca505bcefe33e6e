/* plan_emit.c - Plans the clauses that add, choose or hold back a query's results: FILL EMPTY,
 * ORDER BY with LIMIT PER WINDOW, and EVERY. */
#include "plan/planner.h"

/* One jump in time gives so many rows for each key, and a run cannot stop in the middle. */
enum { MAX_FILLED_WINDOWS = 100000000 };

oriel_status plan_fill(planner *p) {
    const ast_span *span = &p->query->fill;
    if (!span->is_given) return ORIEL_OK;
    if (!window_has_grid(p->rows.window))
        return fail_sql(p->binder.err, span->pos,
                        "FILL EMPTY needs TUMBLING or HOPPING windows: the others exist only where "
                        "there are records");
    if (span->ms / p->rows.node->aggregate.window.advance_ms > MAX_FILLED_WINDOWS)
        return fail_sql(
            p->binder.err, span->pos,
            "FILL EMPTY can give a key at most %d empty windows in a row; shorten its span",
            MAX_FILLED_WINDOWS);
    TRY(relation_add_node(p, &p->rows, NODE_FILL, p->rows.node->width));
    p->rows.node->fill.for_ms = span->ms;
    p->binder.plan->needs_closings = true;
    return ORIEL_OK;
}

static oriel_status check_top(planner *p, expr **orders) {
    binder *b = &p->binder;
    const ast_query *query = p->query;
    if (!window_has_grid(query->window.kind))
        return fail_sql(b->err, query->top.pos,
                        "ORDER BY ... PER WINDOW needs TUMBLING or HOPPING windows, which all keys "
                        "share");
    if (query->emit != EMIT_FINAL)
        return fail_sql(b->err, query->top.pos,
                        "ORDER BY ... PER WINDOW needs EMIT FINAL: the order is known only once a "
                        "window closes");
    if (query->group_by.count == 0)
        return fail_sql(b->err, query->top.pos,
                        "ORDER BY ... PER WINDOW needs GROUP BY: without it a window has one row");
    for (size_t i = 0; i < query->top.order_count; i++)
        if (kind_is_nested(orders[i]->type->kind) || orders[i]->type->kind == TYPE_NULL)
            return fail_sql(b->err, ast_start(query->top.orders[i].expr),
                            "ORDER BY cannot order values of type %s",
                            type_name(b->arena, orders[i]->type));
    return ORIEL_OK;
}

static oriel_status add_to_order(binder *b, top_plan *top, size_t column, const sql_type *type) {
    size_t count = top->order.count;
    TRY(APPEND(b->arena, top->order.types, count, type, b->err));
    return APPEND(b->arena, top->order.indexes, top->order.count, column, b->err);
}

static oriel_status list_order(planner *p, const column_list *computed, top_plan *top) {
    binder *b = &p->binder;
    const relation *rows = &p->rows;
    TRY(ALLOCATE(b->arena, top->descends, computed->count + rows->key_count, b->err));
    for (size_t i = 0; i < computed->count; i++) {
        top->descends[i] = p->query->top.orders[i].is_descending;
        TRY(add_to_order(b, top, computed->indexes[i], computed->types[i]));
    }
    for (size_t i = 0; i < rows->key_count; i++)
        TRY(add_to_order(b, top, rows->key[i].column, rows->key[i].type));
    return ORIEL_OK;
}

/* A window is ranked when every partition has closed it. One with no records would never do that,
 * unless it heard the others' time. So the aggregate always comes after a repartition. */
static oriel_status gather_windows(planner *p) {
    binder *b = &p->binder;
    project_plan *project = &p->rows.node->project;
    project->repartitions = true;
    project->key.count = 1;
    TRY(ALLOCATE(b->arena, project->key.indexes, 1, b->err));
    TRY(ALLOCATE(b->arena, project->key.types, 1, b->err));
    project->key.indexes[0] = p->rows.bounds_column;
    project->key.types[0] = type_of(TYPE_BIGINT);
    node_find(p->rows.node, NODE_AGGREGATE)->input->project.repartitions = true;
    b->plan->needs_closings = true;
    return ORIEL_OK;
}

oriel_status plan_top(planner *p, expr **orders) {
    const ast_top *syntax = &p->query->top;
    if (syntax->order_count == 0) return ORIEL_OK;
    top_plan top = {.start_column = p->rows.bounds_column, .count = (size_t)syntax->count};
    column_list computed;
    TRY(check_top(p, orders));
    TRY(relation_append(p, &p->rows, orders, syntax->order_count, &computed));
    TRY(gather_windows(p));
    TRY(list_order(p, &computed, &top));
    TRY(relation_add_node(p, &p->rows, NODE_TOP, p->rows.node->width));
    p->rows.node->top = top;
    return ORIEL_OK;
}

/* Seeing the old rows costs nothing after an aggregate or a filter, and spares the tombstone of a
 * row that comes and goes within one interval. */
oriel_status plan_throttle(planner *p) {
    const ast_span *every = &p->query->every;
    relation *rows = &p->rows;
    if (!every->is_given) return ORIEL_OK;
    if (!rows->is_table)
        return fail_sql(p->binder.err, every->pos,
                        "EVERY keeps the latest row of each key, so it needs a table, but this "
                        "query gives a stream; add GROUP BY");
    node_kind below = rows->node->kind;
    throttle_plan throttle = {
        .start_column = rows->window == WINDOW_NONE ? NO_COLUMN : rows->bounds_column,
        .gets_old = rows->may_delete && (below == NODE_AGGREGATE || below == NODE_FILTER)};
    if (throttle.gets_old) TRY(relation_remember(p, rows));
    TRY(relation_key_columns(p, rows, true, &throttle.key));
    TRY(relation_add_node(p, rows, NODE_THROTTLE, rows->node->width));
    rows->node->throttle = throttle;
    p->binder.plan->every_ms = every->ms;
    return ORIEL_OK;
}
