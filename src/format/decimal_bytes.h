/* decimal_bytes.h - A DECIMAL's unscaled integer in big-endian two's complement, as Avro and
 * Protobuf hold it. */
#pragma once

#include "data/value.h"

/* An error if there are no bytes, or too many digits. */
value decimal_from_bytes(arena *a, slice bytes, int scale);

/* The fewest bytes that hold it. */
size_t decimal_byte_count(value d);
/* Appends `size` bytes, which must be at least that many. */
void decimal_append_bytes(buffer *out, value d, size_t size);
