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
        return fail(err, ORIEL_FULL, "the queue to the broker is full");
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
static oriel_status check_time(const oriel_engine *h, int64_t time_ms, oriel_error *err) {
    if (!h->is_on_broker || time_ms >= 0 || time_ms == ORIEL_NOW) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "a record for Kafka cannot have a negative time");
}

static oriel_status take_records(oriel_engine *h, const char *topic, const oriel_record *given,
                                 size_t count, record *records, oriel_error *err) {
    int64_t now_ms = engine_wall_clock_ms(h->engine);
    for (size_t i = 0; i < count; i++)
        records[i] = (record){.key = bytes_import(given[i].key),
                              .value = bytes_import(given[i].value),
                              .time_ms = given[i].time_ms == ORIEL_NOW ? now_ms : given[i].time_ms};
    if (!h->is_on_broker) return engine_feed(h->engine, topic, records, count, err);
    for (size_t i = 0; i < count; i++) TRY(engine_queue(h->engine, topic, &records[i], err));
    return kafka_run_send(h->kafka, err);
}

static oriel_status push(oriel_engine *h, const char *topic, const oriel_record *records,
                         size_t count, oriel_error *err) {
    size_t byte_count = 0;
    TRY(check_topic_is_known(h, topic, err));
    if (count > 0) TRY(REQUIRE(records, err));
    if (count > 0) TRY(check_records(records, count, &byte_count, err));
    for (size_t i = 0; h->is_on_broker && i < count; i++)
        TRY(check_time(h, records[i].time_ms, err));
    TRY(make_way(h, topic, count, byte_count, err));
    record *room = ARENA_ARRAY(&h->scratch, record, MIN(count, (size_t)ROUND_RECORDS));
    if (!room) return fail_nomem(err);
    for (size_t first = 0; first < count; first += ROUND_RECORDS)
        TRY(take_records(h, topic, records + first, MIN(count - first, (size_t)ROUND_RECORDS), room,
                         err));
    return life_commit_if_due(h, err);
}

oriel_status oriel_push(oriel_engine *h, const char *topic, const oriel_record *records,
                        size_t count, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, push(h, topic, records, count, &h->error), err);
}

static oriel_status check_target(const source_def *target, size_t value_count, oriel_error *err) {
    const schema *s = &target->format.schema;
    const char *obstacle = target->is_read_only       ? "is read-only"
                           : s->window != WINDOW_NONE ? "is windowed"
                                                      : NULL;
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role >= COLUMN_HEADERS) obstacle = "has a header column";
    if (obstacle)
        return fail(err, ORIEL_MISUSE, "%s %s, so it takes no rows", target->name, obstacle);
    if (value_count % s->column_count == 0) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s has %zu columns, so %zu values are no whole rows",
                target->name, s->column_count, value_count);
}

typedef struct row_push {
    const schema *schema;
    const oriel_value *values;
    const int64_t *times_ms;
    size_t row_count, byte_count;
    batch *rounds;
    size_t round_count;
} row_push;

static oriel_status import_row(oriel_engine *h, row_push *p, size_t number, batch *out,
                               oriel_error *err) {
    const schema *s = p->schema;
    size_t place = out->row_count++;
    bool has_key = false;
    for (size_t i = 0; i < s->column_count; i++) {
        const column_def *column = &s->columns[i];
        value v = value_import(&p->values[number * s->column_count + i], column->type, &h->scratch);
        if (UNLIKELY(value_is_error(v))) {
            TRY(arena_check(&h->scratch, err));
            return fail(err, ORIEL_MISUSE, "row %zu, column %s: %s", number, column->name, v.bytes);
        }
        out->columns[i][place] = v;
        has_key |= column->role == COLUMN_KEY && !value_is_null(v);
        p->byte_count += sizeof v + v.size;
    }
    out->rows[place] = (uint32_t)place;
    out->flags[place] = has_key ? 0 : ROW_NO_KEY;
    out->times_ms[place] = p->times_ms ? p->times_ms[number] : ORIEL_NOW;
    return check_time(h, out->times_ms[place], err);
}

static oriel_status import_rows(oriel_engine *h, row_push *p, oriel_error *err) {
    int64_t now_ms = engine_wall_clock_ms(h->engine);
    p->round_count = (p->row_count + ROUND_RECORDS - 1) / ROUND_RECORDS;
    TRY(ALLOCATE(&h->scratch, p->rounds, p->round_count, err));
    for (size_t n = 0; n < p->round_count; n++) {
        size_t first = n * ROUND_RECORDS, count = MIN(p->row_count - first, (size_t)ROUND_RECORDS);
        batch *rows = &p->rounds[n];
        TRY(batch_init(rows, &h->scratch, count, p->schema->column_count, NULL, err));
        for (size_t i = 0; i < count; i++) {
            TRY(import_row(h, p, first + i, rows, err));
            if (rows->times_ms[i] == ORIEL_NOW) rows->times_ms[i] = now_ms;
        }
    }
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
