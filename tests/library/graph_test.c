/* graph_test.c - Random graphs of steps give the same records however they are run. */
#include <stdio.h>
#include <stdlib.h>

#include "library.h"

enum { SEEDS = 400, RESTARTED_SEEDS = 25, DEPTH = 2, EVENT_COUNT = 40, LONGEST_VALUE = 12 };

static const char *const topics[] = {"a", "b", "t", "u"}; /* Two streams, and two tables. */

static unsigned draws;
static oriel_builder *builder;

static int draw(int bound) {
    return rand_r(&draws) / 16 % bound;
}

/* As concatenate, but it keeps only the end, in letters. */
static void combine(UNUSED void *context, oriel_bytes first, oriel_bytes second,
                    oriel_output *out) {
    char text[LONGEST_VALUE];
    size_t size = 0;
    for (size_t i = first.size > 5 ? first.size - 5 : 0; i < first.size; i++)
        text[size++] = (char)('a' + (unsigned char)first.data[i] % 26);
    for (size_t i = second.size > 5 ? second.size - 5 : 0; i < second.size; i++)
        text[size++] = (char)('A' + (unsigned char)second.data[i] % 26);
    oriel_return_bytes(out, oriel_bytes_at(text, size));
}

static void unchanged(UNUSED void *context, const oriel_record *r, oriel_output *out) {
    oriel_emit(out, r->key, r->value);
}

static oriel_grouped *any_window(oriel_grouped *grouped) {
    int64_t grace_ms = draw(2) ? 5 : 0;
    switch (draw(4)) {
    case 0: return oriel_tumbling(grouped, 10, grace_ms);
    case 1: return oriel_hopping(grouped, 10, 5, grace_ms);
    case 2: return oriel_sliding(grouped, 10, grace_ms);
    default: return oriel_session(grouped, 4, grace_ms);
    }
}

static oriel_stream *any_stream(int depth);

static oriel_table *any_aggregate(int depth, bool is_windowed) {
    oriel_grouped *grouped = oriel_group_by_key(any_stream(depth - 1));
    if (is_windowed) grouped = any_window(grouped);
    oriel_table *table = draw(2) ? oriel_count(grouped) : oriel_reduce(grouped, combine, NULL);
    int holding = draw(4);
    if (holding == 0) return oriel_suppress_until_time_limit(table, 7, ORIEL_UNBOUNDED);
    if (!is_windowed || holding == 1) return table;
    return oriel_suppress_until_window_closes(
        table, &(oriel_buffer){.max_records = holding == 2 ? 999 : 0});
}

static oriel_table *any_table(int depth) {
    int kind = depth > 0 ? draw(4) : 0;
    if (kind == 0) return oriel_table_from(builder, topics[2 + draw(2)], NULL, NULL);
    if (kind > 1) return any_aggregate(depth, false);
    oriel_table *left = any_table(depth - 1), *right = any_table(depth - 1);
    return oriel_join_tables(left, right, (oriel_join_kind)draw(3), combine, NULL);
}

static oriel_stream *any_pair(int depth) {
    oriel_stream *left = any_stream(depth - 1);
    int kind = draw(3);
    if (kind == 0) {
        oriel_table *right = any_table(depth - 1);
        return oriel_join_table(left, right, (oriel_join_kind)draw(2), combine, NULL);
    }
    oriel_stream *right = any_stream(depth - 1);
    if (kind == 1) return oriel_merge(left, right);
    return oriel_join(left, right, (oriel_join_kind)draw(3), 3, 3, 2, combine, NULL);
}

static oriel_stream *any_stream(int depth) {
    switch (depth > 0 ? draw(5) : 0) {
    case 0: return oriel_stream_from(builder, topics[draw(2)], NULL, NULL);
    case 1: return oriel_to_stream(any_table(depth));
    case 2: return oriel_map(oriel_to_stream(any_aggregate(depth, true)), unchanged, NULL);
    default: return any_pair(depth);
    }
}

static oriel_status ignore(UNUSED void *context, UNUSED const oriel_record *record) {
    return ORIEL_OK;
}

