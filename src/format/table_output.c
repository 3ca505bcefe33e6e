/* table_output.c - Rows as a table for a terminal.
 *
 * The first rows are held back and size the columns. When a later row needs more room, the table
 * is closed and a wider one begun. No data is cut, and none reaches the terminal as a control.
 * A table that is too wide for the screen has its cells folded, if that is enough to make it fit.
 */
#include "base/glyphs.h"
#include "base/text.h"
#include "base/utf8.h"
#include "format/json_writer.h"
#include "format/row_writer_class.h"

enum {
    HELD_ROWS = 200,
    /* A longer cell sticks out of its column, and does not pad every other row to its length. */
    WIDEST_COLUMN = 120,
    /* A column that has to widen takes this fraction more, so that it seldom has to again. */
    SLACK_DIVISOR = 4,
    COLUMN_FRAME = 3, /* A border, and a space on each side. */
};

#define STYLE_BOLD "\033[1m"
#define STYLE_DIM "\033[2m"
#define STYLE_RESET "\033[0m"

typedef struct cell {
    slice text;        /* Safe to print. */
    size_t width;      /* On the screen. */
    const char *style; /* Or NULL. */
} cell;

typedef struct table_column {
    size_t width;       /* Enough for its cells unfolded. */
    size_t least_width; /* Enough for them folded wherever they can be. */
    size_t shown_width;
    cell rest; /* What is left of the cell that is being written. */
    bool is_right_aligned;
} table_column;

typedef struct table_output {
    row_writer base;
    table_column *columns;
    size_t column_count;
    cell *titles;
    bool has_begun; /* Whether the titles are written. */
    arena held_arena;
    cell *held[HELD_ROWS];
    size_t held_count;
} table_output;

static void append_escape(buffer *out, uint32_t code_point) {
    switch (code_point) {
    case '\n': buffer_append_text(out, "\\n"); break;
    case '\r': buffer_append_text(out, "\\r"); break;
    case '\t': buffer_append_text(out, "\\t"); break;
    default: buffer_printf(out, "\\u%04x", (unsigned)code_point); break;
    }
}

static cell cell_of_text(arena *a, slice text, const char *style) {
    buffer safe = buffer_in(a);
    while (text.size > 0) {
        uint32_t code_point;
        size_t size = utf8_decode(text, &code_point);
        if (size == 0)
            append_escape(&safe, (unsigned char)text.data[0]);
        else if (steers_terminal(code_point))
            append_escape(&safe, code_point);
        else
            buffer_append(&safe, (slice){text.data, size});
        text = slice_skip(text, MAX(size, 1));
    }
    return (cell){buffer_slice(&safe), columns_of(buffer_slice(&safe)), style};
}

static cell cell_of_value(arena *a, value v, const sql_type *type) {
    buffer text = buffer_in(a);
    if (value_is_null(v) || kind_is_nested(v.kind))
        json_append_value(&text, v, type, TIMES_AS_ISO);
    else
        append_scalar(&text, v, TIMES_AS_ISO);
    return cell_of_text(a, buffer_slice(&text), value_is_null(v) ? STYLE_DIM : NULL);
}

/* A cell folds between words or items, and between a date and its time. */
static bool can_fold_before(slice text, size_t at) {
    char last = text.data[at - 1];
    if (last == 'T') return at > 1 && is_digit(text.data[at - 2]) && is_digit(text.data[at]);
    return last == ' ' || last == '_' || last == ',';
}

/* Takes as much of a cell as fits in `room`, but at least all up to its first fold. */
static cell take_part(cell *rest, size_t room) {
    cell part = {{rest->text.data, 0}, 0, rest->style};
    size_t size = 0, width = 0;
    while (size < rest->text.size && (width <= room || part.text.size == 0)) {
        slice unmeasured = slice_skip(rest->text, size);
        width += take_glyph(&unmeasured);
        size = rest->text.size - unmeasured.size;
        bool is_fold = size == rest->text.size || can_fold_before(rest->text, size);
        if (!is_fold || (width > room && part.text.size > 0)) continue;
        part.text.size = size;
        part.width = width;
    }
    if (part.text.size > 0) rest->text = slice_skip(rest->text, part.text.size);
    return part;
}

static size_t least_width(const table_output *w, cell c) {
    size_t least = w->base.options.screen_width ? 0 : c.width;
    while (w->base.options.screen_width && c.text.size > 0) {
        cell part = take_part(&c, 0);
        least = MAX(least, part.width);
    }
    return MIN(least, WIDEST_COLUMN);
}

