/* kafka_run.c - The course of a run on Kafka. Where each query would start is fixed before anything
 * is loaded, so that one that starts at the latest offsets sees what its own script puts in. */
#include "runtime/kafka/kafka_run.h"

#include <poll.h>
#include <stdlib.h>

#include "runtime/kafka/handoff.h"
#include "runtime/kafka/loader.h"
#include "runtime/kafka/tap.h"

enum {
    WAIT_MS = 20,
    MOST_TAP_STEPS = 64,      /* Between two looks at everything else. */
    QUEUES_BYTES = 128 << 20, /* For all that is fetched ahead, unless there is a limit. */
    QUEUES_SHARE = 4,         /* Of a memory limit. */
};

#define ENGINE_SESSION "kafka-engine"

struct kafka_run {
    cluster cluster;
    loader loader;
    tap tap;
    session *engine_session; /* Never committed: it only lets the engine's queries evict. */
    engine_storage engine_storage;
    size_t queue_bytes;
    bool is_tap_busy, is_stopped;
};

static oriel_status reset_queries(cluster *c, oriel_error *err) {
    for (size_t i = 0; i < c->options->reset_count; i++) {
        const char *name = c->options->resets[i];
        const query *q = query_named(c->engine, name);
        if (!q || !q->is_shared)
            return fail(err, ORIEL_MISUSE, "--reset %s: the script has no such query", name);
        const char *group_name;
        TRY(job_group_name(&q->plan->settings, q->info.name, &c->arena, &group_name, err));
        TRY(job_erase(c->admin, c->home.database, group_name, &c->arena, err));
    }
    return ORIEL_OK;
}

/* Two such queries would be told apart only by their order, and a change of it would swap them. A
 * program's steps have no other way, and are refused when they meet each other's state. */
static oriel_status check_name(const query *q, oriel_error *err) {
    if (!q->is_named_by_order || !q->info.sink || q->info.sink->is_plain) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "query %s would share its group with another; give it a name of its own with "
                "INSERT INTO %s WITH (QUERY_ID='name')",
                q->info.id, q->info.sink->name);
}

static bool is_followed(const query *q) {
    const engine *e = q->engine;
    for (size_t i = 0; q->info.sink && i < e->schedule_count; i++)
        if (e->schedule[i]->plan->follows_writers &&
            query_reads_source(e->schedule[i], q->info.sink))
            return true;
    return false;
}

static oriel_status add_job(cluster *c, query *q, oriel_error *err) {
    job *j = &c->jobs[c->job_count++];
    TRY(job_prepare(j, c, q, is_followed(q), err));
    if (!q->info.sink || !query_makes(q, q->info.sink->name)) return ORIEL_OK;
    writer_def writer = {q->info.sink->name, j->group, j->inputs[0].topic->name,
                         j->partition_count};
    return APPEND(&c->arena, c->writers, c->writer_count, writer, err);
}

static oriel_status make_jobs(kafka_run *r, oriel_error *err) {
    cluster *c = &r->cluster;
    engine *e = c->engine;
    TRY(ALLOCATE(&c->arena, c->jobs, e->schedule_count, err));
    for (size_t i = 0; i < e->schedule_count; i++) {
        if (!e->schedule[i]->is_shared) continue;
        TRY(check_name(e->schedule[i], err));
        TRY(add_job(c, e->schedule[i], err));
    }
    for (size_t i = 0; i < c->job_count; i++) TRY(query_hand_over(c->jobs[i].query, err));
    return ORIEL_OK;
}

