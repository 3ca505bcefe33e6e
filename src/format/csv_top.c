/* csv_top.c - Finds a CSV file's delimiter, its header and its decimal mark.
 *
 * The first rows are read with each delimiter that the file may have, and the reading that best
 * suits the declared columns wins. If none are declared, the most regular one does. */
#include "format/csv_top.h"

#include "base/text.h"
#include "format/csv_header.h"
#include "format/field_text.h"

enum {
    TOP_ROWS = 40,         /* A header is among these. */
    MOST_LIKE_RECORDS = 2, /* Of the rows of a title. */
    VOTING_ROWS = 1000,
    CLEAR_LEAD = 10, /* Of votes, which ends the count. */
    SURE_SCORE = 4 * TOP_ROWS,
};

typedef struct search {
    const record_format *format; /* NULL if no columns are declared. */
    csv_columns columns;
    stated_header header; /* If it has a line, the rows start there. */
    csv_rows rows;        /* At the first, and with no delimiter. */
    oriel_error *err;
} search;

/* The top of the file as one delimiter has it. */
typedef struct reading {
    char delimiter;
    csv_row rows[TOP_ROWS];
    size_t row_count;
    bool has_header;
    size_t header;       /* Its place among the rows, or 0. */
    row_verdict verdict; /* On the header. */
    size_t score;        /* 0 if nothing speaks for it. */
} reading;

/* Excel takes a first line of "sep=;" to name the delimiter. Returns that, or 0. */
static char take_sep_line(slice *text) {
    const char *newline = memchr(text->data, '\n', text->size);
    if (!newline) return 0;
    slice line = slice_between(text->data, newline);
    if (slice_starts_with(line, "\"")) line = slice_skip(line, 1);
    size_t size = strlen("sep=");
    if (line.size <= size || !text_is((slice){line.data, size}, "sep=")) return 0;
    char delimiter = line.data[size];
    if (delimiter == '"' || delimiter == '\r' || (unsigned char)delimiter >= 0x80) return 0;
    for (size_t i = size; i < line.size; i++)
        if (line.data[i] != delimiter && !strchr("\"\r", line.data[i])) return 0;
    *text = slice_skip(*text, (size_t)(newline + 1 - text->data));
    return delimiter;
}

/* Lines count from the start of the file, whatever quotes they hold. */
static size_t line_of(slice file, slice part) {
    return 1 + text_count(slice_between(file.data, part.data), '\n');
}

static slice skip_to_line(slice file, slice rest, size_t line) {
    for (size_t reached = line_of(file, rest); reached < line && rest.size > 0; reached++) {
        const char *newline = memchr(rest.data, '\n', rest.size);
        rest = slice_skip(rest, newline ? (size_t)(newline + 1 - rest.data) : rest.size);
    }
    return rest;
}

typedef struct delimiters {
    char list[sizeof ",\t;|"]; /* The likeliest comes first. */
} delimiters;

/* VALUE_DELIMITER is the topic's, and a file named .csv may have commas none the less. */
static delimiters delimiters_of(const record_format *format, slice name) {
    char declared = (char)(format ? format->value.delimiter : 0);
    if (has_extension(name, ".tsv")) return (delimiters){"\t,;|"};
    if (!declared) return (delimiters){",\t;|"};
    return (delimiters){{declared, declared != ',' && has_extension(name, ".csv") ? ',' : '\0'}};
}

static csv_rows rows_from(const search *s, const char *start, char delimiter) {
    csv_rows rows = s->rows;
    rows.rest = slice_between(start, rows.rest.data + rows.rest.size);
    rows.dialect = (file_dialect){.framing = FRAME_CSV, .delimiter = delimiter, .is_padded = true};
    return rows;
}

static bool is_sure(const row_verdict *v) {
    return v->is_header && (v->names_all || v->named_count >= 2);
}

static bool names_columns(const reading *r) {
    return r->verdict.named_count > 0;
}

