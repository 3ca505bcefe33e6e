/* timeline.c - Searching, growing and splitting the blocks of a timeline. */
#include "state/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

enum { BLOCK_ENTRIES = 64, FEWEST_BLOCKS = 4 };

static char *entry_at(const timeline *t, const timeline_block *block, size_t place) {
    return (char *)block->entries + place * t->entry_size;
}

static int64_t time_at(const timeline *t, const timeline_block *block, size_t place) {
    return block->entries[place * (t->entry_size / sizeof(int64_t))];
}

static int64_t last_time(const timeline *t, uint32_t index) {
    const timeline_block *block = timeline_block_at(t, index);
    return time_at(t, block, block->end - 1U);
}

static timeline_block **block_list(timeline *t) {
    return t->capacity ? t->many : &t->only;
}

timeline_cursor timeline_seek(const timeline *t, int64_t time) {
    if (timeline_is_empty(t) || last_time(t, t->block_count - 1) < time) return timeline_end(t);
    uint32_t low = 0, high = t->block_count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (last_time(t, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    const timeline_block *block = timeline_block_at(t, low);
    uint32_t first = block->head, last = block->end - 1U;
    while (first < last) {
        uint32_t middle = (first + last) / 2;
        if (time_at(t, block, middle) < time)
            first = middle + 1;
        else
            last = middle;
    }
    return (timeline_cursor){low, first - block->head};
}

static bool make_room_for_block(timeline *t) {
    if (t->block_count < MAX(t->capacity, 1U)) return true;
    uint32_t capacity = MAX(t->capacity * 2, (uint32_t)FEWEST_BLOCKS);
    timeline_block **many =
        realloc(t->capacity ? t->many : NULL, capacity * sizeof(timeline_block *));
    if (!many) return false;
    if (t->capacity == 0) many[0] = t->only;
    t->many = many;
    t->capacity = capacity;
    return true;
}

/* Adds an empty block, which the caller must fill. */
static timeline_block *add_block(timeline *t, uint32_t index, uint16_t capacity) {
    if (!make_room_for_block(t)) return NULL;
    timeline_block *block = malloc(sizeof *block + (size_t)capacity * t->entry_size);
    if (!block) return NULL;
    *block = (timeline_block){.capacity = capacity};
    timeline_block **list = block_list(t);
    for (uint32_t i = t->block_count++; i > index; i--) list[i] = list[i - 1];
    list[index] = block;
    return block;
}

static void move_to_front(const timeline *t, timeline_block *block) {
    block->end = (uint16_t)(block->end - block->head);
    memmove(block->entries, entry_at(t, block, block->head), (size_t)block->end * t->entry_size);
    block->head = 0;
}

static bool enlarge(timeline *t, uint32_t index) {
    timeline_block **block = &block_list(t)[index];
    uint16_t capacity = (uint16_t)((*block)->capacity * 2);
    timeline_block *larger = realloc(*block, sizeof *larger + (size_t)capacity * t->entry_size);
    if (!larger) return false;
    larger->capacity = capacity;
    *block = larger;
    return true;
}

/* Starts a new block after a full one: empty if `at` is its end, else with its later half. */
static bool split(timeline *t, timeline_cursor *at) {
    timeline_block *full = timeline_block_at(t, at->block);
    timeline_block *later = add_block(t, at->block + 1, BLOCK_ENTRIES);
    if (!later) return false;
    uint32_t count = (uint32_t)(full->end - full->head);
    uint32_t kept = at->index == count ? count : count / 2;
    later->end = (uint16_t)(count - kept);
    full->end = (uint16_t)(full->head + kept);
    memcpy(later->entries, entry_at(t, full, full->end), (size_t)later->end * t->entry_size);
    if (at->index >= kept) *at = (timeline_cursor){at->block + 1, at->index - kept};
    return true;
}

/* Sees that the block of `at` has a free place at its end. */
static bool make_room_for_entry(timeline *t, timeline_cursor *at) {
    if (timeline_is_empty(t)) return add_block(t, 0, 1) != NULL;
    if (at->block == t->block_count) {
        timeline_back(t, at);
        at->index++;
    }
    timeline_block *block = timeline_block_at(t, at->block);
    if (block->end < block->capacity) return true;
    if (block->head > block->capacity / 4) {
        move_to_front(t, block);
        return true;
    }
    return block->capacity < BLOCK_ENTRIES ? enlarge(t, at->block) : split(t, at);
}

void *timeline_insert(timeline *t, timeline_cursor at, int64_t time, size_t entry_size) {
    t->entry_size = (uint32_t)entry_size;
    if (!make_room_for_entry(t, &at)) return NULL;
    timeline_block *block = timeline_block_at(t, at.block);
    size_t place = block->head + at.index, later_count = block->end++ - place;
    char *entry = entry_at(t, block, place);
    if (later_count) memmove(entry + entry_size, entry, later_count * entry_size);
    memset(entry, 0, entry_size);
    return memcpy(entry, &time, sizeof time);
}

void *timeline_find_or_insert(timeline *t, int64_t time, size_t entry_size, bool *is_new) {
    timeline_cursor at = timeline_seek(t, time);
    int64_t *entry = timeline_at(t, at);
    bool is_there = entry && *entry == time;
    if (is_new) *is_new = !is_there;
    return is_there ? entry : timeline_insert(t, at, time, entry_size);
}

void timeline_remove(timeline *t, timeline_cursor at) {
    timeline_block **list = block_list(t), *block = list[at.block];
    if (at.index > 0) {
        char *first = entry_at(t, block, block->head);
        memmove(first + t->entry_size, first, (size_t)at.index * t->entry_size);
    }
    if (++block->head < block->end) return;
    free(block);
    t->block_count--;
    for (uint32_t i = at.block; i < t->block_count; i++) list[i] = list[i + 1];
}

void timeline_release(timeline *t) {
    for (uint32_t i = 0; i < t->block_count; i++) free(timeline_block_at(t, i));
    if (t->capacity) free(t->many);
    *t = (timeline){0};
}
