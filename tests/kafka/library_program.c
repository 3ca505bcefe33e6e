/* library_program.c - Programs on the library, for test_library.py.
 *
 *     library_program graph|refuse|sql|flood PREFIX [NAME=VALUE]...
 *
 * PREFIX begins the names of its topics, and the rest are settings. Each runs until its standard
 * input ends, waiting only on that and on the engine's descriptor. What it sees goes to standard
 * output as JSON Lines. */
#include <inttypes.h>
#include <oriel.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

enum { MOST_SETTINGS = 16, LONGEST_TEXT = 1024, WINDOW_MS = 1000, GRACE_MS = 1000000 };

static oriel_engine *engine;
static oriel_error err;
static const char *prefix;
static pthread_t main_thread;

static void check(oriel_status status) {
    if (status == ORIEL_OK) return;
    fprintf(stderr, "%d: %s\n", (int)status, err.message);
    oriel_close(engine, NULL);
    exit(1);
}

/* Valid until the next call. */
static const char *topic(const char *name) {
    static char text[LONGEST_TEXT / 4];
    snprintf(text, sizeof text, "%s-%s", prefix, name);
    return text;
}

static oriel_status print_record(void *label, const oriel_record *r) {
    if (!pthread_equal(pthread_self(), main_thread) || oriel_poll(engine, 0, NULL) != ORIEL_BUSY)
        return ORIEL_FAILED;
    printf("[\"%s\",\"%.*s\",%" PRId64 ",%" PRId64 "]\n", (const char *)label, (int)r->key.size,
           r->key.data, r->window_start_ms, oriel_count_in(r->value));
    return fflush(stdout) == 0 ? ORIEL_OK : ORIEL_IO;
}

static oriel_status refuse_record(UNUSED void *context, UNUSED const oriel_record *r) {
    return ORIEL_IO;
}

static void last_digit(UNUSED void *context, const oriel_record *r, oriel_output *out) {
    if (oriel_poll(engine, 0, NULL) != ORIEL_BUSY) oriel_fail(out, "a worker got into the engine");
    oriel_return_bytes(out, oriel_bytes_at(r->value.data + r->value.size - 1, 1));
}

static void take_second(UNUSED void *context, UNUSED oriel_bytes first, oriel_bytes second,
                        oriel_output *out) {
    oriel_return_bytes(out, second);
}

/* The total is big-endian, like a count. */
static void add_size(UNUSED void *context, oriel_bytes total, oriel_bytes text, oriel_output *out) {
    uint64_t sum = __builtin_bswap64((uint64_t)oriel_count_in(total) + text.size);
    oriel_return_bytes(out, oriel_bytes_at(&sum, sizeof sum));
}

static void build_graph(oriel_record_consumer *consume) {
    static const int64_t zero = 0;
    oriel_builder *b = oriel_builder_new();
    oriel_stream *events = oriel_stream_from(b, topic("events"), NULL, NULL);
    oriel_stream *others = oriel_stream_from(b, topic("others"), NULL, NULL);
    oriel_grouped *digits = oriel_group_by(oriel_merge(events, others), last_digit, NULL);
    oriel_table *counts = oriel_count(oriel_tumbling(digits, WINDOW_MS, GRACE_MS));
    oriel_to(oriel_to_stream(counts), topic("counts"));
    oriel_for_each(oriel_to_stream(counts), consume, "count");

    oriel_grouped *sessions = oriel_session(oriel_group_by_key(events), WINDOW_MS, GRACE_MS);
    oriel_table *sizes =
        oriel_aggregate(sessions, oriel_bytes_at(&zero, sizeof zero), add_size, NULL, NULL);
    oriel_buffer limits = {.max_records = 100000};
    oriel_to(oriel_to_stream(oriel_suppress_until_window_closes(sizes, &limits)), topic("sizes"));
    oriel_to(oriel_join(events, others, ORIEL_INNER, 0, 0, GRACE_MS, take_second, NULL),
             topic("pairs"));
    check(oriel_build(engine, b, &err));
}

static void twice(UNUSED void *context, const oriel_value *args, oriel_output *out) {
    oriel_return(out, (oriel_value){ORIEL_INTEGER, .integer = 2 * args[0].integer});
}

static oriel_status print_row(void *label, const oriel_row *row) {
    printf("[\"%s\",%" PRId64 "]\n", (const char *)label,
           row->values[row->column_count - 1].integer);
    return fflush(stdout) == 0 ? ORIEL_OK : ORIEL_IO;
}

