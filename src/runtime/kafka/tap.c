/* tap.c - Its inlets decode only the times. The engine gets the records, and decodes the rest. */
#include "runtime/kafka/tap.h"

static const reader *first_used_reader(const topic *t) {
    for (size_t i = 0; i < t->reader_count; i++)
        if (reader_is_used(t->readers[i])) return t->readers[i];
    return NULL;
}

/* Those of the first query that reads the topic, or NULL if it is only copied. */
static const settings *settings_for(const engine *e, const topic *t) {
    for (size_t i = 0; i < t->reader_count; i++)
        if (t->readers[i]->watchers.count > 0) return NULL;
    for (size_t i = 0; i < e->schedule_count; i++)
        if (query_reads(e->schedule[i], t)) return &e->schedule[i]->plan->settings;
    return NULL;
}

static oriel_status add_topic(tap *t, topic *own, const source_def *source, oriel_error *err) {
    cluster *c = t->cluster;
    const settings *s = settings_for(c->engine, own);
    inlet in = {.topic = cluster_topic(c, own->name),
                .source = source,
                .max_idle_ms = s ? settings_number(s, SETTING_MAX_IDLE) : 0};
    int64_t *starts;
    TRY(topic_find_starts(c, source, s, &starts, err));
    own->has_input = own->is_on_broker = true;
    own->promised_ms = -1;
    for (; in.partition < in.topic->partition_count; in.partition++) {
        in.position = starts[in.partition];
        TRY(APPEND(&c->arena, t->inlets, t->inlet_count, in, err));
    }
    return ORIEL_OK;
}

/* A query's task is made anew, now that it is known to follow writers that run elsewhere. */
static oriel_status watch_writers(tap *t, oriel_error *err) {
    cluster *c = t->cluster;
    TRY(ALLOCATE(&c->arena, t->watches, t->inlet_count, err));
    for (size_t n = 0; n < c->engine->schedule_count; n++) {
        query *q = c->engine->schedule[n];
        if (!query_follows_broker(q)) continue;
        TRY(query_renew_task(q, err));
        for (size_t i = 0; i < t->inlet_count; i++)
            if (query_reads_source(q, t->inlets[i].source))
                TRY(writer_watch_open(&t->watches[i], c, t->inlets[i].source, &c->arena, err));
    }
    return ORIEL_OK;
}

/* Tables come last, so that they win a tie. */
oriel_status tap_prepare(tap *t, cluster *c, oriel_error *err) {
    t->cluster = c;
    for (int wants_table = 0; wants_table <= 1; wants_table++) {
        for (size_t i = 0; i < c->engine->topic_count; i++) {
            const reader *r = first_used_reader(c->engine->topics[i]);
            if (r && r->source->format.schema.is_table == wants_table)
                TRY(add_topic(t, r->topic, r->source, err));
        }
    }
    return watch_writers(t, err);
}

oriel_status tap_start(tap *t, size_t queue_bytes, oriel_error *err) {
    cluster *c = t->cluster;
    if (t->inlet_count == 0) return ORIEL_OK;
    kafka_options options = cluster_client_options(c, &c->engine->catalog.settings);
    TRY(fetcher_open(&options, queue_bytes, &t->fetcher, err));
    for (inlet *in = t->inlets; in < t->inlets + t->inlet_count; in++) {
        bool *wanted;
        TRY(ALLOCATE(&c->arena, wanted, schema_width(&in->source->format.schema), err));
        source_mark_time_columns(in->source, wanted);
        in->end_offset = in->topic->ends ? in->topic->ends[in->partition] : INT64_MAX;
        TRY(inlet_open(in, c, t->fetcher, wanted, &c->arena, err));
    }
    return ORIEL_OK;
}

void tap_close(tap *t) {
    for (size_t i = 0; i < t->inlet_count; i++) inlet_close(&t->inlets[i]);
    fetcher_close(t->fetcher);
}

/* The record is not copied, as the engine is drained before the inlet is filled again. */
static oriel_status queue_next(engine *e, inlet *in, oriel_error *err) {
    queued_record entry = {.record = in->fetched.records[in->next],
                           .partition = in->partition,
                           .offset = in->fetched.offsets[in->next]};
    inlet_take(in, 0);
    TRY(topic_named(e, in->topic->name, &entry.topic, err));
    return record_queue_add(&e->inbox, &entry, err);
}

/* A run that has an end is never quiet. With no writer to watch, nothing holds time back. */
static oriel_status report_progress(tap *t, oriel_error *err) {
    for (size_t i = 0; i < t->inlet_count; i++) {
        const inlet *in = &t->inlets[i];
        writer_watch *watch = &t->watches[i];
        topic *own;
        TRY(writer_watch_poll(watch, in, err));
        TRY(topic_named(t->cluster->engine, in->topic->name, &own, err));
        int64_t promised_ms = writer_watch_is_open(watch) ? watch->promise.kept_ms : INT64_MAX;
        own->promised_ms = in->partition == 0 ? promised_ms : MIN(own->promised_ms, promised_ms);
        if (in->partition == 0) own->is_behind = t->cluster->options->until_end;
        own->is_behind |= !inlet_is_caught_up(in);
    }
    return ORIEL_OK;
}

oriel_status tap_step(tap *t, bool *has_worked, oriel_error *err) {
    if (!t->fetcher || tap_has_finished(t)) return ORIEL_OK;
    engine *e = t->cluster->engine;
    for (size_t i = 0; i < t->inlet_count; i++) TRY(inlet_fill(&t->inlets[i], err));
    const char *trouble = inlets_why_withheld(t->inlets, t->inlet_count);
    if (trouble) cluster_note_trouble(t->cluster, trouble);
    int64_t horizon_ms = inlets_horizon_ms(t->inlets, t->inlet_count);
    for (inlet *in; (in = inlets_choose(t->inlets, t->inlet_count, horizon_ms));) {
        TRY(queue_next(e, in, err));
        *has_worked = true;
        if (inlet_is_empty(in)) break;
    }
    for (size_t i = 0; i < t->inlet_count; i++) inlet_pass(&t->inlets[i]);
    TRY(engine_drain(e, err));
    TRY(report_progress(t, err));
    return engine_tick(e, err);
}

bool tap_has_finished(const tap *t) {
    bool has_ended = true;
    for (size_t i = 0; i < t->inlet_count; i++)
        has_ended &= t->fetcher && inlet_has_ended(&t->inlets[i]) &&
                     !writer_watch_is_waiting(&t->watches[i]);
    return has_ended || !engine_has_audience(t->cluster->engine);
}
