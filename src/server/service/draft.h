/* draft.h - One request's copy of the definitions, with its own settings and variables. */
#pragma once

#include "base/json.h"
#include "io/registry/trial.h"
#include "server/service/command.h"

typedef struct draft {
    service *service;
    edition *original;
    engine *engine; /* Its arena holds all that the draft gives. */
    bool has_queries;
    const char **deleted_topics; /* By statements that were not for real. */
    size_t deleted_count;
    trial_registry tried;    /* Likewise. */
    pinning_registry pinned; /* By the last that was for real. */
} draft;

/* Both objects may be NULL. Close it whatever the status. */
oriel_status draft_open(draft *self, service *s, const json *properties, const json *variables,
                        oriel_error *err);
/* Copies the definitions anew, and keeps its settings and variables. All that it gave is freed. */
oriel_status draft_renew(draft *self, oriel_error *err);
void draft_close(draft *self); /* Accepts one that is zeroed. */

typedef struct effect {
    outcome outcome;
    const command_status *status; /* If it was a command, and was for real. */
    bool is_redundant;            /* IF NOT EXISTS found it there. */
} effect;

/* Executes a statement in the copy. If it is `for_real` and changes the catalog, it also becomes a
 * command, and has been applied on return. INSERT VALUES only queues its record in the copy. */
oriel_status draft_execute(draft *self, const statement *s, bool for_real, effect *out,
                           oriel_error *err);

static inline const catalog *draft_catalog(const draft *self) {
    return &self->engine->catalog;
}
