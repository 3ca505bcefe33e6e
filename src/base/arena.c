/* arena.c - A bump allocator over a list of blocks that double in size. */
#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A test may give each request a block of its own, so that any can fail and an overrun shows. */
#ifndef ARENA_HAS_EXACT_BLOCKS
#define ARENA_HAS_EXACT_BLOCKS 0
#endif

enum {
    FIRST_BLOCK_BYTES = 4096,
    LARGEST_KEPT_BYTES = 8 << 20, /* Blocks stop doubling here, and a reset frees larger ones. */
};

struct arena_block {
    arena_block *older;
    size_t size;
    char bytes[];
};

static void *exhaust(arena *a) {
    a->exhausted = true;
    return NULL;
}

static bool add_block(arena *a, size_t needed) {
    size_t size = a->blocks ? MIN(a->blocks->size * 2, LARGEST_KEPT_BYTES) : FIRST_BLOCK_BYTES;
    if (needed > size || ARENA_HAS_EXACT_BLOCKS) size = needed;
    arena_block *block = malloc(sizeof *block + size);
    if (!block) return false;
    *block = (arena_block){.older = a->blocks, .size = size};
    a->blocks = block;
    a->next = block->bytes;
    a->room = size;
    a->held_bytes += size;
    return true;
}

bool arena_make_room(arena *a, size_t size) {
    if (a->blocks && size <= a->room) return true;
    if (size <= SIZE_MAX / 2 && add_block(a, ROUND_UP(size, ARENA_ALIGNMENT))) return true;
    return exhaust(a);
}

void *arena_array(arena *a, size_t count, size_t item_size) {
    size_t size;
    return __builtin_mul_overflow(count, item_size, &size) ? exhaust(a) : arena_alloc(a, size);
}

void *arena_zeroed(arena *a, size_t count, size_t item_size) {
    void *memory = arena_array(a, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void *arena_extend(arena *a, void *items, size_t count, size_t item_size) {
    bool full = (count & (count - 1)) == 0; /* The capacity is the next power of two. */
    if (full) {
        void *larger = arena_array(a, count ? count * 2 : 1, item_size);
        if (!larger) return NULL;
        items = count ? memcpy(larger, items, count * item_size) : larger;
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

bool arena_extend_at(arena *a, void *place, size_t count, size_t item_size) {
    void *items;
    memcpy(&items, place, sizeof items);
    items = arena_extend(a, items, count, item_size);
    if (items) memcpy(place, &items, sizeof items);
    return items != NULL;
}

char *arena_text(arena *a, slice text) {
    char *copy = arena_alloc(a, text.size + 1);
    if (!copy) return NULL;
    if (text.size) memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

char *arena_printf(arena *a, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = arena_alloc(a, size);
    if (!text) return NULL;
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

bool arena_holds(const arena *a, const void *address) {
    const arena_block *block = a->blocks;
    while (block && (uintptr_t)address - (uintptr_t)block->bytes >= block->size)
        block = block->older;
    return block != NULL;
}

static void free_blocks(arena_block *block) {
    while (block) {
        arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(arena *a) {
    arena_block *kept = a->blocks;
    if (!kept || kept->size > LARGEST_KEPT_BYTES || ARENA_HAS_EXACT_BLOCKS) {
        arena_release(a);
        return;
    }
    free_blocks(kept->older);
    kept->older = NULL;
    *a = (arena){.blocks = kept, .next = kept->bytes, .room = kept->size, .held_bytes = kept->size};
}

void arena_release(arena *a) {
    free_blocks(a->blocks);
    *a = (arena){0};
}
