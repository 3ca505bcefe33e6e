/* push.c - A push query, or a pull on a stream, which is one that stops where its topic ended. It
 * reads at its client's pace, so what a slow client has not taken waits in the topic. */
#include <inttypes.h>

#include "server/rest/query.h"
#include "server/rest/routes.h"
#include "server/service/processing_log.h"
#include "server/service/topics.h"

/* One record can make many rows, so only a few are taken between looks at the client's room. */
enum { STEP_RECORDS = 8, STEPS_IN_A_TURN = 128 };

static oriel_status take_records(query_run *r, int64_t *sleep_ms, oriel_error *err) {
    int64_t wait_ms = 0;
    for (int count = 0; count < STEPS_IN_A_TURN && wait_ms == 0; count++) {
        if (r->out.rows_left == 0 || !http_has_room(r->call->x)) return ORIEL_OK;
        wait_ms = INT64_MAX;
        TRY(runner_step(r->state, &wait_ms, err));
    }
    *sleep_ms = MIN(*sleep_ms, wait_ms);
    return ORIEL_OK;
}

static oriel_status step(query_run *r, int64_t *sleep_ms, oriel_error *err) {
    const runner *own = r->state;
    if (!r->chore.is_terminated) TRY(take_records(r, sleep_ms, err));
    if (r->out.rows_left == 0)
        framing_end(&r->out, "Limit Reached");
    else if (r->chore.is_terminated || runner_has_ended(own))
        framing_end(&r->out, "Query Completed");
    return ORIEL_OK;
}

static void release(query_run *r) {
    runner_close(r->state);
}

static void log_notice(void *context, const notice *n) {
    const query_run *r = context;
    processing_log_notice(r->call->service, r->out.query_id, r->out.plan, n);
}

static oriel_status open_runner(query_run *r, runner *own, bool is_pull, oriel_error *err) {
    service *s = r->call->service;
    const plan *p = r->out.plan;
    stretch_list list = {0};
    TRY(is_pull ? topic_add_stretches(s, p->sources[0]->source.def->topic, READ_UP_TO_NOW,
                                      &r->call->arena, &list, err)
                : topic_find_starts_of(s, p, &r->call->arena, &list, err));
    query_title title = {.id = r->out.query_id, .name = r->out.query_id, .sql = r->statement->sql};
    TRY(runner_open(own, (engine_options){.context = r, .on_notice = log_notice}, title, p, NULL,
                    err));
    return runner_start(own, list.items, list.count, err);
}

oriel_status push_start(query_run *r, const plan *p, bool is_pull, oriel_error *err) {
    static const query_class class = {step, release};
    arena *a = &r->call->arena;
    TRY(query_admit(r, is_pull ? QUOTA_STREAM_PULL : QUOTA_PUSH, err));
    TRY(framing_take_plan(&r->out, p, err));
    r->out.query_id = arena_printf(a, "transient_%s_%" PRIu64, p->sources[0]->source.def->name,
                                   unique_number() >> 1);
    runner *own;
    TRY(ALLOCATE(a, own, 1, err));
    TRY(arena_check(a, err));
    *own = (runner){.platform = r->call->service->platform,
                    .rows = {framing_write, &r->out},
                    .step_records = STEP_RECORDS};
    r->class = &class;
    r->state = own;
    TRY(open_runner(r, own, is_pull, err));
    r->chore.push = own;
    return framing_begin(&r->out, err);
}

oriel_status serve_close_query(call *c, oriel_error *err) {
    enum { HTTP_OK = 200 };
    const json *request;
    slice given;
    TRY(request_parse(&c->arena, c->body, &request, err));
    TRY(request_text(request, "queryId", &given, err));
    const char *id = arena_text(&c->arena, given);
    if (!id) return fail_nomem(err);
    chore *push = service_find_push(c->service, id);
    if (!push) return fail(err, ORIEL_MISUSE, "there is no push query %s on this server", id);
    push->is_terminated = true;
    service_wake(c->service);
    http_reply(c->x, HTTP_OK, NULL, (slice){0});
    return ORIEL_OK;
}
