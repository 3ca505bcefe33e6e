/* avro_from_json.c - Fits JSON to a schema and encodes it. Names match in any case, members that
 * the schema lacks are dropped, and scalars convert through their text.
 *
 * A field's default is JSON too, but spells bytes as characters and has no wrapper for a union. */
#include "base/text.h"
#include "base/utf8.h"
#include "data/decimal.h"
#include "format/avro/avro_input.h"
#include "format/avro/avro_output.h"
#include "format/coerce.h"
#include "format/json_fit.h"

/* Defaults can hold defaults, so a short schema may ask for any amount of work. */
enum { MAX_INNER_DEFAULTS = 10000 };

typedef struct json_fitter {
    buffer *out;
    arena arena;
    bool is_default;
    int depth;
    size_t default_count;
    oriel_error *err;
} json_fitter;

static oriel_status fit(json_fitter *f, const json *node, const avro_type *t);

static bool is_null(const json *node) {
    return !node || node->kind == JSON_NULL;
}

static oriel_status refuse(json_fitter *f, const json *node, const avro_type *t) {
    slice text = node ? text_excerpt(node->source) : slice_of("a missing value");
    return fail(f->err, ORIEL_BAD_DATA, "%.*s is no Avro %s", SLICE_ARGS(text),
                avro_type_name(&f->arena, avro_unwrap(t)));
}

static value bytes_of_default(json_fitter *f, slice text, const avro_type *t) {
    buffer bytes = buffer_in(&f->arena);
    for (uint32_t code_point; text.size > 0;) {
        size_t size = utf8_decode(text, &code_point);
        if (size == 0 || code_point > UINT8_MAX) return value_error("a default is not bytes");
        buffer_append_char(&bytes, (char)code_point);
        text = slice_skip(text, size);
    }
    avro_input in = {.arena = &f->arena};
    value v = avro_value_of_bytes(&in, t, buffer_slice(&bytes));
    return in.problem ? value_error(in.problem) : v;
}

static value scalar_of(json_fitter *f, const json *node, const avro_type *t) {
    coercion how = {.arena = &f->arena};
    type_kind kind = avro_scalar_kind(t);
    if (kind == TYPE_STRING) return coerce_json(how, node, type_of(kind));
    slice text = node->kind == JSON_STRING ? node->text : node->source;
    if (f->is_default && (kind == TYPE_BYTES || kind == TYPE_DECIMAL))
        return bytes_of_default(f, text, t);
    if (kind == TYPE_DECIMAL) return decimal_parse(&f->arena, text);
    if (kind == TYPE_BOOLEAN && !text_is(text, "true") && !text_is(text, "false"))
        return value_error("it is neither true nor false");
    bool is_integer = t->kind == AVRO_INT || t->kind == AVRO_LONG;
    return coerce_text(how, text, type_of(is_integer ? TYPE_BIGINT : kind));
}

static oriel_status fit_scalar(json_fitter *f, const json *node, const avro_type *t) {
    value v = scalar_of(f, node, t);
    return value_is_error(v) ? refuse(f, node, t) : avro_put_scalar(f->out, t, v, f->err);
}

static oriel_status fit_items(json_fitter *f, const json *node, const avro_type *t) {
    bool is_map = node->kind == JSON_OBJECT;
    if (node->count > 0) avro_put_long(f->out, (int64_t)node->count);
    for (const json *item = node->first; item; item = item->next) {
        json key = {.kind = JSON_STRING, .source = item->name, .text = item->name};
        if (is_map) TRY(fit(f, &key, avro_map_keys(t)));
        TRY(fit(f, item, is_map ? avro_map_values(t) : t->item));
    }
    avro_put_long(f->out, 0);
    return ORIEL_OK;
}

static oriel_status fit_default(json_fitter *f, const avro_member *m) {
    if (f->is_default && ++f->default_count > MAX_INNER_DEFAULTS)
        return fail(f->err, ORIEL_BAD_DATA, "its defaults hold more than %d others",
                    MAX_INNER_DEFAULTS);
    bool was_default = f->is_default;
    f->is_default = true;
    oriel_status status = fit(f, m->fallback, m->type);
    f->is_default = was_default;
    return status;
}

