/* file_source.h - One topic's files, read in chunks and decoded for that topic's readers.
 *
 * Chunks are read by one thread at a time, in order. Any thread may then decode one. */
#pragma once

#include "format/line_decoder.h"
#include "io/line_reader.h"
#include "runtime/topology.h"

/* One file, or one life of a log that is rotated. Immutable once a chunk of lines refers to it. */
typedef struct input_file {
    const char *path;
    bool is_live;
    const line_layout **layouts; /* For each reader. NULL until a line that is not blank is seen. */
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
    size_t skipped_lines; /* Blank ones and a header, just before `text`. */
    int64_t time_ms;      /* For lines that have no time of their own. */
    uint64_t read_bytes;  /* Of all the topic's files, up to here. */
    buffer block;
    slice text;

    size_t line_count;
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
    size_t path_count;
    size_t block_bytes;
    cpu_features cpu;
    bool follow;

    size_t next_path;
    line_reader *lines;
    input_file *file;
    uint64_t finished_bytes;
    arena arena;
} file_source;

void file_source_read(file_source *source, chunk *c);
void file_source_decode(const file_source *source, chunk *c);

void chunk_release(const file_source *source, chunk *c);
void file_source_release(file_source *source);