static oriel_status note_any(void *context, const oriel_record *record) {
    bool is_count = record->value.size == sizeof(int64_t) && record->value.data[0] == 0;
    return is_count ? note_count(context, record) : note_record(context, record);
}

static void start(unsigned seed, const char *directory) {
    reopen((oriel_setting[]){{"data.dir", directory}, {0}});
    draws = seed;
    builder = oriel_builder_new();
    oriel_for_each(oriel_to_stream(any_aggregate(DEPTH + 1, true)), note_any, NULL);
    for (size_t i = 0; i < sizeof topics / sizeof *topics; i++)
        oriel_for_each(oriel_stream_from(builder, topics[i], NULL, NULL), ignore, NULL);
    assert_ok(oriel_build(engine, builder, &err));
}

typedef struct event {
    const char *topic; /* NULL if it only moves time. */
    oriel_record record;
} event;

static void make_events(unsigned seed, event *events) {
    static const char *const values[] = {NULL, "1", "2", "3", "4", "5", "6", "7"};
    const char *topic = topics[0];
    int64_t now_ms = 20;
    draws = ~seed;
    for (event *e = events; e < events + EVENT_COUNT; e++) {
        if (draw(4) == 0) topic = topics[draw(4)];
        e->topic = draw(12) == 0 ? NULL : topic;
        now_ms += draw(e->topic ? 4 : 20);
        e->record.key = oriel_text(draw(2) ? "x" : "y");
        e->record.value = oriel_text(values[draw(8)]);
        e->record.time_ms = e->topic ? now_ms - draw(6) : now_ms;
    }
}

static void feed(const event *events, size_t count, size_t most_at_once) {
    oriel_record run[EVENT_COUNT];
    for (size_t i = 0, size; i < count; i += size) {
        const event *first = &events[i];
        run[0] = first->record;
        for (size = 1; first->topic && size < most_at_once && i + size < count &&
                       first[size].topic == first->topic;
             size++)
            run[size] = first[size].record;
        assert_ok(first->topic ? oriel_push(engine, first->topic, run, size, &err)
                               : oriel_advance_time(engine, first->record.time_ms, &err));
    }
}

/* The caller frees it. */
static char *run_singly(unsigned seed, const event *events) {
    start(seed, NULL);
    feed(events, EVENT_COUNT, 1);
    char *seen = strdup(take_seen());
    assert_non_null(seen);
    return seen;
}

static void pushing_many_at_once_changes_nothing(UNUSED void **state) {
    size_t total_size = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        event events[EVENT_COUNT];
        make_events(seed, events);
        char *expected = run_singly(seed, events);
        start(seed, NULL);
        feed(events, EVENT_COUNT, EVENT_COUNT);
        assert_seen(expected);
        total_size += strlen(expected);
        free(expected);
    }
    assert_true(total_size > (size_t)SEEDS * 50);
}

static void moving_time_far_leaves_nothing_to_finish(UNUSED void **state) {
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        event events[EVENT_COUNT];
        make_events(seed, events);
        free(run_singly(seed, events));
        assert_ok(oriel_advance_time(engine, ORIEL_DAY, &err));
        take_seen();
        assert_ok(oriel_finish(engine, &err));
        assert_seen("");
    }
}

static void a_restart_changes_nothing(UNUSED void **state) {
    const char *parent = temporary_directory();
    for (unsigned seed = 0; seed < RESTARTED_SEEDS; seed++) {
        char directory[FILENAME_MAX];
        event events[EVENT_COUNT];
        snprintf(directory, sizeof directory, "%s/%u", parent, seed);
        make_events(seed, events);
        char *expected = run_singly(seed, events);
        for (size_t first = 0; first < EVENT_COUNT; first += EVENT_COUNT / 2) {
            start(seed, directory);
            feed(events + first, EVENT_COUNT / 2, 1);
        }
        assert_seen(expected);
        free(expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIBRARY_TEST(pushing_many_at_once_changes_nothing),
        LIBRARY_TEST(moving_time_far_leaves_nothing_to_finish),
        LIBRARY_TEST(a_restart_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
