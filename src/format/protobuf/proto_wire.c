/* proto_wire.c - The parts of Protobuf's encoding that are too rare or too long to inline. */
#include "format/protobuf/proto_wire.h"

proto_cursor proto_take_group(proto_cursor c, uint32_t tag, uint64_t *size) {
    uint32_t open[PROTO_MAX_DEPTH] = {tag_number(tag)};
    const char *start = c.at;
    for (size_t depth = 1; depth > 0;) {
        *size = (uint64_t)(c.at - start);
        if (!proto_take_tag(&c, &tag)) break;
        wire_value skipped;
        if (tag_wire_type(tag) == WIRE_GROUP_END) {
            if (tag_number(tag) != open[--depth])
                proto_give_up(&c, "a group ends with another's number");
        } else if (tag_wire_type(tag) != WIRE_GROUP_START) {
            proto_take_value(&c, tag, &skipped);
        } else if (depth < PROTO_MAX_DEPTH) {
            open[depth++] = tag_number(tag);
        } else {
            proto_give_up(&c, "its groups are nested too deeply");
        }
        if (c.problem) break;
    }
    return c;
}

void proto_put_number(buffer *out, wire_type type, uint64_t bits) {
    if (type == WIRE_VARINT) {
        wire_put_unsigned(out, bits);
        return;
    }
    uint64_t bytes = AS_LITTLE_ENDIAN(64, bits);
    size_t size = type == WIRE_FIXED64 ? sizeof(uint64_t) : sizeof(uint32_t);
    buffer_append(out, (slice){(const char *)&bytes, size});
}

/* One byte is kept for the size, and the contents move up if it needs more. */
size_t proto_open_sized(buffer *out, uint32_t number) {
    wire_put_unsigned(out, tag_of(number, WIRE_SIZED));
    buffer_append_char(out, 0);
    return out->size;
}

void proto_close_sized(buffer *out, size_t opened) {
    size_t size = out->size - opened, extra = 0;
    for (size_t rest = size >> 7; rest; rest >>= 7) extra++;
    if (!buffer_reserve(out, extra) || out->exhausted) return;
    char *at = out->data + opened - 1;
    if (extra) memmove(at + 1 + extra, at + 1, size);
    out->size += extra;
    for (; size >= 0x80; size >>= 7) *at++ = (char)(size | 0x80);
    *at = (char)size;
}
