/* count_tree.c - A B-tree that counts what lies under each slot, and copies shared nodes on write.
 *
 *     branch            [ - :5 | 40:3 ]            the least key allowed below : the sum below
 *                         /        \
 *     leaves   [ 7:1 | 12:4 ]    [ 40:2 | 95:1 ]   a key : its count
 *
 * A branch's first key means nothing. A change makes each node on its path writable on the way
 * down and corrects the counts on the way up, so running out of memory changes no count. Nodes are
 * never joined: one shrinks as it empties, and goes with its last slot. */
#include "func/count_tree.h"

#include <assert.h>

#include "base/held.h"

enum { MOST_SLOTS = 32 };

typedef struct slot {
    int64_t key;
    uint64_t count;
    count_node *child; /* NULL in a leaf. */
} slot;

struct count_node {
    uint32_t owners; /* The trees and branches that point here. */
    uint8_t size, capacity;
    bool is_leaf;
    slot slots[];
};

/* Has room for another slot, unless it has MOST_SLOTS. NULL when out of memory. */
static count_node *node_new(bool is_leaf, const slot *slots, size_t size) {
    size_t capacity = MIN(size + size / 2 + 1, MOST_SLOTS);
    count_node *node = held_alloc(sizeof *node + capacity * sizeof(slot));
    if (!node) return NULL;
    node->owners = 1;
    node->size = (uint8_t)size;
    node->capacity = (uint8_t)capacity;
    node->is_leaf = is_leaf;
    for (size_t i = 0; i < size; i++) node->slots[i] = slots[i];
    return node;
}

static void node_release(count_node *node) {
    if (!node || --node->owners > 0) return;
    for (size_t i = 0; !node->is_leaf && i < node->size; i++) node_release(node->slots[i].child);
    held_free(node);
}

static bool needs_resizing(const count_node *node) {
    bool must_grow = node->size == node->capacity && node->capacity < MOST_SLOTS;
    return must_grow || node->size < node->capacity / 3;
}

/* Leaves at `link` a node that has no other owner, and has room as a new one does. */
static oriel_status make_writable(count_node **link, oriel_error *err) {
    count_node *node = *link;
    if (node->owners == 1 && !needs_resizing(node)) return ORIEL_OK;
    count_node *copy = node_new(node->is_leaf, node->slots, node->size);
    if (!copy) return fail_nomem(err);
    for (size_t i = 0; !copy->is_leaf && i < copy->size; i++) copy->slots[i].child->owners++;
    node_release(node);
    *link = copy;
    return ORIEL_OK;
}

/* The last slot whose key is at most `key`, or else the first. */
static size_t place_of(const count_node *node, int64_t key) {
    size_t place = 0;
    for (size_t span = node->size; span > 1; span -= span / 2) {
        size_t probe = place + span / 2;
        place = node->slots[probe].key <= key ? probe : place;
    }
    return place;
}

static void insert_slot(count_node *node, size_t place, slot inserted) {
    assert(node->size < node->capacity);
    memmove(&node->slots[place + 1], &node->slots[place], (node->size - place) * sizeof(slot));
    node->slots[place] = inserted;
    node->size++;
}

static void delete_slot(count_node *node, size_t place) {
    node_release(node->slots[place].child);
    node->size--;
    memmove(&node->slots[place], &node->slots[place + 1], (node->size - place) * sizeof(slot));
}

/* Moves the upper half of a full child to a new one beside it. Both nodes must be writable. */
static oriel_status split_child(count_node *branch, size_t place, oriel_error *err) {
    enum { HALF = MOST_SLOTS / 2 };
    count_node *lower = branch->slots[place].child;
    count_node *upper = node_new(lower->is_leaf, &lower->slots[HALF], HALF);
    if (!upper) return fail_nomem(err);
    lower->size = HALF;
    uint64_t moved = 0;
    for (size_t i = 0; i < HALF; i++) moved += upper->slots[i].count;
    branch->slots[place].count -= moved;
    insert_slot(branch, place + 1, (slot){upper->slots[0].key, moved, upper});
    return ORIEL_OK;
}

static void add_to_leaf(count_tree *t, count_node *leaf, slot arrival) {
    size_t place = place_of(leaf, arrival.key);
    if (leaf->size > 0 && leaf->slots[place].key == arrival.key) {
        leaf->slots[place].count += arrival.count;
        return;
    }
    bool goes_after = leaf->size > 0 && leaf->slots[place].key < arrival.key;
    insert_slot(leaf, place + goes_after, arrival);
    t->key_count++;
}

