/* log_reader.c - A reader that is at the end of its topic when that grows gets a place in the tail,
 * and goes on from there without the database. If the tail grows too long it is dropped, and those
 * that still needed it read blocks until they have caught up again. */
#include "server/local/log_reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_TAKEN_RECORDS = 1024,
    MOST_TAKEN_BYTES = 256 << 10,
    MOST_TAIL_BYTES = 1 << 20,
    KEPT_TAIL_BYTES = 64 << 10,
};

#define NO_PLACE SIZE_MAX

struct log_reader {
    partition_reader base;
    log_reader *next; /* Of the same topic. */
    embedded_log *log;
    log_topic *topic;
    int64_t position;
    size_t tail_place; /* Where the record at `position` is in the tail, or NO_PLACE. */
    gap_listener listener;
    char topic_name[];
};

static bool needs_tail(const log_reader *r) {
    return r->tail_place < r->topic->tail.size;
}

static void drop_tail(log_topic *t) {
    for (log_reader *r = t->readers; r; r = r->next) r->tail_place = NO_PLACE;
    if (t->tail.capacity > KEPT_TAIL_BYTES || t->tail.exhausted) buffer_release(&t->tail);
    t->tail.size = 0;
}

static void drop_tail_if_read(log_topic *t) {
    for (const log_reader *r = t->readers; r; r = r->next)
        if (needs_tail(r)) return;
    drop_tail(t);
}

void log_readers_offer(log_topic *t, slice records) {
    drop_tail_if_read(t);
    if (t->tail.size + records.size > MOST_TAIL_BYTES) drop_tail(t);
    if (records.size > MOST_TAIL_BYTES) return;
    bool is_wanted = t->tail.size > 0;
    for (log_reader *r = t->readers; r; r = r->next) {
        if (r->position != t->end) continue;
        r->tail_place = t->tail.size;
        is_wanted = true;
    }
    if (is_wanted) buffer_append(&t->tail, records);
    if (t->tail.exhausted) drop_tail(t);
}

void log_readers_orphan(log_topic *t) {
    for (log_reader *r = t->readers; r; r = r->next) r->topic = NULL;
}

/* One call of `take`. */
typedef struct taking {
    log_reader *reader;
    arena *arena;
    fetched *out;
    size_t most_count, taken_bytes;
} taking;

static bool is_full(const taking *t) {
    return t->out->count == t->most_count || t->taken_bytes >= MOST_TAKEN_BYTES;
}

static oriel_status take_records(taking *t, log_cursor *cursor, oriel_error *err) {
    fetched *out = t->out;
    for (log_entry entry; !is_full(t) && log_cursor_next(cursor, &entry);) {
        if (entry.offset < t->reader->position) continue;
        out->records[out->count] = log_entry_copy(&entry, t->arena);
        out->offsets[out->count++] = entry.offset;
        t->taken_bytes += entry.bytes.size;
        t->reader->position = entry.offset + 1;
    }
    TRY(wire_check(&cursor->in, err));
    return arena_check(t->arena, err);
}

static oriel_status take_from_tail(taking *t, oriel_error *err) {
    log_reader *r = t->reader;
    const buffer *tail = &r->topic->tail;
    log_block rest = {.first = r->position,
                      .end = r->topic->end,
                      .records = slice_skip(buffer_slice(tail), r->tail_place)};
    log_cursor cursor = log_cursor_over(&rest);
    TRY(take_records(t, &cursor, err));
    r->tail_place = tail->size - cursor.in.rest.size;
    if (!needs_tail(r) && tail->capacity > KEPT_TAIL_BYTES) drop_tail_if_read(r->topic);
    return ORIEL_OK;
}

static oriel_status take_block(void *context, const log_block *block, bool *stop,
                               oriel_error *err) {
    log_cursor cursor = log_cursor_over(block);
    TRY(take_records(context, &cursor, err));
    *stop = is_full(context);
    return ORIEL_OK;
}

/* Compaction may have left nothing after the last record. */
static oriel_status take_from_blocks(taking *t, oriel_error *err) {
    log_reader *r = t->reader;
    TRY(log_scan(r->log, r->topic, r->position, take_block, t, err));
    if (!is_full(t)) r->position = r->topic->end;
    return ORIEL_OK;
}

static void skip_expired(log_reader *r) {
    oriel_error warning;
    error_set(&warning, NO_POS,
              "offsets %" PRId64 " to %" PRId64
              " of topic %s passed its retention before they could be read",
              r->position, r->topic->start - 1, r->topic_name);
    r->position = r->topic->start;
    r->tail_place = NO_PLACE;
    r->listener.warn(r->listener.context, warning.message);
}

static oriel_status take_some(log_reader *r, arena *a, fetched *out, oriel_error *err) {
    size_t most_count = (size_t)MIN(r->topic->end - r->position, MOST_TAKEN_RECORDS);
    out->records = ARENA_ARRAY(a, record, most_count);
    out->offsets = ARENA_ARRAY(a, int64_t, most_count);
    TRY(arena_check(a, err));
    taking t = {.reader = r, .arena = a, .out = out, .most_count = most_count};
    return needs_tail(r) ? take_from_tail(&t, err) : take_from_blocks(&t, err);
}

static oriel_status take(partition_reader *self, arena *a, fetched *out, oriel_error *err) {
    log_reader *r = (log_reader *)self;
    *out = (fetched){.next_offset = r->position};
    TRY(log_check(r->log, err));
    if (!r->topic) return fail(err, ORIEL_FAILED, "topic %s has been deleted", r->topic_name);
    if (r->position < r->topic->start) skip_expired(r);
    if (r->position < r->topic->end) TRY(take_some(r, a, out, err));
    out->next_offset = r->position;
    out->is_at_end = r->position == r->topic->end && !r->topic->expects_more;
    return ORIEL_OK;
}

static void close_reader(partition_reader *self) {
    log_reader *r = (log_reader *)self;
    if (r->topic) {
        log_reader **link = &r->topic->readers;
        while (*link != r) link = &(*link)->next;
        *link = r->next;
        drop_tail_if_read(r->topic);
    }
    free(r);
}

oriel_status log_reader_open(embedded_log *log, log_topic *t, int64_t offset, gap_listener listener,
                             partition_reader **out, oriel_error *err) {
    if (offset > t->end)
        return fail(err, ORIEL_FAILED,
                    "topic %s ends at offset %" PRId64 ", so it cannot be read from %" PRId64,
                    t->name, t->end, offset);
    size_t name_size = strlen(t->name) + 1;
    log_reader *r = malloc(sizeof *r + name_size);
    if (!r) return fail_nomem(err);
    *r = (log_reader){.base = {take, close_reader},
                      .next = t->readers,
                      .log = log,
                      .topic = t,
                      .position = offset,
                      .tail_place = NO_PLACE,
                      .listener = listener};
    memcpy(r->topic_name, t->name, name_size);
    t->readers = r;
    *out = &r->base;
    return ORIEL_OK;
}

void log_reader_set_listener(partition_reader *reader, gap_listener listener) {
    ((log_reader *)reader)->listener = listener;
}

const log_topic *log_reader_topic(const partition_reader *reader) {
    return ((const log_reader *)reader)->topic;
}
