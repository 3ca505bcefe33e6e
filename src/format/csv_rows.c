/* csv_rows.c - Only the top of a file comes through here, so nothing needs to be quick. */
#include "format/csv_rows.h"

#include "base/text.h"
#include "format/record_list.h"

oriel_status csv_row_split(slice record, const file_dialect *dialect, arena *a, csv_row *out,
                           oriel_error *err) {
    *out = (csv_row){.source = record};
    csv_cursor c = {.rest = record,
                    .delimiter = dialect->delimiter,
                    .is_padded = dialect->is_padded,
                    .arena = a};
    size_t padded_count = 0;
    while (!c.has_ended) {
        padded_count += out->count > 0 && slice_starts_with(c.rest, " ");
        csv_field cell;
        if (csv_take_field(&c, &cell)) {
            *out = (csv_row){.source = record};
            return ORIEL_OK;
        }
        TRY(APPEND(a, out->cells, out->count, cell, err));
        if (text_trim(cell.text).size == 0 && !cell.is_quoted) continue;
        out->used_count = out->count;
        out->filled_count += cell.text.size > 0;
    }
    out->is_padded = padded_count > 0 && padded_count + 1 >= out->used_count;
    return ORIEL_OK;
}

oriel_status csv_rows_take(csv_rows *rows, csv_row *out, oriel_error *err) {
    slice record, text;
    while (record_take(&rows->dialect, &rows->rest, rows->is_whole, &record)) {
        TRY(record_copy(record, rows->may_recode, rows->arena, &text, err));
        TRY(csv_row_split(text, &rows->dialect, rows->arena, out, err));
        out->source = record;
        if (out->count == 0 || out->used_count > 0) return ORIEL_OK;
    }
    *out = (csv_row){0};
    return ORIEL_OK;
}
