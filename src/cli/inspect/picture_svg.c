/* picture_svg.c - Draws a picture as SVG: names on the left, the chart, and notes on the right. It
 * brings its own background, so that it reads on a dark page too. */
#include <math.h>

#include "cli/inspect/picture.h"
#include "cli/inspect/svg.h"

enum {
    MARGIN = 20,
    GUTTER = 14,
    CHART_WIDTH = 300,
    OVERRUN = 14, /* Room for what runs on past the end of the axis. */
    LEAST_WIDTH = 560,
    LINE_HEIGHT = 16,
    ROW_HEIGHT = 26, /* With one line of text. */
    BASELINE = 4,    /* Below the middle of a line. */
    BAR_HEIGHT = 18,
    NARROWEST_BAR = 4,
    RECORD_RADIUS = 6,
    TAKEN_RADIUS = 3,
    SWATCH_WIDTH = 20,
    COLUMN_WIDTH = 7, /* Of an average character, to fold text by. */
    NOTE_COLUMNS = 52,
};

static const char style_sheet[] =
    "  <style>\n"
    "    text { font-family: Helvetica, Arial, sans-serif; font-size: 13px; fill: #1f2937 }\n"
    "    .title { font-size: 15px; font-weight: bold }\n"
    "    .middle { text-anchor: middle }\n"
    "    .dim { fill: #57606a }\n"
    "    .red { fill: #b91c1c }\n"
    "    .blue { fill: #1d4ed8 }\n"
    "    .band { fill: #f6f8fa }\n"
    "    .window { fill: #dbeafe; stroke: #2563eb }\n"
    "    .gap { fill: #fff; stroke: #2563eb; stroke-dasharray: 4 3 }\n"
    "    .grace { fill: #fef3c7; stroke: #b45309; stroke-dasharray: 4 3 }\n"
    "    .faint { opacity: 0.45 }\n"
    "    .record { fill: #1f2937 }\n"
    "    .moved { fill: #d97706 }\n"
    "    .late { fill: #fff; stroke: #dc2626; stroke-width: 2.5 }\n"
    "    .guide { stroke: #9ca3af; stroke-dasharray: 2 3 }\n"
    "    .axis { stroke: #6b7280 }\n"
    "    .link { stroke: #15803d; stroke-width: 2 }\n"
    "    .clock { fill: none; stroke: #2563eb; stroke-width: 2 }\n"
    "  </style>\n";

static const char *const symbol_classes[SYMBOL_COUNT] = {
    [SYMBOL_RECORD] = "record",      [SYMBOL_BEHIND] = "moved", [SYMBOL_RIGHT_RECORD] = "record",
    [SYMBOL_RIGHT_BEHIND] = "moved", [SYMBOL_LATE] = "late",    [SYMBOL_CLOCK] = "clock",
    [SYMBOL_WINDOW] = "window",      [SYMBOL_GAP] = "gap",      [SYMBOL_GRACE] = "grace",
};

typedef struct canvas {
    const picture *picture;
    buffer *out;
    double key_x, time_x, chart_x, note_x, width;
    double y;       /* How far down it has been filled. */
    double *row_ys; /* The middle of each row's first line. */
} canvas;

static double widest_line(slice text, size_t columns) {
    double width = 0;
    while (text.size) {
        double line_width = svg_text_width(take_line(&text, columns));
        width = MAX(width, line_width);
    }
    return width;
}

static size_t count_lines(slice text, size_t columns) {
    size_t count = 0;
    for (; text.size; count++) take_line(&text, columns);
    return count;
}

static double with_gutter(const char *text) {
    return *text ? ceil(svg_text_width(slice_of(text))) + GUTTER : 0;
}

static void place_columns(canvas *c) {
    const picture *p = c->picture;
    double name = with_gutter("record"), key = 0, time = with_gutter("time"), note = 0;
    for (const picture_row *row = p->rows; row < p->rows + p->row_count; row++) {
        name = fmax(name, with_gutter(row->name));
        if (*row->key) key = fmax(key, fmax(with_gutter(row->key), with_gutter("key")));
        time = fmax(time, with_gutter(row->time));
        note = fmax(note, widest_line(slice_of(row->note), NOTE_COLUMNS));
    }
    c->key_x = MARGIN + name;
    c->time_x = c->key_x + key;
    c->chart_x = c->time_x + time + RECORD_RADIUS;
    c->note_x = c->chart_x + CHART_WIDTH + OVERRUN + GUTTER;
    c->width = ceil(fmax(c->note_x + note + MARGIN, LEAST_WIDTH));
}

static double x_of(const canvas *c, int64_t time_ms) {
    window_bounds range = c->picture->range;
    if (time_ms > range.end_ms) return c->chart_x + CHART_WIDTH;
    double share = (double)(time_ms - range.start_ms) / (double)(range.end_ms - range.start_ms);
    return c->chart_x + share * CHART_WIDTH;
}

