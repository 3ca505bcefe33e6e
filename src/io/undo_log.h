/* undo_log.h - What a transaction has overwritten, kept in the database until it commits.
 *
 * A record's key is the log's prefix and a word that counts down, so that the newest comes first.
 * Its value is a list of: the key as bytes, 1 and the old value as bytes, or 0 if it had none. */
#pragma once

#include "io/rocks.h"

typedef struct undo_log {
    database *db;
    buffer key;     /* The prefix, and room for a number. */
    buffer planned; /* The keys and prefixes that are about to change. */
    buffer record, old_bytes;
    rocksdb_writebatch_t *batch;
    uint64_t first_number, next_number; /* Of the records of this transaction. */
} undo_log;

/* Rolls back what the log under `prefix` holds. Release it whether or not this succeeds. */
oriel_status undo_log_open(undo_log *log, database *db, slice prefix, oriel_error *err);
void undo_log_release(undo_log *log); /* Accepts a zeroed log. */

/* Notes that a key will change, or all those that begin with it. This costs little. */
oriel_status undo_log_plan(undo_log *log, slice key, bool is_prefix, oriel_error *err);

/* Records what the planned keys hold now. They may then be written before the commit. */
oriel_status undo_log_record(undo_log *log, oriel_error *err);

/* Adds the removal of the records to the batch that commits the transaction. */
oriel_status undo_log_discard(undo_log *log, rocksdb_writebatch_t *commit, oriel_error *err);
