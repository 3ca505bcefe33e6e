/* rocks.h - The inside of a database, for the files that make it up.
 *
 * All sessions share one column family. A key is the session's name, a NUL, one of the letters
 * below, and then the key proper. */
#pragma once

#include <pthread.h>
#include <rocksdb/c.h>
#include <stdatomic.h>

#include "io/data_directory.h"
#include "io/database.h"

enum { SPACE_NOTES = 'n', SPACE_STORE = 's', SPACE_UNDO = 'u' };

typedef enum write_safety {
    WRITE_UNLOGGED,
    WRITE_LOGGED,
    WRITE_SYNCED,
    WRITE_SAFETIES
} write_safety;

struct database {
    data_directory directory;
    size_t memory_limit;
    bool is_in_server;
    rocksdb_t *rocks;
    rocksdb_readoptions_t *reading;
    rocksdb_writeoptions_t *writing[WRITE_SAFETIES];
    pthread_rwlock_t write_gate; /* Each write shares it. */
    atomic_bool has_failed_write;
    pthread_mutex_t lock; /* Guards `sessions` and the directory's mark. */
    session *sessions;    /* Those that are open. */
};

/* rocks_options.c */

/* The caller owns *out. */
oriel_status rocks_options_new(const database *db, rocksdb_options_t **out, oriel_error *err);
/* The size at which a batch is written without waiting for the commit. */
size_t rocks_batch_limit_bytes(size_t memory_limit);

/* rocks.c */

/* Turns what RocksDB said, if anything, into a failure, and frees it. */
oriel_status rocks_check(const database *db, char *complaint, const char *verb, oriel_error *err);
commit_mark rocks_mark(rocksdb_t *rocks);

/* These are as a state_store's, on whole keys. */
oriel_status rocks_get(database *db, slice key, buffer *out, bool *found, oriel_error *err);
oriel_status rocks_scan(database *db, slice prefix, slice from, store_visit_fn *visit,
                        void *context, oriel_error *err);

/* Adds to the batch the removal of every key that begins with `prefix`. */
oriel_status rocks_add_erasure(rocksdb_writebatch_t *batch, slice prefix, oriel_error *err);
/* Removes them at once, if there are any. */
oriel_status rocks_erase(database *db, slice prefix, write_safety safety, oriel_error *err);
/* As session_drop_range. */
oriel_status rocks_drop_range(database *db, slice from, slice to, oriel_error *err);

/* Writes the batch atomically, and empties it. */
oriel_status rocks_write(database *db, rocksdb_writebatch_t *batch, write_safety safety,
                         oriel_error *err);
