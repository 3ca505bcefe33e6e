/* look_up.c - A materialized table is a query of its own, which reads the table's topic. So with a
 * broker every process has all of it, and can answer for any key. */
#include "api/consumers.h"
#include "api/handle.h"

struct materialized {
    const source_def *table;
    query *query;
    row_consumer *consumer; /* Of the look-up that is going on. */
    materialized *next;
};

/* By name and topic, since CREATE OR REPLACE makes a new definition of the same table. */
static materialized *find_materialized(const oriel_engine *h, const source_def *table) {
    for (materialized *m = h->tables; m; m = m->next)
        if (strcmp(m->table->name, table->name) == 0 &&
            strcmp(m->table->topic, table->topic) == 0 && query_describe(m->query).is_running)
            return m;
    return NULL;
}

static oriel_status check_table(const oriel_engine *h, const source_def *table,
                                int64_t retention_ms, oriel_error *err) {
    if (!table->format.schema.is_table)
        return fail(err, ORIEL_MISUSE, "%s is a stream, and only a table has rows to look up",
                    table->name);
    if (find_materialized(h, table))
        return fail(err, ORIEL_MISUSE, "%s is materialized already", table->name);
    if (retention_ms < 0 || retention_ms > SQL_MAX_SPAN_MS)
        return fail(err, ORIEL_MISUSE, "the retention must be from 0 to 2^56 ms");
    return life_check_definable(h, err);
}

static oriel_status materialize(oriel_engine *h, const char *name, int64_t retention_ms,
                                oriel_error *err) {
    const source_def *table;
    TRY(find_source(h, name, &table, err));
    TRY(check_table(h, table, retention_ms, err));
    materialized *m;
    plan *p;
    query_title title = {.name = arena_printf(&h->arena, "%s-materialized", table->name),
                         .sql = "oriel_materialize"};
    TRY(arena_check(&h->arena, err));
    TRY(ALLOCATE(&h->arena, m, 1, err));
    *m = (materialized){.table = table, .next = h->tables};
    TRY(plan_materialize(engine_catalog(h->engine), table, retention_ms, &p, err));
    TRY(row_consumer_new(&p->schema, &h->arena, &m->consumer, err));
    TRY(engine_start_plan(h->engine, title, p, NULL, &m->query, err));
    h->tables = m;
    return engine_watch_query(h->engine, m->query, (row_sink){row_consumer_write, m->consumer},
                              err);
}

oriel_status oriel_materialize(oriel_engine *h, const char *table, int64_t retention_ms,
                               oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, materialize(h, table, retention_ms, &h->error), err);
}

static oriel_status import_key(oriel_engine *h, const source_def *table, const oriel_value *key,
                               size_t key_count, const value **out, oriel_error *err) {
    const schema *s = &table->format.schema;
    size_t wanted_count = schema_count_role(s, COLUMN_KEY);
    if (key_count != wanted_count)
        return fail(err, ORIEL_MISUSE, "the key of %s has %zu column%s, not %zu", table->name,
                    wanted_count, wanted_count == 1 ? "" : "s", key_count);
    if (key_count > 0) TRY(REQUIRE(key, err));
    value *parts;
    TRY(ALLOCATE(&h->scratch, parts, key_count, err));
    *out = parts;
    for (const column_def *column = s->columns; column < s->columns + s->column_count; column++) {
        if (column->role != COLUMN_KEY) continue;
        *parts = value_import(key++, column->type, &h->scratch);
        TRY(arena_check(&h->scratch, err));
        if (value_is_error(*parts))
            return fail(err, ORIEL_MISUSE, "key column %s: %s", column->name, parts->bytes);
        if (value_is_null(*parts++) && key_count == 1)
            return fail(err, ORIEL_MISUSE, "a table has no row whose key is NULL");
    }
    return ORIEL_OK;
}

typedef struct look_up_call {
    const char *table;
    const oriel_value *key;
    size_t key_count;
    row_search search;
    oriel_row_consumer *consume;
    void *context;
    oriel_status status; /* The consumer's first that was not ORIEL_OK. */
} look_up_call;

/* A look-up changes nothing, so a consumer that has had enough need not stop the engine. */
static oriel_status pass_until_refused(void *context, const oriel_row *row) {
    look_up_call *call = context;
    if (call->status == ORIEL_OK) call->status = call->consume(call->context, row);
    return ORIEL_OK;
}

static oriel_status look_up(oriel_engine *h, look_up_call *call, oriel_error *err) {
    const source_def *table;
    TRY(find_source(h, call->table, &table, err));
    if (!call->consume) return fail(err, ORIEL_MISUSE, "`consume` is NULL");
    materialized *m = find_materialized(h, table);
    if (!m)
        return fail(err, ORIEL_MISUSE, "%s has no rows to look up without oriel_materialize",
                    table->name);
    TRY(import_key(h, m->table, call->key, call->key_count, &call->search.key, err));
    TRY(life_start(h, err));
    m->consumer->consume = pass_until_refused;
    m->consumer->context = call;
    return query_look_up(m->query, &call->search, err);
}

oriel_status oriel_look_up(oriel_engine *h, const char *table, const oriel_value *key,
                           size_t key_count, int64_t from_ms, int64_t to_ms,
                           oriel_row_consumer *consume, void *context, oriel_error *err) {
    TRY(call_begin(h, err));
    look_up_call call = {table,   key,     key_count, {.from_ms = from_ms, .to_ms = to_ms},
                         consume, context, ORIEL_OK};
    TRY(call_end(h, look_up(h, &call, &h->error), err));
    oriel_error own;
    return report_to_caller(consumer_check(call.status, &own), &own, err);
}
