/* read_ahead.h - Reads and decodes chunks on spare threads, and hands them over in order.
 *
 * The caller's thread joins in whenever the chunk that it wants is not ready, so with no spare
 * thread it simply does all the work, one chunk at a time. */
#pragma once

#include "runtime/file_source.h"

typedef struct read_ahead read_ahead;

/* `thread_count` includes the caller's. The sources must outlive the result. */
oriel_status read_ahead_new(file_source *sources, size_t source_count, size_t thread_count,
                            read_ahead **out, oriel_error *err);
void read_ahead_free(read_ahead *r); /* Accepts NULL. */

/* A source's oldest chunk. NULL if a live input has nothing for now; until the next call no thread
 * touches that source, so the caller may wait on it. */
chunk *read_ahead_peek(read_ahead *r, size_t source);

/* Gives that chunk back to be used again. */
void read_ahead_pop(read_ahead *r, size_t source);
