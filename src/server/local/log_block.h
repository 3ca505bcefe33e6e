/* log_block.h - The stored form of a topic's records, in the terms of base/wire.h.
 *
 *     block    how many offsets it spans, the time it was appended, and records to its end
 *     record   how many offsets are skipped before it, its time, its key, its value, and a list of
 *              headers, each a key and a value
 *     payload  0 if there is none; else its size plus one, and its bytes
 *
 * A record does not state its offset, so it can be encoded before that is known. */
#pragma once

#include "base/wire.h"
#include "format/record.h"

typedef struct log_block {
    int64_t first, end; /* The offsets that it was appended with. */
    int64_t appended_ms;
    slice records;
} log_block;

void log_block_put(buffer *out, const log_block *block);
/* The block points into `bytes`. */
oriel_status log_block_take(slice bytes, int64_t end, log_block *out, oriel_error *err);

/* A record where it lies. */
typedef struct log_entry {
    int64_t offset;
    record record; /* It lacks its headers, but has their count. */
    slice headers;
    slice bytes; /* All but the count of skipped offsets. */
} log_entry;

/* Walks records. Check `in` afterwards. */
typedef struct log_cursor {
    wire_reader in;
    int64_t next_offset, end;
} log_cursor;

static inline log_cursor log_cursor_over(const log_block *block) {
    return (log_cursor){{.rest = block->records}, block->first, block->end};
}

bool log_cursor_next(log_cursor *cursor, log_entry *out);

/* A copy with its headers, padded for a decoder. Check the arena. */
record log_entry_copy(const log_entry *entry, arena *a);
/* Writes it as the record that comes after those before `next_offset`. */
void log_entry_put(buffer *out, const log_entry *entry, int64_t next_offset);

/* Where one block of a draft ends. */
typedef struct log_cut {
    size_t size, count;
} log_cut;

/* Records that have no offsets yet. A zeroed draft is empty. */
typedef struct log_draft {
    buffer bytes;
    size_t count;
    buffer cuts; /* A log_cut for each block but the last. */
} log_draft;

/* Adds all the records, or none. */
oriel_status log_draft_add(log_draft *draft, const record *records, size_t count, oriel_error *err);
/* Sets *cut to the end of that block. False if there are not so many. */
bool log_draft_cut(const log_draft *draft, size_t index, log_cut *cut);
void log_draft_clear(log_draft *draft);
void log_draft_release(log_draft *draft);
