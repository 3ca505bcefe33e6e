/* file_sample.c - Looks ahead in a reader, and parses what it sees. */
#include "runtime/file_sample.h"

#include "base/text.h"
#include "base/utf8.h"
#include "format/csv_rows.h"
#include "format/file_top.h"
#include "format/line_decoder.h"
#include "format/record_list.h"

enum { PAUSE_MS = 200 };

static oriel_status peek_until_pause(line_reader *reader, size_t size, slice *text,
                                     peek_outcome *outcome, oriel_error *err) {
    TRY(line_reader_peek(reader, size, text, outcome, err));
    for (size_t before = SIZE_MAX; *outcome == PEEK_NOT_YET && text->size != before;) {
        before = text->size;
        line_reader_wait(reader, PAUSE_MS);
        TRY(line_reader_peek(reader, size, text, outcome, err));
    }
    return ORIEL_OK;
}

static oriel_status find_top(line_reader *reader, size_t size, file_start *start, file_top *top,
                             oriel_error *err) {
    for (*top = (file_top){0}; !top->is_found && !start->is_whole;) {
        peek_outcome outcome;
        TRY(peek_until_pause(reader, size, &start->text, &outcome, err));
        if (outcome == PEEK_STUCK)
            start->text.size = records_whole_size(&(file_dialect){0}, start->text, false);
        start->is_whole = outcome == PEEK_ALL || outcome == PEEK_STUCK;
        arena scratch = {0};
        oriel_status status = file_top_find(NULL, start, &scratch, top, err);
        arena_release(&scratch);
        TRY(status);
        if (outcome == PEEK_MORE) size *= 2;
    }
    return ORIEL_OK;
}

/* This and the next leave `out` as it is if the record cannot be read. */
static oriel_status read_json(slice text, arena *a, sample_record *out, oriel_error *err) {
    const json *root = NULL;
    if (json_parse(a, text, &root, err) == ORIEL_NOMEM) return ORIEL_NOMEM;
    if (root && root->kind == JSON_OBJECT) out->object = root;
    return ORIEL_OK;
}

static oriel_status read_csv(slice text, const file_dialect *d, arena *a, sample_record *out,
                             oriel_error *err) {
    csv_row row;
    TRY(csv_row_split(text, d, a, &row, err));
    if (dialect_takes_fields(d, d->field_count, row.count, row.used_count) && utf8_is_valid(text))
        out->fields = row.cells;
    return ORIEL_OK;
}

static oriel_status add_record(file_sample *s, slice source, uint64_t line, arena *a,
                               oriel_error *err) {
    bool is_csv = s->dialect.framing == FRAME_CSV;
    if (line_is_blank(source) || (is_csv && line_is_empty_row(source, s->dialect.delimiter)))
        return ORIEL_OK;
    slice text;
    sample_record r = {.line = line};
    TRY(record_copy(source, true, a, &text, err));
    TRY(is_csv ? read_csv(text, &s->dialect, a, &r, err) : read_json(text, a, &r, err));
    if (r.object || r.fields) return APPEND(a, s->records, s->record_count, r, err);
    s->unreadable_count++;
    return ORIEL_OK;
}

static oriel_status read_names(file_sample *s, slice header, arena *a, oriel_error *err) {
    file_dialect padded = s->dialect;
    padded.is_padded = true;
    csv_row row;
    TRY(record_copy(header, true, a, &header, err));
    TRY(csv_row_split(header, &padded, a, &row, err));
    for (size_t i = 0; i < row.count; i++) {
        buffer name = buffer_in(a);
        utf8_append_repaired(&name, text_trim(row.cells[i].text));
        row.cells[i].text = buffer_slice(&name);
    }
    s->names = row.cells;
    return arena_check(a, err);
}

oriel_status file_sample_take(line_reader *reader, const char *path, size_t size, arena *a,
                              file_sample *out, oriel_error *err) {
    file_start start = {.name = path_without_compression(path)};
    file_top top;
    oriel_status status = find_top(reader, MAX(size, 1), &start, &top, err);
    if (status == ORIEL_BAD_DATA) error_prefix(err, "%s", input_name(path));
    TRY(status);
    *out = (file_sample){.dialect = top.dialect};
    if (!top.is_found) return line_reader_check(reader, err);
    if (top.dialect.has_header) TRY(read_names(out, top.first, a, err));
    uint64_t line = 1;
    const char *counted = start.text.data;
    for (slice source; record_take(&top.dialect, &top.records, start.is_whole, &source);) {
        line += text_count(slice_between(counted, source.data), '\n');
        counted = source.data;
        TRY(add_record(out, source, line, a, err));
    }
    return ORIEL_OK;
}
