/* bind_arithmetic.c - The types of + - * / and %, and warnings about ksqlDB's division. */
#include "plan/binder.h"

oriel_status bind_negation(binder *b, expr *e) {
    e->type = e->operands[0]->type;
    if (kind_is_number(e->type->kind)) return ORIEL_OK;
    return fail_sql(b->err, e->syntax->pos, "cannot negate %s", bind_describe(b, e->operands[0]));
}

static sql_type decimal_result(ast_kind operation, sql_type l, sql_type r) {
    int left_digits = l.precision - l.scale, right_digits = r.precision - r.scale;
    int scale = MAX(l.scale, r.scale), digits = MAX(left_digits, right_digits) + 1;
    if (operation == AST_MULTIPLY) {
        scale = l.scale + r.scale;
        digits = left_digits + right_digits + 1;
    } else if (operation == AST_DIVIDE) {
        scale = MAX(6, l.scale + r.precision + 1);
        digits = left_digits + r.scale;
    } else if (operation == AST_REMAINDER) {
        digits = MIN(left_digits, right_digits);
    }
    return (sql_type){.kind = TYPE_DECIMAL, .precision = digits + scale, .scale = scale};
}

static oriel_status bind_decimal(binder *b, expr *e) {
    for (size_t i = 0; i < 2; i++) {
        sql_type own = type_as_decimal(e->operands[i]->type);
        const sql_type *type;
        TRY(bind_set_type(b, &type, type_decimal(b->arena, own.precision, own.scale)));
        TRY(bind_convert(b, &e->operands[i], type));
    }
    sql_type result = decimal_result(e->kind, *e->operands[0]->type, *e->operands[1]->type);
    if (result.precision > DECIMAL_MAX_PRECISION)
        return fail_sql(b->err, e->syntax->pos, "this DECIMAL would have over %d digits",
                        DECIMAL_MAX_PRECISION);
    return bind_set_type(b, &e->type, type_decimal(b->arena, result.precision, result.scale));
}

/* Whether dividing by it always gives a finite decimal. */
static bool divides_exactly(const expr *divisor) {
    if (divisor->kind != AST_LITERAL || divisor->literal.size != 0) return false;
    int64_t rest = divisor->literal.integer;
    while (rest != 0 && rest % 2 == 0) rest /= 2;
    while (rest != 0 && rest % 5 == 0) rest /= 5;
    return rest == 1 || rest == -1;
}

/* Dividing integers by a constant, as in `ms / 1000`, is taken to be meant. */
static oriel_status warn_about_division(binder *b, const expr *e) {
    const expr *divisor = e->operands[1];
    const char *trap = NULL;
    if (kind_is_integer(e->type->kind) && divisor->kind != AST_LITERAL)
        trap = "divides integers, which drops the fraction (1 / 3 is 0)";
    else if (e->type->kind == TYPE_DECIMAL && !divides_exactly(divisor))
        trap = "divides decimals, which gives NULL unless the result is exact (1.0 / 3.0 is NULL)";
    if (!trap) return ORIEL_OK;
    return bind_warn(b, e->syntax->pos,
                     arena_printf(b->arena, "%s %s; CAST one side AS DOUBLE to get a ratio",
                                  ast_text(b->arena, e->syntax), trap));
}

static oriel_status fail_operands(binder *b, const expr *e) {
    error_set(b->err, e->syntax->pos, "cannot do arithmetic on %s and %s",
              bind_describe(b, e->operands[0]), bind_describe(b, e->operands[1]));
    if (kind_is_temporal(e->operands[0]->type->kind))
        error_append(b->err, "; see TIMESTAMPADD, DATEADD, TIMEADD and UNIX_TIMESTAMP");
    return ORIEL_INVALID_SQL;
}

oriel_status bind_arithmetic(binder *b, expr *e) {
    type_kind left = e->operands[0]->type->kind, right = e->operands[1]->type->kind;
    if (e->kind == AST_ADD && left == TYPE_STRING && right == TYPE_STRING)
        return bind_set_type(b, &e->type, type_of(TYPE_STRING));
    if (!kind_is_number(left) || !kind_is_number(right)) return fail_operands(b, e);

    type_kind widest = MAX(left, right);
    if (widest == TYPE_DECIMAL)
        TRY(bind_decimal(b, e));
    else
        e->type = type_of(widest);
    for (size_t i = 0; widest == TYPE_DOUBLE && i < 2; i++)
        TRY(bind_convert(b, &e->operands[i], e->type));
    return e->kind == AST_DIVIDE ? warn_about_division(b, e) : ORIEL_OK;
}
