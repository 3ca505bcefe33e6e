/* accumulator.c - Applies one operation to each state of an accumulator. */
#include "state/accumulator.h"

oriel_status accumulator_layout_init(accumulator_layout *layout, const aggregate_plan *aggregate,
                                     arena *a, oriel_error *err) {
    *layout =
        (accumulator_layout){.part_count = aggregate->call_count, .size = sizeof(accumulator)};
    TRY(ALLOCATE(a, layout->parts, layout->part_count, err));
    for (size_t i = 0; i < layout->part_count; i++) {
        const fn_binding *call = aggregate->calls[i]->call;
        accumulator_part *part = &layout->parts[i];
        *part =
            (accumulator_part){*call->def->aggregate, call, layout->size, NULL, call->input_count};
        if (!part->class.merge_sessions) part->class.merge_sessions = part->class.merge;
        layout->size += ROUND_UP(part->class.state_size, sizeof(int64_t));
        layout->owns_memory |= part->class.release != NULL;
    }
    return ORIEL_OK;
}

static void *state_of(const accumulator *acc, const accumulator_part *part) {
    return (char *)acc + part->offset;
}

oriel_status accumulator_undo(const accumulator_layout *layout, accumulator *acc,
                              const accumulator_row *row, oriel_error *err) {
    acc->latest_ms = MAX(acc->latest_ms, row->time_ms);
    for (size_t i = 0; i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[i];
        TRY(part->class.undo(part->call, state_of(acc, part), accumulator_input(part, row), err));
    }
    return ORIEL_OK;
}

oriel_status accumulator_merge(const accumulator_layout *layout, accumulator *acc,
                               const accumulator *other, oriel_error *err) {
    acc->latest_ms = MAX(acc->latest_ms, other->latest_ms);
    const accumulator_part *end = layout->parts + layout->part_count;
    for (const accumulator_part *part = layout->parts; part < end; part++)
        TRY(part->class.merge(part->call, state_of(acc, part), state_of(other, part), err));
    return ORIEL_OK;
}

oriel_status accumulator_merge_sessions(const accumulator_layout *layout, accumulator *acc,
                                        const accumulator *later, oriel_error *err) {
    acc->latest_ms = MAX(acc->latest_ms, later->latest_ms);
    for (size_t i = 0; i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[i];
        TRY(part->class.merge_sessions(part->call, state_of(acc, part), state_of(later, part),
                                       err));
    }
    return ORIEL_OK;
}

value accumulator_result(const accumulator_layout *layout, const accumulator *acc, size_t index,
                         arena *a) {
    const accumulator_part *part = &layout->parts[index];
    value result = part->class.result(part->call, state_of(acc, part), a);
    return result.size ? value_copy(a, result) : result;
}

void accumulator_release(const accumulator_layout *layout, accumulator *acc) {
    for (size_t i = 0; layout->owns_memory && i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[i];
        if (part->class.release) part->class.release(state_of(acc, part));
    }
}