/* `node` is writable and not full. */
static oriel_status add_under(count_tree *t, count_node *node, slot arrival, oriel_error *err) {
    if (node->is_leaf) {
        add_to_leaf(t, node, arrival);
        return ORIEL_OK;
    }
    size_t place = place_of(node, arrival.key);
    TRY(make_writable(&node->slots[place].child, err));
    if (node->slots[place].child->size == MOST_SLOTS) {
        TRY(split_child(node, place, err));
        place = place_of(node, arrival.key);
    }
    TRY(add_under(t, node->slots[place].child, arrival, err));
    node->slots[place].count += arrival.count;
    return ORIEL_OK;
}

/* Leaves a root that is writable and not full. A full one becomes the only child of the next. */
static oriel_status prepare_root(count_tree *t, oriel_error *err) {
    if (t->root && t->root->size < MOST_SLOTS) return make_writable(&t->root, err);
    slot only = {.count = t->total, .child = t->root};
    count_node *root = t->root ? node_new(false, &only, 1) : node_new(true, NULL, 0);
    if (!root) return fail_nomem(err);
    t->root = root;
    return ORIEL_OK;
}

oriel_status count_tree_add(count_tree *t, int64_t key, uint64_t count, oriel_error *err) {
    TRY(prepare_root(t, err));
    TRY(add_under(t, t->root, (slot){.key = key, .count = count}, err));
    t->total += count;
    return ORIEL_OK;
}

static oriel_status add_keys_of(count_tree *t, const count_node *node, oriel_error *err) {
    for (const slot *s = node->slots; s < node->slots + node->size; s++)
        TRY(node->is_leaf ? count_tree_add(t, s->key, s->count, err)
                          : add_keys_of(t, s->child, err));
    return ORIEL_OK;
}

oriel_status count_tree_add_all(count_tree *t, const count_tree *other, oriel_error *err) {
    return other->root ? add_keys_of(t, other->root, err) : ORIEL_OK;
}

bool count_tree_has(const count_tree *t, int64_t key) {
    const count_node *node = t->root;
    if (!node) return false;
    while (!node->is_leaf) node = node->slots[place_of(node, key)].child;
    return node->slots[place_of(node, key)].key == key;
}

static oriel_status remove_under(count_tree *t, count_node **link, int64_t key, oriel_error *err) {
    TRY(make_writable(link, err));
    count_node *node = *link;
    size_t place = place_of(node, key);
    assert(place < node->size);
    if (!node->is_leaf) TRY(remove_under(t, &node->slots[place].child, key, err));
    if (--node->slots[place].count > 0) return ORIEL_OK;
    if (node->is_leaf) t->key_count--;
    delete_slot(node, place);
    return ORIEL_OK;
}

oriel_status count_tree_remove(count_tree *t, int64_t key, oriel_error *err) {
    assert(count_tree_has(t, key));
    TRY(remove_under(t, &t->root, key, err));
    if (--t->total == 0) count_tree_release(t);
    return ORIEL_OK;
}

int64_t count_tree_key_at(const count_tree *t, uint64_t rank) {
    assert(rank < t->total);
    const slot *s = t->root->slots;
    for (;;) {
        for (; rank >= s->count; s++) rank -= s->count;
        if (!s->child) return s->key;
        s = s->child->slots;
    }
}

count_tree count_tree_copy(const count_tree *t) {
    if (t->root) t->root->owners++;
    return *t;
}

void count_tree_release(count_tree *t) {
    node_release(t->root);
    *t = (count_tree){0};
}

/* *last is the slot that was saved before, or NULL. */
static void save_keys_of(const count_node *node, const slot **last, buffer *out) {
    for (const slot *s = node->slots; s < node->slots + node->size; s++) {
        if (!node->is_leaf) {
            save_keys_of(s->child, last, out);
            continue;
        }
        if (*last)
            wire_put_unsigned(out, (uint64_t)s->key - (uint64_t)(*last)->key);
        else
            wire_put_signed(out, s->key);
        wire_put_unsigned(out, s->count);
        *last = s;
    }
}

void count_tree_save(const count_tree *t, buffer *out) {
    wire_put_unsigned(out, t->key_count);
    const slot *last = NULL;
    if (t->root) save_keys_of(t->root, &last, out);
}

static int64_t take_key_after(wire_reader *in, int64_t last) {
    int64_t key = (int64_t)((uint64_t)last + wire_take_unsigned(in));
    if (key <= last) wire_reject(in);
    return key;
}

oriel_status count_tree_load(count_tree *t, wire_reader *in, oriel_error *err) {
    int64_t key = 0;
    for (size_t left = wire_take_count(in); left > 0; left--) {
        key = t->root ? take_key_after(in, key) : wire_take_signed(in);
        uint64_t count = wire_take_unsigned(in);
        if (count == 0 || count > WIRE_MAX_ROW_COUNT - t->total) wire_reject(in);
        if (in->is_damaged) break;
        TRY(count_tree_add(t, key, count, err));
    }
    return ORIEL_OK;
}
