/* avro_output.h - Puts Avro's binary encoding together. For use inside this folder. */
#pragma once

#include "format/avro/avro.h"

static inline void avro_put_long(buffer *out, int64_t integer) {
    enum { MOST_BYTES = 10 };
    char *start = buffer_reserve(out, MOST_BYTES), *at = start;
    if (!start) return;
    uint64_t bits = (uint64_t)integer << 1 ^ -(uint64_t)(integer < 0);
    for (; bits >= 0x80; bits >>= 7) *at++ = (char)(bits | 0x80);
    *at++ = (char)bits;
    out->size += (size_t)(at - start);
}

static inline void avro_put_bytes(buffer *out, slice bytes) {
    avro_put_long(out, (int64_t)bytes.size);
    buffer_append(out, bytes);
}

/* Whether a column of that kind can be written as this scalar type. */
bool avro_scalar_takes(const avro_type *t, type_kind kind);
/* `v` is of such a kind. One that is beyond the type is ORIEL_BAD_DATA. */
oriel_status avro_put_scalar(buffer *out, const avro_type *t, value v, oriel_error *err);

/* Removes the length from the bytes that `out` has from `start` on, if they are all of a payload
 * and so must have none. */
void avro_finish_payload(buffer *out, size_t start, const avro_type *root);
