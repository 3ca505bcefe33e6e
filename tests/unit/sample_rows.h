/* sample_rows.h - Batches written out by hand, for the tests of what encodes or prints them. */
#pragma once

#include "format/record.h"
#include "unit.h"

enum { SAMPLE_ROWS = 512 };

typedef struct sample {
    arena arena;
    record_format format;
    batch rows;
} sample;

static inline value text_value(const char *text) {
    return value_string(slice_of(text));
}

static inline column_def key_column(const char *name, type_kind kind) {
    return (column_def){.name = name, .type = type_of(kind), .role = COLUMN_KEY};
}

static inline column_def value_column(const char *name, type_kind kind) {
    return (column_def){.name = name, .type = type_of(kind)};
}

/* Borrows `columns`. */
static inline void sample_init(sample *s, const char *key_format, const char *value_format,
                               const column_def *columns, size_t column_count) {
    oriel_error err;
    *s = (sample){.format.schema = {.columns = columns, .column_count = column_count}};
    assert_ok(format_find(key_format, &s->format.key.format, &err));
    assert_ok(format_find(value_format, &s->format.value.format, &err));
    assert_ok(
        batch_init(&s->rows, &s->arena, SAMPLE_ROWS, schema_width(&s->format.schema), NULL, &err));
}

/* Adds a row at time 7 in the window from 10 to 15, and returns its place. */
static inline size_t sample_add(sample *s, uint8_t flags, const value *values) {
    const schema *columns = &s->format.schema;
    size_t row = s->rows.row_count++;
    s->rows.rows[row] = (uint32_t)row;
    s->rows.flags[row] = flags;
    s->rows.times_ms[row] = 7;
    for (size_t i = 0; i < columns->column_count; i++) s->rows.columns[i][row] = values[i];
    s->rows.columns[schema_pseudo(columns, PSEUDO_WINDOWSTART)][row] = value_bigint(10);
    s->rows.columns[schema_pseudo(columns, PSEUDO_WINDOWEND)][row] = value_bigint(15);
    return row;
}

#define ADD_ROW(s, flags, ...) sample_add(s, flags, (const value[]){__VA_ARGS__})
