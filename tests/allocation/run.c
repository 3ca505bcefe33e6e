/* run.c - Writes rows, records, notices and refusals into a transcript, without allocating. */
#include "run.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_SHOWN_BYTES = 8192 };

void run_reset(run *r) {
    memset(r, 0, offsetof(run, transcript) + 1);
}

static void blame(run *r, const char *fault) {
    if (!r->fault) r->fault = fault;
}

void run_print(run *r, const char *format, ...) {
    if (r->is_out_of_memory) return;
    size_t room = sizeof r->transcript - r->size;
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(r->transcript + r->size, room, format, args);
    va_end(args);
    if (size >= room) blame(r, "the transcript is too long");
    r->size += size < room ? size : 0;
}

void run_note(run *r, oriel_status status) {
    if (r->is_out_of_memory) {
        if (r->engine && status != ORIEL_NOMEM) blame(r, "the engine went on after ORIEL_NOMEM");
    } else if (status == ORIEL_NOMEM) {
        r->is_out_of_memory = true;
    } else if (status == ORIEL_OK) {
        run_print(r, "ok\n");
    } else {
        r->refusal_count++;
        run_print(r, "status %d: %s\n", status, r->err.message);
    }
}

/* The hash stands for what the text leaves out: whatever follows a NUL, or is past the limit. */
static void print_bytes(run *r, oriel_bytes bytes) {
    uint32_t hash = bytes.data != NULL;
    for (size_t i = 0; bytes.data && i < bytes.size; i++) hash = hash * 31 + (uint8_t)bytes.data[i];
    int shown = bytes.size <= MAX_SHOWN_BYTES ? (int)bytes.size : 0;
    run_print(r, " %.*s#%" PRIx32, shown, bytes.data ? bytes.data : "", hash);
}

static void print_value(run *r, oriel_value v) {
    if (v.type == ORIEL_NULL)
        run_print(r, " null");
    else if (v.type == ORIEL_DOUBLE)
        run_print(r, " %a", v.real);
    else if (v.type <= ORIEL_INTEGER)
        run_print(r, " %" PRId64, v.integer);
    else
        print_bytes(r, v.bytes);
}

static void print_times(run *r, int64_t time_ms, int64_t start_ms, int64_t end_ms) {
    run_print(r, " at %" PRId64 " in %" PRId64 "-%" PRId64 "\n", time_ms, start_ms, end_ms);
}

oriel_status run_take_row(void *context, const oriel_row *row) {
    run_print(context, row->is_deleted ? "deleted" : "row");
    for (size_t i = 0; i < row->column_count; i++) {
        run_print(context, " %s", row->names[i]);
        print_value(context, row->values[i]);
    }
    print_times(context, row->time_ms, row->window_start_ms, row->window_end_ms);
    return ORIEL_OK;
}

oriel_status run_take_record(void *context, const oriel_record *record) {
    print_bytes(context, record->key);
    print_bytes(context, record->value);
    print_times(context, record->time_ms, record->window_start_ms, record->window_end_ms);
    return ORIEL_OK;
}

static void take_notice(void *context, const char *message) {
    run_print(context, "notice: %s\n", message);
}

void run_open(run *r, const char *data_dir, const char *memory_limit) {
    if (r->is_out_of_memory) return;
    const oriel_setting settings[] = {{"clock", "manual"},
                                      {"commit.interval.ms", "3600000"},
                                      {"data.dir", data_dir},
                                      {"memory.limit", memory_limit},
                                      {0}};
    run_note(r, oriel_open(settings, &r->engine, &r->err));
    CALL(r, oriel_on_notice, take_notice, r);
}

void run_execute(run *r, const char *sql) {
    CALL(r, oriel_execute, sql, run_take_row, r);
}

void run_push(run *r, const char *topic, const char *key, const char *value, int64_t time_ms) {
    oriel_record record = {.key = oriel_text(key), .value = oriel_text(value), .time_ms = time_ms};
    CALL(r, oriel_push, topic, &record, 1);
}

void run_finish(run *r) {
    run_note(r, oriel_finish(r->engine, &r->err));
}

void run_close(run *r) {
    for (oriel_counter counter = ORIEL_RECORDS_READ; counter <= ORIEL_ROW_ERRORS; counter++) {
        uint64_t count = 0;
        CALL(r, oriel_read_counter, counter, &count);
        run_print(r, "counted %" PRIu64 "\n", count);
    }
    run_note(r, oriel_close(r->engine, &r->err));
    r->engine = NULL;
}
