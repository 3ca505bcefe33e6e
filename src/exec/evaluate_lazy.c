/* evaluate_lazy.c - AND, OR and CASE, which evaluate each operand only for the rows that reach it.
 */
#include "exec/evaluator.h"

/* A view of the same rows whose selection can be narrowed. */
static oriel_status copy_selection(const evaluator *ev, const batch *rows, batch *out) {
    *out = *rows;
    out->rows = ARENA_ARRAY(ev->scratch, uint32_t, rows->row_count);
    if (!out->rows) return fail_nomem(ev->err);
    memcpy(out->rows, rows->rows, rows->row_count * sizeof *rows->rows);
    return ORIEL_OK;
}

static value as_condition(value v) {
    return value_is_null(v) ? value_error("a condition is NULL") : v;
}

oriel_status evaluate_logic(const evaluator *ev, const expr *e, const batch *rows, value *out) {
    const int64_t goes_on = e->kind == AST_AND;
    batch open;
    TRY(copy_selection(ev, rows, &open));
    for (size_t i = 0; i < e->operand_count && open.row_count > 0; i++) {
        value *operand;
        TRY(evaluate_column(ev, e->operands[i], &open, &operand));
        size_t still_open = 0;
        FOR_EACH_ROW (&open, row) {
            value condition = as_condition(operand[row]);
            out[row] = condition;
            open.rows[still_open] = (uint32_t)row;
            still_open += (condition.kind == TYPE_BOOLEAN) & (condition.integer == goes_on);
        }
        open.row_count = still_open;
    }
    return ORIEL_OK;
}

static oriel_status evaluate_into(const evaluator *ev, const expr *e, const batch *rows,
                                  value *out) {
    value *column;
    TRY(evaluate_column(ev, e, rows, &column));
    FOR_EACH_ROW (rows, row) out[row] = column[row];
    return ORIEL_OK;
}

/* Moves the rows for which `when` holds from `open` to `chosen`, and settles those that fail. */
static oriel_status choose(const evaluator *ev, const expr *when, batch *open, batch *chosen,
                           value *out) {
    value *conditions;
    TRY(evaluate_column(ev, when, open, &conditions));
    size_t still_open = 0;
    chosen->row_count = 0;
    FOR_EACH_ROW (open, row) {
        value condition = as_condition(conditions[row]);
        if (value_is_error(condition))
            out[row] = condition;
        else if (condition.integer)
            chosen->rows[chosen->row_count++] = (uint32_t)row;
        else
            open->rows[still_open++] = (uint32_t)row;
    }
    open->row_count = still_open;
    return ORIEL_OK;
}

oriel_status evaluate_case(const evaluator *ev, const expr *e, const batch *rows, value *out) {
    batch open, chosen;
    TRY(copy_selection(ev, rows, &open));
    TRY(copy_selection(ev, rows, &chosen));
    for (size_t i = 0; i + 1 < e->operand_count && open.row_count > 0; i += 2) {
        TRY(choose(ev, e->operands[i], &open, &chosen, out));
        if (chosen.row_count) TRY(evaluate_into(ev, e->operands[i + 1], &chosen, out));
    }
    if (e->operand_count % 2)
        return evaluate_into(ev, e->operands[e->operand_count - 1], &open, out);
    FOR_EACH_ROW (&open, row) out[row] = VALUE_NULL;
    return ORIEL_OK;
}
