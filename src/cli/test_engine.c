/* test_engine.c - Pairs an engine with a memory store and a memory registry. */
#include "cli/test_engine.h"

#include "format/memory_registry.h"
#include "state/memory_store.h"

oriel_status test_engine_new(engine_options options, engine_storage *storage, engine **out,
                             oriel_error *err) {
    storage->store = memory_store_new();
    if (!storage->store) return fail_nomem(err);
    options.storage = storage;
    options.has_manual_clock = true;
    if (storage->restores_often) options.batch_rows = 1; /* A round is then one record. */
    TRY(memory_registry_new(&options.registry, err));
    oriel_status status = engine_new(&options, out, err);
    if (status != ORIEL_OK) memory_registry_free(options.registry);
    return status;
}

void test_engine_free(engine *e, engine_storage *storage) {
    schema_registry *registry = e ? engine_catalog(e)->registry : NULL;
    engine_free(e);
    memory_registry_free(registry);
    memory_store_free(storage->store);
}
