/* restore_property_test.c - Crashes and restores every kind of operator at random points, with and
 * without a memory limit, in memory and in the real database: see crash_trial.h. */
#include "crash_trial.h"

#include <inttypes.h>

#include "base/hash.h"

enum { SMALL_SEEDS = 50, CROWDED_SEEDS = 4, TIED_SEEDS = 8, LARGEST_RECORD_BYTES = 256 << 10 };

/* Those that can take a row back come first. */
static const char *const aggregates[] = {
    "COUNT(*), SUM(D)",
    "COUNT(V), SUM(V), SUM(N), SUM_LIST(L), AVG(V), AVG(D)",
    "STDDEV_SAMP(V), STDDEV_SAMPLE(D), CORRELATION(D, D * V)",
    "COLLECT_LIST(S), HISTOGRAM(F), ATTR(V / 90)",
    "MIN(V), MAX(V), MIN(D), MAX(D), MIN(S), MAX(N), COUNT_DISTINCT(S)",
    "EARLIEST_BY_OFFSET(S), LATEST_BY_OFFSET(L, FALSE), SUM(D)",
    "EARLIEST_BY_OFFSET(V, 2), LATEST_BY_OFFSET(S, 3), COLLECT_SET(V / 30)",
    "TOPK(D, 2), TOPK(V / 50, S, 3), TOPKDISTINCT(S, 2)",
    "MEDIAN(D), APPROX_PERCENTILE(V, 0.9), COUNT(DISTINCT F)",
};
enum { UNDOING_AGGREGATES = 4 };

/* A query in which these stand for what each case draws:
 *
 *     $a  aggregates     $u  aggregates that can undo     $j  a kind of join
 *     $s  a span         $h  a part of the span           $g  a grace period */
typedef struct shape {
    const char *sql;
    bool state_runs_out;
} shape;

#define WINDOWED(window, rest) \
    { "SELECT K, $a FROM A WINDOW " window " GROUP BY K " rest, true }
#define EACH_WAY(window)                                              \
    WINDOWED(window, "EMIT CHANGES"), WINDOWED(window, "EMIT FINAL"), \
        WINDOWED(window, "HAVING COUNT(*) % 3 = 1 EMIT CHANGES")

static const shape windows[] = {
    EACH_WAY("TUMBLING (SIZE $s, GRACE PERIOD $g)"),
    EACH_WAY("HOPPING (SIZE $s, ADVANCE BY $h, GRACE PERIOD $g)"),
    EACH_WAY("SLIDING (SIZE $s, GRACE PERIOD $g)"),
    EACH_WAY("SESSION ($h, GRACE PERIOD $g)"),
    {"SELECT $a FROM A WINDOW HOPPING (SIZE $s, ADVANCE BY $h, GRACE PERIOD $g) EMIT FINAL", true},
    {"SELECT F, V % 2, $a FROM A WINDOW SESSION ($s) GROUP BY F, V % 2 HAVING MIN(V) < 0 EMIT "
     "FINAL",
     true},
};

static const shape extensions[] = {
    WINDOWED("TUMBLING (SIZE $s, GRACE PERIOD $g)", "EMIT CHANGES EVERY 1 SECOND"),
    WINDOWED("SESSION ($h, GRACE PERIOD $g)",
             "HAVING COUNT(*) % 3 = 1 EMIT CHANGES EVERY 1 SECOND"),
    WINDOWED("HOPPING (SIZE $s, ADVANCE BY $h, GRACE PERIOD $g)",
             "ORDER BY SUM(V) DESC EMIT FINAL LIMIT 2 PER WINDOW"),
    {"SELECT K, $a FROM A WINDOW HOPPING (SIZE $s, ADVANCE BY $h, GRACE PERIOD $g) GROUP BY K "
     "EMIT FINAL FILL EMPTY FOR $s",
     false},
    {"SELECT * FROM A DEDUPLICATE BY K, V % 3 WITHIN $s", false},
};

static const shape tables[] = {
    {"SELECT K, $a FROM A GROUP BY K", false},
    {"SELECT $a FROM A", false},
    {"SELECT F, N, $a FROM A GROUP BY F, N HAVING SUM(V) > 0", false},
    {"SELECT F, $u FROM T GROUP BY F", false},
    {"SELECT F, $u FROM T WHERE V > -50 GROUP BY F HAVING COUNT(*) > 1", false},
    {"SELECT * FROM T WHERE V > 0", false},
};

