/* database.h - The durable store: RocksDB, shared by threads, each through a session of its own.
 *
 * A session is a named space of keys with one open transaction. What it writes is gathered in
 * memory and becomes permanent, all at once, with a commit. Writes that must reach the database
 * sooner, to be read back or to bound memory, first record what they overwrite. So a session that
 * ends without a commit, by a crash or otherwise, is rolled back when it is next opened.
 * After any failure, a session is good only for closing. */
#pragma once

#include "state/store.h"

typedef struct database database;
typedef struct session session;

/* Opens or creates a data directory, and locks it against other processes. With a NULL path it is
 * a temporary directory, which closing removes and which is never synced or rolled back: to start
 * a session over there, erase it. `memory_limit` is for the whole program, in bytes, or 0 for none.
 */
oriel_status database_open(const char *path, size_t memory_limit, database **out, oriel_error *err);
/* The same for a server on a broker. Its memtables are small, as a log's are: large ones would make
 * its memory creep up for hours. */
oriel_status database_open_for_server(const char *path, database **out, oriel_error *err);
/* For the directory of a server's embedded log, which the other two refuse as it does theirs. */
oriel_status database_open_for_log(const char *path, database **out, oriel_error *err);
void database_close(database *db); /* Accepts NULL. Its sessions must be closed. */

/* Makes every commit so far survive a loss of power. Other threads may commit meanwhile. */
oriel_status database_sync(database *db, oriel_error *err);

/* How much of the memory limit is left for tasks' state, after the database's share; 0 for any. */
size_t database_memory_for_tasks(const database *db);

/* Sets *out to NULL if a session of that name is open already. */
oriel_status session_open(database *db, const char *name, session **out, oriel_error *err);
void session_close(session *s); /* Accepts NULL. */

/* The two stores of a task_storage. Notes are emptied by opening and by session_erase. */
state_store *session_store(session *s);
state_store *session_notes(session *s);

/* With `sync` the commit also survives a loss of power. */
oriel_status session_commit(session *s, bool sync, oriel_error *err);
/* Commits two sessions as one, with no sync. `other` must have erased nothing since its last. */
oriel_status session_commit_with(session *s, session *other, oriel_error *err);

/* Removes the keys that begin with `prefix`, from both stores. It costs little if the commit comes
 * before the next read; otherwise each key must be recorded for a rollback. */
oriel_status session_erase(session *s, slice prefix, oriel_error *err);

/* Removes the store's keys from `from` to before `to`, at once and for good, and gives back the
 * disk that whole files of them take. It is for keys that no commit, old or new, has a use for. */
oriel_status session_drop_range(session *s, slice from, slice to, oriel_error *err);

/* Removes, at once, every session whose name begins with `prefix`. None of them may be open. */
oriel_status database_erase_sessions(database *db, const char *prefix, oriel_error *err);
