/* life.c - An engine from opening to closing: starting, polling, time and commits. */
#include <stdlib.h>

#include "api/handle.h"
#include "exec/event_time.h"
#include "io/clock.h"
#include "plan/settings.h"

#define SESSION_NAME "library"

enum { POLL_INTERVAL_MS = 100 }; /* For the clock, the counts and the notices. */

const char *oriel_version(void) {
    return ORIEL_VERSION;
}

static void release(oriel_engine *h) {
    kafka_run_close(h->kafka);
    stored_engine_close(&h->stored);
    engine_free(h->engine);
    registry_link_close(&h->registry);
    doorbell_close(&h->doorbell);
    builders_free(h->builders);
    arena_release(&h->scratch);
    arena_release(&h->arena);
    free(h);
}

static oriel_status prepare(oriel_engine *h, const oriel_setting *given, oriel_error *err) {
    TRY(settings_apply(h, given, err));
    if (h->is_on_broker) return doorbell_open(&h->doorbell, POLL_INTERVAL_MS, err);
    if (!h->data_dir && !h->memory_limit) return ORIEL_OK;
    h->stored.storage = (engine_storage){.resets = h->resets, .reset_count = h->reset_count};
    return stored_engine_open(&h->stored, h->engine, h->data_dir, h->memory_limit, SESSION_NAME,
                              err);
}

static oriel_status open_handle(const oriel_setting *given, oriel_engine **out, oriel_error *err) {
    TRY(REQUIRE(out, err));
    oriel_engine *h = *out = calloc(1, sizeof *h);
    if (!h) return fail_nomem(err);
    h->doorbell = DOORBELL_CLOSED;
    oriel_status status = prepare(h, given, err);
    if (status == ORIEL_OK) return ORIEL_OK;
    release(h);
    *out = NULL;
    return status;
}

oriel_status oriel_open(const oriel_setting *given, oriel_engine **out, oriel_error *err) {
    oriel_error own;
    return report_to_caller(open_handle(given, out, &own), &own, err);
}

static oriel_status start_on_broker(oriel_engine *h, oriel_error *err) {
    h->kafka_options = (kafka_run_options){.files.thread_count = 1,
                                           .data_dir = h->data_dir,
                                           .memory_limit = h->memory_limit,
                                           .resets = h->resets,
                                           .reset_count = h->reset_count,
                                           .doorbell = &h->doorbell};
    TRY(kafka_run_open(h->engine, &h->kafka_options, &h->kafka, err));
    h->has_workers = true;
    return kafka_run_start(h->kafka, err);
}

static void warn_of_unread_topics(oriel_engine *h) {
    const query *q;
    for (size_t i = 0; h->on_notice && (q = engine_query(h->engine, i)); i++) {
        const source_def *sink = query_describe(q).sink;
        if (!sink || engine_describe_topic(h->engine, sink->topic).is_read) continue;
        oriel_error warning;
        error_set(&warning, NO_POS,
                  "nothing reads what query %s writes, and without a broker no topic keeps it",
                  query_describe(q).name);
        h->on_notice(h->notice_context, warning.message);
    }
}

static void schedule_commit(oriel_engine *h) {
    const settings *in_force = &engine_catalog(h->engine)->settings;
    h->next_commit_ms = monotonic_ms() + settings_number(in_force, SETTING_COMMIT_INTERVAL);
}

oriel_status life_start(oriel_engine *h, oriel_error *err) {
    call_work(h);
    bool is_first = !h->is_started;
    h->is_started = true;
    if (h->is_on_broker) {
        if (is_first) TRY(start_on_broker(h, err));
        return kafka_run_send(h->kafka, err);
    }
    if (is_first) {
        warn_of_unread_topics(h);
        schedule_commit(h);
    }
    return engine_drain(h->engine, err);
}

oriel_status life_check_definable(const oriel_engine *h, oriel_error *err) {
    if (!h->is_started || (!h->is_on_broker && !h->data_dir)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "with %s, everything must be defined before the engine starts",
                h->is_on_broker ? "a broker" : "a data directory");
}

static oriel_status commit(oriel_engine *h, oriel_error *err) {
    TRY(life_start(h, err));
    if (h->is_on_broker) return kafka_run_flush(h->kafka, err);
    if (h->data_dir) TRY(stored_engine_commit(&h->stored, h->engine, err));
    schedule_commit(h);
    return ORIEL_OK;
}

oriel_status life_commit_if_due(oriel_engine *h, oriel_error *err) {
    bool is_due = h->data_dir && !h->is_on_broker && monotonic_ms() >= h->next_commit_ms;
    return is_due ? commit(h, err) : ORIEL_OK;
}