/* Only a plain header makes a title of the rows above it, and the plainer if they are like data. */
static bool takes_over(const search *s, const reading *r, const row_verdict *v,
                       size_t record_count) {
    if (s->header.is_stated) return s->header.line > 0 && r->row_count == 0;
    if (r->row_count == 0) return v->is_header;
    if (!is_sure(v) || v->named_count <= r->verdict.named_count) return false;
    return record_count == 0 || (v->names_all && r->rows[r->row_count].count > 1);
}

static oriel_status read_by_columns(const search *s, reading *r) {
    csv_rows rows = rows_from(s, s->rows.rest.data, r->delimiter);
    size_t record_count = 0, full_count = 0;
    for (; r->row_count < TOP_ROWS && !(r->has_header && r->verdict.names_all); r->row_count++) {
        csv_row *row = &r->rows[r->row_count];
        TRY(csv_rows_take(&rows, row, s->err));
        if (!row->source.data) break;
        row_verdict v = {0};
        if (full_count <= MOST_LIKE_RECORDS)
            TRY(csv_judge_row(&s->columns, row, rows.arena, &v, s->err));
        else
            v.is_record = csv_row_is_record(&s->columns, row, rows.arena);
        if (takes_over(s, r, &v, full_count)) {
            r->has_header = true;
            r->header = r->row_count;
            r->verdict = v;
        }
        record_count += v.is_record;
        full_count += v.is_record && 2 * row->filled_count > s->columns.unnamed.shape.field_count;
    }
    r->score = is_sure(&r->verdict) ? SURE_SCORE + r->verdict.named_count
                                    : 2 * record_count + names_columns(r);
    return ORIEL_OK;
}

static size_t count_rows_of(const reading *r, size_t cell_count) {
    size_t count = 0;
    for (size_t i = 0; i < r->row_count; i++) count += r->rows[i].count == cell_count;
    return count;
}

static bool has_number(const csv_row *row, arena *a) {
    buffer unused = buffer_in(a);
    for (size_t i = 0; i < row->count; i++)
        if (field_respell_number(row->cells[i].text, MARK_UNKNOWN, false, &unused) !=
            NUMBER_MALFORMED)
            return true;
    return false;
}

/* A header stops short of a column with no heading, in which a few rows have a remark. */
static bool is_short_header(const reading *r, const csv_row *row, size_t usual, arena *a) {
    size_t wider_count = 0;
    for (size_t i = 0; i < r->row_count; i++)
        wider_count += r->rows[i].used_count > row->used_count;
    return row->count == usual && row->filled_count > 1 && row->filled_count == row->used_count &&
           2 * wider_count < r->row_count && !has_number(row, a);
}

/* It is the first row that is as wide as any of the usual ones, unless that holds a number. */
static const csv_row *find_header(const reading *r, size_t usual, arena *a) {
    size_t width = 0;
    for (const csv_row *row = r->rows; row < r->rows + r->row_count; row++)
        if (row->count == usual) width = MAX(width, row->used_count);
    const csv_row *wide = r->rows, *last = &r->rows[r->row_count - 1];
    while (wide < last && (wide->used_count < width || 2 * wide->filled_count < width)) wide++;
    if (wide->count > 0 && !has_number(wide, a)) return wide;
    for (const csv_row *row = r->rows; row < wide; row++)
        if (is_short_header(r, row, usual, a)) return row;
    return NULL;
}

static oriel_status read_by_shape(const search *s, reading *r) {
    csv_rows rows = rows_from(s, s->rows.rest.data, r->delimiter);
    for (; r->row_count < TOP_ROWS; r->row_count++) {
        TRY(csv_rows_take(&rows, &r->rows[r->row_count], s->err));
        if (!r->rows[r->row_count].source.data) break;
    }
    size_t usual = 0;
    for (const csv_row *row = r->rows; row < r->rows + r->row_count; row++)
        if (count_rows_of(r, row->count) >= count_rows_of(r, usual)) usual = row->count;
    if (usual == 0) return ORIEL_OK;
    const csv_row *stated = s->header.line > 0 ? r->rows : NULL;
    const csv_row *header = s->header.is_stated ? stated : find_header(r, usual, rows.arena);
    r->has_header = header != NULL;
    r->header = header ? (size_t)(header - r->rows) : 0;
    r->score = usual > 1 ? 2 * count_rows_of(r, usual) + r->has_header : 1;
    return ORIEL_OK;
}

