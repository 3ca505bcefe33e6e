/* failing_heap.c - What the linker puts in the place of the allocator's functions. */
#include "failing_heap.h"

#include <errno.h>
#include <execinfo.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PATHS = 1 << 20 };

static struct {
    failure planned;
    bool is_paused, is_overlooked;
    size_t allocation_count;
    long live_blocks;
    void *callers[MAX_CALLERS];
    int caller_count;
} heap;

static struct {
    bool *is_new;
    int depth;
    uint64_t paths[MAX_PATHS]; /* A set of hashes of callers. */
} survey;

void heap_plan(failure planned) {
    heap.planned = planned;
    heap.is_paused = false;
    heap.allocation_count = 0;
}

void heap_survey(int depth, bool is_new[MAX_ALLOCATIONS]) {
    survey.is_new = is_new;
    survey.depth = depth;
}

void heap_overlook(bool is_overlooked) {
    heap.is_overlooked = is_overlooked;
}

void heap_pause(void) {
    heap.is_paused = true;
    survey.is_new = NULL;
}

size_t heap_allocation_count(void) {
    return heap.allocation_count;
}

long heap_live_blocks(void) {
    return heap.live_blocks;
}

void heap_print_failure(void) {
    backtrace_symbols_fd(heap.callers, heap.caller_count, STDERR_FILENO);
}

static bool has_new_callers(void) {
    void *callers[MAX_CALLERS];
    int count = backtrace(callers, survey.depth);
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) hash = (hash + (uintptr_t)callers[i]) * 0x9E3779B97F4A7C15;
    size_t slot = (hash >> 32) % MAX_PATHS;
    while (survey.paths[slot] && survey.paths[slot] != hash) slot = (slot + 1) % MAX_PATHS;
    bool is_new = survey.paths[slot] == 0;
    survey.paths[slot] = hash;
    return is_new;
}

static bool refuses(void) {
    if (heap.is_paused || heap.is_overlooked) return false;
    size_t number = ++heap.allocation_count;
    if (number == MAX_ALLOCATIONS) abort();
    if (survey.is_new) survey.is_new[number] = survey.depth == 0 || has_new_callers();
    if (heap.planned.number == 0 || number < heap.planned.number) return false;
    if (number > heap.planned.number && !heap.planned.lasts) return false;
    if (number == heap.planned.number) heap.caller_count = backtrace(heap.callers, MAX_CALLERS);
    errno = ENOMEM;
    return true;
}

static void *counted(void *block) {
    heap.live_blocks += block != NULL;
    return block;
}

/* The linker chooses these names.
 * NOLINTBEGIN(clang-diagnostic-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
char *__real_strdup(const char *text);
char *__real_strndup(const char *text, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
    return refuses() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return refuses() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    if (!block) return __wrap_malloc(size);
    return refuses() ? NULL : __real_realloc(block, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return refuses() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

char *__wrap_strdup(const char *text) {
    return refuses() ? NULL : counted(__real_strdup(text));
}

char *__wrap_strndup(const char *text, size_t size) {
    return refuses() ? NULL : counted(__real_strndup(text, size));
}

void __wrap_free(void *block) {
    heap.live_blocks -= block != NULL;
    __real_free(block);
}

/* With one seed for hashing and RANDOM, an allocation has the same number in every run. */
int __wrap_getentropy(void *bytes, size_t size) {
    memset(bytes, 7, size);
    return 0;
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */
