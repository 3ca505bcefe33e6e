/* wording.h - Numbers and prose as people like to read them. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* 1,234,567 */
void append_grouped(buffer *out, uint64_t number);
/* "1 row", "2,000 rows" */
void append_counted(buffer *out, uint64_t count, const char *noun);
/* A span that SQL could state, exactly: "23 hours 55 minutes". */
void append_span(buffer *out, int64_t ms);
/* A measured time, roughly: "0.04 s", "3 min 20 s". */
void append_elapsed(buffer *out, int64_t ms);

/* Whole lines for a terminal of 80 columns, broken at spaces. The first starts after `indent`
 * spaces and the others after `hanging`. */
void append_wrapped(buffer *out, size_t indent, size_t hanging, slice text);
