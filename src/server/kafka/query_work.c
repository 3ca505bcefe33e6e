/* query_work.c - A persistent query: a job like those of `oriel run`, but in an engine and a
 * cluster of its own, so that it starts, fails and stops alone. */
#include <poll.h>
#include <stdlib.h>

#include "io/clock.h"
#include "runtime/kafka/job.h"
#include "server/kafka/kafka_work.h"

enum { QUEUES_BYTES = 32 << 20, COMMIT_PATIENCE_MS = 500, POLL_MS = 2 };

typedef struct query_work {
    kafka_work base;
    broker_link *link;
    kafka_run_options options;
    cluster cluster;
    job job;
    errand departure;
} query_work;

static oriel_status step(kafka_work *self, bool is_tick, UNUSED int64_t *sleep_ms,
                         oriel_error *err) {
    return is_tick ? cluster_report(&((query_work *)self)->cluster, err) : ORIEL_OK;
}

static void measure(kafka_work *self, query_figures *out) {
    query_work *w = (query_work *)self;
    job_report(&w->job);
    gauges now = job_measure(&w->job);
    *out = (query_figures){.records = engine_count(w->cluster.engine),
                           .tasks = w->job.query->counts,
                           .rows_out = w->job.query->info.rows_out,
                           .lag = now.lag,
                           .stream_time_ms = now.stream_time_ms,
                           .open_windows = now.size.open_windows,
                           .state_bytes = now.size.state_bytes};
}

static void run_departure(errand *self) {
    query_work *w = CONTAINER_OF(self, query_work, departure);
    if (w->job.workers) job_stop(&w->job);
}

static void finish_departure(errand *self) {
    query_work *w = CONTAINER_OF(self, query_work, departure);
    oriel_error err;
    if (cluster_report(&w->cluster, &err) != ORIEL_OK && w->base.failure == ORIEL_OK)
        link_warn(w->link, "%s", err.message);
    engine_free(w->cluster.engine);
    cluster_release(&w->cluster);
    w->link->platform->leaving_count--;
    free(w);
}

/* The loop waits a little for the last commit, and not at all for the workers to leave the group. A
 * successor that starts meanwhile fences them. */
static void stop(kafka_work *self) {
    query_work *w = (query_work *)self;
    atomic_store(&w->job.is_stopping, true);
    int64_t deadline_ms = monotonic_ms() + COMMIT_PATIENCE_MS;
    while (w->job.workers && job_is_at_work(&w->job) && monotonic_ms() < deadline_ms)
        poll(NULL, 0, POLL_MS);
    w->link->platform->leaving_count++;
    w->departure = (errand){.run = run_departure, .finish = finish_departure};
    errand_send(&w->link->errands, &w->departure);
}

static oriel_status find_topic(cluster *c, const source_def *source, oriel_error *err) {
    broker_topic *found;
    TRY(topic_ensure(c, &(topic_recipe){.name = source->topic}, &found, err));
    return found ? ORIEL_OK : fail(err, ORIEL_FAILED, "topic %s does not exist", source->topic);
}

static oriel_status find_topics(cluster *c, const work_order *order, oriel_error *err) {
    for (size_t i = 0; i < order->plan->source_count; i++)
        TRY(find_topic(c, order->plan->sources[i]->source.def, err));
    if (order->plan->late) TRY(find_topic(c, order->sink->late, err));
    return find_topic(c, order->sink, err);
}

static oriel_status make_query(cluster *c, const work_order *order, query **out, oriel_error *err) {
    engine_options options = {.cpu = cpu_detect(),
                              .seed = unique_number(),
                              .weighs_state = true,
                              .context = order->context,
                              .on_notice = order->on_notice};
    TRY(engine_new(&options, &c->engine, err));
    c->engine->catalog.settings = order->plan->settings;
    query_title title = {.id = order->id, .name = order->state_name, .sql = order->sql};
    TRY(engine_start_plan(c->engine, title, order->plan, order->sink, out, err));
    return query_hand_over(*out, err);
}

/* Any query that can be followed may be, by one that is yet to come. */
static oriel_status start_job(query_work *w, writer_list *writers, oriel_error *err) {
    const work_order *order = w->base.base.order;
    cluster *c = &w->cluster;
    job *j = &w->job;
    query *q;
    TRY(make_query(c, order, &q, err));
    TRY(find_topics(c, order, err));
    TRY(writers_introduce(writers, order->plan, c, err));
    TRY(job_prepare(j, c, q, order->sink->follows_writer, err));
    j->queue_bytes = queue_share_bytes(QUEUES_BYTES, j->input_count * (size_t)j->partition_count);
    return job_start(j, err);
}

oriel_status query_work_start(broker_link *l, home place, writer_list *writers,
                              const work_order *order, kafka_work **out, oriel_error *err) {
    static const work_class query_class = {step, measure, stop};
    query_work *w = malloc(sizeof *w);
    if (!w) return fail_nomem(err);
    *w = (query_work){.base = {.base.order = order, .class = &query_class}, .link = l};
    *out = &w->base;
    w->options = (kafka_run_options){
        .files.thread_count = 1,
        .data_dir = l->platform->options.data_dir,
        .start = {.kind = START_AT_POSITIONS,
                  .positions = order->starts,
                  .position_count = order->start_count},
    };
    cluster_init(&w->cluster, NULL, &w->options);
    w->cluster.admin = l->admin;
    w->cluster.home = place;
    w->cluster.is_cut_off = &l->is_cut_off;
    return start_job(w, writers, err);
}
