/* kafka_reader.c - The KAFKA format: one bare value. On a topic a number is big-endian binary; in
 * a file it is text, since a line could not hold its bytes. */
#include "base/bytes.h"
#include "format/coerce.h"
#include "format/format_class.h"

typedef struct kafka_reader {
    payload_reader base;
    const payload_shape *shape;
} kafka_reader;

static value read_binary_number(arena *a, slice bytes, type_kind kind) {
    size_t size = kind == TYPE_INT ? sizeof(int32_t) : sizeof(int64_t);
    if (bytes.size != size)
        return value_errorf(a, "a KAFKA %s has %zu bytes, but this has %zu", kind_name(kind), size,
                            bytes.size);
    if (kind == TYPE_DOUBLE) return value_double(double_from_bits(load_be64(bytes.data)));
    return value_wrapped(kind, kind == TYPE_INT ? load_be32(bytes.data) : load_be64(bytes.data));
}

static value read_payload(coercion how, slice payload, const sql_type *type) {
    if (how.is_line && slice_ends_with(payload, "\r")) payload.size--;
    if (type->kind == TYPE_BYTES) return value_text(TYPE_BYTES, payload);
    if (type->kind == TYPE_STRING || how.is_line) return coerce_text(how, payload, type);
    return read_binary_number(how.arena, payload, type->kind);
}

static void read_payloads(payload_reader *base, payload_batch *b) {
    const payload_shape *shape = CONTAINER_OF(base, kafka_reader, base)->shape;
    const field *only = &shape->fields[0];
    coercion how = coercion_for(shape, b->scratch);
    FOR_EACH_ROW (b, row) {
        value v = read_payload(how, b->payloads[row], only->type);
        if (value_is_error(v))
            payload_reject(b, row, coerce_blame_column(b->scratch, only->name, v));
        else if (b->columns[0])
            b->columns[0][row] = v;
    }
}

oriel_status kafka_new_reader(const payload_shape *shape, UNUSED const bool *wanted,
                              UNUSED cpu_features cpu, arena *a, payload_reader **out,
                              oriel_error *err) {
    kafka_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    *r = (kafka_reader){.base.read = read_payloads, .shape = shape};
    *out = &r->base;
    return ORIEL_OK;
}
