/* bind_comparison.c - Decides what can be compared, and brings the operands to one kind. */
#include "base/calendar.h"
#include "base/text.h"
#include "plan/binder.h"

static bool is_time_pseudocolumn(const expr *e) {
    if (!expr_is_column(e) || !e->syntax) return false;
    const char *name = e->syntax->name;
    return strcmp(name, "ROWTIME") == 0 || strcmp(name, "WINDOWSTART") == 0 ||
           strcmp(name, "WINDOWEND") == 0;
}

/* ROWTIME and the bounds are numbers, yet may be compared with the text of a timestamp. */
static oriel_status read_time_strings(binder *b, expr *e) {
    bool has_time = false;
    for (size_t i = 0; i < e->operand_count; i++) has_time |= is_time_pseudocolumn(e->operands[i]);
    for (size_t i = 0; has_time && i < e->operand_count; i++) {
        expr *operand = e->operands[i];
        if (operand->kind != AST_LITERAL || operand->type->kind != TYPE_STRING) continue;
        int64_t epoch_ms;
        if (!parse_sql_timestamp(value_slice(operand->literal), &epoch_ms))
            return fail_sql(b->err, expr_pos(operand),
                            "'%.*s' is not a timestamp such as '2031-04-05T06:07:08'",
                            SLICE_ARGS(text_excerpt(value_slice(operand->literal))));
        operand->literal = value_bigint(epoch_ms);
        operand->type = type_of(TYPE_BIGINT);
    }
    return ORIEL_OK;
}

/* The kind in which two are compared, or TYPE_ERROR. */
static type_kind common_kind(type_kind a, type_kind b) {
    type_kind low = MIN(a, b), high = MAX(a, b);
    if (low == high || low == TYPE_NULL || (kind_is_number(low) && kind_is_number(high)))
        return high;
    if (kind_is_temporal(low) && high == TYPE_STRING) return low;
    return low == TYPE_DATE && high == TYPE_TIMESTAMP ? high : TYPE_ERROR;
}

static oriel_status convert_operand(binder *b, expr **operand, type_kind kind) {
    const sql_type *type = (*operand)->type;
    if (type->kind == kind || type->kind == TYPE_NULL || kind_is_integer(kind)) return ORIEL_OK;
    if (kind != TYPE_DECIMAL) return bind_convert(b, operand, type_of(kind));
    TRY(bind_set_type(b, &type, type_decimal(b->arena, type_as_decimal(type).precision, 0)));
    return bind_convert(b, operand, type);
}

static bool needs_order(ast_kind kind) {
    return kind != AST_EQUAL && kind != AST_NOT_EQUAL && kind != AST_IS_DISTINCT;
}

oriel_status bind_comparison(binder *b, expr *e) {
    TRY(read_time_strings(b, e));
    type_kind kind = TYPE_NULL;
    for (size_t i = 0; i < e->operand_count; i++) {
        const expr *operand = e->operands[i];
        if (operand->type->kind == TYPE_NULL && e->kind != AST_IS_DISTINCT)
            return fail_sql(b->err, e->syntax->pos,
                            "cannot compare with NULL; write IS NULL or IS NOT NULL");
        kind = common_kind(kind, operand->type->kind);
        if (kind == TYPE_ERROR)
            return fail_sql(b->err, e->syntax->pos, "cannot compare %s with %s",
                            bind_describe(b, e->operands[0]), bind_describe(b, operand));
    }
    if (needs_order(e->kind) && (kind == TYPE_BOOLEAN || kind_is_nested(kind)))
        return fail_sql(b->err, e->syntax->pos, "%s has no order, only = and <>",
                        bind_describe(b, e->operands[0]));
    for (size_t i = 0; i < e->operand_count; i++) TRY(convert_operand(b, &e->operands[i], kind));
    e->type = type_of(TYPE_BOOLEAN);
    return ORIEL_OK;
}
