/* avro_program.h - How to read what one schema has written into given columns: a tree of steps, one
 * for each value in the order of the data. For use inside this folder. */
#pragma once

#include "format/avro/avro_input.h"
#include "format/lanes.h"

typedef enum avro_action {
    /* The usual cases of DO_CONVERT and DO_SKIP, for which there are shortcuts. */
    DO_INT,
    DO_LONG,
    DO_DOUBLE,
    DO_STRING,
    DO_SKIP_INT,
    DO_SKIP_LONG,
    DO_SKIP_DOUBLE,
    DO_SKIP_BYTES,

    DO_CONVERT, /* Any scalar. */
    DO_SKIP,
    DO_REFUSE, /* The types do not match. */
    DO_ARRAY,  /* One step, for the items. */
    DO_MAP,    /* Two steps, for the keys and the values. */
    DO_RECORD, /* A step for each field. */
    DO_UNION,  /* A step for each branch, of which the data chooses one. */
} avro_action;

#define NO_PLACE UINT32_MAX

typedef struct avro_step {
    avro_action action;
    /* If the value is in a union with null: how many branches that has, and which is the value's.
     */
    uint8_t branch_count, branch;
    bool repeats;   /* It reads the same bytes as the step before, for another place. */
    uint32_t place; /* Among the columns or the fields of a STRUCT, or NO_PLACE. */
    const avro_type *from;
    const sql_type *to;  /* NULL if nothing is declared for it. */
    const char *name;    /* Of the column or field, if it is one. */
    const char *problem; /* DO_REFUSE */
    struct avro_step *steps;
    size_t step_count;
} avro_step;

/* For wrapped columns, the result reads them as the fields of a STRUCT. It lives in `a`. */
oriel_status avro_compile(const avro_type *writer, const payload_shape *shape, const bool *wanted,
                          arena *a, avro_step *out, oriel_error *err);

/* Reads one value. It is what the shortcuts must agree with. */
value avro_run(avro_input *in, const avro_step *step);

/* These are for wrapped columns. A payload that drops out must be read again on its own. */
bool avro_can_keep_step(const avro_step *root);
void avro_read_in_step(const avro_step *root, lane_group *group, payload_batch *b);
