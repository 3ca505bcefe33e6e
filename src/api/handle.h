/* handle.h - What an oriel_engine is, and the frame around each call to one:
 *
 *     TRY(call_begin(h, err));
 *     return call_end(h, do_it(h, &h->error), err);
 *
 * Inside, a call first checks its arguments, and then says call_work. From there on any failure
 * stops the engine. */
#pragma once

#include <stdatomic.h>

#include "base/held.h"
#include "io/registry/link.h"
#include "runtime/kafka/kafka_run.h"
#include "runtime/stored_engine.h"

typedef struct materialized materialized;

struct oriel_engine {
    engine *engine;
    registry_link registry;
    arena arena;   /* For all that the queries borrow. */
    arena scratch; /* Reset by each call. */
    oriel_notice_consumer *on_notice;
    void *notice_context;
    materialized *tables;    /* A list, like the next. */
    oriel_builder *builders; /* Their steps are part of the plans. */

    /* From the settings. */
    const char *data_dir;
    size_t memory_limit;
    const char **resets;
    size_t reset_count;
    bool has_manual_clock, is_on_broker;

    stored_engine stored; /* Without a broker. */
    int64_t next_commit_ms;
    kafka_run_options kafka_options;
    kafka_run *kafka;
    doorbell doorbell;
    bool is_started, has_workers;

    atomic_bool is_in_call;
    bool is_at_work;
    meter *callers_meter; /* The caller may be a callback of another engine. */
    oriel_status failure;
    oriel_error error;
};

/* call.c */
/* Fails if the engine is NULL, busy or stopped. `err` is the caller's, here and in call_end. */
oriel_status call_begin(oriel_engine *h, oriel_error *err);
/* The same, but also into an engine that has stopped. */
oriel_status call_enter(oriel_engine *h, oriel_error *err);
oriel_status call_end(oriel_engine *h, oriel_status status, oriel_error *err);
/* Copies an error to the caller's, which may be NULL. Returns `status`. */
oriel_status report_to_caller(oriel_status status, const oriel_error *own, oriel_error *err);

static inline void call_work(oriel_engine *h) {
    h->is_at_work = true;
}

/* Goes back to checking, at a point where the engine is whole. */
static inline void call_check(oriel_engine *h) {
    h->is_at_work = false;
}

/* ORIEL_MISUSE unless `argument` is there. */
#define REQUIRE(argument, err) \
    ((argument) ? ORIEL_OK : fail(err, ORIEL_MISUSE, "`%s` is NULL", #argument))

/* settings.c: makes the engine. */
oriel_status settings_apply(oriel_engine *h, const oriel_setting *given, oriel_error *err);

/* life.c */
/* Starts the engine if it has not started, and takes what INSERT VALUES has queued. */
oriel_status life_start(oriel_engine *h, oriel_error *err);
/* Refuses a new definition once stored state or a broker depends on those that there are. */
oriel_status life_check_definable(const oriel_engine *h, oriel_error *err);
oriel_status life_commit_if_due(oriel_engine *h, oriel_error *err);

/* builder.c: frees the rest of the list too. */
void builders_free(oriel_builder *first);

/* push.c: by the exact name, or else by that in upper case, as SQL would have it. */
oriel_status find_source(oriel_engine *h, const char *name, const source_def **out,
                         oriel_error *err);
/* Whether a stream or table is defined on it. */
oriel_status check_topic_is_known(oriel_engine *h, const char *topic, oriel_error *err);
