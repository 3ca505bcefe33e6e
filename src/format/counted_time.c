/* counted_time.c - Between the text of a number of time units and the value of its column. */
#include "format/counted_time.h"

#include "base/number.h"
#include "data/decimal.h"
#include "format/coerce.h"
#include "format/field_text.h"

/* Nanoseconds add six digits to the nineteen of a TIMESTAMP, and seconds have three decimals. */
const sql_type counted_time_written_type = {.kind = TYPE_DECIMAL, .precision = 28, .scale = 3};

static bool spoils(type_kind kind, time_unit unit) {
    switch (kind) {
    case TYPE_INT:
    case TYPE_BIGINT: return unit == TIME_UNIT_SECONDS;
    case TYPE_TIMESTAMP: return unit != TIME_UNIT_MILLISECONDS;
    default: return kind == TYPE_DOUBLE;
    }
}

size_t counted_time_field(const format_class *format, const payload_shape *shape) {
    if (!shape->counted.column || !format->is_text) return NO_FIELD;
    for (size_t i = 0; i < shape->field_count; i++)
        if (strcmp(shape->fields[i].name, shape->counted.column) == 0 &&
            spoils(shape->fields[i].type->kind, shape->counted.unit))
            return i;
    return NO_FIELD;
}

oriel_status counted_time_retype(const payload_shape *shape, size_t index, const sql_type *type,
                                 arena *a, payload_shape *out, oriel_error *err) {
    field *fields;
    TRY(ALLOCATE(a, fields, shape->field_count, err));
    memcpy(fields, shape->fields, shape->field_count * sizeof *fields);
    fields[index].type = type;
    *out = *shape;
    out->fields = fields;
    return ORIEL_OK;
}

static value read_timestamp(arena *a, time_unit unit, slice text, const sql_type *type) {
    int64_t ms;
    numeral number;
    if (time_unit_text_to_ms(unit, text, &ms)) return value_integer(TYPE_TIMESTAMP, ms);
    if (!parse_numeral(text, &number))
        return coerce_text((coercion){.arena = a, .is_line = true}, text, type);
    return value_error("the number is out of the range of a TIMESTAMP");
}

static value read_count(arena *a, time_unit unit, slice text, const sql_type *type) {
    if (type->kind == TYPE_TIMESTAMP) return read_timestamp(a, unit, text, type);
    int64_t whole;
    bool is_whole =
        type->kind != TYPE_DOUBLE &&
        (parse_int64(text, &whole) || time_unit_text_to_ms(TIME_UNIT_MILLISECONDS, text, &whole));
    if (is_whole && (type->kind == TYPE_BIGINT || whole == (int32_t)whole))
        return value_integer(type->kind, whole);
    return coerce_text((coercion){.arena = a}, text, type);
}

static value with_decimal_point(arena *a, value text) {
    buffer plain = buffer_in(a);
    bool is_number =
        field_respell_number(value_slice(text), MARK_COMMA, false, &plain) == NUMBER_READ;
    return is_number && !plain.exhausted ? value_string(buffer_slice(&plain)) : text;
}

void counted_time_read(const payload_shape *shape, size_t index, value *texts, value *column,
                       payload_batch *b) {
    const field *f = &shape->fields[index];
    FOR_EACH_ROW (b, row) {
        if (b->problems[row] || value_is_null(texts[row])) continue;
        if (shape->dialect.mark == MARK_COMMA)
            texts[row] = with_decimal_point(b->scratch, texts[row]);
        value v = read_count(b->scratch, shape->counted.unit, value_slice(texts[row]), f->type);
        if (value_is_error(v))
            payload_reject(b, row, coerce_blame_column(b->scratch, f->name, v));
        else if (column)
            column[row] = v;
    }
}

value counted_time_write(time_unit unit, value timestamp, arena *a) {
    if (value_is_null(timestamp)) return timestamp;
    buffer text = buffer_in(a);
    time_unit_append(&text, unit, timestamp.integer);
    return decimal_parse(a, buffer_slice(&text));
}
