/* sorted_json.h - Any value as the JSON that TO_JSON_STRING gives, with its keys sorted. */
#pragma once

#include "base/buffer.h"
#include "data/value.h"

/* `out` must be in an arena, and the caller checks whether that ran out. */
void append_sorted_json(buffer *out, value v, const sql_type *type);
