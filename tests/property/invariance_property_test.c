/* invariance_property_test.c - Batch size, block size, thread count, kernel and hash seed never
 * change a byte of the output, not even the last digit of a DOUBLE sum.
 *
 * The reference run takes one record at a time, on one thread, with the portable kernels. */
#include <stdio.h>

#include "runtime/file_feed.h"
#include "sample_files.h"
#include "transcript.h"

enum { SEED_COUNT = 4, VARIANTS_PER_SEED = 6, MAX_THREADS = 4 };
enum { RECORDS_PER_FILE = 2500, LEAST_OUTPUT_LINES = 100 };

/* Stream A comes from a JSON file. Stream B comes from a CSV file. */
#define SOURCES                                                                      \
    "CREATE STREAM a (k STRING KEY, ts BIGINT, v INT, amount DOUBLE, note STRING)\n" \
    "  WITH (kafka_topic='a', value_format='JSON', timestamp='ts');\n"               \
    "CREATE STREAM b (k STRING KEY, ts BIGINT, v INT, amount DOUBLE, note STRING)\n" \
    "  WITH (kafka_topic='b', value_format='DELIMITED', timestamp='ts');\n"

#define TOTALS(name, from, window, emit)                                        \
    "CREATE TABLE " name " AS SELECT k, COUNT(*) AS n, SUM(amount) AS total,\n" \
    "  AVG(amount) AS mean, MAX(note) AS top FROM " from "\n"                   \
    "  WINDOW " window ", GRACE PERIOD 20 MILLISECONDS) GROUP BY k EMIT " emit ";\n"

#define EACH_WINDOW_KIND(from, emit)                                                       \
    TOTALS("w1", from, "TUMBLING (SIZE 100 MILLISECONDS", emit)                            \
    TOTALS("w2", from, "HOPPING (SIZE 100 MILLISECONDS, ADVANCE BY 30 MILLISECONDS", emit) \
    TOTALS("w3", from, "SLIDING (SIZE 25 MILLISECONDS", emit)                              \
    TOTALS("w4", from, "SESSION (10 MILLISECONDS", emit)

typedef struct script_case {
    const char *name, *script;
} script_case;

