/* arena.h - Memory that is released all at once. A zeroed arena is empty and ready.
 *
 * A failed allocation returns NULL and also sets `exhausted`, which stays set until the next
 * reset. Code that works row by row can therefore carry on, and its caller checks once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/slice.h"

typedef struct arena_block arena_block;

typedef struct arena {
    arena_block *blocks; /* Newest first. */
    char *next;
    size_t room;
    size_t held_bytes; /* In all its blocks. */
    bool exhausted;
} arena;

enum { ARENA_ALIGNMENT = 8 }; /* `room` is always a multiple of it. */

/* An arena that uses the caller's words before it turns to the heap. */
static inline arena arena_over(uint64_t *words, size_t count) {
    return (arena){.next = (char *)words, .room = count * sizeof *words};
}

bool arena_make_room(arena *a, size_t size);

/* Uninitialised memory, aligned for any scalar up to 8 bytes. Size 0 is allowed. */
static inline void *arena_alloc(arena *a, size_t size) {
    if (UNLIKELY(size >= a->room) && !arena_make_room(a, size)) return NULL;
    void *memory = a->next;
    a->next += ROUND_UP(size, ARENA_ALIGNMENT);
    a->room -= ROUND_UP(size, ARENA_ALIGNMENT);
    return memory;
}

void *arena_array(arena *a, size_t count, size_t item_size);
void *arena_zeroed(arena *a, size_t count, size_t item_size);

/* Makes room for one more item in an array of `count` that only this function has grown. Returns
 * the array, which may have moved, with the new item zeroed. */
void *arena_extend(arena *a, void *items, size_t count, size_t item_size);
/* The same for the array whose pointer is at `place`, which it updates unless it fails. */
bool arena_extend_at(arena *a, void *place, size_t count, size_t item_size);

/* A copy that ends in NUL. */
char *arena_text(arena *a, slice text);
char *arena_printf(arena *a, const char *format, ...) PRINTF_LIKE(2);

/* Whether that address lies in one of its blocks. */
bool arena_holds(const arena *a, const void *address);

/* Forgets every allocation, and keeps some memory for the next use. */
void arena_reset(arena *a);
void arena_release(arena *a);

static inline oriel_status arena_check(const arena *a, oriel_error *err) {
    return a->exhausted ? fail_nomem(err) : ORIEL_OK;
}

#define ARENA_ARRAY(a, type, count) ((type *)arena_array(a, count, sizeof(type)))

/* Points `pointer` at `count` zeroed items, and gives a status: TRY(ALLOCATE(a, node, 1, err)). */
#define ALLOCATE(a, pointer, count, err)                                             \
    (((pointer) = arena_zeroed(a, count, sizeof(__typeof__(*(pointer))))) ? ORIEL_OK \
                                                                          : fail_nomem(err))

/* Adds `item` to the end of `items`, counts it, and gives a status. A failure changes neither, so
 * the owner can still release what the items hold. */
#define APPEND(a, items, count, item, err)                                     \
    (arena_extend_at(a, (void *)&(items), count, sizeof(__typeof__(*(items)))) \
         ? ((items)[(count)++] = (item), ORIEL_OK)                             \
         : fail_nomem(err))
