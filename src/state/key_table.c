/* key_table.c - Growing, shrinking and walking a key_table. It is never more than half full. */
#include "state/key_table.h"

#include "base/held.h"
#include "state/key_sort.h"

enum { FEWEST_SLOTS = 4, FEWEST_SPARSE_SLOTS = 256, MOST_SPARSE_SLOTS = 4096 };

static void place(key_table *t, key_slot slot) {
    size_t i = slot.hash & t->mask;
    while (t->slots[i].payload) i = (i + 1) & t->mask;
    t->slots[i] = slot;
}

static bool resize(key_table *t, size_t slot_count) {
    key_table resized = {held_zeroed(slot_count, sizeof(key_slot)), slot_count - 1, t->count};
    if (!resized.slots) return false;
    for (size_t i = 0; t->slots && i <= t->mask; i++)
        if (t->slots[i].payload) place(&resized, t->slots[i]);
    held_free(t->slots);
    *t = resized;
    return true;
}

/* While a table fits in cache, most of a lookup's cost is the mispredicted second probe. Tiny
 * tables stay dense, since there may be very many. */
static size_t room_in(size_t slot_count) {
    bool is_sparse = slot_count >= FEWEST_SPARSE_SLOTS && slot_count <= MOST_SPARSE_SLOTS;
    return slot_count / (is_sparse ? 4 : 2);
}

void *key_table_add(key_table *t, hashed_key key, size_t payload_size) {
    size_t slot_count = t->slots ? t->mask + 1 : 0;
    if (t->count >= room_in(slot_count) && !resize(t, MAX(FEWEST_SLOTS, slot_count * 2)))
        return NULL;
    key_entry *entry = held_alloc(sizeof *entry + payload_size + key.bytes.size);
    if (!entry) return NULL;
    *entry = (key_entry){.hash = key.hash,
                         .key_size = (uint32_t)key.bytes.size,
                         .payload_words = (uint32_t)(payload_size / sizeof(uint64_t))};
    char *payload = (char *)(entry + 1);
    zero_words(payload, payload_size);
    copy_short(payload + payload_size, key.bytes.data, key.bytes.size);
    place(t, (key_slot){key.hash, payload});
    t->count++;
    return payload;
}

/* Closes the hole by moving back the slots that probed past it, so there are no tombstones. */
void key_table_remove(key_table *t, void *payload) {
    size_t hole = key_of(payload).hash & t->mask;
    while (t->slots[hole].payload != payload) hole = (hole + 1) & t->mask;
    for (size_t i = (hole + 1) & t->mask; t->slots[i].payload; i = (i + 1) & t->mask) {
        size_t probes = (i - t->slots[i].hash) & t->mask;
        if (probes < ((i - hole) & t->mask)) continue;
        t->slots[hole] = t->slots[i];
        hole = i;
    }
    t->slots[hole] = (key_slot){0};
    t->count--;
    held_free(entry_of(payload));
    /* If memory is too short to shrink, the table just stays as it is. */
    if (t->count < t->mask / 16) (void)resize(t, (t->mask + 1) / 2);
}

void *key_table_next(const key_table *t, size_t *cursor) {
    while (t->slots && *cursor <= t->mask) {
        key_slots_prefetch(t->slots + *cursor, t->slots + t->mask + 1);
        void *payload = t->slots[(*cursor)++].payload;
        if (payload) return payload;
    }
    return NULL;
}

oriel_status key_table_sort(const key_table *t, key_slot **sorted, oriel_error *err) {
    key_slot *slots = *sorted = malloc((2 * t->count + 1) * sizeof *slots);
    if (!slots) return fail_nomem(err);
    /* Whether a slot is empty cannot be predicted, so each is copied and the full ones counted. */
    for (size_t i = 0, count = 0; count < t->count; i++) {
        slots[count] = t->slots[i];
        count += t->slots[i].payload != NULL;
    }
    key_slots_sort(slots, slots + t->count, t->count);
    return ORIEL_OK;
}

static uint32_t reverse_bits(uint32_t bits) {
    bits = (bits >> 1 & 0x55555555) | (bits & 0x55555555) << 1;
    bits = (bits >> 2 & 0x33333333) | (bits & 0x33333333) << 2;
    bits = (bits >> 4 & 0x0F0F0F0F) | (bits & 0x0F0F0F0F) << 4;
    return __builtin_bswap32(bits);
}

/* The walk is in the order of the hashes read backwards. In that order the keys whose home is one
 * slot lie together, whatever the size of the table. */
oriel_status key_table_scan(const key_table *t, uint64_t *cursor, size_t fewest, arena *a,
                            key_slot **found, size_t *count, oriel_error *err) {
    const uint64_t end = UINT64_C(1) << 32, span = end / (t->mask + 1);
    *found = NULL;
    *count = 0;
    for (; t->slots && *cursor < end && *count < fewest; *cursor += span - *cursor % span) {
        size_t home = reverse_bits((uint32_t)*cursor) & t->mask;
        for (size_t i = home; t->slots[i].payload; i = (i + 1) & t->mask) {
            key_slot slot = t->slots[i];
            if ((slot.hash & t->mask) != home || reverse_bits((uint32_t)slot.hash) < *cursor)
                continue;
            TRY(APPEND(a, *found, *count, slot, err));
        }
    }
    if (!t->slots || *cursor == end) *cursor = 0;
    key_slot *spare;
    TRY(ALLOCATE(a, spare, *count, err));
    key_slots_sort(*found, spare, *count);
    return ORIEL_OK;
}

void key_table_release(key_table *t) {
    void *payload;
    FOR_EACH_PAYLOAD (t, payload) held_free(entry_of(payload));
    held_free(t->slots);
    *t = (key_table){0};
}
