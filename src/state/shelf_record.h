/* shelf_record.h - One key's state as records. For use inside this folder.
 *
 *     prefix letter name                  parts, generation, deadline, and the first of the body
 *     prefix '+' letter number name       each further part of the body
 *
 * Parts keep a record small enough for any changelog. Those of successive saves take turns between
 * two sets of numbers, and the first record goes last, so that a save that is cut off leaves the
 * previous one whole even in a store that is not atomic. */
#pragma once

#include "state/shelf_storage.h"

typedef struct shelf_record {
    unsigned parts, generation;
    deadline deadline;
    slice body; /* Its first part. */
} shelf_record;

oriel_status shelf_record_write(shelf *s, void *payload, oriel_error *err);

/* `entry` says what is stored. */
oriel_status shelf_record_remove(shelf *s, slice name, const key_entry *entry, oriel_error *err);

oriel_status shelf_record_parse(slice bytes, shelf_record *out, oriel_error *err);

/* The record lasts until the keeper's next one. Its `parts` is 0 if there is none. */
oriel_status shelf_record_read(shelf *s, slice name, shelf_record *out, oriel_error *err);

/* Fills a new payload. */
oriel_status shelf_record_load(shelf *s, const shelf_record *r, void *payload, oriel_error *err);
