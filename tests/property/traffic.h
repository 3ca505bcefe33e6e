/* traffic.h - Seeded sequences of records, as disorderly as a test asks for. */
#pragma once

#include "seeds.h"

#include "plan/plan.h"

#define DAY_MS INT64_C(86400000)

enum { NO_KEY = -1, TRAFFIC_MAX_KEYS = 8 };

typedef struct event {
    join_side side; /* Which of two streams it belongs to. */
    int key;        /* A number for key_text, or NO_KEY. */
    int64_t time_ms;
    bool has_value; /* Otherwise the value column is NULL. */
    int64_t value;
} event;

typedef enum arrival {
    ARRIVAL_AS_MADE,
    ARRIVAL_REVERSED,
    ARRIVAL_SHUFFLED,
} arrival;

/* A clock runs forward from `origin_ms`, and each record is stamped with it or behind it. */
typedef struct traffic {
    size_t count;
    int key_count;
    int64_t origin_ms;
    int64_t max_step_ms;  /* The clock's advance from one record to the next. */
    int64_t max_jump_ms;  /* The same, for one record in thirty. */
    int64_t max_delay_ms; /* How far behind the clock a delayed record is. */
    int64_t delayed_percent;
    int64_t hot_percent; /* Records that take key 0; the others draw from all keys. */
    int64_t right_percent;
    int64_t keyless_percent;
    arrival arrival;
} traffic;

/* A short sequence whose distances are on the scale of `span_ms`, with all else drawn at random. */
traffic traffic_around(int64_t span_ms, uint64_t *seed);

/* A long sequence with one hot key, in any order. All of it lies within count * max_step_ms. */
traffic traffic_with_hot_key(size_t count, int64_t max_step_ms, uint64_t *seed);

/* The caller frees the result, which has t->count events. */
event *traffic_generate(const traffic *t, uint64_t *seed);

/* It needs no escape in JSON or SQL. */
const char *key_text(int key);
/* By the bytes of their text. */
int key_compare(int a, int b);
