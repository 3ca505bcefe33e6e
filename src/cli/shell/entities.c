/* entities.c - An entity is a list, a description or a confirmation, as its @type says. One of a
 * type that is not known is shown as the JSON that it is. */
#include "cli/shell/entities.h"

#include "base/number.h"
#include "base/text.h"
#include "cli/shell/descriptions.h"
#include "cli/shell/listing.h"
#include "sql/secrets.h"

static void append_name(buffer *out, const json *member) {
    buffer_append(out, member->name);
}

static void append_count(buffer *out, const json *array) {
    if (array) append_int64(out, (int64_t)array->count);
}

static void append_first(buffer *out, const json *array) {
    if (array) append_member(out, array->first);
}

static void append_unless_secret(buffer *out, const json *setting) {
    slice text = reply_text(setting, "value");
    bool is_secret = is_secret_name(reply_text(setting, "name")) || is_url_with_user(text);
    buffer_append(out, is_secret && text.size > 0 ? slice_of("[hidden]") : text);
}

#define TEXT(title, member) \
    { title, member, TYPE_STRING, NULL }
#define SOURCE_COLUMNS                                                             \
    TEXT("NAME", "name"), TEXT("TOPIC", "topic"), TEXT("KEY_FORMAT", "keyFormat"), \
        TEXT("VALUE_FORMAT", "valueFormat"), {                                     \
        "WINDOWED", "isWindowed", TYPE_BOOLEAN, NULL                               \
    }
#define TOPIC_COLUMNS                                                              \
    TEXT("NAME", "name"), {"PARTITIONS", "replicaInfo", TYPE_INT, append_count}, { \
        "REPLICAS", "replicaInfo", TYPE_INT, append_first                          \
    }
#define SETTING_COLUMNS                                  \
    TEXT("NAME", "name"), {                              \
        "VALUE", NULL, TYPE_STRING, append_unless_secret \
    }

static const struct list_kind {
    const char *type, *member;
    const char *if_empty;
    listing listing;
} list_kinds[] = {
    {"streams", "streams", "No streams.", {{SOURCE_COLUMNS}}},
    {"tables", "tables", "No tables.", {{SOURCE_COLUMNS}}},
    {"kafka_topics", "topics", "No topics.", {{TOPIC_COLUMNS}}},
    {"kafka_topics_extended",
     "topics",
     "No topics.",
     {{TOPIC_COLUMNS,
       {"CONSUMERS", "consumerCount", TYPE_INT, NULL},
       {"GROUPS", "consumerGroupCount", TYPE_INT, NULL}}}},
    {"queries",
     "queries",
     "No queries.",
     {{TEXT("ID", "id"),
       TEXT("TYPE", "queryType"),
       {"STATE", NULL, TYPE_STRING, append_query_state},
       TEXT("WRITES", "sinks"),
       TEXT("TOPIC", "sinkKafkaTopics")}}},
    {"properties", "properties", "No properties.", {{SETTING_COLUMNS, TEXT("LEVEL", "level")}}},
    {"variables", "variables", "No variables.", {{SETTING_COLUMNS}}},
    {"function_names",
     "functions",
     "No functions.",
     {{TEXT("NAME", "name"), TEXT("KIND", "type"), TEXT("FAMILY", "category")}}},
    {"type_list",
     "types",
     "No types.",
     {{{"NAME", NULL, TYPE_STRING, append_name}, {"TYPE", NULL, TYPE_STRING, append_schema}}}},
    {"connector_list",
     "connectors",
     "No connectors.",
     {{TEXT("NAME", "name"), TEXT("TYPE", "type"), TEXT("CLASS", "className"),
       TEXT("STATE", "state")}}},
    {"connector_plugins_list",
     "connectorsPlugins",
     "No connector plugins.",
     {{TEXT("CLASS", "className"), TEXT("TYPE", "type"), TEXT("VERSION", "version")}}},
};

static const struct description_kind {
    const char *type;
    const char *member; /* NULL for the entity itself. */
    describer *describe;
    const char *if_empty; /* Set if the member is an array. */
} description_kinds[] = {
    {"sourceDescription", "sourceDescription", describe_one_source, NULL},
    {"source_descriptions", "sourceDescriptions", describe_source, "There are none."},
    {"queryDescription", "queryDescription", describe_query, NULL},
    {"query_descriptions", "queryDescriptions", describe_query, "No queries."},
    {"describe_function", NULL, describe_function, NULL},
    {"connector_description", NULL, describe_connector, NULL},
};

