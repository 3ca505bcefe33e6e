/* record_bytes.h - The pieces from which records are put together, whether from rows or from
 * JSON. For use inside this folder. */
#pragma once

#include "format/record.h"

/* Appends an INT, BIGINT, DOUBLE, STRING or BYTES in the KAFKA format. */
void kafka_append_value(buffer *out, value v);

/* Appends what ends a windowed key: a session's end, and then any window's start. */
void window_append_suffix(buffer *key, window_kind kind, int64_t start_ms, int64_t end_ms);

/* Copies what `bytes` holds into `a`, padded for a decoder. */
oriel_status payload_copy(const buffer *bytes, arena *a, slice *out, oriel_error *err);
