/* proto_wire.h - Protobuf's encoding, which needs no schema: a message is a run of fields, and a
 * field is a tag and a value. The tag holds the field's number and says where the value ends.
 *
 * Bytes that are read are padded like a payload, so a value is taken first and checked after. */
#pragma once

#include "base/scan.h"
#include "base/wire.h"

typedef enum wire_type {
    WIRE_VARINT,
    WIRE_FIXED64,
    WIRE_SIZED,
    WIRE_GROUP_START,
    WIRE_GROUP_END,
    WIRE_FIXED32,
} wire_type;

enum {
    PROTO_MAX_NUMBER = (1 << 29) - 1, /* Of a field. */
    PROTO_MAX_DEPTH = 100,            /* Of groups in data, and of whatever nests in a schema. */
};

static inline uint32_t tag_of(uint32_t number, wire_type type) {
    return number << 3 | type;
}

static inline uint32_t tag_number(uint32_t tag) {
    return tag >> 3;
}

static inline wire_type tag_wire_type(uint32_t tag) {
    return (wire_type)(tag & 7);
}

typedef struct wire_value {
    const char *start;
    uint64_t bits; /* A number; or the size of a string, a message or a group. */
} wire_value;

static inline slice wire_value_slice(wire_value v) {
    return (slice){v.start, (size_t)v.bits};
}

static inline int64_t zigzag_decode(uint64_t bits) {
    return (int64_t)(bits >> 1) ^ -(int64_t)(bits & 1);
}

static inline uint64_t zigzag_encode(int64_t number) {
    return number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
}

static inline uint32_t float_to_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* After a problem, `at` is at the end. So a caller reads while there is more, and checks once. */
typedef struct proto_cursor {
    const char *at, *end;
    const char *problem;
} proto_cursor;

static inline proto_cursor proto_cursor_on(slice bytes) {
    return (proto_cursor){bytes.data, bytes.data + bytes.size, NULL};
}

static inline bool proto_give_up(proto_cursor *c, const char *problem) {
    c->at = c->end;
    c->problem = problem;
    return false;
}

/* Squeezes the top bit out of each of eight bytes. */
static inline uint64_t varint_bits(uint64_t word) {
    word = (word & UINT64_C(0x007F007F007F007F)) | (word & UINT64_C(0x7F007F007F007F00)) >> 1;
    word = (word & UINT64_C(0x00003FFF00003FFF)) | (word & UINT64_C(0x3FFF00003FFF0000)) >> 2;
    return (word & UINT64_C(0x000000000FFFFFFF)) | (word & UINT64_C(0x0FFFFFFF00000000)) >> 4;
}

/* Returns the size of the varint at `at`, or 0 if it is too long to be one. */
static ALWAYS_INLINE size_t varint_read(const char *at, uint64_t *out) {
    uint64_t word = load_le64(at), last_bytes = ~word & EACH_BYTE(0x80);
    *out = varint_bits(word & (last_bytes ^ (last_bytes - 1)));
    if (LIKELY(last_bytes)) return word_first_mark(last_bytes) + 1;
    uint64_t ninth = (uint8_t)at[8], tenth = (uint8_t)at[9];
    *out |= (ninth & 0x7F) << 56;
    if (ninth < 0x80) return 9;
    *out |= tenth << 63;
    return tenth < 0x80 ? 10 : 0;
}

static ALWAYS_INLINE bool proto_skip(proto_cursor *c, uint64_t size) {
    if (UNLIKELY(size > (size_t)(c->end - c->at)))
        return proto_give_up(c, "it ends in the middle of a field");
    c->at += size;
    return true;
}

static ALWAYS_INLINE bool proto_take_varint(proto_cursor *c, uint64_t *out) {
    size_t size = varint_read(c->at, out);
    return LIKELY(size) ? proto_skip(c, size) : proto_give_up(c, "a number has over 10 bytes");
}

/* The same, for a varint that most often has one byte. */
static ALWAYS_INLINE bool proto_take_short_varint(proto_cursor *c, uint64_t *out) {
    *out = (uint8_t)*c->at;
    return LIKELY(*out < 0x80) ? proto_skip(c, 1) : proto_take_varint(c, out);
}

static ALWAYS_INLINE bool proto_take_tag(proto_cursor *c, uint32_t *tag) {
    uint64_t bits;
    if (!proto_take_short_varint(c, &bits)) return false;
    *tag = (uint32_t)bits;
    if (LIKELY(bits >= tag_of(1, 0) && bits <= UINT32_MAX)) return true;
    return proto_give_up(c, "a field's number is out of range");
}

/* Returns the cursor after the group that `tag` has started. */
proto_cursor proto_take_group(proto_cursor c, uint32_t tag, uint64_t *size);

/* Takes the value that follows `tag`. */
static ALWAYS_INLINE bool proto_take_value(proto_cursor *c, uint32_t tag, wire_value *out) {
    wire_type type = tag_wire_type(tag);
    if (type == WIRE_SIZED) {
        if (!proto_take_short_varint(c, &out->bits)) return false;
        out->start = c->at;
        return proto_skip(c, out->bits);
    }
    out->start = c->at;
    if (type == WIRE_VARINT) return proto_take_varint(c, &out->bits);
    if (type == WIRE_FIXED64 || type == WIRE_FIXED32) {
        out->bits = type == WIRE_FIXED64 ? load_le64(c->at) : load_le32(c->at);
        return proto_skip(c, type == WIRE_FIXED64 ? sizeof(uint64_t) : sizeof(uint32_t));
    }
    if (type != WIRE_GROUP_START) return proto_give_up(c, "a field has an invalid wire type");
    uint64_t size = 0;
    *c = proto_take_group(*c, tag, &size);
    out->bits = size;
    return !c->problem;
}

/* False at the end, and after a problem. */
static ALWAYS_INLINE bool proto_take_field(proto_cursor *c, uint32_t *tag, wire_value *out) {
    return c->at < c->end && proto_take_tag(c, tag) && proto_take_value(c, *tag, out);
}

/* Appends a number in one of the three wire types for numbers, without a tag. */
void proto_put_number(buffer *out, wire_type type, uint64_t bits);

/* What is appended between these two calls becomes the sized field of that number. */
size_t proto_open_sized(buffer *out, uint32_t number);
void proto_close_sized(buffer *out, size_t opened);
