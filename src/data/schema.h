/* schema.h - The columns of a stream, a table or a query's result.
 *
 * A batch of such rows has the schema's columns in order, then the pseudocolumns. */
#pragma once

#include <stdint.h>

#include "data/type.h"
#include "data/window_calendar.h"

typedef enum window_kind {
    WINDOW_NONE,
    WINDOW_TUMBLING,
    WINDOW_HOPPING,
    WINDOW_SLIDING,
    WINDOW_SESSION,
} window_kind;

/* Whether the windows are the same for every key, and do not depend on the records. */
static inline bool window_has_grid(window_kind kind) {
    return kind == WINDOW_TUMBLING || kind == WINDOW_HOPPING;
}

typedef enum column_role {
    COLUMN_VALUE,
    COLUMN_KEY,
    COLUMN_HEADERS, /* All of a record's headers. */
    COLUMN_HEADER,  /* The last header named `header_key`. */
} column_role;

typedef struct column_def {
    const char *name;
    const sql_type *type;
    column_role role;
    const char *header_key;
} column_def;

typedef enum pseudocolumn {
    PSEUDO_WINDOWSTART, /* The bounds are always there when the schema is windowed. */
    PSEUDO_WINDOWEND,
    PSEUDO_ROWTIME,
    PSEUDO_ROWPARTITION,
    PSEUDO_ROWOFFSET,
    PSEUDO_COUNT,
} pseudocolumn;

typedef struct schema {
    const column_def *columns; /* As declared: keys need not come first. */
    size_t column_count;
    window_kind window;              /* Of the key. */
    int64_t window_size_ms;          /* 0 for sessions. */
    const window_calendar *calendar; /* NULL unless the windows follow one. */
    bool is_table;
    bool may_delete;    /* Whether a row can be ROW_DELETED. */
    bool is_projection; /* A bare SELECT: shown as exactly these columns, in this order. */
} schema;

static inline size_t schema_pseudo(const schema *s, pseudocolumn which) {
    return s->column_count + which;
}

/* The number of columns in a batch. */
static inline size_t schema_width(const schema *s) {
    return s->column_count + PSEUDO_COUNT;
}

/* The column at any index of a batch, pseudocolumns included. */
const column_def *schema_column(const schema *s, size_t index);
/* The index of the declared column of that exact name, or -1. */
int schema_find(const schema *s, const char *name);
size_t schema_count_role(const schema *s, column_role role);

/* Fills `indexes`, which has room for schema_width, with the columns that `*` stands for: keys,
 * bounds if `with_bounds` and there are any, then the rest. Returns how many. */
size_t schema_star(const schema *s, bool with_bounds, size_t *indexes);

/* Whether it is a table with one row for each window, whose records' keys are just that window. */
static inline bool schema_is_keyed_by_window(const schema *s) {
    return s->is_table && !s->is_projection && s->window != WINDOW_NONE &&
           schema_count_role(s, COLUMN_KEY) == 0;
}

/* That of all a record's headers, as one value. */
extern const sql_type headers_type;

bool is_pseudocolumn_name(const char *name);
const char *window_kind_name(window_kind kind);
