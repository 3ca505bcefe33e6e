/* record_json.c - A record to its JSON form and back. Neither way looks at the columns: whether a
 * payload fits them is for the decoder to say. */
#include "format/record_json.h"

#include "base/base64.h"
#include "base/bytes.h"
#include "base/text.h"
#include "base/utf8.h"
#include "format/decoding.h"
#include "format/json_writer.h"
#include "format/record_bytes.h"

enum { BOUND_BYTES = sizeof(int64_t), SHAPE_WORDS = 256 };

/* How a payload stands in JSON: as a document, or as one scalar of this kind. */
#define AS_DOCUMENT TYPE_STRUCT

/* TYPE_NULL if the payload means nothing, as a key does that has no column. */
static type_kind payload_kind(const record_format *format, column_role role) {
    const format_class *kind = PAYLOAD_OF(format, role)->format;
    const schema *s = &format->schema;
    size_t first = 0;
    while (first < s->column_count && s->columns[first].role != role) first++;
    bool has_column = first < s->column_count;

    if (kind->can_wrap) return has_column || role != COLUMN_KEY ? AS_DOCUMENT : TYPE_NULL;
    if (!has_column) return TYPE_NULL;
    return kind == &kafka_format ? s->columns[first].type->kind : TYPE_STRING;
}

static void append_base64(buffer *out, slice bytes) {
    value v = bytes.data ? value_text(TYPE_BYTES, bytes) : VALUE_NULL;
    json_append_value(out, v, type_of(TYPE_BYTES), TIMES_AS_NUMBERS);
}

/* A line break can only be white space in a document, so a space does as well. */
static void append_on_one_line(buffer *out, slice document) {
    size_t start = out->size;
    buffer_append(out, document);
    for (size_t i = start; i < out->size; i++)
        if (out->data[i] == '\n' || out->data[i] == '\r') out->data[i] = ' ';
}

/* NULL if the bytes are no scalar of that kind, or cannot be a JSON string. */
static value scalar_of(slice bytes, type_kind kind) {
    if (kind == TYPE_STRING || kind == TYPE_BYTES)
        return utf8_is_valid(bytes) ? value_string(bytes) : VALUE_NULL;
    if (kind == TYPE_INT && bytes.size == sizeof(int32_t))
        return value_wrapped(kind, load_be32(bytes.data));
    if (kind == TYPE_BIGINT && bytes.size == sizeof(int64_t))
        return value_wrapped(kind, load_be64(bytes.data));
    if (kind == TYPE_DOUBLE && bytes.size == sizeof(double))
        return value_double(double_from_bits(load_be64(bytes.data)));
    return VALUE_NULL;
}

static void append_raw(buffer *out, slice bytes) {
    buffer_append_text(out, "{\"base64\":");
    append_base64(out, bytes);
    buffer_append_char(out, '}');
}

static void append_bare(buffer *out, slice bytes, type_kind kind) {
    value v = bytes.data ? scalar_of(bytes, kind) : VALUE_NULL;
    if (value_is_null(v) && bytes.data)
        append_raw(out, bytes);
    else
        json_append_value(out, v, type_of(v.kind), TIMES_AS_NUMBERS);
}

/* What cannot be decoded, for whatever reason, is shown as it is. */
static void append_binary(buffer *out, slice bytes, const record_format *format, column_role role) {
    uint64_t words[SHAPE_WORDS];
    arena a = arena_over(words, LENGTH(words));
    payload_shape shape;
    size_t *indexes, start = out->size;
    oriel_error err;
    oriel_status status = payload_shape_of(format, role, &a, &shape, &indexes, &err);
    if (status == ORIEL_OK) status = shape.format->to_json(&shape, bytes, out, &err);
    arena_release(&a);
    if (status == ORIEL_OK) return;
    out->exhausted |= status == ORIEL_NOMEM;
    out->size = start;
    append_raw(out, bytes);
}

static void append_document(buffer *out, slice bytes) {
    uint64_t words[SHAPE_WORDS];
    arena a = arena_over(words, LENGTH(words));
    const json *unused;
    oriel_error err;
    oriel_status status = json_parse(&a, bytes, &unused, &err);
    arena_release(&a);
    out->exhausted |= status == ORIEL_NOMEM;
    (status == ORIEL_OK && utf8_is_valid(bytes) ? append_on_one_line : append_raw)(out, bytes);
}

static void append_payload(buffer *out, slice bytes, const record_format *format,
                           column_role role) {
    type_kind kind = payload_kind(format, role);
    bool is_binary = PAYLOAD_OF(format, role)->format->to_json != NULL;
    if (!bytes.data || kind == TYPE_NULL || (kind == AS_DOCUMENT && !is_binary && bytes.size == 0))
        buffer_append_text(out, "null");
    else if (is_binary)
        append_binary(out, bytes, format, role);
    else if (kind == AS_DOCUMENT)
        append_document(out, bytes);
    else
        append_bare(out, bytes, kind);
}

