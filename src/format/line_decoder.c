/* line_decoder.c - Lines to rows: reads each as one payload, then works out from its columns what
 * a record would have said apart from them: its window, its key and whether it is a deletion. */
#include <stdlib.h>

#include "base/text.h"
#include "format/line_layout.h"
#include "format/record_codec.h"
#include "format/record_json.h"

struct line_decoder {
    arena arena;
    const line_layout *layout;
    const schema *schema;
    record_decoder *records; /* If the lines are records. The rest is for when they are not. */
    payload_decoder payload;
    bool *wanted; /* With the keys and the deleted mark, which the flags need. */
};

static oriel_status decoder_init(line_decoder *d, const line_layout *layout, const bool *wanted,
                                 cpu_features cpu, oriel_error *err) {
    const schema *s = &layout->format->schema;
    d->layout = layout;
    d->schema = s;
    if (!layout->line_format)
        return record_decoder_new(layout->format, wanted, cpu, &d->records, err);
    size_t mark = deleted_mark_index(s);
    TRY(wanted_columns(s, wanted, mark + 1, &d->arena, &d->wanted, err));
    d->wanted[mark] = line_layout_fills(layout, mark);
    for (size_t i = 0; i < s->column_count; i++) d->wanted[i] |= s->columns[i].role == COLUMN_KEY;
    return payload_decoder_init(&d->payload, layout->line_format, &layout->shape, layout->indexes,
                                d->wanted, cpu, &d->arena, err);
}

oriel_status line_decoder_new(const line_layout *layout, const bool *wanted, cpu_features cpu,
                              line_decoder **out, oriel_error *err) {
    line_decoder *d = calloc(1, sizeof *d);
    oriel_status status = d ? decoder_init(d, layout, wanted, cpu, err) : fail_nomem(err);
    if (status != ORIEL_OK) line_decoder_free(d);
    *out = status == ORIEL_OK ? d : NULL;
    return status;
}

void line_decoder_free(line_decoder *decoder) {
    if (!decoder) return;
    record_decoder_free(decoder->records);
    payload_decoder_release(&decoder->payload);
    arena_release(&decoder->arena);
    free(decoder);
}

/* Makes a row of each line that is not blank. */
static void select_lines(const slice *lines, batch *b) {
    uint32_t *next = b->rows;
    for (size_t row = 0, count = b->size; row < count; row++)
        if (LIKELY(lines[row].data[0] > ' ') || !line_is_blank(lines[row])) *next++ = (uint32_t)row;
    b->row_count = (size_t)(next - b->rows);
}

static NEVER_INLINE bool holds_row(slice line, char delimiter, size_t row, doubt *empty) {
    if (!line_is_empty_row(line, delimiter)) return true;
    if (!empty->text && !line_is_blank(line))
        *empty =
            (doubt){"rows such as this, whose fields are all empty, are skipped", .place = row};
    return false;
}

/* The same for the lines under a header, where an empty row is none either. */
static void select_rows(const slice *lines, char delimiter, decoded *out) {
    uint32_t *next = out->rows.rows;
    for (size_t row = 0, count = out->rows.size; row < count; row++) {
        char first = lines[row].data[0];
        if (LIKELY(first > ' ' && first != delimiter) ||
            holds_row(lines[row], delimiter, row, &out->doubts[DOUBT_EMPTY_ROW]))
            *next++ = (uint32_t)row;
    }
    out->rows.row_count = (size_t)(next - out->rows.rows);
}

static oriel_status parse_record(const line_layout *layout, slice line, arena *a, record *out,
                                 slice *other_topic, oriel_error *err) {
    const json *object;
    TRY(json_parse(a, line, &object, err));
    slice topic = stated_topic(object);
    if (topic.size > 0 && layout->first_topic.size > 0 && !slice_equal(topic, layout->first_topic))
        *other_topic = topic;
    return record_from_json(object, layout->format, a, out, err);
}

static oriel_status decode_records(line_decoder *d, const slice *lines, size_t count,
                                   arena *scratch, decoded *out, oriel_error *err) {
    record *records;
    const char **problems;
    slice other_topic = {0};
    TRY(ALLOCATE(scratch, records, count, err));
    TRY(ALLOCATE(scratch, problems, count, err));
    for (size_t row = 0; row < count; row++) {
        if (line_is_blank(lines[row])) continue;
        oriel_status status =
            parse_record(d->layout, lines[row], scratch, &records[row], &other_topic, err);
        if (status == ORIEL_OK) continue;
        if (status != ORIEL_BAD_DATA) return status;
        problems[row] = arena_text(scratch, slice_of(err->message));
        records[row] = (record){0};
    }
    TRY(record_decode(d->records, records, count, scratch, out, err));
    for (size_t row = 0; row < count; row++)
        if (problems[row]) out->problems[row] = problems[row];
    out->other_topic = other_topic;
    select_lines(lines, &out->rows);
    decoded_drop_problems(out);
    return ORIEL_OK;
}

