/* coerce.c - ksqlDB's rules for reading a value of one kind as a column of another. This is the
 * definition: a reader's own shortcuts only ever give the same result sooner. */
#include "format/coerce.h"

#include <inttypes.h>

#include <utf8proc.h>

#include "base/base64.h"
#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"
#include "base/time_guess.h"
#include "base/utf8.h"
#include "data/decimal.h"
#include "data/map.h"
#include "format/field_text.h"
#include "format/json_number.h"
#include "format/strict_types.h"

/* Appends the start of `text`, fit for one line of a message. */
static void append_excerpt(buffer *out, slice text) {
    slice excerpt = text_excerpt(text);
    size_t start = out->size;
    utf8_append_repaired(out, excerpt);
    for (size_t i = start; i < out->size; i++)
        if ((unsigned char)out->data[i] < ' ') out->data[i] = ' ';
    if (excerpt.size < text.size) buffer_append_text(out, "...");
}

/* Completes an error that holds only its cause. */
static value unreadable(arena *a, const char *quote, slice text, const sql_type *type,
                        value cause) {
    buffer shown = buffer_in(a);
    append_excerpt(&shown, text);
    const char *name = kind_is_nested(type->kind) ? kind_name(type->kind) : type_name(a, type);
    return value_errorf(a, "cannot read %s%s%s as %s: %s", quote, buffer_text(&shown), quote, name,
                        cause.bytes);
}

value coerce_blame_column(arena *a, const char *name, value error) {
    return value_errorf(a, "column %s: %s", name, error.bytes);
}

value coerce_blame_line(arena *a, slice line, const char *cause) {
    buffer shown = buffer_in(a);
    append_excerpt(&shown, line);
    return value_errorf(a, "cannot read '%s': %s", buffer_text(&shown), cause);
}

static value integer_in_range(type_kind kind, int64_t integer) {
    if (kind == TYPE_TIME && (integer < 0 || integer > MS_PER_DAY))
        return value_error("it is not from 0 to 86400000 ms");
    if ((kind == TYPE_INT || kind == TYPE_DATE) && (integer < INT32_MIN || integer > INT32_MAX))
        return value_error("it is out of range");
    return value_integer(kind, integer);
}

static bool is_spelled_as_integer(slice text) {
    size_t i = slice_starts_with(text, "-") || slice_starts_with(text, "+");
    if (i == text.size) return false;
    while (i < text.size && is_digit(text.data[i])) i++;
    return i == text.size;
}

static bool parse_iso(type_kind kind, slice text, int64_t *out) {
    if (kind == TYPE_DATE) return parse_sql_date(text, out);
    return kind == TYPE_TIME ? parse_sql_time(text, out) : parse_iso_timestamp(text, out);
}

/* The cause, and how a file's text can be read if it looks like a time. */
static value not_a_time(coercion how, slice text, type_kind kind, const char *cause) {
    if (!how.is_line || kind == TYPE_INT || kind == TYPE_TIME) return value_error(cause);
    time_guess guess = time_guess_of(&text, 1, how.arena);
    if (guess.is_iso) return value_errorf(how.arena, "%s; a TIMESTAMP column reads it", cause);
    buffer property = buffer_in(how.arena);
    if (kind == TYPE_DATE && guess.pattern_count > 0) {
        time_guess_append_patterns(&property, &guess);
        return value_errorf(how.arena, "%s; declare it STRING, and use PARSE_DATE with %s", cause,
                            buffer_text(&property));
    }
    time_guess_append_property(&property, &guess);
    if (property.size == 0) return value_error(cause);
    return value_errorf(how.arena, "%s; a %stime column reads it with %s", cause,
                        guess.pattern_count ? "STRING " : "", buffer_text(&property));
}

static value integer_from_text(coercion how, slice text, type_kind kind) {
    int64_t integer;
    if (parse_int64(text, &integer)) return integer_in_range(kind, integer);
    if (is_spelled_as_integer(text)) return value_error("it is out of range");
    if (!how.is_line || !kind_is_temporal(kind))
        return not_a_time(how, text, kind, "it is not an integer");
    if (parse_iso(kind, text, &integer)) return integer_in_range(kind, integer);
    return not_a_time(how, text, kind, "it is neither an integer nor ISO 8601");
}

