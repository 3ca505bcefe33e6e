/* Counts words, in a program that has an event loop of its own. Settings alone choose where it
 * runs:
 *
 *     word_count                          in memory
 *     DATA_DIR=state word_count           and the counts go on from run to run
 *     BROKER=localhost:9092 word_count    on Kafka's topic "lines", until it is told to stop
 *
 * Each argument is a line. With none, it takes a line of its own. */
#include <inttypes.h>
#include <oriel.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t is_stopped;

static void stop(int number) {
    is_stopped = number;
}

static void split_into_words(void *context, const oriel_record *line, oriel_output *out) {
    (void)context;
    const char *text = line->value.data;
    for (size_t start = 0, end; start < line->value.size; start = end + 1) {
        for (end = start; end < line->value.size && text[end] != ' ';) end++;
        if (end > start) oriel_emit(out, oriel_bytes_at(text + start, end - start), oriel_text(""));
    }
}

static oriel_status print_count(void *file, const oriel_record *count) {
    fprintf(file, "%.*s %" PRId64 "\n", (int)count->key.size, count->key.data,
            oriel_count_in(count->value));
    return fflush(file) == 0 ? ORIEL_OK : ORIEL_IO;
}

static oriel_builder *count_words(void) {
    oriel_builder *builder = oriel_builder_new();
    oriel_stream *lines = oriel_stream_from(builder, "lines", NULL, NULL);
    oriel_table *counts =
        oriel_count(oriel_group_by_key(oriel_flat_map(lines, split_into_words, NULL)));
    oriel_for_each(oriel_to_stream(counts), print_count, stdout);
    return builder;
}

static oriel_status push_line(oriel_engine *engine, const char *text, oriel_error *err) {
    oriel_record line = {.value = oriel_text(text), .time_ms = ORIEL_NOW};
    return oriel_push(engine, "lines", &line, 1, err);
}

static oriel_status run(oriel_engine *engine, char **lines, oriel_error *err) {
    oriel_status status = oriel_build(engine, count_words(), err);
    if (status == ORIEL_OK && !*lines) status = push_line(engine, "to be or not to be", err);
    while (status == ORIEL_OK && *lines) status = push_line(engine, *lines++, err);

    struct pollfd work = {.fd = oriel_descriptor(engine), .events = POLLIN};
    while (status == ORIEL_OK && work.fd >= 0 && !is_stopped)
        if (poll(&work, 1, -1) > 0) status = oriel_poll(engine, 0, err);
    return status;
}

int main(int argc, char **argv) {
    const oriel_setting settings[] = {{"data.dir", getenv("DATA_DIR")},
                                      {"bootstrap.servers", getenv("BROKER")},
                                      {"ksql.service.id", "word-count"},
                                      {0}};
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    oriel_engine *engine;
    oriel_error err;
    oriel_status status = oriel_open(settings, &engine, &err);
    if (status == ORIEL_OK) status = run(engine, argv + (argc > 0), &err);
    oriel_status closed = oriel_close(engine, status == ORIEL_OK ? &err : NULL);
    if (status == ORIEL_OK && closed == ORIEL_OK) return 0;
    fprintf(stderr, "%s\n", err.message);
    return 1;
}
