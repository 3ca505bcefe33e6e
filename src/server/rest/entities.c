/* entities.c - Picks a statement's entity, and writes those of commands, settings and types. */
#include "server/rest/entities.h"

#include "base/json_out.h"
#include "format/json_writer.h"
#include "server/service/properties.h"

const char *host_of_url(const char *url) {
    const char *scheme_end = strstr(url, "://");
    return scheme_end ? scheme_end + strlen("://") : url;
}

void put_warnings(buffer *out, const plan *p) {
    open_array(out, "warnings");
    for (size_t i = 0; p && i < p->warning_count; i++) {
        open_object(out, NULL);
        put_text(out, "message", p->warnings[i].message);
        close_object(out);
    }
    close_array(out);
}

void open_entity(buffer *out, const char *type, const statement *s, const plan *p) {
    open_object(out, NULL);
    put_text(out, "@type", type);
    put_sql(out, "statementText", slice_of(s->sql));
    put_warnings(out, p);
}

const char *command_status_name(const command_status *status) {
    return status->has_failed ? "ERROR" : "SUCCESS";
}

void put_command_status(buffer *out, const char *name, const command_status *status) {
    open_object(out, name);
    put_text(out, "status", command_status_name(status));
    put_text(out, "message", status->message);
    put_text(out, "queryId", status->query_id);
    close_object(out);
}

static void answer_command(const answer *a) {
    const command_status *status = a->effect->status;
    const query *started = a->effect->outcome.started;
    open_entity(a->out, "currentStatus", a->statement, started ? started->plan : NULL);
    put_text(a->out, "commandId", status->id);
    put_command_status(a->out, "commandStatus", status);
    put_number(a->out, "commandSequenceNumber", status->number);
    close_object(a->out);
}

static void answer_redundant(const answer *a) {
    const statement *s = a->statement;
    const source_def *existing = catalog_find_source(draft_catalog(a->draft), s->name.text);
    open_entity(a->out, "warning_entity", s, NULL);
    put_text(
        a->out, "message",
        arena_printf(answer_arena(a), "Cannot add %s `%s`: A %s with the same name already exists.",
                     s->is_table ? "table" : "stream", s->name.text, source_kind_name(existing)));
    close_object(a->out);
}

/* The engine's report has hidden the secrets. */
enum { REPORTED_NAME, REPORTED_VALUE, REPORTED_STATUS };

static void put_cell(const answer *a, const char *name, size_t row, size_t column) {
    put_name(a->out, name);
    json_append_value(a->out, answer_cell(a, row, column), type_of(TYPE_STRING), TIMES_AS_NUMBERS);
}

static void put_properties_of_status(const answer *a, const char *name, const char *status) {
    open_array(a->out, name);
    FOR_EACH_ROW (&a->effect->outcome.report.rows, row)
        if (slice_equal(value_slice(answer_cell(a, row, REPORTED_STATUS)), slice_of(status)))
            put_cell(a, NULL, row, REPORTED_NAME);
    close_array(a->out);
}

static oriel_status answer_properties(const answer *a) {
    open_entity(a->out, "properties", a->statement, NULL);
    open_array(a->out, "properties");
    FOR_EACH_ROW (&a->effect->outcome.report.rows, row) {
        const char *name =
            arena_text(answer_arena(a), value_slice(answer_cell(a, row, REPORTED_NAME)));
        if (!name) return fail_nomem(a->err);
        bool is_of_query = property_use_of(name) == PROPERTY_OF_QUERY;
        open_object(a->out, NULL);
        put_text(a->out, "name", name);
        put_text(a->out, "scope", "KSQL");
        put_cell(a, "value", row, REPORTED_VALUE);
        put_flag(a->out, "editable", is_of_query);
        put_text(a->out, "level", is_of_query ? "QUERY" : "SERVER");
        close_object(a->out);
    }
    close_array(a->out);
    put_properties_of_status(a, "overwrittenProperties", "set");
    put_properties_of_status(a, "defaultProperties", "default");
    close_object(a->out);
    return ORIEL_OK;
}

static oriel_status answer_variables(const answer *a) {
    open_entity(a->out, "variables", a->statement, NULL);
    open_array(a->out, "variables");
    FOR_EACH_ROW (&a->effect->outcome.report.rows, row) {
        open_object(a->out, NULL);
        put_cell(a, "name", row, REPORTED_NAME);
        put_cell(a, "value", row, REPORTED_VALUE);
        close_object(a->out);
    }
    close_array(a->out);
    close_object(a->out);
    return ORIEL_OK;
}

static oriel_status answer_types(const answer *a) {
    const catalog *c = draft_catalog(a->draft);
    open_entity(a->out, "type_list", a->statement, NULL);
    open_object(a->out, "types");
    for (size_t i = 0; i < c->type_count; i++) put_type(a->out, c->types[i].name, c->types[i].type);
    close_object(a->out);
    close_object(a->out);
    return ORIEL_OK;
}

static oriel_status answer_show(const answer *a) {
    switch (a->statement->subject) {
    case SHOW_STREAMS: return answer_sources(a, false);
    case SHOW_TABLES: return answer_sources(a, true);
    case SHOW_QUERIES: return answer_queries(a);
    case SHOW_TOPICS: return answer_topics(a);
    case SHOW_PROPERTIES: return answer_properties(a);
    case SHOW_FUNCTIONS: return answer_functions(a);
    case SHOW_TYPES: return answer_types(a);
    case SHOW_VARIABLES: break;
    }
    return answer_variables(a);
}

static oriel_status answer_question(answer *a) {
    query_status *queries;
    TRY(service_list_queries(a->draft->service, answer_arena(a), &queries, &a->query_count,
                             a->err));
    a->queries = queries;
    switch (a->statement->kind) {
    case STATEMENT_SHOW: return answer_show(a);
    case STATEMENT_DESCRIBE: return answer_source(a);
    case STATEMENT_DESCRIBE_FUNCTION: return answer_function(a);
    default: return answer_explanation(a);
    }
}

oriel_status put_entity(buffer *out, draft *from, const statement *s, const effect *e,
                        oriel_error *err) {
    answer a = {.out = out, .draft = from, .statement = s, .effect = e, .err = err};
    const report *said = &e->outcome.report;
    if (e->status) answer_command(&a);
    if (e->is_redundant) answer_redundant(&a);
    if (said->format || said->text) TRY(answer_question(&a));
    TRY(arena_check(answer_arena(&a), err));
    return buffer_check(out, err);
}
