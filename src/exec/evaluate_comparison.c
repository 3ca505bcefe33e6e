/* evaluate_comparison.c - Comparisons. Any of them with a NULL is false, even <>. */
#include "exec/evaluator.h"

/* How two values relate. An operator is the set of relations that make it true. */
typedef enum relation {
    ABSENT = 0,
    LESS = 1 << 0,
    EQUAL = 1 << 1,
    GREATER = 1 << 2,
    UNORDERED = 1 << 3, /* A NaN, or collections that differ. */
} relation;

static unsigned relations_of(ast_kind comparison) {
    switch (comparison) {
    case AST_EQUAL: return EQUAL;
    case AST_NOT_EQUAL: return LESS | GREATER | UNORDERED;
    case AST_LESS: return LESS;
    case AST_LESS_OR_EQUAL: return LESS | EQUAL;
    case AST_GREATER: return GREATER;
    default: return GREATER | EQUAL;
    }
}

static inline unsigned relation_of_sign(int sign) {
    return 1U << (COMPARE(sign, 0) + 1);
}

static inline unsigned relate(value a, value b) {
    if (value_is_null(a) || value_is_null(b)) return ABSENT;
    if (a.kind == TYPE_DOUBLE) {
        bool is_unordered = __builtin_isunordered(a.real, b.real);
        return is_unordered ? UNORDERED : relation_of_sign(COMPARE(a.real, b.real));
    }
    if (kind_is_integer(a.kind)) return relation_of_sign(COMPARE(a.integer, b.integer));
    if (kind_is_nested(a.kind)) return value_equal(a, b) ? EQUAL : UNORDERED;
    return relation_of_sign(value_compare(a, b));
}

void evaluate_comparison(const expr *e, const batch *rows, value *const *operands, value *out) {
    const unsigned wanted = relations_of(e->kind);
    FOR_EACH_ROW (rows, row) {
        value a = operands[0][row], b = operands[1][row];
        if (UNLIKELY(value_is_error(a) || value_is_error(b)))
            out[row] = value_is_error(a) ? a : b;
        else
            out[row] = value_boolean(relate(a, b) & wanted);
    }
}

value compare_between(const value *operands) {
    return value_boolean((relate(operands[0], operands[1]) & (GREATER | EQUAL)) &&
                         (relate(operands[0], operands[2]) & (LESS | EQUAL)));
}

value compare_in(const value *operands, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (relate(operands[0], operands[i]) == EQUAL) return value_boolean(true);
    return value_boolean(false);
}

value compare_distinct(value a, value b) {
    if (value_is_null(a) && value_is_null(b)) return value_boolean(false);
    return value_boolean(relate(a, b) != EQUAL);
}