oriel_status oriel_commit(oriel_engine *h, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, commit(h, &h->error), err);
}

/* An engine that never started has nothing to commit, and may lack queries that are stored. */
static oriel_status conclude(oriel_engine *h, oriel_error *err) {
    if (!h->is_started && !engine_has_queued(h->engine)) return ORIEL_OK;
    TRY(life_start(h, err));
    if (!h->is_on_broker) TRY(engine_let_go(h->engine, err));
    return commit(h, err);
}

oriel_status oriel_close(oriel_engine *h, oriel_error *err) {
    if (!h) return ORIEL_OK;
    TRY(call_enter(h, err));
    oriel_status status = h->failure == ORIEL_OK ? conclude(h, &h->error) : h->failure;
    if (h->has_workers) status = kafka_run_stop(h->kafka, status, &h->error);
    report_to_caller(status, &h->error, err);
    meter *callers = h->callers_meter;
    release(h);
    meter_switch(callers);
    return status;
}

oriel_status oriel_on_notice(oriel_engine *h, oriel_notice_consumer *consume, void *context,
                             oriel_error *err) {
    TRY(call_begin(h, err));
    h->on_notice = consume;
    h->notice_context = context;
    return call_end(h, ORIEL_OK, err);
}

static oriel_status poll_once(oriel_engine *h, int timeout_ms, oriel_error *err) {
    if (timeout_ms < 0) return fail(err, ORIEL_MISUSE, "the timeout is negative");
    TRY(life_start(h, err));
    if (h->is_on_broker) {
        doorbell_wait(&h->doorbell, timeout_ms);
        return kafka_run_poll(h->kafka, err);
    }
    TRY(engine_tick(h->engine, err));
    return life_commit_if_due(h, err);
}

oriel_status oriel_poll(oriel_engine *h, int timeout_ms, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, poll_once(h, timeout_ms, &h->error), err);
}

int oriel_descriptor(const oriel_engine *h) {
    return h ? h->doorbell.fd : -1;
}

static oriel_status refuse_broker(const oriel_engine *h, const char *reason, oriel_error *err) {
    return h->is_on_broker ? fail(err, ORIEL_MISUSE, "with a broker %s", reason) : ORIEL_OK;
}

static oriel_status advance_time(oriel_engine *h, int64_t time_ms, oriel_error *err) {
    TRY(refuse_broker(h, "only records and IDLE_TIMEOUT move event time", err));
    if (time_ms < 0 || time_ms > EVENT_TIME_MAX_MS)
        return fail(err, ORIEL_MISUSE, "an event time must be from 0 to 2^62");
    TRY(life_start(h, err));
    TRY(engine_advance_time(h->engine, time_ms, err));
    return life_commit_if_due(h, err);
}

oriel_status oriel_advance_time(oriel_engine *h, int64_t time_ms, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, advance_time(h, time_ms, &h->error), err);
}

static oriel_status set_clock(oriel_engine *h, int64_t now_ms, oriel_error *err) {
    if (!h->has_manual_clock)
        return fail(err, ORIEL_MISUSE, "only an engine with the setting clock=manual can be set");
    int64_t before_ms = engine_wall_clock_ms(h->engine);
    if (now_ms < before_ms || now_ms > SQL_MAX_SPAN_MS)
        return fail(err, ORIEL_MISUSE, "the clock can go neither back nor past 2^56");
    TRY(life_start(h, err));
    TRY(engine_advance_clock(h->engine, now_ms - before_ms, err));
    return life_commit_if_due(h, err);
}

oriel_status oriel_set_clock(oriel_engine *h, int64_t now_ms, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, set_clock(h, now_ms, &h->error), err);
}

static oriel_status finish(oriel_engine *h, oriel_error *err) {
    TRY(refuse_broker(h, "there is no end of input at which to finish", err));
    TRY(life_start(h, err));
    TRY(engine_finish(h->engine, err));
    return commit(h, err);
}

oriel_status oriel_finish(oriel_engine *h, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, finish(h, &h->error), err);
}

static oriel_status find_position(oriel_engine *h, const char *topic, uint64_t *out,
                                  oriel_error *err) {
    TRY(REQUIRE(out, err));
    TRY(check_topic_is_known(h, topic, err));
    TRY(refuse_broker(h, "positions are those of Kafka's consumer groups", err));
    TRY(life_start(h, err));
    *out = engine_describe_topic(h->engine, topic).record_count;
    return ORIEL_OK;
}

oriel_status oriel_position(oriel_engine *h, const char *topic, uint64_t *out, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, find_position(h, topic, out, &h->error), err);
}
