/* runner.c - The engine sees the platform's topics as it would a broker's. */
#include "server/service/runner.h"

#include "io/clock.h"

enum { TICK_MS = 100, IDLE_INPUT_POLL_MS = 10, WARNING_INTERVAL_MS = 30000 };

static oriel_status pass_rows(void *context, const batch *rows, oriel_error *err) {
    const runner *r = context;
    return r->rows.write ? r->rows.write(r->rows.context, rows, err) : ORIEL_OK;
}

oriel_status runner_open(runner *r, engine_options options, query_title title, const plan *p,
                         const source_def *sink, oriel_error *err) {
    options.cpu = cpu_detect();
    options.seed = unique_number();
    options.weighs_state = true;
    TRY(engine_new(&options, &r->engine, err));
    r->engine->catalog.settings = p->settings;
    for (size_t i = 0; i < p->source_count; i++) {
        topic *own;
        TRY(topic_named(r->engine, p->sources[i]->source.def->topic, &own, err));
        own->has_input = own->is_on_broker = own->is_behind = true;
        own->promised_ms = -1;
    }
    TRY(engine_start_plan(r->engine, title, p, sink, &r->query, err));
    return engine_watch_query(r->engine, r->query, (row_sink){pass_rows, r}, err);
}

static const source_def *source_on(const plan *p, const char *topic_name) {
    size_t i = 0;
    while (strcmp(p->sources[i]->source.def->topic, topic_name) != 0) i++;
    return p->sources[i]->source.def;
}

/* An inlet decodes only the times. The engine gets the records, and decodes the rest. */
static oriel_status add_inlet(runner *r, const stretch *part, const source_def *source,
                              oriel_error *err) {
    arena *a = &r->engine->arena;
    broker_topic *name;
    bool *wanted;
    TRY(ALLOCATE(a, name, 1, err));
    TRY(ALLOCATE(a, wanted, schema_width(&source->format.schema), err));
    name->name = source->topic;
    source_mark_time_columns(source, wanted);
    inlet *in = &r->inlets[r->inlet_count++];
    *in = (inlet){.topic = name,
                  .partition = part->partition,
                  .source = source,
                  .position = part->start,
                  .end_offset = part->end,
                  .max_idle_ms = settings_number(&r->query->plan->settings, SETTING_MAX_IDLE)};
    return inlet_prepare(in, wanted, r->engine->options.cpu, a, err);
}

/* Tables come last, so that they win a tie. */
oriel_status runner_start(runner *r, const stretch *stretches, size_t count, oriel_error *err) {
    TRY(ALLOCATE(&r->engine->arena, r->inlets, count, err));
    for (int wants_table = 0; wants_table <= 1; wants_table++) {
        for (size_t i = 0; i < count; i++) {
            const source_def *source = source_on(r->query->plan, stretches[i].topic);
            if (source->format.schema.is_table == wants_table)
                TRY(add_inlet(r, &stretches[i], source, err));
        }
    }
    r->is_behind = true;
    TRY(engine_restore(r->engine, err));
    return r->platform->class->open_readers(r->platform, r->inlets, r->inlet_count, err);
}

void runner_close(runner *r) {
    for (size_t i = 0; i < r->inlet_count; i++) inlet_close(&r->inlets[i]);
    engine_free(r->engine);
    *r = (runner){.platform = r->platform};
}

/* The record is not copied, as the engine is drained before the inlet is filled again. */
static oriel_status queue_record(engine *e, const inlet *in, size_t index, oriel_error *err) {
    queued_record entry = {.record = in->fetched.records[index],
                           .partition = in->partition,
                           .offset = in->fetched.offsets[index]};
    TRY(topic_named(e, in->topic->name, &entry.topic, err));
    return record_queue_add(&e->inbox, &entry, err);
}

static oriel_status queue_alone(runner *r, oriel_error *err) {
    inlet *in = r->inlets;
    TRY(inlet_fetch(in, err));
    size_t count = in->fetched.count - in->next;
    if (r->step_records) count = MIN(count, r->step_records);
    for (size_t i = 0; i < count; i++) TRY(queue_record(r->engine, in, in->next + i, err));
    inlet_skip(in, count);
    return ORIEL_OK;
}

