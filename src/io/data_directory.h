/* data_directory.h - The directory around the database: its lock, its format and its last commit.
 *
 *     FORMAT       "Oriel data directory, format 1\n", or "Oriel server directory, format 1\n"
 *     LAST_COMMIT  a commit_mark: its two words, and then their XXH3 as a third
 *     state/       RocksDB's files
 *     registry/    the embedded registry's schemas, which are no business of this file
 *
 * FORMAT is called FORMAT.new until the rest has been made, so a creation that was cut short is
 * never mistaken for damage, nor damage for it. */
#pragma once

#include <limits.h>

#include "base/error.h"
#include "base/slice.h"

enum { DATA_DIRECTORY_FORMAT = 1 };

typedef enum directory_kind {
    DIRECTORY_OF_STATE, /* Its topics are elsewhere: in files, in a program or on Kafka. */
    DIRECTORY_OF_LOG,   /* It holds a server's topics too. */
} directory_kind;

/* How far RocksDB is known to have got. RocksDB takes a log or a manifest that has lost its end for
 * one that a crash cut short, and goes back in time. A mark kept outside tells the two apart. */
typedef struct commit_mark {
    uint64_t sequence;   /* A write with this number or a later one has been synced. */
    uint64_t oldest_log; /* The logs before this one had been turned into tables. */
} commit_mark;

typedef struct data_directory {
    char path[PATH_MAX], state_path[PATH_MAX + sizeof "/state"];
    directory_kind kind;
    int fd, mark_fd;
    bool is_temporary;
    bool is_new; /* It holds no database until data_directory_establish. */
    commit_mark mark;
} data_directory;

/* Creates it if need be, and locks it. With a NULL path it is temporary. Changes nothing in a
 * directory that it refuses. Close it whether or not this succeeds. */
oriel_status data_directory_open(data_directory *d, const char *path, directory_kind kind,
                                 oriel_error *err);
void data_directory_close(data_directory *d);

/* Completes a new directory, once its database has been created. */
oriel_status data_directory_establish(data_directory *d, oriel_error *err);
oriel_status data_directory_set_mark(data_directory *d, commit_mark mark, oriel_error *err);

/* Returns ORIEL_BAD_DATA. */
oriel_status data_directory_fail_damaged(const data_directory *d, const char *cause,
                                         oriel_error *err);
