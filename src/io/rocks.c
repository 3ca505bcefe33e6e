/* rocks.c - RocksDB's reads and writes, with our slices and our way to fail. */
#include "io/rocks.h"

#include <errno.h>

static bool mentions(const char *complaint, int cause) {
    return strstr(complaint, strerror(cause)) != NULL;
}

static oriel_status explain(const data_directory *d, const char *complaint, const char *verb,
                            oriel_error *err) {
    static const int lacks_of_room[] = {ENOSPC, EDQUOT, EFBIG};
    for (size_t i = 0; i < LENGTH(lacks_of_room); i++)
        if (mentions(complaint, lacks_of_room[i]))
            return fail(err, ORIEL_IO, "cannot write to the data directory %s: %s", d->path,
                        strerror(lacks_of_room[i]));
    if (strstr(complaint, "Corruption") || strstr(complaint, "NotFound") ||
        mentions(complaint, ENOENT))
        return data_directory_fail_damaged(d, complaint, err);
    return fail(err, ORIEL_IO, "cannot %s the data directory %s: %s", verb, d->path, complaint);
}

oriel_status rocks_check(const database *db, char *complaint, const char *verb, oriel_error *err) {
    if (!complaint) return ORIEL_OK;
    oriel_status status = explain(&db->directory, complaint, verb, err);
    rocksdb_free(complaint);
    return status;
}

commit_mark rocks_mark(rocksdb_t *rocks) {
    commit_mark mark = {.sequence = rocksdb_get_latest_sequence_number(rocks)};
    rocksdb_property_int(rocks, "rocksdb.min-log-number-to-keep", &mark.oldest_log);
    return mark;
}

oriel_status rocks_get(database *db, slice key, buffer *out, bool *found, oriel_error *err) {
    char *complaint = NULL;
    rocksdb_pinnableslice_t *pinned =
        rocksdb_get_pinned(db->rocks, db->reading, key.data, key.size, &complaint);
    *found = pinned != NULL;
    if (!pinned) return rocks_check(db, complaint, "read", err);
    slice bytes;
    bytes.data = rocksdb_pinnableslice_value(pinned, &bytes.size);
    buffer_append(out, bytes);
    rocksdb_pinnableslice_destroy(pinned);
    return buffer_check(out, err);
}

/* The least key after all those that begin with `prefix`. No key begins with 0xFF. */
static oriel_status key_after(slice prefix, buffer *out, oriel_error *err) {
    while (prefix.size && prefix.data[prefix.size - 1] == '\xFF') prefix.size--;
    buffer_append(out, prefix.size ? prefix : slice_of("\xFE"));
    TRY(buffer_check(out, err));
    ((unsigned char *)out->data)[out->size - 1]++;
    return ORIEL_OK;
}

static oriel_status visit_each(database *db, rocksdb_iterator_t *cursor, store_visit_fn *visit,
                               void *context, oriel_error *err) {
    for (bool stop = false; rocksdb_iter_valid(cursor); rocksdb_iter_next(cursor)) {
        slice key, bytes;
        key.data = rocksdb_iter_key(cursor, &key.size);
        bytes.data = rocksdb_iter_value(cursor, &bytes.size);
        TRY(visit(context, key, bytes, &stop, err));
        if (stop) return ORIEL_OK;
    }
    char *complaint = NULL;
    rocksdb_iter_get_error(cursor, &complaint);
    return rocks_check(db, complaint, "read", err);
}

oriel_status rocks_scan(database *db, slice prefix, slice from, store_visit_fn *visit,
                        void *context, oriel_error *err) {
    buffer end = {0};
    TRY(key_after(prefix, &end, err));
    rocksdb_readoptions_t *options = rocksdb_readoptions_create();
    rocksdb_readoptions_set_iterate_upper_bound(options, end.data, end.size);
    rocksdb_iterator_t *cursor = rocksdb_create_iterator(db->rocks, options);
    rocksdb_iter_seek(cursor, from.data, from.size);
    oriel_status status = visit_each(db, cursor, visit, context, err);
    rocksdb_iter_destroy(cursor);
    rocksdb_readoptions_destroy(options);
    buffer_release(&end);
    return status;
}