static void finish_windows(const schema *s, decoded *out) {
    value *starts = out->rows.columns[schema_pseudo(s, PSEUDO_WINDOWSTART)];
    value *ends = out->rows.columns[schema_pseudo(s, PSEUDO_WINDOWEND)];
    FOR_EACH_ROW (&out->rows, row) {
        if (value_is_null(starts[row])) {
            out->problems[row] = "the source is windowed, but the line has no WINDOWSTART";
        } else if (value_is_null(ends[row]) && s->window == WINDOW_SESSION) {
            out->problems[row] = "the source has session windows, but the line has no WINDOWEND";
        } else {
            int64_t start_ms = starts[row].integer;
            starts[row] = value_bigint(start_ms);
            ends[row] = value_bigint(value_is_null(ends[row]) ? window_end_of(s, start_ms)
                                                              : ends[row].integer);
        }
    }
    decoded_drop_problems(out);
}

static void finish_deletions(const schema *s, const value *marks, batch *b) {
    FOR_EACH_ROW (b, row) {
        if (LIKELY(value_is_null(marks[row])) || !text_is(value_slice(marks[row]), "true"))
            continue;
        b->flags[row] |= ROW_DELETED;
        for (size_t i = 0; i < s->column_count; i++)
            if (s->columns[i].role == COLUMN_VALUE && b->columns[i])
                b->columns[i][row] = VALUE_NULL;
    }
}

/* Every row starts as ROW_NO_KEY, until one of its key columns has a value. */
static void finish_keys(const value *key_column, batch *b) {
    FOR_EACH_ROW (b, row)
        if (!value_is_null(key_column[row])) b->flags[row] &= (uint8_t)~ROW_NO_KEY;
}

/* A record with no headers has an empty array of them. */
static void finish_headers(value *headers, const batch *b) {
    FOR_EACH_ROW (b, row)
        if (value_is_null(headers[row])) headers[row] = value_nested(TYPE_ARRAY, headers, 0);
}

static void place_doubt(doubt *d, const slice *lines, size_t count) {
    for (size_t row = 0; d->spot && row < count; row++)
        if ((uintptr_t)d->spot - (uintptr_t)lines[row].data < lines[row].size) d->place = row;
}

oriel_status line_decode(line_decoder *decoder, const slice *lines, size_t count, arena *scratch,
                         decoded *out, oriel_error *err) {
    if (decoder->records) return decode_records(decoder, lines, count, scratch, out, err);
    const schema *s = decoder->schema;
    batch *b = &out->rows;
    size_t mark = deleted_mark_index(s);
    TRY(decoded_init(out, s, decoder->wanted, mark + 1, count, scratch, err));
    b->column_count = schema_width(s);
    memset(b->flags, schema_is_keyed_by_window(s) ? 0 : ROW_NO_KEY, count);
    const file_dialect *dialect = &decoder->layout->shape.dialect;
    if (dialect->has_header)
        select_rows(lines, dialect->delimiter, out);
    else
        select_lines(lines, b);
    bool has_problems;
    TRY(payload_decode(&decoder->payload, lines, ROW_DELETED, scratch, out, &has_problems, err));
    if (has_problems) decoded_drop_problems(out);
    place_doubt(&out->doubts[DOUBT_CUT_NUMBER], lines, count);

    if (s->window != WINDOW_NONE) finish_windows(s, out);
    if (b->columns[mark]) finish_deletions(s, b->columns[mark], b);
    for (size_t i = 0; i < s->column_count; i++) {
        if (s->columns[i].role == COLUMN_KEY) finish_keys(b->columns[i], b);
        if (s->columns[i].role == COLUMN_HEADERS && b->columns[i]) finish_headers(b->columns[i], b);
    }
    return arena_check(scratch, err);
}

/* Where lines name their fields, those start with the columns, in order. */
bool line_decoder_has_met(const line_decoder *decoder, size_t column) {
    return decoder->payload.is_met[column];
}
