/* sweep.h - Plays a scenario undisturbed, and then twice for each of its allocations: with that one
 * failing, and with all failing from that one on.
 *
 * Each run must give the undisturbed transcript, or a start of it and then ORIEL_NOMEM, and must
 * free every block. */
#pragma once

#include "run.h"

typedef struct scenario {
    const char *name;
    void (*play)(run *r, const void *input);
    const void *input;
    bool may_be_refused;    /* Otherwise every call of the undisturbed run must succeed. */
    bool needs_new_process; /* For each run, since what it allocates is kept for the process. */
    /* If set, it follows each run with nothing failing, and must always give one transcript. */
    void (*recover)(run *r, const void *input);
} scenario;

/* Prints each fault and returns how many there were. To save time it passes over an allocation if
 * it has tried one with the same `depth` innermost callers, the allocator's included. It tries them
 * all with EVERY_ONE, or if the environment has ORIEL_EVERY_ALLOCATION. */
size_t sweep(const scenario *scenarios, size_t count, int depth);

enum { EVERY_ONE = 0 };

#ifdef __SANITIZE_ADDRESS__
#define DEPTH(plain, sanitized) (sanitized)
#else
#define DEPTH(plain, sanitized) (plain)
#endif
