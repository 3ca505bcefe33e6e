/* json_output.c - Rows as JSON Lines: an object a row, keyed by column name. */
#include "format/json_writer.h"
#include "format/row_writer_class.h"

typedef struct json_output {
    row_writer base;
    row_template layout;
} json_output;

static oriel_status json_open(row_writer *base, oriel_error *err) {
    json_output *w = (json_output *)base;
    for (size_t i = 0; i < base->shown_count; i++) {
        const column_def *column = shown_column(base, i);
        field member = {column->name, column->type};
        TRY(json_template_add(&w->layout, &base->arena, member, base->shown[i], err));
    }
    return ORIEL_OK;
}

static oriel_status json_write(row_writer *base, const batch *rows, buffer *out,
                               UNUSED oriel_error *err) {
    const json_output *w = (const json_output *)base;
    slice live = slice_of("}\n"), deleted = slice_of(",\"" DELETED_COLUMN "\":true}\n");
    FOR_EACH_ROW (rows, row) {
        slice ending = rows->flags[row] & ROW_DELETED ? deleted : live;
        json_template_write(&w->layout, TIMES_AS_ISO, rows->columns, row, ending, out);
    }
    return ORIEL_OK;
}

const row_writer_class json_output_class = {
    .size = sizeof(json_output),
    .open = json_open,
    .write = json_write,
};
