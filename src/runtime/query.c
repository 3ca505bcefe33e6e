/* query.c - One query's life: its task, and the way of its rows to watchers and to its topic. */
#include "base/random.h"
#include "exec/event_time.h"
#include "plan/definition.h"
#include "runtime/topology.h"

static oriel_status announce_row_error(void *context, const expr *where, const char *cause,
                                       oriel_error *err) {
    query *q = context;
    const char *text = where->syntax ? ast_text(&q->engine->arena, where->syntax) : "an expression";
    TRY(arena_check(&q->engine->arena, err));
    engine_notify(q->engine, NOTICE_ROW_ERROR, expr_pos(where), ROW_ERROR_FORMAT, text, cause);
    return ORIEL_OK;
}

/* The TIMESTAMP property belongs to the statement that states it, so INSERT INTO has none. */
bool query_has_time_column(const query *q) {
    const source_def *sink = q->info.sink;
    return sink && sink->time.index >= 0 && sink->sql == q->info.sql;
}

/* Gives rows the times in that column, and drops those that have none. */
static oriel_status retime(query *q, const batch *in, batch *out, oriel_error *err) {
    arena_reset(&q->scratch);
    decoded timed;
    TRY(event_time_reassign(q->info.sink, in, &q->scratch, &timed, err));
    FOR_EACH_ROW (in, row) {
        if (!timed.problems[row]) continue;
        const char *where = arena_printf(&q->scratch, "a row for %s", q->info.sink->name);
        TRY(where ? engine_skip_record(q->engine, where, timed.problems[row], err)
                  : fail_nomem(err));
    }
    *out = timed.rows;
    return ORIEL_OK;
}

static oriel_status write_to_topic(query *q, const query_output *out, const batch *rows,
                                   oriel_error *err) {
    engine *e = q->engine;
    topic *t = out->reader->topic;
    if (reader_is_bypassed(out->reader)) TRY(watchers_write(&out->reader->watchers, rows, err));
    if (!e->options.on_record && !topic_is_read(t)) {
        t->next_offset += (int64_t)rows->row_count;
        return ORIEL_OK;
    }
    FOR_EACH_ROW (rows, row) {
        queued_record entry = {.topic = t,
                               .sink = out->reader->source,
                               .cause = rows->causes[row],
                               .writer = q->number};
        TRY(record_encode(out->encoder, rows, row, &t->waiting.arena, &entry.record, err));
        TRY(record_queue_add(&t->waiting, &entry, err));
    }
    return round_relieve(e, t, err);
}

static oriel_status write_rows(void *context, const batch *in, oriel_error *err) {
    query *q = context;
    batch rows = *in;
    if (q->plan->limit >= 0)
        rows.row_count = MIN(rows.row_count, (uint64_t)q->plan->limit - q->info.rows_out);
    if (query_has_time_column(q)) TRY(retime(q, in, &rows, err));
    q->info.rows_out += rows.row_count;
    TRY(watchers_write(&q->watchers, &rows, err));
    return q->info.sink ? write_to_topic(q, &q->outputs[OUTPUT_RESULT], &rows, err) : ORIEL_OK;
}

static oriel_status write_late_records(void *context, const batch *rows, oriel_error *err) {
    query *q = context;
    return write_to_topic(q, &q->outputs[OUTPUT_LATE], rows, err);
}

static void describe_cause(void *context, uint64_t cause, buffer *out) {
    engine_describe_cause(((const query *)context)->engine, cause, out);
}

static oriel_status add_output(query *q, const source_def *sink, oriel_error *err) {
    query_output *out = &q->outputs[q->output_count];
    TRY(reader_for(q->engine, sink, &out->reader, err));
    q->output_count++;
    return record_encoder_new(&sink->format, &out->encoder, err);
}

