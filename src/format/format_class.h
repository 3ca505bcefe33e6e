/* format_class.h - What a format is: the bytes of one payload, a key or a value, to columns and
 * back. For use inside this folder; the rest of the engine sees whole records. */
#pragma once

#include "base/cpu.h"
#include "format/record.h"

/* The columns of one payload, and how they are laid out. */
typedef struct payload_shape {
    const field *fields;
    size_t field_count;
    bool is_wrapped; /* As an object of columns, in a format that has the choice. */
    char delimiter;
} payload_shape;

typedef struct payload_reader payload_reader;
typedef struct payload_writer payload_writer;

/* The head of each format's own writer. */
struct payload_writer {
    /* `columns` has one column for each field. */
    void (*write)(const payload_writer *writer, value *const *columns, size_t row, buffer *out);
};

struct format_class {
    const char *name;
    bool can_wrap, takes_delimiter;
    /* ORIEL_INVALID_SQL unless the format can hold these columns. */
    oriel_status (*check)(const payload_shape *shape, oriel_error *err);
    /* Readers and writers live in `a` and borrow the shape. `wanted` has a mark for each field. */
    oriel_status (*new_reader)(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                               arena *a, payload_reader **out, oriel_error *err);
    oriel_status (*new_writer)(const payload_shape *shape, arena *a, payload_writer **out,
                               oriel_error *err);
};

/* The shape of the key (COLUMN_KEY) or the value (COLUMN_VALUE). `indexes` gets each field's place
 * in the schema. Both live in `a`. */
oriel_status payload_shape_of(const record_format *format, column_role role, arena *a,
                              payload_shape *shape, size_t **indexes, oriel_error *err);

/* The `new_writer` of each format. */
oriel_status json_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                             oriel_error *err);
oriel_status delimited_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                                  oriel_error *err);
oriel_status kafka_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                              oriel_error *err);
