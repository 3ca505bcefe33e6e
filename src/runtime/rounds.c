/* rounds.c - The order in which queries take their turns, and the running of a round. */
#include "runtime/topology.h"

/* Marks the queries that the records of `t` reach. */
static void mark_downstream(const engine *e, const topic *t, bool *reached) {
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        if (reached[i] || !query_reads(q, t)) continue;
        reached[i] = true;
        FOR_EACH_OUTPUT (q, out) mark_downstream(e, out->reader->topic, reached);
    }
}

oriel_status schedule_check(engine *e, const plan *p, const source_def *sink, oriel_error *err) {
    topic *written;
    bool *reached;
    TRY(topic_named(e, sink->topic, &written, err));
    TRY(ALLOCATE(&e->arena, reached, e->schedule_count, err));
    mark_downstream(e, written, reached);
    bool loops = plan_reads_topic(p, sink->topic);
    for (size_t i = 0; i < e->schedule_count; i++)
        FOR_EACH_OUTPUT (e->schedule[i], out)
            loops |= reached[i] && plan_reads_topic(p, out->reader->topic->name);
    if (!loops) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL,
                "this query would read its own rows again, through topic %s", sink->topic);
}

static void add_to_schedule(engine *e, query *q, bool *is_added) {
    if (!q->task || is_added[q->number - 1]) return;
    is_added[q->number - 1] = true;
    for (size_t i = 0; i < e->query_count; i++) {
        query *writer = e->queries[i];
        FOR_EACH_OUTPUT (writer, out)
            if (query_reads(q, out->reader->topic)) add_to_schedule(e, writer, is_added);
    }
    e->schedule[e->schedule_count++] = q;
}

static void forget_uses(topic *t) {
    t->writer_count = 0;
    t->feeds_join = false;
    for (size_t i = 0; i < t->reader_count; i++) {
        t->readers[i]->query_count = 0;
        t->readers[i]->is_sink = false;
    }
}

static void count_uses(const query *q) {
    for (size_t i = 0; i < q->plan->source_count; i++) {
        q->inputs[i]->query_count++;
        q->inputs[i]->topic->feeds_join |= q->plan->source_count > 1;
    }
    FOR_EACH_OUTPUT (q, out) {
        out->reader->is_sink = true;
        out->reader->topic->writer_count++;
    }
}

oriel_status schedule_update(engine *e, oriel_error *err) {
    bool *is_added;
    e->schedule_count = 0;
    TRY(ALLOCATE(&e->arena, is_added, e->query_count, err));
    TRY(ALLOCATE(&e->arena, e->schedule, e->query_count, err));
    for (size_t i = 0; i < e->query_count; i++) add_to_schedule(e, e->queries[i], is_added);
    for (size_t i = 0; i < e->topic_count; i++) forget_uses(e->topics[i]);
    for (size_t i = 0; i < e->schedule_count; i++) count_uses(e->schedule[i]);
    return ORIEL_OK;
}

oriel_status round_relieve(engine *e, topic *t, oriel_error *err) {
    if (t->waiting.count < e->options.batch_rows || !topic_has_one_origin(t) || t->feeds_join)
        return ORIEL_OK;
    TRY(topic_deliver(e, t, err));
    for (size_t i = 0; i < e->schedule_count; i++)
        if (query_reads(e->schedule[i], t)) TRY(query_step(e->schedule[i], err));
    topic_end_round(t);
    return ORIEL_OK;
}

oriel_status round_end(engine *e, oriel_error *err) {
    for (size_t i = 0; i < e->topic_count; i++) {
        TRY(topic_deliver(e, e->topics[i], err));
        topic_end_round(e->topics[i]);
    }
    return ORIEL_OK;
}

oriel_status round_run(engine *e, oriel_error *err) {
    e->now_ms = engine_wall_clock_ms(e);
    for (size_t i = 0; i < e->schedule_count; i++) TRY(query_step(e->schedule[i], err));
    return round_end(e, err);
}

oriel_status engine_restore_if_asked(engine *e, oriel_error *err) {
    if (!e->options.storage || !e->options.storage->restores_often) return ORIEL_OK;
    TRY(engine_save(e, err));
    for (size_t i = 0; i < e->schedule_count; i++) TRY(query_renew_task(e->schedule[i], err));
    return engine_restore(e, err);
}

oriel_status engine_drain(engine *e, oriel_error *err) {
    TRY(engine_restore(e, err));
    for (size_t i = 0; i < e->inbox.count; i++) {
        queued_record *entry = &e->inbox.records[i];
        TRY(topic_note_insert(e, entry, err));
        entry->cause = e->next_cause++;
        e->counts.records_read++;
        TRY(record_queue_add(&entry->topic->waiting, entry, err));
        if ((i + 1) % e->options.batch_rows != 0 && i + 1 < e->inbox.count) continue;
        TRY(round_run(e, err));
        TRY(engine_restore_if_asked(e, err));
    }
    record_queue_clear(&e->inbox);
    return ORIEL_OK;
}

oriel_status engine_finish(engine *e, oriel_error *err) {
    TRY(engine_drain(e, err));
    e->now_ms = engine_wall_clock_ms(e);
    for (size_t i = 0; i < e->schedule_count; i++)
        TRY(query_finish(e->schedule[i], e->next_cause++, err));
    return round_end(e, err);
}
