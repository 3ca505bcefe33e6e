/* builder.c - Scenarios that use every step of the builder, on the topics "left" and "right". */
#include <stdio.h>

#include "scenarios.h"

typedef struct topology topology;
struct topology {
    /* Returns the stream that is to be watched. */
    oriel_stream *(*add_steps)(oriel_builder *b, const topology *t);
    oriel_join_kind join;
    enum { UNWINDOWED, TUMBLING, HOPPING, SLIDING, SESSION } window;
    enum { COUNT, REDUCE, MERGING, IN_ORDER } fold;
    enum { UNSUPPRESSED, UNTIL_CLOSE, UNTIL_LIMIT } suppress;
};

static int64_t extract_time(void *context, const oriel_record *record) {
    (void)context;
    return record->time_ms - 1500;
}

static bool is_long(void *context, const oriel_record *record) {
    (void)context;
    return record->value.size > 100;
}

static void append_key(void *context, const oriel_record *record, oriel_output *out) {
    concatenate(context, record->value, record->key, out);
}

static void swap(void *context, const oriel_record *record, oriel_output *out) {
    (void)context;
    oriel_emit(out, record->value, record->key);
}

static void copy_and_swap(void *context, const oriel_record *record, oriel_output *out) {
    oriel_emit(out, record->key, record->value);
    swap(context, record, out);
}

static oriel_stream *stream(oriel_builder *b, const char *topic) {
    return oriel_stream_from(b, topic, NULL, NULL);
}

static oriel_table *table(oriel_builder *b, const char *topic) {
    return oriel_table_from(b, topic, NULL, NULL);
}

/* A stream that feeds several steps, and one that passes through a topic. */
static oriel_stream *transform(oriel_builder *b, const topology *t) {
    (void)t;
    oriel_stream *left = oriel_stream_from(b, "left", extract_time, NULL), *rest = NULL;
    oriel_stream *matches =
        oriel_branch(oriel_flat_map(left, copy_and_swap, NULL), is_long, NULL, &rest);
    oriel_to(oriel_map_values(matches, append_key, NULL), "between");
    oriel_stream *right = oriel_map(oriel_filter(stream(b, "right"), is_long, NULL), swap, NULL);
    oriel_stream *all = oriel_merge(oriel_merge(stream(b, "between"), rest), right);
    return oriel_to_stream(oriel_count(oriel_group_by(all, append_key, NULL)));
}

static oriel_stream *join_streams(oriel_builder *b, const topology *t) {
    return oriel_join(stream(b, "left"), stream(b, "right"), t->join, 2000, 2000, 1000, concatenate,
                      NULL);
}

static oriel_stream *join_table(oriel_builder *b, const topology *t) {
    return oriel_join_table(stream(b, "left"), table(b, "right"), t->join, concatenate, NULL);
}

static oriel_stream *join_tables(oriel_builder *b, const topology *t) {
    oriel_table *reduced = oriel_reduce(oriel_group_by_key(stream(b, "left")), concatenate, NULL);
    return oriel_to_stream(
        oriel_join_tables(reduced, table(b, "right"), t->join, concatenate, NULL));
}

static oriel_grouped *add_window(oriel_grouped *grouped, const topology *t) {
    if (t->window == TUMBLING) return oriel_tumbling(grouped, 10000, 5000);
    if (t->window == HOPPING) return oriel_hopping(grouped, 10000, 5000, 5000);
    if (t->window == SLIDING) return oriel_sliding(grouped, 10000, 5000);
    return t->window == SESSION ? oriel_session(grouped, 5000, 5000) : grouped;
}

static oriel_table *add_fold(oriel_grouped *grouped, const topology *t) {
    if (t->fold == COUNT) return oriel_count(grouped);
    if (t->fold == REDUCE) return oriel_reduce(grouped, concatenate, NULL);
    return oriel_aggregate(grouped, oriel_text(">"), concatenate,
                           t->fold == MERGING ? concatenate : NULL, NULL);
}

static oriel_table *add_suppress(oriel_table *folded, const topology *t) {
    const oriel_buffer small = {.max_records = 2, .emits_early = true};
    if (t->suppress == UNTIL_LIMIT) return oriel_suppress_until_time_limit(folded, 6000, &small);
    if (t->suppress == UNTIL_CLOSE)
        return oriel_suppress_until_window_closes(folded, ORIEL_UNBOUNDED);
    return folded;
}

