/* memory_store.h - A store that lives in memory, for state that need only outlast its task. */
#pragma once

#include "state/store.h"

/* NULL when out of memory. */
state_store *memory_store_new(void);
void memory_store_free(state_store *store); /* Accepts NULL. */
