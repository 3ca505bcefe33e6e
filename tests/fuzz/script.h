/* script.h - For the targets that need a query of their own. */
#pragma once

#include "fuzz.h"
#include "runtime/engine.h"

/* Every statement must succeed. Returns the query that the last one started, or NULL. */
static inline query *execute_script(engine *e, slice text) {
    oriel_error err;
    outcome last = {0};
    for (sql_script script = sql_script_of(text);;) {
        const statement *s;
        REQUIRE_OK(engine_parse(e, &script, &s, &err));
        if (!s) return last.started;
        REQUIRE_OK(engine_execute(e, s, &last, &err));
    }
}