static value double_from_text(slice text) {
    double real;
    return parse_double(text, &real) ? value_double(real) : value_error("it is not a number");
}

static value string_from_text(coercion how, slice text) {
    if (utf8_is_valid(text)) return value_string(text);
    if (how.is_line) return value_error("it is not UTF-8");
    buffer repaired = buffer_in(how.arena);
    utf8_append_repaired(&repaired, text);
    return value_from_buffer(TYPE_STRING, &repaired);
}

static value bytes_from_text(arena *a, slice text) {
    buffer bytes = buffer_in(a);
    if (!base64_decode(&bytes, text)) return value_error("it is not base64");
    return value_from_buffer(TYPE_BYTES, &bytes);
}

/* Whether it needs no respelling, as most do. */
static bool is_plain_number(slice text, decimal_mark mark, type_kind kind) {
    bool takes_point = mark_is_point(mark) && !kind_is_integer(kind);
    for (size_t i = text.data[0] == '-'; i < text.size; i++) {
        if (is_digit(text.data[i])) continue;
        if (text.data[i] != '.' || !takes_point) return false;
        takes_point = false;
    }
    return true;
}

/* An error holds only its cause, here and in the next three. */
static value scalar_from_plain_text(coercion how, slice text, const sql_type *type) {
    const char *objection = how.is_strict ? strict_objection(&text, type->kind) : NULL;
    if (objection) return value_error(objection);
    switch (type->kind) {
    case TYPE_BOOLEAN: return value_boolean(text_is(text, "true"));
    case TYPE_DOUBLE: return double_from_text(text);
    case TYPE_DECIMAL: return decimal_parse_as(how.arena, text, type, ROUND_NEVER);
    case TYPE_STRING: return string_from_text(how, text);
    case TYPE_BYTES: return bytes_from_text(how.arena, text);
    default: return integer_from_text(how, text, type->kind);
    }
}

static value number_from_field(coercion how, slice text, const sql_type *type) {
    slice code = text;
    const char *objection = how.is_strict ? strict_objection(&code, TYPE_BIGINT) : NULL;
    if (objection) return value_error(objection);
    buffer plain = buffer_in(how.arena);
    switch (field_respell_number(text, how.mark, kind_is_integer(type->kind), &plain)) {
    case NUMBER_READ: return scalar_from_plain_text(how, buffer_slice(&plain), type);
    case NUMBER_AMBIGUOUS:
        return value_error("its mark may set off a fraction or thousands; add "
                           "FILE_DECIMAL_MARK='.' or ',' to the WITH clause");
    default: break;
    }
    decimal_mark shown = field_shown_mark(text);
    if (shown == MARK_UNKNOWN && type->kind == TYPE_DOUBLE) {
        double real; /* Java would also read 5d and 3F. */
        return field_parse_nonfinite(text, &real) ? value_double(real)
                                                  : value_error("it is not a number");
    }
    if (shown == MARK_UNKNOWN) return scalar_from_plain_text(how, text, type);
    return value_errorf(how.arena,
                        "the file is not known to have a decimal %s; if it has, add "
                        "FILE_DECIMAL_MARK='%c' to the WITH clause",
                        shown == MARK_COMMA ? "comma" : "point", shown == MARK_COMMA ? ',' : '.');
}

static value scalar_from_field(coercion how, slice text, const sql_type *type) {
    text = text_trim(text);
    if (text.size == 0 || field_is_null_mark(text)) return VALUE_NULL;
    bool truth;
    if (type->kind == TYPE_BOOLEAN && !how.is_strict)
        return field_parse_boolean(text, &truth) ? value_boolean(truth)
                                                 : value_error("it is neither true nor false");
    if (kind_is_number(type->kind) && !is_plain_number(text, how.mark, type->kind))
        return number_from_field(how, text, type);
    return scalar_from_plain_text(how, text, type);
}

static value scalar_from_text(coercion how, slice text, const sql_type *type) {
    bool is_text = type->kind == TYPE_STRING || type->kind == TYPE_BYTES;
    return (how.is_line && !is_text ? scalar_from_field : scalar_from_plain_text)(how, text, type);
}

