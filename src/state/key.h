/* key.h - The key of a row as bytes, for tables of state.
 *
 * Equal keys have equal bytes, the bytes do not depend on the machine, and they sort as the values
 * do (large decimals aside). A key of one STRING or BYTES is just its bytes, so it costs no copy.
 */
#pragma once

#include "base/bytes.h"
#include "data/batch.h"
#include "plan/plan.h"

typedef struct hashed_key {
    slice bytes;
    uint32_t hash;
} hashed_key;

hashed_key key_hashed(slice bytes, uint64_t seed);

/* Encodes and hashes the key of each row, at the row's place in *out. */
oriel_status keys_encode(const column_list *columns, const batch *rows, uint64_t seed, arena *a,
                         hashed_key **out, oriel_error *err);

/* The same for one key of one column. */
oriel_status key_encode_value(value v, const sql_type *type, uint64_t seed, arena *a,
                              hashed_key *out, oriel_error *err);

static inline bool key_is_bare(const column_list *columns) {
    if (columns->count != 1) return false;
    return columns->types[0]->kind == TYPE_STRING || columns->types[0]->kind == TYPE_BYTES;
}

oriel_status key_decode_encoded(const column_list *columns, slice bytes, arena *a, value *out,
                                oriel_error *err);

/* Gives back the key's values, copied into `a`. Check the arena afterwards. It fails only if the
 * key was stored, and is damaged. */
static inline oriel_status key_decode(const column_list *columns, slice bytes, arena *a, value *out,
                                      oriel_error *err) {
    if (!key_is_bare(columns)) return key_decode_encoded(columns, bytes, a, out, err);
    char *copy = arena_alloc(a, bytes.size);
    if (copy) copy_short(copy, bytes.data, bytes.size);
    *out = value_text(columns->types[0]->kind, (slice){copy, bytes.size});
    return ORIEL_OK;
}

/* The first eight bytes as a number, which decides most comparisons. */
static inline uint64_t key_prefix(slice bytes) {
    uint64_t prefix = 0;
    for (size_t i = 0; i < MIN(bytes.size, sizeof prefix); i++)
        prefix |= (uint64_t)(unsigned char)bytes.data[i] << (56 - 8 * i);
    return prefix;
}
