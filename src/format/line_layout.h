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
    const char **warnings;
    size_t warning_count;
    const char *advice;
    missing_columns unseen;
};

static inline size_t deleted_mark_index(const schema *s) {
    return schema_width(s);
}

/* The topic that a record states; empty if there is none. `record_object` may be NULL. */
slice stated_topic(const json *record_object);

/* Whether a line of that layout can fill the column. */
bool line_layout_fills(const line_layout *layout, size_t index);

/* Whether a file that starts with `first`, which may be NULL, holds records and not rows. */
bool is_whole_record(const schema *s, const json *first);

typedef enum field_choice {
    FIELDS_VALUE,         /* A bare value. */
    FIELDS_KEY_AND_VALUE, /* What stands in order, without names. */
    FIELDS_ALL,           /* Everything that a line can name. */
} field_choice;

/* Gives a layout that has its format those fields. */
oriel_status line_layout_choose_fields(line_layout *layout, field_choice choice, arena *a,
                                       oriel_error *err);

/* A NULL `warning` stands for a lack of memory. */
oriel_status line_layout_warn(line_layout *layout, const char *warning, arena *a, oriel_error *err);