value coerce_text(coercion how, slice text, const sql_type *type) {
    if (!kind_is_nested(type->kind)) {
        value v = scalar_from_text(how, text, type);
        return value_is_error(v) ? unreadable(how.arena, "'", text, type, v) : v;
    }
    if (how.is_line && field_is_null_mark(text)) return VALUE_NULL;
    const json *node;
    oriel_error err;
    if (json_parse(how.arena, text, &node, &err) == ORIEL_OK) return coerce_json(how, node, type);
    return unreadable(how.arena, "'", text, type, value_error(err.message));
}

/* ksqlDB holds a JSON number as a BigDecimal on the way, and that has no negative zero. */
static value double_from_number(slice source) {
    value v = double_from_text(source);
    return v.kind == TYPE_DOUBLE && v.real == 0 ? value_double(0) : v;
}

/* By ksqlDB's rules an integer loses its fraction, and wraps. In a file that is pointed out. */
static value integer_from_number(coercion how, slice source, type_kind kind) {
    value v = value_wrapped(kind, json_number_low_bits(source));
    doubt *cut = how.is_line && how.doubts ? &how.doubts[DOUBT_CUT_NUMBER] : NULL;
    double real;
    if (!cut || cut->text || !parse_double(source, &real) || real == (double)v.integer) return v;
    cut->spot = source.data;
    cut->text = arena_printf(how.arena,
                             "%.*s is read as the %s %" PRId64 ". Declare a type that holds it, or "
                             "add STRICT_TYPES=true to the WITH clause to skip such records",
                             SLICE_ARGS(text_excerpt(source)), kind_name(kind), v.integer);
    return v;
}

static value scalar_from_number(coercion how, slice source, const sql_type *type) {
    switch (type->kind) {
    case TYPE_DOUBLE: return double_from_number(source);
    case TYPE_DECIMAL: return decimal_parse_as(how.arena, source, type, ROUND_NEVER);
    case TYPE_INT:
    case TYPE_BIGINT: return integer_from_number(how, source, type->kind);
    default: return integer_in_range(type->kind, (int64_t)json_number_low_bits(source));
    }
}

static void append_as_string(buffer *out, const json *node) {
    if (node->kind == JSON_STRING) {
        buffer_append(out, node->text);
    } else if (node->kind == JSON_ARRAY) {
        buffer_append_char(out, '[');
        for (const json *item = node->first; item; item = item->next) {
            append_as_string(out, item);
            if (item->next) buffer_append_text(out, ", ");
        }
        buffer_append_char(out, ']');
    } else {
        json_append_with(out, node, json_number_append_as_java);
    }
}

static value string_from_json(coercion how, const json *node) {
    if (node->kind == JSON_STRING) return value_string(node->text);
    buffer text = buffer_in(how.arena);
    (how.is_strict ? json_append : append_as_string)(&text, node);
    return value_from_buffer(TYPE_STRING, &text);
}

/* An error holds only its cause. */
static value scalar_from_json(coercion how, const json *node, const sql_type *type) {
    if (type->kind == TYPE_STRING) return string_from_json(how, node);
    if (type->kind == TYPE_BOOLEAN && !(how.is_line && node->kind == JSON_STRING)) {
        if (node->kind == JSON_TRUE || node->kind == JSON_FALSE)
            return value_boolean(node->kind == JSON_TRUE);
        return value_error("it is neither true nor false");
    }
    if (node->kind == JSON_STRING) return scalar_from_text(how, node->text, type);
    if (type->kind == TYPE_BYTES) return value_error("it is not a string");
    if (node->kind != JSON_NUMBER) return value_error("it is not a number");
    return how.is_strict ? scalar_from_plain_text(how, node->source, type)
                         : scalar_from_number(how, node->source, type);
}

static value array_from_json(coercion how, const json *node, const sql_type *type) {
    value *items = ARENA_ARRAY(how.arena, value, node->count);
    if (!items) return VALUE_NO_MEMORY;
    size_t count = 0;
    for (const json *child = node->first; child; child = child->next) {
        value item = coerce_json(how, child, type->item);
        if (value_is_error(item))
            return value_errorf(how.arena, "item %zu: %s", count + 1, item.bytes);
        items[count++] = item;
    }
    return value_nested(TYPE_ARRAY, items, count);
}

