/* decoding.c - Sets up the result of decoding, and connects a reader's fields to its columns. */
#include "format/decoding.h"

#include "base/scan.h"
#include "format/counted_time.h"

_Static_assert((int)PAYLOAD_PADDING == SCAN_PADDING, "readers scan payloads where they lie");

oriel_status payload_decoder_init(payload_decoder *d, const format_class *format,
                                  const payload_shape *shape, const size_t *indexes,
                                  const bool *wanted, cpu_features cpu, arena *a,
                                  oriel_error *err) {
    *d = (payload_decoder){.indexes = indexes,
                           .field_count = shape->field_count,
                           .shape = shape,
                           .counted_field = counted_time_field(format, shape)};
    bool *wanted_fields;
    TRY(ALLOCATE(a, wanted_fields, d->field_count, err));
    TRY(ALLOCATE(a, d->columns, d->field_count, err));
    TRY(ALLOCATE(a, d->is_met, d->field_count, err));
    for (size_t i = 0; i < d->field_count; i++)
        wanted_fields[i] = indexes[i] != NO_COLUMN && wanted[indexes[i]];
    if (d->counted_field != NO_FIELD) {
        payload_shape *retyped;
        TRY(ALLOCATE(a, retyped, 1, err));
        TRY(counted_time_retype(shape, d->counted_field, type_of(TYPE_STRING), a, retyped, err));
        shape = retyped;
        wanted_fields[d->counted_field] = true;
    }
    return format->new_reader(shape, wanted_fields, cpu, a, &d->reader, err);
}

void payload_decoder_release(payload_decoder *d) {
    if (d->reader && d->reader->release) d->reader->release(d->reader);
}

static oriel_status read_with_counted_time(payload_decoder *d, payload_batch *b, decoded *out) {
    value *column = d->columns[d->counted_field], *texts;
    TRY(ALLOCATE(b->scratch, texts, out->rows.size, b->err));
    out->time_texts = d->columns[d->counted_field] = texts;
    d->reader->read(d->reader, b);
    counted_time_read(d->shape, d->counted_field, texts, column, b);
    return ORIEL_OK;
}

oriel_status payload_decode(payload_decoder *d, const slice *payloads, row_flag absent_flag,
                            arena *scratch, decoded *out, bool *has_problems, oriel_error *err) {
    for (size_t i = 0; i < d->field_count; i++)
        d->columns[i] = d->indexes[i] == NO_COLUMN ? NULL : out->rows.columns[d->indexes[i]];
    payload_batch b = {
        .payloads = payloads,
        .rows = out->rows.rows,
        .row_count = out->rows.row_count,
        .columns = d->columns,
        .flags = out->rows.flags,
        .absent_flag = absent_flag,
        .problems = out->problems,
        .doubts = out->doubts,
        .is_met = d->is_met,
        .scratch = scratch,
        .err = err,
    };
    if (d->counted_field == NO_FIELD)
        d->reader->read(d->reader, &b);
    else
        TRY(read_with_counted_time(d, &b, out));
    *has_problems = b.has_problems;
    return b.status;
}

oriel_status wanted_columns(const schema *s, const bool *wanted, size_t width, arena *a, bool **out,
                            oriel_error *err) {
    bool *marks;
    TRY(ALLOCATE(a, marks, width, err));
    for (size_t i = 0; i < schema_width(s); i++) marks[i] = !wanted || wanted[i];
    if (s->window != WINDOW_NONE) {
        marks[schema_pseudo(s, PSEUDO_WINDOWSTART)] = true;
        marks[schema_pseudo(s, PSEUDO_WINDOWEND)] = true;
    }
    *out = marks;
    return ORIEL_OK;
}

oriel_status decoded_init(decoded *out, const schema *s, const bool *wanted, size_t width,
                          size_t count, arena *scratch, oriel_error *err) {
    *out = (decoded){0};
    TRY(batch_init(&out->rows, scratch, count, width, wanted, err));
    for (size_t i = 0; i < width; i++) {
        bool is_left_to_caller = i >= schema_pseudo(s, PSEUDO_ROWTIME) && i < schema_width(s);
        if (wanted[i] && !is_left_to_caller) memset(out->rows.columns[i], 0, count * sizeof(value));
    }
    return ALLOCATE(scratch, out->problems, count, err);
}

void decoded_drop_problems(decoded *out) {
    batch *b = &out->rows;
    size_t kept = 0;
    FOR_EACH_ROW (b, row)
        if (!out->problems[row]) b->rows[kept++] = (uint32_t)row;
    b->row_count = kept;
}
