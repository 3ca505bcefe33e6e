/* push.c - Takes a program's records and rows. All are checked before the first is taken. */
#include "api/handle.h"
#include "api/values.h"
#include "base/text.h"

enum { ROUND_RECORDS = 512 }; /* Small enough that their columns stay in cache. */

oriel_status find_source(oriel_engine *h, const char *name, const source_def **out,
                         oriel_error *err) {
    const catalog *c = engine_catalog(h->engine);
    TRY(REQUIRE(name, err));
    *out = catalog_find_source(c, name);
    if (*out) return ORIEL_OK;
    char *upper = arena_text(&h->scratch, slice_of(name));
    if (!upper) return fail_nomem(err);
    for (char *at = upper; *at; at++) *at = to_upper(*at);
    return catalog_require_source(c, upper, NO_POS, out, err) == ORIEL_OK ? ORIEL_OK : ORIEL_MISUSE;
}

oriel_status check_topic_is_known(oriel_engine *h, const char *topic, oriel_error *err) {
    const catalog *c = engine_catalog(h->engine);
    TRY(REQUIRE(topic, err));
    if (catalog_source_of_topic(c, topic)) return ORIEL_OK;
    suggestion meant = {.wanted = topic};
    for (size_t i = 0; i < c->source_count; i++) suggestion_offer(&meant, c->sources[i]->topic);
    error_set(err, NO_POS, "there is no stream or table on topic %s", topic);
    suggestion_append(&meant, err);
    return ORIEL_MISUSE;
}

/* Starts the engine, and makes the checks that only a started one can. */
static oriel_status make_way(oriel_engine *h, const char *topic, size_t count, size_t byte_count,
                             oriel_error *err) {
    TRY(life_start(h, err));
    call_check(h);
    if (h->is_on_broker && !kafka_run_has_room(h->kafka, count, byte_count))
        return fail(err, ORIEL_QUEUE_FULL, "the queue to the broker is full");
    const query *closed = engine_describe_topic(h->engine, topic).closed_reader;
    if (closed && count > 0)
        return fail(err, ORIEL_MISUSE,
                    "topic %s can take no more, as oriel_finish has closed the windows of query %s",
                    topic, query_describe(closed).name);
    call_work(h);
    return ORIEL_OK;
}

static oriel_status check_records(const oriel_record *records, size_t count, size_t *byte_count,
                                  oriel_error *err) {
    size_t total = 0;
    for (const oriel_record *r = records; r < records + count; r++) {
        total += r->key.size + r->value.size;
        if (LIKELY(bytes_are_sound(r->key) && bytes_are_sound(r->value))) continue;
        bool is_key = !bytes_are_sound(r->key);
        return fail(err, ORIEL_MISUSE, "the %s of records[%td] %s", is_key ? "key" : "value",
                    r - records, bytes_fault(is_key ? r->key : r->value));
    }
    *byte_count = total;
    return ORIEL_OK;
}

/* Kafka would give such a record another time, where an engine of its own skips it. */
static oriel_status check_broker_time(int64_t time_ms, oriel_error *err) {
    if (time_ms >= 0 || time_ms == ORIEL_NOW) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "a record for Kafka cannot have a negative time");
}

static int64_t time_or_now(int64_t time_ms, int64_t now_ms) {
    return time_ms == ORIEL_NOW ? now_ms : time_ms;
}

static oriel_status take_records(oriel_engine *h, const char *topic, const oriel_record *given,
                                 size_t count, oriel_error *err) {
    int64_t now_ms = engine_wall_clock_ms(h->engine);
    record *records = ARENA_ARRAY(&h->scratch, record, count);
    if (!records) return fail_nomem(err);
    for (size_t i = 0; i < count; i++)
        records[i] = (record){.key = bytes_import(given[i].key),
                              .value = bytes_import(given[i].value),
                              .time_ms = time_or_now(given[i].time_ms, now_ms)};
    if (!h->is_on_broker) return engine_feed(h->engine, topic, records, count, err);
    for (size_t i = 0; i < count; i++) TRY(engine_queue(h->engine, topic, &records[i], err));
    return kafka_run_send(h->kafka, err);
}

