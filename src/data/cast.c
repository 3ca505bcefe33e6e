/* cast.c - Which types convert to which, and how. Recursion follows a type, so its depth has the
 * parser's limit. */
#include "data/cast.h"

#include <math.h>

#include "base/base64.h"
#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"
#include "data/decimal.h"
#include "data/map.h"

/* The index in `from` of the field that field `index` of `to` is made from, or -1. */
static int source_field(const sql_type *from, const sql_type *to, size_t index) {
    const char *name = to->fields[index].name;
    if (index < from->field_count && strcmp(from->fields[index].name, name) == 0) return (int)index;
    return type_find_field(from, name);
}

/* For two types of one kind: whether `rule` holds between the parts that correspond. */
static bool parts_follow(bool (*rule)(const sql_type *, const sql_type *), const sql_type *from,
                         const sql_type *to) {
    if (to->key && !rule(from->key, to->key)) return false;
    if (to->item && !rule(from->item, to->item)) return false;
    for (size_t i = 0; i < to->field_count; i++) {
        int source = source_field(from, to, i);
        if (source >= 0 && !rule(from->fields[source].type, to->fields[i].type)) return false;
    }
    return true;
}

bool cast_is_allowed(const sql_type *from, const sql_type *to) {
    if (from->kind == to->kind) return parts_follow(cast_is_allowed, from, to);
    switch (from->kind) {
    case TYPE_NULL: return true;
    case TYPE_BYTES: return false;
    case TYPE_STRING: return to->kind != TYPE_NULL && !kind_is_nested(to->kind);
    case TYPE_DATE: return to->kind == TYPE_STRING || to->kind == TYPE_TIMESTAMP;
    case TYPE_TIMESTAMP: return to->kind == TYPE_STRING || kind_is_temporal(to->kind);
    default:
        return to->kind == TYPE_STRING || (kind_is_number(from->kind) && kind_is_number(to->kind));
    }
}

static bool keeps_every_field(const sql_type *from, const sql_type *to) {
    size_t kept_count = 0;
    for (size_t i = 0; i < to->field_count; i++) kept_count += source_field(from, to, i) >= 0;
    return kept_count == from->field_count;
}

bool cast_is_implicit(const sql_type *from, const sql_type *to) {
    if (from->kind == to->kind)
        return keeps_every_field(from, to) && parts_follow(cast_is_implicit, from, to);
    if (from->kind == TYPE_STRING) return kind_is_temporal(to->kind) || to->kind == TYPE_BYTES;
    if (kind_is_number(from->kind)) return kind_is_number(to->kind) && from->kind < to->kind;
    return from->kind == TYPE_NULL;
}

static void append_temporal(buffer *out, value v) {
    char text[TIME_TEXT_BYTES];
    slice written = {text, 0};
    if (v.kind == TYPE_DATE) {
        written = slice_between(text, write_iso_date(text, v.integer));
    } else if (v.kind == TYPE_TIMESTAMP) {
        written = slice_between(text, write_iso_timestamp(text, v.integer));
    } else {
        int64_t ms_of_day = floor_mod(v.integer, MS_PER_DAY);
        write_iso_time(text, ms_of_day);
        written.size = strlen(ms_of_day % MS_PER_MINUTE < MS_PER_SECOND ? "HH:mm" : "HH:mm:ss");
    }
    buffer_append(out, written);
}

static void append_array(buffer *out, value array, const sql_type *type) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < array.size; i++) {
        if (i > 0) buffer_append_text(out, ", ");
        cast_append_text(out, array.items[i], type->item);
    }
    buffer_append_char(out, ']');
}

static void append_map(buffer *out, value map, const sql_type *type) {
    arena own = {0}; /* For a buffer on the heap. */
    value ordered = map_in_java_order(out->arena ? out->arena : &own, map);
    if (value_is_error(ordered)) out->exhausted = true;
    buffer_append_char(out, '{');
    for (size_t i = 0; i < value_item_count(ordered); i += 2) {
        if (i > 0) buffer_append_text(out, ", ");
        cast_append_text(out, ordered.items[i], type->key);
        buffer_append_char(out, '=');
        cast_append_text(out, ordered.items[i + 1], type->item);
    }
    buffer_append_char(out, '}');
    arena_release(&own);
}

