/* shelf_storage.h - A shelf's side of the store. For use inside this folder. */
#pragma once

#include "state/shelf.h"

/* The bytes that tell a key from the shelf's others: its window's start, if any, and the key. They
 * last until the keeper's next name. Check its `name` afterwards. */
slice shelf_name(const shelf *s, int64_t start_ms, slice key);

static inline slice shelf_name_of(const shelf *s, const void *payload) {
    int64_t start_ms = s->class->is_windowed ? *(const int64_t *)payload : 0;
    return shelf_name(s, start_ms, key_of(payload).bytes);
}

/* Adds a zeroed payload that is not touched. */
oriel_status shelf_add_untouched(shelf *s, shelf_window *window, hashed_key key, void **out,
                                 oriel_error *err);

/* Frees every key that is awake. */
void shelf_empty(shelf *s);
void shelf_release(shelf *s);

/* As the keeper's functions of these names. */
oriel_status shelf_restore(shelf *s, oriel_error *err);
oriel_status shelf_save(shelf *s, oriel_error *err);
oriel_status shelf_evict(shelf *s, oriel_error *err);