static oriel_status open_output(query *q, const source_def *sink, oriel_error *err) {
    engine *e = q->engine;
    if (sink) {
        q->info.format = &sink->format;
        TRY(add_output(q, sink, err));
        return q->plan->late ? add_output(q, sink->late, err) : ORIEL_OK;
    }
    record_format *format;
    TRY(ALLOCATE(&e->arena, format, 1, err));
    q->info.format = format;
    return define_projection(q->plan, format, err);
}

static oriel_status open_inputs(query *q, oriel_error *err) {
    engine *e = q->engine;
    const plan *p = q->plan;
    TRY(ALLOCATE(&e->arena, q->inputs, p->source_count, err));
    TRY(ALLOCATE(&e->arena, q->input_rows, p->source_count, err));
    for (size_t i = 0; i < p->source_count; i++) {
        TRY(reader_for(e, p->sources[i]->source.def, &q->inputs[i], err));
        reader_want(q->inputs[i], p->sources[i]->needed);
        q->input_rows[i] = &q->inputs[i]->rows;
    }
    return ORIEL_OK;
}

oriel_status query_renew_task(query *q, oriel_error *err) {
    const engine *e = q->engine;
    uint64_t seed =
        e->options.seed + q->number + (e->next_cause << 32); /* RANDOM must not start over. */
    task_options options = {.batch_rows = e->options.batch_rows,
                            .seed = random_next(&seed),
                            .sink = {write_rows, q},
                            .late_sink = {write_late_records, q},
                            .counts = &q->counts,
                            .tracks_time = query_follows_broker(q),
                            .takes_time = e->options.takes_time,
                            .weighs_state = e->options.weighs_state,
                            .describe_cause = describe_cause,
                            .on_row_error = announce_row_error,
                            .observer = q->observer};
    task_free(q->task);
    q->entry = NULL;
    q->advanced_ms = -1;
    return task_new(q->plan, &options, &q->task, err);
}

oriel_status query_add(engine *e, query_title title, const plan *p, const source_def *sink,
                       query **out, oriel_error *err) {
    query *q;
    TRY(ALLOCATE(&e->arena, q, 1, err));
    *q = (query){.engine = e, .number = e->query_count + 1, .plan = p, .pacer = PACER_START};
    q->is_shared = sink || title.is_shared;
    q->info = (query_info){
        .sql = title.sql, .sink = sink, .plan = p, .default_grace_ms = p->default_grace_ms};
    TRY(query_take_title(q, title, err));
    TRY(APPEND(&e->arena, e->queries, e->query_count, q, err));
    TRY(open_inputs(q, err));
    TRY(open_output(q, sink, err));
    TRY(query_renew_task(q, err));
    for (size_t i = 0; i < p->warning_count; i++)
        engine_notify(e, NOTICE_WARNING, p->warnings[i].pos, "%s", p->warnings[i].message);
    *out = q;
    return ORIEL_OK;
}

oriel_status query_start(engine *e, query_title title, const plan *p, const source_def *sink,
                         query **out, oriel_error *err) {
    TRY(query_add(e, title, p, sink, out, err));
    return schedule_update(e, err);
}

void query_release(query *q) {
    task_free(q->task);
    q->task = NULL;
    for (size_t i = 0; i < q->output_count; i++) {
        record_encoder_free(q->outputs[i].encoder);
        q->outputs[i].encoder = NULL;
    }
    arena_release(&q->scratch);
}

oriel_status query_stop(query *q, oriel_error *err) {
    if (q->entry) q->entry->is_dropped = true;
    query_release(q);
    return schedule_update(q->engine, err);
}

oriel_status query_hand_over(query *q, oriel_error *err) {
    q->info.is_on_broker = true;
    return query_stop(q, err);
}

bool query_reads(const query *q, const topic *t) {
    for (size_t i = 0; i < q->plan->source_count; i++)
        if (q->inputs[i]->topic == t) return true;
    return false;
}

bool query_writes(const query *q, const topic *t) {
    FOR_EACH_OUTPUT (q, out)
        if (out->reader->topic == t) return true;
    return false;
}

