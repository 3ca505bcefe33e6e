/* ticks.c - What the clock, or time that is moved by hand, does to queries, between rounds.
 *
 * Under IDLE_TIMEOUT a query whose input is quiet moves its stream time on with the clock. One that
 * reads another query's result takes that query's time instead, since rows may still come of any
 * window that is open there. */
#include "io/clock.h"
#include "runtime/topology.h"

int64_t engine_wall_clock_ms(const engine *e) {
    return (e->options.starts_clock_at_zero ? 0 : wall_clock_ms()) + e->clock_skew_ms;
}

static int64_t steady_clock_ms(const engine *e) {
    return (e->options.has_manual_clock ? 0 : monotonic_ms()) + e->clock_skew_ms;
}

/* What the writers of a query's sources have come to, all together. */
typedef struct writers {
    int64_t given_ms;
    bool are_idle;
} writers;

/* On a broker the writers run elsewhere, and what they promise holds at any time. */
static writers survey_writers(const query *q) {
    writers all = {INT64_MAX, true};
    for (size_t i = 0; i < q->plan->source_count; i++) {
        const reader *r = q->inputs[i];
        if (!source_has_time(r->source)) continue;
        const query *writer = query_that_makes(q->engine, r->source->name);
        int64_t given_ms = writer ? query_given_ms(writer) : -1;
        all.given_ms = MIN(all.given_ms, r->topic->is_on_broker ? r->topic->promised_ms : given_ms);
        all.are_idle &= r->topic->is_on_broker || (writer && writer->is_idle);
    }
    return all;
}

static bool is_caught_up(const query *q) {
    for (size_t i = 0; i < q->plan->source_count; i++)
        if (q->inputs[i]->topic->is_behind) return false;
    return true;
}

/* The time that the query has come to without records, or -1. */
static int64_t time_passed_ms(query *q, int64_t clock_ms) {
    int64_t timeout_ms = q->plan->idle_timeout_ms;
    q->is_idle = timeout_ms && pacer_is_idle(&q->pacer, timeout_ms, is_caught_up(q), clock_ms);
    if (!q->plan->follows_writers) return q->is_idle ? q->pacer.heard_ms : -1;
    writers all = survey_writers(q);
    q->is_idle |= all.are_idle;
    return q->is_idle && all.given_ms < INT64_MAX ? all.given_ms : -1;
}

static oriel_status advance(query *q, int64_t time_ms, oriel_error *err) {
    if (time_ms <= q->advanced_ms) return ORIEL_OK;
    q->advanced_ms = time_ms;
    return task_advance_time(q->task, time_ms, q->engine->next_cause++, err);
}

/* A builder can make a stream of any table. */
static bool moves_time(const source_def *source) {
    return source_has_time(source) || source->is_plain;
}

/* Rows may still come of any window that is open in a query that writes what this one reads. */
static oriel_status advance_behind_writers(query *q, int64_t time_ms, oriel_error *err) {
    const engine *e = q->engine;
    for (size_t n = 0; n < q->plan->source_count; n++)
        for (size_t i = 0; i < e->schedule_count; i++)
            if (query_writes(e->schedule[i], q->inputs[n]->topic) &&
                moves_time(q->inputs[n]->source))
                time_ms = MIN(time_ms, query_given_ms(e->schedule[i]));
    return time_ms < 0 ? ORIEL_OK
                       : task_advance_time(q->task, time_ms, q->engine->next_cause++, err);
}

static oriel_status tick_query(query *q, int64_t clock_ms, oriel_error *err) {
    engine *e = q->engine;
    TRY(advance(q, time_passed_ms(q, clock_ms), err));
    bool is_due = q->plan->every_ms && pacer_is_due(&q->pacer, q->plan->every_ms, clock_ms);
    return is_due ? task_let_go(q->task, e->next_cause++, err) : ORIEL_OK;
}

static oriel_status let_go(query *q, UNUSED int64_t clock_ms, oriel_error *err) {
    return q->plan->every_ms ? task_let_go(q->task, q->engine->next_cause++, err) : ORIEL_OK;
}

static bool heeds_clock(const engine *e) {
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        if (q->plan->idle_timeout_ms || q->plan->every_ms || query_follows_broker(q)) return true;
    }
    return false;
}

/* Each query first takes what the one before it has just given. */
static oriel_status run_round(engine *e, oriel_status (*act)(query *, int64_t, oriel_error *),
                              int64_t time_ms, oriel_error *err) {
    TRY(engine_restore(e, err));
    e->now_ms = engine_wall_clock_ms(e);
    for (size_t i = 0; i < e->schedule_count; i++) {
        query *q = e->schedule[i];
        TRY(query_step(q, err));
        if (query_is_at_work(q)) TRY(query_blame(q, act(q, time_ms, err), err));
    }
    return round_end(e, err);
}

oriel_status engine_tick(engine *e, oriel_error *err) {
    return heeds_clock(e) ? run_round(e, tick_query, steady_clock_ms(e), err) : ORIEL_OK;
}

oriel_status engine_let_go(engine *e, oriel_error *err) {
    return heeds_clock(e) ? run_round(e, let_go, 0, err) : ORIEL_OK;
}

oriel_status engine_advance_time(engine *e, int64_t time_ms, oriel_error *err) {
    return run_round(e, advance_behind_writers, time_ms, err);
}

oriel_status engine_advance_clock(engine *e, int64_t span_ms, oriel_error *err) {
    if (span_ms > SQL_MAX_SPAN_MS - e->clock_skew_ms)
        return fail(err, ORIEL_MISUSE, "the clock cannot be advanced by over 2^56 ms in all");
    TRY(engine_drain(e, err));
    TRY(engine_tick(e, err));
    e->clock_skew_ms += span_ms;
    TRY(engine_tick(e, err));
    return engine_restore_if_asked(e, err);
}
