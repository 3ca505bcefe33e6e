/* row_printer.c - Turns JSON back into values, and hands them to a row_writer one row at a time. */
#include "cli/shell/row_printer.h"

#include "base/calendar.h"
#include "format/coerce.h"

/* Whether a table shows the column's milliseconds as a time. A join puts a prefix on the name. */
static bool is_instant(const row_printer *p, const column_def *column) {
    static const char *const suffixes[] = {"_WINDOWSTART", "_WINDOWEND", "_ROWTIME"};
    if (p->style.format != OUTPUT_TABLE || column->type->kind != TYPE_BIGINT) return false;
    for (size_t i = 0; i < LENGTH(suffixes); i++)
        if (strcmp(column->name, suffixes[i] + 1) == 0 ||
            slice_ends_with(slice_of(column->name), suffixes[i]))
            return true;
    return false;
}

static value instant_text(arena *a, int64_t epoch_ms) {
    char *text = arena_alloc(a, TIME_TEXT_BYTES);
    if (!text) return VALUE_NO_MEMORY;
    slice written = slice_between(text, write_iso_timestamp(text, epoch_ms));
    if (slice_ends_with(written, ".000")) written.size -= strlen(".000");
    return value_string(written);
}

oriel_status row_printer_open(row_printer *p, result_shape shape, row_writer_options style,
                              oriel_error *err) {
    *p = (row_printer){.shape = shape, .style = style};
    column_def *shown;
    TRY(ALLOCATE(&p->arena, shown, shape.column_count, err));
    for (size_t i = 0; i < shape.column_count; i++) {
        shown[i] = shape.columns[i];
        if (is_instant(p, &shown[i])) shown[i].type = type_of(TYPE_STRING);
    }
    p->format.schema = (schema){.columns = shown,
                                .column_count = shape.column_count,
                                .may_delete = shape.may_delete,
                                .is_projection = true};
    TRY(batch_init(&p->row, &p->arena, 1, shape.column_count, NULL, err));
    p->row.rows[p->row.row_count++] = 0;
    return row_writer_new(&p->format, &style, &p->writer, err);
}

void row_printer_close(row_printer *p) {
    row_writer_free(p->writer);
    buffer_release(&p->text);
    arena_release(&p->arena);
    arena_release(&p->scratch);
}

static oriel_status allow_deleted_rows(row_printer *p, oriel_error *err) {
    if (p->row_count > 0) TRY(row_printer_finish(p, err));
    row_writer_free(p->writer);
    p->format.schema.may_delete = true;
    return row_writer_new(&p->format, &p->style, &p->writer, err);
}

oriel_status row_printer_add(row_printer *p, const value *cells, bool is_deleted,
                             oriel_error *err) {
    if (is_deleted && !p->format.schema.may_delete) TRY(allow_deleted_rows(p, err));
    for (size_t i = 0; i < p->shape.column_count; i++) p->row.columns[i][0] = cells[i];
    p->row.flags[0] = is_deleted ? ROW_DELETED : 0;
    p->row_count++;
    return row_writer_write(p->writer, &p->row, &p->text, err);
}

static oriel_status read_cell(row_printer *p, const column_def *column, const json *cell,
                              value *out, oriel_error *err) {
    *out = coerce_json((coercion){&p->scratch, .is_line = true}, cell, column->type);
    if (out->kind == TYPE_BIGINT && is_instant(p, column))
        *out = instant_text(&p->scratch, out->integer);
    TRY(arena_check(&p->scratch, err));
    if (!value_is_error(*out)) return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA, "the server sent a bad %s: %s", column->name, out->bytes);
}

oriel_status row_printer_add_json(row_printer *p, const json *cells, bool is_deleted,
                                  oriel_error *err) {
    arena_reset(&p->scratch);
    value *values;
    TRY(ALLOCATE(&p->scratch, values, p->shape.column_count, err));
    const json *cell = cells->first;
    for (size_t i = 0; i < p->shape.column_count; i++, cell = cell->next)
        TRY(read_cell(p, &p->shape.columns[i], cell, &values[i], err));
    return row_printer_add(p, values, is_deleted, err);
}

oriel_status row_printer_flush(row_printer *p, oriel_error *err) {
    return row_writer_flush(p->writer, &p->text, err);
}

oriel_status row_printer_finish(row_printer *p, oriel_error *err) {
    return row_writer_finish(p->writer, &p->text, err);
}
