/* file_cursor.h - How far the engine has got in one topic's files: it counts lines and records,
 * reports the unreadable ones in order, and hands runs of lines to the topic. A "line" here is
 * one of a chunk's records, which in some dialects may be more or less than a line of text. */
#pragma once

#include "runtime/file_warnings.h"
#include "runtime/read_ahead.h"

typedef struct file_cursor {
    engine *engine;
    file_source *source;
    read_ahead *ahead;
    size_t number; /* Of the source, in `ahead`. */
    file_warnings warnings;

    chunk *chunk; /* Has lines left; NULL while there is none. */
    size_t first; /* The lines from here to `next` are taken, but not yet published. */
    size_t next;
    size_t stop;         /* The next line that has a problem to report, or the chunk's end. */
    size_t *rows_before; /* For each reader, how many of its rows are published. */
    bool is_timeless_table;
    bool has_ended;
    bool is_live;
    int64_t starved_since_ms; /* 0 while it has lines. */
    uint64_t read_bytes;
    uint64_t chunk_count; /* That it has left behind. */

    const input_file *file; /* Of the last chunk. */
    file_place *place;      /* In that file. Its text and its lines are those before this chunk. */
} file_cursor;

/* Makes `next` a line that can be taken, if the input has one for now. Otherwise `chunk` is NULL.
 */
oriel_status file_cursor_fill(file_cursor *cursor, oriel_error *err);

/* The time by which the next line is merged with other topics'. A table with no times of its own
 * comes first, whole, since it is there to be looked up. */
static inline int64_t file_cursor_time_ms(const file_cursor *cursor) {
    return cursor->is_timeless_table ? INT64_MIN
                                     : cursor->chunk->results->rows.times_ms[cursor->next];
}

/* Takes the next line. False if no more can be taken before the next file_cursor_fill. */
static inline bool file_cursor_take(file_cursor *cursor) {
    cursor->chunk->results->rows.causes[cursor->next++] = cursor->engine->next_cause++;
    return cursor->next < cursor->stop;
}

/* Takes as many as can be, up to `most`. */
static inline void file_cursor_take_many(file_cursor *cursor, size_t most) {
    size_t count = MIN(cursor->stop - cursor->next, most);
    uint64_t *causes = cursor->chunk->results->rows.causes + cursor->next;
    uint64_t first_cause = cursor->engine->next_cause;
    for (size_t i = 0; i < count; i++) causes[i] = first_cause + i;
    cursor->next += count;
    cursor->engine->next_cause += count;
}

/* Gives the topic the lines that were taken. */
oriel_status file_cursor_publish(file_cursor *cursor, oriel_error *err);

/* Between rounds: makes the topic's position that of the next line. */
oriel_status file_cursor_mark(const file_cursor *cursor, oriel_error *err);
