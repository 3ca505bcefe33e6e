/* topic.c - A topic in memory: it holds records for one round, and decodes them for its readers. */
#include <inttypes.h>
#include <stdlib.h>

#include "exec/event_time.h"
#include "runtime/topology.h"

oriel_status topic_named(engine *e, const char *name, topic **out, oriel_error *err) {
    for (size_t i = 0; i < e->topic_count; i++) {
        *out = e->topics[i];
        if (strcmp((*out)->name, name) == 0) return ORIEL_OK;
    }
    TRY(ALLOCATE(&e->arena, *out, 1, err));
    (*out)->name = arena_text(&e->arena, slice_of(name));
    return (*out)->name ? APPEND(&e->arena, e->topics, e->topic_count, *out, err) : fail_nomem(err);
}

oriel_status reader_for(engine *e, const source_def *source, reader **out, oriel_error *err) {
    topic *t;
    TRY(topic_named(e, source->topic, &t, err));
    for (size_t i = 0; i < t->reader_count; i++) {
        *out = t->readers[i];
        if ((*out)->source == source) return ORIEL_OK;
    }
    reader *r;
    TRY(ALLOCATE(&e->arena, r, 1, err));
    *r = (reader){.topic = t, .source = source};
    TRY(ALLOCATE(&e->arena, r->wanted, schema_width(&source->format.schema), err));
    source_mark_time_columns(source, r->wanted);
    *out = r;
    return APPEND(&e->arena, t->readers, t->reader_count, r, err);
}

const source_def *topic_only_reader(const topic *t) {
    const source_def *only = NULL;
    for (size_t i = 0; i < t->reader_count; i++) {
        if (!reader_is_used(t->readers[i])) continue;
        if (only) return NULL;
        only = t->readers[i]->source;
    }
    return only;
}

void reader_want(reader *r, const bool *columns) {
    for (size_t i = 0; i < schema_width(&r->source->format.schema); i++)
        r->wanted[i] |= !columns || columns[i];
    record_decoder_free(r->decoder);
    r->decoder = NULL;
}

oriel_status record_queue_add(record_queue *queue, const queued_record *entry, oriel_error *err) {
    TRY(APPEND(&queue->arena, queue->records, queue->count, *entry, err));
    queue->records[queue->count - 1].position = queue->count;
    return ORIEL_OK;
}

void record_queue_clear(record_queue *queue) {
    queue->records = NULL;
    queue->count = 0;
    arena_reset(&queue->arena);
}

oriel_status watchers_write(const watchers *w, const batch *rows, oriel_error *err) {
    for (size_t i = 0; i < w->count && rows->row_count > 0; i++)
        TRY(w->sinks[i].write(w->sinks[i].context, rows, err));
    return ORIEL_OK;
}

static void fill_pseudocolumns(reader *r, int64_t offset_of_place_0) {
    const schema *s = &r->source->format.schema;
    batch *rows = &r->rows;
    value *times = rows->columns[schema_pseudo(s, PSEUDO_ROWTIME)];
    value *partitions = rows->columns[schema_pseudo(s, PSEUDO_ROWPARTITION)];
    value *offsets = rows->columns[schema_pseudo(s, PSEUDO_ROWOFFSET)];
    if (times)
        FOR_EACH_ROW (rows, row) times[row] = value_bigint(rows->times_ms[row]);
    const queued_record *origins = r->topic->is_on_broker ? r->topic->waiting.records : NULL;
    if (partitions)
        FOR_EACH_ROW (rows, row) partitions[row] = value_int(origins ? origins[row].partition : 0);
    if (offsets)
        FOR_EACH_ROW (rows, row)
            offsets[row] =
                value_bigint(origins ? origins[row].offset : offset_of_place_0 + (int64_t)row);
}

oriel_status topic_publish(topic *t, size_t first, size_t end, oriel_error *err) {
    for (size_t i = 0; i < t->reader_count; i++) {
        reader *r = t->readers[i];
        if (r->rows.row_count == 0) continue;
        fill_pseudocolumns(r, t->next_offset - (int64_t)first);
        if (!reader_is_bypassed(r)) TRY(watchers_write(&r->watchers, &r->rows, err));
    }
    t->next_offset += (int64_t)(end - first);
    return ORIEL_OK;
}

static int compare_queued(const void *left, const void *right) {
    const queued_record *a = left, *b = right;
    if (a->cause != b->cause) return COMPARE(a->cause, b->cause);
    return a->writer != b->writer ? COMPARE(a->writer, b->writer)
                                  : COMPARE(a->position, b->position);
}

