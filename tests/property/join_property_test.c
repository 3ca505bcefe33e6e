/* join_property_test.c - Holds each kind of stream-stream join against the model: the same rows in
 * the same order, with the same timestamps, and the same count of late records. */
#include "join_model.h"

enum { SMALL_SEEDS = 1500, CROWDED_SEEDS = 12 };

static join_query draw_query(padding kind, uint64_t *seed) {
    static const int64_t longest_ms[] = {2, 10, 10, 5000};
    int64_t most_ms = RANDOM_PICK(seed, longest_ms);
    join_query q = {.padding = kind};
    q.before_ms = random_between(seed, 0, most_ms);
    q.after_ms = random_chance(seed, 30) ? q.before_ms : random_between(seed, 0, most_ms);
    q.has_grace = random_chance(seed, 80);
    q.grace_ms = random_chance(seed, 25) ? 0 : random_between(seed, 0, most_ms * 3);
    return q;
}

static bool query_passes(const join_query *q, traffic records, uint64_t *seed) {
    static const int64_t right_percents[] = {5, 50, 50, 50, 95};
    records.right_percent = RANDOM_PICK(seed, right_percents);
    buffer sql = {0};
    join_query_append_sql(q, &sql);
    trial t = {buffer_text(&sql), join_model, q, records};
    bool passes = trial_passes(&t, seed);
    buffer_release(&sql);
    return passes;
}

/* Few records, close to every boundary: ties, time 0, jumps, null keys and disorder. */
static bool small_case_passes(uint64_t seed, const void *kind) {
    join_query q = draw_query(*(const padding *)kind, &seed);
    return query_passes(&q, traffic_around(MAX(q.before_ms, q.after_ms) + 1, &seed), &seed);
}

/* A grace period so long that one key has many hundreds of records stored and waiting. */
static bool crowded_case_passes(uint64_t seed, const void *kind) {
    enum { RECORD_COUNT = 3000 };
    join_query q = draw_query(*(const padding *)kind, &seed);
    int64_t max_step_ms = (q.before_ms + q.after_ms) / random_between(&seed, 1, 8) + 1;
    int64_t duration_ms = RECORD_COUNT * max_step_ms / 2;
    q.grace_ms = random_between(&seed, duration_ms / 10, duration_ms / 2);
    return query_passes(&q, traffic_with_hot_key(RECORD_COUNT, max_step_ms, &seed), &seed);
}

static void check_kind(padding kind) {
    for_each_seed(SMALL_SEEDS, small_case_passes, &kind);
    for_each_seed(CROWDED_SEEDS, crowded_case_passes, &kind);
}

static void inner_joins_match_the_model(UNUSED void **state) {
    check_kind(PADS_NEITHER);
}

static void left_joins_match_the_model(UNUSED void **state) {
    check_kind(PADS_LEFT);
}

static void right_joins_match_the_model(UNUSED void **state) {
    check_kind(PADS_RIGHT);
}

static void full_joins_match_the_model(UNUSED void **state) {
    check_kind(PADS_BOTH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inner_joins_match_the_model),
        cmocka_unit_test(left_joins_match_the_model),
        cmocka_unit_test(right_joins_match_the_model),
        cmocka_unit_test(full_joins_match_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
