/* trial.h - Holds the engine against a model on one script and one sequence of records.
 *
 * The script's query reads the streams LHS and RHS, which both have the columns K STRING KEY and
 * V BIGINT, and writes the topic OUTPUT. */
#pragma once

#include "base/buffer.h"
#include "traffic.h"

typedef struct trace {
    const event *events;
    size_t count;
    bool finishes; /* Whether time runs out after the last event. */
} trace;

/* Appends the transcript that the engine must give: see transcript.h. */
typedef void model_fn(const void *spec, const trace *input, buffer *out);

typedef struct trial {
    const char *query_sql;
    model_fn *model;
    const void *spec; /* The query, as the model takes it. */
    traffic traffic;
} trial;

/* Draws the records and the engine's settings from `seed`. If engine and model disagree, it prints
 * a script that shows it with as few of the records as it can. */
bool trial_passes(const trial *t, uint64_t *seed);

/* For models: a record of OUTPUT is its opening, its value, its timestamp and perhaps a window. */
void expect_record_opening(buffer *out, int key);
void expect_number(buffer *out, bool is_present, int64_t number);
