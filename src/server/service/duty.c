/* duty.c - Starts and stops the work of each duty. Work that fails is started again from its last
 * commit, after a wait that doubles while it keeps failing. */
#include "server/service/duty.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/clock.h"
#include "server/service/processing_log.h"

enum {
    FIRST_BACKOFF_MS = 1000,
    LONGEST_BACKOFF_MS = 60000, /* Work that has lasted this long starts over with the first. */
    PROBATION_MS = 2000,        /* For which restarted work is still shown as failed. */
};

query_state duty_state(const duty *d) {
    if (d->is_paused) return QUERY_PAUSED;
    bool is_doubtful = d->backoff_ms > 0 && monotonic_ms() < d->start_ms + PROBATION_MS;
    return is_doubtful ? QUERY_FAILED : QUERY_RUNNING;
}

static void stop_work(duty *d) {
    platform *p = d->service->platform;
    if (!d->work) return;
    p->class->measure_work(p, d->work, &d->figures);
    p->class->stop_work(p, d->work);
    d->work = NULL;
}

static void keep_failure(duty *d, const oriel_error *err) {
    if (!d->failures) d->failures = malloc(FAILURES_KEPT * sizeof *d->failures);
    if (!d->failures) return; /* It is still warned of, and counted. */
    if (d->failure_count == FAILURES_KEPT)
        memmove(d->failures, d->failures + 1, --d->failure_count * sizeof *d->failures);
    query_failure *newest = &d->failures[d->failure_count++];
    newest->time_ms = wall_clock_ms();
    snprintf(newest->message, sizeof newest->message, "%s", err->message);
}

static void drop_failures(duty *d) {
    free(d->failures);
    d->failures = NULL;
    d->failure_count = 0;
}

static void note_failure(duty *d, const oriel_error *err) {
    stop_work(d);
    keep_failure(d, err);
    d->restarts++;
    int64_t now_ms = monotonic_ms();
    if (now_ms - d->start_ms >= LONGEST_BACKOFF_MS) d->backoff_ms = 0;
    d->backoff_ms = MIN(MAX(2 * d->backoff_ms, FIRST_BACKOFF_MS), LONGEST_BACKOFF_MS);
    d->start_ms = now_ms + d->backoff_ms;
    service_warn(d->service, "%s has failed, and will start again in %d s: %s", d->order.id,
                 (int)(d->backoff_ms / MS_PER_SECOND), err->message);
    processing_log_failure(d->service, d->order.id, err->message);
}

static bool awaits_start(const duty *d) {
    return d->fate == DUTY_WANTED && !d->is_paused && !d->work;
}

static void start_if_due(duty *d) {
    platform *p = d->service->platform;
    if (!awaits_start(d) || monotonic_ms() < d->start_ms) return;
    d->start_ms = monotonic_ms();
    oriel_error err;
    work *started;
    if (p->class->start_work(p, &d->order, &started, &err) == ORIEL_OK)
        d->work = started;
    else
        note_failure(d, &err);
    service_wake(d->service);
}

static void expect_if_paused(const duty *d) {
    platform *p = d->service->platform;
    oriel_error err;
    if (d->is_paused && p->class->expect_work &&
        p->class->expect_work(p, &d->order, &err) != ORIEL_OK)
        service_warn(d->service, "%s: %s", d->order.id, err.message);
}

static void forget(duty *d) {
    platform *p = d->service->platform;
    oriel_error err;
    if (p->class->forget_work(p, d->order.state_name, &err) != ORIEL_OK)
        service_warn(d->service, "the state of %s is left behind: %s", d->order.id, err.message);
}

static void stop_unwanted(service *s) {
    size_t kept_count = 0;
    for (size_t i = 0; i < s->duty_count; i++) {
        duty *d = s->duties[i];
        if (d->fate != DUTY_WANTED || d->is_paused) stop_work(d);
        if (d->fate == DUTY_DROPPED) forget(d);
        if (d->fate == DUTY_WANTED)
            s->duties[kept_count++] = d;
        else
            drop_failures(d);
    }
    s->duty_count = kept_count;
}

void duties_reconcile(service *s) {
    s->are_duties_stale = false;
    stop_unwanted(s);
    const engine *e = s->definitions->engine;
    for (size_t i = 0; i < e->schedule_count; i++) {
        duty *d = duty_of_query(s, e->schedule[i]->info.id);
        if (d) expect_if_paused(d);
        if (d) start_if_due(d);
    }
    for (size_t i = 0; i < s->duty_count; i++) start_if_due(s->duties[i]);
}

void duties_step(service *s, int64_t *sleep_ms) {
    if (s->are_duties_stale) duties_reconcile(s);
    for (size_t i = 0; i < s->duty_count; i++) {
        duty *d = s->duties[i];
        oriel_error err;
        if (d->work && s->platform->class->check_work(s->platform, d->work, &err) != ORIEL_OK)
            note_failure(d, &err);
        start_if_due(d);
        if (!awaits_start(d)) continue;
        int64_t wait_ms = d->start_ms - monotonic_ms();
        *sleep_ms = MIN(*sleep_ms, wait_ms);
    }
}

void duties_stop(service *s) {
    for (size_t i = 0; i < s->duty_count; i++) {
        stop_work(s->duties[i]);
        drop_failures(s->duties[i]);
    }
    free(s->duties);
}