/* `scale` is how much wider than usual the type is. */
static void write_paragraph(canvas *c, const char *classes, const char *text, double scale) {
    slice rest = slice_of(text);
    double room = (c->width - 2 * MARGIN) / scale;
    size_t columns = (size_t)room / (COLUMN_WIDTH - 2);
    while (widest_line(rest, columns) > room) columns--;
    while (rest.size) {
        c->y += (LINE_HEIGHT + 2) * scale;
        svg_text(c->out, classes, MARGIN, c->y, take_line(&rest, columns));
    }
}

static void draw_mark(const canvas *c, symbol s, double x, double y, double radius) {
    if (s == SYMBOL_RIGHT_RECORD || s == SYMBOL_RIGHT_BEHIND)
        svg_diamond(c->out, symbol_classes[s], x, y, radius * 1.25);
    else
        svg_circle(c->out, symbol_classes[s], x, y, radius);
}

static void draw_stretch(const canvas *c, symbol s, int64_t from_ms, int64_t to_ms, double y) {
    if (from_ms == to_ms) return;
    double x = x_of(c, from_ms), width = x_of(c, to_ms) - x;
    double shortfall = s == SYMBOL_WINDOW ? fmax(NARROWEST_BAR - width, 0) : 0;
    svg_box(c->out, symbol_classes[s], x - shortfall / 2, y - BAR_HEIGHT / 2.0, width + shortfall,
            BAR_HEIGHT);
}

static void draw_bar(const canvas *c, const picture_row *row, double y) {
    bar b = row->bar;
    if (row->record) buffer_append_text(c->out, "  <g class=\"faint\">\n");
    draw_stretch(c, SYMBOL_GRACE, b.grace_start_ms, b.end_ms, y);
    draw_stretch(c, SYMBOL_GAP, b.gap_start_ms, b.grace_start_ms, y);
    draw_stretch(c, SYMBOL_WINDOW, b.start_ms, b.gap_start_ms, y);
    if (b.end_ms > c->picture->range.end_ms)
        svg_arrowhead(c->out, "moved", c->chart_x + CHART_WIDTH + OVERRUN - 3, y);
    if (row->record) buffer_append_text(c->out, "  </g>\n");
}

/* Past the end of the axis, the line leaves the chart for good. */
static void draw_clock(const canvas *c) {
    const picture *p = c->picture;
    const picture_row *row = p->rows;
    double *y = c->row_ys, exit_x = c->chart_x + CHART_WIDTH + OVERRUN;
    bool has_left = false;
    buffer_printf(c->out, "  <path class=\"clock\" d=\"M%.1f %.1f", x_of(c, row->stream_time_ms),
                  *y);
    for (; row < p->rows + p->row_count && row->has_clock && !has_left; row++, y++) {
        has_left = row->stream_time_ms > p->range.end_ms;
        double x = has_left ? exit_x - OVERRUN / 2.0 : x_of(c, row->stream_time_ms);
        buffer_printf(c->out, "V%.1fH%.1f", *y, x);
    }
    buffer_append_text(c->out, "\"/>\n");
    if (has_left) svg_arrowhead(c->out, "blue", exit_x, y[-1]);
}

static void draw_link(const canvas *c, size_t index, const traced_record *partner) {
    const picture_row *rows = c->picture->rows;
    size_t other = index;
    while (rows[other].record != partner) other--;
    svg_line(c->out, "link", x_of(c, partner->arrival.time_ms), c->row_ys[other],
             x_of(c, rows[index].record->arrival.time_ms), c->row_ys[index]);
}

static void draw_links(const canvas *c) {
    for (size_t i = 0; i < c->picture->row_count; i++) {
        const traced_record *r = c->picture->rows[i].record;
        for (size_t n = 0; r && n < r->join.partner_count; n++)
            draw_link(c, i, r->join.partners[n]);
    }
}

/* A window shows its records in small, one to a pixel at most. */
static void draw_records(const canvas *c, const picture_row *row, double y) {
    const trace *t = c->picture->trace;
    bool is_taken[CHART_WIDTH + 1] = {false};
    if (row->record)
        draw_mark(c, symbol_of(row->record), x_of(c, row->record->arrival.time_ms), y,
                  RECORD_RADIUS);
    for (size_t i = 0; row->window && i < t->record_count; i++) {
        const traced_record *r = t->records[i];
        if (!window_took(t, row->window, r)) continue;
        double x = x_of(c, r->arrival.time_ms);
        size_t pixel = (size_t)(x - c->chart_x);
        if (!is_taken[pixel]) draw_mark(c, symbol_of(r), x, y, TAKEN_RADIUS);
        is_taken[pixel] = true;
    }
}

static void write_cells(const canvas *c, const char *classes, const char *name, const char *key,
                        const char *time, double y) {
    svg_text(c->out, classes, MARGIN, y, slice_of(name));
    if (c->time_x > c->key_x) svg_text(c->out, classes, c->key_x, y, slice_of(key));
    svg_text(c->out, classes, c->time_x, y, slice_of(time));
}

