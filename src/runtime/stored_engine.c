/* stored_engine.c - Joins an engine to a session of the database. */
#include "runtime/stored_engine.h"

static oriel_status erase_keys(void *s, slice prefix, oriel_error *err) {
    return session_erase(s, prefix, err);
}

oriel_status stored_engine_open(stored_engine *s, engine *e, const char *path, size_t memory_limit,
                                const char *name, oriel_error *err) {
    TRY(database_open(path, memory_limit, &s->db, err));
    TRY(session_open(s->db, name, &s->session, err));
    s->storage.store = session_store(s->session);
    s->storage.notes = session_notes(s->session);
    s->storage.memory_limit = database_memory_for_tasks(s->db);
    s->storage.erase = erase_keys;
    s->storage.context = s->session;
    engine_use_storage(e, &s->storage);
    return ORIEL_OK;
}

void stored_engine_close(stored_engine *s) {
    session_close(s->session);
    database_close(s->db);
    s->session = NULL;
    s->db = NULL;
}

oriel_status stored_engine_commit(stored_engine *s, engine *e, oriel_error *err) {
    TRY(engine_save(e, err));
    return session_commit(s->session, true, err);
}
