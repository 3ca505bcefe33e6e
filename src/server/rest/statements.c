/* statements.c - POST /ksql. A script is run twice: on trial, so that one invalid statement keeps
 * all from running, and then for real. The reply waits until what it inserted is durable. */
#include "base/json_out.h"
#include "base/text.h"
#include "io/clock.h"
#include "server/rest/assertions.h"
#include "server/rest/entities.h"
#include "server/rest/routes.h"
#include "server/rest/sql_request.h"
#include "server/service/topics.h"

enum {
    SETTLING_PATIENCE_MS = 250, /* For the queries to catch up, so that a pull sees the inserts. */
    APPEND_PATIENCE_MS = 10000,
    RETRY_MS = 50,
    TURN_MS = 50,           /* After which a script lets other requests be served. */
    MOST_STATEMENTS = 1000, /* Besides INSERT VALUES. The trial of all is one turn. */
    MOST_REPLY_BYTES = 16 << 20,
};

typedef struct script_run {
    chore chore;
    waiter waiter;
    call *call;
    sql_request request;
    draft draft;         /* The one that is for real. */
    bool is_draft_stale; /* Other requests have had a turn. */
    sql_script rest;
    const statement *current; /* NULL between statements. */
    int64_t started_ms;
    slice sql;       /* What an error would quote. */
    error_code code; /* Of an error, if not that of its status. */
    buffer entities;
    bool has_effects, has_inserted;
    uint64_t loss_count; /* The platform's, before the first insert. */
} script_run;

static oriel_status refuse_query(script_run *r, const statement *s, oriel_error *err) {
    r->code = CODE_QUERY_ENDPOINT;
    return fail_sql(err, s->pos, "SELECT and PRINT go to /query or /query-stream, not to /ksql");
}

static chore *push_query_named(const script_run *r, const statement *s) {
    bool names_query = s->kind == STATEMENT_TERMINATE && s->name.text;
    return names_query ? service_find_push(r->call->service, s->name.text) : NULL;
}

static oriel_status try_statement(script_run *r, draft *trial, const statement *s,
                                  oriel_error *err) {
    if (s->kind == STATEMENT_SELECT || s->kind == STATEMENT_PRINT) return refuse_query(r, s, err);
    if (is_assertion(s) || push_query_named(r, s)) return ORIEL_OK;
    effect unused;
    return draft_execute(trial, s, false, &unused, err);
}

static oriel_status try_script(script_run *r, draft *trial, oriel_error *err) {
    TRY(draft_open(trial, r->call->service, r->request.properties, r->request.variables, err));
    size_t count = 0;
    for (sql_script script = sql_script_of(r->request.sql);;) {
        const statement *s;
        TRY(parse_next(trial, &script, &s, &r->sql, err));
        if (!s) return ORIEL_OK;
        if (s->kind != STATEMENT_INSERT_VALUES && ++count > MOST_STATEMENTS)
            return fail_sql(err, s->pos,
                            "a request can have at most %d statements besides INSERT VALUES",
                            MOST_STATEMENTS);
        TRY(try_statement(r, trial, s, err));
    }
}

/* The text that an error quotes has to outlast the trial. */
static oriel_status begin(script_run *r, oriel_error *err) {
    service *s = r->call->service;
    draft trial = {0};
    oriel_status status = try_script(r, &trial, err);
    r->sql.data = status != ORIEL_OK && r->sql.data ? arena_text(&r->call->arena, r->sql) : NULL;
    draft_close(&trial);
    TRY(status);
    r->rest = sql_script_of(r->request.sql);
    return draft_open(&r->draft, s, r->request.properties, r->request.variables, err);
}

static oriel_status run_assertion(script_run *r, bool *is_done, oriel_error *err) {
    verdict found;
    oriel_status status = assertion_check(
        r->call->service, r->current, monotonic_ms() - r->started_ms, &r->entities, &found, err);
    if (found == VERDICT_FAILS) r->code = CODE_ASSERT_FAILED;
    *is_done = found != VERDICT_OPEN;
    return status;
}

static void terminate_push_query(script_run *r, chore *push) {
    push->is_terminated = true;
    service_wake(r->call->service);
    open_entity(&r->entities, "terminate_query", r->current, NULL);
    put_text(&r->entities, "queryId", push->push->query->info.id);
    put_flag(&r->entities, "wasTerminated", true);
    close_object(&r->entities);
}

/* The record of an INSERT VALUES waits in the draft's engine. */
static oriel_status append_inserted(script_run *r, bool *is_done, oriel_error *err) {
    record_queue *inbox = &r->draft.engine->inbox;
    const source_def *target = catalog_find_source(draft_catalog(&r->draft), r->current->name.text);
    if (!r->has_inserted) r->loss_count = r->call->service->platform->loss_count;
    oriel_status status = topic_append(r->call->service, target, &inbox->records->record, 1, err);
    *is_done = status != ORIEL_UNAVAILABLE || monotonic_ms() - r->started_ms > APPEND_PATIENCE_MS;
    if (!*is_done) return ORIEL_OK;
    record_queue_clear(inbox);
    r->has_effects = r->has_inserted = true;
    return status;
}

