/* plan_aggregate.c - Plans GROUP BY, and the clauses that read its results.
 *
 * The SELECT list, HAVING and ORDER BY are first bound over the input's columns. Lifting then
 * rewrites them to read the aggregate node's: each grouped expression, bound and aggregate call
 * becomes a column, and any input column that is left over is an error. */
#include "func/aggregate.h"
#include "plan/planner.h"

/* Their states lie side by side in the payload of a key, which must be under 2 MiB. */
enum { MAX_AGGREGATES = 2000 };

typedef struct lifting {
    planner *planner;
    aggregate_plan aggregate;
    const key_part *key;
    expr *having;  /* Or NULL. */
    expr **orders; /* Of ORDER BY. NULL stands for a SELECT item, until those are lifted. */
} lifting;

/* A row of a windowed table is known by its key and bounds, so a roll-up needs to see the row that
 * it replaces only if that may lie in another group. */
static oriel_status prepare_for_changes(planner *p, expr *const *keys, size_t count) {
    bool needs_old = true;
    if (p->query->window.kind != WINDOW_NONE) {
        bool *marks;
        TRY(relation_key_columns(p, &p->rows, true, &p->member_key));
        TRY(relation_mark_key(p, &p->rows, &marks));
        needs_old = false;
        for (size_t i = 0; i < count; i++) needs_old |= !expr_reads_only(keys[i], marks);
    }
    return needs_old ? relation_remember(p, &p->rows) : ORIEL_OK;
}

/* A row of a windowed table belongs to the windows that hold its WINDOWSTART. */
static oriel_status group_rows(planner *p, expr **keys, size_t count) {
    if (relation_changes(&p->rows)) TRY(prepare_for_changes(p, keys, count));
    TRY(relation_rekey(p, &p->rows, keys, count, REKEY_UNLESS_NULL));
    project_plan *project = &p->rows.node->project;
    project->retimes = relation_is_windowed_table(&p->rows) && p->query->window.kind != WINDOW_NONE;
    project->start_column = p->rows.bounds_column;
    return ORIEL_OK;
}

oriel_status plan_group_by(planner *p) {
    binder *b = &p->binder;
    const ast_query *query = p->query;
    if (query->group_by.count) {
        expr **keys;
        TRY(plan_keys(p, "GROUP BY", &query->group_by, &keys));
        TRY(group_rows(p, keys, query->group_by.count));
    }
    if (query->window.kind == WINDOW_NONE) return ORIEL_OK;
    b->in_panes = query->window.kind == WINDOW_HOPPING || query->window.kind == WINDOW_SLIDING ||
                  relation_changes(&p->rows);
    b->must_merge = !window_has_grid(query->window.kind) || relation_changes(&p->rows);
    /* Places that no input column has, to be recognised when lifting. */
    b->scope.bounds[0] = (scope_column){"WINDOWSTART", type_of(TYPE_BIGINT), SIZE_MAX - 1, NULL};
    b->scope.bounds[1] = (scope_column){"WINDOWEND", type_of(TYPE_BIGINT), SIZE_MAX, NULL};
    return ORIEL_OK;
}

static bool is_window_bound(const expr *e) {
    return expr_is_column(e) && e->index >= SIZE_MAX - 1;
}

/* Inside an aggregate, the bounds are those of the windowed table's row. */
static oriel_status read_inner_bounds(planner *p, expr **e) {
    const expr *old = *e;
    if (is_window_bound(old))
        return bind_replace_by_column(&p->binder, e,
                                      p->rows.bounds_column + (old->index == SIZE_MAX));
    if (!expr_find(old, is_window_bound)) return ORIEL_OK;
    TRY(bind_copy(&p->binder, old, e));
    for (size_t i = 0; i < old->operand_count; i++) TRY(read_inner_bounds(p, &(*e)->operands[i]));
    return ORIEL_OK;
}

static oriel_status check_call(const lifting *l, const expr *call) {
    oriel_error *err = l->planner->binder.err;
    const expr *bound = expr_find(call, is_window_bound);
    if (bound)
        return fail_sql(err, expr_pos(bound), "%s cannot stand inside an aggregate function",
                        bound->syntax->name);
    bool takes_back =
        relation_changes(&l->planner->rows) && l->aggregate.window.kind == WINDOW_NONE;
    if (takes_back && !call->call->def->aggregate->undo)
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
    if (i == MAX_AGGREGATES)
        return fail_sql(b->err, expr_pos(call), "a query can have at most %d different aggregates",
                        MAX_AGGREGATES);
    TRY(check_call(l, call));
    return APPEND(b->arena, a->calls, a->call_count, call, b->err);
}

static oriel_status fail_ungrouped(const lifting *l, const expr *column, sql_pos item_pos) {
    const binder *b = &l->planner->binder;
    const scope_source *source = scope_source_at(&b->scope, column->index);
    const char *name = source ? scope_column_of(source, column->index - source->offset).name
                       : column->syntax ? column->syntax->name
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
        if (relation_is_windowed_table(&l->planner->rows)) TRY(read_inner_bounds(l->planner, e));
        TRY(place_call(l, *e, &column));
        return bind_replace_by_column(b, e, column);
    }
    TRY(bind_copy(b, old, e));
    for (size_t i = 0; i < old->operand_count; i++) TRY(lift(l, &(*e)->operands[i], item_pos));
    return ORIEL_OK;
}

