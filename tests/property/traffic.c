/* traffic.c - Makes the records of the property tests. No timestamp is negative. */
#include "traffic.h"

#include <stdlib.h>

#define RECENT_MS INT64_C(1700000000000)

enum { RECORDS_PER_JUMP = 30, NULL_VALUE_PERCENT = 10, MAX_VALUE = 99 };

/* Out of order, with prefixes of each other, long keys that differ late, and a high byte. */
static const char *const key_texts[TRAFFIC_MAX_KEYS] = {
    "m",
    "ma",
    "b",
    "\xc3\xa9",
    "a key that is too long to be stored inline: 2",
    "a key that is too long to be stored inline: 1",
    "",
    "aa",
};

const char *key_text(int key) {
    return key_texts[key];
}

int key_compare(int a, int b) {
    return strcmp(key_text(a), key_text(b));
}

/* One draw a statement, here and below: C does not fix the order of an initialiser's parts. */
traffic traffic_around(int64_t span_ms, uint64_t *seed) {
    const int64_t origins_ms[] = {0, 0, span_ms, RECENT_MS};
    const int64_t steps_ms[] = {1, 3, span_ms / 8 + 1, span_ms / 2 + 1, span_ms * 2};
    const int64_t jumps_ms[] = {0, 0, span_ms * 5, DAY_MS, RECENT_MS};
    const int64_t delays_ms[] = {2, span_ms, span_ms * 3, span_ms * 20};
    const int64_t delayed_percents[] = {0, 10, 50, 100};

    traffic t = {0};
    t.count = (size_t)random_between(seed, 5, 100);
    t.key_count = (int)random_between(seed, 1, TRAFFIC_MAX_KEYS);
    t.origin_ms = RANDOM_PICK(seed, origins_ms);
    t.max_step_ms = RANDOM_PICK(seed, steps_ms);
    t.max_jump_ms = RANDOM_PICK(seed, jumps_ms);
    t.max_delay_ms = RANDOM_PICK(seed, delays_ms);
    t.delayed_percent = RANDOM_PICK(seed, delayed_percents);
    t.hot_percent = random_below(seed, 100);
    t.keyless_percent = random_chance(seed, 30) ? 10 : 0;
    t.arrival = random_chance(seed, 5) ? ARRIVAL_REVERSED : ARRIVAL_AS_MADE;
    return t;
}

traffic traffic_with_hot_key(size_t count, int64_t max_step_ms, uint64_t *seed) {
    static const arrival arrivals[] = {ARRIVAL_AS_MADE, ARRIVAL_AS_MADE, ARRIVAL_REVERSED,
                                       ARRIVAL_SHUFFLED};

    traffic t = {.count = count, .key_count = 3, .max_step_ms = max_step_ms, .hot_percent = 90};
    t.origin_ms = random_chance(seed, 50) ? 0 : RECENT_MS;
    t.max_delay_ms = random_between(seed, 1, (int64_t)count * max_step_ms / 2);
    t.delayed_percent = random_below(seed, 50);
    t.arrival = RANDOM_PICK(seed, arrivals);
    return t;
}

static int draw_key(const traffic *t, uint64_t *seed) {
    if (random_chance(seed, t->keyless_percent)) return NO_KEY;
    return random_chance(seed, t->hot_percent) ? 0 : (int)random_below(seed, t->key_count);
}

static event draw_event(const traffic *t, int64_t clock_ms, uint64_t *seed) {
    event e = {.time_ms = clock_ms};
    if (random_chance(seed, t->delayed_percent))
        e.time_ms -= random_between(seed, 0, MIN(t->max_delay_ms, clock_ms));
    e.side = random_chance(seed, t->right_percent) ? SIDE_RIGHT : SIDE_LEFT;
    e.key = draw_key(t, seed);
    e.has_value = !random_chance(seed, NULL_VALUE_PERCENT);
    e.value = random_between(seed, -MAX_VALUE, MAX_VALUE);
    return e;
}

static void swap(event *a, event *b) {
    event held = *a;
    *a = *b;
    *b = held;
}

static void reorder(event *events, size_t count, arrival order, uint64_t *seed) {
    if (order == ARRIVAL_REVERSED)
        for (size_t i = 0; i < count / 2; i++) swap(&events[i], &events[count - 1 - i]);
    if (order == ARRIVAL_SHUFFLED)
        for (size_t i = count; i > 1; i--)
            swap(&events[i - 1], &events[random_below(seed, (int64_t)i)]);
}

event *traffic_generate(const traffic *t, uint64_t *seed) {
    event *events = require_memory(calloc(t->count, sizeof *events));
    int64_t clock_ms = t->origin_ms;
    for (size_t i = 0; i < t->count; i++) {
        events[i] = draw_event(t, clock_ms, seed);
        bool jumps = random_below(seed, RECORDS_PER_JUMP) == 0;
        clock_ms += random_between(seed, 0, jumps ? t->max_jump_ms : t->max_step_ms);
    }
    reorder(events, t->count, t->arrival, seed);
    return events;
}
