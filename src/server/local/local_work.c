/* local_work.c - Beside the engine's keys, the session has "p": to its end, the id of a topic as an
 * unsigned, and the signed offset of the next record to take from it. */
#include "server/local/local_work.h"

#include <assert.h>
#include <stdlib.h>

#include "io/clock.h"
#include "plan/settings.h"
#include "server/local/log_reader.h"

#define SESSION_PREFIX "query "
#define POSITIONS_KEY slice_of("p")

enum {
    MOST_OUTPUT_BYTES = 4 << 20,
    WORK_PER_COMMIT = 8, /* On a backlog, how many times longer it works than it commits. */
    NS_PER_US = 1000,
    US_PER_MS = 1000,
};

static void wake(const local_work *w) {
    const platform_options *options = &w->runner.platform->options;
    options->wake(options->context);
}

static void pass_notice(void *context, const notice *n) {
    const work_order *order = ((const local_work *)context)->base.order;
    if (order->on_notice) order->on_notice(order->context, n);
}

static void pass_warning(void *context, const char *message) {
    pass_notice(context, &(notice){.kind = NOTICE_WARNING, .message = message});
}

static oriel_status add_output(void *context, const source_def *sink, const record *r,
                               oriel_error *err) {
    local_work *w = context;
    size_t i = 0;
    while (i < w->output_count && w->outputs[i].sink != sink) i++;
    assert(i < MOST_OUTPUTS);
    if (i == w->output_count) w->outputs[w->output_count++].sink = sink;
    return log_draft_add(&w->outputs[i].draft, r, 1, err);
}

static size_t output_bytes(const local_work *w) {
    size_t size = 0;
    for (size_t i = 0; i < w->output_count; i++) size += w->outputs[i].draft.bytes.size;
    return size;
}

static oriel_status ensure_topic(embedded_log *log, const source_def *source, log_topic **out,
                                 oriel_error *err) {
    topic_recipe recipe = topic_recipe_for(source, 1);
    return log_ensure(log, &recipe, out, err);
}

static oriel_status put_positions(local_work *w, oriel_error *err) {
    buffer bytes = {0};
    for (size_t i = 0; i < w->runner.inlet_count; i++) {
        w->inputs[i].committed = w->runner.inlets[i].position;
        wire_put_unsigned(&bytes, w->inputs[i].topic_id);
        wire_put_signed(&bytes, w->inputs[i].committed);
    }
    state_store *store = w->storage.store;
    oriel_status status = buffer_check(&bytes, err);
    if (status == ORIEL_OK) status = store->put(store, POSITIONS_KEY, buffer_slice(&bytes), err);
    buffer_release(&bytes);
    return status;
}

/* All that can fail for this work alone comes before the log is touched. */
static oriel_status commit(local_work *w, oriel_error *err) {
    uint64_t start_ns = uv_hrtime();
    log_topic *topics[MOST_OUTPUTS];
    size_t count = w->output_count;
    TRY(engine_save(w->runner.engine, err));
    TRY(put_positions(w, err));
    for (size_t i = 0; i < count; i++)
        TRY(ensure_topic(w->log, w->outputs[i].sink, &topics[i], err));
    for (size_t i = 0; i < count; i++)
        TRY(log_put_draft(w->log, topics[i], &w->outputs[i].draft, err));
    TRY(log_commit(w->log, w->session, err));
    w->output_count = 0;
    w->given_ms = query_given_ms(w->runner.query);
    w->last_commit_ms = monotonic_ms();
    w->commit_cost_us = (int64_t)((uv_hrtime() - start_ns) / NS_PER_US);
    return ORIEL_OK;
}

static bool has_moved(const local_work *w) {
    for (size_t i = 0; i < w->runner.inlet_count; i++)
        if (w->runner.inlets[i].position != w->inputs[i].committed) return true;
    return w->output_count > 0 || query_given_ms(w->runner.query) != w->given_ms;
}

/* Output that is waited for goes at once, unless commits have become dear. */
static int64_t time_to_commit_ms(const local_work *w) {
    int64_t pause_ms = w->commit_interval_ms;
    if (output_bytes(w) >= MOST_OUTPUT_BYTES) return 0;
    if (w->output_count > 0) {
        int64_t pace_us = w->commit_cost_us * (w->runner.is_behind ? WORK_PER_COMMIT : 1);
        pause_ms = MIN(pause_ms, pace_us / US_PER_MS);
    }
    return w->last_commit_ms + pause_ms - monotonic_ms();
}

static void note_if_caught_up(local_work *w) {
    for (size_t i = 0; i < w->runner.inlet_count; i++)
        if (w->runner.inlets[i].position < w->inputs[i].first_end) return;
    w->has_caught_up = true;
    wake(w);
}

