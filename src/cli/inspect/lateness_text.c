/* lateness_text.c - oriel lateness for people: two bar charts, and the graces to choose from. */
#include "base/wording.h"
#include "cli/inspect/lateness.h"
#include "cli/inspect/spans.h"
#include "sql/keywords.h"

#define OWN_GRACE_MARK "← this query"

enum { GUTTER = 2, SHARE_COLUMNS = 7, LONGEST_BAR = 36, EIGHTHS = 8 };

typedef struct chart_row {
    const char *label;
    uint64_t count;
    bool is_marked;
} chart_row;

typedef struct chart {
    const char *label_heading, *count_heading;
    chart_row *rows;
    size_t row_count;
    uint64_t total; /* Of which the counts are shares. */
    text_style style;
} chart;

typedef struct chart_layout {
    size_t label_columns, count_columns, bar_columns;
    uint64_t largest_count;
} chart_layout;

static const char *grouped(arena *a, uint64_t count) {
    buffer text = buffer_in(a);
    append_grouped(&text, count);
    return buffer_text(&text);
}

static const char *exact_span(arena *a, int64_t ms) {
    buffer text = buffer_in(a);
    append_exact_span(&text, ms);
    return buffer_text(&text);
}

/* Rounding never turns a few into none, or most into all. */
static const char *share(arena *a, uint64_t count, uint64_t total) {
    double percent = count ? 100.0 * (double)count / (double)total : 0;
    if (count > 0 && percent < 0.005) return "<0.01%";
    if (count < total && percent >= 99.995) return ">99.99%";
    buffer text = buffer_in(a);
    buffer_printf(&text, "%.2f%%", percent);
    return buffer_text(&text);
}

static chart_layout lay_out(const chart *c, page *p) {
    chart_layout layout = {strlen(c->label_heading), strlen(c->count_heading), 0, 0};
    size_t mark_columns = 0;
    for (const chart_row *row = c->rows; row < c->rows + c->row_count; row++) {
        layout.label_columns = MAX(layout.label_columns, strlen(row->label));
        layout.largest_count = MAX(layout.largest_count, row->count);
        if (row->is_marked) mark_columns = columns_of(slice_of(" " OWN_GRACE_MARK));
    }
    size_t digits = strlen(grouped(p->arena, layout.largest_count));
    layout.count_columns = MAX(layout.count_columns, digits);
    size_t used = layout.label_columns + layout.count_columns + SHARE_COLUMNS + 3 * GUTTER;
    used += mark_columns;
    layout.bar_columns = p->width > used ? MIN(p->width - used, LONGEST_BAR) : 0;
    return layout;
}

/* Any count above 0 shows. */
static void write_bar(page *p, text_style style, const chart_layout *layout, uint64_t count) {
    static const char *const blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    if (count == 0 || layout->bar_columns == 0) return;
    size_t eighths = MAX(1, count * layout->bar_columns * EIGHTHS / layout->largest_count);
    buffer bar = buffer_in(p->arena);
    for (; eighths; eighths -= MIN(eighths, EIGHTHS))
        buffer_append_text(&bar, blocks[MIN(eighths, EIGHTHS)]);
    page_styled(p, style, buffer_slice(&bar));
    buffer_append_char(&p->text, ' ');
}

static void write_cells(page *p, const chart_layout *layout, const char *label, const char *count,
                        const char *percent) {
    page_left(p, label, layout->label_columns);
    page_right(p, count, GUTTER + layout->count_columns);
    page_right(p, percent, GUTTER + SHARE_COLUMNS);
    buffer_repeat(&p->text, ' ', GUTTER);
}

static void write_chart(const chart *c, page *p) {
    chart_layout layout = lay_out(c, p);
    page_end_line(p);
    write_cells(p, &layout, c->label_heading, c->count_heading, "SHARE");
    page_end_line(p);
    for (const chart_row *row = c->rows; row < c->rows + c->row_count; row++) {
        write_cells(p, &layout, row->label, grouped(p->arena, row->count),
                    share(p->arena, row->count, c->total));
        write_bar(p, c->style, &layout, row->count);
        if (row->is_marked)
            page_styled(p, STYLE_BOLD, slice_of(layout.bar_columns ? OWN_GRACE_MARK : "←"));
        page_end_line(p);
    }
    page_end_line(p);
}

static const char *bucket_label(arena *a, const bucket *b) {
    buffer text = buffer_in(a);
    if (b->up_to_ms == INT64_MAX)
        buffer_printf(&text, "over %s", exact_span(a, b->above_ms));
    else
        buffer_printf(&text, "%s to %s", exact_span(a, b->above_ms), exact_span(a, b->up_to_ms));
    return buffer_text(&text);
}

