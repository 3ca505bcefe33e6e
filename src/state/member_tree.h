/* member_tree.h - The aggregate of a set of named members, any of which can be replaced or removed.
 *
 *                 1               Each member's accumulator is a leaf, and each node above is the
 *           2           3         merge of its two children. So a change costs a logarithmic number
 *        4     5     6     7      of merges, and no aggregate has to take anything back.
 *        a     b     c     -
 *
 * The order of merges depends only on the order of the changes. A zeroed tree is empty. */
#pragma once

#include "state/accumulator.h"
#include "state/key_table.h"

typedef struct member_tree {
    key_table names;  /* Of each member's index. */
    size_t **members; /* For each index, its payload there. */
    char *nodes;      /* Twice `capacity` accumulators, from 1. */
    size_t capacity;  /* Of leaves; a power of two. */
} member_tree;

static inline size_t member_tree_count(const member_tree *t) {
    return t->names.count;
}

static inline bool member_tree_has(const member_tree *t, hashed_key name) {
    return key_table_find(&t->names, name) != NULL;
}

/* Of a tree that is not empty. */
static inline const accumulator *member_tree_total(const member_tree *t,
                                                   const accumulator_layout *layout) {
    return (const accumulator *)(t->nodes + layout->size);
}

/* Makes a row of the batch in hand all that the member of that name holds. */
oriel_status member_tree_put(member_tree *t, const accumulator_layout *layout, hashed_key name,
                             const accumulator_row *row, oriel_error *err);
/* The member must be there. */
oriel_status member_tree_remove(member_tree *t, const accumulator_layout *layout, hashed_key name,
                                oriel_error *err);

/* A list of each member's name and accumulator. `t` must be empty to be loaded. */
void member_tree_save(const member_tree *t, const accumulator_layout *layout, buffer *out);
oriel_status member_tree_load(member_tree *t, const accumulator_layout *layout, uint64_t seed,
                              wire_reader *in, arena *scratch, oriel_error *err);

void member_tree_release(member_tree *t, const accumulator_layout *layout);