static oriel_status step(local_work *w, int64_t *sleep_ms, oriel_error *err) {
    TRY(runner_step(&w->runner, sleep_ms, err));
    if (!w->has_caught_up) note_if_caught_up(w);
    if (!has_moved(w)) return ORIEL_OK;
    int64_t wait_ms = time_to_commit_ms(w);
    if (wait_ms <= 0) return commit(w, err);
    *sleep_ms = MIN(*sleep_ms, wait_ms);
    return ORIEL_OK;
}

static void note_outcome(local_work *w, oriel_status status) {
    w->failure = status;
    if (status != ORIEL_OK) wake(w);
}

void local_work_step(local_work *w, int64_t *sleep_ms) {
    if (w->failure == ORIEL_OK) note_outcome(w, step(w, sleep_ms, &w->error));
}

void local_work_announce_more(const local_work *w) {
    if (w->failure != ORIEL_OK || (!w->runner.is_behind && w->output_count == 0)) return;
    FOR_EACH_OUTPUT (w->runner.query, out) {
        log_topic *t = log_find(w->log, out->reader->source->topic);
        if (t) t->expects_more = true;
    }
}

/* A topic that has been deleted has no more to give. */
static int64_t end_of_input(const local_work *w, size_t index) {
    const inlet *in = &w->runner.inlets[index];
    const log_topic *t = log_reader_topic(in->reader);
    return t ? t->end : in->position;
}

void local_work_set_goal(local_work *w) {
    for (size_t i = 0; i < w->runner.inlet_count; i++) w->inputs[i].goal = end_of_input(w, i);
}

bool local_work_reach_goal(local_work *w) {
    if (w->failure != ORIEL_OK) return true;
    bool is_committed = w->output_count == 0;
    for (size_t i = 0; i < w->runner.inlet_count; i++) {
        if (w->runner.inlets[i].position < w->inputs[i].goal) return false;
        is_committed &= w->inputs[i].committed >= w->inputs[i].goal;
    }
    if (!is_committed) note_outcome(w, commit(w, &w->error));
    return true;
}

int64_t local_work_lag(const local_work *w) {
    int64_t lag = 0;
    for (size_t i = 0; i < w->runner.inlet_count; i++)
        lag += end_of_input(w, i) - w->runner.inlets[i].position;
    return lag;
}

bool local_work_writes(const local_work *w, const char *topic_name) {
    FOR_EACH_OUTPUT (w->runner.query, out)
        if (strcmp(out->reader->source->topic, topic_name) == 0) return true;
    return false;
}

bool local_work_follows(const local_work *w, const local_work *writer) {
    for (size_t i = 0; i < w->runner.inlet_count; i++)
        if (local_work_writes(writer, w->runner.inlets[i].topic->name)) return true;
    return false;
}

/* Positions are stored as soon as the work first starts. So if there are any, a topic that they
 * lack has been made since, and what the order says is of an earlier one. */
static oriel_status find_start(const work_order *order, const log_topic *t, slice stored,
                               int64_t *out, oriel_error *err) {
    *out = t->start;
    for (size_t i = 0; i < order->start_count && stored.size == 0; i++) {
        const position *given = &order->starts[i];
        if (strcmp(given->topic, t->name) == 0 && given->offset >= 0 && given->offset <= t->end)
            *out = given->offset;
    }
    wire_reader in = {.rest = stored};
    while (in.rest.size) {
        uint64_t topic_id = wire_take_unsigned(&in);
        int64_t offset = wire_take_signed(&in);
        if (topic_id == t->id) *out = offset;
    }
    return wire_check(&in, err);
}

static bool is_among(const stretch *stretches, size_t count, const char *topic_name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(stretches[i].topic, topic_name) == 0) return true;
    return false;
}

/* What is left to read of each of the order's topics that exists. */
static oriel_status find_stretches(embedded_log *log, const work_order *order, state_store *store,
                                   arena *a, stretch **out, size_t *count, oriel_error *err) {
    buffer stored = buffer_in(a);
    bool found;
    *out = NULL;
    *count = 0;
    TRY(store->get(store, POSITIONS_KEY, &stored, &found, err));
    for (size_t i = 0; i < order->plan->source_count; i++) {
        const source_def *source = order->plan->sources[i]->source.def;
        if (is_among(*out, *count, source->topic)) continue;
        stretch part = {.topic = source->topic, .end = INT64_MAX};
        const log_topic *t = log_find(log, source->topic);
        if (!t) continue;
        TRY(find_start(order, t, buffer_slice(&stored), &part.start, err));
        TRY(APPEND(a, *out, *count, part, err));
    }
    return ORIEL_OK;
}