/* As if this process had every partition, since it may come to that. */
static oriel_status share_memory(kafka_run *r, oriel_error *err) {
    cluster *c = &r->cluster;
    size_t keeper_count = c->engine->schedule_count, queue_count = r->tap.inlet_count;
    for (const job *j = c->jobs; j < c->jobs + c->job_count; j++) {
        keeper_count += job_count_keepers(j) * (size_t)j->partition_count;
        queue_count += j->input_count * (size_t)j->partition_count;
    }
    size_t limit = database_memory_for_tasks(c->home.database);
    size_t keeper_bytes = limit ? MAX(limit / MAX(keeper_count, 1), 1) : 0;
    size_t queues_bytes = limit ? c->options->memory_limit / QUEUES_SHARE : QUEUES_BYTES;
    r->queue_bytes = queue_share_bytes(queues_bytes, queue_count);
    for (job *j = c->jobs; j < c->jobs + c->job_count; j++) {
        j->keeper_bytes = keeper_bytes;
        j->queue_bytes = r->queue_bytes;
    }
    if (!limit || c->engine->schedule_count == 0) return ORIEL_OK;
    TRY(session_open(c->home.database, ENGINE_SESSION, &r->engine_session, err));
    r->engine_storage = (engine_storage){.store = session_store(r->engine_session),
                                         .notes = session_notes(r->engine_session),
                                         .memory_limit = keeper_bytes * c->engine->schedule_count};
    engine_use_storage(c->engine, &r->engine_storage);
    return ORIEL_OK;
}

static oriel_status prepare(kafka_run *r, oriel_error *err) {
    cluster *c = &r->cluster;
    kafka_options options = cluster_client_options(c, &c->engine->catalog.settings);
    TRY(admin_open(&options, &c->admin, err));
    TRY(database_open(c->options->data_dir, c->options->memory_limit, &c->home.database, err));
    TRY(home_identify(&c->home, err));
    TRY(topics_prepare(c, err));
    TRY(reset_queries(c, err));
    TRY(make_jobs(r, err));
    TRY(tap_prepare(&r->tap, c, err));
    return share_memory(r, err);
}

/* What the main thread does between its other work. */
static oriel_status attend(void *context, const feed_progress *progress, bool *stop,
                           oriel_error *err) {
    kafka_run *r = context;
    const file_feed_options *files = &r->cluster.options->files;
    r->is_tap_busy = true;
    for (int i = 0; r->is_tap_busy && i < MOST_TAP_STEPS; i++) {
        r->is_tap_busy = false;
        TRY(tap_step(&r->tap, &r->is_tap_busy, err));
    }
    handoff_take_all(&r->cluster);
    admin_poll(r->cluster.admin);
    for (size_t i = 0; i < r->cluster.job_count; i++) job_report(&r->cluster.jobs[i]);
    TRY(cluster_report(&r->cluster, err));
    if (files->on_progress) TRY(files->on_progress(files->context, progress, &r->is_stopped, err));
    *stop = r->is_stopped;
    return ORIEL_OK;
}

static oriel_status wait_and_attend(kafka_run *r, oriel_error *err) {
    if (r->tap.fetcher)
        fetcher_wait(r->tap.fetcher, r->is_tap_busy ? 0 : WAIT_MS);
    else
        poll(NULL, 0, WAIT_MS);
    bool stop;
    return attend(r, &(feed_progress){.is_live = !r->cluster.options->until_end}, &stop, err);
}

static oriel_status load(kafka_run *r, oriel_error *err) {
    file_feed_options files = r->cluster.options->files;
    files.on_progress = attend;
    files.context = r;
    TRY(loader_send_queued(&r->loader, err));
    TRY(loader_send_files(&r->loader, &files, err));
    TRY(loader_flush(&r->loader, err));
    loader_close(&r->loader);
    return ORIEL_OK;
}

oriel_status kafka_run_start(kafka_run *r, oriel_error *err) {
    for (size_t i = 0; i < r->cluster.job_count; i++) TRY(job_start(&r->cluster.jobs[i], err));
    TRY(tap_start(&r->tap, r->queue_bytes, err));
    doorbell *bell = r->cluster.options->doorbell;
    if (!bell || !r->tap.fetcher) return ORIEL_OK;
    return doorbell_watch(bell, fetcher_descriptor(r->tap.fetcher), err);
}

