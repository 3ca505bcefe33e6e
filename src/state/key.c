/* key.c - The encoding of keys. Each value is a tag byte, then:
 *
 *     integer kinds, small DECIMAL   8 bytes, big-endian, with the sign bit flipped
 *     DOUBLE                         its 8 bytes, likewise, and all flipped if it is negative
 *     large DECIMAL                  a count of limbs, then the limbs, 8 bytes each
 *     STRING, BYTES                  the bytes, with 00 as 00 01, then 00 00
 *     ARRAY, STRUCT                  a count of items in 8 bytes, then the items */
#include "state/key.h"

#include <math.h>

#include "base/hash.h"
#include "base/wire.h"
#include "data/decimal.h"

typedef enum key_tag { TAG_NULL, TAG_LARGE_NEGATIVE, TAG_VALUE, TAG_LARGE_POSITIVE } key_tag;

#define SIGN_BIT (UINT64_C(1) << 63)

static void append_escaped(buffer *out, slice text) {
    char *end = buffer_reserve(out, 2 * text.size + 2);
    if (!end) return;
    for (size_t i = 0; i < text.size; i++) {
        *end++ = text.data[i];
        if (text.data[i] == 0) *end++ = 1;
    }
    end[0] = end[1] = 0;
    out->size = (size_t)(end + 2 - out->data);
}

static key_tag tag_of(value v) {
    if (value_is_null(v)) return TAG_NULL;
    if (v.kind != TYPE_DECIMAL || v.size == 0) return TAG_VALUE;
    return v.is_negative ? TAG_LARGE_NEGATIVE : TAG_LARGE_POSITIVE;
}

/* Only the digits are encoded, and GREATEST or LEAST can give a smaller scale than the type's. */
static value at_full_scale(buffer *out, value d, const sql_type *type) {
    sql_type widest = *type;
    widest.precision = DECIMAL_MAX_PRECISION;
    d = decimal_fit(out->arena, d, &widest, ROUND_NEVER);
    if (!value_is_error(d)) return d;
    out->exhausted = true;
    return VALUE_NULL;
}

static void append_value(buffer *out, value v, const sql_type *type) {
    if (v.kind == TYPE_DECIMAL && v.scale < type->scale) v = at_full_scale(out, v, type);
    key_tag tag = tag_of(v);
    buffer_append_char(out, (char)tag);
    if (tag == TAG_NULL) return;
    if (tag != TAG_VALUE) {
        wire_put_word(out, v.size);
        for (size_t i = 0; i < v.size; i++) wire_put_word(out, v.limbs[i]);
    } else if (kind_is_nested(v.kind)) {
        wire_put_word(out, v.size);
        for (size_t i = 0; i < v.size; i++)
            append_value(out, v.items[i], type->item ? type->item : type->fields[i].type);
    } else if (v.kind == TYPE_STRING || v.kind == TYPE_BYTES) {
        append_escaped(out, value_slice(v));
    } else if (v.kind == TYPE_DOUBLE) {
        uint64_t bits = double_to_bits(isnan(v.real) ? NAN : v.real);
        wire_put_word(out, bits & SIGN_BIT ? ~bits : bits ^ SIGN_BIT);
    } else {
        wire_put_word(out, (uint64_t)v.integer ^ SIGN_BIT);
    }
}

static oriel_status encode_all(const column_list *columns, const batch *rows, arena *a,
                               hashed_key *keys, oriel_error *err) {
    buffer all = buffer_in(a);
    buffer_reserve(&all, rows->row_count * columns->count * sizeof(value));
    FOR_EACH_ROW (rows, row) {
        size_t start = all.size;
        for (size_t i = 0; i < columns->count; i++)
            append_value(&all, rows->columns[columns->indexes[i]][row], columns->types[i]);
        keys[row].bytes.size = all.size - start;
    }
    TRY(buffer_check(&all, err));
    const char *next = all.data;
    FOR_EACH_ROW (rows, row) {
        keys[row].bytes.data = next;
        next += keys[row].bytes.size;
    }
    return ORIEL_OK;
}

hashed_key key_hashed(slice bytes, uint64_t seed) {
    return (hashed_key){bytes, (uint32_t)hash_bytes(bytes, seed)};
}

