/* avro_input.c - Scalars, the blocks of collections, and skipping. */
#include "format/avro/avro_input.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "format/decimal_bytes.h"

value avro_fail(avro_input *in, value error) {
    if (!in->problem) in->problem = error.bytes;
    in->at = in->end;
    return VALUE_NULL;
}

value avro_fail_truncated(avro_input *in) {
    return avro_fail(in, value_error("the data ends too soon"));
}

value avro_fail_number(avro_input *in, const char *what, int64_t number) {
    return in->problem ? VALUE_NULL
                       : avro_fail(in, value_errorf(in->arena, "%s %" PRId64, what, number));
}

static value checked(avro_input *in, value v) {
    return value_is_error(v) ? avro_fail(in, v) : v;
}

value avro_string_of(avro_input *in, slice text) {
    if (text_is_ascii(text) || utf8_is_valid(text)) return value_string(text);
    buffer repaired = buffer_in(in->arena);
    utf8_append_repaired(&repaired, text);
    return checked(in, value_from_buffer(TYPE_STRING, &repaired));
}

value avro_value_of_bytes(avro_input *in, const avro_type *t, slice bytes) {
    if (t->meaning != TYPE_DECIMAL) return value_text(TYPE_BYTES, bytes);
    return checked(in, decimal_from_bytes(in->arena, bytes, t->scale));
}

static value take_float(avro_input *in) {
    slice bytes = avro_take_fixed(in, sizeof(float));
    uint32_t bits = bytes.size ? load_le32(bytes.data) : 0;
    float real;
    memcpy(&real, &bits, sizeof real);
    return value_double(real);
}

static value take_boolean(avro_input *in) {
    slice byte = avro_take_fixed(in, 1);
    return value_boolean(byte.size && byte.data[0] == 1);
}

static value take_symbol(avro_input *in, const avro_type *t) {
    size_t index = avro_take_index(in, t->member_count);
    return in->problem ? VALUE_NULL : value_string(slice_of(t->members[index].name));
}

value avro_take_scalar(avro_input *in, const avro_type *t) {
    switch (t->kind) {
    case AVRO_BOOLEAN: return take_boolean(in);
    case AVRO_INT: return value_integer(TYPE_INT, avro_take_int(in));
    case AVRO_LONG: return value_bigint(avro_take_long(in));
    case AVRO_FLOAT: return take_float(in);
    case AVRO_DOUBLE: return value_double(avro_take_double(in));
    case AVRO_BYTES: return avro_value_of_bytes(in, t, avro_take_bytes(in));
    case AVRO_STRING: return avro_string_of(in, avro_take_bytes(in));
    case AVRO_FIXED: return avro_value_of_bytes(in, t, avro_take_fixed(in, t->size));
    case AVRO_ENUM: return take_symbol(in, t);
    default: return VALUE_NULL;
    }
}

const avro_type *avro_take_branch(avro_input *in, const avro_type *t) {
    size_t index = avro_take_index(in, t->member_count);
    return in->problem ? avro_plain_type(AVRO_NULL) : t->members[index].type;
}

size_t avro_take_count(avro_input *in, const avro_type *t) {
    int64_t stated = avro_take_long(in);
    if (stated < 0) avro_take_long(in); /* The block's size in bytes. */
    uint64_t count = stated < 0 ? -(uint64_t)stated : (uint64_t)stated;
    if (t->kind == AVRO_ARRAY && t->item->is_empty) {
        if (count > AVRO_MAX_EMPTY_ITEMS - in->empty_items)
            avro_fail_number(in, "the items that take no bytes number more than",
                             AVRO_MAX_EMPTY_ITEMS);
        in->empty_items += count;
    } else if (count > avro_bytes_left(in)) {
        avro_fail_number(in, "the data is too short for a count of", stated);
    }
    return in->problem ? 0 : count;
}

bool avro_descend(avro_input *in) {
    if (++in->depth > AVRO_MAX_DEPTH)
        avro_fail_number(in, "the data is nested deeper than", AVRO_MAX_DEPTH);
    return !in->problem;
}

static void skip_items(avro_input *in, const avro_type *t) {
    for (size_t count; (count = avro_take_count(in, t)) > 0;) {
        for (size_t i = 0; i < count && !in->problem; i++) {
            if (t->kind == AVRO_MAP) avro_take_bytes(in);
            avro_skip(in, t->item);
        }
    }
}

static void skip_nested(avro_input *in, const avro_type *t) {
    if (avro_descend(in) && t->kind != AVRO_RECORD) skip_items(in, t);
    for (size_t i = 0; i < t->member_count && !in->problem; i++) avro_skip(in, t->members[i].type);
    in->depth--;
}

void avro_skip(avro_input *in, const avro_type *t) {
    if (t->kind == AVRO_UNION) t = avro_take_branch(in, t);
    switch (t->kind) {
    case AVRO_BOOLEAN: avro_take_fixed(in, 1); break;
    case AVRO_INT: avro_take_int(in); break;
    case AVRO_LONG: avro_take_long(in); break;
    case AVRO_FLOAT: avro_take_fixed(in, sizeof(float)); break;
    case AVRO_DOUBLE: avro_take_fixed(in, sizeof(double)); break;
    case AVRO_BYTES:
    case AVRO_STRING: avro_take_bytes(in); break;
    case AVRO_FIXED: avro_take_fixed(in, t->size); break;
    case AVRO_ENUM: avro_take_index(in, t->member_count); break;
    default:
        if (!t->is_empty) skip_nested(in, t);
    }
}
