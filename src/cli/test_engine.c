/* test_engine.c - Pairs an engine with a memory store. */
#include "cli/test_engine.h"

#include "state/memory_store.h"

oriel_status test_engine_new(engine_options options, engine_storage *storage, engine **out,
                             oriel_error *err) {
    storage->store = memory_store_new();
    if (!storage->store) return fail_nomem(err);
    options.storage = storage;
    options.has_manual_clock = true;
    if (storage->restores_often) options.batch_rows = 1; /* A round is then one record. */
    return engine_new(&options, out, err);
}

void test_engine_free(engine *e, engine_storage *storage) {
    engine_free(e);
    memory_store_free(storage->store);
}
