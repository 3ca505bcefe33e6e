/* ranking.h - Keys in rising order, with repeats, that merge cheaply. All zeros is empty.
 *
 * A ranking is two trees that are read as one. A merge shares the two largest of the four that
 * meet, and adds up only the others. So the front and the back of a rolling range are never
 * combined key by key, and each entry of its front costs little more than its own keys.
 *
 * Nothing that shows, not even the stored form, depends on which tree holds a key. */
#pragma once

#include "func/count_tree.h"

typedef struct ranking {
    count_tree main, aside; /* New keys go to `main`. */
} ranking;

static inline uint64_t ranking_total(const ranking *r) {
    return r->main.total + r->aside.total;
}

oriel_status ranking_add(ranking *r, int64_t key, oriel_error *err);
/* Takes back one arrival of `key`, if there was one. */
oriel_status ranking_remove(ranking *r, int64_t key, oriel_error *err);
oriel_status ranking_merge(ranking *r, const ranking *other, oriel_error *err);

/* `rank` is from 0 to below the total. */
int64_t ranking_key_at(const ranking *r, uint64_t rank);

/* As one tree. */
void ranking_save(const ranking *r, buffer *out);
oriel_status ranking_load(ranking *r, wire_reader *in, oriel_error *err);
/* Takes a void pointer, to serve as an aggregate's `release`. */
void ranking_release(void *state);
