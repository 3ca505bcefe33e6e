/* transcript.c - Runs a script and writes down what came of it. */
#include "transcript.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/record_json.h"

enum { MAX_TOPICS = 8, CONTEXT_LINES = 4, MAX_SHOWN_BYTES = 300 };

typedef struct topic_log {
    const char *name;
    buffer lines;
} topic_log;

/* Records have an order only within their topic, so each topic is kept apart. */
typedef struct recorder {
    topic_log topics[MAX_TOPICS];
    size_t topic_count;
} recorder;

static topic_log *find_or_add_topic(recorder *rec, const char *name) {
    for (size_t i = 0; i < rec->topic_count; i++)
        if (strcmp(rec->topics[i].name, name) == 0) return &rec->topics[i];
    if (rec->topic_count == MAX_TOPICS) return NULL;
    topic_log *added = &rec->topics[rec->topic_count++];
    added->name = name;
    return added;
}

static oriel_status on_record(void *context, const source_def *sink, const record *r,
                              oriel_error *err) {
    topic_log *topic = find_or_add_topic(context, sink->topic);
    if (!topic) return fail(err, ORIEL_MISUSE, "the script writes too many topics");
    record_append_json(&topic->lines, sink->topic, r, &sink->format);
    buffer_append_char(&topic->lines, '\n');
    return buffer_check(&topic->lines, err);
}

static int compare_topics(const void *a, const void *b) {
    return strcmp(((const topic_log *)a)->name, ((const topic_log *)b)->name);
}

static void move_records(recorder *rec, buffer *out) {
    qsort(rec->topics, rec->topic_count, sizeof *rec->topics, compare_topics);
    for (size_t i = 0; i < rec->topic_count; i++) {
        buffer_append(out, buffer_slice(&rec->topics[i].lines));
        buffer_release(&rec->topics[i].lines);
    }
}

static oriel_status execute_script(engine *e, const char *text, oriel_error *err) {
    sql_script script = sql_script_of(slice_of(text));
    for (;;) {
        const statement *next = NULL;
        TRY(engine_parse(e, &script, &next, err));
        if (!next) return ORIEL_OK;
        outcome ignored;
        TRY(engine_execute(e, next, &ignored, err));
    }
}

static oriel_status run(engine *e, const run_plan *wanted, oriel_error *err) {
    TRY(execute_script(e, wanted->script, err));
    TRY(wanted->feed(e, wanted->input, err));
    return wanted->finishes ? engine_finish(e, err) : engine_drain(e, err);
}

void transcript_append_counts(buffer *out, uint64_t late_records, uint64_t keyless_records) {
    buffer_printf(out, "%" PRIu64 " late, %" PRIu64 " keyless\n", late_records, keyless_records);
}

static void append_engine_counts(const engine *e, buffer *out) {
    for (size_t i = 0; engine_query(e, i); i++) {
        query_info info = query_describe(engine_query(e, i));
        transcript_append_counts(out, info.late_records, info.keyless_records);
        if (info.row_errors) buffer_printf(out, "%" PRIu64 " row errors\n", info.row_errors);
    }
    uint64_t unreadable = engine_count(e).records_unreadable;
    if (unreadable) buffer_printf(out, "%" PRIu64 " unreadable\n", unreadable);
}

oriel_status transcript_of_run(const run_plan *wanted, buffer *out) {
    recorder rec = {0};
    engine_options options = {.batch_rows = wanted->batch_rows,
                              .cpu = wanted->cpu,
                              .seed = wanted->hash_seed,
                              .context = &rec,
                              .on_record = on_record};
    oriel_error err = {0};
    engine *e = NULL;
    oriel_status status = engine_new(&options, &e, &err);
    if (status == ORIEL_OK) status = run(e, wanted, &err);

    move_records(&rec, out);
    if (status == ORIEL_OK)
        append_engine_counts(e, out);
    else
        buffer_printf(out, "failed: %s\n", err.message);
    engine_free(e);
    return status;
}

static slice take_line(slice *text) {
    const char *newline = memchr(text->data, '\n', text->size);
    slice line = newline ? slice_between(text->data, newline) : *text;
    *text = slice_skip(*text, MIN(line.size + 1, text->size));
    return line;
}

static void print_first_lines(const char *title, slice text) {
    fprintf(stderr, "%s:\n", title);
    for (size_t i = 0; i < CONTEXT_LINES && text.size > 0; i++) {
        slice line = take_line(&text);
        fprintf(stderr, "  %.*s\n", (int)MIN(line.size, MAX_SHOWN_BYTES), line.data);
    }
}

void transcript_print_difference(slice expected, slice actual) {
    size_t number = 1;
    for (; expected.size > 0 && actual.size > 0; number++) {
        slice expected_rest = expected, actual_rest = actual;
        if (!slice_equal(take_line(&expected_rest), take_line(&actual_rest))) break;
        expected = expected_rest;
        actual = actual_rest;
    }
    fprintf(stderr, "The output differs from its line %zu on.\n", number);
    print_first_lines("Expected", expected);
    print_first_lines("Actual", actual);
}
