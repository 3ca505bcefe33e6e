/* database.c - Opens RocksDB in a data directory, having first made sure that nothing is missing.
 */
#include <stdlib.h>

#include "io/rocks.h"

/* An ordinary opening rewrites the log and the manifest, and so would make damage permanent. */
static oriel_status check_intact(database *db, const rocksdb_options_t *options, oriel_error *err) {
    const data_directory *d = &db->directory;
    char *complaint = NULL;
    rocksdb_t *rocks = rocksdb_open_for_read_only(options, d->state_path, false, &complaint);
    TRY(rocks_check(db, complaint, "open", err));
    commit_mark found = rocks_mark(rocks);
    rocksdb_close(rocks);
    if (found.sequence >= d->mark.sequence && found.oldest_log >= d->mark.oldest_log)
        return ORIEL_OK;
    return data_directory_fail_damaged(d, "some of what was committed is missing", err);
}

static oriel_status open_with(database *db, rocksdb_options_t *options, oriel_error *err) {
    data_directory *d = &db->directory;
    if (!d->is_new) TRY(check_intact(db, options, err));
    char *complaint = NULL;
    rocksdb_options_set_create_if_missing(options, d->is_new);
    db->rocks = rocksdb_open(options, d->state_path, &complaint);
    TRY(rocks_check(db, complaint, "open", err));
    return d->is_new ? data_directory_establish(d, err) : ORIEL_OK;
}

static oriel_status start(database *db, const char *path, directory_kind kind, oriel_error *err) {
    TRY(data_directory_open(&db->directory, path, kind, err));
    rocksdb_options_t *options;
    TRY(rocks_options_new(db, &options, err));
    oriel_status status = open_with(db, options, err);
    rocksdb_options_destroy(options);
    return status;
}

typedef struct database_tuning {
    size_t memory_limit;
    bool is_in_server;
} database_tuning;

static oriel_status open_kind(const char *path, directory_kind kind, database_tuning tuning,
                              database **out, oriel_error *err) {
    *out = NULL;
    database *db = calloc(1, sizeof *db);
    if (!db) return fail_nomem(err);
    db->memory_limit = tuning.memory_limit;
    db->is_in_server = tuning.is_in_server;
    pthread_mutex_init(&db->lock, NULL);
    pthread_rwlock_init(&db->write_gate, NULL);
    db->reading = rocksdb_readoptions_create();
    for (size_t i = 0; i < WRITE_SAFETIES; i++) db->writing[i] = rocksdb_writeoptions_create();
    rocksdb_writeoptions_disable_WAL(db->writing[WRITE_UNLOGGED], true);
    rocksdb_writeoptions_set_sync(db->writing[WRITE_SYNCED], true);
    oriel_status status = start(db, path, kind, err);
    if (status == ORIEL_OK)
        *out = db;
    else
        database_close(db);
    return status;
}

oriel_status database_open(const char *path, size_t memory_limit, database **out,
                           oriel_error *err) {
    return open_kind(path, DIRECTORY_OF_STATE, (database_tuning){.memory_limit = memory_limit}, out,
                     err);
}

oriel_status database_open_for_server(const char *path, database **out, oriel_error *err) {
    return open_kind(path, DIRECTORY_OF_STATE, (database_tuning){.is_in_server = true}, out, err);
}

oriel_status database_open_for_log(const char *path, database **out, oriel_error *err) {
    return open_kind(path, DIRECTORY_OF_LOG, (database_tuning){.is_in_server = true}, out, err);
}

void database_close(database *db) {
    if (!db) return;
    if (db->rocks) rocksdb_close(db->rocks);
    for (size_t i = 0; i < WRITE_SAFETIES; i++) rocksdb_writeoptions_destroy(db->writing[i]);
    rocksdb_readoptions_destroy(db->reading);
    data_directory_close(&db->directory);
    pthread_rwlock_destroy(&db->write_gate);
    pthread_mutex_destroy(&db->lock);
    free(db);
}

oriel_status database_erase_sessions(database *db, const char *prefix, oriel_error *err) {
    return rocks_erase(db, slice_of(prefix), WRITE_SYNCED, err);
}
