/* timeline.c - Searching, growing and splitting the blocks of a timeline. */
#include "state/timeline.h"

#include "base/held.h"

enum { BLOCK_ENTRIES = 64, FEWEST_BLOCKS = 4 };

static int64_t time_at(const timeline *t, const timeline_block *block, size_t place) {
    return *(const int64_t *)timeline_entry(t, block, place);
}

static int64_t last_time(const timeline *t, const timeline_block *block) {
    return time_at(t, block, block->end - 1U);
}

/* The first block that reaches `time`. Most searches end near the end, so this gallops from there.
 */
static uint32_t seek_block(const timeline *t, int64_t time) {
    const timeline_block *blocks = timeline_blocks(t);
    uint32_t high = t->block_count - 1, step = 1;
    for (; step <= high && last_time(t, &blocks[high - step]) >= time; step *= 2) high -= step;
    uint32_t low = step <= high ? high - step + 1 : 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (last_time(t, &blocks[middle]) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

timeline_cursor timeline_seek(const timeline *t, int64_t time) {
    const int64_t *last = timeline_last(t);
    if (!last || *last < time) return timeline_end(t);
    uint32_t index = seek_block(t, time);
    const timeline_block *block = &timeline_blocks(t)[index];
    uint32_t first = block->head;
    for (uint32_t count = (uint32_t)(block->end - block->head); count > 1; count -= count / 2)
        first += time_at(t, block, first + count / 2 - 1) < time ? count / 2 : 0;
    return (timeline_cursor){index, first - block->head};
}

size_t timeline_count_from(const timeline *t, timeline_cursor from) {
    const timeline_block *blocks = timeline_blocks(t);
    size_t count = 0;
    for (uint32_t i = from.block; i < t->block_count; i++)
        count += (size_t)(blocks[i].end - blocks[i].head);
    return count - from.index;
}

static void free_entries(const timeline_block *block) {
    if (!block->is_lent) held_free(block->entries);
}

static void free_block_list(timeline *t) {
    if (t->has_many) held_free(t->many.blocks - t->many.room_before);
}

/* A block comes or goes by moving those on one side of it: the side that has fewer. */
static bool is_near_front(const timeline *t, uint32_t index) {
    return index < t->block_count / 2;
}

static bool has_room_for_block(const timeline *t, uint32_t index) {
    if (!t->has_many) return t->block_count == 0;
    if (is_near_front(t, index)) return t->many.room_before > 0;
    return t->many.room_before + t->block_count < t->many.capacity;
}

static bool make_room_for_block(timeline *t, uint32_t index) {
    if (has_room_for_block(t, index)) return true;
    uint32_t room_before = t->block_count / 2;
    uint32_t capacity = MAX(room_before + t->block_count * 2, (uint32_t)FEWEST_BLOCKS);
    timeline_block *blocks = held_alloc(capacity * sizeof *blocks);
    if (!blocks) return false;
    memcpy(blocks + room_before, timeline_blocks(t), t->block_count * sizeof *blocks);
    free_block_list(t);
    t->has_many = true;
    t->many.blocks = blocks + room_before;
    t->many.room_before = room_before;
    t->many.capacity = capacity;
    return true;
}

/* Adds an empty block, which the caller must fill. */
static bool add_block(timeline *t, uint32_t index, uint16_t capacity) {
    if (!make_room_for_block(t, index)) return false;
    char *entries = held_alloc((size_t)capacity * t->entry_size);
    if (!entries) return false;
    timeline_block *blocks = timeline_blocks(t);
    if (is_near_front(t, index)) {
        memmove(blocks - 1, blocks, index * sizeof *blocks);
        blocks = --t->many.blocks;
        t->many.room_before--;
    } else if (index < t->block_count) {
        memmove(&blocks[index + 1], &blocks[index], (t->block_count - index) * sizeof *blocks);
    }
    blocks[index] = (timeline_block){.entries = entries, .capacity = capacity};
    t->block_count++;
    return true;
}

static void remove_block(timeline *t, uint32_t index) {
    timeline_block *blocks = timeline_blocks(t);
    free_entries(&blocks[index]);
    if (is_near_front(t, index)) {
        memmove(blocks + 1, blocks, index * sizeof *blocks);
        t->many.blocks++;
        t->many.room_before++;
    } else if (index + 1 < t->block_count) {
        memmove(&blocks[index], &blocks[index + 1], (t->block_count - index - 1) * sizeof *blocks);
    }
    t->block_count--;
}

static void move_to_front(const timeline *t, timeline_block *block) {
    block->end = (uint16_t)(block->end - block->head);
    memmove(block->entries, timeline_entry(t, block, block->head),
            (size_t)block->end * t->entry_size);
    block->head = 0;
}

static bool enlarge(const timeline *t, timeline_block *block) {
    size_t size = (size_t)block->capacity * t->entry_size;
    char *entries = held_resize(block->is_lent ? NULL : block->entries, size * 2);
    if (!entries) return false;
    if (block->is_lent) memcpy(entries, block->entries, size);
    block->entries = entries;
    block->is_lent = false;
    block->capacity *= 2;
    return true;
}

/* Starts a new block after a full one: empty if `at` is the timeline's end, else with its later
 * half. Falling times would otherwise get a block each. */
static bool split(timeline *t, timeline_cursor *at) {
    if (!add_block(t, at->block + 1, BLOCK_ENTRIES)) return false;
    timeline_block *full = &timeline_blocks(t)[at->block], *later = full + 1;
    uint32_t count = (uint32_t)(full->end - full->head);
    bool is_at_end = at->index == count && at->block + 2 == t->block_count;
    uint32_t kept = is_at_end ? count : count / 2;
    later->end = (uint16_t)(count - kept);
    full->end = (uint16_t)(full->head + kept);
    memcpy(later->entries, timeline_entry(t, full, full->end), (size_t)later->end * t->entry_size);
    if (at->index >= kept) *at = (timeline_cursor){at->block + 1, at->index - kept};
    return true;
}

/* Sees that the block of `at` has a free place at its end. */
static bool make_room_for_entry(timeline *t, timeline_cursor *at) {
    if (timeline_is_empty(t)) return add_block(t, 0, 1);
    /* Between two blocks the end of the earlier is the better place: nothing has to move. */
    if (at->index == 0 && timeline_back(t, at)) at->index++;
    timeline_block *block = &timeline_blocks(t)[at->block];
    if (block->end < block->capacity) return true;
    if (block->head > block->capacity / 2) {
        move_to_front(t, block);
        return true;
    }
    return block->capacity < BLOCK_ENTRIES ? enlarge(t, block) : split(t, at);
}

void *timeline_insert(timeline *t, timeline_cursor at, int64_t time, size_t entry_size) {
    t->entry_size = (uint32_t)entry_size;
    if (!make_room_for_entry(t, &at)) return NULL;
    timeline_block *block = &timeline_blocks(t)[at.block];
    size_t place = block->head + at.index, later_count = block->end++ - place;
    int64_t *entry = timeline_entry(t, block, place);
    if (later_count) memmove((char *)entry + entry_size, entry, later_count * entry_size);
    zero_words(entry, entry_size);
    *entry = time;
    return entry;
}

void timeline_remove(timeline *t, timeline_cursor at) {
    timeline_block *block = &timeline_blocks(t)[at.block];
    if (at.index > 0) {
        char *first = timeline_entry(t, block, block->head);
        memmove(first + t->entry_size, first, (size_t)at.index * t->entry_size);
    }
    if (++block->head == block->end) remove_block(t, at.block);
}

void timeline_release(timeline *t) {
    for (uint32_t i = 0; i < t->block_count; i++) free_entries(&timeline_blocks(t)[i]);
    free_block_list(t);
    *t = (timeline){0};
}
