/* timeline.h - Entries of one size, in order of time. Each begins with its int64_t time.
 *
 *     blocks:  [. . a b c] [d e f g .] [h i . . .]
 *                   ^head         ^end
 *
 * Adding at the end and removing at the front, which is nearly all that streams do, take constant
 * time. Anywhere else it takes two binary searches and a move within one block. Entries move, so a
 * pointer or cursor holds only until the next change. A zeroed timeline is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct timeline_block {
    uint16_t head, end, capacity; /* Never empty: head < end. */
    int64_t entries[];
} timeline_block;

typedef struct timeline {
    union {
        timeline_block *only; /* While `capacity` is 0. Most keys never need more. */
        timeline_block **many;
    };
    uint32_t block_count, capacity;
    uint32_t entry_size;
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

static inline timeline_block *timeline_block_at(const timeline *t, uint32_t block) {
    return t->capacity ? t->many[block] : t->only;
}

/* NULL at the end. */
static inline void *timeline_at(const timeline *t, timeline_cursor at) {
    if (at.block == t->block_count) return NULL;
    timeline_block *block = timeline_block_at(t, at.block);
    return (char *)block->entries + (size_t)(block->head + at.index) * t->entry_size;
}

static inline timeline_cursor timeline_next(const timeline *t, timeline_cursor at) {
    const timeline_block *block = timeline_block_at(t, at.block);
    bool is_last = block->head + at.index + 1 == block->end;
    return is_last ? (timeline_cursor){at.block + 1, 0} : (timeline_cursor){at.block, at.index + 1};
}

/* Steps back. False at the start. */
static inline bool timeline_back(const timeline *t, timeline_cursor *at) {
    if (at->index == 0) {
        if (at->block == 0) return false;
        const timeline_block *block = timeline_block_at(t, --at->block);
        at->index = (uint32_t)(block->end - block->head);
    }
    at->index--;
    return true;
}

static inline void *timeline_first(const timeline *t) {
    return timeline_at(t, TIMELINE_START);
}

static inline void *timeline_last(const timeline *t) {
    timeline_cursor at = timeline_end(t);
    return timeline_back(t, &at) ? timeline_at(t, at) : NULL;
}

#define FOR_EACH_ENTRY_FROM(t, from, entry) \
    for (timeline_cursor at_ = (from); ((entry) = timeline_at(t, at_)); at_ = timeline_next(t, at_))

/* The first entry whose time is `time` or later. */
timeline_cursor timeline_seek(const timeline *t, int64_t time);

/* Puts an entry before `at`, zeroed but for its time. NULL when out of memory. `entry_size` is a
 * multiple of 8, and the same each time. */
void *timeline_insert(timeline *t, timeline_cursor at, int64_t time, size_t entry_size);

/* The entry of that time, added if there is none. *is_new, if asked for, says which. */
void *timeline_find_or_insert(timeline *t, int64_t time, size_t entry_size, bool *is_new);

void timeline_remove(timeline *t, timeline_cursor at);

/* Frees the blocks, but not what the entries point to. */
void timeline_release(timeline *t);
