/* slot.h - One partition of a job, in the hands of one worker. */
#pragma once

#include "runtime/kafka/workplace.h"

typedef struct slot slot;

oriel_status slot_open(workplace *place, int partition, slot **out, oriel_error *err);
/* Unless all its work is committed, the producer must be closed first. */
void slot_close(slot *s, bool is_committed);

int slot_partition(const slot *s);

/* Does a little: first of finding its place and its state, and then of its records. */
oriel_status slot_advance(slot *s, bool *has_worked, oriel_error *err);

/* Whether it has begun, or a stage has ended, since its last commit. */
bool slot_wants_commit(const slot *s);

/* If it has anything to commit, sends the rest of that and adds its positions to the list. */
oriel_status slot_prepare_commit(slot *s, position *positions, size_t *count, oriel_error *err);
/* For when the broker has committed. */
oriel_status slot_complete_commit(slot *s, oriel_error *err);

/* Whether all its stages had ended by its last commit. */
bool slot_has_finished(const slot *s);

/* Adds how it stands to `total`. */
void slot_measure(const slot *s, gauges *total);
