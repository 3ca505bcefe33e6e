/* errand.h - Something that may wait long for a broker, done on a thread of its own so that the
 * loop need not. No errand waits behind another. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

/* Start from the first two members. It must not move while it is out. */
typedef struct errand {
    void (*run)(struct errand *self);    /* On its own thread. */
    void (*finish)(struct errand *self); /* Afterwards, on the loop's. It may free the errand. */

    bool is_out, has_thread;
    atomic_bool has_run;
    pthread_t thread;
    uv_async_t *bell;
    struct errand *next;
} errand;

/* Start from `bell`, which is rung when an errand has run. */
typedef struct errand_list {
    uv_async_t *bell;
    errand *first;
} errand_list;

/* If no thread can be had, it is run on the spot. */
void errand_send(errand_list *list, errand *e);
/* An errand that only gets rid of something. Accepts a NULL object. */
void errand_dispose(errand_list *list, void (*dispose)(void *object), void *object);

/* Finishes those that have run. */
void errands_collect(errand_list *list);
/* Waits for them all, and finishes them. */
void errands_await(errand_list *list);
