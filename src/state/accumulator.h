/* accumulator.h - The states of all of a query's aggregates, side by side, for one set of rows.
 *
 * Like each state, a zeroed accumulator is empty and one may be moved with memcpy. */
#pragma once

#include "base/bytes.h"
#include "func/aggregate.h"
#include "plan/plan.h"

typedef struct accumulator {
    int64_t latest_ms; /* The largest timestamp added, which is the result's. */
} accumulator;         /* The states follow. */

typedef struct accumulator_part {
    agg_class class;
    const fn_binding *call;
    size_t offset;
    const value *inputs; /* For the batch in hand: each row's arguments, side by side. */
    size_t input_count;
} accumulator_part;

typedef struct accumulator_layout {
    accumulator_part *parts;
    size_t part_count;
    size_t *stored_order; /* Of the parts. */
    size_t size;
    bool owns_memory;
} accumulator_layout;

oriel_status accumulator_layout_init(accumulator_layout *layout, const plan_node *node, arena *a,
                                     oriel_error *err);

static inline void *accumulator_state(const accumulator *acc, const accumulator_part *part) {
    return (char *)acc + part->offset;
}

/* A row of the batch in hand. */
typedef struct accumulator_row {
    size_t place;
    int64_t time_ms;
    uint64_t sequence;
} accumulator_row;

static inline agg_input accumulator_input(const accumulator_part *part,
                                          const accumulator_row *row) {
    return (agg_input){part->inputs + row->place * part->input_count, row->sequence};
}

static inline oriel_status accumulator_add(const accumulator_layout *layout, accumulator *acc,
                                           const accumulator_row *row, oriel_error *err) {
    acc->latest_ms = MAX(acc->latest_ms, row->time_ms);
    const accumulator_part *end = layout->parts + layout->part_count;
    for (const accumulator_part *part = layout->parts; part < end; part++)
        TRY(part->class.add(part->call, accumulator_state(acc, part), accumulator_input(part, row),
                            err));
    return ORIEL_OK;
}

/* Rows of the batch in hand that came one after another, each with the accumulator that it goes to.
 */
typedef struct accumulator_run {
    accumulator **accumulators;
    const uint32_t *places;
    size_t count;
    uint64_t first_sequence;
} accumulator_run;

/* Adds them one aggregate at a time. The caller sees to each `latest_ms`. */
oriel_status accumulator_add_run(const accumulator_layout *layout, accumulator_run run,
                                 oriel_error *err);

static inline oriel_status accumulator_merge(const accumulator_layout *layout, accumulator *acc,
                                             const accumulator *other, oriel_error *err) {
    acc->latest_ms = MAX(acc->latest_ms, other->latest_ms);
    const accumulator_part *end = layout->parts + layout->part_count;
    for (const accumulator_part *part = layout->parts; part < end; part++)
        TRY(part->class.merge(part->call, accumulator_state(acc, part),
                              accumulator_state(other, part), err));
    return ORIEL_OK;
}

/* `acc` must be empty. */
static inline oriel_status accumulator_copy(const accumulator_layout *layout, accumulator *acc,
                                            const accumulator *other, oriel_error *err) {
    if (layout->owns_memory) return accumulator_merge(layout, acc, other, err);
    copy_words(acc, other, layout->size);
    return ORIEL_OK;
}

oriel_status accumulator_undo(const accumulator_layout *layout, accumulator *acc,
                              const accumulator_row *row, oriel_error *err);

oriel_status accumulator_merge_sessions(const accumulator_layout *layout, accumulator *acc,
                                        const accumulator *later, oriel_error *err);

void accumulator_save(const accumulator_layout *layout, const accumulator *acc, buffer *out);
/* `acc` must be empty. */
oriel_status accumulator_load(const accumulator_layout *layout, accumulator *acc, wire_reader *in,
                              arena *scratch, oriel_error *err);

/* The result of one aggregate, copied into `a`, which the caller checks. */
static inline oriel_status accumulator_result(const accumulator_layout *layout,
                                              const accumulator *acc, size_t index, arena *a,
                                              value *out, oriel_error *err) {
    const accumulator_part *part = &layout->parts[index];
    value result = *out = part->class.result(part->call, accumulator_state(acc, part), a);
    if (value_is_plain(result)) return ORIEL_OK;
    if (UNLIKELY(value_is_error(result)))
        return a->exhausted ? fail_nomem(err) : fail(err, ORIEL_FAILED, "%s", result.bytes);
    *out = value_copy(a, result);
    return ORIEL_OK;
}

/* Frees what the states hold. The accumulator is then garbage. */
static inline void accumulator_release(const accumulator_layout *layout, accumulator *acc) {
    for (size_t i = 0; layout->owns_memory && i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[i];
        if (part->class.release) part->class.release(accumulator_state(acc, part));
    }
}

static inline void accumulator_clear(const accumulator_layout *layout, accumulator *acc) {
    accumulator_release(layout, acc);
    zero_words(acc, layout->size);
}

/* An accumulator at a point in time, as timelines hold it. */
typedef struct timed_accumulator {
    int64_t time_ms;
    accumulator acc;
} timed_accumulator;

/* The size of a struct that ends in an accumulator. */
#define SIZE_WITH_STATES(type, layout) (sizeof(type) - sizeof(accumulator) + (layout)->size)
