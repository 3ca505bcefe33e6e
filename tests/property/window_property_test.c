/* window_property_test.c - Holds each kind of window against the model: the same rows in the same
 * order, with the same timestamps, and the same count of late records. */
#include "window_model.h"

enum { SMALL_SEEDS = 2000, CROWDED_SEEDS = 24 };

/* Under EMIT CHANGES a record owes a row to each of its windows, which bounds what is affordable.
 */
enum { MAX_HOPS_FINAL = 400, MAX_HOPS_CHANGES = 20 };

static window_query draw_query(window_kind kind, uint64_t *seed) {
    window_query q = {.kind = kind, .has_grace = true};
    q.is_final = random_chance(seed, 60);
    q.has_having = random_chance(seed, 25);
    q.aggregates = (aggregate_level)random_between(seed, AGGREGATES_UNORDERED, AGGREGATES_LIST);
    return q;
}

/* Up to `max_hops` windows overlap. The advance often does not divide the size. */
static void draw_size(window_query *q, int64_t max_hops, uint64_t *seed) {
    static const int64_t longest_ms[] = {3, 12, 12, 60, 5000};
    int64_t most_ms = RANDOM_PICK(seed, longest_ms);
    q->size_ms = q->advance_ms = random_between(seed, 1, most_ms);
    if (q->kind != WINDOW_HOPPING) return;
    q->size_ms *= random_between(seed, 1, max_hops - 1);
    if (random_chance(seed, 50)) q->size_ms += random_below(seed, q->advance_ms);
}

static bool query_passes(const window_query *q, traffic records, uint64_t *seed) {
    buffer sql = {0};
    window_query_append_sql(q, &sql);
    trial t = {buffer_text(&sql), window_model, q, records};
    bool passes = trial_passes(&t, seed);
    buffer_release(&sql);
    return passes;
}

/* Few records, close to every boundary: ties, time 0, jumps, and disorder far beyond the grace. */
static bool small_case_passes(uint64_t seed, const void *kind) {
    window_query q = draw_query(*(const window_kind *)kind, &seed);
    draw_size(&q, random_chance(&seed, 80) ? 5 : MAX_HOPS_CHANGES, &seed);
    const int64_t most_graces_ms[] = {0, 2, q.size_ms, q.size_ms * 5};
    int64_t most_grace_ms = RANDOM_PICK(&seed, most_graces_ms);
    q.grace_ms = random_between(&seed, 0, most_grace_ms);
    q.has_grace = random_chance(&seed, 90);
    return query_passes(&q, traffic_around(q.size_ms, &seed), &seed);
}

/* Each record is in up to hundreds of hopping windows. */
static bool dense_hopping_case_passes(uint64_t seed, UNUSED const void *context) {
    window_query q = draw_query(WINDOW_HOPPING, &seed);
    q.is_final = true;
    draw_size(&q, MAX_HOPS_FINAL, &seed);
    q.grace_ms = random_chance(&seed, 30) ? 0 : random_below(&seed, q.size_ms);
    return query_passes(&q, traffic_around(q.size_ms, &seed), &seed);
}

/* A grace period so long that one key has many hundreds of windows open at once. */
static bool crowded_case_passes(uint64_t seed, const void *kind) {
    enum { RECORD_COUNT = 2000 };
    window_query q = draw_query(*(const window_kind *)kind, &seed);
    draw_size(&q, MAX_HOPS_CHANGES, &seed);
    int64_t max_step_ms = q.advance_ms * random_between(&seed, 1, 4);
    int64_t duration_ms = RECORD_COUNT * max_step_ms / 2;
    q.grace_ms = random_between(&seed, duration_ms / 3, duration_ms);
    return query_passes(&q, traffic_with_hot_key(RECORD_COUNT, max_step_ms, &seed), &seed);
}

/* Windows that hold hundreds of records each, and sessions that grow as long. */
static bool full_case_passes(uint64_t seed, const void *kind) {
    enum { RECORD_COUNT = 1000, MAX_STEP_MS = 4 };
    window_query q = draw_query(*(const window_kind *)kind, &seed);
    q.is_final = true;
    q.size_ms = q.kind == WINDOW_SESSION ? MAX_STEP_MS * 3 : random_between(&seed, 200, 1000);
    q.advance_ms = q.kind == WINDOW_HOPPING ? random_between(&seed, 3, 50) : q.size_ms;
    q.grace_ms = random_below(&seed, RECORD_COUNT);
    return query_passes(&q, traffic_with_hot_key(RECORD_COUNT, MAX_STEP_MS, &seed), &seed);
}

static void check_kind(window_kind kind) {
    for_each_seed(SMALL_SEEDS, small_case_passes, &kind);
    for_each_seed(CROWDED_SEEDS, crowded_case_passes, &kind);
    for_each_seed(CROWDED_SEEDS, full_case_passes, &kind);
}

static void tumbling_windows_match_the_model(UNUSED void **state) {
    check_kind(WINDOW_TUMBLING);
}

static void hopping_windows_match_the_model(UNUSED void **state) {
    check_kind(WINDOW_HOPPING);
}

static void densely_hopping_windows_match_the_model(UNUSED void **state) {
    for_each_seed(SMALL_SEEDS / 20, dense_hopping_case_passes, NULL);
}

static void sliding_windows_match_the_model(UNUSED void **state) {
    check_kind(WINDOW_SLIDING);
}

static void sessions_match_the_model(UNUSED void **state) {
    check_kind(WINDOW_SESSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tumbling_windows_match_the_model),
        cmocka_unit_test(hopping_windows_match_the_model),
        cmocka_unit_test(densely_hopping_windows_match_the_model),
        cmocka_unit_test(sliding_windows_match_the_model),
        cmocka_unit_test(sessions_match_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