/* How many bytes at the end of `key` are its window. */
static size_t suffix_size(slice key, const schema *s) {
    if (s->window == WINDOW_NONE) return 0;
    size_t size = s->window == WINDOW_SESSION ? 2 * BOUND_BYTES : BOUND_BYTES;
    return key.size >= size ? size : 0;
}

static void append_window(buffer *out, slice suffix, const schema *s) {
    int64_t start_ms = (int64_t)load_be64(suffix.data + suffix.size - BOUND_BYTES);
    int64_t end_ms =
        s->window == WINDOW_SESSION ? (int64_t)load_be64(suffix.data) : window_end_of(s, start_ms);
    buffer_append_text(out, ",\"window\":{\"start\":");
    append_int64(out, start_ms);
    buffer_append_text(out, ",\"end\":");
    append_int64(out, end_ms);
    buffer_append_text(out, ",\"type\":");
    buffer_append_text(out, s->window == WINDOW_SESSION ? "\"session\"}" : "\"time\"}");
}

static void append_headers(buffer *out, const record *r) {
    buffer_append_text(out, ",\"headers\":[");
    for (size_t i = 0; i < r->header_count; i++) {
        buffer_append_text(out, i > 0 ? ",{\"KEY\":" : "{\"KEY\":");
        append_bare(out, r->headers[i].key, TYPE_STRING);
        buffer_append_text(out, ",\"VALUE\":");
        append_base64(out, r->headers[i].value);
        buffer_append_char(out, '}');
    }
    buffer_append_char(out, ']');
}

void record_append_json(buffer *out, const char *topic, const record *r,
                        const record_format *format) {
    slice key = {r->key.data, r->key.size - suffix_size(r->key, &format->schema)};
    buffer_append_text(out, "{\"topic\":");
    json_append_string(out, slice_of(topic));
    buffer_append_text(out, ",\"key\":");
    append_payload(out, key, format, COLUMN_KEY);
    buffer_append_text(out, ",\"value\":");
    append_payload(out, r->value, format, COLUMN_VALUE);
    buffer_append_text(out, ",\"timestamp\":");
    append_int64(out, r->time_ms);
    if (key.size < r->key.size) append_window(out, slice_skip(r->key, key.size), &format->schema);
    if (r->header_count > 0) append_headers(out, r);
    buffer_append_char(out, '}');
}

/* The member of that name, unless it is missing or null. */
static oriel_status fail_member(const json *member, const char *expected, oriel_error *err) {
    return fail(err, ORIEL_BAD_DATA, "\"%.*s\" must be %s, not %.*s", SLICE_ARGS(member->name),
                expected, SLICE_ARGS(text_excerpt(member->source)));
}

static oriel_status read_integer(const json *member, int64_t *out, oriel_error *err) {
    bool is_integer = member->kind == JSON_NUMBER && parse_int64(member->text, out);
    return is_integer ? ORIEL_OK : fail_member(member, "an integer", err);
}

static oriel_status read_base64(const json *member, buffer *out, oriel_error *err) {
    if (member->kind == JSON_STRING && base64_decode(out, member->text)) return ORIEL_OK;
    TRY(buffer_check(out, err));
    return fail_member(member, "base64 text", err);
}

/* NULL if the node is no scalar of that kind. A number and its text stand for each other. */
static value parse_scalar(const json *node, type_kind kind) {
    if (node->kind == JSON_ARRAY || node->kind == JSON_OBJECT) return VALUE_NULL;
    int64_t integer;
    double real;
    if (kind == TYPE_DOUBLE)
        return parse_double(node->text, &real) ? value_double(real) : VALUE_NULL;
    if (!kind_is_integer(kind)) return value_string(node->text);
    if (!parse_int64(node->text, &integer)) return VALUE_NULL;
    if (kind == TYPE_INT && (integer < INT32_MIN || integer > INT32_MAX)) return VALUE_NULL;
    return value_integer(kind, integer);
}

static void read_document(const json *node, buffer *out) {
    slice source = node->source;
    if (memchr(source.data, '\n', source.size) || memchr(source.data, '\r', source.size))
        json_append(out, node);
    else
        buffer_append(out, source);
}

/* The text of {"base64":text}, or NULL. */
static const json *raw_text(const json *member) {
    return member->count == 1 ? json_given(member, "base64") : NULL;
}

/* Whether an object with a member called base64 could stand for columns. */
static bool may_hold_base64(const payload_shape *shape) {
    sql_type wrapper = {.fields = shape->fields, .field_count = shape->field_count};
    const sql_type *type = shape->is_wrapped ? &wrapper : shape->fields[0].type;
    for (size_t i = 0; i < type->field_count; i++)
        if (text_is(slice_of(type->fields[i].name), "base64")) return true;
    return type->kind == TYPE_MAP;
}

