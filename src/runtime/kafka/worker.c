/* worker.c - There is one way to recover, whatever went wrong: drop the producer and the slots, and
 * start a new producer, which settles the old one's transaction. The slots then open again from
 * what the broker says was committed. */
#include "runtime/kafka/worker.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>

#include "io/clock.h"
#include "io/thread.h"
#include "runtime/kafka/handoff.h"
#include "runtime/kafka/slot.h"

enum { IDLE_WAIT_MS = 20, RETRY_PAUSE_MS = 200, PRODUCER_QUEUES = 2 };

struct worker {
    workplace place;
    pthread_t thread;
    const char *transactional_id;
    bool is_assigned;
    slot **slots; /* With room for every partition. */
    size_t slot_count;
    position *positions; /* Room for those of every slot. */
    int64_t next_commit_ms;
    bool has_finished;
    gauges gauges;
};

static kafka_options client_options(const worker *w) {
    return cluster_client_options(w->place.job->cluster, &w->place.job->plan->settings);
}

static bool is_cut_off(const worker *w) {
    const atomic_bool *flag = w->place.job->cluster->is_cut_off;
    return flag && atomic_load(flag);
}

static void publish_progress(worker *w) {
    job *j = w->place.job;
    gauges measured = NO_GAUGES;
    for (size_t i = 0; i < w->slot_count && j->cluster->engine->options.weighs_state; i++)
        slot_measure(w->slots[i], &measured);
    pthread_mutex_lock(&j->cluster->lock);
    w->gauges = measured;
    tally_add(&j->committed, &w->place.tally);
    w->place.tally = (tally){0};
    w->has_finished = w->is_assigned && w->slot_count == group_partition_count(w->place.group);
    for (size_t i = 0; i < w->slot_count; i++) {
        bool has_finished = slot_has_finished(w->slots[i]);
        j->has_finished[slot_partition(w->slots[i])] |= has_finished;
        w->has_finished &= has_finished;
    }
    pthread_mutex_unlock(&j->cluster->lock);
}

static void close_slots(worker *w, bool is_committed) {
    while (w->slot_count > 0) slot_close(w->slots[--w->slot_count], is_committed);
    publish_progress(w);
}

static void discard_uncommitted(worker *w) {
    producer_close(w->place.producer);
    w->place.producer = NULL;
    w->place.tally = (tally){0};
    close_slots(w, false);
}

static oriel_status open_slots(worker *w, oriel_error *err) {
    const job *j = w->place.job;
    while (w->is_assigned && w->slot_count < group_partition_count(w->place.group)) {
        int partition = group_partition(w->place.group, w->slot_count);
        if (partition >= j->partition_count)
            return fail(err, ORIEL_FAILED, "topic %s has got more partitions",
                        j->inputs[0].topic->name);
        TRY(slot_open(&w->place, partition, &w->slots[w->slot_count], err));
        w->slot_count++;
    }
    return ORIEL_OK;
}

static oriel_status commit(worker *w, oriel_error *err) {
    size_t count = 0;
    for (size_t i = 0; i < w->slot_count; i++)
        TRY(slot_prepare_commit(w->slots[i], w->positions, &count, err));
    if (count > 0)
        TRY(producer_commit(w->place.producer, w->place.group, w->positions, count, err));
    for (size_t i = 0; i < w->slot_count; i++) TRY(slot_complete_commit(w->slots[i], err));
    publish_progress(w);
    w->next_commit_ms =
        monotonic_ms() + settings_number(&w->place.job->plan->settings, SETTING_COMMIT_INTERVAL);
    return ORIEL_OK;
}

static oriel_status follow_group(worker *w, oriel_error *err) {
    group_event event;
    TRY(group_poll(w->place.group, &event, err));
    if (event == GROUP_UNCHANGED) return ORIEL_OK;
    w->is_assigned = event == GROUP_ASSIGNED;
    if (event == GROUP_LOST)
        return fail(err, ORIEL_UNAVAILABLE, "its group has given its partitions to others");
    if (event == GROUP_REVOKED) TRY(commit(w, err));
    close_slots(w, true);
    return ORIEL_OK;
}

static oriel_status open_producer(worker *w, oriel_error *err) {
    const job *j = w->place.job;
    kafka_options options = client_options(w);
    producer_options own = {.transactional_id = j->is_exactly_once ? w->transactional_id : NULL,
                            .queue_bytes = j->queue_bytes * PRODUCER_QUEUES};
    return producer_open(&options, own, &w->place.producer, err);
}

