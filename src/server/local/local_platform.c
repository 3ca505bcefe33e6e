/* local_platform.c - The platform of a server with no broker: the embedded log, and work on it.
 *
 * Only syncs leave the thread of the loop. One is under way at a time, and it serves everyone who
 * had appended when it began. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/clock.h"
#include "server/local/cleaner.h"
#include "server/local/log_reader.h"
#include "server/local/waiters.h"
#include "server/local/work_list.h"

/* While it is running, the other thread has `status` and `error`. */
typedef struct log_sync {
    uv_work_t request;
    bool is_running;
    uint64_t last_change;
    oriel_status status;
    oriel_error error;
} log_sync;

typedef struct local_platform {
    platform base;
    char cluster_id[sizeof "oriel-0123456789abcdef"];
    embedded_log log;
    int64_t next_command; /* The first that read_commands has not given. */
    work_list works;
    waiters waiters;
    uint64_t last_change, last_synced_change; /* These count what a waiter may have asked for. */
    log_sync sync;
    cleaner cleaner;
    int64_t last_cleaning_ms;
    bool is_closed;
} local_platform;

static local_platform *local(platform *p) {
    return (local_platform *)p;
}

static void wake(const local_platform *l) {
    l->base.options.wake(l->base.options.context);
}

static void warn(const local_platform *l, const oriel_error *err) {
    l->base.options.warn(l->base.options.context, err->message);
}

static void free_platform(local_platform *l) {
    cleaner_release(&l->cleaner);
    log_close(&l->log);
    free(l);
}

static void run_sync(uv_work_t *request) {
    local_platform *l = CONTAINER_OF(request, local_platform, sync.request);
    l->sync.status = database_sync(l->log.db, &l->sync.error);
}

static void end_sync(uv_work_t *request, UNUSED int cancelled) {
    local_platform *l = CONTAINER_OF(request, local_platform, sync.request);
    l->sync.is_running = false;
    if (log_note(&l->log, l->sync.status, &l->sync.error) == ORIEL_OK)
        l->last_synced_change = l->sync.last_change;
    if (l->is_closed)
        free_platform(l);
    else
        wake(l);
}

static oriel_status begin_sync(local_platform *l, oriel_error *err) {
    uint64_t wanted_change = waiter_queue_last_ticket(&l->waiters.syncing);
    if (l->sync.is_running || wanted_change <= l->last_synced_change) return ORIEL_OK;
    l->sync.last_change = l->last_change;
    int code = uv_queue_work(l->base.options.loop, &l->sync.request, run_sync, end_sync);
    l->sync.is_running = code == 0;
    return code == 0 ? ORIEL_OK : fail(err, ORIEL_IO, "cannot sync the log: %s", uv_strerror(code));
}

static void clean_log(local_platform *l, int64_t *sleep_ms) {
    cleaner *c = &l->cleaner;
    int64_t now_ms = monotonic_ms();
    if (!c->is_in_round && now_ms - l->last_cleaning_ms >= c->interval_ms)
        cleaner_begin_round(c, wall_clock_ms());
    if (c->is_in_round) {
        oriel_error err;
        if (cleaner_step(c, &l->log, &err) != ORIEL_OK) warn(l, &err);
        l->last_cleaning_ms = now_ms;
    }
    int64_t wait_ms = c->is_in_round ? 0 : c->interval_ms - (now_ms - l->last_cleaning_ms);
    *sleep_ms = MIN(*sleep_ms, wait_ms);
}

static oriel_status advance(local_platform *l, int64_t *sleep_ms, oriel_error *err) {
    TRY(log_flush(&l->log, err));
    TRY(begin_sync(l, err));
    waiters_note_sync(&l->waiters, l->last_synced_change, l->works.waves_begun + 1);
    for (log_topic *t = l->log.topics; t; t = t->next) t->expects_more = false;
    work_list_step(&l->works, waiter_queue_last_ticket(&l->waiters.processing), sleep_ms);
    waiters_note_waves(&l->waiters, l->works.waves_ended, sleep_ms);
    clean_log(l, sleep_ms);
    return log_check(&l->log, err);
}

