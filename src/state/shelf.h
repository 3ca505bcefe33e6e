/* shelf.h - One kind of keyed state of an operator, wherever each key is.
 *
 * A key is awake, with a payload in a key_table in the operator's own layout, or asleep in the
 * store. The shelf finds it either way, and knows which keys have changed or gone since they were
 * saved. Until something is evicted, it costs no more than the table does.
 *
 * A windowed shelf has a table for each window, and its payloads begin with the window's start. */
#pragma once

#include "state/keeper.h"
#include "state/key_table.h"
#include "state/sleepers.h"
#include "state/timeline.h"

typedef struct shelf_class {
    bool is_windowed;
    void (*save)(const shelf *s, const void *payload, buffer *out);
    /* Fills a new payload, and books its deadline. The shelf checks `in` afterwards. */
    oriel_status (*load)(shelf *s, void *payload, deadline due, wire_reader *in, oriel_error *err);
    /* Frees what a payload points to. */
    void (*release)(const shelf *s, void *payload);

    /* These two are for state that time acts on. */
    deadline (*deadline_of)(const shelf *s, const void *payload);
    /* Every key is leaving memory: frees whatever else points to them. */
    void (*forget_deadlines)(shelf *s);

    /* For an aggregate's windows: how many of them a payload holds open. */
    size_t (*count_windows)(const shelf *s, const void *payload);
} shelf_class;

typedef struct shelf_window {
    int64_t start_ms;
    key_table table;
} shelf_window;

struct shelf {
    key_table table;
    timeline windows; /* Of shelf_window, in place of `table`. */
    size_t asleep_count;
    size_t payload_size;
    const shelf_class *class;
    keeper *keeper;
    shelf *next;
    char letter;
    buffer prefix;     /* Of its records. */
    buffer changed;    /* Pointers to payloads. Each one's key_entry knows its place here. */
    key_table removed; /* Names that are still in the store. */
    sleepers sleepers;
};

/* `letter` tells the operator's shelves apart in the store. The keeper releases the shelf. */
void shelf_open(shelf *s, keeper *k, char letter, const shelf_class *class, size_t payload_size);

void shelf_note_change(shelf *s, void *payload);

/* Says that a payload is being changed. */
static inline void shelf_touch(shelf *s, void *payload) {
    if (UNLIKELY(entry_of(payload)->change_place == 0)) shelf_note_change(s, payload);
}

/* For a key that is not awake. `window` is NULL unless the shelf is windowed. */
oriel_status shelf_fetch(shelf *s, shelf_window *window, hashed_key key, void **out,
                         oriel_error *err);
/* For a key that is not there at all. Its payload is zeroed and touched. */
oriel_status shelf_add(shelf *s, shelf_window *window, hashed_key key, void **out,
                       oriel_error *err);

static inline key_table *shelf_table(shelf *s, shelf_window *window) {
    return window ? &window->table : &s->table;
}

/* Sets *out to the key's payload, or to NULL. */
static ALWAYS_INLINE oriel_status shelf_find(shelf *s, shelf_window *window, hashed_key key,
                                             void **out, oriel_error *err) {
    *out = key_table_find(shelf_table(s, window), key);
    return LIKELY(*out || s->asleep_count == 0) ? ORIEL_OK : shelf_fetch(s, window, key, out, err);
}

/* A payload that is about to change. */
typedef struct shelf_claim {
    void *payload;
    bool is_new;
} shelf_claim;

/* Finds or adds the key, and touches it. */
static ALWAYS_INLINE oriel_status shelf_change(shelf *s, shelf_window *window, hashed_key key,
                                               shelf_claim *out, oriel_error *err) {
    TRY(shelf_find(s, window, key, &out->payload, err));
    out->is_new = !out->payload;
    if (UNLIKELY(out->is_new)) return shelf_add(s, window, key, &out->payload, err);
    shelf_touch(s, out->payload);
    return ORIEL_OK;
}

/* Releases a payload and removes its key. */
oriel_status shelf_remove(shelf *s, shelf_window *window, void *payload, oriel_error *err);

/* Finds or adds a window, which holds until the next one is added. NULL when out of memory. */
static inline shelf_window *shelf_window_at(shelf *s, int64_t start_ms) {
    return timeline_find_or_add(&s->windows, start_ms, sizeof(shelf_window), NULL);
}

/* Removes the oldest window, with those of its keys that are awake. */
oriel_status shelf_remove_first_window(shelf *s, oriel_error *err);

enum { MOST_KEYS_MEASURED = 1024 };

/* A `count_windows` for a payload that is itself one window. */
size_t shelf_one_window(const shelf *s, const void *payload);

/* The open windows of all keys, awake or not: scaled up from the first MOST_KEYS_MEASURED that are
 * awake, which the order of their hashes makes a fair sample. */
uint64_t shelf_count_windows(const shelf *s);

/* When the first key that is asleep may be due, or INT64_MAX. */
static inline int64_t shelf_next_due_ms(const shelf *s) {
    return s->sleepers.has_first ? s->sleepers.first.deadline.due_ms : INT64_MAX;
}

static inline bool shelf_has_due(const shelf *s, int64_t time_ms) {
    return UNLIKELY(s->sleepers.has_first) && s->sleepers.first.deadline.due_ms <= time_ms;
}

bool shelf_first_sleeper_precedes(const shelf *s, deadline due, const void *payload);

/* Whether a key that is asleep may have to act before this one. */
static inline bool shelf_sleeps_before(const shelf *s, deadline due, const void *payload) {
    return shelf_has_due(s, due.due_ms) && shelf_first_sleeper_precedes(s, due, payload);
}

/* Wakes the key that shelf_next_due_ms is about. */
oriel_status shelf_wake_first(shelf *s, oriel_error *err);

/* Wakes in order the keys that are due by then: one at least, and more until memory is full. */
oriel_status shelf_wake_due(shelf *s, int64_t time_ms, oriel_error *err);
