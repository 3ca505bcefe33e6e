/* evaluate.c - Walks an expression, catches its errors, and computes the kinds that are simple.
 *
 * There is no three-valued logic in ksqlDB. NULL in arithmetic or as a condition is an error, which
 * travels up as a value until it meets an expression that catches. */
#include <stdlib.h>

#include "base/random.h"
#include "data/cast.h"
#include "data/map.h"
#include "exec/evaluator.h"
#include "func/like.h"

oriel_status task_context_init(task_context *context, const plan *p, const task_options *options,
                               oriel_error *err) {
    bool marks_closings = options->tracks_time || p->idle_timeout_ms > 0 || p->needs_closings;
    *context = (task_context){.options = *options,
                              .has_marks = marks_closings || options->takes_time,
                              .marks_closings = marks_closings,
                              .keeps_time = p->idle_timeout_ms > 0};
    context->sites = calloc(p->site_count + 1, sizeof *context->sites);
    if (!context->sites) return fail_nomem(err);
    context->site_count = p->site_count;
    uint64_t seed = options->seed;
    for (size_t i = 0; i < p->site_count; i++) context->sites[i].random = random_next(&seed);
    return ORIEL_OK;
}

void task_context_release(task_context *context) {
    for (size_t i = 0; i < context->site_count; i++) {
        const expr_site *site = &context->sites[i];
        if (site->cache && site->release_cache) site->release_cache(site->cache);
    }
    free(context->sites);
}

static value subscript(value collection, value index) {
    if (value_is_null(collection)) return VALUE_NULL;
    if (collection.kind == TYPE_MAP) {
        const value *found = value_map_find(collection, index);
        return found ? *found : VALUE_NULL;
    }
    if (value_is_null(index)) return value_error("the array's index is NULL");
    int64_t count = collection.size, i = index.integer;
    if (i == 0 || i > count || i < -count) return VALUE_NULL;
    return collection.items[i > 0 ? i - 1 : count + i];
}

static value like(const value *operands, size_t count) {
    if (value_is_null(operands[0]) || value_is_null(operands[1]))
        return value_error("NULL in LIKE");
    slice escape = count > 2 ? value_slice(operands[2]) : slice_of("");
    return like_match(value_slice(operands[0]), value_slice(operands[1]), escape);
}

static value construct(arena *scratch, type_kind kind, const value *operands, size_t count) {
    if (kind == TYPE_MAP) return map_build(scratch, operands, count / 2);
    value *items = ARENA_ARRAY(scratch, value, count);
    if (!items) return VALUE_NO_MEMORY;
    return value_nested(kind, memcpy(items, operands, count * sizeof *items), count);
}

static value compute_row(arena *scratch, const expr *e, const value *operands) {
    size_t count = e->operand_count;
    switch (e->kind) {
    case AST_NEGATE: return negate_value(scratch, operands[0]);
    case AST_IS_NULL: return value_boolean(value_is_null(operands[0]));
    case AST_IS_DISTINCT: return compare_distinct(operands[0], operands[1]);
    case AST_BETWEEN: return compare_between(operands);
    case AST_IN: return compare_in(operands, count);
    case AST_LIKE: return like(operands, count);
    case AST_NOT:
        return value_is_null(operands[0]) ? value_error("NULL in NOT")
                                          : value_boolean(!operands[0].integer);
    case AST_CAST: return cast_value(scratch, operands[0], e->operands[0]->type, e->type);
    case AST_SUBSCRIPT: return subscript(operands[0], operands[1]);
    case AST_FIELD: return value_is_null(operands[0]) ? VALUE_NULL : operands[0].items[e->index];
    default: return construct(scratch, e->type->kind, operands, count);
    }
}

oriel_status evaluate_operands(const evaluator *ev, const expr *e, const batch *rows,
                               value ***columns, value **one_row) {
    TRY(ALLOCATE(ev->scratch, *columns, e->operand_count, ev->err));
    TRY(ALLOCATE(ev->scratch, *one_row, e->operand_count, ev->err));
    for (size_t i = 0; i < e->operand_count; i++)
        if (e->operands[i]->kind != AST_LAMBDA)
            TRY(evaluate_column(ev, e->operands[i], rows, &(*columns)[i]));
    return ORIEL_OK;
}

static oriel_status evaluate_from_operands(const evaluator *ev, const expr *e, const batch *rows,
                                           value *out) {
    value **columns, *operands;
    TRY(evaluate_operands(ev, e, rows, &columns, &operands));
    if (e->kind >= AST_ADD && e->kind <= AST_REMAINDER) {
        evaluate_arithmetic(ev->scratch, e, rows, columns, out);
    } else if (e->kind >= AST_EQUAL && e->kind <= AST_GREATER_OR_EQUAL) {
        evaluate_comparison(e, rows, columns, out);
    } else {
        FOR_EACH_ROW (rows, row) {
            const value *error = gather_operands(columns, e->operand_count, row, operands);
            out[row] = error ? *error : compute_row(ev->scratch, e, operands);
        }
    }
    return ORIEL_OK;
}

static oriel_status catch_errors(task_context *context, const expr *e, const batch *rows,
                                 value *column, oriel_error *err) {
    const task_options *options = &context->options;
    expr_site *site = &context->sites[e->site];
    FOR_EACH_ROW (rows, row) {
        if (LIKELY(!value_is_error(column[row]))) continue;
        options->counts->row_errors++;
        if (!site->has_failed)
            TRY(options->on_row_error(options->sink.context, e, column[row].bytes, err));
        site->has_failed = true;
        column[row] = VALUE_NULL;
    }
    return ORIEL_OK;
}

static oriel_status fill(value constant, const batch *rows, value *out) {
    FOR_EACH_ROW (rows, row) out[row] = constant;
    return ORIEL_OK;
}

static oriel_status compute(const evaluator *ev, const expr *e, const batch *rows, value *out) {
    switch (e->kind) {
    case AST_LITERAL:
    case AST_UNIT: return fill(e->literal, rows, out);
    case AST_COLUMN: return fill(ev->context->parameters[e->index], rows, out);
    case AST_AND:
    case AST_OR: return evaluate_logic(ev, e, rows, out);
    case AST_CASE: return evaluate_case(ev, e, rows, out);
    case AST_CALL: return evaluate_call(ev, e, rows, out);
    default: return evaluate_from_operands(ev, e, rows, out);
    }
}

oriel_status evaluate_column(const evaluator *ev, const expr *e, const batch *rows, value **out) {
    if (expr_is_column(e)) {
        *out = rows->columns[e->index];
        return ORIEL_OK;
    }
    *out = ARENA_ARRAY(ev->scratch, value, rows->size);
    if (!*out) return fail_nomem(ev->err);
    TRY(compute(ev, e, rows, *out));
    TRY(arena_check(ev->scratch, ev->err));
    return e->catches ? catch_errors(ev->context, e, rows, *out, ev->err) : ORIEL_OK;
}

oriel_status evaluate(task_context *context, const expr *e, const batch *rows, arena *scratch,
                      value **out, oriel_error *err) {
    return evaluate_column(&(evaluator){context, scratch, err}, e, rows, out);
}
