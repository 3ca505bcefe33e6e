/* member_tree.c - Keeps the members packed at the left of a complete binary tree. */
#include "state/member_tree.h"

#include "base/held.h"

static accumulator *node_at(const member_tree *t, const accumulator_layout *layout, size_t node) {
    return (accumulator *)(t->nodes + node * layout->size);
}

static accumulator *leaf_at(const member_tree *t, const accumulator_layout *layout, size_t index) {
    return node_at(t, layout, t->capacity + index);
}

static oriel_status merge_children(member_tree *t, const accumulator_layout *layout, size_t node,
                                   oriel_error *err) {
    accumulator *total = node_at(t, layout, node);
    accumulator_clear(layout, total);
    TRY(accumulator_copy(layout, total, node_at(t, layout, 2 * node), err));
    return accumulator_merge(layout, total, node_at(t, layout, 2 * node + 1), err);
}

static oriel_status merge_above(member_tree *t, const accumulator_layout *layout, size_t index,
                                oriel_error *err) {
    for (size_t node = (t->capacity + index) / 2; node > 0; node /= 2)
        TRY(merge_children(t, layout, node, err));
    return ORIEL_OK;
}

static oriel_status merge_all(member_tree *t, const accumulator_layout *layout, oriel_error *err) {
    for (size_t node = t->capacity; node-- > 1;) TRY(merge_children(t, layout, node, err));
    return ORIEL_OK;
}

/* Leaves the nodes above the leaves empty. */
static oriel_status grow(member_tree *t, const accumulator_layout *layout, oriel_error *err) {
    size_t capacity = MAX(2 * t->capacity, 1);
    size_t **members = held_resize((void *)t->members, capacity * sizeof *members);
    if (members) t->members = members;
    char *nodes = members ? held_zeroed(2 * capacity, layout->size) : NULL;
    if (!nodes) return fail_nomem(err);
    for (size_t node = 1; node < t->capacity; node++)
        accumulator_release(layout, node_at(t, layout, node));
    if (t->capacity)
        memcpy(nodes + capacity * layout->size, leaf_at(t, layout, 0), t->capacity * layout->size);
    held_free(t->nodes);
    t->nodes = nodes;
    t->capacity = capacity;
    return ORIEL_OK;
}

static oriel_status add_member(member_tree *t, const accumulator_layout *layout, hashed_key name,
                               size_t **out, oriel_error *err) {
    size_t index = member_tree_count(t);
    if (index == t->capacity) TRY(grow(t, layout, err));
    *out = key_table_add(&t->names, name, sizeof(uint64_t));
    if (!*out) return fail_nomem(err);
    **out = index;
    t->members[index] = *out;
    return ORIEL_OK;
}

oriel_status member_tree_put(member_tree *t, const accumulator_layout *layout, hashed_key name,
                             const accumulator_row *row, oriel_error *err) {
    size_t *member = key_table_find(&t->names, name), capacity = t->capacity;
    if (!member) TRY(add_member(t, layout, name, &member, err));
    accumulator *leaf = leaf_at(t, layout, *member);
    accumulator_clear(layout, leaf);
    TRY(accumulator_add(layout, leaf, row, err));
    return t->capacity > capacity ? merge_all(t, layout, err)
                                  : merge_above(t, layout, *member, err);
}

/* The last member moves into the gap. */
oriel_status member_tree_remove(member_tree *t, const accumulator_layout *layout, hashed_key name,
                                oriel_error *err) {
    size_t *member = key_table_find(&t->names, name);
    size_t gap = *member, last = member_tree_count(t) - 1;
    accumulator_release(layout, leaf_at(t, layout, gap));
    memmove(leaf_at(t, layout, gap), leaf_at(t, layout, last), layout->size);
    memset(leaf_at(t, layout, last), 0, layout->size);
    t->members[gap] = t->members[last];
    *t->members[gap] = gap;
    key_table_remove(&t->names, member);
    TRY(merge_above(t, layout, gap, err));
    return merge_above(t, layout, last, err);
}

void member_tree_save(const member_tree *t, const accumulator_layout *layout, buffer *out) {
    wire_put_unsigned(out, member_tree_count(t));
    for (size_t i = 0; i < member_tree_count(t); i++) {
        wire_put_bytes(out, key_of(t->members[i]).bytes);
        accumulator_save(layout, leaf_at(t, layout, i), out);
    }
}

oriel_status member_tree_load(member_tree *t, const accumulator_layout *layout, uint64_t seed,
                              wire_reader *in, arena *scratch, oriel_error *err) {
    for (size_t count = wire_take_count(in); count > 0; count--) {
        hashed_key name = key_hashed(wire_take_bytes(in), seed);
        size_t *member;
        if (member_tree_has(t, name)) wire_reject(in);
        TRY(wire_check(in, err));
        TRY(add_member(t, layout, name, &member, err));
        TRY(accumulator_load(layout, leaf_at(t, layout, *member), in, scratch, err));
    }
    return merge_all(t, layout, err);
}

void member_tree_release(member_tree *t, const accumulator_layout *layout) {
    for (size_t node = 1; node < 2 * t->capacity; node++)
        accumulator_release(layout, node_at(t, layout, node));
    held_free(t->nodes);
    held_free((void *)t->members);
    key_table_release(&t->names);
}