/* To a stream or table of plain bytes a record is a row already, with nothing to decode. */
static oriel_status take_as_rows(oriel_engine *h, const source_def *plain,
                                 const oriel_record *given, size_t count, oriel_error *err) {
    int64_t now_ms = engine_wall_clock_ms(h->engine);
    batch rows;
    TRY(batch_init(&rows, &h->scratch, count, PLAIN_COLUMN_COUNT, NULL, err));
    const batch out = rows;
    value *keys = out.columns[PLAIN_KEY], *values = out.columns[PLAIN_VALUE];
    for (size_t i = 0; i < count; i++) {
        const oriel_record r = given[i];
        keys[i] = value_bytes_or_null(bytes_import(r.key));
        values[i] = value_bytes_or_null(bytes_import(r.value));
        out.rows[i] = (uint32_t)i;
        out.times_ms[i] = time_or_now(r.time_ms, now_ms);
        if (UNLIKELY(!r.key.data || !r.value.data))
            out.flags[i] = (r.key.data ? 0 : ROW_NO_KEY) | (r.value.data ? 0 : ROW_DELETED);
    }
    rows.row_count = count;
    return engine_feed_rows(h->engine, plain, &rows, err);
}

static oriel_status take_all(oriel_engine *h, const char *topic, const oriel_record *records,
                             size_t count, oriel_error *err) {
    const source_def *reader = engine_describe_topic(h->engine, topic).only_reader;
    bool are_rows = !h->is_on_broker && reader && reader->is_plain &&
                    reader->format.schema.window == WINDOW_NONE;
    for (size_t first = 0; first < count; first += ROUND_RECORDS) {
        size_t round_count = MIN(count - first, (size_t)ROUND_RECORDS);
        arena_reset(&h->scratch);
        TRY(are_rows ? take_as_rows(h, reader, records + first, round_count, err)
                     : take_records(h, topic, records + first, round_count, err));
    }
    return ORIEL_OK;
}

static oriel_status push(oriel_engine *h, const char *topic, const oriel_record *records,
                         size_t count, oriel_error *err) {
    size_t byte_count = 0;
    TRY(check_topic_is_known(h, topic, err));
    if (count > 0) TRY(REQUIRE(records, err));
    if (count > 0) TRY(check_records(records, count, &byte_count, err));
    for (size_t i = 0; h->is_on_broker && i < count; i++)
        TRY(check_broker_time(records[i].time_ms, err));
    TRY(make_way(h, topic, count, byte_count, err));
    TRY(take_all(h, topic, records, count, err));
    return life_commit_if_due(h, err);
}

oriel_status oriel_push(oriel_engine *h, const char *topic, const oriel_record *records,
                        size_t count, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, push(h, topic, records, count, &h->error), err);
}

/* Why it takes no rows, or NULL. */
static const char *find_obstacle(const source_def *target) {
    const schema *s = &target->format.schema;
    if (target->is_read_only) return "is read-only";
    if (s->window != WINDOW_NONE) return "is windowed";
    bool has_headers = schema_count_role(s, COLUMN_HEADERS) || schema_count_role(s, COLUMN_HEADER);
    return has_headers ? "has a header column" : NULL;
}

static oriel_status check_target(const source_def *target, size_t value_count, oriel_error *err) {
    const char *obstacle = find_obstacle(target);
    size_t column_count = target->format.schema.column_count;
    if (obstacle)
        return fail(err, ORIEL_MISUSE, "%s %s, so it takes no rows", target->name, obstacle);
    if (value_count % column_count == 0) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s has %zu columns, so %zu values are no whole rows",
                target->name, column_count, value_count);
}

