/* proto_values.h - The second half of reading a message: SQL values of the fields that a finder has
 * seen. Strings point into the message, the rest lives in `a`, and a failure is an error value. */
#pragma once

#include "format/protobuf/proto_finder.h"

value proto_read_field(const field_finder *finder, const field_binding *f, arena *a);
/* Both halves, of a message that is a STRUCT. */
value proto_read_struct(const message_binding *m, slice bytes, arena *a);
/* The error for what finder_pass has found wrong. */
value proto_malformed(const proto_message *m, const char *problem, arena *a);

/* What is not UTF-8 is repaired. */
value proto_read_string(slice text, arena *a);
value proto_read_enum(const proto_enum *e, int32_t number, arena *a);
/* Gives a scalar a column's type, which binding has found that it can have. */
value proto_convert(value v, const sql_type *type, arena *a);

/* `type` is the field's own. It is apart so that a caller can make it a constant. */
static ALWAYS_INLINE value proto_read_scalar(const proto_field *f, proto_type type, wire_value v,
                                             arena *a) {
    switch (type) {
    case PROTO_STRING: return proto_read_string(wire_value_slice(v), a);
    case PROTO_BYTES: return value_text(TYPE_BYTES, wire_value_slice(v));
    case PROTO_DOUBLE: return value_double(double_from_bits(v.bits));
    case PROTO_FLOAT: return value_double(float_from_bits((uint32_t)v.bits));
    case PROTO_BOOL: return value_boolean(v.bits != 0);
    case PROTO_ENUM: return proto_read_enum(f->enumeration, (int32_t)v.bits, a);
    case PROTO_INT32:
    case PROTO_SFIXED32: return value_int((int32_t)v.bits);
    case PROTO_SINT32: return value_int((int32_t)zigzag_decode((uint32_t)v.bits));
    case PROTO_SINT64: return value_bigint(zigzag_decode(v.bits));
    case PROTO_UINT32: return value_bigint((uint32_t)v.bits);
    default: return value_bigint((int64_t)v.bits);
    }
}
