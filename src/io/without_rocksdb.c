/* without_rocksdb.c - Stands in for the durable store in a build that leaves RocksDB out.
 *
 * No database ever opens, so the other functions are here only to be linked. */
#include "io/database.h"

static oriel_status refuse(oriel_error *err) {
    return fail(err, ORIEL_MISUSE,
                "this Oriel was built without RocksDB, which a data directory or a memory limit "
                "needs; build it with -DORIEL_WITH_ROCKSDB=ON");
}

oriel_status database_open(UNUSED const char *path, UNUSED size_t memory_limit, database **out,
                           oriel_error *err) {
    *out = NULL;
    return refuse(err);
}

oriel_status database_open_for_server(const char *path, database **out, oriel_error *err) {
    return database_open(path, 0, out, err);
}

oriel_status database_open_for_log(const char *path, database **out, oriel_error *err) {
    return database_open(path, 0, out, err);
}

void database_close(UNUSED database *db) {
}

oriel_status database_sync(UNUSED database *db, oriel_error *err) {
    return refuse(err);
}

size_t database_memory_for_tasks(UNUSED const database *db) {
    return 0;
}

oriel_status database_erase_sessions(UNUSED database *db, UNUSED const char *prefix,
                                     oriel_error *err) {
    return refuse(err);
}

oriel_status session_open(UNUSED database *db, UNUSED const char *name, session **out,
                          oriel_error *err) {
    *out = NULL;
    return refuse(err);
}

void session_close(UNUSED session *s) {
}

state_store *session_store(UNUSED session *s) {
    return NULL;
}

state_store *session_notes(UNUSED session *s) {
    return NULL;
}

oriel_status session_commit(UNUSED session *s, UNUSED bool sync, oriel_error *err) {
    return refuse(err);
}

oriel_status session_erase(UNUSED session *s, UNUSED slice prefix, oriel_error *err) {
    return refuse(err);
}

oriel_status session_commit_with(UNUSED session *s, UNUSED session *other, oriel_error *err) {
    return refuse(err);
}

oriel_status session_drop_range(UNUSED session *s, UNUSED slice from, UNUSED slice to,
                                oriel_error *err) {
    return refuse(err);
}
