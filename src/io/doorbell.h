/* doorbell.h - One descriptor that becomes readable when another thread rings, when a descriptor
 * that it watches does, and now and then in any case. */
#pragma once

#include "base/error.h"

typedef struct doorbell {
    int fd; /* To wait on. */
    int ring_fd, timer_fd;
} doorbell;

#define DOORBELL_CLOSED ((doorbell){-1, -1, -1})

/* It starts out rung. Close it whatever the status. */
oriel_status doorbell_open(doorbell *d, int interval_ms, oriel_error *err);
void doorbell_close(doorbell *d);

/* Its owner must see to it that `fd` does not stay readable. */
oriel_status doorbell_watch(doorbell *d, int fd, oriel_error *err);

void doorbell_ring(const doorbell *d); /* From any thread. */
/* Returns when it has rung, after `timeout_ms` unless that is negative, or for a signal. */
void doorbell_wait(const doorbell *d, int timeout_ms);
