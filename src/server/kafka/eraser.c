/* eraser.c - Each try is an errand. */
#include "server/kafka/eraser.h"

#include <stdlib.h>

#include "io/clock.h"
#include "runtime/kafka/job.h"

enum { FIRST_PAUSE_MS = 100, LONGEST_PAUSE_MS = 30000 };

struct erasure {
    errand attempt;
    eraser *eraser;
    oriel_status status; /* Of the last attempt. */
    oriel_error error;
    int64_t pause_ms, next_try_ms;
    erasure *next;
    char group_name[];
};

static void run_attempt(errand *self) {
    erasure *x = (erasure *)self;
    arena scratch = {0};
    x->status =
        job_erase(x->eraser->link->admin, x->eraser->database, x->group_name, &scratch, &x->error);
    arena_release(&scratch);
}

static void remove_erasure(erasure *x) {
    if (x->status != ORIEL_OK)
        link_warn(x->eraser->link, "group %s and its topics are left behind: %s", x->group_name,
                  x->error.message);
    erasure **place = &x->eraser->first;
    while (*place != x) place = &(*place)->next;
    *place = x->next;
    free(x);
}

static void finish_attempt(errand *self) {
    erasure *x = (erasure *)self;
    x->pause_ms *= 2;
    x->next_try_ms = monotonic_ms() + x->pause_ms;
    if (x->status == ORIEL_OK || x->pause_ms > LONGEST_PAUSE_MS) remove_erasure(x);
}

static erasure *find_erasure(const eraser *e, const char *group_name) {
    erasure *x = e->first;
    while (x && strcmp(x->group_name, group_name) != 0) x = x->next;
    return x;
}

oriel_status eraser_add(eraser *e, const char *group_name, oriel_error *err) {
    if (find_erasure(e, group_name)) return ORIEL_OK;
    erasure *x = malloc(sizeof *x + strlen(group_name) + 1);
    if (!x) return fail_nomem(err);
    *x = (erasure){.attempt = {.run = run_attempt, .finish = finish_attempt},
                   .eraser = e,
                   .pause_ms = FIRST_PAUSE_MS,
                   .next = e->first};
    memcpy(x->group_name, group_name, strlen(group_name) + 1);
    e->first = x;
    return ORIEL_OK;
}

oriel_status eraser_settle(eraser *e, const char *group_name, oriel_error *err) {
    if (find_erasure(e, group_name)) errands_await(&e->link->errands);
    erasure *x = find_erasure(e, group_name);
    if (!x) return ORIEL_OK;
    run_attempt(&x->attempt);
    oriel_status status = x->status;
    *err = x->error;
    if (status == ORIEL_OK) remove_erasure(x);
    return status;
}

/* One at a time, as a restart may bring many. */
void eraser_tick(eraser *e) {
    erasure *due = NULL;
    for (erasure *x = e->first; x; x = x->next) {
        if (x->attempt.is_out) return;
        if (monotonic_ms() >= x->next_try_ms) due = x;
    }
    if (due && e->link->platform->is_healthy) errand_send(&e->link->errands, &due->attempt);
}

void eraser_close(eraser *e) {
    errands_await(&e->link->errands);
    for (erasure *x = e->first, *next; x; x = next) {
        next = x->next;
        x->status = link_require(e->link, &x->error);
        if (x->status == ORIEL_OK) run_attempt(&x->attempt);
        remove_erasure(x);
    }
}
