/* store.h - Where state goes when it leaves memory: an ordered map from bytes to bytes.
 *
 * A task is handed its store, and knows nothing of what is behind it. It reads back at once what it
 * has written. When that becomes permanent, or is taken back, is the business of the store's owner.
 * A store belongs to one thread. */
#pragma once

#include "base/buffer.h"

typedef struct state_store state_store;

/* The slices last for the call. It may set *stop, read from any store, and write to another. */
typedef oriel_status store_visit_fn(void *context, slice key, slice bytes, bool *stop,
                                    oriel_error *err);

/* The first member of each kind of store. */
struct state_store {
    oriel_status (*put)(state_store *self, slice key, slice bytes, oriel_error *err);
    /* The key need not be there. */
    oriel_status (*remove)(state_store *self, slice key, oriel_error *err);
    /* Appends the key's bytes to `out`, if it has any. */
    oriel_status (*get)(state_store *self, slice key, buffer *out, bool *found, oriel_error *err);
    /* Visits in order the keys that begin with `prefix`, from `from` on, which begins so too. */
    oriel_status (*scan)(state_store *self, slice prefix, slice from, store_visit_fn *visit,
                         void *context, oriel_error *err);
};

/* All that a task needs to keep its state outside itself. */
typedef struct task_storage {
    state_store *store;
    /* For what can be worked out again from `store`. It starts empty, is never committed, and is
     * used only if there is a memory limit. */
    state_store *notes;
    slice prefix; /* Of all the task's keys in both. No other task's prefix may begin with it. */
    size_t memory_limit; /* In bytes, or 0 for none. */
} task_storage;