oriel_status rocks_add_erasure(rocksdb_writebatch_t *batch, slice prefix, oriel_error *err) {
    buffer end = {0};
    TRY(key_after(prefix, &end, err));
    rocksdb_writebatch_delete_range(batch, prefix.data, prefix.size, end.data, end.size);
    buffer_release(&end);
    return ORIEL_OK;
}

static oriel_status note_presence(void *context, UNUSED slice key, UNUSED slice bytes, bool *stop,
                                  UNUSED oriel_error *err) {
    *(bool *)context = *stop = true;
    return ORIEL_OK;
}

/* A removed range slows every read until it is compacted away, so it pays to look first. */
oriel_status rocks_erase(database *db, slice prefix, write_safety safety, oriel_error *err) {
    bool has_keys = false;
    TRY(rocks_scan(db, prefix, prefix, note_presence, &has_keys, err));
    if (!has_keys) return ORIEL_OK;
    rocksdb_writebatch_t *batch = rocksdb_writebatch_create();
    oriel_status status = rocks_add_erasure(batch, prefix, err);
    if (status == ORIEL_OK) status = rocks_write(db, batch, safety, err);
    rocksdb_writebatch_destroy(batch);
    return status;
}

static oriel_status raise_mark(database *db, commit_mark mark, oriel_error *err) {
    pthread_mutex_lock(&db->lock);
    oriel_status status = mark.sequence > db->directory.mark.sequence
                              ? data_directory_set_mark(&db->directory, mark, err)
                              : ORIEL_OK;
    pthread_mutex_unlock(&db->lock);
    return status;
}

static oriel_status write_batch(database *db, rocksdb_writebatch_t *batch, write_safety safety,
                                oriel_error *err) {
    char *complaint = NULL;
    pthread_rwlock_rdlock(&db->write_gate);
    rocksdb_write(db->rocks, db->writing[safety], batch, &complaint);
    if (complaint) db->has_failed_write = true;
    pthread_rwlock_unlock(&db->write_gate);
    rocksdb_writebatch_clear(batch);
    return rocks_check(db, complaint, "write to", err);
}

oriel_status rocks_write(database *db, rocksdb_writebatch_t *batch, write_safety safety,
                         oriel_error *err) {
    if (rocksdb_writebatch_count(batch) == 0) return ORIEL_OK;
    if (db->directory.is_temporary) safety = WRITE_UNLOGGED;
    if (safety != WRITE_SYNCED) return write_batch(db, batch, safety, err);
    /* Taken first, since by the end the latest write may be another thread's, and not synced. */
    commit_mark mark = rocks_mark(db->rocks);
    mark.sequence++;
    TRY(write_batch(db, batch, safety, err));
    return raise_mark(db, mark, err);
}

/* A RocksDB with assertions, as Debian's is, aborts if it is asked to sync a log that it failed to
 * write. So this waits for the writes under way. It cannot hold later ones off, or they would all
 * wait for the disk. */
static oriel_status check_writes(database *db, oriel_error *err) {
    pthread_rwlock_wrlock(&db->write_gate);
    pthread_rwlock_unlock(&db->write_gate);
    if (!db->has_failed_write) return ORIEL_OK;
    return fail(err, ORIEL_IO, "cannot sync the data directory %s after a failed write",
                db->directory.path);
}

oriel_status database_sync(database *db, oriel_error *err) {
    if (db->directory.is_temporary) return ORIEL_OK;
    commit_mark mark = rocks_mark(db->rocks);
    TRY(check_writes(db, err));
    char *complaint = NULL;
    rocksdb_flush_wal(db->rocks, true, &complaint);
    TRY(rocks_check(db, complaint, "write to", err));
    return raise_mark(db, mark, err);
}

/* Files go outside the order of the log, so the removal is synced first. RocksDB would take a file
 * that ends with the last key it is given, and that one is to stay. */
oriel_status rocks_drop_range(database *db, slice from, slice to, oriel_error *err) {
    rocksdb_writebatch_t *batch = rocksdb_writebatch_create();
    rocksdb_writebatch_delete_range(batch, from.data, from.size, to.data, to.size);
    oriel_status status = rocks_write(db, batch, WRITE_SYNCED, err);
    rocksdb_writebatch_destroy(batch);
    TRY(status);
    char *complaint = NULL;
    rocksdb_delete_file_in_range(db->rocks, from.data, from.size, to.data, to.size - 1, &complaint);
    return rocks_check(db, complaint, "write to", err);
}