static const script_case cases[] = {
    {"final_windows_over_json", SOURCES EACH_WINDOW_KIND("a", "FINAL")},
    {"final_windows_over_csv", SOURCES EACH_WINDOW_KIND("b", "FINAL")},
    {"window_updates", SOURCES EACH_WINDOW_KIND("a", "CHANGES")},
    {"chained_queries",
     SOURCES "CREATE STREAM kept AS SELECT k, v, amount * 1.1 AS amount, UCASE(note) AS note,\n"
             "  100 / v AS share FROM a WHERE v IS NULL OR v % 7 <> 3;\n"
             "CREATE STREAM spread AS SELECT k, EXPLODE(ARRAY[amount, amount / 3]) AS amount,\n"
             "  note FROM kept;\n"
             "CREATE TABLE per_value AS SELECT v, SUM(amount) AS total, COUNT(*) AS n FROM kept\n"
             "  GROUP BY v;\n"
             "CREATE TABLE per_count AS SELECT n, SUM(total) AS total FROM per_value GROUP BY n\n"
             "  HAVING COUNT(*) > 0;\n" EACH_WINDOW_KIND("spread", "FINAL")},
    {"two_inserts_into_one_stream", SOURCES
     "CREATE STREAM merged (k STRING KEY, amount DOUBLE, note STRING)\n"
     "  WITH (kafka_topic='merged', value_format='JSON');\n"
     "INSERT INTO merged SELECT k, amount, note FROM a WHERE v > -50;\n"
     "INSERT INTO merged SELECT k, amount / 7 AS amount, note FROM a WHERE v < 50;\n"
     "INSERT INTO merged SELECT k, amount, note FROM b;\n" EACH_WINDOW_KIND("merged", "FINAL")},
    {"join_of_two_files",
     SOURCES "CREATE STREAM pairs WITH (value_format='JSON') AS SELECT ROWKEY AS k,\n"
             "  a.amount + b.amount AS amount, COALESCE(a.note, b.note) AS note\n"
             "  FROM a FULL OUTER JOIN b WITHIN (3 MILLISECONDS, 8 MILLISECONDS)\n"
             "  GRACE PERIOD 20 MILLISECONDS ON a.k = b.k;\n" EACH_WINDOW_KIND("pairs", "FINAL")},
    {"join_of_two_paths_from_one_file",
     SOURCES "CREATE STREAM gains AS SELECT k, v, amount FROM a WHERE v > -20;\n"
             "CREATE STREAM losses AS SELECT k, v, amount FROM a WHERE v < 20;\n"
             "CREATE STREAM pairs AS SELECT g.k, g.amount - l.amount AS net FROM gains g\n"
             "  LEFT JOIN losses l WITHIN 5 MILLISECONDS GRACE PERIOD 9 MILLISECONDS\n"
             "  ON g.k = l.k;\n"},
    {"joins_with_tables",
     SOURCES "CREATE TABLE sums_a AS SELECT k, SUM(amount) AS total FROM a GROUP BY k;\n"
             "CREATE TABLE sums_b AS SELECT k, SUM(amount) AS total FROM b GROUP BY k;\n"
             "CREATE STREAM enriched AS SELECT a.k, a.amount, s.total FROM a\n"
             "  LEFT JOIN sums_b s ON a.k = s.k;\n"
             "CREATE TABLE balance AS SELECT x.k, x.total - y.total AS net FROM sums_a x\n"
             "  JOIN sums_b y ON x.k = y.k;\n"},
    {"windows_on_windows",
     SOURCES TOTALS("fine", "a", "TUMBLING (SIZE 10 MILLISECONDS", "CHANGES") TOTALS(
         "other", "b", "TUMBLING (SIZE 10 MILLISECONDS",
         "FINAL") "CREATE TABLE coarse AS SELECT SUM(total) AS total, MAX(top) AS top FROM fine\n"
                  "  WINDOW HOPPING (SIZE 90 MILLISECONDS, ADVANCE BY 30 MILLISECONDS) WHERE n < "
                  "3;\n"
                  "CREATE TABLE both AS SELECT f.k, SUM(f.total - o.total) AS net FROM fine f\n"
                  "  JOIN other o ON f.k = o.k WINDOW TUMBLING (SIZE 50 MILLISECONDS) GROUP BY f.k "
                  "EMIT FINAL;\n"},
    {"time_that_moves_without_rows", SOURCES
     "CREATE STREAM idle (k STRING KEY, ts BIGINT, v INT, amount DOUBLE)\n"
     "  WITH (kafka_topic='a', value_format='JSON', timestamp='ts', idle_timeout='1 DAY');\n"
     "CREATE TABLE ranked WITH (late_topic='missed') AS SELECT k, SUM(amount) AS total\n"
     "  FROM idle DEDUPLICATE BY v WITHIN 20 MILLISECONDS WINDOW TUMBLING (SIZE 10 MILLISECONDS)\n"
     "  WHERE v > 0 GROUP BY k ORDER BY total EMIT FINAL FILL EMPTY FOR 30 MILLISECONDS\n"
     "  LIMIT 3 PER WINDOW;\n"
     "CREATE TABLE again AS SELECT k, COUNT(*) AS n FROM b WINDOW TUMBLING (SIZE 10 MILLISECONDS)\n"
     "  GROUP BY k EMIT FINAL;\n"
     "CREATE TABLE met AS SELECT r.k, total, n FROM ranked r LEFT JOIN again g ON r.k = g.k;\n"},
};

typedef struct setup {
    run_plan plan;
    file_feed_options feed;
} setup;

static oriel_status feed_files(engine *e, const void *options, oriel_error *err) {
    return file_feed_run(e, options, err);
}