static oriel_status step(platform *p, int64_t *sleep_ms, oriel_error *err) {
    oriel_status status = advance(local(p), sleep_ms, err);
    waiters_answer(&local(p)->waiters, status, err);
    return status;
}

static void do_nothing(UNUSED void *context) {
}

static void close_platform(platform *p) {
    local_platform *l = local(p);
    oriel_error err;
    l->log.on_growth = do_nothing;
    if (l->log.failure == ORIEL_OK &&
        (log_flush(&l->log, &err) != ORIEL_OK || database_sync(l->log.db, &err) != ORIEL_OK))
        warn(l, &err);
    l->is_closed = true;
    if (!l->sync.is_running) free_platform(l);
}

static oriel_status add_command(platform *p, slice command, int64_t *number, oriel_error *err) {
    *number = local(p)->log.command_count;
    return log_add_command(&local(p)->log, command, err);
}

static oriel_status read_commands(platform *p, UNUSED bool to_the_end, command_fn *take,
                                  void *context, oriel_error *err) {
    local_platform *l = local(p);
    buffer command = {0};
    oriel_status status = ORIEL_OK;
    while (status == ORIEL_OK && l->next_command < l->log.command_count) {
        command.size = 0;
        status = log_get_command(&l->log, l->next_command, &command, err);
        if (status != ORIEL_OK) break;
        status = take(context, l->next_command++, buffer_slice(&command), err);
    }
    buffer_release(&command);
    return status;
}

static oriel_status find_topic(platform *p, const char *name, topic_facts *out,
                               UNUSED oriel_error *err) {
    const log_topic *t = log_find(&local(p)->log, name);
    *out = (topic_facts){name, t ? t->partitions : 0, t ? t->replicas : 0};
    return ORIEL_OK;
}

static oriel_status list_topics(platform *p, arena *a, topic_facts **out, size_t *count,
                                oriel_error *err) {
    *out = NULL;
    *count = 0;
    for (const log_topic *t = local(p)->log.topics; t; t = t->next) {
        topic_facts facts = {arena_text(a, slice_of(t->name)), t->partitions, t->replicas};
        TRY(APPEND(a, *out, *count, facts, err));
    }
    return arena_check(a, err);
}

static oriel_status create_topic(platform *p, const topic_recipe *recipe, oriel_error *err) {
    log_topic *t;
    local(p)->last_change++;
    return log_ensure(&local(p)->log, recipe, &t, err);
}

static oriel_status delete_topic(platform *p, const char *name, oriel_error *err) {
    log_topic *t = log_find(&local(p)->log, name);
    return t ? log_delete(&local(p)->log, t, err) : ORIEL_OK;
}

static oriel_status find_offsets(platform *p, const char *name, arena *a, offset_range **out,
                                 size_t *count, oriel_error *err) {
    log_topic *t;
    TRY(log_flush(&local(p)->log, err));
    TRY(log_require(&local(p)->log, name, &t, err));
    TRY(ALLOCATE(a, *out, 1, err));
    **out = (offset_range){t->start, t->end};
    *count = 1;
    return ORIEL_OK;
}

static oriel_status append(platform *p, const source_def *source, const record *records,
                           size_t count, oriel_error *err) {
    local_platform *l = local(p);
    topic_recipe recipe = topic_recipe_for(source, 1);
    log_topic *t;
    TRY(log_ensure(&l->log, &recipe, &t, err));
    l->last_change++;
    wake(l);
    return log_append(&l->log, t, records, count, err);
}

static void await(platform *p, waiter *w) {
    waiters_add(&local(p)->waiters, w, local(p)->last_change);
    wake(local(p));
}

static void withdraw(platform *p, waiter *w) {
    waiters_remove(&local(p)->waiters, w);
}