static oriel_status queue_merged(runner *r, oriel_error *err) {
    for (size_t i = 0; i < r->inlet_count; i++) TRY(inlet_fill(&r->inlets[i], err));
    int64_t horizon_ms = inlets_horizon_ms(r->inlets, r->inlet_count);
    for (inlet *in; (in = inlets_choose(r->inlets, r->inlet_count, horizon_ms));) {
        TRY(queue_record(r->engine, in, in->next, err));
        inlet_take(in, 0);
        if (inlet_is_empty(in) || r->engine->inbox.count == r->step_records) break;
    }
    for (size_t i = 0; i < r->inlet_count; i++) inlet_pass(&r->inlets[i]);
    return ORIEL_OK;
}

/* A stretch that has an end is never quiet. */
static void report_progress(runner *r, topic *own) {
    int64_t promised_ms = INT64_MAX;
    own->is_behind = false;
    for (const inlet *in = r->inlets; in < r->inlets + r->inlet_count; in++) {
        if (strcmp(in->topic->name, own->name) != 0) continue;
        r->is_behind |= !inlet_is_caught_up(in);
        own->is_behind |= !inlet_is_caught_up(in) || in->end_offset != INT64_MAX;
        if (!query_follows_broker(r->query)) continue;
        int64_t own_promise_ms = r->platform->class->promised_ms(r->platform, in);
        promised_ms = MIN(promised_ms, own_promise_ms);
    }
    if (promised_ms >= 0) own->promised_ms = promised_ms;
}

static int64_t time_to_sleep_ms(const runner *r, bool has_moved) {
    if (has_moved && r->is_behind) return 0;
    for (size_t i = 0; i < r->inlet_count; i++)
        if (!inlet_is_empty(&r->inlets[i]) || inlet_withholds(&r->inlets[i]))
            return IDLE_INPUT_POLL_MS;
    const plan *p = r->query->plan;
    return p->idle_timeout_ms || p->every_ms ? TICK_MS : INT64_MAX;
}

static uint64_t sum_positions(const runner *r) {
    uint64_t sum = 0;
    for (size_t i = 0; i < r->inlet_count; i++) sum += (uint64_t)r->inlets[i].position;
    return sum;
}

static void warn_if_withheld(runner *r) {
    const char *why = inlets_why_withheld(r->inlets, r->inlet_count);
    if (!why || monotonic_ms() < r->next_warning_ms) return;
    r->next_warning_ms = monotonic_ms() + WARNING_INTERVAL_MS;
    oriel_error warning;
    error_set(&warning, NO_POS, "%s: %s; waiting, and trying again", r->query->info.id, why);
    r->platform->options.warn(r->platform->options.context, warning.message);
}

oriel_status runner_step(runner *r, int64_t *sleep_ms, oriel_error *err) {
    uint64_t before = sum_positions(r);
    TRY(r->inlet_count == 1 ? queue_alone(r, err) : queue_merged(r, err));
    warn_if_withheld(r);
    bool has_moved = sum_positions(r) != before;
    if (engine_has_queued(r->engine)) TRY(engine_drain(r->engine, err));
    r->is_behind = false;
    for (size_t i = 0; i < r->query->plan->source_count; i++)
        report_progress(r, r->query->inputs[i]->topic);
    TRY(engine_tick(r->engine, err));
    int64_t own_sleep_ms = time_to_sleep_ms(r, has_moved);
    *sleep_ms = MIN(*sleep_ms, own_sleep_ms);
    return ORIEL_OK;
}

bool runner_has_ended(const runner *r) {
    bool has_ended = true;
    for (size_t i = 0; i < r->inlet_count; i++) has_ended &= inlet_has_ended(&r->inlets[i]);
    return has_ended;
}

void runner_measure(const runner *r, query_figures *out) {
    const query *q = r->query;
    task_size size = query_measure(q);
    *out = (query_figures){.records = engine_count(r->engine),
                           .tasks = q->counts,
                           .rows_out = q->info.rows_out,
                           .stream_time_ms = task_latest_ms(q->task),
                           .open_windows = size.open_windows,
                           .state_bytes = size.state_bytes};
}