/* With one column and no header, any delimiter gives records. */
static bool is_evidence(const search *s, const reading *r) {
    return names_columns(r) || !s->format || s->columns.unnamed.shape.field_count > 1;
}

/* A stated delimiter needs only to fit, and so does one whose header names columns. */
static bool is_tie(const search *s, const reading *r, const reading *best) {
    if (s->format && (s->format->value.delimiter || names_columns(r))) return false;
    return r->score == best->score && r->score > 1 && is_evidence(s, r);
}

/* Where both are regular, the commas are more likely in the values, as in A;1,5. */
static bool wins_tie(char delimiter, char other) {
    return other == ',' && delimiter != '|';
}

static oriel_status choose_reading(const search *s, const char *list, reading *best, char *rival) {
    for (const char *delimiter = list; *delimiter; delimiter++) {
        if (delimiter > list && !memchr(s->rows.rest.data, *delimiter, s->rows.rest.size)) continue;
        reading r = {.delimiter = *delimiter};
        TRY(s->format ? read_by_columns(s, &r) : read_by_shape(s, &r));
        if (delimiter == list || (r.score > best->score && is_evidence(s, &r))) {
            *best = r;
            *rival = 0;
        } else if (is_tie(s, &r, best)) {
            bool wins = wins_tie(r.delimiter, best->delimiter);
            *rival = (wins ? best : &r)->delimiter;
            if (wins) *best = r;
        }
        if (best->has_header && best->verdict.names_all) break;
    }
    return ORIEL_OK;
}

/* What sets off thousands is not the mark. That shows in 1,234,567, and in 1,234 if it is an
 * integer, but only a declared type tells such a number from a list or an address. */
static decimal_mark mark_shown(slice cell, const sql_type *type, decimal_mark prior, arena *a) {
    if (type && !kind_is_number(type->kind)) return MARK_UNKNOWN;
    decimal_mark shown = field_shown_mark(cell);
    if (shown != MARK_UNKNOWN || !type) return shown;
    bool is_whole = kind_is_integer(type->kind);
    buffer unused = buffer_in(a);
    if (field_respell_number(cell, MARK_UNKNOWN, is_whole, &unused) != NUMBER_READ)
        return MARK_UNKNOWN;
    size_t comma_count = text_count(cell, ','), point_count = text_count(cell, '.');
    if (comma_count > 1 || (comma_count == 1 && is_whole)) return MARK_POINT;
    if (point_count > 1) return MARK_COMMA;
    return point_count == 1 && is_whole && prior == MARK_UNKNOWN ? MARK_COMMA : MARK_UNKNOWN;
}

/* Numbers vote, so that one stray value cannot change what the others mean. */
static oriel_status find_mark(const search *s, const field *fields, csv_rows rows,
                              file_dialect *d) {
    d->mark = d->delimiter == ';' ? MARK_UNKNOWN : MARK_LIKELY_POINT;
    /* Then no number holds a comma, and the mark decides nothing. */
    if (d->delimiter == ',' && !memchr(rows.rest.data, '"', rows.rest.size)) return ORIEL_OK;
    int lead = 0; /* Of the comma. */
    for (size_t n = 0; n < VOTING_ROWS && lead < CLEAR_LEAD && lead > -CLEAR_LEAD; n++) {
        csv_row row;
        TRY(csv_rows_take(&rows, &row, s->err));
        if (!row.source.data) break;
        if (row.count < d->field_count || row.used_count > d->field_count) continue;
        for (size_t i = 0; i < d->field_count; i++) {
            const sql_type *type = fields ? fields[i].type : NULL;
            decimal_mark shown =
                mark_shown(text_trim(row.cells[i].text), type, d->mark, rows.arena);
            lead += (shown == MARK_COMMA) - (shown == MARK_POINT);
        }
    }
    if (lead != 0) d->mark = lead > 0 ? MARK_COMMA : MARK_POINT;
    return ORIEL_OK;
}

