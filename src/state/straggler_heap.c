/* straggler_heap.c - A binary min-heap by time, in which each node also caches its subtree's total.
 *
 *     node:  [time] [own accumulator] [is_fresh] [subtree's accumulator]
 *
 * A change makes the totals on its path stale, and they are made again when next asked for. */
#include "state/straggler_heap.h"

#include "base/held.h"

typedef struct subtree {
    int64_t is_fresh;
    accumulator acc;
} subtree;

static size_t own_size(const accumulator_layout *layout) {
    return SIZE_WITH_STATES(timed_accumulator, layout);
}

static size_t node_size(const accumulator_layout *layout) {
    return own_size(layout) + SIZE_WITH_STATES(subtree, layout);
}

/* Places count from 1. */
static timed_accumulator *own_at(const straggler_heap *h, const accumulator_layout *layout,
                                 size_t place) {
    return (void *)(h->nodes + (place - 1) * node_size(layout));
}

timed_accumulator *stragglers_at(const straggler_heap *h, const accumulator_layout *layout,
                                 size_t index) {
    return own_at(h, layout, index + 1);
}

static subtree *subtree_at(const straggler_heap *h, const accumulator_layout *layout,
                           size_t place) {
    return (void *)((char *)own_at(h, layout, place) + own_size(layout));
}

static void mark_stale(straggler_heap *h, const accumulator_layout *layout, size_t place) {
    for (; place > 0; place /= 2) subtree_at(h, layout, place)->is_fresh = false;
}

static void move_own(straggler_heap *h, const accumulator_layout *layout, size_t to, size_t from) {
    memmove(own_at(h, layout, to), own_at(h, layout, from), own_size(layout));
}

accumulator *stragglers_add(straggler_heap *h, const accumulator_layout *layout, int64_t time_ms) {
    if (h->count == h->capacity) {
        size_t capacity = MAX(h->capacity * 2, 1);
        char *nodes = held_resize(h->nodes, capacity * node_size(layout));
        if (!nodes) return NULL;
        h->nodes = nodes;
        h->capacity = capacity;
    }
    size_t place = ++h->count;
    memset(own_at(h, layout, place), 0, node_size(layout));
    mark_stale(h, layout, place);
    for (; place > 1 && own_at(h, layout, place / 2)->time_ms > time_ms; place /= 2)
        move_own(h, layout, place, place / 2);
    timed_accumulator *own = memset(own_at(h, layout, place), 0, own_size(layout));
    own->time_ms = time_ms;
    return &own->acc;
}

static int64_t first_ms(const straggler_heap *h) {
    return h->count ? ((const timed_accumulator *)(const void *)h->nodes)->time_ms : INT64_MAX;
}

static void drop_first(straggler_heap *h, const accumulator_layout *layout) {
    size_t last = h->count--, place = 1;
    accumulator_release(layout, &own_at(h, layout, 1)->acc);
    accumulator_release(layout, &subtree_at(h, layout, last)->acc);
    int64_t last_ms = own_at(h, layout, last)->time_ms;
    for (size_t child = 2; child <= h->count; place = child, child *= 2) {
        if (child < h->count &&
            own_at(h, layout, child + 1)->time_ms < own_at(h, layout, child)->time_ms)
            child++;
        if (own_at(h, layout, child)->time_ms >= last_ms) break;
        move_own(h, layout, place, child);
    }
    move_own(h, layout, place, last);
    mark_stale(h, layout, place);
    mark_stale(h, layout, last);
}

void stragglers_drop_before(straggler_heap *h, const accumulator_layout *layout, int64_t time_ms) {
    while (first_ms(h) < time_ms) drop_first(h, layout);
}

static oriel_status merge_subtree(straggler_heap *h, const accumulator_layout *layout, size_t place,
                                  accumulator *total, oriel_error *err) {
    if (place > h->count) return ORIEL_OK;
    subtree *cached = subtree_at(h, layout, place);
    if (!cached->is_fresh) {
        accumulator_clear(layout, &cached->acc);
        TRY(accumulator_merge(layout, &cached->acc, &own_at(h, layout, place)->acc, err));
        TRY(merge_subtree(h, layout, place * 2, &cached->acc, err));
        TRY(merge_subtree(h, layout, place * 2 + 1, &cached->acc, err));
        cached->is_fresh = true;
    }
    return accumulator_merge(layout, total, &cached->acc, err);
}

oriel_status stragglers_merge_into(straggler_heap *h, const accumulator_layout *layout,
                                   accumulator *total, oriel_error *err) {
    return merge_subtree(h, layout, 1, total, err);
}

void stragglers_release(straggler_heap *h, const accumulator_layout *layout) {
    for (size_t place = 1; place <= h->count; place++) {
        accumulator_release(layout, &own_at(h, layout, place)->acc);
        accumulator_release(layout, &subtree_at(h, layout, place)->acc);
    }
    held_free(h->nodes);
    *h = (straggler_heap){0};
}
