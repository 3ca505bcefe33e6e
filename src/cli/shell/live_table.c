/* live_table.c - Keeps the newest rows in a frame at the foot of the screen.
 *
 *     archive   Rows that no longer fit. Written once, they scroll away as any output does.
 *     frame     A header, the newest rows and the status. Erased and drawn again.
 *
 * A full frame fills the screen, so the header seems to stand still while rows pass under it. At
 * the end the frame's rows join the archive, which leaves one table with every row in it. */
#include "cli/shell/live_table.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/glyphs.h"

enum { MOST_ROWS = 256, USUAL_HEIGHT = 24, USUAL_WIDTH = 80 };

typedef struct live_row {
    buffer key, cells; /* As JSON. */
    bool is_deleted;
} live_row;

struct live_table {
    screen *screen;
    result_shape shape;
    bool has_key;
    live_row rows[MOST_ROWS];
    size_t row_count;
    size_t most_rows; /* That the screen could hold. */
    row_printer archive;
    buffer drawn; /* The frame that is on the screen. The cursor is at its end. */
    muted_terminal terminal;
    arena scratch;
};

static size_t height(void) {
    return screen_height() ? screen_height() : USUAL_HEIGHT;
}

/* The lines of the screen that printable text fills, with its styles and where it wraps. */
static size_t count_lines(slice text) {
    size_t width = terminal_width(STDOUT_FILENO) ? terminal_width(STDOUT_FILENO) : USUAL_WIDTH;
    size_t lines = 1, column = 0;
    for (bool is_in_style = false; text.size > 0;) {
        char c = text.data[0];
        size_t filled = take_glyph(&text);
        if (is_in_style || c == '\033') {
            is_in_style = c != 'm';
            continue;
        }
        bool starts_line = c == '\n' || column + filled > width;
        lines += starts_line;
        column = (starts_line ? 0 : column) + filled;
    }
    return lines;
}

oriel_status live_table_new(screen *s, result_shape shape, live_table **out, oriel_error *err) {
    live_table *t = *out = calloc(1, sizeof *t);
    if (!t) return fail_nomem(err);
    t->screen = s;
    t->shape = shape;
    for (size_t i = 0; i < shape.column_count; i++)
        t->has_key |= shape.columns[i].role == COLUMN_KEY;
    t->most_rows = MIN(height(), MOST_ROWS);
    t->terminal = terminal_mute(STDOUT_FILENO); /* An echo would move the cursor. */
    s->signals->was_resumed = false;
    return row_printer_open(&t->archive, shape, screen_style(s), err);
}

static void remove_row(live_table *t, size_t i) {
    buffer_release(&t->rows[i].key);
    buffer_release(&t->rows[i].cells);
    t->row_count--;
    memmove(&t->rows[i], &t->rows[i + 1], (t->row_count - i) * sizeof t->rows[0]);
}

void live_table_free(live_table *t) {
    if (!t) return;
    terminal_unmute(&t->terminal);
    while (t->row_count > 0) remove_row(t, t->row_count - 1);
    row_printer_close(&t->archive);
    buffer_release(&t->drawn);
    arena_release(&t->scratch);
    free(t);
}

static oriel_status print_row(live_table *t, const live_row *row, row_printer *printer,
                              oriel_error *err) {
    arena_reset(&t->scratch);
    const json *cells;
    TRY(json_parse(&t->scratch, buffer_slice(&row->cells), &cells, err));
    return row_printer_add_json(printer, cells, row->is_deleted, err);
}

static oriel_status archive_oldest(live_table *t, oriel_error *err) {
    oriel_status status = print_row(t, &t->rows[0], &t->archive, err);
    remove_row(t, 0);
    return status;
}

static void append_key(const live_table *t, const json *cells, buffer *key) {
    const column_def *column = t->shape.columns;
    for (const json *cell = cells->first; cell; cell = cell->next, column++) {
        if (column->role != COLUMN_KEY) continue;
        buffer_append(key, cell->source);
        buffer_append_char(key, ',');
    }
}

/* The row that `key` names, or else `row_count`. */
static size_t find_row(const live_table *t, slice key) {
    size_t i = t->has_key ? 0 : t->row_count;
    while (i < t->row_count && !slice_equal(buffer_slice(&t->rows[i].key), key)) i++;
    return i;
}