static oriel_status run_setup(setup s, buffer *out) {
    s.plan.input = &s.feed;
    return transcript_of_run(&s.plan, out);
}

static size_t count_lines(slice text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) count += text.data[i] == '\n';
    return count;
}

/* Runs that fail alike, or that all give next to nothing, would agree and prove nothing. */
static bool reference_runs(setup reference, buffer *out) {
    if (run_setup(reference, out) == ORIEL_OK &&
        count_lines(buffer_slice(out)) >= LEAST_OUTPUT_LINES)
        return true;
    fprintf(stderr, "%sThe reference run gave only this:\n%s", reference.plan.script,
            buffer_text(out));
    return false;
}

static setup draw_variant(setup s, uint64_t *seed) {
    static const size_t batch_sizes[] = {0, 0, 2, 3, 63, 500};
    static const size_t block_sizes[] = {0, 1, 300, 4096, 50000};
    s.plan.batch_rows = RANDOM_PICK(seed, batch_sizes);
    s.plan.cpu = random_chance(seed, 70) ? cpu_detect() : CPU_BASELINE;
    s.plan.hash_seed = random_next(seed);
    s.feed.block_bytes = RANDOM_PICK(seed, block_sizes);
    s.feed.thread_count = (size_t)random_between(seed, 1, MAX_THREADS);
    return s;
}

static bool variant_agrees(setup s, slice expected) {
    buffer actual = {0};
    bool agrees = run_setup(s, &actual) == ORIEL_OK && slice_equal(expected, buffer_slice(&actual));
    if (!agrees) {
        fprintf(stderr, "%sWith batch_rows %zu, block_bytes %zu, %zu threads and vectors %s:\n",
                s.plan.script, s.plan.batch_rows, s.feed.block_bytes, s.feed.thread_count,
                s.plan.cpu.has_vectors ? "on" : "off");
        transcript_print_difference(expected, buffer_slice(&actual));
    }
    buffer_release(&actual);
    return agrees;
}

static bool all_variants_agree(setup reference, uint64_t *seed) {
    buffer expected = {0};
    bool agree = reference_runs(reference, &expected);
    for (size_t i = 0; agree && i < VARIANTS_PER_SEED; i++)
        agree = variant_agrees(draw_variant(reference, seed), buffer_slice(&expected));
    buffer_release(&expected);
    return agree;
}

static bool script_is_invariant(uint64_t seed, const void *script) {
    static const traffic records = {.count = RECORDS_PER_FILE,
                                    .key_count = TRAFFIC_MAX_KEYS,
                                    .max_step_ms = 3,
                                    .max_jump_ms = 30,
                                    .max_delay_ms = 150,
                                    .delayed_percent = 20,
                                    .hot_percent = 30,
                                    .keyless_percent = 2};
    sample_file a, b;
    sample_file_create(&a, SAMPLE_JSON, &records, &seed);
    sample_file_create(&b, SAMPLE_CSV, &records, &seed);
    const file_input inputs[] = {{"a", .path = a.path}, {"b", .path = b.path}};
    setup reference = {
        .plan = {.script = script, .batch_rows = 1, .feed = feed_files, .finishes = true},
        .feed = {.inputs = inputs, .input_count = LENGTH(inputs), .thread_count = 1},
    };

    if (!all_variants_agree(reference, &seed)) {
        fprintf(stderr, "The inputs are kept: a=%s b=%s\n", a.path, b.path);
        return false;
    }
    sample_file_remove(&a);
    sample_file_remove(&b);
    return true;
}

static void output_is_invariant(void **script) {
    for_each_seed(SEED_COUNT, script_is_invariant, *script);
}

int main(void) {
    struct CMUnitTest tests[LENGTH(cases)];
    for (size_t i = 0; i < LENGTH(cases); i++)
        tests[i] = (struct CMUnitTest){.name = cases[i].name,
                                       .test_func = output_is_invariant,
                                       .initial_state = (void *)cases[i].script};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