static oriel_status start_runner(local_work *w, oriel_error *err) {
    const work_order *order = w->base.order;
    for (size_t i = 0; i < order->plan->source_count; i++) {
        log_topic *t;
        TRY(ensure_topic(w->log, order->plan->sources[i]->source.def, &t, err));
    }
    stretch *stretches;
    size_t count;
    TRY(find_stretches(w->log, order, w->storage.store, &w->arena, &stretches, &count, err));
    return runner_start(&w->runner, stretches, count, err);
}

static oriel_status adopt_inlets(local_work *w, oriel_error *err) {
    TRY(ALLOCATE(&w->arena, w->inputs, w->runner.inlet_count, err));
    for (size_t i = 0; i < w->runner.inlet_count; i++) {
        partition_reader *from = w->runner.inlets[i].reader;
        const log_topic *t = log_reader_topic(from);
        w->inputs[i] = (work_input){.topic_id = t->id, .first_end = t->end};
        log_reader_set_listener(from, (gap_listener){pass_warning, w});
    }
    return ORIEL_OK;
}

static oriel_status open_session(embedded_log *log, const char *state_name, arena *a, session **out,
                                 oriel_error *err) {
    const char *name = arena_printf(a, SESSION_PREFIX "%s", state_name);
    TRY(name ? session_open(log->db, name, out, err) : fail_nomem(err));
    return *out ? ORIEL_OK : fail(err, ORIEL_MISUSE, "the state of %s is in use", state_name);
}

static oriel_status erase_keys(void *s, slice prefix, oriel_error *err) {
    return session_erase(s, prefix, err);
}

static oriel_status start(local_work *w, oriel_error *err) {
    const work_order *order = w->base.order;
    TRY(open_session(w->log, order->state_name, &w->arena, &w->session, err));
    w->storage = (engine_storage){.store = session_store(w->session),
                                  .notes = session_notes(w->session),
                                  .erase = erase_keys,
                                  .context = w->session};
    engine_options options = {
        .storage = &w->storage, .context = w, .on_notice = pass_notice, .on_record = add_output};
    query_title title = {.id = order->id, .name = order->state_name, .sql = order->sql};
    TRY(runner_open(&w->runner, options, title, order->plan, order->sink, err));
    TRY(start_runner(w, err));
    TRY(adopt_inlets(w, err));
    TRY(put_positions(w, err));
    TRY(log_commit(w->log, w->session, err));
    w->given_ms = query_given_ms(w->runner.query);
    w->commit_interval_ms = settings_number(&order->plan->settings, SETTING_COMMIT_INTERVAL);
    w->last_commit_ms = monotonic_ms();
    note_if_caught_up(w);
    return ORIEL_OK;
}

static void free_work(local_work *w) {
    runner_close(&w->runner);
    session_close(w->session);
    for (size_t i = 0; i < MOST_OUTPUTS; i++) log_draft_release(&w->outputs[i].draft);
    arena_release(&w->arena);
    free(w);
}

oriel_status local_work_start(platform *p, embedded_log *log, const work_order *order,
                              local_work **out, oriel_error *err) {
    local_work *w = *out = malloc(sizeof *w);
    if (!w) return fail_nomem(err);
    *w = (local_work){.base = {order}, .log = log, .runner = {.platform = p}};
    oriel_status status = start(w, err);
    if (status == ORIEL_OK) return ORIEL_OK;
    free_work(w);
    *out = NULL;
    return status;
}

void local_work_stop(local_work *w) {
    if (w->failure == ORIEL_OK && has_moved(w) && commit(w, &w->error) != ORIEL_OK) {
        error_prefix(&w->error, "what was done since the last commit will be done again");
        pass_warning(w, w->error.message);
    }
    free_work(w);
}

oriel_status local_work_forget(embedded_log *log, const char *state_name, oriel_error *err) {
    arena a = {0};
    session *s = NULL;
    oriel_status status = open_session(log, state_name, &a, &s, err);
    if (status == ORIEL_OK) status = session_erase(s, slice_of(""), err);
    if (status == ORIEL_OK) status = log_commit(log, s, err);
    session_close(s);
    arena_release(&a);
    return status;
}

int64_t local_work_backlog(embedded_log *log, const work_order *order) {
    arena a = {0};
    session *s = NULL;
    stretch *parts = NULL;
    size_t count = 0;
    oriel_error err;
    oriel_status status = open_session(log, order->state_name, &a, &s, &err);
    if (status == ORIEL_OK)
        status = find_stretches(log, order, session_store(s), &a, &parts, &count, &err);
    int64_t lag = 0;
    for (size_t i = 0; i < count; i++) {
        const log_topic *t = log_find(log, parts[i].topic);
        lag += t->end - MAX(parts[i].start, t->start);
    }
    session_close(s);
    arena_release(&a);
    return status == ORIEL_OK ? lag : -1;
}
