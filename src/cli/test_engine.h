/* test_engine.h - An engine that stores its state in memory, so that CREATE OR REPLACE does in a
 * test what it does with a data directory. It has a memory registry of its own. */
#pragma once

#include "runtime/engine.h"

/* Puts a new store in `storage`, which must outlive the engine. Free both even after a failure. */
oriel_status test_engine_new(engine_options options, engine_storage *storage, engine **out,
                             oriel_error *err);
void test_engine_free(engine *e, engine_storage *storage);
