/* stored_engine.h - Keeps an engine's state in a data directory. */
#pragma once

#include "io/database.h"
#include "runtime/engine.h"

/* Start from zero, or from the resets of `storage`. It must outlast the engine's work. */
typedef struct stored_engine {
    engine_storage storage;
    database *db;
    session *session;
} stored_engine;

/* `path` and `memory_limit` are as for database_open, and `name` is the session's. Close it
 * whatever the status. */
oriel_status stored_engine_open(stored_engine *s, engine *e, const char *path, size_t memory_limit,
                                const char *name, oriel_error *err);
void stored_engine_close(stored_engine *s);

/* Makes the engine's state permanent, with whatever else has been written to the session. */
oriel_status stored_engine_commit(stored_engine *s, engine *e, oriel_error *err);
