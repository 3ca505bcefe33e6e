/* evaluator.h - What the files that evaluate expressions share. */
#pragma once

#include "exec/evaluate.h"

typedef struct evaluator {
    task_context *context;
    arena *scratch;
    oriel_error *err;
} evaluator;

oriel_status evaluate_column(const evaluator *ev, const expr *e, const batch *rows, value **out);

/* Each fills `out` at the places of the rows. The first three evaluate the operands themselves, as
 * they may need them for only some rows. The others are given them, and `out` may not be one. */
oriel_status evaluate_logic(const evaluator *ev, const expr *e, const batch *rows, value *out);
oriel_status evaluate_case(const evaluator *ev, const expr *e, const batch *rows, value *out);
oriel_status evaluate_call(const evaluator *ev, const expr *e, const batch *rows, value *out);
void evaluate_arithmetic(arena *scratch, const expr *e, const batch *rows, value *const *operands,
                         value *out);
void evaluate_comparison(const expr *e, const batch *rows, value *const *operands, value *out);

/* Row by row, from operands of which none is an error. */
value negate_value(arena *scratch, value v);
value compare_between(const value *operands);
value compare_in(const value *operands, size_t count);
value compare_distinct(value a, value b);

/* Puts one row of the columns in `out`. Returns the first that is an error, or NULL. A lambda has
 * no column. */
static inline const value *gather_operands(value *const *columns, size_t count, size_t row,
                                           value *out) {
    const value *error = NULL;
    for (size_t i = count; i-- > 0;) {
        out[i] = columns[i] ? columns[i][row] : value_boolean(true);
        if (UNLIKELY(value_is_error(out[i]))) error = &out[i];
    }
    return error;
}

/* Evaluates every operand but lambdas, and makes room for gather_operands. */
oriel_status evaluate_operands(const evaluator *ev, const expr *e, const batch *rows,
                               value ***columns, value **one_row);