static void write_histogram(const lateness *l, page *p) {
    chart c = {"BEHIND BY", "RECORDS", NULL, l->bucket_count, l->record_count, STYLE_BLUE};
    c.rows = ARENA_ARRAY(p->arena, chart_row, c.row_count);
    if (!c.rows) return;
    for (size_t i = 0; i < c.row_count; i++)
        c.rows[i] = (chart_row){bucket_label(p->arena, &l->buckets[i]), l->buckets[i].count, false};
    write_chart(&c, p);
}

static void write_percentiles(const lateness *l, page *p) {
    buffer text = buffer_in(p->arena);
    buffer_append_text(&text, "Of those behind:");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        buffer_printf(&text, " %s ", l->percentiles[i].label);
        append_rough_span(&text, l->percentiles[i].behind_ms);
        buffer_append_char(&text, i + 1 < PERCENTILE_COUNT ? ';' : '.');
    }
    page_paragraph(p, buffer_slice(&text));
}

static void write_disorder(const lateness *l, page *p) {
    buffer text = buffer_in(p->arena);
    buffer_printf(&text, "%s of ", grouped(p->arena, l->behind_count));
    append_counted(&text, l->record_count, "record");
    buffer_printf(&text, " (%s) arrived behind stream time.",
                  share(p->arena, l->behind_count, l->record_count));
    page_paragraph(p, buffer_slice(&text));
    if (l->behind_count == 0) return;
    write_histogram(l, p);
    write_percentiles(l, p);
}

static void write_caveat(const lateness *l, page *p) {
    const subject *s = l->inspection->subject;
    buffer text = buffer_in(p->arena);
    if (s->kind == WINDOW_HOPPING || s->kind == WINDOW_SLIDING)
        buffer_append_text(&text, "A record is lost if it misses all its windows. One that is kept "
                                  "may still miss the older ones.");
    if (!l->is_exact) {
        buffer_printf(&text, "These are upper bounds: %s. With its own grace, this query lost ",
                      s->window ? "a record is kept, however old, if it touches an open session"
                                : "a record is kept, however old, if it finds a match or is given "
                                  "with NULLs");
        append_counted(&text, l->late_count, "record");
        buffer_append_char(&text, '.');
    }
    page_paragraph(p, buffer_slice(&text));
    if (text.size) page_end_line(p);
}

static void write_losses(const lateness *l, page *p) {
    const char *heading = l->is_exact ? "LOSES" : "LOSES AT MOST";
    chart c = {"GRACE", heading, NULL, l->loss_count, l->record_count, STYLE_RED};
    c.rows = ARENA_ARRAY(p->arena, chart_row, c.row_count);
    if (!c.rows) return;
    for (size_t i = 0; i < c.row_count; i++) {
        grace_loss loss = l->losses[i];
        c.rows[i] = (chart_row){exact_span(p->arena, loss.grace_ms), loss.lost_count,
                                loss.grace_ms == l->inspection->subject->grace_ms};
    }
    write_chart(&c, p);
    write_caveat(l, p);
}

/* The SQL is left out where it would not fit. */
static void write_advice_row(page *p, const grace_advice *advice, size_t span_columns) {
    buffer share_kept = buffer_in(p->arena), sql = buffer_in(p->arena);
    buffer_printf(&share_kept, "%s%%", advice->percent);
    buffer_append_text(&sql, "GRACE PERIOD ");
    append_sql_span(&sql, advice->loss.grace_ms);
    page_left(p, buffer_text(&share_kept), SHARE_COLUMNS + GUTTER);
    page_left(p, exact_span(p->arena, advice->loss.grace_ms), span_columns + GUTTER);
    if (SHARE_COLUMNS + span_columns + 2 * GUTTER + sql.size <= p->width)
        buffer_append(&p->text, buffer_slice(&sql));
    page_end_line(p);
}

static void write_advice(const lateness *l, page *p) {
    const char *heading = l->is_exact ? "SMALLEST GRACE" : "NEEDS AT MOST";
    size_t span_columns = strlen(heading);
    for (size_t i = 0; i < ADVICE_COUNT; i++) {
        size_t columns = strlen(exact_span(p->arena, l->advice[i].loss.grace_ms));
        span_columns = MAX(span_columns, columns);
    }
    page_left(p, "TO KEEP", SHARE_COLUMNS + GUTTER);
    buffer_append_text(&p->text, heading);
    page_end_line(p);
    for (size_t i = 0; i < ADVICE_COUNT; i++) write_advice_row(p, &l->advice[i], span_columns);
}

void lateness_write_text(const lateness *l, page *p) {
    const inspection *in = l->inspection;
    buffer title = buffer_in(p->arena), context = buffer_in(p->arena);
    subject_append_title(&title, in->subject);
    subjects_append_choice(&context, &in->run->script, &in->subjects);
    inspection_append_omissions(&context, in);
    page_heading(p, buffer_slice(&title));
    page_paragraph(p, buffer_slice(&context));
    page_end_line(p);
    if (l->record_count == 0) {
        page_paragraph(p, slice_of("No record reached the windows."));
        return;
    }
    write_disorder(l, p);
    write_losses(l, p);
    write_advice(l, p);
}
