/* pushed.c - Pushes the workload's orders, already decoded, through a tumbling count.
 *
 *     pushed records|rows ORDERS.jsonl TIME_FILE
 *
 * The counts go to standard output as JSON Lines. TIME_FILE gets the CPU seconds spent inside the
 * library, which include writing those lines and leave out reading the orders. */
#include <inttypes.h>
#include <oriel.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PUSH_SIZE = 1024, LONGEST_LINE = 512, LONGEST_ZIPCODE = 16 };

static const char script[] =
    "CREATE STREAM orders (zipcode STRING) WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='JSON');"
    "SELECT zipcode, COUNT(*) FROM orders WINDOW TUMBLING (SIZE 5 MINUTES, GRACE PERIOD 1 MINUTE)"
    "  GROUP BY zipcode EMIT FINAL;";

typedef struct orders {
    size_t count;
    char zipcodes[PUSH_SIZE][LONGEST_ZIPCODE];
    oriel_record records[PUSH_SIZE];
    oriel_value values[PUSH_SIZE];
    int64_t times_ms[PUSH_SIZE];
} orders;

static oriel_error err;

static void check(bool has_failed) {
    if (!has_failed) return;
    fprintf(stderr, "pushed: %s\n", err.message[0] ? err.message : "wrong arguments or input");
    exit(1);
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static oriel_status print_count(void *file, oriel_bytes zipcode, int64_t start_ms, int64_t count) {
    fprintf(file,
            "{\"ORDER_ZIPCODE\":\"%.*s\",\"WINDOWSTART\":%" PRId64 ",\"ORDER_COUNT\":%" PRId64
            "}\n",
            (int)zipcode.size, zipcode.data, start_ms, count);
    return ORIEL_OK;
}

static oriel_status print_record(void *file, const oriel_record *r) {
    return print_count(file, r->key, r->window_start_ms, oriel_count_in(r->value));
}

static oriel_status print_row(void *file, const oriel_row *r) {
    return print_count(file, r->values[0].bytes, r->window_start_ms, r->values[1].integer);
}

static oriel_builder *count_orders(void) {
    oriel_builder *b = oriel_builder_new();
    oriel_grouped *grouped = oriel_group_by_key(oriel_stream_from(b, "orders", NULL, NULL));
    oriel_table *counts = oriel_count(oriel_tumbling(grouped, 5 * ORIEL_MINUTE, ORIEL_MINUTE));
    oriel_table *final = oriel_suppress_until_window_closes(counts, ORIEL_UNBOUNDED);
    oriel_for_each(oriel_to_stream(final), print_record, stdout);
    return b;
}

static const char *after(const char *line, const char *label) {
    const char *found = strstr(line, label);
    check(!found);
    return found + strlen(label);
}

static bool read_orders(FILE *file, orders *o) {
    char line[LONGEST_LINE];
    for (o->count = 0; o->count < PUSH_SIZE && fgets(line, sizeof line, file); o->count++) {
        size_t i = o->count;
        const char *zipcode = after(line, "\"order_zipcode\":\"");
        size_t size = strcspn(zipcode, "\"");
        check(size > LONGEST_ZIPCODE);
        oriel_bytes key = oriel_bytes_at(memcpy(o->zipcodes[i], zipcode, size), size);
        o->times_ms[i] = strtoll(after(line, "\"ts\":"), NULL, 10);
        o->records[i] = (oriel_record){.key = key, .value = key, .time_ms = o->times_ms[i]};
        o->values[i] = (oriel_value){ORIEL_STRING, .bytes = key};
    }
    return o->count > 0;
}

static double push_all(oriel_engine *engine, FILE *file, bool as_rows) {
    static orders o;
    double seconds = 0;
    while (read_orders(file, &o)) {
        seconds -= cpu_seconds();
        check(as_rows ? oriel_push_rows(engine, "ORDERS", o.values, o.count, o.times_ms, &err)
                      : oriel_push(engine, "orders", o.records, o.count, &err));
        seconds += cpu_seconds();
    }
    return seconds;
}

int main(int argc, char **argv) {
    check(argc != 4);
    bool as_rows = strcmp(argv[1], "rows") == 0;
    FILE *input = fopen(argv[2], "r"), *time_file = fopen(argv[3], "w");
    check(!input || !time_file);

    oriel_engine *engine;
    double seconds = -cpu_seconds();
    check(oriel_open(NULL, &engine, &err));
    check(as_rows ? oriel_execute(engine, script, print_row, stdout, &err)
                  : oriel_build(engine, count_orders(), &err));
    seconds += cpu_seconds();
    seconds += push_all(engine, input, as_rows);
    seconds -= cpu_seconds();
    check(oriel_finish(engine, &err) || oriel_close(engine, &err) || fflush(stdout) != 0);
    fprintf(time_file, "%f\n", seconds + cpu_seconds());
    check(fclose(time_file) != 0);
    return fclose(input) != 0;
}