static const shape stream_joins[] = {
    {"SELECT * FROM A $j B WITHIN $s GRACE PERIOD $g ON A.K = B.K", true},
    {"SELECT * FROM A $j B WITHIN ($h, $s) GRACE PERIOD $g ON A.F = B.K", true},
    {"SELECT A.V, B.S FROM A $j B WITHIN $s ON A.K = B.K", true},
    {"SELECT A.V, B.V, C.S FROM A $j B WITHIN $h GRACE PERIOD $g ON A.K = B.K "
     "$j C WITHIN $h GRACE PERIOD $g ON B.F = C.K",
     true},
    {"SELECT A.F, SUM(B.D) FROM A $j B WITHIN $h GRACE PERIOD $g ON A.K = B.K "
     "WINDOW SLIDING (SIZE $s, GRACE PERIOD $g) GROUP BY A.F EMIT FINAL",
     true},
};

static const shape table_joins[] = {
    {"SELECT * FROM A JOIN T ON A.K = T.K", false},
    {"SELECT A.V, T.S, U.N FROM A LEFT JOIN T ON A.F = T.K LEFT JOIN U ON T.F = U.K", false},
    {"SELECT * FROM T $j U ON T.K = U.K", false},
    {"SELECT T.S, U.V, W.L FROM T LEFT JOIN U ON T.K = U.K $j W ON T.K = W.K", false},
    {"SELECT * FROM T JOIN U ON T.F = U.K", false},
    {"SELECT T.V, U.S, W.V FROM T LEFT JOIN U ON T.F = U.K $j W ON T.K = W.K", false},
    {"SELECT U.F, SUM(T.D) FROM T LEFT JOIN U ON T.F = U.K WHERE T.V < 50 GROUP BY U.F", false},
    {"SELECT A.S, B.V, T.D FROM A $j B WITHIN $h GRACE PERIOD $g ON A.K = B.K JOIN T ON B.F = T.K",
     false},
};

/* Under each of these, one key's state comes to more than a record may hold. */
static const shape heavy_keys[] = {
    {"SELECT LEN(REDUCE(COLLECT_LIST(S), '', (X, Y) => Y)), SUM(D) FROM A GROUP BY K", false},
    {"SELECT COLLECT_LIST(S) FROM A WINDOW TUMBLING (SIZE $s) GROUP BY K EMIT FINAL", true},
    {"SELECT MAX(S) FROM A WINDOW HOPPING (SIZE $s, ADVANCE BY 4 MILLISECONDS) GROUP BY K EMIT "
     "FINAL",
     true},
    {"SELECT LEN(MAX(S)) FROM A WINDOW SLIDING (SIZE $s) GROUP BY K EMIT FINAL", true},
    {"SELECT LEN(MAX(S)) FROM A WINDOW SESSION (1 MILLISECOND) GROUP BY K", true},
    {"SELECT LEN(A.S), LEN(B.S) FROM A FULL JOIN B WITHIN 3 MILLISECONDS GRACE PERIOD $s ON A.K = "
     "B.K",
     true},
};

static crash_report totals;

static void append_ms(buffer *sql, int64_t ms) {
    buffer_printf(sql, "%" PRId64 " MILLISECONDS", ms);
}

static void append_choice(buffer *sql, char letter, int64_t span_ms, int64_t most_grace_ms,
                          uint64_t *seed) {
    static const char *const joins[] = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
    switch (letter) {
    case 'a': buffer_append_text(sql, RANDOM_PICK(seed, aggregates)); break;
    case 'u': buffer_append_text(sql, aggregates[random_below(seed, UNDOING_AGGREGATES)]); break;
    case 'j': buffer_append_text(sql, RANDOM_PICK(seed, joins)); break;
    case 's': append_ms(sql, span_ms); break;
    case 'h': append_ms(sql, random_between(seed, span_ms / 8 + 1, span_ms / 2 + 1)); break;
    default: append_ms(sql, random_chance(seed, 25) ? 0 : random_below(seed, most_grace_ms));
    }
}

static bool shape_passes(const shape *s, crash_trial t, int64_t span_ms, int64_t most_grace_ms,
                         uint64_t *seed, crash_report *report) {
    static const size_t limits[] = {0, 0, 1, 1, 2000, 8000, 50000};
    buffer sql = {0};
    for (const char *c = s->sql; *c; c++) {
        if (*c == '$')
            append_choice(&sql, *++c, span_ms, most_grace_ms, seed);
        else
            buffer_append_char(&sql, *c);
    }
    t.sql = buffer_text(&sql);
    t.state_runs_out = s->state_runs_out;
    t.limits_time = random_chance(seed, 25);
    t.memory_limit = RANDOM_PICK(seed, limits);
    bool passes = crash_trial_passes(&t, *seed, report);
    totals.crash_count += report->crash_count;
    totals.output_bytes += report->output_bytes;
    buffer_release(&sql);
    return passes;
}