/* Empty fields may trail a record only as far as they do the header or the first one. Any more are
 * the sign of a delimiter that should have been in quotes. */
static void count_fields(const search *s, const csv_row *header, const csv_row *first,
                         file_dialect *d) {
    size_t widest = 0;
    if (header) {
        d->field_count = MAX(header->used_count, MIN(header->count, first->count));
        widest = header->count;
    } else {
        d->field_count = s->format ? s->columns.unnamed.shape.field_count : first->count;
    }
    if (first->used_count <= d->field_count) widest = MAX(widest, first->count);
    d->spare_count = MAX(widest, d->field_count) - d->field_count;
}

static bool is_all_quoted(const csv_row *row) {
    for (size_t i = 0; i < row->count; i++)
        if (!row->cells[i].is_quoted) return false;
    return row->count > 0;
}

static oriel_status describe(const search *s, const reading *r, const file_start *start,
                             file_top *out) {
    const csv_row *header = r->has_header ? &r->rows[r->header] : NULL;
    const char *body = header ? header->source.data + header->source.size + 1 : s->rows.rest.data;
    csv_rows rows = rows_from(s, body, r->delimiter), after_first = rows;
    csv_row first;
    TRY(csv_rows_take(&after_first, &first, s->err));
    out->is_found = first.source.data || start->is_whole;
    out->first = r->rows[r->header].source;
    out->records = rows.rest;
    out->size = (size_t)(body - start->text.data);
    if (r->header > 0) out->title_lines = line_of(start->text, out->first) - 1;

    file_dialect *d = &out->dialect;
    d->framing = FRAME_CSV;
    d->delimiter = r->delimiter;
    d->has_header = header != NULL;
    d->is_padded = header && header->is_padded;
    d->quotes_all = is_all_quoted(&first) && (!header || is_all_quoted(header));
    bool is_named = header && (!s->format || names_columns(r));
    count_fields(s, is_named ? header : NULL, &first, d);
    if (d->mark == MARK_POINT || d->mark == MARK_COMMA) return ORIEL_OK;
    return find_mark(s, is_named ? r->verdict.fields : s->columns.unnamed.shape.fields, rows, d);
}

/* A spreadsheet pads a title with delimiters, so that it can pass for a record. */
static bool may_be_title(const search *s, const reading *r) {
    if (s->header.is_stated) return r->row_count == 0;
    if (r->has_header || r->row_count == TOP_ROWS) return false;
    for (const csv_row *row = r->rows; r->score > 0 && row < r->rows + r->row_count; row++)
        if (row->count == 1 || row->filled_count > 1) return false;
    return true;
}

oriel_status csv_top_find(const record_format *format, const file_start *start, arena *scratch,
                          file_top *out, oriel_error *err) {
    search s = {.format = format,
                .header = format ? format->file.header : start->header,
                .rows = {.rest = start->text,
                         .is_whole = start->is_whole,
                         .may_recode = may_recode(format),
                         .arena = scratch},
                .err = err};
    if (format) TRY(csv_columns_init(&s.columns, format, scratch, err));
    char stated = take_sep_line(&s.rows.rest);
    s.rows.rest = skip_to_line(start->text, s.rows.rest, s.header.line);
    delimiters possible = stated ? (delimiters){{stated}} : delimiters_of(format, start->name);
    reading best = {0};
    TRY(choose_reading(&s, possible.list, &best, &out->rival_delimiter));
    out->is_found = false;
    if (may_be_title(&s, &best) && !start->is_whole) return ORIEL_OK;
    if (s.header.line > 0 &&
        (best.row_count == 0 || line_of(start->text, best.rows[0].source) != s.header.line))
        return fail(err, ORIEL_BAD_DATA, "the header is said to be on line %zu, but there is none",
                    s.header.line);
    if (best.row_count == 0) best.rows[0].source = slice_of("");
    return describe(&s, &best, start, out);
}
