/* cast.h - Conversion between types, by ksqlDB's rules. */
#pragma once

#include "data/value.h"

/* Whether CAST takes the one type to the other. A bare NULL goes to any. */
bool cast_is_allowed(const sql_type *from, const sql_type *to);

/* Whether it happens unasked: INT to BIGINT to DECIMAL to DOUBLE, STRING to a temporal or BYTES,
 * and the same inside nested types, as long as no field is lost. */
bool cast_is_implicit(const sql_type *from, const sql_type *to);

/* Does an allowed cast. NULL stays NULL; a value that does not convert gives an error value. */
value cast_value(arena *a, value v, const sql_type *from, const sql_type *to);

/* To INT or BIGINT, as Java does: truncates and saturates, and NaN is 0. */
value cast_double_to_integer(double number, type_kind kind);

/* Appends what CAST to STRING gives. NULL is "null" and BYTES are base64. */
void cast_append_text(buffer *out, value v, const sql_type *type);
