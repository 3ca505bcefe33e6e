/* plan_explode.c - Moves the SELECT list's table functions into a node of their own. */
#include "plan/planner.h"

static oriel_status extract_calls(planner *p, explode_plan *explode, expr **e) {
    binder *b = &p->binder;
    expr *part = *e;
    const expr *call = expr_find(part, expr_is_table_function);
    if (!call) return ORIEL_OK;
    if (part->kind == AST_CASE)
        return fail_sql(b->err, expr_pos(call), "the table function %s cannot stand inside CASE",
                        call->syntax->name);
    if (call == part) {
        part->catches = true;
        TRY(APPEND(b->arena, explode->calls, explode->call_count, call, b->err));
        return bind_replace_by_column(b, e, p->rows.node->width + explode->call_count - 1);
    }
    for (size_t i = 0; i < part->operand_count; i++)
        TRY(extract_calls(p, explode, &part->operands[i]));
    return ORIEL_OK;
}

oriel_status plan_explode(planner *p) {
    const expr *call = select_list_find(p, expr_is_table_function);
    if (!call) return ORIEL_OK;
    if (p->rows.is_table || p->query->group_by.count || select_list_find(p, expr_is_aggregate))
        return fail_sql(p->binder.err, expr_pos(call),
                        "the table function %s works only on a stream, and not with aggregates; "
                        "give it a query of its own",
                        call->syntax->name);
    explode_plan explode = {0};
    for (size_t i = 0; i < p->item_count; i++) TRY(extract_calls(p, &explode, &p->items[i].expr));
    TRY(relation_add_node(p, &p->rows, NODE_EXPLODE, p->rows.node->width + explode.call_count));
    p->rows.node->explode = explode;
    p->rows.may_delete = false;
    return ORIEL_OK;
}
