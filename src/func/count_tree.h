/* count_tree.h - How often each 64-bit key has come, in order of key. All zeros is an empty tree.
 *
 * Adding, removing and finding the key of a rank take logarithmic time. A copy takes constant time,
 * since trees share whatever neither has changed; those that share belong to one thread and one
 * meter. A change that fails leaves a tree that is sound and can be released. */
#pragma once

#include "base/wire.h"

typedef struct count_node count_node;

typedef struct count_tree {
    count_node *root;
    uint64_t total; /* Of all the counts. */
    size_t key_count;
} count_tree;

/* `count` is not 0. */
oriel_status count_tree_add(count_tree *t, int64_t key, uint64_t count, oriel_error *err);
oriel_status count_tree_add_all(count_tree *t, const count_tree *other, oriel_error *err);
bool count_tree_has(const count_tree *t, int64_t key);
/* Takes back one arrival of a key that the tree has. */
oriel_status count_tree_remove(count_tree *t, int64_t key, oriel_error *err);

/* The key at a place in the rising order of all arrivals, from 0 to below the total. */
int64_t count_tree_key_at(const count_tree *t, uint64_t rank);

/* The caller releases the copy. */
count_tree count_tree_copy(const count_tree *t);
void count_tree_release(count_tree *t);

/* A list of a key and its unsigned count. The first key is signed, and each later one is an
 * unsigned step up from the last. `t` must be empty to be loaded. */
void count_tree_save(const count_tree *t, buffer *out);
oriel_status count_tree_load(count_tree *t, wire_reader *in, oriel_error *err);