static value map_from_json(coercion how, const json *node, const sql_type *type) {
    value *items = ARENA_ARRAY(how.arena, value, 2 * node->count);
    if (!items) return VALUE_NO_MEMORY;
    size_t count = 0;
    for (const json *child = node->first; child; child = child->next) {
        value item = coerce_json(how, child, type->item);
        if (value_is_error(item)) {
            buffer key = buffer_in(how.arena);
            append_excerpt(&key, child->name);
            return value_errorf(how.arena, "entry '%s': %s", buffer_text(&key), item.bytes);
        }
        items[count++] = value_string(child->name);
        items[count++] = item;
    }
    return map_build(how.arena, items, node->count);
}

bool coerce_folds_to(slice spelling, const char *name) {
    slice rest = slice_of(name);
    while (spelling.size > 0 && rest.size > 0) {
        uint32_t spelled, named;
        spelling = slice_skip(spelling, utf8_decode(spelling, &spelled));
        rest = slice_skip(rest, utf8_decode(rest, &named));
        if ((uint32_t)utf8proc_toupper((utf8proc_int32_t)spelled) != named) return false;
    }
    return spelling.size == 0 && rest.size == 0;
}

const char *coerce_fold(arena *a, const char *spelling) {
    buffer name = buffer_in(a);
    uint32_t spelled;
    slice rest = slice_of(spelling);
    for (size_t size; rest.size > 0 && (size = utf8_decode(rest, &spelled)) > 0;
         rest = slice_skip(rest, size))
        utf8_append(&name, (uint32_t)utf8proc_toupper((utf8proc_int32_t)spelled));
    const char *text = buffer_text(&name);
    return name.exhausted ? NULL : text;
}

const json *coerce_find_member(const json *object, const char *name) {
    const json *found = json_member(object, slice_of(name));
    if (found) return found;
    for (const json *member = object->first; member; member = member->next)
        if (coerce_folds_to(member->name, name)) found = member;
    return found;
}

bool coerce_may_spell(bool is_strict, slice spelling, const char *name) {
    return coerce_folds_to(spelling, name) || (is_strict && text_is(spelling, name));
}

static bool is_exact_name(slice spelling, const field *fields, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (slice_equal(spelling, slice_of(fields[i].name))) return true;
    return false;
}

const json *coerce_find_field(coercion how, const json *object, const field *fields, size_t count,
                              size_t index) {
    const char *name = fields[index].name;
    if (!how.is_strict) return coerce_find_member(object, name);
    const json *found = json_member(object, slice_of(name));
    if (found) return found;
    for (const json *member = object->first; member; member = member->next)
        if (coerce_may_spell(true, member->name, name) &&
            !is_exact_name(member->name, fields, count))
            found = member;
    return found;
}

static value struct_from_json(coercion how, const json *node, const sql_type *type) {
    value *items = ARENA_ARRAY(how.arena, value, type->field_count);
    if (!items) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < type->field_count; i++) {
        const field *f = &type->fields[i];
        const json *member = coerce_find_field(how, node, type->fields, type->field_count, i);
        items[i] = coerce_json(how, member, f->type);
        if (value_is_error(items[i]))
            return value_errorf(how.arena, "field %s: %s", f->name, items[i].bytes);
    }
    return value_nested(TYPE_STRUCT, items, type->field_count);
}

value coerce_json(coercion how, const json *node, const sql_type *type) {
    if (!node || node->kind == JSON_NULL) return VALUE_NULL;
    value v;
    switch (type->kind) {
    case TYPE_ARRAY:
        if (node->kind == JSON_ARRAY) return array_from_json(how, node, type);
        v = value_error("it is not an array");
        break;
    case TYPE_MAP:
    case TYPE_STRUCT:
        if (node->kind == JSON_OBJECT)
            return (type->kind == TYPE_MAP ? map_from_json : struct_from_json)(how, node, type);
        v = value_error("it is not an object");
        break;
    default: v = scalar_from_json(how, node, type);
    }
    return value_is_error(v) ? unreadable(how.arena, "", node->source, type, v) : v;
}
