/* decoding.h - What must hold of any text, as records of a topic and as a file. */
#pragma once

#include "format/record.h"
#include "fuzz.h"

/* Takes each line as a record's value. Decoding them together must give what decoding each alone
 * with the portable code does, and a row that is written again must read back. */
void check_topic(const record_format *format, slice text, arena *a);

/* Neither the pieces that a file arrives in nor the kernels may change its text, its records or its
 * rows. */
void check_file(const record_format *format, slice name, slice bytes, arena *a);

/* Requires the same verdict on two places, and the same values in the columns that both have. */
void check_same_place(const decoded *one, size_t place, const decoded *other, size_t other_place);

/* Marks every second column of a batch. */
const bool *every_other_column(const record_format *format, arena *a);
