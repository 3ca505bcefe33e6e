/* feeding.c - Takes the records and rows of the engine's owner: into a queue, or straight through.
 */
#include "base/scan.h"
#include "exec/event_time.h"
#include "runtime/topology.h"

static slice copy_payload(arena *a, slice payload) {
    return payload.data ? scan_padded_copy(a, payload) : payload;
}

oriel_status engine_queue(engine *e, const char *name, const record *r, oriel_error *err) {
    arena *a = &e->inbox.arena;
    record_header *headers;
    TRY(ALLOCATE(a, headers, r->header_count, err));
    for (size_t i = 0; i < r->header_count; i++)
        headers[i] = (record_header){copy_payload(a, r->headers[i].key),
                                     copy_payload(a, r->headers[i].value)};
    queued_record entry = {.record = {copy_payload(a, r->key), copy_payload(a, r->value),
                                      r->time_ms, headers, r->header_count}};
    TRY(arena_check(a, err));
    TRY(topic_named(e, name, &entry.topic, err));
    entry.topic->has_input = true;
    return record_queue_add(&e->inbox, &entry, err);
}

bool engine_has_queued(const engine *e) {
    return e->inbox.count > 0;
}

static oriel_status queue_encoded(engine *e, topic *t, record_encoder *encoder, const batch *rows,
                                  oriel_error *err) {
    t->has_input = true;
    FOR_EACH_ROW (rows, row) {
        queued_record entry = {.topic = t};
        TRY(record_encode(encoder, rows, row, &e->inbox.arena, &entry.record, err));
        TRY(record_queue_add(&e->inbox, &entry, err));
    }
    return ORIEL_OK;
}

oriel_status engine_queue_rows(engine *e, const source_def *source, const batch *rows,
                               oriel_error *err) {
    topic *t;
    record_encoder *encoder;
    TRY(topic_named(e, source->topic, &t, err));
    TRY(record_encoder_new(&source->format, &encoder, err));
    oriel_status status = queue_encoded(e, t, encoder, rows, err);
    record_encoder_free(encoder);
    return status;
}

/* Counts that many records as read, and numbers them. */
static oriel_status admit(engine *e, topic *t, size_t count, uint64_t **causes, oriel_error *err) {
    uint64_t *numbers = *causes = ARENA_ARRAY(&t->waiting.arena, uint64_t, count);
    if (!numbers) return fail_nomem(err);
    for (size_t i = 0, first = e->next_cause; i < count; i++) numbers[i] = first + i;
    e->next_cause += count;
    e->counts.records_read += count;
    t->has_input = true;
    return ORIEL_OK;
}

static oriel_status pad(arena *a, const record **records, size_t count, oriel_error *err) {
    record *copies = ARENA_ARRAY(a, record, count);
    for (size_t i = 0; copies && i < count; i++) {
        copies[i] = (*records)[i];
        copies[i].key = copy_payload(a, copies[i].key);
        copies[i].value = copy_payload(a, copies[i].value);
    }
    *records = copies;
    return arena_check(a, err);
}

oriel_status engine_feed(engine *e, const char *name, const record *records, size_t count,
                         oriel_error *err) {
    topic *t;
    uint64_t *causes;
    TRY(topic_named(e, name, &t, err));
    TRY(admit(e, t, count, &causes, err));
    TRY(pad(&t->waiting.arena, &records, count, err));
    TRY(topic_take(e, t, records, count, causes, err));
    return round_run(e, err);
}

/* Gives the rows what decoding would have: a list of their own, causes and pseudocolumns. */
static oriel_status complete_rows(engine *e, reader *r, const batch *rows, decoded *out,
                                  oriel_error *err) {
    arena *a = &r->topic->waiting.arena;
    const schema *s = &r->source->format.schema;
    batch *own = &out->rows;
    *own = *rows;
    own->rows = ARENA_ARRAY(a, uint32_t, rows->size);
    own->column_count = schema_width(s);
    TRY(ALLOCATE(a, own->columns, own->column_count, err));
    TRY(ALLOCATE(a, out->problems, rows->size, err));
    for (size_t i = 0; i < own->column_count; i++) {
        if (i < s->column_count)
            own->columns[i] = rows->columns[i];
        else if (r->wanted[i])
            own->columns[i] = arena_zeroed(a, rows->size, sizeof(value));
    }
    TRY(arena_check(a, err));
    memcpy(own->rows, rows->rows, rows->row_count * sizeof *rows->rows);
    return admit(e, r->topic, rows->size, &own->causes, err);
}

/* Other streams on the topic have other columns, and can only get them from records. */
oriel_status engine_feed_rows(engine *e, const source_def *source, const batch *rows,
                              oriel_error *err) {
    reader *r;
    TRY(reader_for(e, source, &r, err));
    if (topic_only_reader(r->topic) != source) {
        TRY(engine_queue_rows(e, source, rows, err));
        return engine_drain(e, err);
    }
    decoded result = {0};
    TRY(complete_rows(e, r, rows, &result, err));
    event_time_assign(source, engine_wall_clock_ms(e), &result, &r->topic->waiting.arena);
    TRY(arena_check(&r->topic->waiting.arena, err));
    r->rows = result.rows;
    bool has_problems = r->rows.row_count < rows->row_count;
    TRY(topic_publish_checked(e, r->topic, has_problems ? result.problems : NULL, rows->size, err));
    return round_run(e, err);
}
