/* record.h - A record as a topic holds it, and how its bytes stand for a row. */
#pragma once

#include "base/time_unit.h"
#include "data/batch.h"
#include "data/schema.h"
#include "format/doubt.h"
#include "format/file_dialect.h"
#include "format/registry.h"

/* Decoders read in whole words and vectors. So a payload given to one is followed by a newline,
 * and this many bytes from its end can be read. */
enum { PAYLOAD_PADDING = 64 };

/* The name of the mark on a deleted row in a file. */
#define DELETED_COLUMN "_deleted"

/* In all three of these slices, NULL `data` means that there is none, which differs from empty. */
typedef struct record_header {
    slice key, value;
} record_header;

typedef struct record {
    slice key; /* A windowed key ends in its window, as on Kafka. */
    slice value;
    int64_t time_ms;
    const record_header *headers;
    size_t header_count;
} record;

typedef struct format_class format_class;

typedef enum wrapping { WRAP_DEFAULT, WRAP_YES, WRAP_NO } wrapping;

typedef enum null_notation { NULL_AS_DEFAULT, NULL_AS_OPTIONAL, NULL_AS_WRAPPER } null_notation;

/* What a statement says of the schema of a key or a value. */
typedef struct schema_options {
    const char *full_name; /* Of the record or message, or NULL for ksqlDB's own choice. */
    null_notation nulls;   /* Protobuf's NULLABLE_REPRESENTATION. */
    const char *key_of;    /* For a key, the name of its stream or table; else NULL. */
} schema_options;

/* A schema as its language has parsed it, with its references. It is read-only, for any thread. */
typedef struct parsed_schema parsed_schema;

typedef enum schema_origin {
    SCHEMA_OF_COLUMNS, /* The one that ksqlDB would register for them. */
    SCHEMA_OF_SUBJECT, /* The latest version. */
    SCHEMA_OF_ID,      /* KEY_SCHEMA_ID or VALUE_SCHEMA_ID */
} schema_origin;

/* The schema that a topic's keys or values had when their stream or table was defined. */
typedef struct topic_schema {
    const char *subject;
    schema_origin origin;
    const schema_text *text; /* NULL if the format has no schemas, or the payload no columns. */
    const parsed_schema *parsed;
} topic_schema;

/* A time column with a TIMESTAMP_UNIT. */
typedef struct counted_column {
    const char *column; /* NULL if there is none. */
    time_unit unit;
} counted_column;

/* The format of a key or of a value. */
typedef struct payload_format {
    const format_class *format;
    char delimiter;      /* 0 unless one was asked for. */
    wrapping wrap;       /* WRAP_SINGLE_VALUE */
    bool is_strict;      /* STRICT_TYPES */
    const char *pattern; /* VALUE_PATTERN, or NULL. */
    counted_column counted;
    schema_options options;
    topic_schema schema;
} payload_format;

/* What a statement says of the files that feed it. A topic's records take no notice of it. */
typedef struct file_options {
    const char *encoding;  /* NULL unless it is given, like the next. */
    const char *null_text; /* Of a field of CSV. */
    decimal_mark mark;     /* MARK_POINT or MARK_COMMA if it is given. */
    stated_header header;
} file_options;

/* Everything that fixes the bytes of a stream's or table's records. */
typedef struct record_format {
    schema schema;
    payload_format key, value;
    schema_registry *registry; /* For the formats that need one. */
    file_options file;
} record_format;

/* The payload_format for COLUMN_KEY or COLUMN_VALUE. */
#define PAYLOAD_OF(format, role) ((role) == COLUMN_KEY ? &(format)->key : &(format)->value)

/* The result of decoding: place i of the batch belongs to input i. */
typedef struct decoded {
    batch rows;                /* Lacks the inputs that could not be read. */
    const char **problems;     /* For each of those the cause; NULL for the others. */
    slice other_topic;         /* One that a line states, if not that of its file's first line. */
    const value *time_texts;   /* If set, the time column as it was spelt, which is more exact. */
    bool has_unusual_times;    /* Set with the times: some row's is before 1973 or after 2286. */
    doubt doubts[DOUBT_COUNT]; /* One of each kind. */
} decoded;

/* By its name in any case. An unknown one is ORIEL_INVALID_SQL. */
oriel_status format_find(const char *name, const format_class **out, oriel_error *err);
const char *format_name(const format_class *format);
/* Whether WRAP_SINGLE_VALUE is a choice in this format. */
bool format_can_wrap(const format_class *format);
bool format_must_wrap(const format_class *format);
/* Whether it spells numbers out, and has no schema to say what they stand for. */
bool format_is_text(const format_class *format);
/* Whether it is a format of plain logs, which is only for values and cannot be written. */
bool format_is_log(const format_class *format);
/* Refuses to write such a format, with ORIEL_INVALID_SQL. */
oriel_status format_check_writable(const format_class *format, oriel_error *err);
/* The column that has each record's time unless TIMESTAMP names another, or NULL. */
const char *format_time_column(const format_class *format);
/* The columns that a format of logs can fill, in `a`. Of any other format there are none. */
oriel_status format_own_columns(const record_format *format, arena *a, const field **out,
                                size_t *count, oriel_error *err);
bool format_is_binary(const format_class *format);

/* Fails with ORIEL_INVALID_SQL unless the formats can hold the columns and take the options. */
oriel_status record_format_check(const record_format *format, oriel_error *err);
