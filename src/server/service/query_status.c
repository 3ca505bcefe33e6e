/* query_status.c - Gathers what is known of each query. */
#include "server/service/duty.h"

const char *query_state_name(query_state state) {
    static const char *const names[] = {
        [QUERY_RUNNING] = "RUNNING", [QUERY_PAUSED] = "PAUSED", [QUERY_FAILED] = "ERROR"};
    return names[state];
}

static query_status status_of_duty(const duty *d) {
    platform *p = d->service->platform;
    query_status status = {.id = d->order.id,
                           .sql = d->order.sql,
                           .plan = d->order.plan,
                           .sink = d->order.sink,
                           .state_name = d->order.state_name,
                           .properties = d->properties,
                           .state = duty_state(d),
                           .failures = d->failures,
                           .failure_count = d->failure_count,
                           .restarts = d->restarts,
                           .figures = d->figures};
    if (d->work)
        p->class->measure_work(p, d->work, &status.figures);
    else
        status.figures.lag =
            p->class->measure_backlog ? p->class->measure_backlog(p, &d->order) : -1;
    return status;
}

static query_status status_of_push(const runner *r) {
    const query_info *info = &r->query->info;
    query_status status = {.id = info->id, .sql = info->sql, .plan = info->plan};
    runner_measure(r, &status.figures);
    status.figures.lag = -1;
    return status;
}

oriel_status service_list_queries(service *s, arena *a, query_status **out, size_t *count,
                                  oriel_error *err) {
    *out = NULL;
    *count = 0;
    for (size_t i = 0; i < s->duty_count; i++)
        if (!s->duties[i]->table && s->duties[i]->fate == DUTY_WANTED)
            TRY(APPEND(a, *out, *count, status_of_duty(s->duties[i]), err));
    for (const chore *c = s->chores; c; c = c->next)
        if (c->push && !c->is_terminated)
            TRY(APPEND(a, *out, *count, status_of_push(c->push), err));
    return ORIEL_OK;
}
