/* ledger.h - The stored records that say what an engine was running, and how far it had got.
 *
 * Their keys begin with "e". A task's keys begin with "q" and its entry's number, as an unsigned. A
 * query that starts afresh gets a new number, so its old keys can wait for the next save to be
 * removed. */
#pragma once

#include "exec/task.h"

typedef struct engine engine;

typedef struct ledger_entry {
    const char *name;
    const char *topics; /* Those that it reads, as a message would list them. */
    uint64_t number;
    uint64_t rows_out;
    task_counts counts;
    int64_t heard_ms; /* As in its pacer. */
    int64_t given_ms; /* The latest task_given_ms. */
    bool is_closed;   /* It has windows, and engine_finish closed them. */
    bool is_dropped;
} ledger_entry;

typedef struct ledger {
    ledger_entry **entries;
    size_t entry_count;
    uint64_t next_number;
    bool is_read, was_found;
} ledger;

/* These also cover the engine's counts and what its topics remember. */
oriel_status ledger_read(engine *e, oriel_error *err);
oriel_status ledger_write(const engine *e, oriel_error *err);

/* By a name in any letter case. NULL if there is none, or it is dropped. */
ledger_entry *ledger_find(const ledger *l, const char *name);
oriel_status ledger_add(engine *e, const char *name, const char *topics, ledger_entry **out,
                        oriel_error *err);
/* Lives in the engine's arena. */
oriel_status ledger_prefix(engine *e, const ledger_entry *entry, slice *out, oriel_error *err);
