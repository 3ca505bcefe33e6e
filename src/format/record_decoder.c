/* record_decoder.c - Records to rows: the key less its window, then the value, then the headers. */
#include <stdlib.h>

#include "base/scan.h"
#include "format/coerce.h"
#include "format/decoding.h"
#include "format/record_codec.h"

/* The key, or the value. */
typedef struct record_part {
    payload_shape shape;
    payload_decoder decoder; /* Has no reader if the bytes mean nothing. */
} record_part;

struct record_decoder {
    arena arena;
    const schema *schema;
    bool *wanted;
    record_part key, value;
};

static oriel_status part_init(record_decoder *d, const record_format *format, column_role role,
                              cpu_features cpu, oriel_error *err) {
    record_part *part = role == COLUMN_KEY ? &d->key : &d->value;
    const format_class *kind = PAYLOAD_OF(format, role)->format;
    size_t *indexes;
    TRY(payload_shape_of(format, role, &d->arena, &part->shape, &indexes, err));
    bool is_empty_object = role == COLUMN_VALUE && part->shape.is_wrapped;
    if (part->shape.field_count == 0 && !is_empty_object) return ORIEL_OK;
    return payload_decoder_init(&part->decoder, kind, &part->shape, indexes, d->wanted, cpu,
                                &d->arena, err);
}

static oriel_status decoder_init(record_decoder *d, const record_format *format, const bool *wanted,
                                 cpu_features cpu, oriel_error *err) {
    d->schema = &format->schema;
    TRY(wanted_columns(d->schema, wanted, schema_width(d->schema), &d->arena, &d->wanted, err));
    TRY(part_init(d, format, COLUMN_KEY, cpu, err));
    return part_init(d, format, COLUMN_VALUE, cpu, err);
}

oriel_status record_decoder_new(const record_format *format, const bool *wanted, cpu_features cpu,
                                record_decoder **out, oriel_error *err) {
    record_decoder *d = calloc(1, sizeof *d);
    oriel_status status = d ? decoder_init(d, format, wanted, cpu, err) : fail_nomem(err);
    if (status != ORIEL_OK) record_decoder_free(d);
    *out = status == ORIEL_OK ? d : NULL;
    return status;
}

void record_decoder_free(record_decoder *decoder) {
    if (!decoder) return;
    payload_decoder_release(&decoder->key.decoder);
    payload_decoder_release(&decoder->value.decoder);
    arena_release(&decoder->arena);
    free(decoder);
}

/* Moves the window at the end of `key` into the row. Returns the rest, which is copied since it
 * has lost its padding. */
static slice take_window(const schema *s, slice key, size_t row, arena *scratch, decoded *out) {
    size_t suffix_size = (s->window == WINDOW_SESSION ? 2 : 1) * sizeof(int64_t);
    if (key.size < suffix_size) {
        out->problems[row] = "the key is too short to end in a window";
        return (slice){0};
    }
    key.size -= suffix_size;
    const char *suffix = key.data + key.size;
    int64_t start_ms = (int64_t)load_be64(suffix + suffix_size - sizeof(int64_t));
    int64_t end_ms =
        s->window == WINDOW_SESSION ? (int64_t)load_be64(suffix) : window_end_of(s, start_ms);
    out->rows.columns[schema_pseudo(s, PSEUDO_WINDOWSTART)][row] = value_bigint(start_ms);
    out->rows.columns[schema_pseudo(s, PSEUDO_WINDOWEND)][row] = value_bigint(end_ms);
    return scan_padded_copy(scratch, key);
}

/* Reads the payloads that there are, and flags the other places. */
static oriel_status decode_part(record_part *part, const slice *payloads, row_flag absent_flag,
                                arena *scratch, decoded *out, oriel_error *err) {
    batch *b = &out->rows;
    b->row_count = 0;
    for (size_t row = 0; row < b->size; row++) {
        if (payloads[row].data && part->decoder.reader)
            b->rows[b->row_count++] = (uint32_t)row;
        else
            b->flags[row] |= absent_flag;
    }
    if (b->row_count == 0) return ORIEL_OK;
    bool has_problems;
    return payload_decode(&part->decoder, payloads, absent_flag, scratch, out, &has_problems, err);
}

static value header_bytes(const record_header *header) {
    return value_bytes_or_null(header->value);
}

static value last_header_named(const record *r, slice name) {
    for (size_t i = r->header_count; i-- > 0;)
        if (slice_equal(r->headers[i].key, name)) return header_bytes(&r->headers[i]);
    return VALUE_NULL;
}

/* ARRAY<STRUCT<KEY STRING, VALUE BYTES>> */
static value all_headers(const record *r, arena *a) {
    static const value none[1];
    if (r->header_count == 0) return value_nested(TYPE_ARRAY, none, 0);
    value *items = ARENA_ARRAY(a, value, r->header_count);
    value *fields = ARENA_ARRAY(a, value, 2 * r->header_count);
    if (!items || !fields) return VALUE_NULL;
    for (size_t i = 0; i < r->header_count; i++, fields += 2) {
        slice key = r->headers[i].key;
        fields[0] =
            key.data ? coerce_text((coercion){.arena = a}, key, type_of(TYPE_STRING)) : VALUE_NULL;
        fields[1] = header_bytes(&r->headers[i]);
        items[i] = value_nested(TYPE_STRUCT, fields, 2);
    }
    return value_nested(TYPE_ARRAY, items, r->header_count);
}

static void decode_headers(const schema *s, const record *records, arena *scratch, batch *b) {
    b->headers = ARENA_ARRAY(scratch, value, b->size);
    if (!b->headers) return;
    FOR_EACH_ROW (b, row) b->headers[row] = all_headers(&records[row], scratch);
    for (size_t i = 0; i < s->column_count; i++) {
        const column_def *column = &s->columns[i];
        if (!b->columns[i]) continue;
        if (column->role == COLUMN_HEADERS) b->columns[i] = b->headers;
        if (column->role == COLUMN_HEADER)
            FOR_EACH_ROW (b, row)
                b->columns[i][row] = last_header_named(&records[row], slice_of(column->header_key));
    }
}

oriel_status record_decode(record_decoder *decoder, const record *records, size_t count,
                           arena *scratch, decoded *out, oriel_error *err) {
    const schema *s = decoder->schema;
    TRY(decoded_init(out, s, decoder->wanted, schema_width(s), count, scratch, err));
    slice *payloads = ARENA_ARRAY(scratch, slice, count);
    if (!payloads) return fail_nomem(err);

    for (size_t row = 0; row < count; row++) {
        slice key = records[row].key;
        bool has_window = key.data && s->window != WINDOW_NONE;
        payloads[row] = has_window ? take_window(s, key, row, scratch, out) : key;
    }
    if (schema_is_keyed_by_window(s))
        for (size_t row = 0; row < count; row++)
            out->rows.flags[row] = payloads[row].data ? 0 : ROW_NO_KEY;
    else
        TRY(decode_part(&decoder->key, payloads, ROW_NO_KEY, scratch, out, err));
    for (size_t row = 0; row < count; row++) payloads[row] = records[row].value;
    TRY(decode_part(&decoder->value, payloads, ROW_DELETED, scratch, out, err));

    batch *b = &out->rows;
    b->row_count = 0;
    for (size_t row = 0; row < count; row++) {
        b->times_ms[row] = records[row].time_ms;
        if (!out->problems[row]) b->rows[b->row_count++] = (uint32_t)row;
    }
    decode_headers(s, records, scratch, b);
    return arena_check(scratch, err);
}
