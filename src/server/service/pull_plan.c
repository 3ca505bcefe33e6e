/* pull_plan.c - Checks the clauses of a pull query, and plans it as any other SELECT. */
#include "server/service/pull_plan.h"

static oriel_status refuse_clause(const char *clause, sql_pos at, oriel_error *err) {
    return fail_sql(err, at,
                    "a pull query cannot have %s; add EMIT CHANGES to watch the result, or keep it "
                    "with CREATE TABLE ... AS SELECT and pull from that",
                    clause);
}

static oriel_status check_clauses(const ast_query *q, oriel_error *err) {
    if (q->join_count) return refuse_clause("JOIN", q->joins->pos, err);
    if (q->window.kind != WINDOW_NONE) return refuse_clause("WINDOW", q->window.pos, err);
    if (q->group_by.count) return refuse_clause("GROUP BY", q->group_by.pos, err);
    if (q->partition_by.count) return refuse_clause("PARTITION BY", q->partition_by.pos, err);
    return q->having ? refuse_clause("HAVING", ast_start(q->having), err) : ORIEL_OK;
}

static oriel_status check_table(const ast_query *q, const source_def *table, oriel_error *err) {
    if (!table->is_derived && !table->is_read_only)
        return fail_sql(
            err, q->from.name.pos,
            "table %s is not queryable, as nothing keeps its rows. Declare it with "
            "CREATE SOURCE TABLE, or derive one with CREATE TABLE ... AS SELECT; or add "
            "EMIT CHANGES",
            table->name);
    if (q->deduplicate_by.count) return refuse_clause("DEDUPLICATE BY", q->deduplicate_by.pos, err);
    for (size_t i = 0; i < q->item_count; i++)
        if (q->items[i].kind == ITEM_STAR && q->item_count > 1)
            return fail_sql(err, q->items[i].pos, "in a pull query on a table, * must stand alone");
    return ORIEL_OK;
}

static oriel_status check_pseudocolumns(const ast_query *q, const plan *p, oriel_error *err) {
    const plan_node *source = p->sources[0];
    const schema *s = &source->source.def->format.schema;
    for (pseudocolumn which = PSEUDO_ROWPARTITION; which <= PSEUDO_ROWOFFSET; which++)
        if (source->needed[schema_pseudo(s, which)])
            return fail_sql(err, q->pos, "a pull query cannot use %s; add EMIT CHANGES",
                            schema_column(s, schema_pseudo(s, which))->name);
    return ORIEL_OK;
}

static oriel_status treat_as_stream(catalog *c, const source_def *table, oriel_error *err) {
    source_def *twin;
    TRY(ALLOCATE(c->arena, twin, 1, err));
    *twin = (source_def){.name = table->name,
                         .topic = table->topic,
                         .sql = table->sql,
                         .format = table->format,
                         .time.index = -1};
    twin->format.schema.is_table = twin->format.schema.may_delete = false;
    return catalog_put_source(c, twin->name, twin, err);
}

oriel_status plan_pull(engine *e, const ast_query *select, pull_plan *out, oriel_error *err) {
    const ast_name *name = &select->from.name;
    TRY(catalog_require_source(&e->catalog, name->text, name->pos, &out->source, err));
    const schema *s = &out->source->format.schema;
    TRY(check_clauses(select, err));
    if (s->is_table) TRY(check_table(select, out->source, err));
    if (s->is_table) TRY(treat_as_stream(&e->catalog, out->source, err));
    TRY(plan_query(&e->catalog, select, false, &out->plan, err));
    if (node_find(out->plan->root, NODE_AGGREGATE))
        return refuse_clause("an aggregate function", select->items->pos, err);
    TRY(check_pseudocolumns(select, out->plan, err));
    return s->is_table ? pull_scope_of(e, s, select->where, &out->scope, err) : ORIEL_OK;
}