static size_t spare_width(const table_column *column) {
    return column->shown_width - column->least_width;
}

/* Takes the excess from the columns that can best spare it. */
static void fit_to_screen(table_output *w) {
    size_t total = 1, spare = 0, screen = w->base.options.screen_width;
    for (size_t i = 0; i < w->column_count; i++) {
        w->columns[i].shown_width = w->columns[i].width;
        total += w->columns[i].width + COLUMN_FRAME;
        spare += spare_width(&w->columns[i]);
    }
    if (total - spare > screen) return;
    while (total > screen) {
        table_column *loosest = w->columns;
        for (size_t i = 1; i < w->column_count; i++)
            if (spare_width(&w->columns[i]) > spare_width(loosest)) loosest = &w->columns[i];
        size_t taken = MIN(total - screen, spare_width(loosest));
        loosest->shown_width -= taken;
        total -= taken;
    }
}

/* Makes the columns wide enough for a line. */
static void widen_columns(table_output *w, const cell *cells) {
    for (size_t i = 0; i < w->column_count; i++) {
        size_t needed = MIN(cells[i].width, WIDEST_COLUMN), least = least_width(w, cells[i]);
        w->columns[i].least_width = MAX(w->columns[i].least_width, least);
        if (needed <= w->columns[i].width) continue;
        size_t slack = w->has_begun ? needed / SLACK_DIVISOR : 0;
        w->columns[i].width = MIN(needed + slack, WIDEST_COLUMN);
    }
}

static void append_style(const table_output *w, const char *style, buffer *out) {
    if (w->base.options.colour) buffer_append_text(out, style);
}

static void append_styled(const table_output *w, slice text, const char *style, buffer *out) {
    if (style) append_style(w, style, out);
    buffer_append(out, text);
    if (style) append_style(w, STYLE_RESET, out);
}

typedef struct rule {
    const char *left, *joint, *right;
} rule;

static const rule top_rule = {"┌", "┬", "┐"}, title_rule = {"├", "┼", "┤"},
                  bottom_rule = {"└", "┴", "┘"};

static void append_rule(const table_output *w, const rule *r, buffer *out) {
    append_style(w, STYLE_DIM, out);
    for (size_t i = 0; i < w->column_count; i++) {
        buffer_append_text(out, i == 0 ? r->left : r->joint);
        for (size_t n = 0; n < w->columns[i].shown_width + 2; n++) buffer_append_text(out, "─");
    }
    buffer_append_text(out, r->right);
    append_style(w, STYLE_RESET, out);
    buffer_append_char(out, '\n');
}

/* Writes the next part of each column's cell, and says whether any has more. */
static bool append_parts(table_output *w, buffer *out) {
    bool has_more = false;
    for (size_t i = 0; i < w->column_count; i++) {
        table_column *column = &w->columns[i];
        bool is_folded = column->shown_width < column->width;
        cell part = take_part(&column->rest, is_folded ? column->shown_width : SIZE_MAX);
        has_more |= column->rest.text.size > 0;
        size_t padding = column->shown_width - MIN(part.width, column->shown_width);
        size_t before = column->is_right_aligned ? padding : 0;
        append_styled(w, slice_of("│"), STYLE_DIM, out);
        buffer_repeat(out, ' ', 1 + before);
        append_styled(w, part.text, part.style, out);
        buffer_repeat(out, ' ', 1 + padding - before);
    }
    append_styled(w, slice_of("│"), STYLE_DIM, out);
    buffer_append_char(out, '\n');
    return has_more;
}

static void append_line(table_output *w, const cell *cells, buffer *out) {
    for (size_t i = 0; i < w->column_count; i++) w->columns[i].rest = cells[i];
    while (append_parts(w, out)) continue;
}

static void begin_table(table_output *w, buffer *out) {
    fit_to_screen(w);
    append_rule(w, &top_rule, out);
    append_line(w, w->titles, out);
    append_rule(w, &title_rule, out);
    w->has_begun = true;
}

static bool line_fits(const table_output *w, const cell *cells) {
    for (size_t i = 0; i < w->column_count; i++)
        if (MIN(cells[i].width, WIDEST_COLUMN) > w->columns[i].width ||
            least_width(w, cells[i]) > w->columns[i].shown_width)
            return false;
    return true;
}

