/* reading.h - What the tests of the readers share: short ways to declare a source, to decode, and
 * to show what came of it. */
#pragma once

#include "unit.h"

#include "base/scan.h"
#include "data/cast.h"
#include "format/line_decoder.h"
#include "format/record_codec.h"

#define TYPE(name) (&(const sql_type){.kind = TYPE_##name})
#define DECIMAL_OF(p, s) (&(const sql_type){.kind = TYPE_DECIMAL, .precision = (p), .scale = (s)})
#define ARRAY_OF(type) (&(const sql_type){.kind = TYPE_ARRAY, .item = (type)})
#define MAP_OF(from, to) (&(const sql_type){.kind = TYPE_MAP, .key = (from), .item = (to)})
#define STRUCT_OF(...)                                         \
    (&(const sql_type){.kind = TYPE_STRUCT,                    \
                       .fields = (const field[]){__VA_ARGS__}, \
                       .field_count = LENGTH(((const field[]){__VA_ARGS__}))})

#define KEY(label, of) ((column_def){.name = (label), .type = (of), .role = COLUMN_KEY})
#define COLUMN(label, of) ((column_def){.name = (label), .type = (of), .role = COLUMN_VALUE})
#define SOURCE(key_format, value_format, ...)                              \
    source_of(key_format, value_format, (const column_def[]){__VA_ARGS__}, \
              LENGTH(((const column_def[]){__VA_ARGS__})))

static inline record_format source_of(const char *key_format, const char *value_format,
                                      const column_def *columns, size_t count) {
    record_format format = {.schema = {.columns = columns, .column_count = count}};
    oriel_error err;
    assert_ok(format_find(key_format, &format.key.format, &err));
    assert_ok(format_find(value_format, &format.value.format, &err));
    return format;
}

/* NULL stays NULL. */
static inline slice padded(arena *a, const char *text) {
    return text ? scan_padded_copy(a, slice_of(text)) : (slice){0};
}

static inline bool has_row(const batch *b, size_t place) {
    FOR_EACH_ROW (b, row)
        if (row == place) return true;
    return false;
}

/* Appends a place's problem, or its columns and window between bars and then its flags. */
static inline void show_place(buffer *out, const schema *s, const decoded *result, size_t place) {
    const batch *b = &result->rows;
    if (!has_row(b, place)) {
        buffer_append_text(out, result->problems[place] ? result->problems[place] : "blank");
        return;
    }
    assert_null(result->problems[place]);
    size_t count = s->window == WINDOW_NONE ? s->column_count : schema_pseudo(s, PSEUDO_ROWTIME);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) buffer_append_char(out, '|');
        if (!b->columns[i]) continue;
        value v = b->columns[i][place];
        const sql_type *type = schema_column(s, i)->type;
        assert_true(value_is_null(v) || v.kind == type->kind);
        cast_append_text(out, v, type);
    }
    if (b->flags[place] & ROW_DELETED) buffer_append_text(out, " deleted");
    if (b->flags[place] & ROW_NO_KEY && schema_count_role(s, COLUMN_KEY) > 0)
        buffer_append_text(out, " keyless");
}

/* Decodes the record with each kernel, and twice, so that what a reader has learned is used. */
static inline void check_record(const record_format *format, record r, const char *expected) {
    const cpu_features kernels[] = {CPU_BASELINE, cpu_detect()};
    const record records[] = {r, r};
    for (size_t i = 0; i < LENGTH(kernels); i++) {
        arena a = {0};
        oriel_error err;
        record_decoder *decoder = NULL;
        decoded result;
        assert_ok(record_decoder_new(format, NULL, kernels[i], &decoder, &err));
        assert_ok(record_decode(decoder, records, LENGTH(records), &a, &result, &err));
        for (size_t place = 0; place < LENGTH(records); place++) {
            buffer shown = buffer_in(&a);
            show_place(&shown, &format->schema, &result, place);
            assert_slice_equal(buffer_slice(&shown), expected);
        }
        record_decoder_free(decoder);
        arena_release(&a);
    }
}

static inline void check_payloads(const record_format *format, const char *key, const char *payload,
                                  const char *expected) {
    arena a = {0};
    check_record(format, (record){.key = padded(&a, key), .value = padded(&a, payload)}, expected);
    arena_release(&a);
}