static oriel_status check_grouped(const planner *p, const expr *call) {
    bool has_key = p->query->group_by.count || p->query->window.kind != WINDOW_NONE;
    if (!call || has_key || !p->is_persistent) return ORIEL_OK;
    return fail_sql(
        p->binder.err, expr_pos(call),
        "%s needs GROUP BY or WINDOW here, to give the table a key; only a bare SELECT can "
        "aggregate everything",
        call->syntax->name);
}

oriel_status plan_require_grouping(const planner *p) {
    return check_grouped(p, select_list_find(p, expr_is_aggregate));
}

static const expr *find_aggregate(const lifting *l) {
    const expr *call = select_list_find(l->planner, expr_is_aggregate);
    if (!call && l->having) call = expr_find(l->having, expr_is_aggregate);
    for (size_t i = 0; !call && i < l->planner->query->top.order_count; i++)
        if (l->orders[i]) call = expr_find(l->orders[i], expr_is_aggregate);
    return call;
}

static oriel_status check_clauses(planner *p, const expr *call) {
    const ast_query *query = p->query;
    oriel_error *err = p->binder.err;
    if (!call && query->group_by.count)
        return fail_sql(err, query->group_by.pos,
                        "GROUP BY needs an aggregate function, such as COUNT(*), in SELECT or "
                        "HAVING");
    if (!call && query->window.kind != WINDOW_NONE)
        return fail_sql(err, query->window.pos,
                        "WINDOW needs an aggregate function, such as COUNT(*)");
    if (!call && !query->having)
        return fail_sql(err, query->top.pos, "ORDER BY ... PER WINDOW needs WINDOW and GROUP BY");
    if (!call) return fail_sql(err, ast_start(query->having), "HAVING needs GROUP BY; use WHERE");
    TRY(check_grouped(p, call));
    if (query->partition_by.count)
        return fail_sql(err, query->partition_by.pos,
                        "PARTITION BY cannot go with an aggregate: GROUP BY sets the key");
    return ORIEL_OK;
}

/* Without GROUP BY, all rows form one group with an empty key. */
static oriel_status group_everything(planner *p) {
    for (size_t i = 0; i < p->item_count; i++) p->items[i].key_part = -1;
    return group_rows(p, NULL, 0);
}

/* The item that an expression of ORDER BY names, or whose number it is; or NULL. */
static const select_item *item_named_by(const planner *p, const ast_expr *syntax) {
    for (size_t i = 0; i < p->item_count; i++) {
        bool is_named = syntax->kind == AST_COLUMN && !syntax->qualifier &&
                        strcmp(syntax->name, p->items[i].name) == 0;
        bool is_numbered = syntax->kind == AST_LITERAL && syntax->literal.kind == TYPE_INT &&
                           syntax->literal.integer == (int64_t)i + 1;
        if (is_named || is_numbered) return &p->items[i];
    }
    return NULL;
}

static oriel_status bind_later_clauses(lifting *l) {
    planner *p = l->planner;
    binder *b = &p->binder;
    const ast_top *top = &p->query->top;
    clause in_having = {.name = "HAVING", .takes_aggregates = true};
    clause in_order = {.name = "ORDER BY", .takes_aggregates = true};
    if (p->query->having) TRY(bind_predicate(b, in_having, p->query->having, &l->having));
    TRY(ALLOCATE(b->arena, l->orders, top->order_count, b->err));
    for (size_t i = 0; i < top->order_count; i++) {
        const ast_expr *syntax = top->orders[i].expr;
        if (item_named_by(p, syntax)) continue;
        if (syntax->kind == AST_LITERAL)
            return fail_sql(b->err, syntax->pos,
                            "a constant in ORDER BY must be the number of a SELECT item, from 1");
        TRY(bind_clause(b, in_order, syntax, &l->orders[i]));
    }
    return ORIEL_OK;
}

static oriel_status lift_clauses(lifting *l) {
    planner *p = l->planner;
    const ast_top *top = &p->query->top;
    for (size_t i = 0; i < p->item_count; i++) TRY(lift(l, &p->items[i].expr, p->items[i].pos));
    if (l->having) TRY(lift(l, &l->having, NO_POS));
    for (size_t i = 0; i < top->order_count; i++) {
        if (l->orders[i])
            TRY(lift(l, &l->orders[i], NO_POS));
        else
            l->orders[i] = item_named_by(p, top->orders[i].expr)->expr;
    }
    return ORIEL_OK;
}

static oriel_status plan_having(planner *p, const expr *having) {
    if (!having) return ORIEL_OK;
    filter_plan filter = {
        .predicate = having, .clause = "HAVING", .is_table = relation_changes(&p->rows)};
    return relation_filter(p, &p->rows, filter);
}

oriel_status plan_aggregate(planner *p) {
    const ast_query *query = p->query;
    lifting l = {.planner = p};
    TRY(plan_window(p, &l.aggregate.window));
    if (!query->group_by.count && !query->having && !query->top.order_count &&
        query->window.kind == WINDOW_NONE && !select_list_find(p, expr_is_aggregate))
        return ORIEL_OK;

    TRY(bind_later_clauses(&l));
    TRY(check_clauses(p, find_aggregate(&l)));
    if (!query->group_by.count) TRY(group_everything(p));
    l.key = p->rows.key;
    l.aggregate.member_key = p->member_key;
    TRY(relation_key_columns(p, &p->rows, false, &l.aggregate.key));
    TRY(lift_clauses(&l));
    TRY(relation_aggregate(p, &p->rows, &l.aggregate));
    TRY(plan_fill(p));
    TRY(plan_having(p, l.having));
    return plan_top(p, l.orders);
}
