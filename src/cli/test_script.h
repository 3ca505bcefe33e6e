/* test_script.h - Takes a test's statements one by one, following RUN SCRIPT into other files. */
#pragma once

#include "runtime/engine.h"

typedef struct script_runner {
    engine *engine;
    /* Gets every statement but RUN SCRIPT. */
    oriel_status (*execute)(void *context, const statement *s, oriel_error *err);
    void *context;
    size_t statement_count; /* So far. */
    int depth;              /* Of RUN SCRIPT. */
} script_runner;

/* Stops at the first failure. Its place is in `script`; if it arose in another file, the message
 * says where. */
oriel_status test_script_run(script_runner *runner, sql_script script, oriel_error *err);