/* `*problems` is NULL until a record has one. An earlier reader's problem with a record stays. */
static oriel_status decode_for(engine *e, reader *r, const record *records, size_t count,
                               const char ***problems, oriel_error *err) {
    arena *a = &r->topic->waiting.arena;
    if (!r->decoder)
        TRY(record_decoder_new(&r->source->format, r->wanted, e->options.cpu, &r->decoder, err));
    decoded result;
    TRY(record_decode(r->decoder, records, count, a, &result, err));
    event_time_assign(r->source, engine_wall_clock_ms(e), &result, a);
    for (size_t i = 0; *problems && i < count; i++)
        if ((*problems)[i]) result.problems[i] = (*problems)[i];
    if (result.rows.row_count < count) *problems = result.problems;
    r->rows = result.rows;
    return arena_check(a, err);
}

static void append_place(buffer *out, const topic *t, size_t place) {
    uint64_t number = origin_number(&t->origin, place);
    if (t->origin.path)
        buffer_printf(out, "%s:%" PRIu64, t->origin.path, number);
    else if (t->is_on_broker)
        buffer_printf(out, BROKER_PLACE_FORMAT, t->name, t->waiting.records[place].partition,
                      t->waiting.records[place].offset);
    else
        buffer_printf(out, "topic %s, offset %" PRIu64, t->name, number);
}

void engine_describe_cause(const engine *e, uint64_t cause, buffer *out) {
    for (size_t i = 0; i < e->topic_count; i++) {
        const topic *t = e->topics[i];
        for (size_t n = 0, place; t->has_input && n < t->reader_count; n++) {
            if (!batch_find_cause(&t->readers[n]->rows, cause, &place)) continue;
            append_place(out, t, place);
            return;
        }
    }
}

oriel_status topic_publish_checked(engine *e, topic *t, const char *const *problems, size_t count,
                                   oriel_error *err) {
    t->origin = (round_origin){.first = (uint64_t)t->next_offset};
    for (size_t i = 0; problems && i < count; i++) {
        if (!problems[i]) continue;
        buffer where = buffer_in(&t->waiting.arena);
        append_place(&where, t, i);
        TRY(buffer_check(&where, err));
        TRY(engine_skip_record(e, buffer_text(&where), problems[i], err));
    }
    return topic_publish(t, 0, count, err);
}

oriel_status topic_take(engine *e, topic *t, const record *records, size_t count,
                        const uint64_t *causes, oriel_error *err) {
    const char **problems = NULL;
    for (size_t i = 0; i < t->reader_count; i++) {
        reader *r = t->readers[i];
        if (!reader_is_used(r)) continue;
        TRY(decode_for(e, r, records, count, &problems, err));
        memcpy(r->rows.causes, causes, count * sizeof *causes);
    }
    return topic_publish_checked(e, t, problems, count, err);
}

/* Not done as they are written, since the records of several writers have no order until now. */
static oriel_status announce_written(engine *e, const record_queue *queue, oriel_error *err) {
    if (!e->options.on_record) return ORIEL_OK;
    for (size_t i = 0; i < queue->count; i++) {
        const queued_record *entry = &queue->records[i];
        if (entry->sink)
            TRY(e->options.on_record(e->options.context, entry->sink, &entry->record, err));
    }
    return ORIEL_OK;
}

oriel_status topic_deliver(engine *e, topic *t, oriel_error *err) {
    record_queue *waiting = &t->waiting;
    size_t count = waiting->count;
    if (count == 0) return ORIEL_OK;
    if (t->writer_count > 0 && !topic_has_one_origin(t))
        qsort(waiting->records, count, sizeof *waiting->records, compare_queued);
    TRY(announce_written(e, waiting, err));
    record *records = ARENA_ARRAY(&waiting->arena, record, count);
    uint64_t *causes = ARENA_ARRAY(&waiting->arena, uint64_t, count);
    if (!records || !causes) return fail_nomem(err);
    for (size_t i = 0; i < count; i++) {
        records[i] = waiting->records[i].record;
        causes[i] = waiting->records[i].cause;
    }
    waiting->count = 0;
    return topic_take(e, t, records, count, causes, err);
}

void topic_end_round(topic *t) {
    for (size_t i = 0; i < t->reader_count; i++) t->readers[i]->rows.row_count = 0;
    record_queue_clear(&t->waiting);
}

void topic_release(topic *t) {
    for (size_t i = 0; i < t->reader_count; i++) record_decoder_free(t->readers[i]->decoder);
    arena_release(&t->waiting.arena);
    buffer_release(&t->inserts);
    buffer_release(&t->position);
}
