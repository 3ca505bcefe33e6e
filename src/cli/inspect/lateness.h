/* lateness.h - How far out of order the records of a window come, and what each grace would lose.
 */
#pragma once

#include "cli/inspect/inspection.h"

/* Of the records that are behind. */
typedef struct percentile {
    const char *label, *json_name;
    int64_t behind_ms;
} percentile;

/* The records that are more than `above_ms` behind, and at most `up_to_ms`. */
typedef struct bucket {
    int64_t above_ms, up_to_ms; /* The last may reach INT64_MAX. */
    uint64_t count;
} bucket;

typedef struct grace_loss {
    int64_t grace_ms;
    uint64_t lost_count;
} grace_loss;

/* The smallest grace that keeps a share of the records. */
typedef struct grace_advice {
    const char *percent;
    grace_loss loss;
} grace_advice;

enum { PERCENTILE_COUNT = 5, ADVICE_COUNT = 3 };

typedef struct lateness {
    const inspection *inspection;
    uint64_t record_count; /* That reached the windows. */
    uint64_t behind_count;
    uint64_t late_count; /* With the query's own grace. */
    percentile percentiles[PERCENTILE_COUNT];
    bucket *buckets; /* From the first that has records to the last. */
    size_t bucket_count;
    bool is_exact;      /* Else the losses, and the graces advised, are upper bounds. */
    grace_loss *losses; /* By rising grace. */
    size_t loss_count;
    grace_advice advice[ADVICE_COUNT];
} lateness;

/* Reads the input. The losses are those of `graces_ms`, of the query's own grace and of the usual
 * ones. The result lives in the run's arena. */
oriel_status lateness_measure(inspection *in, const int64_t *graces_ms, size_t grace_count,
                              lateness *out, oriel_error *err);

/* lateness_text.c */
void lateness_write_text(const lateness *l, page *p);

/* lateness_json.c */
void lateness_write_json(const lateness *l, buffer *out);
