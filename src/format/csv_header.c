/* csv_header.c - Tells a CSV header from a first record, and matches its names to columns.
 *
 * A mistake either way is costly: a header read as data becomes a row, and data read as a header
 * scrambles the file. So unless the line is plainly a header, the evidence is weighed. */
#include "base/number.h"
#include "base/text.h"
#include "format/coerce.h"
#include "format/csv_fields.h"
#include "format/line_layout.h"

typedef struct header {
    slice *cells;
    size_t cell_count;
    field *fields; /* For each cell, with `indexes`, as in a line_layout. */
    size_t *indexes;
    size_t named_count;      /* Of cells that name a field. */
    const char *named_twice; /* A field that two cells name equally well. */
} header;

/* Leaves no cells if the line is not CSV. */
static oriel_status split_cells(header *h, slice line, char delimiter, arena *a, oriel_error *err) {
    csv_cursor c = {.rest = line, .delimiter = delimiter, .arena = a};
    while (!c.has_ended) {
        csv_field f;
        if (csv_take_field(&c, &f)) {
            h->cell_count = 0;
            break;
        }
        TRY(APPEND(a, h->cells, h->cell_count, f.text, err));
    }
    return ORIEL_OK;
}

/* Gives a field the first free cell that spells its name, exactly or in any case. */
static bool claim_cell(header *h, field f, size_t index, bool exactly) {
    bool is_claimed = false;
    for (size_t i = 0; i < h->cell_count; i++) {
        slice cell = text_trim(h->cells[i]);
        bool spells_it = exactly ? slice_equal(cell, slice_of(f.name)) : text_is(cell, f.name);
        if (!spells_it || h->indexes[i] != NO_COLUMN) continue;
        if (is_claimed) {
            h->named_twice = f.name;
            break;
        }
        h->fields[i] = f;
        h->indexes[i] = index;
        h->named_count++;
        is_claimed = true;
    }
    return is_claimed;
}

static oriel_status match_cells(header *h, const line_layout *named, arena *a, oriel_error *err) {
    const payload_shape *shape = &named->shape;
    bool *is_claimed;
    TRY(ALLOCATE(a, is_claimed, shape->field_count, err));
    TRY(ALLOCATE(a, h->fields, h->cell_count, err));
    TRY(ALLOCATE(a, h->indexes, h->cell_count, err));
    for (size_t i = 0; i < h->cell_count; i++) {
        h->fields[i] = (field){"", type_of(TYPE_NULL)};
        h->indexes[i] = NO_COLUMN;
    }
    for (size_t i = 0; i < shape->field_count; i++)
        is_claimed[i] = claim_cell(h, shape->fields[i], named->indexes[i], true);
    for (size_t i = 0; i < shape->field_count; i++)
        if (!is_claimed[i]) claim_cell(h, shape->fields[i], named->indexes[i], false);
    return ORIEL_OK;
}

static bool reads_as_record(const header *h, const payload_shape *shape, arena *a) {
    if (h->cell_count != shape->field_count) return false;
    for (size_t i = 0; i < h->cell_count; i++) {
        const sql_type *type = shape->fields[i].type;
        slice cell = h->cells[i];
        if (cell.size == 0) continue;
        /* Any text reads as false, but a record would spell it. */
        if (type->kind == TYPE_BOOLEAN && text_is(cell, shape->fields[i].name)) return false;
        if (value_is_error(coerce_text((coercion){.arena = a, .is_line = true}, cell, type)))
            return false;
    }
    return true;
}

static bool has_number(const header *h) {
    double number;
    for (size_t i = 0; i < h->cell_count; i++)
        if (h->indexes[i] == NO_COLUMN && parse_double(h->cells[i], &number)) return true;
    return false;
}

/* Each column named is a point for a header, as is failing to be a record. A number is one point
 * against. So one name in a line that is otherwise data is not enough. */
static bool is_header(const header *h, const payload_shape *unnamed, bool names_all, arena *a) {
    if (h->named_count == 0) return false;
    if (names_all || h->named_count == h->cell_count) return true;
    return h->named_count + !reads_as_record(h, unnamed, a) - has_number(h) >= 2;
}

/* Lists the key and value columns that `headed` lacks. */
static size_t list_missing(const line_layout *headed, const line_layout *unnamed, buffer *names) {
    size_t count = 0;
    for (size_t i = 0; i < unnamed->shape.field_count; i++)
        if (!line_layout_fills(headed, unnamed->indexes[i]))
            buffer_printf(names, "%s%s", count++ ? ", " : "", unnamed->shape.fields[i].name);
    return count;
}

/* A file with such line ends is one long line, and would pass for a header with no records. */
static bool has_bare_return(slice line) {
    bool is_quoted = false;
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] == '"') is_quoted = !is_quoted;
        if (line.data[i] == '\r' && !is_quoted) return true;
    }
    return false;
}

oriel_status csv_header_apply(const line_layout *named, slice line, arena *a, line_layout *layout,
                              oriel_error *err) {
    if (has_bare_return(text_trim(line)))
        return fail(err, ORIEL_BAD_DATA,
                    "its lines end in a carriage return alone; convert it with tr '\\r' '\\n'");
    header h = {0};
    TRY(split_cells(&h, line, layout->shape.delimiter, a, err));
    TRY(match_cells(&h, named, a, err));
    line_layout headed = *layout;
    headed.shape.fields = h.fields;
    headed.shape.field_count = h.cell_count;
    headed.shape.has_header = true;
    headed.indexes = h.indexes;

    buffer missing = buffer_in(a);
    size_t missing_count = list_missing(&headed, layout, &missing);
    if (!is_header(&h, &layout->shape, missing_count == 0, a)) return ORIEL_OK;
    if (h.named_twice)
        return fail(err, ORIEL_BAD_DATA, "the header names the column %s twice", h.named_twice);
    if (missing_count > 0)
        headed.warning =
            arena_printf(a, "the header lacks %s, so %s NULL in every row", buffer_text(&missing),
                         missing_count == 1 ? "it is" : "they are");
    *layout = headed;
    return ORIEL_OK;
}
