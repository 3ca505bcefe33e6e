/* line_layout.h - The inside of a line_layout. For use inside this folder.
 *
 * Unless a file holds whole records, each line is one payload whose fields go to any columns: keys,
 * values, a window's bounds, or the mark of a deleted row. That mark has the column after the
 * batch's last. */
#pragma once

#include "base/json.h"
#include "format/decoding.h"
#include "format/line_decoder.h"

struct line_layout {
    const record_format *format;
    const format_class *line_format; /* NULL if the lines are records, as in record_json.h. */
    payload_shape shape;
    const size_t *indexes; /* Each field's column. */
    slice first_topic;     /* What the first line states, if the lines are records. */
    const char *warning;
};

static inline size_t deleted_mark_index(const schema *s) {
    return schema_width(s);
}

/* The topic that a record states; empty if there is none. `record_object` may be NULL. */
slice stated_topic(const json *record_object);

/* Whether a line of that layout can fill the column. */
bool line_layout_fills(const line_layout *layout, size_t index);

/* Decides whether `line` is a CSV header. `named` is the layout of every field that one can name,
 * and `*layout` that of a file with none. If it is a header, `*layout` is changed to follow it. */
oriel_status csv_header_apply(const line_layout *named, slice line, arena *a, line_layout *layout,
                              oriel_error *err);