static void append_struct(buffer *out, value v, const sql_type *type) {
    const char *separator = "";
    buffer_append_text(out, "Struct{");
    for (size_t i = 0; i < v.size; i++) {
        if (value_is_null(v.items[i])) continue;
        buffer_append_text(out, separator);
        buffer_append_text(out, type->fields[i].name);
        buffer_append_char(out, '=');
        cast_append_text(out, v.items[i], type->fields[i].type);
        separator = ",";
    }
    buffer_append_char(out, '}');
}

void cast_append_text(buffer *out, value v, const sql_type *type) {
    switch (v.kind) {
    case TYPE_BOOLEAN: buffer_append_text(out, v.integer ? "true" : "false"); break;
    case TYPE_INT:
    case TYPE_BIGINT: append_int64(out, v.integer); break;
    case TYPE_DECIMAL: decimal_append(out, v); break;
    case TYPE_DOUBLE: append_double(out, v.real); break;
    case TYPE_DATE:
    case TYPE_TIME:
    case TYPE_TIMESTAMP: append_temporal(out, v); break;
    case TYPE_STRING: buffer_append(out, value_slice(v)); break;
    case TYPE_BYTES: base64_encode(out, value_slice(v)); break;
    case TYPE_ARRAY: append_array(out, v, type); break;
    case TYPE_MAP: append_map(out, v, type); break;
    case TYPE_STRUCT: append_struct(out, v, type); break;
    default: buffer_append_text(out, "null"); break;
    }
}

static value to_string(arena *a, value v, const sql_type *from) {
    buffer text = buffer_in(a);
    cast_append_text(&text, v, from);
    return value_from_buffer(TYPE_STRING, &text);
}

/* For the kinds that are held in `integer`, but not BOOLEAN. */
static bool parse_integral(slice text, type_kind kind, int64_t *out) {
    switch (kind) {
    case TYPE_DATE: return parse_sql_date(text, out);
    case TYPE_TIME: return parse_sql_time(text, out);
    case TYPE_TIMESTAMP: return parse_sql_timestamp(text, out);
    default: return parse_int64(text, out) && (kind == TYPE_BIGINT || *out == (int32_t)*out);
    }
}

static const char *expected_text(type_kind kind) {
    switch (kind) {
    case TYPE_INT: return "a whole number that fits in 32 bits";
    case TYPE_BIGINT: return "a whole number that fits in 64 bits";
    case TYPE_DATE: return "yyyy-MM-dd";
    case TYPE_TIME: return "HH:mm:ss.SSS";
    case TYPE_TIMESTAMP: return "yyyy-MM-ddTHH:mm:ss.SSS";
    case TYPE_BYTES: return "base64";
    default: return "a finite number";
    }
}

static value from_string(arena *a, slice text, const sql_type *to) {
    buffer bytes = buffer_in(a);
    value v = {.kind = (uint8_t)to->kind};
    switch (to->kind) {
    case TYPE_BOOLEAN:
        return value_boolean(text_abbreviates(text, "true") || text_abbreviates(text, "yes"));
    case TYPE_DECIMAL:
        v = decimal_parse(a, text);
        return value_is_error(v) ? v : decimal_fit(a, v, to, ROUND_HALF_AWAY_FROM_ZERO);
    case TYPE_DOUBLE:
        if (parse_double(text, &v.real) && isfinite(v.real)) return v;
        break;
    case TYPE_BYTES:
        if (base64_decode(&bytes, text)) return value_from_buffer(TYPE_BYTES, &bytes);
        break;
    default:
        if (parse_integral(text, to->kind, &v.integer)) return v;
        break;
    }
    return value_errorf(a, "cannot convert '%.*s' to %s: expected %s",
                        SLICE_ARGS(text_excerpt(text)), kind_name(to->kind),
                        expected_text(to->kind));
}

