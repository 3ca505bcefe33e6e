/* sample_files.c - Writes events as JSON Lines or CSV, in varied spellings that take a reader off
 * its fast path and on again. */
#include "sample_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIELD_COUNT = 5, FIELD_MAX_BYTES = 200, MAX_NOTE_PADDING = 100 };
enum { UNUSUAL_PERCENT = 5, UNREADABLE_PERCENT = 1 };

static const char *const field_names[FIELD_COUNT] = {"k", "ts", "v", "amount", "note"};

/* Each field as it is written in the file; empty for NULL. */
typedef struct fields {
    char text[FIELD_COUNT][FIELD_MAX_BYTES];
} fields;

static void draw_amount(char *out, uint64_t *seed) {
    int64_t cents = random_below(seed, 10000000);
    if (random_chance(seed, UNUSUAL_PERCENT))
        snprintf(out, FIELD_MAX_BYTES, "-%" PRId64 "e%d", cents, (int)random_between(seed, -9, 9));
    else
        snprintf(out, FIELD_MAX_BYTES, "%" PRId64 ".%02" PRId64, cents / 100, cents % 100);
}

/* The padding moves the odd characters across every offset of a vector. */
static void draw_note(char *out, sample_format format, uint64_t *seed) {
    static const char *const endings[][5] = {
        [SAMPLE_JSON] = {"plain", "caf\xc3\xa9", "a \\\"quote\\\\", "\\u00e9\\n", "},:["},
        [SAMPLE_CSV] = {"plain", "caf\xc3\xa9", "a \"\"quote\"\"", "a,\n\"\"\nb", "\\"},
    };
    int width = (int)random_below(seed, MAX_NOTE_PADDING);
    snprintf(out, FIELD_MAX_BYTES, "\"%*s\"", width, RANDOM_PICK(seed, endings[format]));
}

static fields draw_fields(const event *e, sample_format format, uint64_t *seed) {
    fields f = {0};
    const char *quote = format == SAMPLE_JSON ? "\"" : "";
    if (e->key != NO_KEY)
        snprintf(f.text[0], FIELD_MAX_BYTES, "%s%s%s", quote, key_text(e->key), quote);
    snprintf(f.text[1], FIELD_MAX_BYTES, "%" PRId64, e->time_ms);
    if (e->has_value) snprintf(f.text[2], FIELD_MAX_BYTES, "%" PRId64, e->value);
    if (!random_chance(seed, UNUSUAL_PERCENT)) draw_amount(f.text[3], seed);
    if (!random_chance(seed, UNUSUAL_PERCENT)) draw_note(f.text[4], format, seed);
    return f;
}

static void write_json_line(FILE *out, const fields *f, uint64_t *seed) {
    int64_t first = random_chance(seed, UNUSUAL_PERCENT) ? random_below(seed, FIELD_COUNT) : 0;
    const char *space = random_chance(seed, UNUSUAL_PERCENT) ? " " : "";
    fputc('{', out);
    if (random_chance(seed, UNUSUAL_PERCENT)) fputs("\"extra\":{\"ts\":[1,\"]}\",null]},", out);
    for (int64_t i = 0; i < FIELD_COUNT; i++) {
        int64_t at = (first + i) % FIELD_COUNT;
        fprintf(out, "%s%s\"%s\":%s%s", i ? "," : "", space, field_names[at], space,
                f->text[at][0] ? f->text[at] : "null");
    }
    fputs("}\n", out);
}

static void write_csv_line(FILE *out, const char *const cells[FIELD_COUNT]) {
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fprintf(out, "%s%c", cells[i], i + 1 < FIELD_COUNT ? ',' : '\n');
}

static void write_event(FILE *out, sample_format format, const event *e, uint64_t *seed) {
    fields f = draw_fields(e, format, seed);
    if (format == SAMPLE_JSON)
        write_json_line(out, &f, seed);
    else
        write_csv_line(out,
                       (const char *[]){f.text[0], f.text[1], f.text[2], f.text[3], f.text[4]});
    if (random_chance(seed, UNREADABLE_PERCENT)) fputs("{cut short,\n", out);
}

void sample_file_create(sample_file *file, sample_format format, const traffic *t, uint64_t *seed) {
    const char *folder = getenv("TMPDIR");
    snprintf(file->path, sizeof file->path, "%s/oriel-sample-XXXXXX", folder ? folder : P_tmpdir);
    int descriptor = mkstemp(file->path);
    assert_return_code(descriptor, 0);
    FILE *out = require_memory(fdopen(descriptor, "w"));

    if (format == SAMPLE_CSV) write_csv_line(out, field_names);
    event *events = traffic_generate(t, seed);
    for (size_t i = 0; i < t->count; i++) write_event(out, format, &events[i], seed);
    free(events);
    assert_int_equal(fclose(out), 0);
}

void sample_file_remove(const sample_file *file) {
    assert_int_equal(unlink(file->path), 0);
}