static oriel_status open_readers(platform *p, inlet *inlets, size_t count, oriel_error *err) {
    embedded_log *log = &local(p)->log;
    gap_listener listener = {p->options.warn, p->options.context};
    for (inlet *in = inlets; in < inlets + count; in++) {
        log_topic *t;
        TRY(log_require(log, in->topic->name, &t, err));
        if (in->position < 0) in->position = t->start;
        TRY(log_reader_open(log, t, in->position, listener, &in->reader, err));
    }
    return ORIEL_OK;
}

static int64_t promised_ms(platform *p, const inlet *in) {
    if (!in->source->follows_writer) return INT64_MAX;
    int64_t given_ms = work_list_given_ms(&local(p)->works, in->topic->name);
    const log_topic *t = log_reader_topic(in->reader);
    return given_ms == INT64_MAX || (t && in->position >= t->end) ? given_ms : -1;
}

static oriel_status start_work(platform *p, const work_order *order, work **out, oriel_error *err) {
    local_work *w;
    *out = NULL;
    TRY(local_work_start(p, &local(p)->log, order, &w, err));
    work_list_add(&local(p)->works, w);
    wake(local(p));
    *out = &w->base;
    return ORIEL_OK;
}

static oriel_status check_work(UNUSED platform *p, work *w, oriel_error *err) {
    const local_work *own = (local_work *)w;
    if (own->failure != ORIEL_OK) *err = own->error;
    return own->failure;
}

static void measure_work(UNUSED platform *p, work *w, query_figures *out) {
    const local_work *own = (local_work *)w;
    runner_measure(&own->runner, out);
    out->lag = local_work_lag(own);
}

static void stop_work(platform *p, work *w) {
    work_list_remove(&local(p)->works, (local_work *)w);
    local_work_stop((local_work *)w);
    wake(local(p));
}

static int64_t measure_backlog(platform *p, const work_order *order) {
    return local_work_backlog(&local(p)->log, order);
}

static oriel_status forget_work(platform *p, const char *state_name, oriel_error *err) {
    return local_work_forget(&local(p)->log, state_name, err);
}

static size_t count_shards(UNUSED platform *p, UNUSED work *w) {
    return 1;
}

static shard find_shard(UNUSED platform *p, work *w, UNUSED int partition) {
    local_work *own = (local_work *)w;
    return (shard){.runner = own->has_caught_up && own->failure == ORIEL_OK ? &own->runner : NULL};
}

static const platform_class local_class = {
    .step = step,
    .close = close_platform,
    .add_command = add_command,
    .read_commands = read_commands,
    .find_topic = find_topic,
    .list_topics = list_topics,
    .create_topic = create_topic,
    .delete_topic = delete_topic,
    .find_offsets = find_offsets,
    .append = append,
    .await = await,
    .withdraw = withdraw,
    .open_readers = open_readers,
    .promised_ms = promised_ms,
    .start_work = start_work,
    .check_work = check_work,
    .measure_work = measure_work,
    .stop_work = stop_work,
    .measure_backlog = measure_backlog,
    .forget_work = forget_work,
    .count_shards = count_shards,
    .find_shard = find_shard,
};

oriel_status local_platform_open(const platform_options *options, platform **out,
                                 oriel_error *err) {
    *out = NULL;
    local_platform *l = malloc(sizeof *l);
    if (!l) return fail_nomem(err);
    *l = (local_platform){.base = {.class = &local_class,
                                   .options = *options,
                                   .cluster_id = l->cluster_id,
                                   .is_healthy = true},
                          .log = {.on_growth = options->wake, .context = options->context},
                          .last_cleaning_ms = monotonic_ms()};
    oriel_status status = cleaner_init(&l->cleaner, options->settings, err);
    if (status == ORIEL_OK) status = log_open(&l->log, options->data_dir, err);
    if (status != ORIEL_OK) {
        free_platform(l);
        return status;
    }
    snprintf(l->cluster_id, sizeof l->cluster_id, "oriel-%016" PRIx64, l->log.identity);
    *out = &l->base;
    return ORIEL_OK;
}
