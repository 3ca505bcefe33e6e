/* key.h - The key of a row as bytes, for tables of state.
 *
 * Equal keys have equal bytes, the bytes do not depend on the machine, and they sort as the values
 * do (large decimals aside). A key of one STRING is that string itself, so it costs no copy. */
#pragma once

#include "data/batch.h"
#include "plan/plan.h"

typedef struct hashed_key {
    slice bytes;
    uint64_t hash;
} hashed_key;

/* Encodes and hashes the key of each row, at the row's place in *out. */
oriel_status keys_encode(const column_list *columns, const batch *rows, uint64_t seed, arena *a,
                         hashed_key **out, oriel_error *err);

/* Gives back the key's values, copied into `a`. Check the arena afterwards. */
void key_decode(const column_list *columns, slice bytes, arena *a, value *out);

/* The first eight bytes as a number, which decides most comparisons. */
static inline uint64_t key_prefix(slice bytes) {
    uint64_t prefix = 0;
    for (size_t i = 0; i < MIN(bytes.size, sizeof prefix); i++)
        prefix |= (uint64_t)(unsigned char)bytes.data[i] << (56 - 8 * i);
    return prefix;
}