typedef struct row_push {
    const schema *schema;
    const oriel_value *values;
    const int64_t *times_ms;
    size_t row_count, byte_count;
    batch *rounds;
    size_t round_count;
} row_push;

static oriel_status import_column(oriel_engine *h, row_push *p, size_t first, size_t index,
                                  const batch out, oriel_error *err) {
    const column_def *column = &p->schema->columns[index];
    size_t width = p->schema->column_count, byte_count = 0;
    const oriel_value *given = p->values + first * width + index;
    for (size_t i = 0; i < out.size; i++) {
        value v = out.columns[index][i] =
            value_import(&given[i * width], column->type, &h->scratch);
        byte_count += sizeof v + v.size;
        if (LIKELY(!value_is_error(v))) continue;
        TRY(arena_check(&h->scratch, err));
        return fail(err, ORIEL_MISUSE, "row %zu, column %s: %s", first + i, column->name, v.bytes);
    }
    for (size_t i = 0; column->role == COLUMN_KEY && i < out.size; i++)
        if (!value_is_null(out.columns[index][i])) out.flags[i] = 0;
    p->byte_count += byte_count;
    return ORIEL_OK;
}

static oriel_status import_round(oriel_engine *h, row_push *p, size_t first, batch *out,
                                 oriel_error *err) {
    size_t count = MIN(p->row_count - first, (size_t)ROUND_RECORDS);
    int64_t now_ms = engine_wall_clock_ms(h->engine);
    TRY(batch_init(out, &h->scratch, count, p->schema->column_count, NULL, err));
    out->row_count = count;
    memset(out->flags, ROW_NO_KEY, count);
    for (size_t i = 0; i < count; i++) out->rows[i] = (uint32_t)i;
    for (size_t i = 0; i < count; i++)
        out->times_ms[i] = p->times_ms ? time_or_now(p->times_ms[first + i], now_ms) : now_ms;
    for (size_t i = 0; h->is_on_broker && i < count; i++)
        TRY(check_broker_time(out->times_ms[i], err));
    for (size_t i = 0; i < out->column_count; i++) TRY(import_column(h, p, first, i, *out, err));
    return ORIEL_OK;
}

static oriel_status import_rows(oriel_engine *h, row_push *p, oriel_error *err) {
    p->round_count = (p->row_count + ROUND_RECORDS - 1) / ROUND_RECORDS;
    TRY(ALLOCATE(&h->scratch, p->rounds, p->round_count, err));
    for (size_t n = 0; n < p->round_count; n++)
        TRY(import_round(h, p, n * ROUND_RECORDS, &p->rounds[n], err));
    return ORIEL_OK;
}

static oriel_status take_rows(oriel_engine *h, const source_def *target, const batch *rows,
                              oriel_error *err) {
    if (!h->is_on_broker) return engine_feed_rows(h->engine, target, rows, err);
    TRY(engine_queue_rows(h->engine, target, rows, err));
    return kafka_run_send(h->kafka, err);
}

static oriel_status push_rows(oriel_engine *h, const char *stream, const oriel_value *values,
                              size_t value_count, const int64_t *times_ms, oriel_error *err) {
    const source_def *target;
    TRY(find_source(h, stream, &target, err));
    TRY(check_target(target, value_count, err));
    if (value_count > 0) TRY(REQUIRE(values, err));
    row_push p = {.schema = &target->format.schema, .values = values, .times_ms = times_ms};
    p.row_count = value_count / p.schema->column_count;
    TRY(import_rows(h, &p, err));
    TRY(make_way(h, target->topic, p.row_count, p.byte_count, err));
    for (size_t n = 0; n < p.round_count; n++) TRY(take_rows(h, target, &p.rounds[n], err));
    return life_commit_if_due(h, err);
}

oriel_status oriel_push_rows(oriel_engine *h, const char *stream, const oriel_value *values,
                             size_t value_count, const int64_t *times_ms, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, push_rows(h, stream, values, value_count, times_ms, &h->error), err);
}
