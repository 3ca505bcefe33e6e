/* proto_logical.c - The messages that stand for TIMESTAMP, DATE, TIME and DECIMAL. */
#include "base/calendar.h"
#include "data/bignum.h"
#include "data/decimal.h"
#include "format/decimal_bytes.h"
#include "format/protobuf/proto_mapping.h"

enum { NANOS_PER_MS = 1000000 };

static const sql_type int_type = {.kind = TYPE_INT}, bigint_type = {.kind = TYPE_BIGINT},
                      bytes_type = {.kind = TYPE_BYTES};

static value join_timestamp(const value *parts, UNUSED arena *a) {
    int64_t ms = 0;
    if (__builtin_mul_overflow(parts[0].integer, MS_PER_SECOND, &ms) ||
        __builtin_add_overflow(ms, parts[1].integer / NANOS_PER_MS, &ms))
        return value_error("the Timestamp is out of range");
    return value_integer(TYPE_TIMESTAMP, ms);
}

static void split_timestamp(value whole, value *parts, UNUSED buffer *bytes) {
    parts[0] = value_bigint(floor_div(whole.integer, MS_PER_SECOND));
    parts[1] = value_bigint(floor_mod(whole.integer, MS_PER_SECOND) * NANOS_PER_MS);
}

static value join_date(const value *parts, arena *a) {
    civil_date date = {parts[0].integer, (int)parts[1].integer, (int)parts[2].integer};
    bool is_day = date.month >= 1 && date.month <= 12 && date.day >= 1 &&
                  date.day <= days_in_month(date.year, date.month);
    int64_t days = is_day ? days_from_civil(date) : INT64_MAX;
    if (days >= INT32_MIN && days <= INT32_MAX) return value_integer(TYPE_DATE, days);
    return value_errorf(a, "%d-%02d-%02d is not a date", (int)date.year, date.month, date.day);
}

static void split_date(value whole, value *parts, UNUSED buffer *bytes) {
    civil_date date = civil_from_days(whole.integer);
    parts[0] = value_bigint(date.year);
    parts[1] = value_bigint(date.month);
    parts[2] = value_bigint(date.day);
}

static value join_time(const value *parts, UNUSED arena *a) {
    int64_t ms = parts[0].integer * MS_PER_HOUR + parts[1].integer * MS_PER_MINUTE +
                 parts[2].integer * MS_PER_SECOND + parts[3].integer / NANOS_PER_MS;
    if (ms < 0 || ms > MS_PER_DAY) return value_error("the TimeOfDay is not within a day");
    return value_integer(TYPE_TIME, ms);
}

static void split_time(value whole, value *parts, UNUSED buffer *bytes) {
    int64_t ms = whole.integer;
    parts[0] = value_bigint(ms / MS_PER_HOUR);
    parts[1] = value_bigint(ms % MS_PER_HOUR / MS_PER_MINUTE);
    parts[2] = value_bigint(ms % MS_PER_MINUTE / MS_PER_SECOND);
    parts[3] = value_bigint(ms % MS_PER_SECOND * NANOS_PER_MS);
}

/* The precision only says how many digits there are, so it is not needed. */
static value join_decimal(const value *parts, arena *a) {
    int64_t scale = parts[2].integer;
    if (scale < -DECIMAL_MAX_PRECISION || scale > DECIMAL_MAX_PRECISION)
        return value_error("the Decimal's scale is out of range");
    if (parts[0].size == 0) return decimal_of(0, 0);
    value unscaled = decimal_from_bytes(a, value_slice(parts[0]), (int)MAX(scale, 0));
    if (scale >= 0 || value_is_error(unscaled)) return unscaled;
    buffer text = buffer_in(a);
    decimal_append(&text, unscaled);
    buffer_printf(&text, "E%d", (int)-scale);
    return decimal_parse(a, buffer_slice(&text));
}

static NEVER_INLINE int count_digits(value decimal) {
    bignum unscaled;
    bignum_from_decimal(&unscaled, decimal);
    int count = bignum_digit_count(&unscaled);
    return MAX(count, 1);
}

static void split_decimal(value whole, value *parts, buffer *bytes) {
    decimal_append_bytes(bytes, whole, decimal_byte_count(whole));
    parts[0] = value_text(TYPE_BYTES, buffer_slice(bytes));
    parts[1] = value_bigint(count_digits(whole));
    parts[2] = value_bigint(whole.scale);
}

static const proto_logical logical_types[] = {
    {
        .kind = TYPE_DECIMAL,
        .full_name = "confluent.type.Decimal",
        .import = "confluent/type/decimal.proto",
        .parts = {{"value", &bytes_type}, {"precision", &bigint_type}, {"scale", &int_type}},
        .part_count = 3,
        .join = join_decimal,
        .split = split_decimal,
    },
    {
        .kind = TYPE_DATE,
        .full_name = "google.type.Date",
        .import = "google/type/date.proto",
        .parts = {{"year", &int_type}, {"month", &int_type}, {"day", &int_type}},
        .part_count = 3,
        .join = join_date,
        .split = split_date,
    },
    {
        .kind = TYPE_TIME,
        .full_name = "google.type.TimeOfDay",
        .import = "google/type/timeofday.proto",
        .parts = {{"hours", &int_type},
                  {"minutes", &int_type},
                  {"seconds", &int_type},
                  {"nanos", &int_type}},
        .part_count = 4,
        .join = join_time,
        .split = split_time,
    },
    {
        .kind = TYPE_TIMESTAMP,
        .full_name = "google.protobuf.Timestamp",
        .import = "google/protobuf/timestamp.proto",
        .parts = {{"seconds", &bigint_type}, {"nanos", &int_type}},
        .part_count = 2,
        .join = join_timestamp,
        .split = split_timestamp,
    },
};

const proto_logical *proto_logical_of_message(const proto_message *m) {
    for (size_t i = 0; i < LENGTH(logical_types); i++)
        if (strcmp(logical_types[i].full_name, m->full_name) == 0) return &logical_types[i];
    return NULL;
}

const proto_logical *proto_logical_of_kind(type_kind kind) {
    for (size_t i = 0; i < LENGTH(logical_types); i++)
        if (logical_types[i].kind == kind) return &logical_types[i];
    return NULL;
}