static oriel_status work_once(worker *w, oriel_error *err) {
    TRY(follow_group(w, err));
    if (is_cut_off(w)) {
        poll(NULL, 0, IDLE_WAIT_MS);
        return ORIEL_OK;
    }
    if (!w->place.producer) TRY(open_producer(w, err));
    TRY(open_slots(w, err));
    bool has_worked = false, wants_commit = false;
    for (size_t i = 0; i < w->slot_count; i++) {
        TRY(slot_advance(w->slots[i], &has_worked, err));
        wants_commit |= slot_wants_commit(w->slots[i]);
    }
    TRY(producer_poll(w->place.producer, err));
    if (wants_commit || monotonic_ms() >= w->next_commit_ms) TRY(commit(w, err));
    if (!has_worked) fetcher_wait(w->place.fetcher, IDLE_WAIT_MS);
    return ORIEL_OK;
}

static oriel_status work_until_stopped(worker *w, oriel_error *err) {
    job *j = w->place.job;
    while (!atomic_load(&j->is_stopping)) {
        oriel_status status = work_once(w, err);
        if (status == ORIEL_OK) continue;
        if (status != ORIEL_UNAVAILABLE) return status;
        error_prefix(err, "query %s goes back to its last commit", j->query->info.name);
        cluster_note_trouble(j->cluster, err->message);
        discard_uncommitted(w);
        poll(NULL, 0, RETRY_PAUSE_MS);
    }
    if (is_cut_off(w)) return fail(err, ORIEL_UNAVAILABLE, "no broker can be reached");
    TRY(commit(w, err));
    close_slots(w, true);
    return ORIEL_OK;
}

static oriel_status open_and_work(worker *w, oriel_error *err) {
    const job *j = w->place.job;
    kafka_options options = client_options(w);
    TRY(fetcher_open(&options, j->queue_bytes, &w->place.fetcher, err));
    group_options own = {.name = j->group, .topic = j->inputs[0].topic->name};
    TRY(group_join(&options, own, &w->place.group, err));
    return work_until_stopped(w, err);
}

static void *run(void *argument) {
    worker *w = argument;
    job *j = w->place.job;
    engine_adopt_thread(j->cluster->engine);
    oriel_error err;
    oriel_status status = open_and_work(w, &err);
    if (status == ORIEL_FAILED) error_prefix(&err, "query %s failed", j->query->info.name);
    if (status == ORIEL_UNAVAILABLE)
        cluster_notify(j->cluster, NOTICE_WARNING, NO_POS,
                       "query %s stops at its last commit, and will go on from there: %s",
                       j->query->info.name, err.message);
    else if (status != ORIEL_OK)
        cluster_fail(j->cluster, status, &err);
    w->is_assigned = false;
    discard_uncommitted(w);
    handoff_leave(j->cluster, &j->live_worker_count);
    group_leave(w->place.group);
    fetcher_close(w->place.fetcher);
    return NULL;
}

oriel_status worker_start(job *j, size_t number, worker **out, oriel_error *err) {
    arena *a = &j->cluster->arena;
    worker *w;
    TRY(ALLOCATE(a, w, 1, err));
    TRY(ALLOCATE(a, w->slots, (size_t)j->partition_count, err));
    TRY(ALLOCATE(a, w->positions, (size_t)j->partition_count * j->input_count, err));
    w->place.job = j;
    w->gauges = NO_GAUGES;
    w->transactional_id =
        arena_printf(a, "%s-%016" PRIx64 "-%zu", j->group, j->cluster->home.instance, number + 1);
    TRY(arena_check(a, err));
    pthread_mutex_lock(&j->cluster->lock);
    int cause = thread_start(&w->thread, run, w);
    j->live_worker_count += cause == 0;
    pthread_mutex_unlock(&j->cluster->lock);
    if (cause) return fail(err, ORIEL_IO, "cannot start a thread: %s", strerror(cause));
    *out = w;
    return ORIEL_OK;
}

bool worker_has_finished(const worker *w) {
    return w->has_finished;
}

const gauges *worker_gauges(const worker *w) {
    return &w->gauges;
}

void worker_join(worker *w) {
    if (w) pthread_join(w->thread, NULL);
}