FLATTEN oriel_status keys_encode(const column_list *columns, const batch *rows, uint64_t seed,
                                 arena *a, hashed_key **out, oriel_error *err) {
    hashed_key *keys = *out = ARENA_ARRAY(a, hashed_key, rows->size);
    if (!keys) return fail_nomem(err);
    if (key_is_bare(columns)) {
        const value *strings = rows->columns[columns->indexes[0]];
        FOR_EACH_ROW (rows, row) {
            slice bytes = value_is_null(strings[row]) ? slice_of("") : value_slice(strings[row]);
            keys[row] = key_hashed(bytes, seed);
        }
        return ORIEL_OK;
    }
    TRY(encode_all(columns, rows, a, keys, err));
    FOR_EACH_ROW (rows, row) keys[row] = key_hashed(keys[row].bytes, seed);
    return ORIEL_OK;
}

oriel_status key_encode_value(value v, const sql_type *type, uint64_t seed, arena *a,
                              hashed_key *out, oriel_error *err) {
    column_list columns = {&(size_t){0}, &type, 1};
    batch row = {.size = 1, .rows = &(uint32_t){0}, .row_count = 1, .columns = &(value *){&v}};
    hashed_key *keys;
    TRY(keys_encode(&columns, &row, seed, a, &keys, err));
    *out = keys[0];
    return ORIEL_OK;
}

static value reject(wire_reader *in) {
    wire_reject(in);
    return VALUE_NULL;
}

static value read_escaped(wire_reader *in, type_kind kind, arena *a) {
    buffer text = buffer_in(a);
    while (in->rest.size >= 2) {
        char byte = in->rest.data[0], next = in->rest.data[1];
        in->rest = slice_skip(in->rest, byte == 0 ? 2 : 1);
        if (byte == 0 && next == 0) return value_text(kind, buffer_slice(&text));
        buffer_append_char(&text, byte);
    }
    return reject(in);
}

static value read_large_decimal(wire_reader *in, key_tag tag, arena *a) {
    uint64_t count = wire_take_word(in);
    if (count == 0 || count > DECIMAL_MOST_LIMBS) return reject(in);
    uint64_t *limbs = ARENA_ARRAY(a, uint64_t, count);
    if (!limbs) return VALUE_NULL;
    for (size_t i = 0; i < count; i++) limbs[i] = wire_take_word(in);
    if (limbs[count - 1] == 0) return reject(in);
    return (value){.limbs = limbs,
                   .size = (uint32_t)count,
                   .is_negative = tag == TAG_LARGE_NEGATIVE,
                   .kind = TYPE_DECIMAL};
}

static value read_value(wire_reader *in, const sql_type *type, arena *a);

static value read_items(wire_reader *in, const sql_type *type, arena *a) {
    uint64_t count = wire_take_word(in);
    if (count > in->rest.size || (!type->item && count != type->field_count)) return reject(in);
    value *items = ARENA_ARRAY(a, value, count);
    for (size_t i = 0; items && i < count; i++)
        items[i] = read_value(in, type->item ? type->item : type->fields[i].type, a);
    return value_nested(type->kind, items, count);
}

static value read_value(wire_reader *in, const sql_type *type, arena *a) {
    if (a->exhausted) return VALUE_NULL;
    if (in->rest.size == 0) return reject(in);
    key_tag tag = (key_tag)in->rest.data[0];
    in->rest = slice_skip(in->rest, 1);
    if (tag == TAG_NULL) return VALUE_NULL;
    if (tag != TAG_VALUE && type->kind != TYPE_DECIMAL) return reject(in);
    if (kind_is_nested(type->kind)) return read_items(in, type, a);
    if (type->kind == TYPE_STRING || type->kind == TYPE_BYTES)
        return read_escaped(in, type->kind, a);
    if (type->kind == TYPE_DOUBLE) {
        uint64_t bits = wire_take_word(in);
        return value_double(double_from_bits(bits & SIGN_BIT ? bits ^ SIGN_BIT : ~bits));
    }
    value v = tag == TAG_VALUE ? value_integer(type->kind, (int64_t)(wire_take_word(in) ^ SIGN_BIT))
                               : read_large_decimal(in, tag, a);
    v.scale = (int16_t)type->scale;
    return v;
}

oriel_status key_decode_encoded(const column_list *columns, slice bytes, arena *a, value *out,
                                oriel_error *err) {
    wire_reader in = {.rest = bytes};
    for (size_t i = 0; i < columns->count; i++) out[i] = read_value(&in, columns->types[i], a);
    return UNLIKELY(in.is_damaged) ? wire_fail_damaged(err) : ORIEL_OK;
}