static oriel_stream *aggregate(oriel_builder *b, const topology *t) {
    oriel_grouped *grouped = oriel_group_by_key(oriel_merge(stream(b, "left"), stream(b, "right")));
    return oriel_to_stream(oriel_named(add_suppress(add_fold(add_window(grouped, t), t), t), "T"));
}

static void push_records(run *r) {
    static const int64_t times_ms[] = {1000, 2000, 12000, 3000, 8000, 13000, 31000, 2000, 32000};
    static const char *const keys[] = {"a", "a", "a", "a", "a", "b", "a", NULL, "c"};
    for (size_t i = 0; i < COUNT_OF(times_ms); i++) {
        char value[2048];
        snprintf(value, sizeof value, "%0*zu", (int)(i * i * 30), i);
        run_push(r, i % 2 ? "right" : "left", keys[i], value, times_ms[i]);
    }
    run_push(r, "right", "a", NULL, 33000);
}

static void play_topology(run *r, const void *input) {
    const topology *t = input;
    run_open(r, NULL, NULL);
    oriel_builder *b = oriel_builder_new();
    oriel_stream *results = t->add_steps(b, t);
    oriel_for_each(results, run_take_record, r);
    if (t->suppress == UNSUPPRESSED) oriel_to(results, "results");
    CALL(r, oriel_build, b);
    if (t->suppress == UNSUPPRESSED) CALL(r, oriel_subscribe, "results", run_take_record, r);
    bool is_named = t->add_steps == aggregate;
    if (is_named) CALL(r, oriel_materialize, "T", t->window == UNWINDOWED ? 0 : ORIEL_MINUTE);
    push_records(r);
    oriel_value key = {ORIEL_BYTES, .bytes = oriel_text("a")};
    if (is_named) CALL(r, oriel_look_up, "T", &key, 1, 0, ORIEL_DAY, run_take_row, r);
    run_finish(r);
    run_close(r);
}

#define TOPOLOGY(...)                                                       \
    {                                                                       \
        .name = #__VA_ARGS__, .play = play_topology, .input = &(topology) { \
            .add_steps = __VA_ARGS__                                        \
        }                                                                   \
    }
#define AGGREGATE(w, f, s) TOPOLOGY(aggregate, .window = (w), .fold = (f), .suppress = (s))

size_t sweep_builder(void) {
    const scenario scenarios[] = {
        TOPOLOGY(transform),
        TOPOLOGY(join_streams, .join = ORIEL_INNER),
        TOPOLOGY(join_streams, .join = ORIEL_LEFT),
        TOPOLOGY(join_streams, .join = ORIEL_OUTER),
        TOPOLOGY(join_table, .join = ORIEL_INNER),
        TOPOLOGY(join_table, .join = ORIEL_LEFT),
        TOPOLOGY(join_tables, .join = ORIEL_INNER),
        TOPOLOGY(join_tables, .join = ORIEL_LEFT),
        TOPOLOGY(join_tables, .join = ORIEL_OUTER),
        AGGREGATE(UNWINDOWED, COUNT, UNTIL_LIMIT),
        AGGREGATE(UNWINDOWED, IN_ORDER, UNSUPPRESSED),
        AGGREGATE(TUMBLING, COUNT, UNTIL_CLOSE),
        AGGREGATE(TUMBLING, REDUCE, UNTIL_LIMIT),
        AGGREGATE(HOPPING, MERGING, UNTIL_CLOSE),
        AGGREGATE(HOPPING, IN_ORDER, UNTIL_CLOSE),
        AGGREGATE(HOPPING, REDUCE, UNSUPPRESSED),
        AGGREGATE(SLIDING, MERGING, UNTIL_CLOSE),
        AGGREGATE(SLIDING, REDUCE, UNTIL_CLOSE),
        AGGREGATE(SLIDING, MERGING, UNSUPPRESSED),
        AGGREGATE(SLIDING, IN_ORDER, UNSUPPRESSED),
        AGGREGATE(SESSION, MERGING, UNTIL_CLOSE),
        AGGREGATE(SESSION, REDUCE, UNSUPPRESSED),
        AGGREGATE(SESSION, COUNT, UNTIL_LIMIT),
    };
    return sweep(scenarios, COUNT_OF(scenarios), DEPTH(EVERY_ONE, 14));
}
