/* avro_output.c - Scalars to bytes, with the checks that a schema's narrower types need. */
#include "format/avro/avro_output.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "data/decimal.h"
#include "format/avro/avro_input.h"
#include "format/decimal_bytes.h"

bool avro_scalar_takes(const avro_type *t, type_kind kind) {
    switch (t->kind) {
    case AVRO_BOOLEAN: return kind == TYPE_BOOLEAN;
    case AVRO_INT:
    case AVRO_LONG: return kind_is_integer(kind) || kind_is_temporal(kind);
    case AVRO_FLOAT:
    case AVRO_DOUBLE: return kind == TYPE_DOUBLE;
    case AVRO_BYTES:
    case AVRO_FIXED: return kind == (t->meaning == TYPE_DECIMAL ? TYPE_DECIMAL : TYPE_BYTES);
    case AVRO_STRING:
    case AVRO_ENUM: return kind == TYPE_STRING;
    default: return false;
    }
}

static void put_little_endian(buffer *out, uint64_t bits, size_t size) {
    bits = AS_LITTLE_ENDIAN(64, bits);
    buffer_append(out, (slice){(const char *)&bits, size});
}

static void put_float(buffer *out, float real) {
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    put_little_endian(out, bits, sizeof bits);
}

static oriel_status put_integer(buffer *out, const avro_type *t, value v, oriel_error *err) {
    int64_t integer;
    if (__builtin_mul_overflow(v.integer, v.kind == t->meaning ? t->units_per_ms : 1, &integer) ||
        (t->kind == AVRO_INT && (integer < INT32_MIN || integer > INT32_MAX)))
        return fail(err, ORIEL_BAD_DATA, "%" PRId64 " is out of range for its %s", v.integer,
                    t->name);
    avro_put_long(out, integer);
    return ORIEL_OK;
}

static oriel_status put_unscaled(buffer *out, const avro_type *t, value d, oriel_error *err) {
    if (value_is_error(d)) return fail(err, ORIEL_BAD_DATA, "%s", d.bytes);
    size_t size = decimal_byte_count(d);
    if (t->kind == AVRO_BYTES)
        avro_put_long(out, (int64_t)size);
    else if (size > t->size)
        return fail(err, ORIEL_BAD_DATA, "the decimal needs more than the %zu bytes of %s", t->size,
                    t->name);
    decimal_append_bytes(out, d, MAX(size, t->size));
    return ORIEL_OK;
}

static oriel_status put_decimal(buffer *out, const avro_type *t, value d, oriel_error *err) {
    uint64_t words[32];
    arena a = arena_over(words, LENGTH(words));
    sql_type type = {.kind = TYPE_DECIMAL, .precision = t->precision, .scale = t->scale};
    oriel_status status = put_unscaled(out, t, decimal_fit(&a, d, &type, ROUND_NEVER), err);
    if (a.exhausted) status = fail_nomem(err);
    arena_release(&a);
    return status;
}

static oriel_status put_fixed(buffer *out, const avro_type *t, slice bytes, oriel_error *err) {
    if (bytes.size != t->size)
        return fail(err, ORIEL_BAD_DATA, "%s has %zu bytes, not %zu", t->name, t->size, bytes.size);
    buffer_append(out, bytes);
    return ORIEL_OK;
}

static oriel_status put_symbol(buffer *out, const avro_type *t, slice symbol, oriel_error *err) {
    int index = avro_find_symbol(t, symbol);
    if (index < 0)
        return fail(err, ORIEL_BAD_DATA, "'%.*s' is not a symbol of %s",
                    SLICE_ARGS(text_excerpt(symbol)), t->name);
    avro_put_long(out, index);
    return ORIEL_OK;
}

oriel_status avro_put_scalar(buffer *out, const avro_type *t, value v, oriel_error *err) {
    if (v.kind == TYPE_DECIMAL) return put_decimal(out, t, v, err);
    switch (t->kind) {
    case AVRO_INT:
    case AVRO_LONG: return put_integer(out, t, v, err);
    case AVRO_FIXED: return put_fixed(out, t, value_slice(v), err);
    case AVRO_ENUM: return put_symbol(out, t, value_slice(v), err);
    case AVRO_BOOLEAN: buffer_append_char(out, (char)v.integer); break;
    case AVRO_FLOAT: put_float(out, (float)v.real); break;
    case AVRO_DOUBLE: /* One NaN, so that equal keys have equal bytes. */
        put_little_endian(out, double_to_bits(isnan(v.real) ? NAN : v.real), sizeof(double));
        break;
    default: avro_put_bytes(out, value_slice(v));
    }
    return ORIEL_OK;
}

void avro_finish_payload(buffer *out, size_t start, const avro_type *root) {
    if (!avro_is_raw(root) || out->exhausted) return;
    avro_input in = avro_input_of(slice_skip(buffer_slice(out), start), NULL);
    slice bytes = avro_take_bytes(&in);
    memmove(out->data + start, bytes.data, bytes.size);
    out->size = start + bytes.size;
}