static void table_flush(row_writer *base, buffer *out) {
    table_output *w = (table_output *)base;
    bool needs_new_table = !w->has_begun && w->held_count > 0;
    for (size_t i = 0; i < w->held_count; i++) needs_new_table |= !line_fits(w, w->held[i]);
    if (needs_new_table) {
        if (w->has_begun) append_rule(w, &bottom_rule, out);
        for (size_t i = 0; i < w->held_count; i++) widen_columns(w, w->held[i]);
        begin_table(w, out);
    }
    for (size_t i = 0; i < w->held_count; i++) append_line(w, w->held[i], out);
    w->held_count = 0;
    arena_reset(&w->held_arena);
}

static oriel_status hold_row(table_output *w, const batch *rows, size_t row, oriel_error *err) {
    const row_writer *base = &w->base;
    arena *a = &w->held_arena;
    cell *cells;
    TRY(ALLOCATE(a, cells, w->column_count, err));
    for (size_t i = 0; i < base->shown_count; i++)
        cells[i] =
            cell_of_value(a, rows->columns[base->shown[i]][row], shown_column(base, i)->type);
    if (base->format->schema.may_delete) {
        value is_deleted = value_boolean(rows->flags[row] & ROW_DELETED);
        cells[base->shown_count] = cell_of_value(a, is_deleted, type_of(TYPE_BOOLEAN));
    }
    TRY(arena_check(a, err));
    w->held[w->held_count++] = cells;
    return ORIEL_OK;
}

static oriel_status table_write(row_writer *base, const batch *rows, buffer *out,
                                oriel_error *err) {
    table_output *w = (table_output *)base;
    FOR_EACH_ROW (rows, row) {
        TRY(hold_row(w, rows, row, err));
        if (w->has_begun || w->held_count == HELD_ROWS) table_flush(base, out);
    }
    return ORIEL_OK;
}

static oriel_status table_open(row_writer *base, oriel_error *err) {
    table_output *w = (table_output *)base;
    w->column_count = base->shown_count + (base->format->schema.may_delete ? 1 : 0);
    TRY(ALLOCATE(&base->arena, w->columns, w->column_count, err));
    TRY(ALLOCATE(&base->arena, w->titles, w->column_count, err));
    for (size_t i = 0; i < w->column_count; i++) {
        const column_def *column = i < base->shown_count ? shown_column(base, i) : NULL;
        slice name = slice_of(column ? column->name : DELETED_COLUMN);
        w->titles[i] = cell_of_text(&base->arena, name, STYLE_BOLD);
        w->columns[i].is_right_aligned = column && kind_is_number(column->type->kind);
    }
    widen_columns(w, w->titles);
    return arena_check(&base->arena, err);
}

static void table_finish(row_writer *base, buffer *out) {
    table_output *w = (table_output *)base;
    if (!w->has_begun) begin_table(w, out);
    append_rule(w, &bottom_rule, out);
}

static void table_release(row_writer *base) {
    arena_release(&((table_output *)base)->held_arena);
}

/* Only a file is ever resumed, so styles and folding play no part. */
static void table_save(const row_writer *base, buffer *out) {
    const table_output *w = (const table_output *)base;
    wire_put_unsigned(out, w->has_begun);
    for (size_t i = 0; i < w->column_count; i++) wire_put_unsigned(out, w->columns[i].width);
    wire_put_unsigned(out, w->held_count);
    for (size_t row = 0; row < w->held_count; row++)
        for (size_t i = 0; i < w->column_count; i++) wire_put_bytes(out, w->held[row][i].text);
}

static oriel_status table_load(row_writer *base, wire_reader *in, oriel_error *err) {
    table_output *w = (table_output *)base;
    w->has_begun = wire_take_unsigned(in);
    for (size_t i = 0; i < w->column_count; i++) {
        uint64_t width = wire_take_unsigned(in);
        w->columns[i].width = w->columns[i].shown_width = MIN(width, WIDEST_COLUMN);
    }
    size_t held_count = wire_take_count(in);
    if (held_count >= HELD_ROWS) wire_reject(in);
    for (; w->held_count < held_count && !in->is_damaged; w->held_count++) {
        TRY(ALLOCATE(&w->held_arena, w->held[w->held_count], w->column_count, err));
        for (size_t i = 0; i < w->column_count; i++)
            w->held[w->held_count][i] = cell_of_text(&w->held_arena, wire_take_bytes(in), NULL);
    }
    return arena_check(&w->held_arena, err);
}

const row_writer_class table_output_class = {
    .size = sizeof(table_output),
    .open = table_open,
    .write = table_write,
    .flush = table_flush,
    .finish = table_finish,
    .release = table_release,
    .save = table_save,
    .load = table_load,
};
