/* plan_aggregate.c - Plans GROUP BY and HAVING.
 *
 * The SELECT list and HAVING are first bound over the input's columns. Lifting then rewrites them
 * to read the aggregate node's: each grouped expression, bound and aggregate call becomes a
 * column, and any input column that is left over is an error. */
#include "func/aggregate.h"
#include "plan/planner.h"

typedef struct lifting {
    planner *planner;
    aggregate_plan aggregate;
    const key_part *key;
} lifting;

oriel_status plan_group_by(planner *p) {
    binder *b = &p->binder;
    const ast_query *query = p->query;
    if (query->group_by.count) {
        expr **keys;
        TRY(plan_keys(p, "GROUP BY", &query->group_by, &keys));
        if (p->rows.is_table) TRY(relation_remember(p, &p->rows));
        TRY(relation_rekey(p, &p->rows, keys, query->group_by.count, REKEY_UNLESS_NULL));
    }
    if (query->window.kind == WINDOW_NONE) return ORIEL_OK;
    b->in_panes = query->window.kind == WINDOW_HOPPING || query->window.kind == WINDOW_SLIDING;
    /* Places that no input column has, to be recognised when lifting. */
    b->scope.bounds[0] = (scope_column){"WINDOWSTART", type_of(TYPE_BIGINT), SIZE_MAX - 1, NULL};
    b->scope.bounds[1] = (scope_column){"WINDOWEND", type_of(TYPE_BIGINT), SIZE_MAX, NULL};
    return ORIEL_OK;
}

static bool is_window_bound(const expr *e) {
    return expr_is_column(e) && e->index >= SIZE_MAX - 1;
}

static oriel_status check_call(const lifting *l, const expr *call) {
    oriel_error *err = l->planner->binder.err;
    const expr *bound = expr_find(call, is_window_bound);
    if (bound)
        return fail_sql(err, expr_pos(bound), "%s cannot stand inside an aggregate function",
                        bound->syntax->name);
    if (l->planner->rows.is_table && !call->call->def->aggregate->undo)
        return fail_sql(err, expr_pos(call),
                        "%s cannot aggregate a table, as it cannot take back a row that changes",
                        call->syntax->name);
    return ORIEL_OK;
}

static oriel_status place_call(lifting *l, const expr *call, size_t *column) {
    binder *b = &l->planner->binder;
    aggregate_plan *a = &l->aggregate;
    size_t i = 0;
    while (i < a->call_count && !expr_equal(a->calls[i], call)) i++;
    *column = a->key.count + 2 + i;
    if (i < a->call_count) return ORIEL_OK;
    TRY(check_call(l, call));
    return APPEND(b->arena, a->calls, a->call_count, call, b->err);
}

static oriel_status fail_ungrouped(const lifting *l, const expr *column, sql_pos item_pos) {
    const binder *b = &l->planner->binder;
    const scope_source *source = scope_source_at(&b->scope, column->index);
    const char *name = source ? scope_column_of(source, column->index - source->offset).name
                              : b->scope.join_key.name;
    return fail_sql(b->err, column->syntax ? expr_pos(column) : item_pos,
                    "%s is neither in GROUP BY nor inside an aggregate function; group by it, or "
                    "write for example LATEST_BY_OFFSET(%s)",
                    name, name);
}

/* Copies what it rewrites, since the items of a ->* share their operand. */
static oriel_status lift(lifting *l, expr **e, sql_pos item_pos) {
    binder *b = &l->planner->binder;
    const expr *old = *e;
    size_t key_count = l->aggregate.key.count, column;
    for (size_t i = 0; old->kind != AST_LITERAL && i < key_count; i++)
        if (expr_equal(old, l->key[i].forms[0])) return bind_replace_by_column(b, e, i);
    if (is_window_bound(old))
        return bind_replace_by_column(b, e, key_count + (old->index == SIZE_MAX));
    if (expr_is_column(old)) return fail_ungrouped(l, old, item_pos);
    if (expr_is_aggregate(old)) {
        TRY(place_call(l, old, &column));
        return bind_replace_by_column(b, e, column);
    }
    TRY(bind_copy(b, old, e));
    for (size_t i = 0; i < old->operand_count; i++) TRY(lift(l, &(*e)->operands[i], item_pos));
    return ORIEL_OK;
}

