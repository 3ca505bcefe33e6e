/* join_model.h - What a join of two streams must give, worked out by brute force. */
#pragma once

#include "trial.h"

typedef enum padding { PADS_NEITHER, PADS_LEFT, PADS_RIGHT, PADS_BOTH } padding;

typedef struct join_query {
    padding padding; /* INNER, LEFT, RIGHT or FULL OUTER. */
    int64_t before_ms, after_ms;
    bool has_grace;
    int64_t grace_ms;
} join_query;

void join_query_append_sql(const join_query *q, buffer *out);

/* A model_fn for a join_query. */
void join_model(const void *spec, const trace *input, buffer *out);
