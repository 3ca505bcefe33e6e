/* agenda.h - Says which keys have a window closing at which stream time.
 *
 * Unlike a timer_queue it cannot move or cancel anything, and a key may be in it many times. In
 * return, adding near the end takes constant time, and what is due next can be seen in advance. */
#pragma once

#include "state/key_table.h"
#include "state/timeline.h"

typedef struct appointment {
    int64_t due_ms;
    uint64_t key_prefix;
    void *state; /* A key_table's payload. */
} appointment;

/* A zeroed one is empty. */
typedef struct agenda {
    timeline appointments;
} agenda;

/* The appointments of one moment. A zeroed list is empty. */
typedef struct due_list {
    appointment *items;
    size_t count, capacity;
} due_list;

static inline oriel_status agenda_add(agenda *a, int64_t due_ms, uint64_t key_prefix, void *state,
                                      oriel_error *err) {
    appointment *added = timeline_add(&a->appointments, due_ms, sizeof *added);
    if (!added) return fail_nomem(err);
    added->key_prefix = key_prefix;
    added->state = state;
    return ORIEL_OK;
}

/* INT64_MAX if there is nothing. */
static inline int64_t agenda_next_ms(const agenda *a) {
    const appointment *first = timeline_first(&a->appointments);
    return first ? first->due_ms : INT64_MAX;
}

/* The state of an appointment that many places from the first, or NULL. Only a hint. */
static inline void *agenda_peek(const agenda *a, size_t places) {
    const appointment *soon = timeline_near_start(&a->appointments, places);
    return soon ? soon->state : NULL;
}

static inline void agenda_prefetch(const agenda *a, size_t places) {
    prefetch_span(timeline_near_start(&a->appointments, places), 1);
}

/* Moves what is due by `due_ms` to the end of the list. */
oriel_status agenda_take(agenda *a, int64_t due_ms, due_list *list, oriel_error *err);
void agenda_release(agenda *a);

/* Puts the list in the order of its keys' bytes, each key once. */
void due_list_sort(due_list *list);
void due_list_release(due_list *list);
