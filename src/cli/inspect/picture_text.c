/* picture_text.c - Draws a picture for a terminal: a chart on the left, and words on the right.
 *
 *     0         10000     20000
 *     ┬─────────┬─────────┬────  RECORD   KEY   TIME
 *      ●                         a.sql:4  home  1000   in window 0-10000
 *      ╰───────────────●         a.sql:5  home  17000  in window 10000-20000
 *     ▓●▓▓▓▓▓▓▓▓░░░░░  │         window   home  0-10000  closed at 15000 by a.sql:5
 *
 * A cell holds the times from its own up to the next one's, so a stream time that has closed a
 * window is never drawn inside its grace. */
#include <math.h>

#include "cli/inspect/picture.h"

enum {
    GUTTER = 2,
    HANGING_INDENT = 2,
    FEWEST_CELLS = 8,
    MOST_CELLS = 64,
    UNFOLDED_CELLS = 36,
    FEWEST_TEXT_COLUMNS = 12,
};

typedef struct glyph {
    const char *text; /* NULL for a space. */
    text_style style;
} glyph;

static const glyph glyphs[SYMBOL_COUNT] = {
    [SYMBOL_RECORD] = {"●", STYLE_BOLD},       [SYMBOL_BEHIND] = {"○", STYLE_YELLOW},
    [SYMBOL_RIGHT_RECORD] = {"◆", STYLE_BOLD}, [SYMBOL_RIGHT_BEHIND] = {"◇", STYLE_YELLOW},
    [SYMBOL_LATE] = {"×", STYLE_RED},          [SYMBOL_CLOCK] = {"│", STYLE_GREEN},
    [SYMBOL_WINDOW] = {"▓", STYLE_BLUE},       [SYMBOL_GAP] = {"▒", STYLE_BLUE},
    [SYMBOL_GRACE] = {"░", STYLE_YELLOW},
};

typedef struct drawing {
    const picture *picture;
    page *page;
    axis axis;
    int cell_count; /* The last is for whatever is past the end of the axis. */
    int64_t anchor_ms, stride_ms;
    int anchor_cell, stride_cells; /* A time that starts a cell, and the scale. */
    size_t name_columns, key_columns, time_columns, text_columns;
    int clock_cell; /* -1 while there is no line of stream time. */
    glyph cells[MOST_CELLS];
} drawing;

static double cells_from_anchor(const drawing *d, int64_t time_ms) {
    return floor((double)(time_ms - d->anchor_ms) * d->stride_cells / (double)d->stride_ms);
}

static int cell_of(const drawing *d, int64_t time_ms) {
    if (time_ms > d->axis.range.end_ms) return d->cell_count - 1;
    double cell = d->anchor_cell + cells_from_anchor(d, time_ms);
    return (int)MIN(MAX(cell, 0), d->cell_count - 2);
}

/* Gives each step of the axis a whole number of cells, so that equal windows look equal. */
static void choose_scale(drawing *d, int cell_count) {
    int usable = cell_count - 2;
    d->axis = picture_axis(d->picture, (size_t)usable);
    window_bounds range = d->axis.range;
    int64_t span_ms = range.end_ms - range.start_ms;
    bool has_steps = d->axis.tick_count > 1;
    d->anchor_ms = has_steps ? d->axis.ticks[0].time_ms : range.start_ms;
    d->stride_ms = has_steps ? d->axis.step_ms : span_ms;
    d->stride_cells = MAX(1, (int)((double)d->stride_ms / (double)span_ms * (usable - 1)));
    d->anchor_cell = -(int)cells_from_anchor(d, range.start_ms);
    d->cell_count = MIN(cell_count, d->anchor_cell + (int)cells_from_anchor(d, range.end_ms) + 2);
}

