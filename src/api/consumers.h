/* consumers.h - Row sinks that give each row of a batch to a program's callback. */
#pragma once

#include "api/values.h"

typedef struct row_consumer {
    oriel_row_consumer *consume;
    void *context;
    const schema *schema;
    const char **names;
    oriel_value *values; /* Room for one row's. */
} row_consumer;

/* It lives in `a`, and borrows the schema. The caller sets `consume` and `context`. */
oriel_status row_consumer_new(const schema *s, arena *a, row_consumer **out, oriel_error *err);
oriel_status row_consumer_write(void *consumer, const batch *rows, oriel_error *err);

/* For the rows of a plain_source. */
typedef struct record_consumer {
    oriel_record_consumer *consume;
    void *context;
    const schema *schema;
} record_consumer;

oriel_status record_consumer_write(void *consumer, const batch *rows, oriel_error *err);

/* What a consumer's own status comes to. */
oriel_status consumer_check(oriel_status status, oriel_error *err);
