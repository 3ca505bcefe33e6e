/* kafka_platform.c - A service's platform on a Kafka cluster, which other servers may share.
 *
 * Persistent queries have threads of their own. All else belongs to the loop, which waits for a
 * broker only in a statement's short calls, and leaves the rest to errands. */
#include <stdlib.h>

#include "io/clock.h"
#include "runtime/kafka/job.h"
#include "server/kafka/appender.h"
#include "server/kafka/command_log.h"
#include "server/kafka/eraser.h"
#include "server/kafka/kafka_work.h"
#include "server/kafka/reader_pool.h"

enum { TICK_MS = 100 };

typedef struct kafka_platform {
    platform base;
    arena arena;
    arena scratch; /* For one call. */
    home home;
    broker_link link;
    command_log commands;
    appender appender;
    reader_pool readers;
    writer_list writers;
    eraser eraser;
    kafka_work *works; /* A list. */
    int64_t next_tick_ms;
} kafka_platform;

static kafka_platform *own(platform *p) {
    return (kafka_platform *)p;
}

static void tick(kafka_platform *k) {
    k->next_tick_ms = monotonic_ms() + TICK_MS;
    link_tick(&k->link);
    command_log_tick(&k->commands);
    reader_pool_tick(&k->readers);
    writers_tick(&k->writers);
    eraser_tick(&k->eraser);
}

static oriel_status step(platform *p, int64_t *sleep_ms, UNUSED oriel_error *err) {
    kafka_platform *k = own(p);
    bool is_tick = monotonic_ms() >= k->next_tick_ms;
    errands_collect(&k->link.errands);
    if (is_tick) tick(k);
    for (kafka_work *w = k->works; w; w = w->next)
        if (w->failure == ORIEL_OK) w->failure = w->class->step(w, is_tick, sleep_ms, &w->error);
    appender_step(&k->appender);
    int64_t until_tick_ms = k->next_tick_ms - monotonic_ms();
    *sleep_ms = MIN(*sleep_ms, MAX(until_tick_ms, 1));
    return ORIEL_OK;
}

/* A statement, here or on another server, may have deleted a topic or made it anew. */
static void forget_topics(kafka_platform *k) {
    appender_forget_topics(&k->appender);
    reader_pool_drop_idle(&k->readers);
}

static oriel_status add_command(platform *p, slice command, int64_t *number, oriel_error *err) {
    return command_log_add(&own(p)->commands, command, number, err);
}

static oriel_status read_commands(platform *p, bool to_the_end, command_fn *take, void *context,
                                  oriel_error *err) {
    command_log *commands = &own(p)->commands;
    int64_t before = command_log_position(commands);
    oriel_status status = command_log_read(commands, to_the_end, take, context, err);
    if (command_log_position(commands) != before) forget_topics(own(p));
    return status;
}

static oriel_status find_topic(platform *p, const char *name, topic_facts *out, oriel_error *err) {
    TRY(link_require(&own(p)->link, err));
    return admin_find_topic(own(p)->link.admin, name, out, err);
}

static oriel_status list_topics(platform *p, arena *a, topic_facts **out, size_t *count,
                                oriel_error *err) {
    TRY(link_require(&own(p)->link, err));
    return admin_list_topics(own(p)->link.admin, a, out, count, err);
}

static oriel_status create_topic(platform *p, const topic_recipe *recipe, oriel_error *err) {
    TRY(link_require(&own(p)->link, err));
    forget_topics(own(p));
    return admin_create_topic(own(p)->link.admin, recipe, err);
}

static oriel_status delete_topic(platform *p, const char *name, oriel_error *err) {
    TRY(link_require(&own(p)->link, err));
    forget_topics(own(p));
    return admin_delete_topic(own(p)->link.admin, name, err);
}

static oriel_status find_offsets(platform *p, const char *name, arena *a, offset_range **out,
                                 size_t *count, oriel_error *err) {
    broker_link *l = &own(p)->link;
    int partition_count;
    TRY(link_require(l, err));
    TRY(admin_require_partitions(l->admin, name, &partition_count, err));
    *count = (size_t)partition_count;
    TRY(ALLOCATE(a, *out, *count, err));
    return admin_all_offsets(l->admin, name, partition_count, *out, err);
}

static oriel_status append(platform *p, const source_def *source, const record *records,
                           size_t count, oriel_error *err) {
    return appender_send(&own(p)->appender, source, records, count, err);
}

static void await(platform *p, waiter *w) {
    appender_await(&own(p)->appender, w);
}

static void withdraw(platform *p, waiter *w) {
    appender_withdraw(&own(p)->appender, w);
}

static oriel_status open_readers(platform *p, inlet *inlets, size_t count, oriel_error *err) {
    for (inlet *in = inlets; in < inlets + count; in++)
        TRY(reader_pool_read(&own(p)->readers, in->topic->name, in->partition, in->position,
                             &in->reader, err));
    return ORIEL_OK;
}