static void measure(drawing *d) {
    const picture *p = d->picture;
    d->name_columns = strlen("RECORD");
    d->time_columns = strlen("TIME");
    for (const picture_row *row = p->rows; row < p->rows + p->row_count; row++) {
        d->name_columns = MAX(d->name_columns, columns_of(slice_of(row->name)));
        if (*row->key) d->key_columns = MAX(d->key_columns, strlen("KEY"));
        d->key_columns = MAX(d->key_columns, columns_of(slice_of(row->key)));
        if (!row->window) d->time_columns = MAX(d->time_columns, strlen(row->time));
    }
    size_t width = d->page->width;
    choose_scale(d, width == UNFOLDED ? UNFOLDED_CELLS
                                      : (int)MIN(MAX(width / 3, FEWEST_CELLS), MOST_CELLS));
    size_t used = (size_t)d->cell_count + GUTTER;
    d->text_columns = MAX(width, used + FEWEST_TEXT_COLUMNS) - used;
}

static void fill(drawing *d, int from, int to, glyph g) {
    for (int cell = from; cell < to; cell++) d->cells[cell] = g;
}

static void draw_bar(drawing *d, bar b) {
    int start = cell_of(d, b.start_ms), gap_start = MAX(cell_of(d, b.gap_start_ms), start + 1);
    int grace_start = MAX(cell_of(d, b.grace_start_ms), gap_start);
    fill(d, start, gap_start, glyphs[SYMBOL_WINDOW]);
    fill(d, gap_start, grace_start, glyphs[SYMBOL_GAP]);
    fill(d, grace_start, cell_of(d, b.end_ms), glyphs[SYMBOL_GRACE]);
    if (b.end_ms > d->axis.range.end_ms)
        d->cells[d->cell_count - 1] = (glyph){"→", glyphs[SYMBOL_GRACE].style};
}

/* Takes the line of stream time on to that cell. It passes behind a bar, but turns in front. */
static void draw_clock(drawing *d, int cell) {
    text_style style = glyphs[SYMBOL_CLOCK].style;
    bool moves = d->clock_cell >= 0 && d->clock_cell < cell;
    for (int between = d->clock_cell + 1; moves && between < cell; between++)
        if (!d->cells[between].text) d->cells[between] = (glyph){"─", style};
    if (moves) d->cells[d->clock_cell] = (glyph){"╰", style};
    d->cells[cell] = moves ? (glyph){"╮", style} : glyphs[SYMBOL_CLOCK];
    if (cell == d->cell_count - 1) d->cells[cell] = (glyph){"→", style};
    d->clock_cell = cell;
}

static void draw_record(drawing *d, const traced_record *r) {
    d->cells[cell_of(d, r->arrival.time_ms)] = glyphs[symbol_of(r)];
}

static void draw_row(drawing *d, const picture_row *row) {
    const trace *t = d->picture->trace;
    if (row->has_bar) draw_bar(d, row->bar);
    if (row->has_clock)
        draw_clock(d, cell_of(d, row->stream_time_ms));
    else
        d->clock_cell = -1;
    if (row->record) draw_record(d, row->record);
    for (size_t i = 0; row->window && i < t->record_count; i++)
        if (window_took(t, row->window, t->records[i])) draw_record(d, t->records[i]);
}

/* Writes the cells and the gutter, and clears them. */
static void write_cells(drawing *d) {
    for (int cell = 0; cell < d->cell_count; cell++) {
        glyph g = d->cells[cell];
        if (g.text)
            append_styled(&d->page->text, d->page->colour, g.style, g.text);
        else
            buffer_append_char(&d->page->text, ' ');
    }
    buffer_repeat(&d->page->text, ' ', GUTTER);
    fill(d, 0, d->cell_count, (glyph){0});
}

static void begin_further_line(drawing *d) {
    page_end_line(d->page);
    if (d->clock_cell >= 0 && d->clock_cell < d->cell_count - 1) draw_clock(d, d->clock_cell);
    write_cells(d);
    buffer_repeat(&d->page->text, ' ', HANGING_INDENT);
}