oriel_status kafka_run_poll(kafka_run *r, oriel_error *err) {
    bool stop;
    TRY(kafka_run_send(r, err));
    if (r->tap.fetcher) fetcher_wait(r->tap.fetcher, 0);
    TRY(attend(r, &(feed_progress){.is_live = true}, &stop, err));
    if (r->is_tap_busy) cluster_ring(&r->cluster);
    return ORIEL_OK;
}

oriel_status kafka_run_send(kafka_run *r, oriel_error *err) {
    return loader_send_queued(&r->loader, err);
}

bool kafka_run_has_room(const kafka_run *r, size_t record_count, size_t byte_count) {
    return loader_has_room(&r->loader, record_count, byte_count);
}

oriel_status kafka_run_flush(kafka_run *r, oriel_error *err) {
    return loader_flush(&r->loader, err);
}

static oriel_status run_without_end(kafka_run *r, oriel_error *err) {
    TRY(kafka_run_start(r, err));
    TRY(load(r, err));
    while (!r->is_stopped && (r->cluster.job_count > 0 || !tap_has_finished(&r->tap)))
        TRY(wait_and_attend(r, err));
    return ORIEL_OK;
}

/* A job's end is where those before it leave their topics, so the jobs take turns. */
static oriel_status run_until_end(kafka_run *r, oriel_error *err) {
    cluster *c = &r->cluster;
    TRY(load(r, err));
    for (size_t i = 0; i < c->topic_count; i++) TRY(topic_mark_ends(c, c->topics[i], err));
    for (job *j = c->jobs; !r->is_stopped && j < c->jobs + c->job_count; j++) {
        TRY(job_start(j, err));
        while (!r->is_stopped && !job_has_finished(j)) TRY(wait_and_attend(r, err));
        job_stop(j);
        if (!r->is_stopped && j->sink) TRY(topic_mark_ends(c, j->sink, err));
        if (!r->is_stopped && j->late_topic) TRY(topic_mark_ends(c, j->late_topic, err));
    }
    if (!r->is_stopped) TRY(tap_start(&r->tap, r->queue_bytes, err));
    while (!r->is_stopped && !tap_has_finished(&r->tap)) TRY(wait_and_attend(r, err));
    return ORIEL_OK;
}

static void stop_jobs(kafka_run *r) {
    for (size_t i = 0; i < r->cluster.job_count; i++)
        atomic_store(&r->cluster.jobs[i].is_stopping, true);
    for (size_t i = 0; i < r->cluster.job_count; i++) {
        job_stop(&r->cluster.jobs[i]);
        job_report(&r->cluster.jobs[i]);
    }
}

oriel_status kafka_run_open(engine *e, const kafka_run_options *options, kafka_run **out,
                            oriel_error *err) {
    kafka_run *r = *out = calloc(1, sizeof *r);
    if (!r) return fail_nomem(err);
    cluster_init(&r->cluster, e, options);
    r->loader.cluster = &r->cluster;
    return prepare(r, err);
}

oriel_status kafka_run_work(kafka_run *r, oriel_error *err) {
    oriel_status status =
        r->cluster.options->until_end ? run_until_end(r, err) : run_without_end(r, err);
    return kafka_run_stop(r, status, err);
}

oriel_status kafka_run_stop(kafka_run *r, oriel_status status, oriel_error *err) {
    if (status == ORIEL_OK) status = engine_let_go(r->cluster.engine, err);
    if (status != ORIEL_OK) cluster_fail(&r->cluster, status, err);
    stop_jobs(r);
    return cluster_report(&r->cluster, err);
}

void kafka_run_close(kafka_run *r) {
    if (!r) return;
    cluster *c = &r->cluster;
    loader_close(&r->loader);
    tap_close(&r->tap);
    session_close(r->engine_session);
    database_close(c->home.database);
    admin_close(c->admin);
    cluster_release(c);
    free(r);
}
