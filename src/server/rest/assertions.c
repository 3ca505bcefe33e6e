/* assertions.c - Each kind looks once, and leaves in `err` what it would say if time were up. */
#include "server/rest/assertions.h"

#include "base/json_out.h"
#include "server/rest/entities.h"
#include "server/service/service.h"

enum { DEFAULT_TIMEOUT_MS = 1000 };

bool is_assertion(const statement *s) {
    return s->kind == STATEMENT_ASSERT_TOPIC || s->kind == STATEMENT_ASSERT_SCHEMA;
}

static bool has_stated_number(const statement *s, const char *name, int actual) {
    for (size_t i = 0; i < s->property_count; i++) {
        const ast_property *p = &s->properties[i];
        if (strcmp(p->name.text, name) == 0)
            return kind_is_integer(p->value->literal.kind) && p->value->literal.integer == actual;
    }
    return true;
}

static oriel_status check_topic(platform *p, const statement *s, bool *holds, oriel_error *err) {
    topic_facts facts;
    TRY(p->class->find_topic(p, s->name.text, &facts, err));
    bool exists = facts.partitions > 0;
    *holds = s->has_condition ? !exists
                              : exists && has_stated_number(s, "PARTITIONS", facts.partitions) &&
                                    has_stated_number(s, "REPLICAS", facts.replicas);
    if (exists)
        error_set(err, NO_POS, "topic %s exists, with PARTITIONS=%d and REPLICAS=%d", s->name.text,
                  facts.partitions, facts.replicas);
    else
        error_set(err, NO_POS, "topic %s does not exist", s->name.text);
    return ORIEL_OK;
}

static oriel_status check_schema(service *owner, const statement *s, bool *holds,
                                 oriel_error *err) {
    bool exists = false;
    TRY(registry_link_has(&owner->registry.link, s->name.text, (int32_t)s->schema_id, &exists,
                          err));
    *holds = exists != s->has_condition;
    error_set(err, NO_POS, "there is %s schema", exists ? "a" : "no");
    if (s->name.text) error_append(err, " under subject %s", s->name.text);
    if (s->schema_id) error_append(err, " with id %d", (int)s->schema_id);
    return ORIEL_OK;
}

static void put_assertion(buffer *out, const statement *s) {
    bool is_of_topic = s->kind == STATEMENT_ASSERT_TOPIC;
    open_entity(out, is_of_topic ? "assert_topic" : "assert_schema", s, NULL);
    put_text(out, is_of_topic ? "topicName" : "subject", s->name.text);
    if (s->schema_id)
        put_number(out, "id", s->schema_id);
    else if (!is_of_topic)
        put_text(out, "id", NULL);
    put_flag(out, "exists", !s->has_condition);
    close_object(out);
}

oriel_status assertion_check(service *owner, const statement *s, int64_t waited_ms,
                             buffer *entities, verdict *out, oriel_error *err) {
    bool holds = false;
    bool has_time_left = waited_ms < (s->span.is_given ? s->span.ms : DEFAULT_TIMEOUT_MS);
    *out = VERDICT_OPEN;
    oriel_status status = s->kind == STATEMENT_ASSERT_TOPIC
                              ? check_topic(owner->platform, s, &holds, err)
                              : check_schema(owner, s, &holds, err);
    if (status == ORIEL_UNAVAILABLE && has_time_left) return ORIEL_OK;
    TRY(status);
    if (!holds && has_time_left) return ORIEL_OK;
    *out = holds ? VERDICT_HOLDS : VERDICT_FAILS;
    if (holds) put_assertion(entities, s);
    return holds ? ORIEL_OK : ORIEL_FAILED;
}