static oriel_status fit_fields(json_fitter *f, const json *node, const avro_type *t) {
    for (const avro_member *m = t->members; m < t->members + t->member_count; m++) {
        const json *given = json_fit_member(node, m->name);
        bool is_lacking = !given || (is_null(given) && !avro_is_nullable(m->type));
        oriel_status status =
            is_lacking && m->fallback ? fit_default(f, m) : fit(f, given, m->type);
        if (status == ORIEL_BAD_DATA) error_prefix(f->err, "field %s", m->name);
        TRY(status);
    }
    return ORIEL_OK;
}

/* Whether a value of that type is written as this kind of JSON. */
static bool is_spelled_as(const avro_type *t, const json *node) {
    bool is_number = (t->kind >= AVRO_INT && t->kind <= AVRO_DOUBLE) || t->meaning == TYPE_DECIMAL;
    switch (node->kind) {
    case JSON_NUMBER: return is_number;
    case JSON_STRING: return t->kind >= AVRO_BYTES && t->kind <= AVRO_ENUM;
    case JSON_ARRAY: return t->kind == AVRO_ARRAY;
    case JSON_OBJECT:
        return t->kind == AVRO_RECORD || t->kind == AVRO_MAP || t->meaning == TYPE_MAP;
    default: return t->kind == AVRO_BOOLEAN;
    }
}

static oriel_status fit_branch(json_fitter *f, const json *node, const avro_type *t, size_t index) {
    avro_put_long(f->out, (int64_t)index);
    return fit(f, node, t->members[index].type);
}

/* An object may name the branch. A bare value takes the first that it fits; if it is nested, the
 * first of its kind. */
static oriel_status fit_union(json_fitter *f, const json *node, const avro_type *t) {
    if (is_null(node))
        return t->null_branch < 0 ? refuse(f, node, t)
                                  : fit_branch(f, node, t, (size_t)t->null_branch);
    if (t->item) return fit_branch(f, node, t, (size_t)t->item_branch);
    for (size_t i = 0; node->kind == JSON_OBJECT && !f->is_default && i < t->member_count; i++) {
        const json *named = json_fit_member(node, t->members[i].name);
        if (!is_null(named)) return fit_branch(f, named, t, i);
    }
    for (size_t i = 0, start = f->out->size; i < t->member_count; i++) {
        if (!is_spelled_as(t->members[i].type, node)) continue;
        oriel_status status = fit_branch(f, node, t, i);
        if (status != ORIEL_BAD_DATA || node->kind >= JSON_ARRAY) return status;
        f->out->size = start;
    }
    return refuse(f, node, t);
}

static oriel_status fit(json_fitter *f, const json *node, const avro_type *t) {
    if (t->kind == AVRO_UNION) return fit_union(f, node, t);
    if (is_null(node) || t->kind == AVRO_NULL)
        return is_null(node) && t->kind == AVRO_NULL ? ORIEL_OK : refuse(f, node, t);
    if (t->kind <= AVRO_ENUM) return fit_scalar(f, node, t);
    if (!is_spelled_as(t, node)) return refuse(f, node, t);
    if (f->depth == AVRO_MAX_DEPTH)
        return fail(f->err, ORIEL_BAD_DATA, "it is nested deeper than %d", AVRO_MAX_DEPTH);
    f->depth++;
    oriel_status status = t->kind == AVRO_RECORD ? fit_fields(f, node, t) : fit_items(f, node, t);
    f->depth--;
    return status;
}

static oriel_status finish(json_fitter *f, oriel_status status) {
    if (f->arena.exhausted) status = fail_nomem(f->err);
    arena_release(&f->arena);
    return status;
}

oriel_status avro_append_default(const avro_member *member, buffer *out, oriel_error *err) {
    json_fitter f = {.out = out, .err = err};
    return finish(&f, fit_default(&f, member));
}

oriel_status avro_from_json(const parsed_schema *s, UNUSED const schema_options *options,
                            const json *document, buffer *out, oriel_error *err) {
    json_fitter f = {.out = out, .err = err};
    size_t start = out->size;
    TRY(finish(&f, fit(&f, document, avro_root(s))));
    avro_finish_payload(out, start, avro_root(s));
    return ORIEL_OK;
}
