/* buffer.h - Bytes that grow at the end. A zeroed buffer is empty and lives on the heap.
 *
 * After a failed allocation `exhausted` stays set and the contents are incomplete, so a writer
 * appends freely and checks once. */
#pragma once

#include "base/arena.h"

typedef struct buffer {
    char *data;
    size_t size, capacity;
    arena *arena; /* If set, the bytes live there and need no release. */
    bool exhausted;
} buffer;

static inline buffer buffer_in(arena *a) {
    return (buffer){.arena = a};
}

char *buffer_grow(buffer *b, size_t more);

/* Room for `more` bytes at the end, or NULL. The caller adds what it wrote to `size`. */
static inline char *buffer_reserve(buffer *b, size_t more) {
    return LIKELY(b->capacity - b->size > more) ? b->data + b->size : buffer_grow(b, more);
}

static inline void buffer_append(buffer *b, slice bytes) {
    char *end = buffer_reserve(b, bytes.size);
    if (!end || bytes.size == 0) return;
    memcpy(end, bytes.data, bytes.size);
    b->size += bytes.size;
}

static inline void buffer_append_text(buffer *b, const char *text) {
    buffer_append(b, slice_of(text));
}

static inline void buffer_append_char(buffer *b, char c) {
    char *end = buffer_reserve(b, 1);
    if (!end) return;
    *end = c;
    b->size++;
}

void buffer_repeat(buffer *b, char c, size_t count);
void buffer_printf(buffer *b, const char *format, ...) PRINTF_LIKE(2);

/* The contents; `data` is never NULL. Valid until the buffer next changes. */
static inline slice buffer_slice(const buffer *b) {
    return (slice){b->data ? b->data : "", b->size};
}

/* The contents followed by NUL, for messages. Valid until the buffer next changes. */
const char *buffer_text(buffer *b);

static inline oriel_status buffer_check(const buffer *b, oriel_error *err) {
    return b->exhausted ? fail_nomem(err) : ORIEL_OK;
}

void buffer_release(buffer *b);
