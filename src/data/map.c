/* map.c - Removing duplicate keys, and ordering entries as Java's hash table does. */
#include "data/map.h"

#include "base/bytes.h"
#include "base/utf8.h"

enum { LARGEST_SCANNED_MAP = 8 }; /* Up to here, comparing with each key beats hashing. */

/* The distinct entries so far. */
typedef struct map_builder {
    value *items;
    size_t count;
    uint32_t *slots; /* Open addressing: an entry's index plus 1. NULL for a small map. */
    size_t slot_mask;
} map_builder;

/* The least power of two that `count` entries fill to at most three quarters. */
static size_t table_capacity(size_t count) {
    size_t capacity = 1;
    while (capacity * 3 < count * 4) capacity *= 2;
    return capacity;
}

/* The index of the entry for `key`. A new key gets the next one. */
static size_t place_key(map_builder *b, value key) {
    if (!b->slots) {
        size_t index = 0;
        while (index < b->count && !value_equal(b->items[2 * index], key)) index++;
        return index;
    }
    for (size_t slot = value_hash(key) & b->slot_mask;; slot = (slot + 1) & b->slot_mask) {
        if (b->slots[slot] == 0) {
            b->slots[slot] = (uint32_t)b->count + 1;
            return b->count;
        }
        size_t index = b->slots[slot] - 1;
        if (value_equal(b->items[2 * index], key)) return index;
    }
}

value map_build(arena *a, const value *pairs, size_t entry_count) {
    if (entry_count > VALUE_MAX_ITEMS)
        return value_errorf(a, "the map is over the limit of %d entries", VALUE_MAX_ITEMS);
    map_builder b = {.items = ARENA_ARRAY(a, value, 2 * entry_count)};
    if (!b.items) return VALUE_NO_MEMORY;
    if (entry_count > LARGEST_SCANNED_MAP) {
        b.slot_mask = table_capacity(entry_count) - 1;
        b.slots = arena_zeroed(a, b.slot_mask + 1, sizeof *b.slots);
        if (!b.slots) return VALUE_NO_MEMORY;
    }
    for (size_t i = 0; i < entry_count; i++) {
        size_t index = place_key(&b, pairs[2 * i]);
        if (index == b.count) b.items[2 * b.count++] = pairs[2 * i];
        b.items[2 * index + 1] = pairs[2 * i + 1];
    }
    return value_nested(TYPE_MAP, b.items, b.count);
}

/* String.hashCode, which runs over UTF-16 units. */
static uint32_t java_string_hash(slice text) {
    uint32_t hash = 0, unit = 0;
    for (size_t size; text.size && (size = utf8_decode(text, &unit)) > 0;) {
        if (unit > 0xFFFF) {
            hash = 31 * hash + 0xD800 + ((unit - 0x10000) >> 10);
            unit = 0xDC00 + (unit & 0x3FF);
        }
        hash = 31 * hash + unit;
        text = slice_skip(text, size);
    }
    return hash;
}

static uint32_t java_long_hash(uint64_t bits) {
    return (uint32_t)(bits ^ bits >> 32);
}

/* Keys of other kinds share one bucket, and so stay in the order that they have. */
static uint32_t java_hash(value key) {
    switch (key.kind) {
    case TYPE_BOOLEAN: return key.integer ? 1231 : 1237;
    case TYPE_INT: return (uint32_t)key.integer;
    case TYPE_BIGINT: return java_long_hash((uint64_t)key.integer);
    case TYPE_DOUBLE: return java_long_hash(double_to_bits(key.real));
    case TYPE_STRING: return java_string_hash(value_slice(key));
    default: return 0;
    }
}

static size_t java_bucket(value key, size_t capacity) {
    uint32_t hash = java_hash(key);
    return (hash ^ hash >> 16) & (capacity - 1);
}

/* A counting sort by bucket, which keeps the order of insertion inside each. */
value map_in_java_order(arena *a, value map) {
    if (map.size < 2) return map;
    size_t capacity = table_capacity(map.size), item_count = value_item_count(map);
    uint32_t *starts = arena_zeroed(a, capacity + 1, sizeof *starts);
    value *items = ARENA_ARRAY(a, value, item_count);
    if (!starts || !items) return VALUE_NO_MEMORY;

    for (size_t i = 0; i < item_count; i += 2) starts[java_bucket(map.items[i], capacity) + 1]++;
    for (size_t bucket = 1; bucket < capacity; bucket++) starts[bucket] += starts[bucket - 1];
    for (size_t i = 0; i < item_count; i += 2) {
        size_t index = starts[java_bucket(map.items[i], capacity)]++;
        items[2 * index] = map.items[i];
        items[2 * index + 1] = map.items[i + 1];
    }
    return value_nested(TYPE_MAP, items, map.size);
}