/* Clears *is_done if the statement has to wait, and be run again. */
static oriel_status run_current(script_run *r, bool *is_done, oriel_error *err) {
    const statement *s = r->current;
    if (is_assertion(s)) return run_assertion(r, is_done, err);
    chore *push = push_query_named(r, s);
    if (push) {
        terminate_push_query(r, push);
        return ORIEL_OK;
    }
    if (!engine_has_queued(r->draft.engine)) {
        effect result;
        size_t size_before = r->entities.size;
        TRY(draft_execute(&r->draft, s, true, &result, err));
        r->has_effects |= result.status != NULL;
        oriel_status status = put_entity(&r->entities, &r->draft, s, &result, err);
        if (status != ORIEL_OK) r->entities.size = size_before;
        TRY(status);
    }
    return engine_has_queued(r->draft.engine) ? append_inserted(r, is_done, err) : ORIEL_OK;
}

/* Leaves `current` NULL at the end of the script. */
static oriel_status take_next(script_run *r, oriel_error *err) {
    r->sql = (slice){0};
    if (r->is_draft_stale) TRY(draft_renew(&r->draft, err));
    r->is_draft_stale = false;
    r->started_ms = monotonic_ms();
    TRY(parse_next(&r->draft, &r->rest, &r->current, &r->sql, err));
    if (!r->current || r->entities.size <= MOST_REPLY_BYTES) return buffer_check(&r->entities, err);
    return fail_sql(err, r->current->pos,
                    "the reply has passed %d bytes; send the rest from here in another request",
                    MOST_REPLY_BYTES);
}

static oriel_status run_some(script_run *r, bool *is_done, int64_t *sleep_ms, oriel_error *err) {
    int64_t turn_end_ms = monotonic_ms() + TURN_MS;
    *is_done = true;
    do {
        if (!r->current) TRY(take_next(r, err));
        if (!r->current) return ORIEL_OK;
        TRY(run_current(r, is_done, err));
        if (*is_done) r->current = NULL;
    } while (*is_done && monotonic_ms() < turn_end_ms);
    *sleep_ms = MIN(*sleep_ms, r->current ? RETRY_MS : 0);
    *is_done = false;
    r->is_draft_stale = true;
    return ORIEL_OK;
}

static oriel_status run_script(script_run *r, bool *is_done, int64_t *sleep_ms, oriel_error *err) {
    if (!r->draft.engine) {
        r->code = CODE_COMMAND_TIMEOUT;
        TRY(sql_request_await(&r->request, r->call->service, is_done, sleep_ms, err));
        r->code = 0;
        if (!*is_done) return ORIEL_OK;
        TRY(begin(r, err));
    }
    return run_some(r, is_done, sleep_ms, err);
}

static void reply(script_run *r, oriel_status status, const oriel_error *err) {
    call *c = r->call;
    slice entities = buffer_slice(&r->entities);
    if (status != ORIEL_OK) {
        call_send_refusal(c,
                          &(refusal){r->code ? r->code : code_of(status), err, r->sql, entities});
        return;
    }
    buffer text = buffer_in(&c->arena);
    oriel_error lack;
    open_array(&text, NULL);
    buffer_append(&text, entities);
    close_array(&text);
    if (call_reply(c, &text, &lack) != ORIEL_OK) http_abort(c->x);
}

static void on_settled(waiter *w, oriel_status status, const oriel_error *err) {
    script_run *r = CONTAINER_OF(w, script_run, waiter);
    r->sql = (slice){0};
    oriel_error loss;
    if (status == ORIEL_OK && r->has_inserted &&
        r->loss_count != r->call->service->platform->loss_count)
        reply(r, fail(&loss, ORIEL_IO, "some inserted rows may not have reached the broker"),
              &loss);
    else
        reply(r, status, err);
}

static void step(chore *self, int64_t *sleep_ms) {
    script_run *r = (script_run *)self;
    service *s = r->call->service;
    oriel_error err;
    bool is_done = true;
    oriel_status status = run_script(r, &is_done, sleep_ms, &err);
    if (status == ORIEL_OK && !is_done) return;
    service_remove_chore(s, self);
    if (status == ORIEL_OK && r->has_effects)
        service_await(s, &r->waiter);
    else
        reply(r, status, &err);
}

static void release(call *c) {
    script_run *r = c->state;
    service_remove_chore(c->service, &r->chore);
    service_withdraw(c->service, &r->waiter);
    draft_close(&r->draft);
    buffer_release(&r->entities);
}

oriel_status serve_statements(call *c, oriel_error *err) {
    script_run *r;
    TRY(ALLOCATE(&c->arena, r, 1, err));
    *r = (script_run){.chore.step = step,
                      .waiter = {.until = UNTIL_PROCESSED,
                                 .patience_ms = SETTLING_PATIENCE_MS,
                                 .on_settled = on_settled},
                      .call = c};
    TRY(sql_request_parse(&c->arena, c->body, REQUEST_OF_KSQL, &r->request, err));
    c->state = r;
    c->on_close = release;
    service_add_chore(c->service, &r->chore);
    return ORIEL_OK;
}
