/* test_topics.c - Reads the entries of "topics", and puts their schemas in the test's registry. */
#include "cli/test_topics.h"

#include <limits.h>

#include "base/number.h"
#include "base/text.h"
#include "format/format_class.h"
#include "format/memory_registry.h"

/* Referenced schemas are numbered from here, out of the way of those that scripts name. */
enum { FIRST_REFERENCE_ID = 1000000 };

static const char *const parts[] = {"key", "value"};

struct listed_topic {
    const char *name;
    const json *entry;
    bool is_registered[LENGTH(parts)];
};

/* Such as "keySchema". */
static const json *member_of_part(const listed_topic *topic, size_t part, const char *suffix) {
    for (const json *m = topic->entry->first; m; m = m->next)
        if (slice_starts_with(m->name, parts[part]) && m->kind != JSON_NULL &&
            slice_equal(slice_skip(m->name, strlen(parts[part])), slice_of(suffix)))
            return m;
    return NULL;
}

/* Leaves *out alone if there is no node. */
static oriel_status read_count(const json *node, int32_t *out, oriel_error *err) {
    int64_t number;
    if (!node) return ORIEL_OK;
    if (node->kind != JSON_NUMBER || !parse_int64(node->text, &number) || number < 1 ||
        number > INT32_MAX)
        return fail(err, ORIEL_BAD_DATA, "\"%.*s\" must be a whole number from 1",
                    SLICE_ARGS(node->name));
    *out = (int32_t)number;
    return ORIEL_OK;
}

/* A string holds the schema's text, unless it is itself the schema, as Avro's "int" is. */
static slice text_of_schema(const json *node, schema_kind kind) {
    if (node->kind != JSON_STRING) return node->source;
    slice text = text_trim(node->text);
    bool is_name = kind == SCHEMA_AVRO && text.size > 0 && is_letter(text.data[0]);
    return is_name ? node->source : node->text;
}

/* *is_needed is false if the format makes no use of a registry. */
static oriel_status read_schema(const test_topics *t, const json *format_node, const json *node,
                                schema_text *out, bool *is_needed, oriel_error *err) {
    if (!format_node || !node) return fail(err, ORIEL_BAD_DATA, "a schema goes with its format");
    const char *name = arena_text(t->arena, format_node->text);
    const format_class *format;
    TRY(name ? format_find(name, &format, err) : fail_nomem(err));
    *is_needed = format->is_framed;
    *out = (schema_text){.kind = format->schema_kind,
                         .text = text_of_schema(node, format->schema_kind)};
    return ORIEL_OK;
}

/* Takes the first id from text->id on that is free, or that an equal schema has. */
static oriel_status import_from_id(schema_registry *registry, const char *subject,
                                   schema_text *text, oriel_error *err) {
    for (;; text->id++) {
        const schema_text *holder, *imported;
        TRY(registry->find_id(registry, text->id, &holder, err));
        oriel_status status = memory_registry_import(registry, subject, text, &imported, err);
        if (status != ORIEL_INVALID_SQL || !holder) return status;
    }
}

static oriel_status add_references(const test_topics *t, const json *list, schema_text *to,
                                   oriel_error *err) {
    schema_reference *references;
    TRY(ALLOCATE(t->arena, references, list->count, err));
    to->references = references;
    for (const json *item = list->first; item; item = item->next) {
        const json *name = json_given(item, "name");
        if (!name) return fail(err, ORIEL_BAD_DATA, "a reference needs a \"name\"");
        const char *subject = arena_text(t->arena, name->text);
        if (!subject) return fail_nomem(err);
        schema_text text;
        bool unused;
        TRY(read_schema(t, json_given(item, "format"), json_given(item, "schema"), &text, &unused,
                        err));
        text.id = FIRST_REFERENCE_ID;
        TRY(import_from_id(engine_catalog(t->engine)->registry, subject, &text, err));
        references[to->reference_count++] =
            (schema_reference){.name = subject, .subject = subject, .version = VERSION_LATEST};
    }
    return ORIEL_OK;
}