static int64_t promised_ms(platform *p, const inlet *in) {
    return writers_promised_ms(&own(p)->writers, in, pooled_reader_promise(in->reader));
}

static oriel_status name_group(kafka_platform *k, const char *state_name, const char **out,
                               oriel_error *err) {
    arena_reset(&k->scratch);
    return job_group_name(k->base.options.settings, state_name, &k->scratch, out, err);
}

static oriel_status expect_work(platform *p, const work_order *order, oriel_error *err) {
    const char *group_name;
    TRY(name_group(own(p), order->state_name, &group_name, err));
    return writers_add(&own(p)->writers, order, group_name, err);
}

static oriel_status start_query(kafka_platform *k, const work_order *order, kafka_work **out,
                                oriel_error *err) {
    const char *group_name;
    TRY(name_group(k, order->state_name, &group_name, err));
    TRY(writers_add(&k->writers, order, group_name, err));
    TRY(link_require(&k->link, err));
    TRY(eraser_settle(&k->eraser, group_name, err));
    return query_work_start(&k->link, k->home, &k->writers, order, out, err);
}

static oriel_status start_work(platform *p, const work_order *order, work **out, oriel_error *err) {
    kafka_platform *k = own(p);
    kafka_work *w = NULL;
    *out = NULL;
    oriel_status status =
        order->sink ? start_query(k, order, &w, err) : table_work_start(&k->link, order, &w, err);
    if (status != ORIEL_OK) {
        if (w) w->class->stop(w);
        return status;
    }
    w->next = k->works;
    k->works = w;
    *out = &w->base;
    return ORIEL_OK;
}

static oriel_status check_work(UNUSED platform *p, work *base, oriel_error *err) {
    const kafka_work *w = (kafka_work *)base;
    if (w->failure != ORIEL_OK) *err = w->error;
    return w->failure;
}

static void measure_work(UNUSED platform *p, work *base, query_figures *out) {
    kafka_work *w = (kafka_work *)base;
    w->class->measure(w, out);
}

static void stop_work(platform *p, work *base) {
    kafka_work *w = (kafka_work *)base, **place = &own(p)->works;
    while (*place != w) place = &(*place)->next;
    *place = w->next;
    w->class->stop(w);
}

static oriel_status forget_work(platform *p, const char *state_name, oriel_error *err) {
    const char *group_name;
    TRY(name_group(own(p), state_name, &group_name, err));
    writers_forget(&own(p)->writers, group_name);
    return eraser_add(&own(p)->eraser, group_name, err);
}

static size_t count_shards(UNUSED platform *p, work *w) {
    return table_work_count_shards((kafka_work *)w);
}

static shard find_shard(UNUSED platform *p, work *w, int partition) {
    return table_work_find_shard((kafka_work *)w, partition);
}

static void free_platform(uv_handle_t *bell) {
    kafka_platform *k = CONTAINER_OF(bell, kafka_platform, link.bell);
    arena_release(&k->scratch);
    arena_release(&k->arena);
    free(k);
}

static void close_platform(platform *p) {
    kafka_platform *k = own(p);
    appender_close(&k->appender);
    command_log_close(&k->commands);
    reader_pool_drop_idle(&k->readers);
    writers_forget(&k->writers, NULL);
    eraser_close(&k->eraser);
    database_close(k->home.database);
    link_close(&k->link, free_platform);
}

static const platform_class kafka_class = {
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
    .expect_work = expect_work,
    .check_work = check_work,
    .measure_work = measure_work,
    .stop_work = stop_work,
    .forget_work = forget_work,
    .count_shards = count_shards,
    .find_shard = find_shard,
};

static oriel_status open_parts(kafka_platform *k, oriel_error *err) {
    TRY(database_open_for_server(k->base.options.data_dir, &k->home.database, err));
    TRY(home_identify(&k->home, err));
    k->eraser.database = k->home.database;
    TRY(link_open(&k->link, err));
    TRY(admin_cluster_id(k->link.admin, &k->arena, &k->base.cluster_id, err));
    TRY(appender_open(&k->appender, err));
    return command_log_open(&k->commands, err);
}

oriel_status kafka_platform_open(const platform_options *options, platform **out,
                                 oriel_error *err) {
    *out = NULL;
    kafka_platform *k = malloc(sizeof *k);
    if (!k) return fail_nomem(err);
    *k = (kafka_platform){.base = {.class = &kafka_class, .options = *options, .is_shared = true},
                          .link.platform = &k->base,
                          .commands.link = &k->link,
                          .appender.link = &k->link,
                          .readers.link = &k->link,
                          .writers.link = &k->link,
                          .eraser.link = &k->link};
    oriel_status status = open_parts(k, err);
    if (status == ORIEL_OK)
        *out = &k->base;
    else
        close_platform(&k->base);
    return status;
}
