/* time_field.h - The field that gives a sampled file's records their time, and how to read it. */
#pragma once

#include "cli/infer/fields.h"

/* Finds the field at `path`, as in a.b or a->b, and gives it the type that its times need. Appends
 * the properties that declare it, each after a comma. `pattern` is a TIMESTAMP_FORMAT, or NULL to
 * work one out. A path or values that will not do are ORIEL_MISUSE. */
oriel_status time_field_declare(const inference *in, sampled_field *columns, const char *path,
                                const char *pattern, buffer *properties);

/* A sentence, with no full stop, on the fields whose values look like times. NULL for want of
 * memory. */
const char *time_field_advice(const inference *in, sampled_field *columns);
