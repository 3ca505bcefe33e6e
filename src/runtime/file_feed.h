/* file_feed.h - Feeds an engine's topics from files.
 *
 * The files of one topic are read one after another. Topics are merged by timestamp, as Kafka
 * Streams merges partitions. */
#pragma once

#include "runtime/engine.h"

typedef struct file_input {
    const char *topic;
    const char *path; /* "-" is standard input. */
    /* A reader of that path that has only been peeked at, or NULL. It stays the caller's. */
    struct line_reader *opened;
} file_input;

typedef struct feed_progress {
    uint64_t read_bytes;
    uint64_t total_bytes; /* 0 if unknown. */
    uint64_t step_count;  /* Grows whenever the feed's position moves. */
    bool is_live;         /* Some input is a pipe or is followed: flush what has been written. */
    bool is_idle;         /* There is nothing to read for now. */
} feed_progress;

typedef struct file_feed_options {
    const file_input *inputs;
    size_t input_count;
    size_t thread_count;   /* With the caller's own. */
    size_t block_bytes;    /* Read and decoded at a time; 0 for the default. */
    bool follow;           /* The last file of each topic never ends. */
    bool leaves_last_line; /* Of that file, if it lacks its newline: it is for a later run. */
    bool takes_new_input;  /* A file that is not the one read before is read from its start. */
    /* Called between batches, and several times a second while waiting. May set *stop. */
    oriel_status (*on_progress)(void *context, const feed_progress *progress, bool *stop,
                                oriel_error *err);
    void *context;
} file_feed_options;

typedef struct file_feed file_feed;

/* Restores the engine, and finds the places where its topics' files were left. Moves no record.
 * `options` must outlive the feed. */
oriel_status file_feed_open(engine *e, const file_feed_options *options, file_feed **out,
                            oriel_error *err);
void file_feed_close(file_feed *f); /* Accepts NULL. */

/* Drains the engine, then reads until the files end, the callback stops it or no query is left
 * running. Closes no window. A file with lines but no readable record is ORIEL_BAD_DATA. */
oriel_status file_feed_read(file_feed *f, oriel_error *err);

/* Tells the topics how far their files have been taken, for engine_save. It may be called at any
 * time, and by the callback, unless reading has failed. */
oriel_status file_feed_mark(const file_feed *f, oriel_error *err);

/* Opens, reads and closes a feed. */
oriel_status file_feed_run(engine *e, const file_feed_options *options, oriel_error *err);