static oriel_status put_row(live_table *t, slice key, const json *cells, bool is_deleted,
                            oriel_error *err) {
    size_t i = find_row(t, key);
    /* Once there is an archive it may show the key, and only a deleted row can take that back. */
    if (is_deleted && t->has_key && t->archive.row_count == 0) {
        if (i < t->row_count) remove_row(t, i);
        return ORIEL_OK;
    }
    if (i == t->row_count) {
        while (t->row_count >= t->most_rows) TRY(archive_oldest(t, err));
        i = t->row_count++;
        t->rows[i] = (live_row){0};
        buffer_append(&t->rows[i].key, key);
    }
    live_row *row = &t->rows[i];
    row->is_deleted = is_deleted;
    row->cells.size = 0;
    buffer_append(&row->cells, cells->source);
    return row->key.exhausted ? fail_nomem(err) : buffer_check(&row->cells, err);
}

oriel_status live_table_add(live_table *t, const json *cells, bool is_deleted, oriel_error *err) {
    buffer key = {0};
    append_key(t, cells, &key);
    oriel_status status = buffer_check(&key, err);
    if (status == ORIEL_OK) status = put_row(t, buffer_slice(&key), cells, is_deleted, err);
    buffer_release(&key);
    return status;
}

static oriel_status print_rows(live_table *t, row_printer *printer, oriel_error *err) {
    result_shape shape = t->shape;
    for (size_t i = 0; i < t->row_count; i++) shape.may_delete |= t->rows[i].is_deleted;
    TRY(row_printer_open(printer, shape, screen_style(t->screen), err));
    for (size_t i = 0; i < t->row_count; i++) TRY(print_row(t, &t->rows[i], printer, err));
    return row_printer_finish(printer, err);
}

static oriel_status render(live_table *t, const char *status_text, buffer *frame,
                           oriel_error *err) {
    row_printer printer = {0};
    oriel_status status = print_rows(t, &printer, err);
    frame->size = 0;
    buffer_append(frame, buffer_slice(&printer.text));
    append_styled(frame, t->screen->style.colour, STYLE_DIM, status_text);
    row_printer_close(&printer);
    return status == ORIEL_OK ? buffer_check(frame, err) : status;
}

/* What has scrolled off the top cannot be erased, so the frame must fit. */
static oriel_status render_to_fit(live_table *t, const char *status, buffer *frame,
                                  oriel_error *err) {
    for (size_t room = height();;) {
        TRY(render(t, status, frame, err));
        size_t lines = count_lines(buffer_slice(frame));
        if (lines <= room) return ORIEL_OK;
        if (t->row_count == 0) break;
        size_t excess_rows = MAX((lines - room) * t->row_count / lines, 1);
        for (size_t i = 0; i < excess_rows; i++) TRY(archive_oldest(t, err));
    }
    frame->size = 0;
    buffer_append_text(frame, status);
    return buffer_check(frame, err);
}

/* Some terminals keep a copy of the screen when it is cleared from its top, so the first line is
 * cleared by itself. */
static void append_erasure(live_table *t, buffer *out) {
    signal_watch *signals = t->screen->signals;
    if (signals->was_resumed) {
        signals->was_resumed = false;
        t->drawn.size = 0;
        terminal_mute(STDOUT_FILENO);
    }
    size_t lines = count_lines(buffer_slice(&t->drawn));
    if (lines > 2) buffer_printf(out, "\033[%zuA", lines - 2);
    if (lines > 1) buffer_append_text(out, "\r\033[J\033[A");
    buffer_append_text(out, "\r\033[K");
}

/* Writes what the archive has gained, and then `frame`, in place of the last frame. */
static oriel_status replace_frame(live_table *t, slice frame, oriel_error *err) {
    buffer out = {0};
    append_erasure(t, &out);
    buffer_append(&out, buffer_slice(&t->archive.text));
    buffer_append(&out, frame);
    t->archive.text.size = t->drawn.size = 0;
    buffer_append(&t->drawn, frame);
    oriel_status status = screen_write(t->screen, &out, err);
    buffer_release(&out);
    return status == ORIEL_OK ? buffer_check(&t->drawn, err) : status;
}

oriel_status live_table_draw(live_table *t, const char *status_text, oriel_error *err) {
    t->most_rows = MIN(height(), MOST_ROWS);
    buffer frame = {0};
    oriel_status status = render_to_fit(t, status_text, &frame, err);
    if (status == ORIEL_OK) status = row_printer_flush(&t->archive, err);
    bool has_changed = t->archive.text.size > 0 || t->screen->signals->was_resumed ||
                       !slice_equal(buffer_slice(&frame), buffer_slice(&t->drawn));
    if (status == ORIEL_OK && has_changed) status = replace_frame(t, buffer_slice(&frame), err);
    buffer_release(&frame);
    return status;
}

oriel_status live_table_finish(live_table *t, oriel_error *err) {
    while (t->row_count > 0) TRY(archive_oldest(t, err));
    TRY(row_printer_finish(&t->archive, err));
    return replace_frame(t, slice_of(""), err);
}
