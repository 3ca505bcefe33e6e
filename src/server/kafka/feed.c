/* feed.c - A list of chunks, in the order of their offsets. */
#include "server/kafka/feed.h"

#include <stdlib.h>

enum {
    MOST_KEPT_BYTES = 8 << 20,
    NEAR_OFFSETS = 4096, /* To read past so many costs less than another reader. */
};

struct feed_chunk {
    arena arena;
    fetched fetched;
    size_t holder_count;
    feed_chunk *next;
};

void feed_chunk_let_go(feed_chunk *c) {
    if (!c || --c->holder_count > 0) return;
    arena_release(&c->arena);
    free(c);
}

void feed_open(feed *f, partition_reader *source, int64_t offset) {
    *f = (feed){.reader = source, .start = offset, .end = offset};
}

static void forget_oldest(feed *f) {
    feed_chunk *c = f->oldest;
    f->oldest = c->next;
    f->start = c->fetched.next_offset;
    f->kept_bytes -= c->arena.held_bytes;
    feed_chunk_let_go(c);
}

void feed_close(feed *f) {
    while (f->oldest) forget_oldest(f);
    feed_chunk_let_go(f->spare);
    partition_reader_close(f->reader);
    *f = (feed){0};
}

bool feed_is_near(const feed *f, int64_t offset) {
    return f->reader && offset >= f->start && offset - f->end <= NEAR_OFFSETS;
}

static int64_t last_offset(const feed_chunk *c) {
    return c->fetched.offsets[c->fetched.count - 1];
}

bool feed_has_records(const feed *f, int64_t offset) {
    return f->oldest && last_offset(f->newest) >= offset;
}

oriel_status feed_fetch(feed *f, bool *has_grown, oriel_error *err) {
    if (!f->spare) f->spare = calloc(1, sizeof *f->spare);
    feed_chunk *c = f->spare;
    if (!c) return fail_nomem(err);
    c->holder_count = 1;
    arena_reset(&c->arena);
    TRY(partition_reader_take(f->reader, &c->arena, &c->fetched, err));
    f->end = c->fetched.next_offset;
    f->is_at_end = c->fetched.is_at_end;
    if (c->fetched.count == 0) return ORIEL_OK;
    *(f->oldest ? &f->newest->next : &f->oldest) = c;
    f->newest = c;
    f->spare = NULL;
    f->kept_bytes += c->arena.held_bytes;
    *has_grown = true;
    return ORIEL_OK;
}

void feed_trim(feed *f, int64_t offset) {
    while (f->oldest && f->oldest != f->newest &&
           (f->oldest->fetched.next_offset <= offset || f->kept_bytes > MOST_KEPT_BYTES))
        forget_oldest(f);
}

feed_chunk *feed_give(feed *f, int64_t offset, fetched *out) {
    *out = (fetched){.next_offset = MAX(offset, f->end), .is_at_end = f->is_at_end};
    feed_chunk *c = f->oldest;
    while (c && last_offset(c) < offset) c = c->next;
    if (!c) return NULL;
    size_t first = 0;
    while (c->fetched.offsets[first] < offset) first++;
    out->records = c->fetched.records + first;
    out->offsets = c->fetched.offsets + first;
    out->count = c->fetched.count - first;
    if (c->next) {
        out->next_offset = c->fetched.next_offset;
        out->is_at_end = false;
    }
    c->holder_count++;
    return c;
}