/* So that the shapes do not all make the same choices. */
static uint64_t seed_for(const shape *s, uint64_t seed) {
    return stable_hash(slice_of(s->sql), seed);
}

/* Few records, close to every boundary, with a crash every few. */
static bool small_case_passes(uint64_t seed, const void *s) {
    crash_trial t = {.key_variety = 1, .text_bytes = 30, .uses_database = seed % SMALL_SEEDS == 0};
    seed = seed_for(s, seed);
    int64_t span_ms = random_between(&seed, 2, random_chance(&seed, 70) ? 12 : 5000);
    t.traffic = traffic_around(span_ms, &seed);
    t.step_rows = random_between(&seed, 1, 8);
    return shape_passes(s, t, span_ms, span_ms * 4, &seed, &(crash_report){0});
}

/* Hundreds of keys, or one key with hundreds of windows and of records out of order. */
static bool crowded_case_passes(uint64_t seed, const void *s) {
    enum { RECORD_COUNT = 600, MAX_STEP_MS = 4 };
    crash_trial t = {.key_variety = seed % 2 ? 1 : 200, .text_bytes = 30, .step_rows = 60};
    t.uses_database = seed % CROWDED_SEEDS == 0;
    seed = seed_for(s, seed);
    t.traffic = traffic_with_hot_key(RECORD_COUNT, MAX_STEP_MS, &seed);
    int64_t span_ms = random_between(&seed, 4, 10 * t.key_variety + 10);
    return shape_passes(s, t, span_ms, RECORD_COUNT * MAX_STEP_MS, &seed, &(crash_report){0});
}

/* Many keys fall due at the same times, some of them in memory and some evicted. */
static bool tied_case_passes(uint64_t seed, const void *s) {
    crash_trial t = {.key_variety = 4, .text_bytes = 30, .step_rows = 20};
    t.traffic = (traffic){.count = 100, .key_count = TRAFFIC_MAX_KEYS, .origin_ms = 100};
    t.traffic.delayed_percent = 70;
    t.traffic.max_delay_ms = 5;
    seed = seed_for(s, seed);
    return shape_passes(s, t, 6, 20, &seed, &(crash_report){0});
}

static bool heavy_case_passes(uint64_t seed, const void *s) {
    crash_trial t = {.key_variety = 1, .text_bytes = 40000, .step_rows = 10};
    t.uses_database = seed % 2 == 0;
    seed = seed_for(s, seed);
    t.traffic = (traffic){.count = 100, .key_count = 1, .max_step_ms = 6};
    crash_report report;
    if (!shape_passes(s, t, 200, 1, &seed, &report)) return false;
    assert_true(report.most_stored_bytes > LARGEST_RECORD_BYTES);
    return true;
}

static void check_shapes(const shape *shapes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        totals = (crash_report){0};
        for_each_seed(SMALL_SEEDS, small_case_passes, &shapes[i]);
        for_each_seed(CROWDED_SEEDS, crowded_case_passes, &shapes[i]);
        for_each_seed(TIED_SEEDS, tied_case_passes, &shapes[i]);
        assert_true(totals.crash_count > 0 && totals.output_bytes > 0);
    }
}

static void windows_survive_crashes(UNUSED void **state) {
    check_shapes(windows, LENGTH(windows));
}

static void extensions_survive_crashes(UNUSED void **state) {
    check_shapes(extensions, LENGTH(extensions));
}

static void tables_survive_crashes(UNUSED void **state) {
    check_shapes(tables, LENGTH(tables));
}

static void stream_joins_survive_crashes(UNUSED void **state) {
    check_shapes(stream_joins, LENGTH(stream_joins));
}

static void table_joins_survive_crashes(UNUSED void **state) {
    check_shapes(table_joins, LENGTH(table_joins));
}

static void a_key_may_outgrow_a_record(UNUSED void **state) {
    for (size_t i = 0; i < LENGTH(heavy_keys); i++)
        for_each_seed(2, heavy_case_passes, &heavy_keys[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_survive_crashes),
        cmocka_unit_test(extensions_survive_crashes),
        cmocka_unit_test(tables_survive_crashes),
        cmocka_unit_test(stream_joins_survive_crashes),
        cmocka_unit_test(table_joins_survive_crashes),
        cmocka_unit_test(a_key_may_outgrow_a_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
