/* steps.h - What a builder has been told: a graph of steps, each of which comes after its inputs.
 *
 * builder.c checks and records them, callbacks.c runs the program's functions, and build.c cuts the
 * graph into queries. */
#pragma once

#include "api/consumers.h"
#include "api/fold.h"

typedef enum step_kind {
    STEP_SOURCE,
    STEP_TRANSFORM,
    STEP_PASS, /* Grouping and windowing only say what the aggregate will do. */
    STEP_TO_STREAM,
    STEP_AGGREGATE,
    STEP_SUPPRESS,
    STEP_JOIN,
    STEP_NAME,
    STEP_TO,
    STEP_FOR_EACH,
} step_kind;

/* A program's function. */
typedef struct callback {
    const char *name; /* Of the step. */
    union {
        oriel_time_extractor *extract;
        oriel_predicate *test;
        oriel_mapper *map;
        oriel_combiner *combine;
        oriel_record_consumer *consume;
    };
    void *context;
} callback;

typedef struct step {
    step_kind kind;
    oriel_builder *builder;
    struct step *input, *right;
    bool is_table;
    window_plan key_window;  /* What the keys of its records have. */
    window_plan next_window; /* Of grouped records: what their aggregate will have. */
    const char *name;        /* Of its topic, or of its table. */
    callback callback;
    transform_step transform; /* Also of a join. */
    fold fold;
    const fn_def *aggregate;
    suppress_rule suppression;
    node_kind join_node;
    join_plan join;

    /* Set by build.c. */
    size_t user_count;        /* The steps that take its records, and lead somewhere. */
    bool has_state;           /* It has, or one that comes before it in the same query. */
    const source_def *stored; /* Where its records can be read, if they are in a topic. */
} step;

/* The handles are steps under other names. */
struct oriel_stream {
    step step;
};
struct oriel_grouped {
    step step;
};
struct oriel_table {
    step step;
};

struct oriel_builder {
    arena arena;
    step **steps;
    size_t step_count;
    oriel_status failure; /* The first. */
    oriel_error error;
    oriel_builder *next; /* Among its engine's. */
};

/* callbacks.c: the functions of transform_steps and of a time_column, whose context is a callback.
 */
typedef oriel_status apply_fn(const void *context, const plain_row *in, plain_sink *out,
                              oriel_error *err);
apply_fn apply_filter, apply_filter_not, apply_map_values, apply_select_key, apply_map,
    apply_flat_map, apply_joiner, apply_merge;
int64_t apply_extractor(const void *context, slice key, slice bytes, int64_t time_ms);
