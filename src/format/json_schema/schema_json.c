/* schema_json.c - A JSON_SR document as record_json.h shows it, and back. Both ways follow the
 * document, whose depth is bounded, and keep whatever the schema says nothing about. */
#include "base/text.h"
#include "format/json_fit.h"
#include "format/json_schema/schema_mapping.h"
#include "format/json_writer.h"

static const json null_value = {.kind = JSON_NULL, .source = {"null", 4}, .text = {"null", 4}};

static const json *member_or_null(const json *object, const char *name) {
    const json *member = json_member(object, slice_of(name));
    return member ? member : &null_value;
}

/* Appends a comma, unless nothing has followed the bracket that ends at `opened`. */
static void separate(buffer *out, size_t opened) {
    if (out->size > opened) buffer_append_char(out, ',');
}

static size_t open_bracket(buffer *out, char bracket) {
    buffer_append_char(out, bracket);
    return out->size;
}

static void append_name(buffer *out, size_t opened, slice name) {
    separate(out, opened);
    json_append_string(out, name);
    buffer_append_char(out, ':');
}

static void show_items(const schema_node *n, const json *array, buffer *out) {
    const schema_node *values = node_entry_values(n);
    size_t opened = open_bracket(out, values ? '{' : '[');
    for (const json *item = array->first; item; item = item->next) {
        if (values) {
            const json *key = member_or_null(item, "key");
            append_name(out, opened, key->kind == JSON_STRING ? key->text : key->source);
            json_schema_show(values, member_or_null(item, "value"), out);
        } else {
            separate(out, opened);
            json_schema_show(n->rest, item, out);
        }
    }
    buffer_append_char(out, values ? '}' : ']');
}

static void show_members(const schema_node *n, const json *object, buffer *out) {
    size_t opened = open_bracket(out, '{');
    for (size_t i = 0; i < n->member_count; i++) {
        const node_member *property = &n->members[i];
        const json *v = json_member(object, slice_of(property->name));
        append_name(out, opened, slice_of(property->name));
        if (v)
            json_schema_show(property->node, v, out);
        else
            json_append(out, property->fallback ? property->fallback : &null_value);
    }
    for (const json *member = object->first; member; member = member->next) {
        if (node_find_member(n, member->name)) continue;
        append_name(out, opened, member->name);
        json_schema_show(n->rest, member, out);
    }
    buffer_append_char(out, '}');
}

void json_schema_show(const schema_node *n, const json *document, buffer *out) {
    n = node_essence(n);
    if (n->kind == NODE_ARRAY && document->kind == JSON_ARRAY)
        show_items(n, document, out);
    else if (n->kind == NODE_OBJECT && document->kind == JSON_OBJECT)
        show_members(n, document, out);
    else
        json_append(out, document);
}

static oriel_status fit_items(const schema_node *n, const json *container, arena *a, buffer *out,
                              oriel_error *err) {
    const schema_node *values = container->kind == JSON_OBJECT ? node_entry_values(n) : NULL;
    size_t opened = open_bracket(out, '[');
    for (const json *item = container->first; item; item = item->next) {
        separate(out, opened);
        if (values) {
            buffer_append_text(out, "{\"key\":");
            json_append_string(out, item->name);
            buffer_append_text(out, ",\"value\":");
        }
        TRY(json_schema_fit(values ? values : n->rest, item, a, out, err));
        if (values) buffer_append_char(out, '}');
    }
    buffer_append_char(out, ']');
    return ORIEL_OK;
}

static oriel_status fit_properties(const schema_node *n, const json *object, arena *a, buffer *out,
                                   oriel_error *err) {
    size_t opened = open_bracket(out, '{');
    for (size_t i = 0; i < n->member_count; i++) {
        const node_member *property = &n->members[i];
        const json *v = json_fit_member(object, property->name);
        if (!v || (v->kind == JSON_NULL && !property->node->is_nullable)) continue;
        append_name(out, opened, slice_of(property->name));
        oriel_status status = json_schema_fit(property->node, v, a, out, err);
        if (status == ORIEL_BAD_DATA) error_prefix(err, "field %s", property->name);
        TRY(status);
    }
    for (const json *member = object->first; member && !n->member_count; member = member->next) {
        append_name(out, opened, member->name);
        TRY(json_schema_fit(n->rest, member, a, out, err));
    }
    buffer_append_char(out, '}');
    return ORIEL_OK;
}

oriel_status json_schema_fit(const schema_node *n, const json *document, arena *a, buffer *out,
                             oriel_error *err) {
    n = node_essence(n);
    bool is_object = document->kind == JSON_OBJECT;
    if (document->kind == JSON_NULL || (!n->scalar && !n->rest)) {
        json_append(out, document);
        return ORIEL_OK;
    }
    if (n->kind == NODE_OBJECT && is_object) return fit_properties(n, document, a, out, err);
    if (is_object ? node_entry_values(n) != NULL
                  : n->kind == NODE_ARRAY && document->kind == JSON_ARRAY)
        return fit_items(n, document, a, out, err);
    if (!n->scalar)
        return fail(err, ORIEL_BAD_DATA, "%.*s is not an %s",
                    SLICE_ARGS(text_excerpt(document->source)), node_kind_names[n->kind]);
    value v = json_fit(a, document, n->scalar);
    TRY(arena_check(a, err));
    if (value_is_error(v)) return fail(err, ORIEL_BAD_DATA, "%s", v.bytes);
    json_append_value(out, v, n->scalar, TIMES_AS_NUMBERS);
    return ORIEL_OK;
}
