/* buffer.c - Growth of a buffer. The capacity always exceeds the size, which leaves room for NUL.
 */
#include "base/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Up to this size a buffer grows by just what it needs, so that a test can fail any append. */
#ifndef BUFFER_EXACT_BYTES
#define BUFFER_EXACT_BYTES 0
#endif

enum { SMALLEST_CAPACITY = 32 };

static char *move_to_capacity(const buffer *b, size_t capacity) {
    if (!b->arena) return realloc(b->data, capacity);
    char *data = arena_alloc(b->arena, capacity);
    if (data && b->size) memcpy(data, b->data, b->size);
    return data;
}

char *buffer_grow(buffer *b, size_t more) {
    size_t needed = b->size + more + 1;
    size_t least = needed > BUFFER_EXACT_BYTES ? MAX(b->capacity * 2, SMALLEST_CAPACITY) : 1;
    size_t capacity = MAX(needed, least);
    char *data = b->exhausted || more > SIZE_MAX / 4 ? NULL : move_to_capacity(b, capacity);
    if (!data) {
        b->exhausted = true;
        return NULL;
    }
    b->data = data;
    b->capacity = capacity;
    return data + b->size;
}

void buffer_repeat(buffer *b, char c, size_t count) {
    char *end = buffer_reserve(b, count);
    if (!end) return;
    memset(end, c, count);
    b->size += count;
}

void buffer_printf(buffer *b, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *end = buffer_reserve(b, size);
    if (!end) return;
    va_start(args, format);
    vsnprintf(end, size + 1, format, args);
    va_end(args);
    b->size += size;
}

const char *buffer_text(buffer *b) {
    if (!b->data) return "";
    b->data[b->size] = '\0';
    return b->data;
}

void buffer_release(buffer *b) {
    if (!b->arena) free(b->data);
    *b = buffer_in(b->arena);
}
