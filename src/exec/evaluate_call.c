/* evaluate_call.c - Calls a function's body for each row, and evaluates its lambdas on demand. */
#include "base/time_zone.h"
#include "exec/evaluator.h"

/* What expressions build is released with the batch. Each value is limited, but a lambda that
 * grows one item by item, or many rows that each build a huge one, must not take all memory. */
enum { SCRATCH_MAX_BYTES = 1 << 30 };

/* A call in progress. A lambda sees a batch of just the row that the body is working on. */
typedef struct running_call {
    fn_call call;
    const evaluator *evaluator;
    const expr *expr;
    const batch *rows;
    size_t row;
    value **row_columns;
} running_call;

static bool view_row(running_call *running, batch *view) {
    static const uint32_t only_row[] = {0};
    const batch *rows = running->rows;
    if (!running->row_columns)
        running->row_columns = ARENA_ARRAY(running->call.scratch, value *, rows->column_count);
    if (!running->row_columns) return false;
    for (size_t i = 0; i < rows->column_count; i++)
        running->row_columns[i] = rows->columns[i] ? rows->columns[i] + running->row : NULL;
    *view = (batch){.size = 1,
                    .rows = (uint32_t *)only_row,
                    .row_count = 1,
                    .columns = running->row_columns,
                    .column_count = rows->column_count};
    return true;
}

static bool is_overfull(const arena *scratch) {
    return scratch->held_bytes > SCRATCH_MAX_BYTES;
}

static value apply_lambda(fn_call *call, size_t index, const value *parameters) {
    if (is_overfull(call->scratch)) return VALUE_NO_MEMORY;
    running_call *running = CONTAINER_OF(call, running_call, call);
    const expr *lambda = running->expr->operands[index];
    memcpy(&running->evaluator->context->parameters[lambda->index], parameters,
           call->binding->args[index].parameter_count * sizeof *parameters);
    batch view;
    value *result;
    if (!view_row(running, &view) ||
        evaluate_column(running->evaluator, lambda->operands[0], &view, &result) != ORIEL_OK)
        return VALUE_NO_MEMORY;
    return *result;
}

static inline bool has_null(const value *args, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++) found |= value_is_null(args[i]);
    return found;
}

oriel_status evaluate_call(const evaluator *ev, const expr *e, const batch *rows, value *out) {
    value **columns, *args;
    TRY(evaluate_operands(ev, e, rows, &columns, &args));
    expr_site *site = &ev->context->sites[e->site];
    running_call running = {
        .call = {.binding = e->call,
                 .scratch = ev->scratch,
                 .now_ms = ev->context->now_ms,
                 .random = &site->random,
                 .cache = site->cache,
                 .release_cache = site->release_cache,
                 .apply = apply_lambda},
        .evaluator = ev,
        .expr = e,
        .rows = rows,
    };
    const fn_def *def = e->call->def;
    FOR_EACH_ROW (rows, row) {
        const value *error = gather_operands(columns, e->operand_count, row, args);
        running.row = row;
        if (UNLIKELY(error))
            out[row] = *error;
        else if (!(def->flags & FN_SEES_NULL) && has_null(args, e->operand_count))
            out[row] = VALUE_NULL;
        else
            out[row] = def->body(&running.call, args);
        if (UNLIKELY(is_overfull(ev->scratch))) break;
    }
    site->cache = running.call.cache;
    site->release_cache = running.call.release_cache;
    ev->scratch->exhausted |= time_zone_lacked_memory();
    if (!is_overfull(ev->scratch)) return ORIEL_OK;
    return fail(ev->err, ORIEL_FAILED,
                "%s built over 1 GiB of values for one batch of rows, which is the limit",
                e->syntax->name);
}
