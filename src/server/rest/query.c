/* query.c - /query, /query-stream and /ws/query. A query takes its first step at once, which for a
 * look-up is also its last. One that goes on becomes a chore. */
#include "server/rest/query.h"

#include "server/rest/routes.h"

oriel_status query_admit(query_run *r, quota kind, oriel_error *err) {
    const service *s = r->call->service;
    if (service_has_room(s, kind)) {
        r->chore.quota = kind;
        return ORIEL_OK;
    }
    r->code = kind == QUOTA_PUSH ? CODE_TOO_MANY_PUSH_QUERIES : CODE_RATE_LIMITED;
    return fail(err, ORIEL_FAILED, "%lld %s are open, which is all that %s allows",
                (long long)s->max_push_queries,
                kind == QUOTA_PUSH ? "push queries" : "pull queries on streams",
                SETTING_MAX_PUSH_QUERIES);
}

static oriel_status parse_only_statement(query_run *r, oriel_error *err) {
    sql_script script = sql_script_of(r->request.sql);
    const statement *next;
    TRY(parse_next(&r->draft, &script, &r->statement, &r->sql, err));
    const statement *s = r->statement;
    if (!s) return fail(err, ORIEL_INVALID_SQL, "there is no statement");
    if (s->kind != STATEMENT_SELECT && s->kind != STATEMENT_PRINT)
        return fail_sql(err, s->pos, "this endpoint takes SELECT and PRINT; the rest go to /ksql");
    TRY(engine_parse(r->draft.engine, &script, &next, err));
    return next ? fail_sql(err, next->pos, "this endpoint takes one statement at a time")
                : ORIEL_OK;
}

static oriel_status start_select(query_run *r, oriel_error *err) {
    engine *e = r->draft.engine;
    ast_query *select = r->statement->query;
    r->out.selects_all = select->items->kind == ITEM_STAR;
    r->out.rows_left = select->limit < 0 ? INT64_MAX : select->limit;
    select->limit = -1; /* The framing counts, since it leaves some rows out. */
    if (select->emit != EMIT_UNSTATED) {
        plan *p;
        TRY(plan_query(&e->catalog, select, false, &p, err));
        TRY(arena_check(&e->arena, err));
        return push_start(r, p, false, err);
    }
    pull_plan pull = {0};
    TRY(plan_pull(e, select, &pull, err));
    TRY(arena_check(&e->arena, err));
    return pull.source->format.schema.is_table ? pull_start(r, &pull, err)
                                               : push_start(r, pull.plan, true, err);
}

static oriel_status start(query_run *r, oriel_error *err) {
    const json *tells_keys = json_member(r->request.extras, slice_of("oriel.key.columns"));
    r->out.tells_keys = tells_keys && tells_keys->kind == JSON_TRUE;
    TRY(draft_open(&r->draft, r->call->service, r->request.properties, r->request.variables, err));
    TRY(parse_only_statement(r, err));
    return r->statement->kind == STATEMENT_PRINT ? print_start(r, err) : start_select(r, err);
}

static oriel_status go_on(query_run *r, int64_t *sleep_ms, oriel_error *err) {
    if (!r->class) {
        bool is_ready;
        r->code = CODE_COMMAND_TIMEOUT;
        TRY(sql_request_await(&r->request, r->call->service, &is_ready, sleep_ms, err));
        r->code = 0;
        if (!is_ready) return ORIEL_OK;
        TRY(start(r, err));
    }
    bool has_room = r->chore.is_terminated || http_has_room(r->call->x);
    return has_room ? r->class->step(r, sleep_ms, err) : ORIEL_OK;
}

static void stop(query_run *r) {
    service_remove_chore(r->call->service, &r->chore);
    if (r->class) r->class->release(r);
    r->class = NULL;
}

static void refuse(query_run *r, oriel_status status, const oriel_error *err) {
    framing_fail(&r->out, &(refusal){r->code ? r->code : code_of(status), err, r->sql, {0}});
}

static void step(chore *self, int64_t *sleep_ms) {
    query_run *r = (query_run *)self;
    oriel_error err;
    oriel_status status = go_on(r, sleep_ms, &err);
    if (status != ORIEL_OK) refuse(r, status, &err);
    if (r->out.has_ended) stop(r);
}

static void on_room(call *c) {
    service_wake(c->service);
}

static void release(call *c) {
    query_run *r = c->state;
    stop(r);
    framing_release(&r->out);
    draft_close(&r->draft);
}

static oriel_status read_request(query_run *r, slice body, oriel_error *err) {
    request_dialect dialect = r->is_query_stream ? REQUEST_OF_QUERY_STREAM : REQUEST_OF_KSQL;
    TRY(sql_request_parse(&r->call->arena, body, dialect, &r->request, err));
    if (r->out.kind == FRAMING_WEBSOCKET) return ORIEL_OK;
    r->code = CODE_NOT_ACCEPTABLE;
    TRY(framing_choose(&r->out, r->is_query_stream, err));
    r->code = 0;
    return ORIEL_OK;
}

static oriel_status run(call *c, slice body, query_run first, oriel_error *err) {
    query_run *r;
    TRY(ALLOCATE(&c->arena, r, 1, err));
    *r = first;
    r->chore.step = step;
    r->call = r->out.call = c;
    c->state = r;
    c->on_room = on_room;
    c->on_close = release;
    oriel_status status = read_request(r, body, err);
    if (status != ORIEL_OK) refuse(r, status, err);
    if (!r->out.has_ended) step(&r->chore, &(int64_t){0});
    if (!r->out.has_ended) service_add_chore(c->service, &r->chore);
    return ORIEL_OK;
}

oriel_status serve_query(call *c, oriel_error *err) {
    return run(c, c->body, (query_run){0}, err);
}

oriel_status serve_query_stream(call *c, oriel_error *err) {
    return run(c, c->body, (query_run){.is_query_stream = true}, err);
}

oriel_status serve_websocket(call *c, oriel_error *err) {
    if (!http_is_websocket(c->x))
        return fail(err, ORIEL_MISUSE, "this path takes only a WebSocket");
    buffer body = buffer_in(&c->arena);
    http_find_parameter(http_request_of(c->x)->query, "request", &body);
    TRY(buffer_check(&body, err));
    return run(c, buffer_slice(&body), (query_run){.out.kind = FRAMING_WEBSOCKET}, err);
}
