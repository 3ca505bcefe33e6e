/* evaluate_arithmetic.c - + - * / and %, as Java does them. */
#include <math.h>

#include "data/decimal.h"
#include "exec/evaluator.h"

#define NULL_IN_ARITHMETIC value_error("NULL in arithmetic")

value negate_value(arena *scratch, value v) {
    switch (v.kind) {
    case TYPE_NULL: return NULL_IN_ARITHMETIC;
    case TYPE_DOUBLE: return value_double(-v.real);
    case TYPE_DECIMAL: return decimal_negate(scratch, v);
    default: return value_wrapped(v.kind, 0 - (uint64_t)v.integer);
    }
}

static inline value compute_integer(ast_kind operation, type_kind kind, int64_t a, int64_t b) {
    if (operation == AST_ADD) return value_wrapped(kind, (uint64_t)a + (uint64_t)b);
    if (operation == AST_SUBTRACT) return value_wrapped(kind, (uint64_t)a - (uint64_t)b);
    if (operation == AST_MULTIPLY) return value_wrapped(kind, (uint64_t)a * (uint64_t)b);
    if (b == 0) return value_error("division by zero");
    /* The least integer over -1 would trap. */
    if (b == -1) return value_wrapped(kind, operation == AST_DIVIDE ? 0 - (uint64_t)a : 0);
    return value_integer(kind, operation == AST_DIVIDE ? a / b : a % b);
}

static inline double compute_double(ast_kind operation, double a, double b) {
    if (operation == AST_ADD) return a + b;
    if (operation == AST_SUBTRACT) return a - b;
    if (operation == AST_MULTIPLY) return a * b;
    return operation == AST_DIVIDE ? a / b : fmod(a, b);
}

static value compute_decimal(arena *scratch, const expr *e, value a, value b) {
    switch (e->kind) {
    case AST_ADD: return decimal_add(scratch, a, b, e->type);
    case AST_SUBTRACT: return decimal_subtract(scratch, a, b, e->type);
    case AST_MULTIPLY: return decimal_multiply(scratch, a, b, e->type);
    case AST_DIVIDE: return decimal_divide(scratch, a, b, e->type);
    default: return decimal_remainder(scratch, a, b, e->type);
    }
}

/* Unlike ||, this spells a NULL out. */
static value add_strings(arena *scratch, value a, value b) {
    slice left = value_is_null(a) ? slice_of("null") : value_slice(a);
    slice right = value_is_null(b) ? slice_of("null") : value_slice(b);
    buffer sum = buffer_in(scratch);
    buffer_reserve(&sum, left.size + right.size);
    buffer_append(&sum, left);
    buffer_append(&sum, right);
    return value_from_buffer(TYPE_STRING, &sum);
}

static value compute_other(arena *scratch, const expr *e, value a, value b) {
    if (value_is_error(a)) return a;
    if (value_is_error(b)) return b;
    if (e->type->kind == TYPE_STRING) return add_strings(scratch, a, b);
    if (value_is_null(a) || value_is_null(b)) return NULL_IN_ARITHMETIC;
    return compute_decimal(scratch, e, a, b);
}

void evaluate_arithmetic(arena *scratch, const expr *e, const batch *rows, value *const *operands,
                         value *out) {
    const ast_kind operation = e->kind;
    const type_kind kind = e->type->kind;
    const value *left = operands[0], *right = operands[1];
    FOR_EACH_ROW (rows, row) {
        const value *a = &left[row], *b = &right[row];
        if (kind_is_integer(a->kind) && kind_is_integer(b->kind))
            out[row] = compute_integer(operation, kind, a->integer, b->integer);
        else if (a->kind == TYPE_DOUBLE && b->kind == TYPE_DOUBLE)
            out[row] = value_double(compute_double(operation, a->real, b->real));
        else
            out[row] = compute_other(scratch, e, *a, *b);
    }
}
