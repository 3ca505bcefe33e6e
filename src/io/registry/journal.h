/* journal.h - Keeps a schema store in the file registry/journal of a data directory.
 *
 *     file    "Oriel schema registry, format 1\n", then an entry for each change
 *     entry   the size of the change as a word, the XXH3 of that word, the change, and its XXH3
 *     change  as schema_wire.h has it
 *
 * An entry is synced before its change takes effect. So a crash can only cut the last one short,
 * and then nobody has heard of it. Anything else that fails a checksum is damage. */
#pragma once

#include "format/schema_store.h"

typedef struct journal journal;

/* Fills an empty store, and from then on records its changes. It creates the file if need be, and
 * locks it against other processes. Close it whatever the status. */
oriel_status journal_open(const char *data_dir, schema_store *store, journal **out,
                          oriel_error *err);
void journal_close(journal *j); /* Accepts NULL. */
