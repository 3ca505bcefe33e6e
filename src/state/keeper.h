/* keeper.h - Looks after one operator's keyed state: what it weighs, and its way to the store.
 *
 * The state is on one or more shelves. Over its memory limit a keeper evicts all of it, and keys
 * come back one by one, when a record names them or their time comes. Evicting everything needs no
 * bookkeeping of use, and costs a key that is in demand one reading for each time that memory
 * fills. */
#pragma once

#include "base/held.h"
#include "state/store.h"

typedef struct shelf shelf;

/* Zeroed, it has no shelves, no store and no limit. */
typedef struct keeper {
    shelf *shelves; /* A list. */
    uint64_t seed;  /* Of the keys' hashes. */
    task_storage storage;
    meter meter;
    bool is_weighed;           /* The meter counts. It does so whenever there is a limit. */
    buffer name, record, body; /* Room for one key on its way. */
    arena scratch;
} keeper;

/* What to make current while the operator works. */
static inline meter *keeper_meter(keeper *k) {
    return k->is_weighed ? &k->meter : NULL;
}

static inline bool keeper_is_full(const keeper *k) {
    return UNLIKELY(k->meter.bytes > (int64_t)k->storage.memory_limit) && k->storage.memory_limit;
}

/* Takes up what is stored, into memory for as long as there is room. It borrows the prefix. */
oriel_status keeper_restore(keeper *k, const task_storage *storage, oriel_error *err);

/* Writes what has changed. */
oriel_status keeper_save(keeper *k, oriel_error *err);

/* Saves, and then frees every key. No pointer into the state survives this. */
oriel_status keeper_evict(keeper *k, oriel_error *err);

uint64_t keeper_count_windows(const keeper *k);

void keeper_release(keeper *k);
