/* hash.h - XXH3, for tables in memory and for stored checksums, which tie it to that function.
 * No result may depend on a hash or on its seed. */
#pragma once

#include <stdint.h>

#ifndef __clang_analyzer__ /* Inlined for speed; the analyser has no business in there. */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include "base/slice.h"

static inline uint64_t hash_bytes(slice bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

/* The exception: XXH3, as xxHash 0.8 fixed it. What this gives is stored, and must never change. */
static inline uint64_t stable_hash(slice bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}
