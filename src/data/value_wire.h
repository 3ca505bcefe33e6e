/* value_wire.h - A value in a stored format: its kind as one byte, and then
 *
 *     NULL                  nothing
 *     the integer kinds     signed
 *     DOUBLE                double
 *     DECIMAL               signed scale, unsigned count of limbs, and then either the signed
 * digits or a byte that is 1 if it is negative and a word for each limb STRING, BYTES         bytes
 *     ARRAY, MAP, STRUCT    an unsigned size, then the values in it */
#pragma once

#include "base/wire.h"
#include "data/value.h"

void wire_put_value(buffer *out, value v);

/* The value points into the reader's bytes and into `scratch`. Check both afterwards. */
value wire_take_value(wire_reader *in, arena *scratch);
/* The same, but a value that is not of `type` is damage, and gives NULL. */
value wire_take_typed(wire_reader *in, const sql_type *type, arena *scratch);
