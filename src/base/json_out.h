/* json_out.h - Writes compact JSON piece by piece, and puts the commas in.
 *
 * Each `name` is that of a member, or NULL for an item of an array and for a whole document. */
#pragma once

#include "base/buffer.h"

/* What a value must follow. */
void put_name(buffer *out, const char *name);

void open_object(buffer *out, const char *name);
void close_object(buffer *out);
void open_array(buffer *out, const char *name);
void close_array(buffer *out);

/* NULL gives null, and what is not UTF-8 gives U+FFFD. */
void put_text(buffer *out, const char *name, const char *text);
void put_slice(buffer *out, const char *name, slice text);
void put_number(buffer *out, const char *name, int64_t number);
void put_flag(buffer *out, const char *name, bool truth);
/* A value that is JSON already. */
void put_json(buffer *out, const char *name, const char *text);
