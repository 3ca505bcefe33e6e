/* values.c - A value is taken only where nothing of it would be lost. */
#include "api/values.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "base/utf8.h"
#include "data/decimal.h"
#include "format/json_writer.h"

#define EXACT_DOUBLE_LIMIT (INT64_C(1) << 53)

static oriel_value text_as(oriel_type type, slice text) {
    return (oriel_value){.type = type, .bytes = bytes_export(text)};
}

oriel_value value_export(value v, const sql_type *type, arena *a) {
    buffer text = buffer_in(a);
    switch (v.kind) {
    case TYPE_NULL: return (oriel_value){.type = ORIEL_NULL, .bytes = {0}};
    case TYPE_BOOLEAN: return (oriel_value){.type = ORIEL_BOOLEAN, .integer = v.integer};
    case TYPE_DOUBLE: return (oriel_value){.type = ORIEL_DOUBLE, .real = v.real};
    case TYPE_STRING: return text_as(ORIEL_STRING, value_slice_or_none(v));
    case TYPE_BYTES: return text_as(ORIEL_BYTES, value_slice_or_none(v));
    case TYPE_DECIMAL: decimal_append(&text, v); return text_as(ORIEL_DECIMAL, buffer_slice(&text));
    case TYPE_ARRAY:
    case TYPE_MAP:
    case TYPE_STRUCT:
        json_append_value(&text, v, type, TIMES_AS_NUMBERS);
        return text_as(ORIEL_JSON, buffer_slice(&text));
    default: return (oriel_value){.type = ORIEL_INTEGER, .integer = v.integer};
    }
}

static value refuse_type(const oriel_value *given, const sql_type *type, arena *a) {
    static const char *const names[] = {"NULL",   "BOOLEAN", "INTEGER", "DOUBLE",
                                        "STRING", "BYTES",   "DECIMAL", "JSON"};
    if ((size_t)given->type >= LENGTH(names))
        return value_errorf(a, "%d is no oriel_type", (int)given->type);
    return value_errorf(a, "an ORIEL_%s cannot be %s", names[given->type], type_name(a, type));
}

static bool is_in_range(int64_t number, type_kind kind) {
    switch (kind) {
    case TYPE_INT:
    case TYPE_DATE: return number >= INT32_MIN && number <= INT32_MAX;
    case TYPE_TIME: return number >= 0 && number < MS_PER_DAY;
    case TYPE_DOUBLE: return number >= -EXACT_DOUBLE_LIMIT && number <= EXACT_DOUBLE_LIMIT;
    default: return true;
    }
}

static value import_whole_decimal(int64_t number, const sql_type *type, arena *a) {
    char digits[SCALAR_TEXT_BYTES];
    return decimal_parse_as(a, slice_between(digits, write_int64(digits, number)), type,
                            ROUND_NEVER);
}

static value import_integer(const oriel_value *given, const sql_type *type, arena *a) {
    int64_t number = given->integer;
    if (!is_in_range(number, type->kind))
        return value_errorf(a, "%" PRId64 " does not fit %s", number, type_name(a, type));
    if (kind_is_integer(type->kind) || kind_is_temporal(type->kind))
        return value_integer(type->kind, number);
    if (type->kind == TYPE_DOUBLE) return value_double((double)number);
    if (type->kind != TYPE_DECIMAL) return refuse_type(given, type, a);
    return import_whole_decimal(number, type, a);
}

static value import_text(const oriel_value *given, const sql_type *type, arena *a) {
    slice text = bytes_import(given->bytes);
    if (!bytes_are_sound(given->bytes)) return value_errorf(a, "it %s", bytes_fault(given->bytes));
    if (!text.data) return VALUE_NULL;
    if (given->type == ORIEL_DECIMAL)
        return type->kind == TYPE_DECIMAL ? decimal_parse_as(a, text, type, ROUND_NEVER)
                                          : refuse_type(given, type, a);
    if (type->kind == TYPE_BYTES) return value_text(TYPE_BYTES, text);
    if (type->kind != TYPE_STRING || given->type != ORIEL_STRING)
        return refuse_type(given, type, a);
    return utf8_is_valid(text) ? value_string(text) : value_error("it is not UTF-8");
}

value value_convert(const oriel_value *given, const sql_type *type, arena *a) {
    switch (given->type) {
    case ORIEL_NULL: return VALUE_NULL;
    case ORIEL_INTEGER: return import_integer(given, type, a);
    case ORIEL_STRING:
    case ORIEL_BYTES:
    case ORIEL_DECIMAL: return import_text(given, type, a);
    case ORIEL_BOOLEAN:
        if (type->kind == TYPE_BOOLEAN) return value_boolean(given->integer != 0);
        break;
    case ORIEL_DOUBLE:
        if (type->kind == TYPE_DOUBLE) return value_double(given->real);
        break;
    default: break;
    }
    return refuse_type(given, type, a);
}
