/* trial.c - Feeds events to the engine and to a model, and shrinks a case on which they differ. */
#include "trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "transcript.h"

static const char *const stream_names[] = {[SIDE_LEFT] = "LHS", [SIDE_RIGHT] = "RHS"};
static const char *const declarations =
    "CREATE STREAM LHS (K STRING KEY, V BIGINT) WITH (kafka_topic='LHS', value_format='JSON');\n"
    "CREATE STREAM RHS (K STRING KEY, V BIGINT) WITH (kafka_topic='RHS', value_format='JSON');\n";

/* Shrinking costs a run for each attempt, so it gives up after feeding this many events. */
enum { MAX_SHRINKING_EVENTS = 200000 };

typedef struct attempt {
    const trial *trial;
    run_plan plan;
    buffer expected, actual;
} attempt;

void expect_record_opening(buffer *out, int key) {
    buffer_append_text(out, "{\"topic\":\"OUTPUT\",\"key\":");
    if (key == NO_KEY)
        buffer_append_text(out, "null");
    else
        buffer_printf(out, "\"%s\"", key_text(key));
    buffer_append_text(out, ",\"value\":");
}

void expect_number(buffer *out, bool is_present, int64_t number) {
    if (is_present)
        buffer_printf(out, "%" PRId64, number);
    else
        buffer_append_text(out, "null");
}

static oriel_status queue_event(engine *e, const event *item, oriel_error *err) {
    char payload[32] = "{\"V\":null}";
    if (item->has_value) snprintf(payload, sizeof payload, "{\"V\":%" PRId64 "}", item->value);
    record r = {.value = slice_of(payload), .time_ms = item->time_ms};
    if (item->key != NO_KEY) r.key = slice_of(key_text(item->key));
    return engine_queue(e, stream_names[item->side], &r, err);
}

static oriel_status queue_trace(engine *e, const void *context, oriel_error *err) {
    const trace *input = context;
    for (size_t i = 0; i < input->count; i++) TRY(queue_event(e, &input->events[i], err));
    return ORIEL_OK;
}

/* Leaves both transcripts in `a`. */
static bool agree(attempt *a, const event *events, size_t count) {
    trace input = {events, count, a->plan.finishes};
    run_plan fed = a->plan;
    fed.input = &input;
    a->expected.size = a->actual.size = 0;
    a->trial->model(a->trial->spec, &input, &a->expected);
    oriel_status status = transcript_of_run(&fed, &a->actual);
    return status == ORIEL_OK && slice_equal(buffer_slice(&a->expected), buffer_slice(&a->actual));
}

/* Removes ever shorter runs of events, as long as the disagreement stays. Returns the new count. */
static size_t shrink(attempt *a, event *events, size_t count) {
    event *fewer = require_memory(calloc(count, sizeof *fewer));
    size_t fed = 0;
    for (size_t run = count / 2; run > 0; run /= 2) {
        for (size_t at = 0; at + run <= count && fed < MAX_SHRINKING_EVENTS; fed += count) {
            memcpy(fewer, events, at * sizeof *events);
            memcpy(fewer + at, events + at + run, (count - at - run) * sizeof *events);
            if (agree(a, fewer, count - run)) {
                at += run;
            } else {
                count -= run;
                memcpy(events, fewer, count * sizeof *events);
            }
        }
    }
    free(fewer);
    return count;
}

static void print_insert(const event *item) {
    bool has_key = item->key != NO_KEY;
    fprintf(stderr, "INSERT INTO %s (ROWTIME, %sV) VALUES (%" PRId64 ", ", stream_names[item->side],
            has_key ? "K, " : "", item->time_ms);
    if (has_key) fprintf(stderr, "'%s', ", key_text(item->key));
    if (item->has_value)
        fprintf(stderr, "%" PRId64 ");\n", item->value);
    else
        fputs("NULL);\n", stderr);
}

static void print_failure(attempt *a, const event *events, size_t count) {
    fprintf(stderr, "The engine disagrees with the model, with batch_rows %zu and windows %s:\n%s",
            a->plan.batch_rows, a->plan.finishes ? "closed at the end" : "kept open",
            a->plan.script);
    for (size_t i = 0; i < count; i++) print_insert(&events[i]);
    if (!agree(a, events, count))
        transcript_print_difference(buffer_slice(&a->expected), buffer_slice(&a->actual));
}

bool trial_passes(const trial *t, uint64_t *seed) {
    static const size_t batch_sizes[] = {0, 0, 1, 2, 7, 64};
    buffer script = {0};
    buffer_printf(&script, "%s%s\n", declarations, t->query_sql);

    attempt a = {.trial = t, .plan = {.script = buffer_text(&script), .feed = queue_trace}};
    a.plan.batch_rows = RANDOM_PICK(seed, batch_sizes);
    a.plan.cpu = random_chance(seed, 50) ? cpu_detect() : CPU_BASELINE;
    a.plan.hash_seed = random_next(seed);
    a.plan.finishes = random_chance(seed, 50);
    event *events = traffic_generate(&t->traffic, seed);

    bool passes = agree(&a, events, t->traffic.count);
    if (!passes) print_failure(&a, events, shrink(&a, events, t->traffic.count));

    free(events);
    buffer_release(&a.expected);
    buffer_release(&a.actual);
    buffer_release(&script);
    return passes;
}
