/* plan_query.c - Plans a query's clauses in the order in which they act on a row: FROM,
 * DEDUPLICATE BY, WHERE, PARTITION BY, table functions, GROUP BY, FILL EMPTY, HAVING, ORDER BY,
 * EVERY, SELECT. */
#include "plan/planner.h"

static oriel_status plan_where(planner *p) {
    if (!p->query->where) return ORIEL_OK;
    expr *predicate;
    TRY(bind_predicate(&p->binder, (clause){.name = "WHERE"}, p->query->where, &predicate));
    const relation *rows = &p->rows;
    filter_plan filter = {.predicate = predicate,
                          .clause = "WHERE",
                          .is_table = relation_changes(rows),
                          .keeps_time = p->binder.plan->idle_timeout_ms > 0,
                          .start_column =
                              relation_is_windowed_table(rows) ? rows->bounds_column : NO_COLUMN};
    return relation_filter(p, &p->rows, filter);
}

static void plan_time(plan *p) {
    size_t timed_count = 0, following_count = 0;
    for (size_t i = 0; i < p->source_count; i++) {
        const source_def *source = p->sources[i]->source.def;
        p->idle_timeout_ms = MAX(p->idle_timeout_ms, source->idle_timeout_ms);
        timed_count += source_has_time(source);
        following_count += source->follows_writer;
    }
    p->follows_writers = timed_count > 0 && following_count == timed_count;
}

static oriel_status check_key(binder *b, const char *clause_name, expr **keys, size_t index) {
    const expr *key = keys[index];
    if (key->type->kind == TYPE_NULL)
        return fail_sql(b->err, expr_pos(key), "NULL cannot be part of a key in %s", clause_name);
    if (type_contains(key->type, TYPE_MAP))
        return fail_sql(b->err, expr_pos(key), "%s holds a MAP, so it cannot be a key",
                        bind_describe(b, key));
    for (size_t i = 0; i < index; i++)
        if (expr_equal(keys[i], key))
            return fail_sql(b->err, expr_pos(key), "%s is in %s twice", bind_describe(b, key),
                            clause_name);
    return ORIEL_OK;
}

oriel_status plan_keys(planner *p, const char *clause_name, const ast_keys *keys, expr ***out) {
    binder *b = &p->binder;
    TRY(ALLOCATE(b->arena, *out, keys->count, b->err));
    for (size_t i = 0; i < keys->count; i++) {
        TRY(bind_clause(b, (clause){.name = clause_name}, keys->exprs[i], &(*out)[i]));
        TRY(check_key(b, clause_name, *out, i));
    }
    return ORIEL_OK;
}

static oriel_status plan_partition_by(planner *p) {
    const ast_keys *syntax = &p->query->partition_by;
    if (syntax->count == 0) return ORIEL_OK;
    if (p->rows.is_table)
        return fail_sql(p->binder.err, syntax->pos,
                        "a table cannot be given another key by PARTITION BY; use GROUP BY");
    const ast_expr *first = syntax->exprs[0];
    if (syntax->count == 1 && first->kind == AST_LITERAL && value_is_null(first->literal)) {
        p->binder.plan->drops_key = true;
        p->rows.window = WINDOW_NONE;
        return relation_rekey(p, &p->rows, NULL, 0, REKEY_ALWAYS);
    }
    expr **keys;
    TRY(plan_keys(p, "PARTITION BY", syntax, &keys));
    return relation_rekey(p, &p->rows, keys, syntax->count, REKEY_ALWAYS);
}

oriel_status planner_start(planner *p, const catalog *c, bool is_persistent, oriel_error *err) {
    plan *empty;
    TRY(ALLOCATE(c->arena, empty, 1, err));
    *empty = (plan){.limit = -1, .default_grace_ms = -1};
    *p = (planner){.binder = {.catalog = c, .arena = c->arena, .err = err, .plan = empty},
                   .is_persistent = is_persistent};
    return settings_snapshot(c, &empty->settings, err);
}

oriel_status planner_finish(planner *p, plan **out) {
    *out = p->binder.plan;
    TRY(plan_output(p));
    return plan_prune(p->binder.arena, (*out)->root, p->binder.err);
}

bool plan_reads_topic(const plan *p, const char *topic) {
    for (size_t i = 0; i < p->source_count; i++)
        if (strcmp(p->sources[i]->source.def->topic, topic) == 0) return true;
    return false;
}

oriel_status plan_query(const catalog *c, const ast_query *query, bool is_persistent, plan **out,
                        oriel_error *err) {
    planner p;
    TRY(planner_start(&p, c, is_persistent, err));
    p.query = query;
    if (!is_persistent) p.binder.plan->limit = query->limit;
    TRY(plan_from(&p));
    p.binder.scope.items = query->items;
    p.binder.scope.item_count = query->item_count;
    plan_time(p.binder.plan);
    TRY(plan_deduplicate(&p));
    TRY(plan_where(&p));
    TRY(plan_partition_by(&p));
    TRY(plan_group_by(&p));
    TRY(select_list_bind(&p));
    TRY(plan_require_grouping(&p));
    TRY(select_list_find_key(&p));
    TRY(plan_explode(&p));
    TRY(plan_aggregate(&p));
    TRY(plan_throttle(&p));
    return planner_finish(&p, out);
}
