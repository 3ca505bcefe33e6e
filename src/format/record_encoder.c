/* record_encoder.c - A row to a record: which payloads it has, and the window after its key. */
#include <stdlib.h>

#include "base/scan.h"
#include "format/counted_time.h"
#include "format/record_bytes.h"
#include "format/record_codec.h"

/* Encodes the key, or the value. */
typedef struct payload_encoder {
    payload_shape shape;
    size_t *indexes;        /* Each field's place in the schema. */
    value **columns;        /* Each field's column in the batch at hand. */
    payload_writer *writer; /* NULL if no record has this payload. */
    size_t counted_field;   /* A TIMESTAMP that is written in another unit, or NO_FIELD. */
} payload_encoder;

struct record_encoder {
    arena arena;
    const schema *schema;
    bool is_keyed_by_window;
    payload_encoder key, value;
    buffer bytes; /* The payload that is being written. */
};

void window_append_suffix(buffer *key, window_kind kind, int64_t start_ms, int64_t end_ms) {
    if (kind == WINDOW_SESSION) kafka_append_value(key, value_bigint(end_ms));
    kafka_append_value(key, value_bigint(start_ms));
}

oriel_status payload_copy(const buffer *bytes, arena *a, slice *out, oriel_error *err) {
    TRY(buffer_check(bytes, err));
    *out = scan_padded_copy(a, buffer_slice(bytes));
    return out->data ? ORIEL_OK : fail_nomem(err);
}

static oriel_status payload_encoder_init(payload_encoder *p, const record_format *format,
                                         column_role role, arena *a, oriel_error *err) {
    const format_class *kind = PAYLOAD_OF(format, role)->format;
    TRY(payload_shape_of(format, role, a, &p->shape, &p->indexes, err));
    p->counted_field = counted_time_field(kind, &p->shape);
    if (p->counted_field != NO_FIELD &&
        p->shape.fields[p->counted_field].type->kind == TYPE_TIMESTAMP)
        TRY(counted_time_retype(&p->shape, p->counted_field, &counted_time_written_type, a,
                                &p->shape, err));
    else
        p->counted_field = NO_FIELD;
    bool is_empty_object = role == COLUMN_VALUE && kind->can_wrap;
    if (!kind->new_writer || (p->shape.field_count == 0 && !is_empty_object)) return ORIEL_OK;
    TRY(ALLOCATE(a, p->columns, p->shape.field_count, err));
    return kind->new_writer(&p->shape, a, &p->writer, err);
}

oriel_status record_encoder_new(const record_format *format, record_encoder **out,
                                oriel_error *err) {
    *out = NULL;
    record_encoder *e = calloc(1, sizeof *e);
    if (!e) return fail_nomem(err);
    e->schema = &format->schema;
    e->is_keyed_by_window = schema_is_keyed_by_window(e->schema);
    oriel_status status = payload_encoder_init(&e->key, format, COLUMN_KEY, &e->arena, err);
    if (status == ORIEL_OK)
        status = payload_encoder_init(&e->value, format, COLUMN_VALUE, &e->arena, err);
    if (status == ORIEL_OK)
        *out = e;
    else
        record_encoder_free(e);
    return status;
}

void record_encoder_free(record_encoder *encoder) {
    if (!encoder) return;
    buffer_release(&encoder->bytes);
    arena_release(&encoder->arena);
    free(encoder);
}

/* A bare NULL has no bytes. */
static bool has_payload(const payload_encoder *p, const batch *rows, size_t row) {
    if (!p->writer) return false;
    bool is_bare = p->shape.field_count == 1 && !p->shape.is_wrapped;
    return !is_bare || !value_is_null(rows->columns[p->indexes[0]][row]);
}

/* Writes the row as a batch of its own, in which the time is a count. */
static oriel_status write_with_counted_time(const payload_encoder *p, size_t row, buffer *out,
                                            oriel_error *err) {
    uint64_t words[64];
    arena a = arena_over(words, LENGTH(words));
    value count = counted_time_write(p->shape.counted.unit, p->columns[p->counted_field][row], &a);
    for (size_t i = 0; i < p->shape.field_count; i++) p->columns[i] += row;
    p->columns[p->counted_field] = &count;
    oriel_status status = arena_check(&a, err);
    if (status == ORIEL_OK) status = p->writer->write(p->writer, p->columns, 0, out, err);
    p->columns[p->counted_field] = NULL;
    arena_release(&a);
    return status;
}

static oriel_status write_payload(const payload_encoder *p, const batch *rows, size_t row,
                                  buffer *out, oriel_error *err) {
    for (size_t i = 0; i < p->shape.field_count; i++) p->columns[i] = rows->columns[p->indexes[i]];
    out->size = 0;
    if (UNLIKELY(p->counted_field != NO_FIELD)) return write_with_counted_time(p, row, out, err);
    return p->writer->write(p->writer, p->columns, row, out, err);
}

static void append_window(const schema *s, const batch *rows, size_t row, buffer *key) {
    value start = rows->columns[schema_pseudo(s, PSEUDO_WINDOWSTART)][row];
    value end = rows->columns[schema_pseudo(s, PSEUDO_WINDOWEND)][row];
    window_append_suffix(key, s->window, start.integer, end.integer);
}

static oriel_status encode_headers(value list, arena *a, record *out, oriel_error *err) {
    record_header *headers;
    TRY(ALLOCATE(a, headers, list.size, err));
    list = value_copy(a, list);
    TRY(arena_check(a, err));
    for (size_t i = 0; i < list.size; i++) {
        const value *pair = list.items[i].items;
        headers[i] = (record_header){value_slice_or_none(pair[0]), value_slice_or_none(pair[1])};
    }
    out->headers = headers;
    out->header_count = list.size;
    return ORIEL_OK;
}

oriel_status record_encode(record_encoder *encoder, const batch *rows, size_t row, arena *a,
                           record *out, oriel_error *err) {
    buffer *bytes = &encoder->bytes;
    *out = (record){.time_ms = rows->times_ms[row]};
    bytes->size = 0;
    if (!(rows->flags[row] & ROW_NO_KEY) &&
        (encoder->is_keyed_by_window || has_payload(&encoder->key, rows, row))) {
        if (!encoder->is_keyed_by_window) TRY(write_payload(&encoder->key, rows, row, bytes, err));
        if (encoder->schema->window != WINDOW_NONE)
            append_window(encoder->schema, rows, row, bytes);
        TRY(payload_copy(bytes, a, &out->key, err));
    }
    if (UNLIKELY(!encoder->value.writer) && !(rows->flags[row] & ROW_DELETED))
        TRY(format_check_writable(encoder->value.shape.format, err));
    if (!(rows->flags[row] & ROW_DELETED) && has_payload(&encoder->value, rows, row)) {
        TRY(write_payload(&encoder->value, rows, row, bytes, err));
        TRY(payload_copy(bytes, a, &out->value, err));
    }
    bool has_headers = rows->headers && rows->headers[row].size > 0;
    return has_headers ? encode_headers(rows->headers[row], a, out, err) : ORIEL_OK;
}
