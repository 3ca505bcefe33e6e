/* slot_bookmark.h - Where a slot has got to.
 *
 * The group's offsets say that, and a job with no state has nothing else. A job with state keeps
 * the same in its changelog, where it cannot expire or be moved apart from the state:
 *
 *     'p'   version, history, (topic, offset) for each input, and each stage's highest time */
#pragma once

#include "runtime/kafka/workplace.h"

/* The tag of the offsets of a job with no state. Those of the others have their history. */
enum { STATELESS_TAG = 1 };

typedef struct bookmark {
    uint64_t history;
    position *positions; /* For each of the job's inputs. */
    int64_t *highs_ms;   /* For each of its stages. */
} bookmark;

/* Starts from the group's offsets, and overwrites them with what `store` has, if it is not NULL.
 * Where nothing is committed, a source gets its start. */
oriel_status bookmark_load(bookmark *b, const job *j, state_store *store, arena *a,
                           oriel_error *err);

oriel_status bookmark_save(const bookmark *b, const job *j, state_store *store, oriel_error *err);