value cast_double_to_integer(double number, type_kind kind) {
    int64_t largest = kind == TYPE_INT ? INT32_MAX : INT64_MAX, least = -largest - 1;
    if (isnan(number)) return value_integer(kind, 0);
    if (number >= (double)largest) return value_integer(kind, largest);
    return value_integer(kind, number <= (double)least ? least : (int64_t)number);
}

static value to_integer(value v, type_kind kind) {
    if (v.kind == TYPE_DOUBLE) return cast_double_to_integer(v.real, kind);
    return value_wrapped(kind, v.kind == TYPE_DECIMAL ? decimal_low_bits(v) : (uint64_t)v.integer);
}

static value to_decimal(arena *a, value v, const sql_type *to) {
    if (v.kind == TYPE_DOUBLE) return decimal_from_double(a, v.real, to);
    if (v.kind != TYPE_DECIMAL) v = decimal_of(v.integer, 0);
    return decimal_fit(a, v, to, ROUND_HALF_AWAY_FROM_ZERO);
}

static value to_double(value v) {
    return value_double(v.kind == TYPE_DECIMAL ? decimal_to_double(v) : (double)v.integer);
}

static value date_to_timestamp(int64_t days) {
    int64_t epoch_ms;
    if (__builtin_mul_overflow(days, MS_PER_DAY, &epoch_ms))
        return value_error("the date is out of range for a TIMESTAMP");
    return value_integer(TYPE_TIMESTAMP, epoch_ms);
}

/* An ARRAY or a MAP. Keys that differed may be equal once they are cast. */
static value cast_collection(arena *a, value v, const sql_type *from, const sql_type *to) {
    value *items = ARENA_ARRAY(a, value, value_item_count(v));
    if (!items) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < value_item_count(v); i++) {
        bool is_key = v.kind == TYPE_MAP && i % 2 == 0;
        items[i] = is_key ? cast_value(a, v.items[i], from->key, to->key)
                          : cast_value(a, v.items[i], from->item, to->item);
        if (value_is_error(items[i])) return items[i];
    }
    if (v.kind == TYPE_MAP && !type_equal(from->key, to->key)) return map_build(a, items, v.size);
    return value_nested(to->kind, items, v.size);
}

static value cast_struct(arena *a, value v, const sql_type *from, const sql_type *to) {
    value *fields = arena_zeroed(a, to->field_count, sizeof *fields);
    if (!fields) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < to->field_count; i++) {
        int source = source_field(from, to, i);
        if (source < 0) continue;
        fields[i] = cast_value(a, v.items[source], from->fields[source].type, to->fields[i].type);
        if (value_is_error(fields[i])) return fields[i];
    }
    return value_nested(TYPE_STRUCT, fields, to->field_count);
}

value cast_value(arena *a, value v, const sql_type *from, const sql_type *to) {
    if (value_is_null(v) || value_is_error(v)) return v;
    if (v.kind == to->kind && v.kind != TYPE_DECIMAL && !kind_is_nested(v.kind)) return v;
    if (v.kind == TYPE_STRING) return from_string(a, text_trim(value_slice(v)), to);
    switch (to->kind) {
    case TYPE_INT:
    case TYPE_BIGINT: return to_integer(v, to->kind);
    case TYPE_DECIMAL: return to_decimal(a, v, to);
    case TYPE_DOUBLE: return to_double(v);
    case TYPE_DATE: return value_integer(TYPE_DATE, floor_div(v.integer, MS_PER_DAY));
    case TYPE_TIME: return value_integer(TYPE_TIME, floor_mod(v.integer, MS_PER_DAY));
    case TYPE_TIMESTAMP: return date_to_timestamp(v.integer);
    case TYPE_ARRAY:
    case TYPE_MAP: return cast_collection(a, v, from, to);
    case TYPE_STRUCT: return cast_struct(a, v, from, to);
    default: return to_string(a, v, from);
    }
}
