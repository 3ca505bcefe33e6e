/* kafka_writer.c - Writing KAFKA payloads: one column, as Kafka's own serializers lay it out. */
#include <math.h>

#include "base/bytes.h"
#include "format/format_class.h"
#include "format/record_bytes.h"

/* Java writes every NaN with these bits, so equal keys have equal bytes. */
#define CANONICAL_NAN_BITS UINT64_C(0x7FF8000000000000)

static void append_big_endian(buffer *out, uint64_t bits, size_t size) {
    char bytes[sizeof bits];
    store_be64(bytes, bits);
    buffer_append(out, (slice){bytes + sizeof bytes - size, size});
}

void kafka_append_value(buffer *out, value v) {
    switch (v.kind) {
    case TYPE_INT: append_big_endian(out, (uint64_t)v.integer, sizeof(int32_t)); break;
    case TYPE_BIGINT: append_big_endian(out, (uint64_t)v.integer, sizeof(int64_t)); break;
    case TYPE_DOUBLE:
        append_big_endian(out, isnan(v.real) ? CANONICAL_NAN_BITS : double_to_bits(v.real),
                          sizeof(double));
        break;
    case TYPE_STRING:
    case TYPE_BYTES: buffer_append(out, value_slice(v)); break;
    default: break;
    }
}

static oriel_status write_payload(UNUSED const payload_writer *writer, value *const *columns,
                                  size_t row, buffer *out, UNUSED oriel_error *err) {
    kafka_append_value(out, columns[0][row]);
    return ORIEL_OK;
}

oriel_status kafka_new_writer(UNUSED const payload_shape *shape, arena *a, payload_writer **out,
                              oriel_error *err) {
    TRY(ALLOCATE(a, *out, 1, err));
    (*out)->write = write_payload;
    return ORIEL_OK;
}