static void define_sql(void) {
    char sql[LONGEST_TEXT];
    snprintf(
        sql, sizeof sql,
        "CREATE STREAM s (k STRING KEY, n BIGINT)"
        "  WITH (KAFKA_TOPIC='%s-s', VALUE_FORMAT='JSON', PARTITIONS=2);"
        "CREATE TABLE t WITH (KAFKA_TOPIC='%s-t') AS SELECT k, SUM(TWICE(n)) FROM s GROUP BY k;"
        "SELECT n FROM s;",
        prefix, prefix);
    check(oriel_define_function(engine, "TWICE(n BIGINT) -> BIGINT", twice, NULL, &err));
    check(oriel_execute(engine, sql, print_row, "select", &err));
    check(oriel_materialize(engine, "t", 0, &err));
}

static const oriel_value key = {ORIEL_STRING, .bytes = {"k", 1}};

static void start_sql(void) {
    define_sql();
    check(oriel_subscribe(engine, topic("t"), print_record, "subscribe", &err));
    oriel_value row[] = {key, {ORIEL_INTEGER, .integer = 20}};
    oriel_record record = {
        .key = key.bytes, .value = oriel_text("{\"n\":1}"), .time_ms = ORIEL_NOW};
    check(oriel_push_rows(engine, "s", row, 2, NULL, &err));
    check(oriel_push(engine, topic("s"), &record, 1, &err));
    check(oriel_commit(engine, &err));
    printf("[\"refused\",%d,%d,%d]\n", oriel_finish(engine, NULL),
           oriel_advance_time(engine, 1, NULL),
           oriel_execute(engine, "SELECT * FROM s", print_row, "late", NULL));
}

/* Pushes until the queue is full, and says how many it took. */
static void flood(void) {
    enum { AT_ONCE = 15000, SIZE = 1000, MOST_PUSHES = 20 };
    static oriel_record records[AT_ONCE];
    static char filling[SIZE];
    for (size_t i = 0; i < AT_ONCE; i++)
        records[i] = (oriel_record){.value = oriel_bytes_at(filling, SIZE), .time_ms = ORIEL_NOW};
    char sql[LONGEST_TEXT];
    snprintf(
        sql, sizeof sql,
        "CREATE STREAM s (b BYTES) WITH (KAFKA_TOPIC='%s', VALUE_FORMAT='KAFKA', PARTITIONS=1)",
        topic("s"));
    check(oriel_execute(engine, sql, NULL, NULL, &err));
    int count = 0;
    oriel_status status = ORIEL_OK;
    while (count < MOST_PUSHES &&
           !(status = oriel_push(engine, topic("s"), records, AT_ONCE, &err)))
        count++;
    check(oriel_commit(engine, &err));
    check(oriel_push(engine, topic("s"), records, 1, &err));
    printf("[%d,%d]\n", status, count * AT_ONCE + 1);
}

/* Each byte of input asks for a look-up. */
static void run_until_input_ends(void) {
    struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {oriel_descriptor(engine), POLLIN, 0}};
    for (char byte; poll(sources, 2, -1) > 0;) {
        if (sources[1].revents) check(oriel_poll(engine, 0, &err));
        if (!sources[0].revents) continue;
        if (read(STDIN_FILENO, &byte, 1) != 1) return;
        check(oriel_look_up(engine, "t", &key, 1, 0, 0, print_row, "look-up", &err));
    }
}

int main(int argc, char **argv) {
    oriel_setting settings[MOST_SETTINGS + 1] = {{0}};
    if (argc < 3 || argc - 3 > MOST_SETTINGS) return 2;
    for (int i = 3; i < argc; i++) {
        char *text = argv[i];
        settings[i - 3].name = strsep(&text, "=");
        settings[i - 3].value = text;
    }
    prefix = argv[2];
    main_thread = pthread_self();
    check(oriel_open(settings, &engine, &err));
    if (strcmp(argv[1], "graph") == 0) build_graph(print_record);
    if (strcmp(argv[1], "refuse") == 0) build_graph(refuse_record);
    if (strcmp(argv[1], "sql") == 0) start_sql();
    if (strcmp(argv[1], "flood") == 0) flood();
    run_until_input_ends();
    oriel_status status = oriel_close(engine, &err);
    engine = NULL;
    check(status);
    return 0;
}
