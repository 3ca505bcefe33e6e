/* names.h - What people call the records and keys that an observer hears of. Both may hold any
 * bytes. */
#pragma once

#include "cli/run.h"

/* Start from the first member. */
typedef struct namer {
    const run *run;
    bool needs_folders; /* Two of the files have one name. */
    arena scratch;
} namer;

void namer_open(namer *n);
void namer_release(namer *n);

/* During a round, appends the file and line of the record of that cause, or of its INSERT VALUES.
 * Appends nothing if the cause is the end of the input. */
void append_record_name(buffer *out, const namer *n, uint64_t cause);

/* The values of an observation's key with commas between them, valid until the next call. */
oriel_status name_key(namer *n, const plan_node *node, slice key, slice *out, oriel_error *err);
