/* table_work.c - A table that is kept for pull queries: each of this server's partitions of its
 * topic is read into a runner, in memory.
 *
 * A copy that follows the topic is right whoever owns the partition. So one is given up only when
 * it is known to be another's, and goes on answering through a rebalance. */
#include <stdlib.h>

#include "server/kafka/kafka_work.h"
#include "server/kafka/table_share.h"
#include "server/service/runner.h"

typedef struct copy {
    runner runner;        /* It has no engine unless the partition is here. */
    int64_t ready_offset; /* Where the partition ended when it came. */
    bool is_ready;
} copy;

typedef struct table_work {
    kafka_work base;
    table_share share;
    copy *copies; /* For each partition. */
} table_work;

static oriel_status open_copy(table_work *w, int partition, offset_range range, oriel_error *err) {
    const work_order *order = w->base.base.order;
    copy *c = &w->copies[partition];
    *c = (copy){.runner.platform = w->share.link->platform, .ready_offset = range.end};
    engine_options options = {.context = order->context, .on_notice = order->on_notice};
    query_title title = {.id = order->id, .name = order->state_name, .sql = order->sql};
    TRY(runner_open(&c->runner, options, title, order->plan, NULL, err));
    int64_t start = offset_among(order->starts, order->start_count, w->share.topic, partition);
    stretch part = {w->share.topic, partition, MAX(start, range.start), INT64_MAX};
    if (part.start > range.end) part.start = range.start; /* The topic has been made anew. */
    return runner_start(&c->runner, &part, 1, err);
}

static oriel_status follow_share(table_work *w, oriel_error *err) {
    bool has_changed = false;
    TRY(table_share_poll(&w->share, &has_changed, err));
    const allotment *now = table_share_allotment(&w->share);
    for (int p = 0; has_changed && p < w->share.partition_count; p++) {
        runner *r = &w->copies[p].runner;
        if (!now->is_own[p]) runner_close(r);
        if (now->is_own[p] && !r->engine) TRY(open_copy(w, p, now->ranges[p], err));
    }
    return ORIEL_OK;
}

/* What an open transaction holds back, no earlier owner has seen either. */
static oriel_status step_copy(copy *c, int64_t *sleep_ms, oriel_error *err) {
    TRY(runner_step(&c->runner, sleep_ms, err));
    c->is_ready |= !c->runner.is_behind || c->runner.inlets->position >= c->ready_offset;
    return ORIEL_OK;
}

static oriel_status step(kafka_work *self, bool is_tick, int64_t *sleep_ms, oriel_error *err) {
    table_work *w = (table_work *)self;
    if (is_tick || w->share.is_in_doubt) TRY(follow_share(w, err));
    for (copy *c = w->copies; c < w->copies + w->share.partition_count; c++)
        if (c->runner.engine) TRY(step_copy(c, sleep_ms, err));
    return ORIEL_OK;
}

static void measure(kafka_work *self, query_figures *out) {
    const table_work *w = (table_work *)self;
    *out = (query_figures){.stream_time_ms = -1};
    for (const copy *c = w->copies; c < w->copies + w->share.partition_count; c++) {
        if (!c->runner.inlet_count) continue;
        query_figures own;
        runner_measure(&c->runner, &own);
        out->records.records_read += own.records.records_read;
        out->records.records_unreadable += own.records.records_unreadable;
        out->lag += MAX(c->ready_offset - c->runner.inlets->position, 0);
        out->stream_time_ms = MAX(out->stream_time_ms, own.stream_time_ms);
        out->state_bytes += own.state_bytes;
    }
}

static void stop(kafka_work *self) {
    table_work *w = (table_work *)self;
    for (int p = 0; w->copies && p < w->share.partition_count; p++)
        runner_close(&w->copies[p].runner);
    table_share_close(&w->share);
    free(w->copies);
    free(w);
}

size_t table_work_count_shards(const kafka_work *self) {
    return (size_t)((const table_work *)self)->share.partition_count;
}

shard table_work_find_shard(kafka_work *self, int partition) {
    table_work *w = (table_work *)self;
    const allotment *now = table_share_allotment(&w->share);
    if (!now || self->failure != ORIEL_OK) return (shard){0};
    copy *c = &w->copies[partition];
    if (!now->is_own[partition]) return (shard){.owner_url = now->urls[partition]};
    return (shard){.runner = c->is_ready ? &c->runner : NULL};
}

oriel_status table_work_start(broker_link *l, const work_order *order, kafka_work **out,
                              oriel_error *err) {
    static const work_class table_class = {step, measure, stop};
    table_work *w = malloc(sizeof *w);
    if (!w) return fail_nomem(err);
    *w = (table_work){.base = {.base.order = order, .class = &table_class},
                      .share = {.link = l, .topic = order->plan->sources[0]->source.def->topic}};
    *out = &w->base;
    TRY(link_require(l, err));
    TRY(admin_require_partitions(l->admin, w->share.topic, &w->share.partition_count, err));
    w->copies = calloc((size_t)w->share.partition_count, sizeof *w->copies);
    return w->copies ? table_share_open(&w->share, order->state_name, err) : fail_nomem(err);
}
