/* kept_set.h - The distinct values that an aggregate keeps, each with how often it came.
 *
 * All zeros is an empty set. NULL is a value like any other. Adding and removing take constant
 * time, and no order that shows depends on a hash. */
#pragma once

#include "func/kept_value.h"

typedef struct kept_member {
    kept_value kept; /* With the sequence of its first arrival. */
    int64_t count;
    uint32_t hash;
    uint32_t next; /* In its bucket, as an index plus 1; 0 ends the chain. */
} kept_member;

typedef struct kept_set {
    kept_member *members; /* `capacity` of them, and then as many buckets. */
    uint32_t count, capacity;
    bool is_shuffled; /* After a merge, only the sequences tell the members' order. */
} kept_set;

/* Each of these ignores a new value once the set has `limit` members. */
oriel_status kept_set_add(kept_set *set, value v, uint64_t sequence, size_t limit,
                          oriel_error *err);
/* Adds the members of `later` as though they came after all of this set's. */
oriel_status kept_set_append(kept_set *set, const kept_set *later, size_t limit, oriel_error *err);

/* Adds the members of `other`, as though each came when its sequence says. */
oriel_status kept_set_merge(kept_set *set, const kept_set *other, oriel_error *err);
/* Takes back one arrival of `v`, if the set has it. The last one takes the member with it. */
void kept_set_remove(kept_set *set, value v);

/* The members in order of first arrival, valid until the set changes. NULL when out of memory. */
const kept_member *kept_set_in_order(const kept_set *set, arena *a);

/* Whether it is shuffled, a count, then each member's sequence, count and value. */
void kept_set_save(const kept_set *set, buffer *out);
oriel_status kept_set_load(kept_set *set, const sql_type *type, wire_reader *in, arena *scratch,
                           oriel_error *err);
/* For a set with no NULL, whose order does not matter: a list of each member's count and value. */
void kept_set_save_counts(const kept_set *set, buffer *out);
oriel_status kept_set_load_counts(kept_set *set, const sql_type *type, wire_reader *in,
                                  arena *scratch, oriel_error *err);
/* Takes a void pointer, to serve as an aggregate's `release`. */
void kept_set_release(void *state);
