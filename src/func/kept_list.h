/* kept_list.h - The values that an aggregate keeps in order. All zeros is an empty list. */
#pragma once

#include "func/kept_value.h"

typedef struct kept_list {
    kept_value *slots; /* The items are the `count` slots from `first`. */
    uint32_t first, count, capacity;
} kept_list;

/* Whether an item of another list goes before one of this list. */
typedef bool kept_precedes(const kept_value *other, const kept_value *own);

static inline kept_value *kept_list_at(const kept_list *list, size_t index) {
    return &list->slots[list->first + index];
}

oriel_status kept_list_insert(kept_list *list, size_t index, value v, uint64_t sequence,
                              oriel_error *err);
/* Drops the first item and appends `v`, in amortised constant time. */
oriel_status kept_list_rotate(kept_list *list, value v, uint64_t sequence, oriel_error *err);
/* Interleaves copies of the items of `other`. Each side keeps its own order. After a failure the
 * list is fit only to be released. */
oriel_status kept_list_merge(kept_list *list, const kept_list *other, kept_precedes *precedes,
                             oriel_error *err);

void kept_list_remove(kept_list *list, size_t index);
void kept_list_keep_first(kept_list *list, size_t count);
void kept_list_keep_last(kept_list *list, size_t count);
/* Leaves one of each run of equal values. */
void kept_list_drop_repeats(kept_list *list);

/* An ARRAY that points into the list, or VALUE_NO_MEMORY. */
value kept_list_to_array(const kept_list *list, arena *a);

/* A count, then for each item its sequence less the one before, signed, and its value. */
void kept_list_save(const kept_list *list, buffer *out);
oriel_status kept_list_load(kept_list *list, const sql_type *type, wire_reader *in, arena *scratch,
                            oriel_error *err);
/* Takes a void pointer, to serve as an aggregate's `release`. */
void kept_list_release(void *state);
