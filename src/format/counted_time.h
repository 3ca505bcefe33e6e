/* counted_time.h - A time column with a TIMESTAMP_UNIT, in a format of text. For use inside this
 * folder.
 *
 * Its type would spoil the number: a BIGINT drops a fraction, a DOUBLE rounds, and a TIMESTAMP is
 * milliseconds. So a format reads the field as a STRING, which gives both the column and the
 * record's time. A TIMESTAMP is written back as the DECIMAL that counts it. */
#pragma once

#include "format/format_class.h"

#define NO_FIELD SIZE_MAX

/* The field that shape->counted names, or NO_FIELD if `format` has no need to treat it apart. */
size_t counted_time_field(const format_class *format, const payload_shape *shape);

/* A copy of the shape, in `a`, in which that field has another type. */
oriel_status counted_time_retype(const payload_shape *shape, size_t index, const sql_type *type,
                                 arena *a, payload_shape *out, oriel_error *err);

/* Fills `column` from the `texts` that were read for that field. What does not fit is rejected.
 * A text with a decimal comma is given a point. */
void counted_time_read(const payload_shape *shape, size_t index, value *texts, value *column,
                       payload_batch *b);

extern const sql_type counted_time_written_type;
/* A TIMESTAMP or NULL, as a value of that type. */
value counted_time_write(time_unit unit, value timestamp, arena *a);