static void write_further_lines(drawing *d, slice text, text_style style) {
    while (text.size) {
        begin_further_line(d);
        page_styled(d->page, style, take_line(&text, d->text_columns - HANGING_INDENT));
    }
}

/* Writes the columns before a note, and returns the room that they leave on the line. */
static size_t write_head(drawing *d, const char *name, const char *key, const char *time,
                         text_style style) {
    page cells = {.arena = d->page->arena, .text = buffer_in(d->page->arena)};
    page_left(&cells, name, d->name_columns + GUTTER);
    if (d->key_columns) page_left(&cells, key, d->key_columns + GUTTER);
    page_left(&cells, time, d->time_columns);
    slice rest = buffer_slice(&cells.text), line = take_words(&rest, d->text_columns);
    page_styled(d->page, style, line);
    write_further_lines(d, rest, style);
    size_t used = columns_of(line) + GUTTER;
    return rest.size || used >= d->text_columns ? 0 : d->text_columns - used;
}

static void write_row(drawing *d, const picture_row *row) {
    text_style style = row->window ? STYLE_BLUE : STYLE_DIM;
    if (row->record) style = row->record->is_late ? STYLE_RED : STYLE_PLAIN;
    draw_row(d, row);
    write_cells(d);
    size_t room = write_head(d, row->name, row->key, row->time, style);
    slice note = slice_of(row->note);
    buffer_repeat(&d->page->text, ' ', GUTTER);
    page_styled(d->page, style, take_clauses(&note, room));
    write_further_lines(d, note, style);
    page_end_line(d->page);
}

static void write_tick_labels(const drawing *d) {
    size_t used = 0;
    for (const tick *t = d->axis.ticks; t < d->axis.ticks + d->axis.tick_count; t++) {
        size_t cell = (size_t)cell_of(d, t->time_ms), size = strlen(t->label);
        if ((used && cell <= used) || cell + size > d->page->width) continue;
        page_right(d->page, t->label, cell + size - used);
        used = cell + size;
    }
    page_end_line(d->page);
}

static void write_axis(drawing *d) {
    write_tick_labels(d);
    fill(d, 0, d->cell_count - 1, (glyph){"─", STYLE_DIM});
    for (size_t i = 0; i < d->axis.tick_count; i++)
        d->cells[cell_of(d, d->axis.ticks[i].time_ms)] = (glyph){"┬", STYLE_DIM};
    write_cells(d);
    write_head(d, "RECORD", "KEY", "TIME", STYLE_DIM);
    page_end_line(d->page);
}

static void write_legend(const picture *p, page *out) {
    size_t used = 0;
    for (symbol s = 0; s < SYMBOL_COUNT; s++) {
        if (!p->legend[s]) continue;
        const char *meaning = keep_start(p->arena, p->legend[s], MAX(out->width, 4) - 2);
        size_t columns = 2 + columns_of(slice_of(meaning));
        if (used && used + columns > out->width) {
            page_end_line(out);
            used = 0;
        }
        append_styled(&out->text, out->colour, glyphs[s].style, glyphs[s].text);
        buffer_printf(&out->text, " %s%*s", meaning, GUTTER, "");
        used += columns + GUTTER;
    }
    page_end_line(out);
}

static void write_chart(const picture *p, page *out) {
    drawing d = {.picture = p, .page = out, .clock_cell = -1};
    measure(&d);
    write_axis(&d);
    for (size_t i = 0; i < p->row_count; i++) write_row(&d, &p->rows[i]);
    page_end_line(out);
    write_legend(p, out);
}

void picture_write_text(const picture *p, page *out) {
    page_heading(out, slice_of(p->title));
    page_paragraph(out, slice_of(p->subtitle));
    page_end_line(out);
    if (p->row_count) write_chart(p, out);
    page_paragraph(out, slice_of(p->footer));
}
