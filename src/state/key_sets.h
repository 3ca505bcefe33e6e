/* key_sets.h - For each key, a set of other keys. No set is empty. */
#pragma once

#include "state/shelf.h"

typedef struct key_sets {
    shelf sets; /* Each payload is a key_table whose own payloads are empty. */
} key_sets;

/* As shelf_open. */
void key_sets_open(key_sets *s, keeper *k, char letter);

/* Sets *out to the key's set, or to NULL. */
oriel_status key_sets_find(key_sets *s, hashed_key key, const key_table **out, oriel_error *err);

/* Each does nothing if there is nothing to do. */
oriel_status key_sets_add(key_sets *s, hashed_key key, hashed_key member, oriel_error *err);
oriel_status key_sets_remove(key_sets *s, hashed_key key, hashed_key member, oriel_error *err);
