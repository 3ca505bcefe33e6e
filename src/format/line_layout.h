/* line_layout.h - The inside of a line_layout. For use inside this folder.
 *
 * Unless a file holds whole records, each line is one payload whose fields go to any columns: keys,
 * values, a window's bounds, or the mark of a deleted row. That mark has the column after the
 * batch's last. */
#pragma once

#include "format/decoding.h"
#include "format/line_decoder.h"

struct line_layout {
    const record_format *format;
    const format_class *line_format; /* NULL if the lines are records, as in record_json.h. */
    payload_shape shape;
    const size_t *indexes; /* Each field's column. */
    const char *warning;
};

static inline size_t deleted_mark_index(const schema *s) {
    return schema_width(s);
}

/* Whether a line of that layout can fill the column. */
bool line_layout_fills(const line_layout *layout, size_t index);

/* Decides whether `line` is a CSV header. `named` is the layout of every field that one can name,
 * and `*layout` that of a file with none. If it is a header, `*layout` is changed to follow it. */
oriel_status csv_header_apply(const line_layout *named, slice line, arena *a, line_layout *layout,
                              oriel_error *err);