static oriel_status read_binary(const json *member, const record_format *format, column_role role,
                                buffer *out, oriel_error *err) {
    payload_shape shape;
    size_t *indexes;
    TRY(payload_shape_of(format, role, out->arena, &shape, &indexes, err));
    if (raw_text(member) && !may_hold_base64(&shape))
        return read_base64(raw_text(member), out, err);
    oriel_status status = shape.format->from_json(&shape, member, out, err);
    if (status != ORIEL_BAD_DATA && status != ORIEL_INVALID_SQL) return status;
    error_prefix(err, "\"%.*s\" does not fit its schema", SLICE_ARGS(member->name));
    return ORIEL_BAD_DATA;
}

/* `out` is a buffer in an arena. */
static oriel_status read_payload(const json *member, const record_format *format, column_role role,
                                 buffer *out, oriel_error *err) {
    if (PAYLOAD_OF(format, role)->format->from_json)
        return read_binary(member, format, role, out, err);
    type_kind kind = payload_kind(format, role);
    if (kind == AS_DOCUMENT) {
        read_document(member, out);
        return ORIEL_OK;
    }
    if (raw_text(member)) return read_base64(raw_text(member), out, err);
    value v = parse_scalar(member, kind);
    if (value_is_null(v))
        return fail_member(member, kind_is_number(kind) ? kind_name(kind) : "a string", err);
    kafka_append_value(out, v);
    return ORIEL_OK;
}

static oriel_status read_window(const json *window, window_kind kind, buffer *key,
                                oriel_error *err) {
    const json *start = json_given(window, "start"), *end = json_given(window, "end");
    if (!start || (kind == WINDOW_SESSION && !end))
        return fail(err, ORIEL_BAD_DATA,
                    "the key is windowed, so the record needs a \"window\" with \"start\" and "
                    "\"end\"");
    int64_t start_ms = 0, end_ms = 0;
    TRY(read_integer(start, &start_ms, err));
    if (end) TRY(read_integer(end, &end_ms, err));
    window_append_suffix(key, kind, start_ms, end_ms);
    return ORIEL_OK;
}

static oriel_status read_key_or_value(const json *object, const record_format *format,
                                      column_role role, arena *a, slice *out, oriel_error *err) {
    const json *member = json_given(object, role == COLUMN_KEY ? "key" : "value");
    type_kind kind = payload_kind(format, role);
    bool is_only_window = role == COLUMN_KEY && schema_is_keyed_by_window(&format->schema);
    if (!is_only_window && (!member || (kind == TYPE_NULL && role == COLUMN_KEY))) return ORIEL_OK;
    buffer bytes = buffer_in(a);
    if (!is_only_window && kind != TYPE_NULL) TRY(read_payload(member, format, role, &bytes, err));
    if (role == COLUMN_KEY && format->schema.window != WINDOW_NONE)
        TRY(read_window(json_given(object, "window"), format->schema.window, &bytes, err));
    return payload_copy(&bytes, a, out, err);
}

static oriel_status read_header(const json *object, arena *a, record_header *out,
                                oriel_error *err) {
    const json *key = json_given(object, "KEY"), *encoded = json_given(object, "VALUE");
    if (!key || key->kind != JSON_STRING)
        return fail(err, ORIEL_BAD_DATA,
                    "a header must be {\"KEY\":text,\"VALUE\":base64 or null}");
    out->key = (slice){arena_text(a, key->text), key->text.size};
    if (encoded) {
        buffer bytes = buffer_in(a);
        TRY(read_base64(encoded, &bytes, err));
        out->value = buffer_slice(&bytes);
    }
    return arena_check(a, err);
}

static oriel_status read_headers(const json *list, arena *a, record *out, oriel_error *err) {
    if (list->kind != JSON_ARRAY) return fail_member(list, "an array", err);
    record_header *headers;
    TRY(ALLOCATE(a, headers, list->count, err));
    out->headers = headers;
    for (const json *item = list->first; item; item = item->next)
        TRY(read_header(item, a, &headers[out->header_count++], err));
    return ORIEL_OK;
}

oriel_status record_from_json(const json *object, const record_format *format, arena *a,
                              record *out, oriel_error *err) {
    *out = (record){0};
    if (object->kind != JSON_OBJECT) return fail(err, ORIEL_BAD_DATA, "a record must be an object");
    TRY(read_key_or_value(object, format, COLUMN_KEY, a, &out->key, err));
    TRY(read_key_or_value(object, format, COLUMN_VALUE, a, &out->value, err));
    const json *timestamp = json_given(object, "timestamp"),
               *headers = json_given(object, "headers");
    if (timestamp) TRY(read_integer(timestamp, &out->time_ms, err));
    return headers ? read_headers(headers, a, out, err) : ORIEL_OK;
}
