/* op.h - An operator: one node of a plan, at work in one task. It is pushed batches, and pushes its
 * own to the next. A batch is valid only during the push, so an operator copies what it keeps. */
#pragma once

#include "exec/evaluate.h"
#include "exec/stream_clock.h"
#include "state/keeper.h"

typedef struct op op;

typedef struct op_class {
    size_t size; /* Of the struct that begins with an op. It starts zeroed. */
    oriel_status (*push)(op *self, const batch *in, oriel_error *err);
    /* The rest are optional. */
    oriel_status (*open)(op *self, oriel_error *err);
    oriel_status (*end_step)(op *self, oriel_error *err); /* All of this step's rows are in. */
    oriel_status (*finish)(op *self, uint64_t cause, oriel_error *err);
    oriel_status (*let_go)(op *self, uint64_t cause, oriel_error *err); /* Of what it holds back. */
    oriel_status (*look_up)(op *self, const row_search *search, oriel_error *err);
    /* What it knows besides the state on its shelves. */
    void (*save)(const op *self, buffer *out);
    void (*load)(op *self, wire_reader *in);
    void (*release)(op *self); /* Also after a failed `open`. */
} op_class;

struct op {
    const op_class *class;
    const plan_node *node;
    task_context *context;
    op *next;
    arena *lasting; /* The task's. */
    arena scratch;  /* Reset before each push. */
    keeper keeper;
    /* One whose records can be late points these to its own. */
    const stream_clock *clock;
    jump_watch *jumps;
};

static inline oriel_status op_push(op *self, const batch *in, oriel_error *err) {
    if (in->row_count == 0) return ORIEL_OK;
    arena_reset(&self->scratch);
    meter *previous = meter_switch(keeper_meter(&self->keeper));
    oriel_status status = self->class->push(self, in, err);
    meter_switch(previous);
    return status;
}

/* A view of `in` with no rows selected yet, and room to select them all. With `own_flags` it also
 * has flags of its own, which the caller sets for each row that it selects. */
oriel_status op_view(op *self, const batch *in, bool own_flags, batch *view, oriel_error *err);

/* A view of the rows of `in` that have none of the flags. It may be `in` itself. */
oriel_status op_view_without(op *self, const batch *in, unsigned flags, batch *view,
                             oriel_error *err);

/* Tells the operator's jump_watch that the record of that cause is about to move its clock. */
void op_note_jump(op *self, uint64_t cause, int64_t time_ms);

extern const op_class source_class, filter_class, project_class, remember_class, explode_class;
extern const op_class grouping_class, window_tables_class, hopping_final_class;
extern const op_class sliding_changes_class, sliding_final_class, session_class, roll_up_class;
extern const op_class deduplicate_class, fill_class, top_rows_class, throttle_class;
extern const op_class transform_class, suppress_class, materialize_class, merge_class;
extern const op_class stream_join_class, lookup_join_class, table_join_class, foreign_join_class;
