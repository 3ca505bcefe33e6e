/* avro_logical.c - The table of logical types. */
#include "format/avro/avro_logical.h"

#include "base/number.h"

enum { UNSTATED_PRECISION = 64 };

static const logical_type logical_types[] = {
    {"decimal", "Decimal", AVRO_BYTES, TYPE_DECIMAL, 1},
    {"decimal", NULL, AVRO_FIXED, TYPE_DECIMAL, 1},
    {"date", "Date", AVRO_INT, TYPE_DATE, 1},
    {"time-millis", "Time", AVRO_INT, TYPE_TIME, 1},
    {"time-micros", NULL, AVRO_LONG, TYPE_TIME, 1000},
    {"timestamp-millis", "Timestamp", AVRO_LONG, TYPE_TIMESTAMP, 1},
    {"timestamp-micros", NULL, AVRO_LONG, TYPE_TIMESTAMP, 1000},
    {"timestamp-nanos", NULL, AVRO_LONG, TYPE_TIMESTAMP, 1000000},
    {"local-timestamp-micros", NULL, AVRO_LONG, TYPE_TIMESTAMP, 1000},
    {"local-timestamp-nanos", NULL, AVRO_LONG, TYPE_TIMESTAMP, 1000000},
};

const logical_type *logical_type_for(type_kind meaning) {
    const logical_type *found = logical_types;
    while (found->meaning != meaning) found++;
    return found;
}

int64_t json_integer_or(const json *object, const char *name, int64_t fallback) {
    const json *member = json_member(object, slice_of(name));
    bool is_scalar = member && (member->kind == JSON_NUMBER || member->kind == JSON_STRING);
    int64_t integer;
    return is_scalar && parse_int64(member->text, &integer) ? integer : fallback;
}

bool json_member_is(const json *object, const char *name, const char *text) {
    const json *member = json_member(object, slice_of(name));
    return member && member->kind == JSON_STRING && slice_equal(member->text, slice_of(text));
}

static bool is_stated(const logical_type *logical, const json *definition) {
    if (json_member_is(definition, "logicalType", logical->name)) return true;
    const json *name = json_member(definition, slice_of("connect.name"));
    return logical->connect_name && name && name->kind == JSON_STRING &&
           slice_starts_with(name->text, CONNECT_PACKAGE) &&
           slice_equal(slice_skip(name->text, strlen(CONNECT_PACKAGE)),
                       slice_of(logical->connect_name));
}

static bool read_digits(avro_type *t, const json *definition) {
    const json *parameters = json_member(definition, slice_of("connect.parameters"));
    int64_t precision =
        json_integer_or(parameters, "connect.decimal.precision", UNSTATED_PRECISION);
    precision = json_integer_or(definition, "precision", precision);
    int64_t scale = json_integer_or(definition, "scale", json_integer_or(parameters, "scale", 0));
    if (precision < 1 || precision > DECIMAL_MAX_PRECISION || scale < 0 || scale > precision)
        return false;
    t->precision = (int)precision;
    t->scale = (int)scale;
    return true;
}

void avro_read_meaning(avro_type *t, const json *definition) {
    for (size_t i = 0; i < LENGTH(logical_types); i++) {
        const logical_type *logical = &logical_types[i];
        if (logical->kind != t->kind || !is_stated(logical, definition)) continue;
        if (logical->meaning == TYPE_DECIMAL && !read_digits(t, definition)) return;
        t->meaning = logical->meaning;
        t->units_per_ms = logical->units_per_ms;
        return;
    }
}
