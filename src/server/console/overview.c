/* overview.c - All that the console shows of the catalog and the queries, as one JSON object.
 *
 * An open page asks for it every second, so it makes no call to a broker. Only the page of the same
 * build reads it, and its fields may change. */
#include "base/json_out.h"
#include "server/console/console.h"
#include "server/service/service.h"

/* A negative number is unknown. */
static void put_if_known(buffer *out, const char *name, int64_t number) {
    if (number < 0)
        put_json(out, name, "null");
    else
        put_number(out, name, number);
}

static void put_count(buffer *out, const char *name, uint64_t count) {
    put_number(out, name, (int64_t)count);
}

static void put_column(buffer *out, const column_def *column) {
    open_object(out, NULL);
    put_text(out, "name", column->name);
    put_text(out, "type", type_name(out->arena, column->type));
    put_flag(out, "isKey", column->role == COLUMN_KEY);
    close_object(out);
}

static void put_source(buffer *out, const source_def *source, bool is_built_in) {
    const schema *s = &source->format.schema;
    open_object(out, NULL);
    put_text(out, "name", source->name);
    put_flag(out, "isTable", s->is_table);
    put_flag(out, "isBuiltIn", is_built_in);
    put_text(out, "topic", source->topic);
    put_text(out, "valueFormat", format_name(source->format.value.format));
    put_text(out, "window", s->window == WINDOW_NONE ? NULL : window_kind_name(s->window));
    open_array(out, "columns");
    for (size_t i = 0; i < s->column_count; i++) put_column(out, &s->columns[i]);
    close_array(out);
    close_object(out);
}

static void put_window(buffer *out, const window_plan *w) {
    open_object(out, "window");
    put_text(out, "kind", window_kind_name(w->kind));
    put_text(out, "calendar", w->calendar ? w->calendar->text : NULL);
    put_number(out, "sizeMs", w->size_ms);
    put_number(out, "advanceMs", w->advance_ms);
    put_number(out, "graceMs", w->grace_ms);
    put_number(out, "closesAfterMs", window_closing_ms(w, 0));
    put_flag(out, "isFinal", w->is_final);
    close_object(out);
}

static void put_figures(buffer *out, const query_status *q) {
    const query_figures *f = &q->figures;
    open_object(out, "figures");
    put_count(out, "recordsIn", f->records.records_read);
    put_count(out, "recordsOut", f->rows_out);
    put_count(out, "lateRecords", f->tasks.late_records);
    put_count(out, "unreadableRecords", f->records.records_unreadable);
    put_count(out, "keylessRecords", f->tasks.keyless_records);
    put_count(out, "recordsTooFarAhead", f->records.records_too_far_ahead);
    put_count(out, "rowErrors", f->tasks.row_errors);
    put_count(out, "restarts", q->restarts);
    put_count(out, "openWindows", f->open_windows);
    put_count(out, "stateBytes", f->state_bytes);
    put_if_known(out, "lag", f->lag);
    close_object(out);
}

static void put_failure(buffer *out, const query_failure *failure) {
    open_object(out, NULL);
    put_number(out, "timeMs", failure->time_ms);
    put_text(out, "message", failure->message);
    close_object(out);
}

static void put_query(buffer *out, const query_status *q) {
    const plan_node *node = node_find(q->plan->root, NODE_AGGREGATE);
    open_object(out, NULL);
    put_text(out, "id", q->id);
    put_sql(out, "sql", slice_of(q->sql));
    put_text(out, "sink", q->sink ? q->sink->name : NULL);
    put_text(out, "state", query_state_name(q->state));
    put_if_known(out, "streamTimeMs", q->figures.stream_time_ms);
    if (node && node->aggregate.window.kind != WINDOW_NONE)
        put_window(out, &node->aggregate.window);
    put_figures(out, q);
    open_array(out, "failures");
    for (size_t i = 0; i < q->failure_count; i++) put_failure(out, &q->failures[i]);
    close_array(out);
    close_object(out);
}

oriel_status serve_console_overview(call *c, oriel_error *err) {
    const catalog *definitions = service_catalog(c->service);
    query_status *queries;
    size_t query_count;
    TRY(service_list_queries(c->service, &c->arena, &queries, &query_count, err));

    buffer out = buffer_in(&c->arena);
    open_object(&out, NULL);
    put_text(&out, "version", ORIEL_VERSION);
    open_array(&out, "sources");
    for (size_t i = 0; i < definitions->source_count; i++) {
        const source_def *source = definitions->sources[i];
        put_source(&out, source, source == c->service->log.stream);
    }
    close_array(&out);
    open_array(&out, "queries");
    for (size_t i = 0; i < query_count; i++) put_query(&out, &queries[i]);
    close_array(&out);
    close_object(&out);
    http_add_header(c->x, "cache-control", "no-store");
    return call_reply(c, &out, err);
}
