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
static oriel_status read_json(slice source, arena *a, sample_record *out, oriel_error *err) {
    const json *root;
    TRY(record_parse_json(source, true, a, &root, err));
    if (root && root->kind == JSON_OBJECT) out->object = root;
    return ORIEL_OK;
}

static oriel_status read_csv(slice source, const file_dialect *d, arena *a, sample_record *out,
                             oriel_error *err) {
    slice text;
    csv_row row;
    TRY(record_copy(source, true, a, &text, err));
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
    sample_record r = {.line = line};
    TRY(is_csv ? read_csv(source, &s->dialect, a, &r, err) : read_json(source, a, &r, err));
    if (r.object || r.fields) return APPEND(a, s->records, s->record_count, r, err);
    s->unreadable_count++;
    return ORIEL_OK;
}

/* A spreadsheet's heading may be wrapped, or held together by hard spaces. */
static size_t gap_size(slice text) {
    static const char *const gaps[] = {"\r\n", "\n", "\u00A0"};
    for (size_t i = 0; i < LENGTH(gaps); i++)
        if (slice_starts_with(text, gaps[i])) return strlen(gaps[i]);
    return 0;
}

static void append_heading(buffer *out, slice heading) {
    while (heading.size > 0) {
        size_t gap = gap_size(heading);
        buffer_append(out, gap ? slice_of(" ") : (slice){heading.data, 1});
        heading = slice_skip(heading, MAX(gap, 1));
    }
}

/* Files that were joined end to end repeat their header, which would make every column text. */
static bool repeats_header(const file_top *top, slice source) {
    if (slice_starts_with(source, "\uFEFF")) source = slice_skip(source, strlen("\uFEFF"));
    return top->dialect.has_header && slice_equal(source, top->first);
}

static oriel_status read_names(file_sample *s, slice header, arena *a, oriel_error *err) {
    file_dialect padded = s->dialect;
    padded.is_padded = true;
    csv_row row;
    TRY(record_copy(header, true, a, &header, err));
    TRY(csv_row_split(header, &padded, a, &row, err));
    for (size_t i = 0; i < row.count; i++) {
        buffer repaired = buffer_in(a), name = buffer_in(a);
        utf8_append_repaired(&repaired, row.cells[i].text);
        append_heading(&name, buffer_slice(&repaired));
        row.cells[i].text = text_trim(buffer_slice(&name));
    }
    s->names = row.cells;
    return arena_check(a, err);
}

oriel_status file_sample_take(line_reader *reader, const char *path, size_t size,
                              stated_header header, arena *a, file_sample *out, oriel_error *err) {
    file_start start = {.name = path_without_compression(path), .header = header};
    file_top top;
    oriel_status status = find_top(reader, MAX(size, 1), &start, &top, err);
    if (status == ORIEL_BAD_DATA) error_prefix(err, "%s", input_name(path));
    TRY(status);
    *out = (file_sample){.dialect = top.dialect, .rival_delimiter = top.rival_delimiter};
    if (!top.is_found) return line_reader_check(reader, err);
    if (top.dialect.has_header) {
        out->header_line = 1 + text_count(slice_between(start.text.data, top.first.data), '\n');
        TRY(read_names(out, top.first, a, err));
    }
    uint64_t line = 1;
    const char *counted = start.text.data;
    for (slice source; record_take(&top.dialect, &top.records, start.is_whole, &source);) {
        line += text_count(slice_between(counted, source.data), '\n');
        counted = source.data;
        if (!repeats_header(&top, source)) TRY(add_record(out, source, line, a, err));
    }
    return ORIEL_OK;
}
