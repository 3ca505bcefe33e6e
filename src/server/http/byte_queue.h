/* byte_queue.h - A buffer that is also taken from at the front. A zeroed one is empty. */
#pragma once

#include "base/buffer.h"

enum { BUFFER_KEPT_BYTES = 256 << 10 };

typedef struct byte_queue {
    buffer bytes; /* Append to this. */
    size_t taken;
} byte_queue;

/* Keeps the memory for the next use, unless a burst has made it large. */
static inline void buffer_recycle(buffer *b) {
    b->size = 0;
    if (b->capacity > BUFFER_KEPT_BYTES && !b->exhausted) buffer_release(b);
}

static inline size_t byte_queue_size(const byte_queue *q) {
    return q->bytes.size - q->taken;
}

static inline slice byte_queue_slice(const byte_queue *q) {
    return slice_skip(buffer_slice(&q->bytes), q->taken);
}

/* What is left moves only once it is the smaller part, so a byte costs constant time. */
static inline void byte_queue_drop(byte_queue *q, size_t count) {
    q->taken += count;
    slice rest = byte_queue_slice(q);
    if (rest.size > q->taken) return;
    q->taken = 0;
    if (rest.size == 0) {
        buffer_recycle(&q->bytes);
    } else {
        memmove(q->bytes.data, rest.data, rest.size);
        q->bytes.size = rest.size;
    }
}
