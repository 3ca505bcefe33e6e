/* lateness.c - Measures disorder in one pass.
 *
 * Grace moves neither stream time nor a window's bounds. So the observer's word on when a record's
 * last chance closes gives the least grace under which that would still be open, and a grace loses
 * the records that need more. A session or a join may yet take such a record, depending on the
 * others, which makes the count an upper bound. */
#include "cli/inspect/lateness.h"

#include <stdlib.h>

#include "cli/inspect/census.h"
#include "cli/inspect/spans.h"

enum { MOST_BUCKETS = 12 };

static const int64_t usual_graces_ms[] = {
    0, SECONDS(1), SECONDS(10), MINUTES(1), MINUTES(5), MINUTES(15), HOURS(1), HOURS(6), HOURS(24),
};

static const int64_t bucket_edges_ms[] = {
    0,           1,           2,           5,          10,         20,
    50,          100,         200,         500,        SECONDS(1), SECONDS(2),
    SECONDS(5),  SECONDS(10), SECONDS(30), MINUTES(1), MINUTES(2), MINUTES(5),
    MINUTES(10), MINUTES(30), HOURS(1),    HOURS(2),   HOURS(6),   HOURS(12),
    HOURS(24),   HOURS(48),   DAYS(7),     DAYS(30),   DAYS(365),  INT64_MAX,
};

typedef struct gauge {
    lateness *result;
    census behind_ms;       /* Of the records that are behind. */
    census needed_grace_ms; /* Of those that need any. */
} gauge;

static oriel_status see(void *context, const observation *o, oriel_error *err) {
    gauge *g = context;
    g->result->late_count += o->kind == OBSERVED_LATE;
    if (o->kind != OBSERVED_RECORD) return ORIEL_OK;
    g->result->record_count++;
    if (o->time_ms < o->stream_time_ms)
        TRY(census_add(&g->behind_ms, o->stream_time_ms - o->time_ms, err));
    int64_t graceless_closing_ms = o->closing_ms - g->result->inspection->subject->grace_ms;
    if (o->stream_time_ms < graceless_closing_ms) return ORIEL_OK;
    return census_add(&g->needed_grace_ms, o->stream_time_ms - graceless_closing_ms + 1, err);
}

/* How many of `count` may be left out, if so many in a thousand are to remain. */
static uint64_t spare_count(uint64_t count, uint64_t per_mille) {
    return count * (1000 - per_mille) / 1000;
}

static percentile nearest_rank(const census *c, const char *label, const char *json_name,
                               uint64_t per_mille) {
    uint64_t above = spare_count(c->count, per_mille);
    return (percentile){label, json_name, census_least_with_above(c, above)};
}

static void find_percentiles(const census *behind_ms, percentile *out) {
    out[0] = nearest_rank(behind_ms, "p50", "p50", 500);
    out[1] = nearest_rank(behind_ms, "p90", "p90", 900);
    out[2] = nearest_rank(behind_ms, "p99", "p99", 990);
    out[3] = nearest_rank(behind_ms, "p99.9", "p99_9", 999);
    out[4] = nearest_rank(behind_ms, "largest", "max", 1000);
}

static oriel_status fill_buckets(const census *behind_ms, lateness *l, arena *a, oriel_error *err) {
    uint64_t left = behind_ms->count;
    for (const int64_t *edge_ms = bucket_edges_ms; left; edge_ms++) {
        bucket next = {edge_ms[0], edge_ms[1], left - census_count_above(behind_ms, edge_ms[1])};
        left -= next.count;
        if (next.count || l->bucket_count) TRY(APPEND(a, l->buckets, l->bucket_count, next, err));
    }
    return ORIEL_OK;
}

/* Of two neighbours, those with the fewest records lose the least by being shown as one. */
static void merge_sparsest_buckets(lateness *l) {
    bucket *end = l->buckets + l->bucket_count, *first = l->buckets;
    for (bucket *b = first; b + 1 < end; b++)
        if (b[0].count + b[1].count < first[0].count + first[1].count) first = b;
    *first = (bucket){first[0].above_ms, first[1].up_to_ms, first[0].count + first[1].count};
    memmove(first + 1, first + 2, (size_t)(end - first - 2) * sizeof *first);
    l->bucket_count--;
}

static grace_loss loss_at(const gauge *g, int64_t grace_ms) {
    return (grace_loss){grace_ms, census_count_above(&g->needed_grace_ms, grace_ms)};
}

static oriel_status add_losses(const gauge *g, const int64_t *graces_ms, size_t count, arena *a,
                               oriel_error *err) {
    lateness *l = g->result;
    for (const int64_t *grace_ms = graces_ms; grace_ms < graces_ms + count; grace_ms++) {
        bool is_new = true;
        for (size_t i = 0; i < l->loss_count; i++) is_new &= l->losses[i].grace_ms != *grace_ms;
        if (is_new) TRY(APPEND(a, l->losses, l->loss_count, loss_at(g, *grace_ms), err));
    }
    return ORIEL_OK;
}

static int compare_graces(const void *a, const void *b) {
    return COMPARE(((const grace_loss *)a)->grace_ms, ((const grace_loss *)b)->grace_ms);
}

static grace_advice advise(const gauge *g, const char *percent, uint64_t per_mille) {
    uint64_t may_lose = spare_count(g->result->record_count, per_mille);
    int64_t grace_ms = census_least_with_above(&g->needed_grace_ms, may_lose);
    return (grace_advice){percent, loss_at(g, grace_ms)};
}

static oriel_status sum_up_disorder(gauge *g, arena *a, oriel_error *err) {
    lateness *l = g->result;
    TRY(census_settle(&g->behind_ms, err));
    l->behind_count = g->behind_ms.count;
    find_percentiles(&g->behind_ms, l->percentiles);
    TRY(fill_buckets(&g->behind_ms, l, a, err));
    while (l->bucket_count > MOST_BUCKETS) merge_sparsest_buckets(l);
    return ORIEL_OK;
}

static oriel_status sum_up_losses(gauge *g, const int64_t *graces_ms, size_t grace_count, arena *a,
                                  oriel_error *err) {
    lateness *l = g->result;
    TRY(census_settle(&g->needed_grace_ms, err));
    TRY(add_losses(g, usual_graces_ms, LENGTH(usual_graces_ms), a, err));
    TRY(add_losses(g, &l->inspection->subject->grace_ms, 1, a, err));
    TRY(add_losses(g, graces_ms, grace_count, a, err));
    qsort(l->losses, l->loss_count, sizeof *l->losses, compare_graces);
    l->advice[0] = advise(g, "99", 990);
    l->advice[1] = advise(g, "99.9", 999);
    l->advice[2] = advise(g, "100", 1000);
    return ORIEL_OK;
}

oriel_status lateness_measure(inspection *in, const int64_t *graces_ms, size_t grace_count,
                              lateness *out, oriel_error *err) {
    arena *a = &in->run->arena;
    const subject *s = in->subject;
    *out = (lateness){.inspection = in, .is_exact = s->window && s->kind != WINDOW_SESSION};
    gauge g = {.result = out};
    oriel_status status = inspection_read(in, (observer){see, &g}, err);
    if (status == ORIEL_OK) status = sum_up_disorder(&g, a, err);
    if (status == ORIEL_OK) status = sum_up_losses(&g, graces_ms, grace_count, a, err);
    census_release(&g.behind_ms);
    census_release(&g.needed_grace_ms);
    return status;
}
