/* accumulator.c - Applies one operation to each state of an accumulator. */
#include "state/accumulator.h"

#include "plan/state_terms.h"

oriel_status accumulator_layout_init(accumulator_layout *layout, const plan_node *node, arena *a,
                                     oriel_error *err) {
    const aggregate_plan *aggregate = &node->aggregate;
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
    TRY(ALLOCATE(a, layout->stored_order, layout->part_count, err));
    return state_terms_order_calls(node, layout->stored_order, err);
}

oriel_status accumulator_add_run(const accumulator_layout *layout, accumulator_run run,
                                 oriel_error *err) {
    for (size_t n = 0; n < layout->part_count; n++) {
        const accumulator_part part = layout->parts[n]; /* A copy, which no call can change. */
        for (size_t i = 0; i < run.count; i++) {
            accumulator_row row = {.place = run.places[i], .sequence = run.first_sequence + i};
            TRY(part.class.add(part.call, accumulator_state(run.accumulators[i], &part),
                               accumulator_input(&part, &row), err));
        }
    }
    return ORIEL_OK;
}

oriel_status accumulator_undo(const accumulator_layout *layout, accumulator *acc,
                              const accumulator_row *row, oriel_error *err) {
    acc->latest_ms = MAX(acc->latest_ms, row->time_ms);
    for (size_t i = 0; i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[i];
        TRY(part->class.undo(part->call, accumulator_state(acc, part), accumulator_input(part, row),
                             err));
    }
    return ORIEL_OK;
}

oriel_status accumulator_merge_sessions(const accumulator_layout *layout, accumulator *acc,
                                        const accumulator *later, oriel_error *err) {
    acc->latest_ms = MAX(acc->latest_ms, later->latest_ms);
    for (size_t i = 0; i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[i];
        TRY(part->class.merge_sessions(part->call, accumulator_state(acc, part),
                                       accumulator_state(later, part), err));
    }
    return ORIEL_OK;
}

void accumulator_save(const accumulator_layout *layout, const accumulator *acc, buffer *out) {
    wire_put_signed(out, acc->latest_ms);
    for (size_t i = 0; i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[layout->stored_order[i]];
        part->class.save(part->call, accumulator_state(acc, part), out);
    }
}

oriel_status accumulator_load(const accumulator_layout *layout, accumulator *acc, wire_reader *in,
                              arena *scratch, oriel_error *err) {
    acc->latest_ms = wire_take_time(in);
    for (size_t i = 0; i < layout->part_count; i++) {
        const accumulator_part *part = &layout->parts[layout->stored_order[i]];
        TRY(part->class.load(part->call, accumulator_state(acc, part), in, scratch, err));
    }
    TRY(arena_check(scratch, err));
    return wire_check(in, err);
}
