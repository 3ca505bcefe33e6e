/* execute.c - Runs a program's SQL, and connects what it starts and answers to the program. */
#include "api/consumers.h"
#include "api/handle.h"
#include "plan/settings.h"

static bool gives_report(const statement *s) {
    return s->kind == STATEMENT_SHOW || s->kind == STATEMENT_DESCRIBE ||
           s->kind == STATEMENT_DESCRIBE_FUNCTION || s->kind == STATEMENT_EXPLAIN;
}

static oriel_status check_statement(const oriel_engine *h, const statement *s, row_consumer to,
                                    oriel_error *err) {
    if (!to.consume && (s->kind == STATEMENT_SELECT || gives_report(s)))
        return fail(err, ORIEL_MISUSE, "this statement gives rows, but `consume` is NULL");
    if (s->kind == STATEMENT_SET && strstr(s->name.text, SETTING_BROKERS))
        return fail(err, ORIEL_MISUSE, SETTING_BROKERS " can be given only to oriel_open");
    if (s->kind == STATEMENT_ADVANCE_CLOCK)
        return fail(err, ORIEL_MISUSE, "a program moves the clock with oriel_set_clock");
    if (gives_report(s) || s->kind == STATEMENT_INSERT_VALUES) return ORIEL_OK;
    return life_check_definable(h, err);
}

static oriel_status make_consumer(const schema *s, row_consumer to, arena *a, row_consumer **out,
                                  oriel_error *err) {
    TRY(row_consumer_new(s, a, out, err));
    (*out)->consume = to.consume;
    (*out)->context = to.context;
    return ORIEL_OK;
}

/* A description is one row of one column. */
static oriel_status give_text(const char *text, row_consumer to, oriel_error *err) {
    static const char *const names[] = {"TEXT"};
    oriel_value only = {.type = ORIEL_STRING, .bytes = oriel_text(text)};
    oriel_row row = {.column_count = 1, .names = names, .values = &only};
    return consumer_check(to.consume(to.context, &row), err);
}

static oriel_status give_report(oriel_engine *h, const report *r, row_consumer to,
                                oriel_error *err) {
    if (r->text) return give_text(r->text, to, err);
    if (!r->format) return ORIEL_OK;
    row_consumer *c;
    TRY(make_consumer(&r->format->schema, to, &h->scratch, &c, err));
    return row_consumer_write(c, &r->rows, err);
}

static oriel_status watch_select(oriel_engine *h, query *q, row_consumer to, oriel_error *err) {
    row_consumer *c;
    TRY(make_consumer(&query_describe(q).format->schema, to, &h->arena, &c, err));
    return engine_watch_query(h->engine, q, (row_sink){row_consumer_write, c}, err);
}

static oriel_status execute_one(oriel_engine *h, const statement *s, row_consumer to,
                                oriel_error *err) {
    outcome result;
    TRY(error_locate(check_statement(h, s, to, err), err, s->pos));
    TRY(engine_execute(h->engine, s, &result, err));
    call_work(h);
    TRY(s->kind == STATEMENT_SELECT ? watch_select(h, result.started, to, err)
                                    : give_report(h, &result.report, to, err));
    call_check(h);
    return ORIEL_OK;
}

/* Inserted rows wait for the last statement, so that a query further down still sees them. */
static oriel_status execute(oriel_engine *h, const char *sql, row_consumer to, oriel_error *err) {
    TRY(REQUIRE(sql, err));
    const char *own = arena_text(&h->arena, slice_of(sql));
    if (!own) return fail_nomem(err);
    sql_script script = sql_script_of(slice_of(own));
    for (;;) {
        const statement *s;
        TRY(engine_parse(h->engine, &script, &s, err));
        if (!s) break;
        TRY(execute_one(h, s, to, err));
    }
    bool may_start = h->is_started || (!h->is_on_broker && !h->data_dir);
    return may_start && engine_has_queued(h->engine) ? life_start(h, err) : ORIEL_OK;
}

oriel_status oriel_execute(oriel_engine *h, const char *sql, oriel_row_consumer *consume,
                           void *context, oriel_error *err) {
    TRY(call_begin(h, err));
    row_consumer to = {.consume = consume, .context = context};
    return call_end(h, execute(h, sql, to, &h->error), err);
}
