/* timeline.h - Entries of one size, in order of time. Each begins with its int64_t time.
 *
 *     blocks:  [. . a b c] [d e f g .] [h i . . .]
 *                   ^head         ^end
 *
 * Adding at the end and removing at the front, which is nearly all that streams do, take constant
 * time. Anywhere else it takes two binary searches and a move within one block; a block that splits
 * or empties also moves the list of blocks, from there to its nearer end. Entries move, so a
 * pointer or cursor holds only until the next change. A zeroed timeline is empty. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/bytes.h"
#include "base/macros.h"

typedef struct timeline_block {
    char *entries;
    uint16_t head, end, capacity; /* Never empty: head < end. */
    bool is_lent;                 /* The entries are in the caller's memory. */
} timeline_block;

typedef struct timeline {
    union {
        timeline_block only; /* Until `has_many`. Most keys never need more. */
        struct {
            timeline_block *blocks; /* The first in use, which has `room_before` it. */
            uint32_t room_before, capacity;
        } many;
    };
    uint32_t block_count;
    uint32_t entry_size : 31, has_many : 1;
} timeline;

/* An entry, or the end: one past the last block. */
typedef struct timeline_cursor {
    uint32_t block, index; /* The index counts from the block's head. */
} timeline_cursor;

#define TIMELINE_START ((timeline_cursor){0, 0})

static inline timeline_cursor timeline_end(const timeline *t) {
    return (timeline_cursor){t->block_count, 0};
}

static inline bool timeline_is_empty(const timeline *t) {
    return t->block_count == 0;
}

static inline timeline_block *timeline_blocks(const timeline *t) {
    return t->has_many ? t->many.blocks : (timeline_block *)&t->only;
}

static inline void *timeline_entry(const timeline *t, const timeline_block *block, size_t place) {
    return block->entries + place * t->entry_size;
}

/* NULL at the end. */
static inline void *timeline_at(const timeline *t, timeline_cursor at) {
    if (at.block == t->block_count) return NULL;
    const timeline_block *block = &timeline_blocks(t)[at.block];
    return timeline_entry(t, block, block->head + at.index);
}

static inline timeline_cursor timeline_next(const timeline *t, timeline_cursor at) {
    const timeline_block *block = &timeline_blocks(t)[at.block];
    bool is_last = block->head + at.index + 1 == block->end;
    return is_last ? (timeline_cursor){at.block + 1, 0} : (timeline_cursor){at.block, at.index + 1};
}

/* Steps back. False at the start. */
static inline bool timeline_back(const timeline *t, timeline_cursor *at) {
    if (at->index == 0) {
        if (at->block == 0) return false;
        const timeline_block *block = &timeline_blocks(t)[--at->block];
        at->index = (uint32_t)(block->end - block->head);
    }
    at->index--;
    return true;
}

static inline void *timeline_first(const timeline *t) {
    return timeline_at(t, TIMELINE_START);
}

static inline void *timeline_last(const timeline *t) {
    if (timeline_is_empty(t)) return NULL;
    const timeline_block *block = &timeline_blocks(t)[t->block_count - 1];
    return timeline_entry(t, block, block->end - 1U);
}

/* The entry that many places after the first, if it is in the first two blocks. Else NULL. */
static inline void *timeline_near_start(const timeline *t, size_t places) {
    const timeline_block *block = timeline_blocks(t);
    for (size_t i = 0; i < MIN(t->block_count, 2U); i++, block++) {
        size_t count = (size_t)(block->end - block->head);
        if (places < count) return timeline_entry(t, block, block->head + places);
        places -= count;
    }
    return NULL;
}

#define FOR_EACH_ENTRY_FROM(t, from, entry) \
    for (timeline_cursor at_ = (from); ((entry) = timeline_at(t, at_)); at_ = timeline_next(t, at_))

size_t timeline_count_from(const timeline *t, timeline_cursor from);

static inline size_t timeline_count(const timeline *t) {
    return timeline_count_from(t, TIMELINE_START);
}

/* Frees the blocks, but not what the entries point to. */
void timeline_release(timeline *t);

/* The first entry whose time is `time` or later. */
timeline_cursor timeline_seek(const timeline *t, int64_t time);

/* Puts an entry before `at`, zeroed but for its time. NULL when out of memory. `entry_size` is a
 * multiple of 8, and the same each time. */
void *timeline_insert(timeline *t, timeline_cursor at, int64_t time, size_t entry_size);

/* Puts the first entry of an empty timeline in `room`, which spares a short one any allocation.
 * The room must last as long as the timeline does. */
static inline void *timeline_start_in(timeline *t, void *room, int64_t time, size_t entry_size) {
    if (t->has_many) timeline_release(t);
    *t = (timeline){.only = {.entries = room, .end = 1, .capacity = 1, .is_lent = true},
                    .block_count = 1,
                    .entry_size = (uint32_t)entry_size};
    zero_words(room, entry_size);
    *(int64_t *)room = time;
    return room;
}

/* Puts an entry after all those of its time or earlier. */
static inline void *timeline_add(timeline *t, int64_t time, size_t entry_size) {
    const int64_t *last = timeline_last(t);
    if (!last || *last > time)
        return timeline_insert(t, timeline_seek(t, time + 1), time, entry_size);
    timeline_block *block = &timeline_blocks(t)[t->block_count - 1];
    if (block->end == block->capacity) return timeline_insert(t, timeline_end(t), time, entry_size);
    int64_t *entry = timeline_entry(t, block, block->end++);
    zero_words(entry, entry_size);
    *entry = time;
    return entry;
}

/* The entry of that time, added if there is none. *is_new, if asked for, says which. */
static inline void *timeline_find_or_add(timeline *t, int64_t time, size_t entry_size,
                                         bool *is_new) {
    int64_t *entry = timeline_last(t);
    if (entry && *entry > time) entry = timeline_at(t, timeline_seek(t, time));
    bool is_there = entry && *entry == time;
    if (is_new) *is_new = !is_there;
    return is_there ? entry : timeline_add(t, time, entry_size);
}

void timeline_remove(timeline *t, timeline_cursor at);

static inline void timeline_remove_first(timeline *t) {
    timeline_block *block = timeline_blocks(t);
    if (block->head + 1 < block->end)
        block->head++;
    else
        timeline_remove(t, TIMELINE_START);
}
