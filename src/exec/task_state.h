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
    batch mark;  /* One time mark, for the first of those. */
    int64_t given_ms;
    bool rows_give_time; /* The times of its rows count for that, besides the marks. */
    task_storage storage;
    bool has_saved_terms;
};
