/* key_sort.c - A radix sort, eight bytes of the keys at a time.
 *
 * A slot's `hash` holds those bytes, so that the entries, which lie all over memory, are visited
 * once and not for every comparison. Keys that tie are then sorted by their next eight. */
#include "state/key_sort.h"

#include <stdlib.h>

enum {
    FEWEST_FOR_RADIX = 48,
    DEEPEST_RADIX_BYTES = 128, /* Bounds the recursion. */
    DIGIT_BITS = 8,
    DIGIT_COUNT = 1 << DIGIT_BITS,
};

static int compare_slots(const void *left, const void *right) {
    const key_slot *a = left, *b = right;
    if (a->hash != b->hash) return COMPARE(a->hash, b->hash);
    return slice_compare(key_of(a->payload).bytes, key_of(b->payload).bytes);
}

/* Returns the bits in which some of the words differ. */
static uint64_t load_words(key_slot *slots, size_t count, size_t depth) {
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++) {
        key_slots_prefetch(slots + i, slots + count);
        slice key = key_of(slots[i].payload).bytes;
        slots[i].hash = key_prefix(slice_skip(key, MIN(depth, key.size)));
        varying |= slots[i].hash ^ slots[0].hash;
    }
    return varying;
}

static void distribute(const key_slot *from, key_slot *to, size_t count, int shift) {
    size_t places[DIGIT_COUNT] = {0}, end = count;
    for (size_t i = 0; i < count; i++) places[from[i].hash >> shift & (DIGIT_COUNT - 1)]++;
    for (size_t digit = DIGIT_COUNT; digit-- > 0;) places[digit] = end -= places[digit];
    for (size_t i = 0; i < count; i++)
        to[places[from[i].hash >> shift & (DIGIT_COUNT - 1)]++] = from[i];
}

static void sort_by_words(key_slot *slots, key_slot *spare, size_t count, uint64_t varying) {
    key_slot *from = slots, *to = spare;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift & (DIGIT_COUNT - 1)) == 0) continue;
        distribute(from, to, count, shift);
        key_slot *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != slots) memcpy(slots, from, count * sizeof *slots);
}

/* The keys agree in their first `depth` bytes. */
static void sort_from(key_slot *slots, key_slot *spare, size_t count, size_t depth) {
    uint64_t varying = load_words(slots, count, depth);
    if (count < FEWEST_FOR_RADIX || depth >= DEEPEST_RADIX_BYTES) {
        qsort(slots, count, sizeof *slots, compare_slots);
        return;
    }
    sort_by_words(slots, spare, count, varying);
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && slots[end].hash == slots[start].hash;) end++;
        if (end - start > 1) sort_from(slots + start, spare, end - start, depth + sizeof varying);
    }
}

void key_slots_sort(key_slot *slots, key_slot *spare, size_t count) {
    if (count > 1) sort_from(slots, spare, count, 0);
}
