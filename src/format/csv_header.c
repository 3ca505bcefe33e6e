/* csv_header.c - Tells a CSV header from a record, and matches its names to columns.
 *
 * A mistake either way is costly: a header read as data becomes a row, and data read as a header
 * scrambles the file. So unless the line is plainly a header, the evidence is weighed. */
#include "format/csv_header.h"

#include "base/number.h"
#include "base/text.h"
#include "base/utf8.h"
#include "format/coerce.h"

oriel_status csv_columns_init(csv_columns *columns, const record_format *format, arena *a,
                              oriel_error *err) {
    *columns = (csv_columns){.named.format = format, .unnamed.format = format};
    TRY(line_layout_choose_fields(&columns->named, FIELDS_ALL, a, err));
    return line_layout_choose_fields(&columns->unnamed, FIELDS_KEY_AND_VALUE, a, err);
}

/* How a cell may spell a name, from the best way to the worst. */
typedef enum likeness { EXACTLY, IN_ANY_CASE, IN_ANY_WORDS, LIKENESS_COUNT } likeness;

/* In IN_ANY_WORDS, "Order ID", "order-id" and "orderId" are all ORDER_ID. NULL if out of memory. */
static const char *reduce(slice name, likeness how, arena *a) {
    buffer kept = buffer_in(a);
    for (; name.size > 0; name = slice_skip(name, 1)) {
        bool is_hard_space = how == IN_ANY_WORDS && slice_starts_with(name, "\u00A0");
        if (is_hard_space)
            name = slice_skip(name, 1);
        else if (how != IN_ANY_WORDS || !strchr(" _-.\r\n", name.data[0]))
            buffer_append_char(&kept, name.data[0]);
    }
    return how == EXACTLY ? buffer_text(&kept) : coerce_fold(a, buffer_text(&kept));
}

/* Gives a field the first free cell that spells its name. */
static bool claim_cell(row_verdict *v, const char *const *cells, size_t cell_count,
                       const char *name, field f, size_t index) {
    bool is_claimed = false;
    for (size_t i = 0; i < cell_count && name[0]; i++) {
        if (v->indexes[i] != NO_COLUMN || strcmp(cells[i], name) != 0) continue;
        if (is_claimed) {
            v->named_twice = f.name;
            break;
        }
        v->fields[i] = f;
        v->indexes[i] = index;
        v->named_count++;
        is_claimed = true;
    }
    return is_claimed;
}

static oriel_status claim_cells(row_verdict *v, const line_layout *named, const csv_row *row,
                                likeness how, bool *is_claimed, arena *a, oriel_error *err) {
    const char **cells;
    TRY(ALLOCATE(a, cells, row->count, err));
    for (size_t i = 0; i < row->count; i++) {
        slice cell = text_trim(row->cells[i].text);
        cells[i] = utf8_is_valid(cell) ? reduce(cell, how, a) : "";
    }
    for (size_t i = 0; i < named->shape.field_count; i++) {
        field f = named->shape.fields[i];
        /* A column called "deleted" is no mark of a deleted row. */
        bool is_mark = named->indexes[i] == deleted_mark_index(&named->format->schema);
        if (is_claimed[i] || (is_mark && how == IN_ANY_WORDS)) continue;
        const char *name = reduce(slice_of(f.name), how, a);
        TRY(arena_check(a, err));
        is_claimed[i] = claim_cell(v, cells, row->count, name, f, named->indexes[i]);
    }
    return ORIEL_OK;
}

static oriel_status match_cells(row_verdict *v, const line_layout *named, const csv_row *row,
                                arena *a, oriel_error *err) {
    bool *is_claimed;
    TRY(ALLOCATE(a, is_claimed, named->shape.field_count, err));
    TRY(ALLOCATE(a, v->fields, row->count, err));
    TRY(ALLOCATE(a, v->indexes, row->count, err));
    for (size_t i = 0; i < row->count; i++) {
        v->fields[i] = (field){"", type_of(TYPE_NULL)};
        v->indexes[i] = NO_COLUMN;
    }
    for (likeness how = EXACTLY; how < LIKENESS_COUNT; how++)
        TRY(claim_cells(v, named, row, how, is_claimed, a, err));
    return ORIEL_OK;
}

static bool reads_as(slice cell, const sql_type *type, decimal_mark mark, arena *a) {
    return !value_is_error(
        coerce_text((coercion){.arena = a, .is_line = true, .mark = mark}, cell, type));
}

bool csv_row_is_record(const csv_columns *columns, const csv_row *row, arena *a) {
    const line_layout *unnamed = &columns->unnamed;
    const payload_shape *shape = &unnamed->shape;
    const char *null_text = unnamed->format->file.null_text;
    if (row->count < shape->field_count || row->used_count > shape->field_count) return false;
    for (size_t i = 0; i < shape->field_count; i++) {
        const sql_type *type = shape->fields[i].type;
        slice cell = row->cells[i].text;
        if (cell.size == 0 || (null_text && slice_equal(cell, slice_of(null_text)))) continue;
        if (!reads_as(cell, type, MARK_POINT, a) && !reads_as(cell, type, MARK_COMMA, a))
            return false;
    }
    return true;
}