static oriel_status check_grouped(const planner *p, const expr *call) {
    if (!call || p->query->group_by.count || !p->is_persistent) return ORIEL_OK;
    return fail_sql(p->binder.err, expr_pos(call),
                    "%s needs GROUP BY here, to give the table a key; only a bare SELECT can "
                    "aggregate everything",
                    call->syntax->name);
}

oriel_status plan_require_grouping(const planner *p) {
    return check_grouped(p, select_list_find(p, expr_is_aggregate));
}

static oriel_status check_clauses(planner *p, const expr *having) {
    const ast_query *query = p->query;
    oriel_error *err = p->binder.err;
    const expr *call = select_list_find(p, expr_is_aggregate);
    if (!call && having) call = expr_find(having, expr_is_aggregate);
    if (!call && query->group_by.count)
        return fail_sql(err, query->group_by.pos,
                        "GROUP BY needs an aggregate function, such as COUNT(*), in SELECT or "
                        "HAVING");
    if (!call && query->window.kind != WINDOW_NONE)
        return fail_sql(err, query->window.pos,
                        "WINDOW needs GROUP BY and an aggregate function, such as COUNT(*)");
    if (!call) return fail_sql(err, ast_start(query->having), "HAVING needs GROUP BY; use WHERE");
    TRY(check_grouped(p, call));
    if (query->partition_by.count)
        return fail_sql(err, query->partition_by.pos,
                        "PARTITION BY cannot go with an aggregate: GROUP BY sets the key");
    return ORIEL_OK;
}

static oriel_status add_aggregate_node(planner *p, const aggregate_plan *aggregate) {
    relation *rows = &p->rows;
    size_t width = aggregate->key.count + 2 + aggregate->call_count;
    TRY(relation_add_node(p, rows, NODE_AGGREGATE, width));
    rows->node->aggregate = *aggregate;
    for (size_t i = 0; i < rows->key_count; i++) rows->key[i].column = i;
    rows->is_table = true;
    rows->window = aggregate->window.kind;
    rows->window_size_ms = rows->window == WINDOW_SESSION ? 0 : aggregate->window.size_ms;
    rows->calendar = aggregate->window.calendar;
    rows->bounds_column = rows->key_count;
    rows->may_delete = rows->window == WINDOW_SESSION && !aggregate->window.is_final;
    return ORIEL_OK;
}

/* Without GROUP BY, all rows form one group with an empty key. */
static oriel_status group_everything(planner *p) {
    for (size_t i = 0; i < p->item_count; i++) p->items[i].key_part = -1;
    if (p->rows.is_table) TRY(relation_remember(p, &p->rows));
    return relation_rekey(p, &p->rows, NULL, 0, REKEY_UNLESS_NULL);
}

static oriel_status bind_having(planner *p, expr **out) {
    binder *b = &p->binder;
    b->scope.bounds[0] = b->scope.bounds[1] = (scope_column){0};
    clause in_having = {.name = "HAVING", .takes_aggregates = true};
    return p->query->having ? bind_predicate(b, in_having, p->query->having, out) : ORIEL_OK;
}

oriel_status plan_aggregate(planner *p) {
    const ast_query *query = p->query;
    lifting l = {.planner = p};
    TRY(plan_window(p, &l.aggregate.window));
    if (!query->group_by.count && !query->having && query->window.kind == WINDOW_NONE &&
        !select_list_find(p, expr_is_aggregate))
        return ORIEL_OK;

    expr *having = NULL;
    TRY(bind_having(p, &having));
    TRY(check_clauses(p, having));
    if (!query->group_by.count) TRY(group_everything(p));
    l.key = p->rows.key;
    TRY(relation_key_columns(p, &p->rows, false, &l.aggregate.key));
    for (size_t i = 0; i < p->item_count; i++) TRY(lift(&l, &p->items[i].expr, p->items[i].pos));
    if (having) TRY(lift(&l, &having, NO_POS));
    TRY(add_aggregate_node(p, &l.aggregate));
    if (!having) return ORIEL_OK;
    filter_plan filter = {having, "HAVING", .is_table = !l.aggregate.window.is_final};
    return relation_filter(p, &p->rows, filter);
}
