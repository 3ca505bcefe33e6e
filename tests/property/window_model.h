/* window_model.h - What a windowed aggregation must give, worked out by brute force. */
#pragma once

#include "data/schema.h"
#include "trial.h"

/* Each level adds to the one before. They differ in what an engine must do to merge partial
 * results, so each may take a path of its own. */
typedef enum aggregate_level {
    AGGREGATES_UNORDERED, /* COUNT, SUM, MIN and MAX */
    AGGREGATES_LATEST,    /* LATEST_BY_OFFSET */
    AGGREGATES_LIST,      /* COLLECT_LIST */
} aggregate_level;

typedef struct window_query {
    window_kind kind;
    int64_t size_ms;    /* For sessions, the gap. */
    int64_t advance_ms; /* For tumbling windows, the size. */
    bool has_grace;
    int64_t grace_ms;
    bool is_final;
    bool has_having; /* HAVING SUM(V) > 0, which a window can pass and fail by turns. */
    aggregate_level aggregates;
} window_query;

void window_query_append_sql(const window_query *q, buffer *out);

/* A model_fn for a window_query. */
void window_model(const void *spec, const trace *input, buffer *out);
