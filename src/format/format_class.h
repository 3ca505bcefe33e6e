/* format_class.h - What a format is: the bytes of one payload, a key or a value, to columns and
 * back. For use inside this folder; the rest of the engine sees whole records. */
#pragma once

#include "base/cpu.h"
#include "base/json.h"
#include "format/coerce.h"
#include "format/record.h"

/* The columns of one payload, and how they are laid out. */
typedef struct payload_shape {
    const format_class *format; /* NULL for a line. */
    const field *fields;
    size_t field_count;
    bool is_wrapped; /* As an object of columns, in a format that has the choice. */
    char delimiter;
    /* The payload is a record of a file. Scalars may then be written as field_text.h says, a
     * temporal may be ISO 8601 text, and text that is not UTF-8 is refused instead of repaired. */
    bool is_line;
    /* Of that file. Under a header, fields of TYPE_NULL are ignored, and "" is not NULL. */
    file_dialect dialect;
    const char *null_text; /* As in file_options. */
    bool is_strict;        /* A value is read only if its type holds it as it is: see coerce.h. */
    /* The rest are the record_format's own. */
    const char *pattern;
    counted_column counted;
    schema_options options;
    topic_schema schema;
    schema_registry *registry;
} payload_shape;

static inline coercion coercion_for(const payload_shape *shape, arena *a) {
    return (coercion){a, shape->is_line, shape->dialect.mark, shape->is_strict, NULL};
}

typedef struct payload_reader payload_reader;
typedef struct payload_writer payload_writer;

/* Payloads to read, and where the results go. Arrays are indexed by place, as in a batch. */
typedef struct payload_batch {
    const slice *payloads; /* Each is padded. */
    const uint32_t *rows;  /* The places to read, in order. */
    size_t row_count;
    value *const *columns; /* For each wanted field a column, which starts as all NULL. */
    uint8_t *flags;
    row_flag absent_flag; /* For a payload that stands for none, such as JSON's null. */
    const char **problems;
    bool has_problems;
    doubt *doubts;  /* As in a decoded. */
    bool *is_met;   /* For each field: whether some line of JSON has had a member for it. */
    arena *scratch; /* The caller checks whether it ran out. */
    /* For a failure that is no payload's fault, such as a registry that is down. */
    oriel_status status;
    oriel_error *err;
} payload_batch;

/* Gives up on a place. If it already has a problem, that one stands. */
static inline void payload_reject(payload_batch *b, size_t row, value error) {
    if (!b->problems[row]) b->problems[row] = error.bytes;
    b->has_problems = true;
}

/* A line of a file may still have its carriage return, and a record its whole line break. */
static inline slice without_line_end(slice payload) {
    if (slice_ends_with(payload, "\n")) payload.size--;
    if (slice_ends_with(payload, "\r")) payload.size--;
    return payload;
}

/* The head of each format's own reader. */
struct payload_reader {
    void (*read)(payload_reader *reader, payload_batch *b);
    void (*release)(payload_reader *reader); /* NULL if all that it has is in its arena. */
};

/* The head of each format's own writer. */
struct payload_writer {
    /* `columns` has one column for each field. A row that the format cannot hold, such as a NULL
     * where a schema allows none, is ORIEL_BAD_DATA. The caller checks the buffer. */
    oriel_status (*write)(const payload_writer *writer, value *const *columns, size_t row,
                          buffer *out, oriel_error *err);
};

struct format_class {
    const char *name;
    bool can_wrap, must_wrap;
    bool takes_delimiter, takes_full_name, takes_null_notation, takes_pattern;
    bool is_text, is_log; /* These and the next are as record.h says. */
    const char *time_column;
    bool is_framed; /* Each payload names a schema of this kind in a registry: */
    schema_kind schema_kind;
    /* ORIEL_INVALID_SQL unless the format can hold these columns. */
    oriel_status (*check)(const payload_shape *shape, oriel_error *err);
    /* For a format of logs: the columns that it can fill, in `a`. */
    oriel_status (*own_columns)(const payload_shape *shape, arena *a, const field **out,
                                size_t *count, oriel_error *err);
    /* Readers and writers live in `a` and borrow the shape. `wanted` has a mark for each field. */
    oriel_status (*new_reader)(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                               arena *a, payload_reader **out, oriel_error *err);
    oriel_status (*new_writer)(const payload_shape *shape, arena *a, payload_writer **out,
                               oriel_error *err);
    /* For a binary format: between a payload and the JSON that stands for it in record_json.h.
     * Each appends to `out`. What does not fit is ORIEL_BAD_DATA. */
    oriel_status (*to_json)(const payload_shape *shape, slice payload, buffer *out,
                            oriel_error *err);
    oriel_status (*from_json)(const payload_shape *shape, const json *document, buffer *out,
                              oriel_error *err);
};

/* NONE has neither reader nor writer, and a format of logs no writer. */
extern const format_class json_format, delimited_format, kafka_format, none_format;
extern const format_class avro_format, json_sr_format, protobuf_format, protobuf_nosr_format;
extern const format_class regex_format, combined_log_format;

/* Refuses a MAP whose keys are not STRING, as all formats with nested types do. */
oriel_status check_string_keys(const payload_shape *shape, oriel_error *err);

/* The shape of the key (COLUMN_KEY) or the value (COLUMN_VALUE). `indexes` gets each field's place
 * in the schema. Both live in `a`. */
oriel_status payload_shape_of(const record_format *format, column_role role, arena *a,
                              payload_shape *shape, size_t **indexes, oriel_error *err);

/* The `new_reader` of each format. */
oriel_status json_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                             arena *a, payload_reader **out, oriel_error *err);
oriel_status delimited_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                                  arena *a, payload_reader **out, oriel_error *err);
oriel_status kafka_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                              arena *a, payload_reader **out, oriel_error *err);

/* The `new_writer` of each format. */
oriel_status json_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                             oriel_error *err);
oriel_status delimited_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                                  oriel_error *err);
oriel_status kafka_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                              oriel_error *err);
