/* file_source.h - One topic's files, read in chunks and decoded for that topic's readers.
 *
 * Chunks are read by one thread at a time, in order. Any thread may then decode one. */
#pragma once

#include "format/line_decoder.h"
#include "format/record_list.h"
#include "io/line_reader.h"
#include "runtime/file_place.h"
#include "runtime/topology.h"

/* One file, or one life of a log that is rotated. Immutable once a chunk of lines refers to it. */
typedef struct input_file {
    const char *path;
    size_t index; /* Of the source's path that it is, or was rotated from. */
    bool is_live, is_rotated;
    bool is_resumed; /* Its first chunk follows the source's place of that index. */
    uint64_t size_bytes;
    int64_t time_ms;             /* For lines that have no time of their own, unless it is live. */
    file_dialect dialect;        /* Set with the layouts. */
    const line_layout **layouts; /* For each reader. NULL until the top of the file is known. */
} input_file;

typedef enum chunk_kind {
    CHUNK_NOT_YET,
    CHUNK_LINES,
    CHUNK_TOO_LONG, /* One line that was passed over. */
    CHUNK_FILE_END,
    CHUNK_ROTATED, /* The end of one life of a followed log. */
    CHUNK_END,
    CHUNK_FAILED,
} chunk_kind;

typedef struct chunk {
    chunk_kind kind;
    oriel_status status; /* With `error`, of a chunk that failed. */
    oriel_error error;
    const input_file *file;
    bool is_first;        /* Of its file's chunks of lines. */
    size_t skipped_lines; /* Of the top of the file, just before `text`. */
    int64_t time_ms;      /* For lines that have no time of their own. */
    uint64_t read_bytes;  /* Of all the topic's files, up to here. */
    buffer block;
    uint64_t block_start, block_end; /* As in line_reader_info, like the next. */
    bool has_left_line;
    slice text;

    record_list records;
    decoded *results; /* For each reader. */
    arena scratch;
    line_decoder **decoders; /* Kept from use to use, for as long as they fit the file. */
    const input_file *decoders_file;
} chunk;

typedef struct file_source {
    topic *topic;
    reader **readers; /* Those that are used. */
    size_t reader_count;
    const char **paths;
    line_reader **opened; /* For each path, as in file_input. */
    size_t path_count;
    size_t block_bytes;
    cpu_features cpu;
    bool follow, leaves_last_line, takes_new_input; /* As in file_feed_options. */

    file_place *places; /* For each path that is begun. They belong to the engine's thread. */
    size_t place_count;

    size_t path_index;          /* Of the file that is open, or is to be opened next. */
    const char **rotated_paths; /* Earlier lives of that file, which are to be read before it. */
    size_t rotated_count;
    bool has_given_lines; /* Of this file. */
    size_t top_bytes;     /* That are yet to be passed before its first record. */
    line_reader *lines;
    input_file *file;
    uint64_t finished_bytes;
    arena arena;
} file_source;

/* Call this first: it opens the file that holds the topic's position, if there is one. Fails if
 * the files are not those that were read before. */
oriel_status file_source_resume(file_source *source, oriel_error *err);

/* Opens the current path, or else an earlier life of it. */
oriel_status file_source_open(file_source *source, const char *rotated_path, oriel_error *err);
/* Closes the file that is open, if any, and stays at its path. */
void file_source_drop(file_source *source);
/* Closes it, and goes on to the next. */
void file_source_close(file_source *source);

/* When more of a file's top may come. */
typedef enum top_wait { WAIT_NONE, WAIT_IN_THIS_RUN, WAIT_FOR_LATER_RUN } top_wait;

/* Gives the open file its layouts, if what comes next in it is enough to tell. If it is not, and
 * more may come, sets *wait. With a NULL `wait`, what is there has to do. */
oriel_status file_source_find_layouts(file_source *source, top_wait *wait, oriel_error *err);

void file_source_read(file_source *source, chunk *c);
void file_source_decode(const file_source *source, chunk *c);

void chunk_release(const file_source *source, chunk *c);
void file_source_release(file_source *source);
