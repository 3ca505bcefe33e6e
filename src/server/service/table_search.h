/* table_search.h - Takes the rows that a pull query wants from a table's view, a few at a time.
 * The view may change in between: a row that is there throughout is given once. */
#pragma once

#include "server/service/pull_plan.h"
#include "server/service/runner.h"

/* Start from the first three members. */
typedef struct table_search {
    const schema *table;
    pull_scope scope; /* In a scan, its keys are those that were found last. */
    row_sink sink;

    uint64_t cursor; /* Of a scan. */
    size_t next_key;
    size_t given_count;    /* Of that key's windows, by the last look-up. */
    int64_t last_start_ms; /* Of the last of them. */
    arena found_keys, scratch;
} table_search;

/* Gives the sink a bounded number of rows, perhaps none. It must not be done. */
oriel_status table_search_step(table_search *s, runner *view, oriel_error *err);
bool table_search_is_done(const table_search *s);
void table_search_release(table_search *s);
