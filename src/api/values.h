/* values.h - Between the public forms of data and the engine's. */
#pragma once

#include "base/utf8.h"
#include "plan/plan.h"

static inline oriel_bytes bytes_export(slice bytes) {
    return (oriel_bytes){bytes.data, bytes.size};
}

static inline slice bytes_import(oriel_bytes bytes) {
    return (slice){bytes.data, bytes.size};
}

static inline bool bytes_are_sound(oriel_bytes bytes) {
    return bytes.size <= (bytes.data ? (size_t)VALUE_MAX_BYTES : 0);
}

/* Why they are not. */
static inline const char *bytes_fault(oriel_bytes bytes) {
    return bytes.data ? "has over 64 MiB" : "has a size but no data";
}

static inline oriel_record record_export(const plain_row *row) {
    return (oriel_record){bytes_export(row->key), bytes_export(row->value), row->time_ms,
                          row->bounds.start_ms, row->bounds.end_ms};
}

/* It points into `v` or into `a`, which the caller checks. */
oriel_value value_export(value v, const sql_type *type, arena *a);

value value_convert(const oriel_value *given, const sql_type *type, arena *a);

/* It points into `given` or into `a`. An error value if it does not fit the type. The usual cases,
 * which need no converting, are inlined. */
static inline value value_import(const oriel_value *given, const sql_type *type, arena *a) {
    if (given->type == ORIEL_INTEGER && type->kind == TYPE_BIGINT)
        return value_bigint(given->integer);
    if (given->type == ORIEL_STRING && type->kind == TYPE_STRING && given->bytes.data &&
        bytes_are_sound(given->bytes) && text_is_ascii(bytes_import(given->bytes)))
        return value_string(bytes_import(given->bytes));
    return value_convert(given, type, a);
}
