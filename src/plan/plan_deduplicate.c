/* plan_deduplicate.c - Plans DEDUPLICATE BY. Records with the same values have to meet in one
 * partition, but each keeps the key that it has. */
#include "plan/planner.h"

oriel_status plan_deduplicate(planner *p) {
    const ast_keys *syntax = &p->query->deduplicate_by;
    relation *rows = &p->rows;
    if (syntax->count == 0) return ORIEL_OK;
    if (rows->is_table)
        return fail_sql(p->binder.err, syntax->pos,
                        "DEDUPLICATE BY is for streams: a table has one row for each key already");
    expr **exprs;
    column_list key;
    TRY(plan_keys(p, "DEDUPLICATE BY", syntax, &exprs));
    TRY(relation_append(p, rows, exprs, syntax->count, &key));
    rows->is_displaced = !relation_is_keyed_by(rows, exprs, syntax->count);
    rows->node->project.key = key;
    rows->node->project.repartitions = rows->is_displaced;
    TRY(relation_add_node(p, rows, NODE_DEDUPLICATE, rows->node->width));
    rows->node->deduplicate = (deduplicate_plan){key, p->query->deduplicate_within.ms};
    return ORIEL_OK;
}