static bool has_number(const csv_row *row, const row_verdict *v) {
    double number;
    for (size_t i = 0; i < row->count; i++)
        if (v->indexes[i] == NO_COLUMN && parse_double(row->cells[i].text, &number)) return true;
    return false;
}

static bool names_column(const csv_row *row, const row_verdict *v, size_t index) {
    for (size_t i = 0; i < row->count; i++)
        if (v->indexes[i] == index) return true;
    return false;
}

/* Each column named is a point for a header, as is failing to be a record. A number is one point
 * against. So one name in a line that is otherwise data is not enough. */
static bool is_header(const csv_row *row, const row_verdict *v) {
    if (v->named_count == 0) return false;
    if (v->names_all || v->named_count == row->count) return true;
    return v->named_count + !v->is_record - has_number(row, v) >= 2;
}

oriel_status csv_judge_row(const csv_columns *columns, const csv_row *row, arena *a,
                           row_verdict *out, oriel_error *err) {
    const line_layout *unnamed = &columns->unnamed;
    *out = (row_verdict){.is_record = csv_row_is_record(columns, row, a), .names_all = true};
    TRY(match_cells(out, &columns->named, row, a, err));
    for (size_t i = 0; i < unnamed->shape.field_count; i++)
        out->names_all &= names_column(row, out, unnamed->indexes[i]);
    out->is_header = is_header(row, out);
    return arena_check(a, err);
}

static oriel_status warn_of_missing(line_layout *layout, const line_layout *unnamed,
                                    const csv_row *header, const row_verdict *v, arena *a,
                                    oriel_error *err) {
    missing_columns m = {0};
    for (size_t i = 0; i < unnamed->shape.field_count; i++) {
        missing_column c = {.index = unnamed->indexes[i], .name = unnamed->shape.fields[i].name};
        if (!names_column(header, v, c.index)) TRY(APPEND(a, m.columns, m.count, c, err));
    }
    for (size_t i = 0; i < header->count; i++)
        if (v->indexes[i] == NO_COLUMN)
            TRY(missing_columns_offer(&m, text_trim(header->cells[i].text), a, err));
    buffer list = buffer_in(a);
    missing_columns_append(&list, &m, NULL);
    return line_layout_warn(layout, arena_printf(a, "the header lacks %s", buffer_text(&list)), a,
                            err);
}

bool csv_has_only_text(const record_format *format) {
    const schema *s = &format->schema;
    for (const column_def *c = s->columns; c < s->columns + s->column_count; c++)
        if ((c->role == COLUMN_KEY || c->role == COLUMN_VALUE) && c->type->kind != TYPE_STRING)
            return false;
    return true;
}

/* Only a header that is stated can name no column. It may be stated wrongly for this file. */
static oriel_status take_in_order(line_layout *layout, const csv_row *header, const row_verdict *v,
                                  arena *a, oriel_error *err) {
    TRY(line_layout_choose_fields(layout, FIELDS_KEY_AND_VALUE, a, err));
    size_t line = layout->format->file.header.line;
    bool is_like_record = v->is_record && (line > 1 || !csv_has_only_text(layout->format));
    bool has_width = header->used_count == layout->shape.field_count;
    if (has_width && !is_like_record) return ORIEL_OK;
    const char *warning =
        arena_printf(a,
                     "line %zu is skipped as the header, and fields are taken in the declared "
                     "order, but it names no column and %s",
                     line, is_like_record ? "could be a record" : "has another number of fields");
    return line_layout_warn(layout, warning, a, err);
}

oriel_status csv_choose_fields(line_layout *layout, slice first, arena *a, oriel_error *err) {
    file_dialect dialect = layout->shape.dialect;
    if (!dialect.has_header) return line_layout_choose_fields(layout, FIELDS_KEY_AND_VALUE, a, err);
    csv_columns columns;
    csv_row header;
    row_verdict v;
    dialect.is_padded = true;
    TRY(csv_columns_init(&columns, layout->format, a, err));
    TRY(csv_row_split(first, &dialect, a, &header, err));
    TRY(csv_judge_row(&columns, &header, a, &v, err));
    if (v.named_count == 0) return take_in_order(layout, &header, &v, a, err);
    if (v.named_twice)
        return fail(err, ORIEL_BAD_DATA, "the header names the column %s twice", v.named_twice);
    layout->shape.fields = v.fields;
    layout->shape.field_count = dialect.field_count;
    layout->indexes = v.indexes;
    return v.names_all ? ORIEL_OK : warn_of_missing(layout, &columns.unnamed, &header, &v, a, err);
}
