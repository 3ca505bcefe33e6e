/* pull_remote.c - The owner runs the whole query on its partition, so its rows are only reframed.
 */
#include "server/rest/pull_remote.h"

#include "base/json_out.h"
#include "server/rest/json_values.h"

static oriel_status take_line(remote_pull *p, slice line, oriel_error *err) {
    const schema *s = &p->run->out.plan->schema;
    const json *item;
    arena_reset(&p->scratch);
    TRY(json_parse(&p->scratch, line, &item, err));
    const json *message = json_member(item, slice_of("message"));
    if (message) return fail(err, ORIEL_FAILED, "%.*s", SLICE_ARGS(message->text));
    if (item->kind != JSON_ARRAY) return ORIEL_OK;
    if (item->count != s->column_count)
        return fail(err, ORIEL_FAILED, "another server has other columns");
    batch row;
    TRY(batch_init(&row, &p->scratch, 1, s->column_count, NULL, err));
    row.rows[row.row_count++] = 0;
    item = item->first;
    for (size_t i = 0; i < s->column_count; i++, item = item->next)
        TRY(value_from_json(&p->scratch, item, s->columns[i].type, row.columns[i], err));
    return framing_write(&p->run->out, &row, err);
}

static void on_line(void *context, slice line) {
    remote_pull *p = context;
    p->status = take_line(p, line, &p->error);
    if (p->status == ORIEL_OK && p->run->out.rows_left > 0) {
        if (!http_has_room(p->run->call->x)) forward_hold(p->forward, true);
        return;
    }
    forward_cancel(p->forward);
    p->forward = NULL;
    service_wake(p->run->call->service);
}

static void on_forward_end(void *context, oriel_status status, const oriel_error *err) {
    remote_pull *p = context;
    p->forward = NULL;
    service_wake(p->run->call->service);
    p->is_answered = status == ORIEL_OK;
    if (p->is_answered || status == ORIEL_UNAVAILABLE) return;
    p->status = status;
    p->error = *err;
}

static void put_object(buffer *out, const char *name, const json *object) {
    if (!object) return;
    put_name(out, name);
    json_append(out, object);
}

oriel_status remote_pull_ask(remote_pull *p, const char *url, int partition, oriel_error *err) {
    const query_run *r = p->run;
    service *s = r->call->service;
    arena_reset(&p->scratch);
    buffer body = buffer_in(&p->scratch);
    open_object(&body, NULL);
    put_slice(&body, "ksql", r->request.sql);
    put_object(&body, "streamsProperties", r->request.properties);
    put_object(&body, "sessionVariables", r->request.variables);
    put_number(&body, "commandSequenceNumber", s->last_command);
    open_object(&body, "requestProperties");
    put_number(&body, ONLY_PARTITION, partition);
    buffer_append_text(&body, "}}");
    TRY(buffer_check(&body, err));
    forward_request request = {.pool = &s->forwards,
                               .url = url,
                               .authorization = http_header(r->call->x, "authorization"),
                               .ca_path = settings_text(s->options.settings, SETTING_TLS_CA),
                               .body = buffer_slice(&body),
                               .on_line = on_line,
                               .on_end = on_forward_end,
                               .context = p};
    return forward_start(s->options.loop, &request, &p->forward, err);
}

void remote_pull_release(remote_pull *p) {
    forward_cancel(p->forward);
    arena_release(&p->scratch);
}