static void write_words(const canvas *c, const picture_row *row, double y) {
    const char *classes = row->window ? "blue" : "dim";
    if (row->record) classes = row->record->is_late ? "red" : "";
    write_cells(c, classes, row->name, row->key, row->time, y);
    slice rest = slice_of(row->note);
    for (int line = 0; rest.size; line++)
        svg_text(c->out, classes, c->note_x, y + line * LINE_HEIGHT,
                 take_line(&rest, NOTE_COLUMNS));
}

/* Every other row gets a band, which leads the eye from its name to its note. */
static void place_rows(canvas *c) {
    for (size_t i = 0; i < c->picture->row_count; i++) {
        size_t line_count = count_lines(slice_of(c->picture->rows[i].note), NOTE_COLUMNS);
        double height = ROW_HEIGHT + LINE_HEIGHT * ((double)line_count - 1);
        if (i % 2) svg_box(c->out, "band", MARGIN / 2.0, c->y, c->width - MARGIN, height);
        c->row_ys[i] = c->y + ROW_HEIGHT / 2.0;
        c->y += height;
    }
}

static void draw_axis(const canvas *c, double top) {
    axis x = picture_axis(c->picture, CHART_WIDTH / (COLUMN_WIDTH + 1));
    double baseline = top - 10;
    write_cells(c, "dim", "record", "key", "time", baseline);
    svg_line(c->out, "axis", c->chart_x, top, c->chart_x + CHART_WIDTH, top);
    for (const tick *t = x.ticks; t < x.ticks + x.tick_count; t++) {
        double at = x_of(c, t->time_ms);
        svg_line(c->out, "axis", at, top - 5, at, top);
        svg_line(c->out, "guide", at, top, at, c->y);
        svg_text(c->out, "dim middle", at, baseline, slice_of(t->label));
    }
}

static void draw_chart(canvas *c) {
    const picture *p = c->picture;
    double top = c->y + 40;
    c->y = top + 4;
    place_rows(c);
    draw_axis(c, top);
    for (size_t i = 0; i < p->row_count; i++)
        if (p->rows[i].has_bar) draw_bar(c, &p->rows[i], c->row_ys[i]);
    draw_clock(c);
    draw_links(c);
    for (size_t i = 0; i < p->row_count; i++) {
        draw_records(c, &p->rows[i], c->row_ys[i]);
        write_words(c, &p->rows[i], c->row_ys[i] + BASELINE);
    }
}

/* Returns its width. */
static double draw_swatch(const canvas *c, symbol s, double x, double y) {
    if (s <= SYMBOL_LATE) {
        draw_mark(c, s, x + RECORD_RADIUS, y, RECORD_RADIUS);
        return 2 * RECORD_RADIUS;
    }
    if (s == SYMBOL_CLOCK)
        svg_line(c->out, symbol_classes[s], x, y, x + SWATCH_WIDTH, y);
    else
        svg_box(c->out, symbol_classes[s], x, y - 7, SWATCH_WIDTH, 14);
    return SWATCH_WIDTH;
}

static void draw_legend(canvas *c) {
    double x = MARGIN;
    c->y += ROW_HEIGHT;
    for (symbol s = 0; s < SYMBOL_COUNT; s++) {
        const char *meaning = c->picture->legend[s];
        if (!meaning) continue;
        if (x > MARGIN && x + SWATCH_WIDTH + with_gutter(meaning) > c->width - MARGIN) {
            x = MARGIN;
            c->y += ROW_HEIGHT;
        }
        x += draw_swatch(c, s, x, c->y) + GUTTER / 2.0;
        svg_text(c->out, "dim", x, c->y + BASELINE, slice_of(meaning));
        x += with_gutter(meaning) + GUTTER / 2.0;
    }
    c->y += LINE_HEIGHT / 2.0;
}

static void draw_body(canvas *c) {
    const picture *p = c->picture;
    place_columns(c);
    write_paragraph(c, "title", p->title, 1.25);
    write_paragraph(c, "dim", p->subtitle, 1);
    if (p->row_count) {
        draw_chart(c);
        draw_legend(c);
    }
    write_paragraph(c, "dim", p->footer, 1);
}

void picture_write_svg(const picture *p, buffer *out) {
    buffer body = buffer_in(p->arena);
    canvas c = {.picture = p, .out = &body, .y = MARGIN / 2.0};
    c.row_ys = ARENA_ARRAY(p->arena, double, p->row_count);
    if (!c.row_ys) return;
    draw_body(&c);

    int width = (int)c.width, height = (int)c.y + MARGIN;
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\">\n  <title>",
                  width, height, width, height);
    svg_escape(out, slice_of(p->title));
    buffer_printf(out, "</title>\n%s", style_sheet);
    buffer_printf(out,
                  "  <rect x=\"0.5\" y=\"0.5\" width=\"%d\" height=\"%d\" rx=\"8\" fill=\"#fff\" "
                  "stroke=\"#d0d7de\"/>\n",
                  width - 1, height - 1);
    buffer_append(out, buffer_slice(&body));
    buffer_append_text(out, "</svg>\n");
}
