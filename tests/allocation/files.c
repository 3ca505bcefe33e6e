/* files.c - Scenarios that read a file as the program does: sampled first, and then fed. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "api/handle.h"
#include "failing_heap.h"
#include "runtime/file_feed.h"
#include "runtime/file_sample.h"
#include "scenarios.h"

#define SALES(properties)                                                                \
    "CREATE STREAM s (city STRING KEY, price DECIMAL(9,2), qty INT, note STRING) WITH (" \
    "kafka_topic='s', " properties "); SELECT * FROM s;"
#define AS_JSON SALES("value_format='JSON'")

enum { BLOCK_BYTES = 48, SAMPLE_BYTES = 16 };

typedef struct saved_file {
    const char *name; /* A .gz is compressed. */
    const char *sql;
    slice bytes;
} saved_file;

static char directory[4096];

static void save(const saved_file *file, const char *path) {
    gzFile out = gzopen(path, strstr(file->name, ".gz") ? "wb" : "wbT");
    if (!out || gzwrite(out, file->bytes.data, (unsigned)file->bytes.size) <= 0) abort();
    if (gzclose(out) != Z_OK) abort();
}

static oriel_status sample(run *r, const file_input *input) {
    arena a = {0};
    file_sample found;
    oriel_status status = file_sample_take(input->opened, input->path, SAMPLE_BYTES,
                                           (stated_header){0}, &a, &found, &r->err);
    if (status == ORIEL_OK)
        run_print(r, "sampled %zu and left out %zu\n", found.record_count, found.unreadable_count);
    arena_release(&a);
    return status;
}

/* Framed as a call of the library, so that a failure stops the engine. */
static oriel_status feed(run *r, const char *path) {
    TRY(call_begin(r->engine, &r->err));
    call_work(r->engine);
    file_input input = {.topic = "s", .path = path};
    file_feed_options options = {
        .inputs = &input, .input_count = 1, .thread_count = 1, .block_bytes = BLOCK_BYTES};
    oriel_status status = line_reader_open(path, false, &input.opened, &r->err);
    if (status == ORIEL_OK) status = sample(r, &input);
    if (status == ORIEL_OK) status = file_feed_run(r->engine->engine, &options, &r->err);
    line_reader_close(input.opened);
    r->engine->error = r->err;
    return call_end(r->engine, status, &r->err);
}

/* Without the time, which is when the file was saved. */
static oriel_status take_row(void *context, const oriel_row *row) {
    oriel_row timeless = *row;
    timeless.time_ms = 0;
    return run_take_row(context, &timeless);
}

static void play_file(run *r, const void *input) {
    const saved_file *file = input;
    char path[2 * sizeof directory];
    snprintf(path, sizeof path, "%s/%s", directory, file->name);
    heap_overlook(true); /* Other scenarios fail the statements. */
    save(file, path);
    run_open(r, NULL, NULL);
    CALL(r, oriel_execute, file->sql, take_row, r);
    heap_overlook(false);
    run_note(r, feed(r, path));
    run_finish(r);
    run_close(r);
    unlink(path);
}

#define SAVED(title, sql, text)                                            \
    {                                                                      \
        .name = (title), .play = play_file, .input = &(const saved_file) { \
            title, sql, {                                                  \
                text, sizeof(text) - 1                                     \
            }                                                              \
        }                                                                  \
    }

size_t sweep_files(void) {
    const scenario scenarios[] = {
        SAVED("spreadsheet.csv", AS_JSON,
              "Sales\r\n\r\nCity;Price;Q t y;Notes\r\nZ\xFCrich;1.234,50;2.000;\"a\r\n\"\"b\"\r\n"
              ";;;\r\nNA;0,25;NA;c\r\nOslo;x;1;d\r\nBern;7,00;1;e"),
        SAVED("no header.csv.gz", AS_JSON, "Oslo|\"1,234.50\"|1|NA\rBern|2.00|2|\"a\"\"b\"\r"),
        SAVED("utf-16.csv", AS_JSON,
              "\xFF\xFEq\0t\0y\0\n\0"
              "1\0\n\0"
              "2\0"),
        SAVED("lines.jsonl", AS_JSON,
              "{\"city\":\"K\xF6ln\",\"price\":\"1,234.50\",\"qty\":1.5,\"notes\":1}\n{\"qty\"\n"
              "{\"qty\":2,\"CITY\":\"\\u00e9\"}\n"),
        SAVED("array.json.gz", AS_JSON,
              "[\n {\n  \"city\": \"Oslo\",\n  \"note\": [1]\n },\n 7,\n {\"qty\": \"2\"},"),
        SAVED("whole.records", AS_JSON,
              "{\"topic\":\"s\",\"key\":\"a\",\"value\":{\"qty\":1},\"timestamp\":1}\n"
              "{\"topic\":\"t\",\"key\":\"b\",\"value\":null,\"timestamp\":2}\n"),
        SAVED("plain.log",
              SALES("value_format='REGEX', "
                    "value_pattern='(?<city>\\S+) (?<price>\\S+) (?<qty>\\S+) (?<note>.*)'"),
              "Oslo 1.50 2 a b\nnothing\nK\xF6ln 2.50 NA c\n"),
    };
    const char *parent = getenv("TMPDIR");
    snprintf(directory, sizeof directory, "%s/oriel-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(directory)) return 1;
    size_t fault_count = sweep(scenarios, COUNT_OF(scenarios), DEPTH(12, 5));
    remove(directory);
    return fault_count;
}