static oriel_status append_list(const turn *t, const struct list_kind *kind, const json *entity,
                                buffer *out, oriel_error *err) {
    const json *first = reply_items(entity, kind->member);
    output_format format = t->shell->screen.style.format;
    if (first || format != OUTPUT_TABLE)
        return append_listing(t, &kind->listing, first, format, out, err);
    buffer_printf(out, "%s\n", kind->if_empty);
    return ORIEL_OK;
}

static oriel_status append_descriptions(const turn *t, const struct description_kind *kind,
                                        const json *entity, buffer *out, oriel_error *err) {
    const json *subject = kind->member ? json_given(entity, kind->member) : entity;
    if (!kind->if_empty) return kind->describe(t, subject, out, err);
    if (!subject || !subject->first) {
        buffer_printf(out, "%s\n", kind->if_empty);
        return ORIEL_OK;
    }
    for (const json *item = subject->first; item; item = item->next) {
        TRY(kind->describe(t, item, out, err));
        if (item->next) buffer_append_char(out, '\n');
    }
    return ORIEL_OK;
}

static oriel_status word_command_status(const json *outcome, buffer *line, oriel_error *err) {
    slice state = reply_text(outcome, "status");
    if (text_is(state, "ERROR")) {
        reply_take_error(outcome, err);
        return ORIEL_FAILED;
    }
    buffer_append(line, reply_text(outcome, "message"));
    if (!text_is(state, "SUCCESS")) buffer_printf(line, " (%.*s)", SLICE_ARGS(state));
    return ORIEL_OK;
}

/* Leaves `line` empty if the entity is no confirmation. */
static oriel_status word_confirmation(const json *entity, slice type, buffer *line,
                                      oriel_error *err) {
    const char *existence = reply_is_true(entity, "exists") ? "exists" : "does not exist";
    if (text_is(type, "currentStatus"))
        return word_command_status(json_given(entity, "commandStatus"), line, err);
    if (text_is(type, "terminate_query"))
        buffer_printf(line, "Query %.*s %s", SLICE_ARGS(reply_text(entity, "queryId")),
                      reply_is_true(entity, "wasTerminated") ? "terminated" : "was not running");
    else if (text_is(type, "assert_topic"))
        buffer_printf(line, "Topic %.*s %s", SLICE_ARGS(reply_text(entity, "topicName")),
                      existence);
    else if (text_is(type, "assert_schema"))
        buffer_printf(line, "The schema %s", existence);
    else if (text_is(type, "connector_info"))
        buffer_printf(line, "Connector %.*s created",
                      SLICE_ARGS(reply_text(json_given(entity, "info"), "name")));
    else if (text_is(type, "drop_connector"))
        buffer_printf(line, "Connector %.*s dropped",
                      SLICE_ARGS(reply_text(entity, "connectorName")));
    return ORIEL_OK;
}

static oriel_status append_entity(const turn *t, const json *entity, buffer *out,
                                  oriel_error *err) {
    slice type = reply_text(entity, "@type");
    for (size_t i = 0; i < LENGTH(list_kinds); i++)
        if (text_is(type, list_kinds[i].type))
            return append_list(t, &list_kinds[i], entity, out, err);
    for (size_t i = 0; i < LENGTH(description_kinds); i++)
        if (text_is(type, description_kinds[i].type))
            return append_descriptions(t, &description_kinds[i], entity, out, err);
    if (text_is(type, "warning_entity")) {
        turn_warn_of(t, entity);
        return ORIEL_OK;
    }
    buffer line = buffer_in(t->arena);
    TRY(word_confirmation(entity, type, &line, err));
    if (line.size == 0) {
        append_printable_lines(out, 0, entity->source);
        return ORIEL_OK;
    }
    if (!slice_ends_with(buffer_slice(&line), ".")) buffer_append_char(&line, '.');
    screen_remark(STYLE_PLAIN, buffer_slice(&line));
    return ORIEL_OK;
}

oriel_status show_entity(const turn *t, const json *entity, oriel_error *err) {
    turn_warn(t, entity);
    buffer out = buffer_in(t->arena);
    TRY(append_entity(t, entity, &out, err));
    TRY(arena_check(t->arena, err));
    return screen_write(&t->shell->screen, &out, err);
}