static oriel_status register_part(const test_topics *t, listed_topic *topic, size_t part,
                                  oriel_error *err) {
    const json *node = member_of_part(topic, part, "Schema");
    if (!node || topic->is_registered[part]) return ORIEL_OK;
    topic->is_registered[part] = true;
    schema_text text;
    bool is_needed;
    TRY(read_schema(t, member_of_part(topic, part, "Format"), node, &text, &is_needed, err));
    if (!is_needed) return ORIEL_OK;
    const json *references = member_of_part(topic, part, "SchemaReferences");
    if (references) TRY(add_references(t, references, &text, err));

    schema_registry *registry = engine_catalog(t->engine)->registry;
    const char *subject = arena_printf(t->arena, "%s-%s", topic->name, parts[part]);
    if (!subject) return fail_nomem(err);
    const json *id = member_of_part(topic, part, "SchemaId");
    text.id = 1;
    if (!id) return import_from_id(registry, subject, &text, err);
    TRY(read_count(id, &text.id, err));
    const schema_text *imported;
    return memory_registry_import(registry, subject, &text, &imported, err);
}

/* What is wrong here is the input's fault, and never a statement's. */
static oriel_status blame_topic(const test_topics *t, const listed_topic *topic,
                                oriel_status status, oriel_error *err) {
    if (status != ORIEL_BAD_DATA && status != ORIEL_INVALID_SQL) return status;
    error_prefix(err, "%s: topic %s", t->path, topic->name);
    return ORIEL_BAD_DATA;
}

static oriel_status declare(const test_topics *t, listed_topic *topic, oriel_error *err) {
    int32_t partitions = TEST_PARTITIONS;
    TRY(read_count(json_given(topic->entry, "partitions"), &partitions, err));
    TRY(engine_declare_topic(t->engine, topic->name, partitions, err));
    for (size_t part = 0; part < LENGTH(parts); part++)
        if (member_of_part(topic, part, "SchemaId")) TRY(register_part(t, topic, part, err));
    return ORIEL_OK;
}

oriel_status test_topics_declare(test_topics *t, const json *list, oriel_error *err) {
    if (!list) return ORIEL_OK;
    TRY(ALLOCATE(t->arena, t->items, list->count, err));
    for (const json *entry = list->first; entry; entry = entry->next) {
        const json *name = json_given(entry, "name");
        if (!name || name->kind != JSON_STRING)
            return fail(err, ORIEL_BAD_DATA, "%s: each of \"topics\" needs a \"name\"", t->path);
        listed_topic *topic = &t->items[t->count++];
        *topic = (listed_topic){.name = arena_text(t->arena, name->text), .entry = entry};
        if (!topic->name) return fail_nomem(err);
        TRY(blame_topic(t, topic, declare(t, topic, err), err));
    }
    return ORIEL_OK;
}

/* With a NULL name, those of all topics. */
static oriel_status register_topics(test_topics *t, const slice *name, oriel_error *err) {
    for (listed_topic *topic = t->items; topic < t->items + t->count; topic++) {
        if (name && !slice_equal(*name, slice_of(topic->name))) continue;
        for (size_t part = 0; part < LENGTH(parts); part++)
            TRY(blame_topic(t, topic, register_part(t, topic, part, err), err));
    }
    return ORIEL_OK;
}

oriel_status test_topics_prepare(test_topics *t, const statement *s, oriel_error *err) {
    if (t->count == 0 || !s->name.text) return ORIEL_OK;
    slice name = slice_of(s->name.text);
    for (size_t i = 0; i < s->property_count; i++) {
        value v = s->properties[i].value->literal;
        if (v.kind == TYPE_STRING && strcmp(s->properties[i].name.text, "KAFKA_TOPIC") == 0)
            name = value_slice(v);
    }
    TRY(register_topics(t, &name, err));

    schema_registry *registry = engine_catalog(t->engine)->registry;
    for (size_t i = 0; i < s->property_count; i++) {
        value v = s->properties[i].value->literal;
        bool is_id = slice_ends_with(slice_of(s->properties[i].name.text), "_SCHEMA_ID");
        if (!is_id || v.kind != TYPE_INT) continue;
        const schema_text *found;
        TRY(registry->find_id(registry, (int32_t)v.integer, &found, err));
        if (!found) return register_topics(t, NULL, err);
    }
    return ORIEL_OK;
}
