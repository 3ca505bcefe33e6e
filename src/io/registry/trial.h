/* trial.h - A registry that reads another and never changes it, but sees its own changes.
 *
 * What is added gets an id from the top of the range, where no registry gives any. Any thread may
 * read it while one changes it. */
#pragma once

#include "io/registry/link.h"

typedef struct trial_registry {
    schema_registry base;
    registry_link *link;
    arena *arena;
    const struct trial_change *_Atomic newest;
} trial_registry;

/* It borrows both, and needs no closing. */
void trial_registry_init(trial_registry *t, registry_link *link, arena *a);
