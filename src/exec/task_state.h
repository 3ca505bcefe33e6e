/* task_state.h - The inside of a task, for the two files that implement it. */
#pragma once

#include "exec/op.h"

struct task {
    const plan *plan;
    task_context context;
    arena arena;
    op sink;
    op **ops; /* Each comes after the one that it pushes to. */
    size_t op_count;
    plan_stage stage;
    op **inputs; /* For each of the stage's. */
    task_storage storage;
    bool has_saved_terms;
};