bool query_follows_broker(const query *q) {
    return q->plan->follows_writers && q->inputs[0]->topic->is_on_broker;
}

bool query_makes(const query *q, const char *name) {
    const source_def *sink = q->info.sink;
    return sink && sink->sql == q->info.sql && strcmp(sink->name, name) == 0;
}

query *query_that_makes(const engine *e, const char *name) {
    for (size_t i = 0; i < e->schedule_count; i++)
        if (query_makes(e->schedule[i], name)) return e->schedule[i];
    return NULL;
}

bool query_reads_source(const query *q, const source_def *source) {
    for (size_t i = 0; i < q->plan->source_count; i++)
        if (strcmp(q->inputs[i]->source->name, source->name) == 0) return true;
    return false;
}

bool query_writes_source(const query *q, const source_def *source) {
    FOR_EACH_OUTPUT (q, out)
        if (strcmp(out->reader->source->name, source->name) == 0) return true;
    return false;
}

static bool has_windows(const plan_node *node) {
    if (!node) return false;
    if (node->kind == NODE_STREAM_JOIN) return true;
    if (node->kind == NODE_AGGREGATE && node->aggregate.window.kind != WINDOW_NONE) return true;
    return has_windows(node->input);
}

bool query_has_windows(const query *q) {
    return has_windows(q->plan->root);
}

static bool has_reached_limit(const query *q) {
    return q->plan->limit >= 0 && q->info.rows_out >= (uint64_t)q->plan->limit;
}

int64_t query_given_ms(const query *q) {
    int64_t given_ms = task_given_ms(q->task);
    return q->entry ? MAX(given_ms, q->entry->given_ms) : given_ms;
}

bool query_is_at_work(const query *q) {
    return !q->is_closed && !has_reached_limit(q);
}

/* The innermost query that failed is the one to name. */
oriel_status query_blame(const query *q, oriel_status status, oriel_error *err) {
    if (status == ORIEL_FAILED && !slice_starts_with(slice_of(err->message), "query "))
        error_prefix(err, "query %s failed", q->info.id);
    return status;
}

/* The rows of a windowed table come from all the partitions of its writer, each at its own pace. */
static void limit_time_to_writers(query *q) {
    int64_t limit_ms = INT64_MAX;
    for (size_t i = 0; i < q->plan->source_count; i++)
        if (q->inputs[i]->source->timing.is_known)
            limit_ms = MIN(limit_ms, q->inputs[i]->topic->promised_ms);
    task_limit_time(q->task, limit_ms);
}

oriel_status query_step(query *q, oriel_error *err) {
    if (has_reached_limit(q)) return ORIEL_OK;
    for (size_t i = 0; i < q->plan->source_count; i++) {
        const reader *r = q->inputs[i];
        TRY(topic_deliver(q->engine, r->topic, err));
        if (q->plan->idle_timeout_ms) pacer_hear(&q->pacer, r->source, &r->rows);
    }
    if (query_follows_broker(q)) limit_time_to_writers(q);
    return query_blame(q, task_step(q->task, q->input_rows, q->engine->now_ms, err), err);
}

oriel_status query_finish(query *q, uint64_t cause, oriel_error *err) {
    TRY(query_step(q, err));
    if (!query_is_at_work(q)) return ORIEL_OK;
    q->is_closed = query_has_windows(q);
    return query_blame(q, task_finish(q->task, cause, err), err);
}

oriel_status query_look_up(query *q, const row_search *search, oriel_error *err) {
    return task_look_up(q->task, search, err);
}

query_info query_describe(const query *q) {
    query_info info = q->info;
    info.is_running = info.is_on_broker || (q->task && !has_reached_limit(q));
    info.late_records = q->counts.late_records;
    info.keyless_records = q->counts.keyless_records;
    info.row_errors = q->counts.row_errors;
    if (q->task) info.jump = *task_worst_jump(q->task);
    return info;
}

task_size query_measure(const query *q) {
    return q->task ? task_measure(q->task) : (task_size){0};
}
