/* expr.c - Walks over bound expressions. */
#include "plan/expr.h"

static bool same_node(const expr *a, const expr *b) {
    if (a->kind != b->kind || a->operand_count != b->operand_count) return false;
    if (a->index != b->index || a->is_parameter != b->is_parameter) return false;
    if (a->kind == AST_CALL && a->call->def != b->call->def) return false;
    return type_equal(a->type, b->type) && value_equal(a->literal, b->literal);
}

bool expr_equal(const expr *a, const expr *b) {
    if (!same_node(a, b)) return false;
    for (size_t i = 0; i < a->operand_count; i++)
        if (!expr_equal(a->operands[i], b->operands[i])) return false;
    return true;
}

const expr *expr_find(const expr *e, bool (*test)(const expr *)) {
    if (test(e)) return e;
    const expr *found = NULL;
    for (size_t i = 0; !found && i < e->operand_count; i++) found = expr_find(e->operands[i], test);
    return found;
}

void expr_mark_columns(const expr *e, bool *marks) {
    if (!e) return;
    if (expr_is_column(e)) marks[e->index] = true;
    for (size_t i = 0; i < e->operand_count; i++) expr_mark_columns(e->operands[i], marks);
}

bool expr_reads_only(const expr *e, const bool *marks) {
    if (expr_is_column(e)) return marks[e->index];
    for (size_t i = 0; i < e->operand_count; i++)
        if (!expr_reads_only(e->operands[i], marks)) return false;
    return true;
}
