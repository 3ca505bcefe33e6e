/* key_table.h - A hash table from keys to fixed-size payloads, which never move.
 *
 *     slots:  [hash, payload] [empty] [hash, payload] ...     open addressing, linear probing
 *     entry:  [key_entry] [payload] [key bytes]               one allocation
 *
 * A zeroed table is empty. Its order depends on the hash seed, so output must never follow it. */
#pragma once

#include "base/bytes.h"
#include "base/cpu.h"
#include "state/key.h"

enum { KEY_MOST_PARTS = (1 << 13) - 1 };

typedef struct key_entry {
    uint32_t hash;
    uint32_t key_size;
    uint32_t payload_words : 18;
    /* The rest are the shelf's, and start at zero. */
    uint32_t stored_parts : 13, generation : 1;
    uint32_t change_place; /* From 1. */
} key_entry;

typedef struct key_slot {
    uint64_t hash;
    void *payload;
} key_slot;

typedef struct key_table {
    key_slot *slots;
    size_t mask; /* The number of slots less one. */
    size_t count;
} key_table;

static inline key_entry *entry_of(void *payload) {
    return (key_entry *)payload - 1;
}

/* The key that a payload belongs to. */
static inline hashed_key key_of(const void *payload) {
    const key_entry *entry = (const key_entry *)payload - 1;
    const char *key = (const char *)payload + entry->payload_words * sizeof(uint64_t);
    return (hashed_key){{key, entry->key_size}, entry->hash};
}

/* Most keys are short, and a call to memcmp would cost more than the rest of a lookup. */
static inline bool key_bytes_equal(slice a, slice b) {
    if (a.size != b.size) return false;
    if (a.size < 4 || a.size > 16) return slice_equal(a, b);
    if (a.size <= 8) {
        size_t last = a.size - 4;
        return !((load_le32(a.data) ^ load_le32(b.data)) |
                 (load_le32(a.data + last) ^ load_le32(b.data + last)));
    }
    size_t last = a.size - 8;
    return !((load_le64(a.data) ^ load_le64(b.data)) |
             (load_le64(a.data + last) ^ load_le64(b.data + last)));
}

static inline void *key_table_find(const key_table *t, hashed_key key) {
    if (t->count == 0) return NULL;
    for (size_t i = key.hash & t->mask;; i = (i + 1) & t->mask) {
        key_slot probed = t->slots[i];
        if (!probed.payload) return NULL;
        if (probed.hash == key.hash && key_bytes_equal(key_of(probed.payload).bytes, key.bytes))
            return probed.payload;
    }
}

/* Lookups in a large table wait for memory twice, for the slot and for the entry. A caller that
 * knows its next keys can ask for the first well ahead, and for the second a little ahead. */
static inline void key_table_prefetch_slot(const key_table *t, uint64_t hash) {
    if (t->slots) prefetch_span(&t->slots[hash & t->mask], 1);
}

/* Fetches cache lines from the start of a payload's entry. `payload` may be NULL. */
static inline void key_table_prefetch_entry(const void *payload, size_t line_count) {
    if (payload) prefetch_span((const key_entry *)payload - 1, line_count);
}

/* For a walk over slots that visits their entries: starts to load one that comes a little later. */
static inline void key_slots_prefetch(const key_slot *at, const key_slot *end) {
    enum { SLOTS_AHEAD = 16 };
    if (end - at <= SLOTS_AHEAD) return;
    const void *payload = at[SLOTS_AHEAD].payload;
    prefetch_span(payload ? (const key_entry *)payload - 1 : (const void *)at, 2);
}

/* The payload that a lookup will probably find, without touching it; or NULL. */
static inline void *key_table_guess(const key_table *t, uint64_t hash) {
    if (t->count == 0) return NULL;
    const key_slot *probed = &t->slots[hash & t->mask];
    if (probed->hash != hash) probed = &t->slots[(hash + 1) & t->mask];
    return probed->hash == hash ? probed->payload : NULL;
}

/* Adds a key that is not there, with a zeroed payload of a multiple of 8 bytes. NULL when out of
 * memory. */
void *key_table_add(key_table *t, hashed_key key, size_t payload_size);

void key_table_remove(key_table *t, void *payload);

/* Walks the payloads: start with *cursor at 0, and stop at NULL. */
void *key_table_next(const key_table *t, size_t *cursor);

#define FOR_EACH_PAYLOAD(t, payload) \
    for (size_t cursor_ = 0; ((payload) = key_table_next(t, &cursor_));)

/* For a walk between whose steps the table changes. Gives the next `fewest` payloads or more, in
 * the order of their keys. *cursor is 0 at the start, and again at the end. */
oriel_status key_table_scan(const key_table *t, uint64_t *cursor, size_t fewest, arena *a,
                            key_slot **found, size_t *count, oriel_error *err);

/* The payloads in the order of their keys' bytes, in an array that the caller frees. */
oriel_status key_table_sort(const key_table *t, key_slot **sorted, oriel_error *err);

/* Frees the entries, but not what their payloads point to. */
void key_table_release(key_table *t);
