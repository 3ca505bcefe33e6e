/* library.c - The shared engine, and the notes that the tests compare. */
#include "library.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SEEN = 1 << 16, MOST_PUSHED = 64, LONGEST_TEXT = 256, OPEN_DIRECTORIES = 8 };

oriel_engine *engine;
oriel_error err;

static char seen[MOST_SEEN];
static size_t seen_size;
static char directory[LONGEST_TEXT];

void note(const char *format, ...) {
    va_list args;
    va_start(args, format);
    seen_size += (size_t)vsnprintf(seen + seen_size, sizeof seen - seen_size, format, args);
    va_end(args);
    assert_true(seen_size < sizeof seen);
}

const char *take_seen(void) {
    seen[seen_size > 0 && seen[seen_size - 1] == ' ' ? seen_size - 1 : seen_size] = 0;
    seen_size = 0;
    return seen;
}

static void note_notice(UNUSED void *context, const char *message) {
    note("(%s) ", message);
}

void reopen(const oriel_setting *settings) {
    oriel_close(engine, NULL);
    assert_ok(oriel_open(settings, &engine, &err));
    assert_ok(oriel_on_notice(engine, note_notice, NULL, &err));
}

int open_engine(UNUSED void **state) {
    seen_size = 0;
    reopen(NULL);
    return 0;
}

static int remove_entry(const char *path, UNUSED const struct stat *info, UNUSED int kind,
                        UNUSED struct FTW *place) {
    return remove(path);
}

int close_engine(UNUSED void **state) {
    oriel_close(engine, NULL);
    engine = NULL;
    int result =
        *directory ? nftw(directory, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) : 0;
    *directory = 0;
    return result;
}

const char *temporary_directory(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(directory, sizeof directory, "%s/oriel-library-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(directory));
    return directory;
}

static void note_bytes(oriel_bytes bytes) {
    note("%.*s", bytes.data ? (int)bytes.size : 1, bytes.data ? bytes.data : "~");
}

static void note_window(int64_t start_ms, int64_t end_ms) {
    if (start_ms || end_ms) note("[%" PRId64 ",%" PRId64 "]", start_ms, end_ms);
}

oriel_status note_record(void *context, const oriel_record *record) {
    if (context) note("%s:", (const char *)context);
    note_bytes(record->key);
    note_window(record->window_start_ms, record->window_end_ms);
    note("=");
    note_bytes(record->value);
    note("@%" PRId64 " ", record->time_ms);
    return ORIEL_OK;
}

oriel_status note_count(void *context, const oriel_record *record) {
    char digits[LONGEST_TEXT];
    oriel_record readable = *record;
    snprintf(digits, sizeof digits, "%" PRId64, oriel_count_in(record->value));
    if (record->value.data) readable.value = oriel_text(digits);
    return note_record(context, &readable);
}

static void note_value(oriel_value v) {
    switch (v.type) {
    case ORIEL_NULL: note("~"); break;
    case ORIEL_BOOLEAN: note(v.integer ? "true" : "false"); break;
    case ORIEL_INTEGER: note("%" PRId64, v.integer); break;
    case ORIEL_DOUBLE: note("%g", v.real); break;
    default: note_bytes(v.bytes);
    }
}

oriel_status note_row(void *context, const oriel_row *row) {
    for (size_t i = 0; i < row->column_count; i++) {
        if (i > 0) note("|");
        if (context) note("%s:", row->names[i]);
        note_value(row->values[i]);
    }
    note_window(row->window_start_ms, row->window_end_ms);
    note(row->is_deleted ? "! " : " ");
    return ORIEL_OK;
}

static oriel_bytes take_until(const char **text, const char *end) {
    size_t size = strcspn(*text, end);
    const char *start = *text;
    *text += size + 1;
    if (size == 1 && *start == '~') return oriel_text(NULL);
    char *block = malloc(size ? size : 1);
    assert_non_null(block);
    return oriel_bytes_at(memcpy(block, start, size), size);
}

oriel_status push(const char *topic, const char *records) {
    oriel_record parsed[MOST_PUSHED] = {0};
    size_t count = 0;
    for (const char *text = records; *text; text += *text == ' ') {
        assert_true(count < MOST_PUSHED);
        oriel_record *r = &parsed[count++];
        r->key = take_until(&text, "=");
        r->value = take_until(&text, "@");
        r->time_ms = strtoll(text, (char **)&text, 10);
    }
    oriel_status status = oriel_push(engine, topic, parsed, count, &err);
    for (size_t i = 0; i < count; i++) {
        free((void *)parsed[i].key.data);
        free((void *)parsed[i].value.data);
    }
    return status;
}

void concatenate(void *context, oriel_bytes first, oriel_bytes second, oriel_output *out) {
    char text[LONGEST_TEXT];
    snprintf(text, sizeof text, "%.*s%s%.*s", (int)first.size, first.data ? first.data : "",
             context ? (const char *)context : "", (int)second.size,
             second.data ? second.data : "");
    oriel_return_bytes(out, oriel_text(text));
}
