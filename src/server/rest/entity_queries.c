/* entity_queries.c - The entities that tell of queries. A state is that on this server. */
#include "base/json_out.h"
#include "base/text.h"
#include "plan/explain.h"
#include "server/rest/entities.h"

static void put_list_of_one(buffer *out, const char *name, const char *text) {
    open_array(out, name);
    if (text) put_text(out, NULL, text);
    close_array(out);
}

static const char *type_of_query(const query_status *q) {
    return q->sink ? "PERSISTENT" : "PUSH";
}

void put_running_query(const answer *a, const query_status *q) {
    buffer *out = a->out;
    open_object(out, NULL);
    put_text(out, "id", q->id);
    put_sql(out, "queryString", slice_of(q->sql));
    put_list_of_one(out, "sinks", q->sink ? q->sink->name : NULL);
    put_list_of_one(out, "sinkKafkaTopics", q->sink ? q->sink->topic : NULL);
    put_text(out, "queryType", type_of_query(q));
    open_object(out, "statusCount");
    put_number(out, query_state_name(q->state), 1);
    close_object(out);
    put_text(out, "state", query_state_name(q->state));
    close_object(out);
}

/* A query that is only being explained has no id, and no state. */
static void put_state(const answer *a, const query_status *q) {
    buffer *out = a->out;
    const char *state = *q->id ? query_state_name(q->state) : NULL;
    open_object(out, "ksqlHostQueryStatus");
    if (state) put_text(out, host_of_url(a->draft->service->options.advertised_url), state);
    close_object(out);
    put_text(out, "state", state);
    open_array(out, "queryErrors");
    for (size_t i = 0; i < q->failure_count; i++) {
        open_object(out, NULL);
        put_number(out, "timestamp", q->failures[i].time_ms);
        put_text(out, "errorMessage", q->failures[i].message);
        put_text(out, "type", "UNKNOWN");
        close_object(out);
    }
    close_array(out);
}

static oriel_status put_description(const answer *a, const char *name, const query_status *q) {
    buffer *out = a->out, steps = buffer_in(answer_arena(a));
    const schema *s = q->sink ? &q->sink->format.schema : &q->plan->schema;
    TRY(explain_plan(q->plan, q->sink, &steps, a->err));
    open_object(out, name);
    put_text(out, "id", q->id);
    put_sql(out, "statementText", slice_of(q->sql));
    put_text(out, "queryType", type_of_query(q));
    put_window_type(out, s);
    put_fields(out, "fields", s);
    open_array(out, "sources");
    for (size_t i = 0; i < q->plan->source_count; i++)
        put_text(out, NULL, q->plan->sources[i]->source.def->name);
    close_array(out);
    put_list_of_one(out, "sinks", q->sink ? q->sink->name : NULL);
    put_text(out, "topology", "");
    put_slice(out, "executionPlan", buffer_slice(&steps));
    open_object(out, "overriddenProperties");
    for (size_t i = 0; i < q->properties.count; i++)
        put_text(out, q->properties.items[i].name, q->properties.items[i].text);
    close_object(out);
    put_state(a, q);
    put_json(out, "tasksMetadata", "[]");
    put_text(out, "consumerGroupId", q->state_name ? q->state_name : "");
    close_object(out);
    return ORIEL_OK;
}

oriel_status answer_queries(const answer *a) {
    bool is_extended = a->statement->is_extended;
    open_entity(a->out, is_extended ? "query_descriptions" : "queries", a->statement, NULL);
    open_array(a->out, is_extended ? "queryDescriptions" : "queries");
    for (size_t i = 0; i < a->query_count; i++) {
        if (is_extended)
            TRY(put_description(a, NULL, &a->queries[i]));
        else
            put_running_query(a, &a->queries[i]);
    }
    close_array(a->out);
    close_object(a->out);
    return ORIEL_OK;
}

oriel_status answer_explanation(const answer *a) {
    const statement *s = a->statement;
    const report *said = &a->effect->outcome.report;
    if (!said->plan)
        return fail_sql(a->err, s->pos,
                        "EXPLAIN takes a query's id, or a statement that runs a query");
    query_status subject = {.id = "", .sql = s->sql, .plan = said->plan, .sink = said->sink};
    for (size_t i = 0; !s->explained && i < a->query_count; i++)
        if (text_is(slice_of(s->name.text), a->queries[i].id)) subject = a->queries[i];
    open_entity(a->out, "queryDescription", s, said->plan);
    TRY(put_description(a, "queryDescription", &subject));
    close_object(a->out);
    return ORIEL_OK;
}
