/* picture.h - A trace laid out in rows, to be drawn as text or as SVG.
 *
 * Time runs to the right, and the order of arrival downwards. A record has a row where it arrives,
 * and a window where it closes, below whatever closed it. Every text is printable. */
#pragma once

#include "cli/inspect/axis.h"
#include "cli/inspect/trace.h"

enum { LONGEST_NAME_COLUMNS = 40, LONGEST_KEY_COLUMNS = 24 };

typedef enum symbol {
    SYMBOL_RECORD,
    SYMBOL_BEHIND,
    SYMBOL_RIGHT_RECORD, /* These two are of a join's right side. */
    SYMBOL_RIGHT_BEHIND,
    SYMBOL_LATE,
    SYMBOL_CLOCK,
    SYMBOL_WINDOW,
    SYMBOL_GAP,
    SYMBOL_GRACE,
    SYMBOL_COUNT,
} symbol;

/* A window, then a session's gap, then the grace. Each ends where the next begins. */
typedef struct bar {
    int64_t start_ms, gap_start_ms, grace_start_ms, end_ms;
} bar;

typedef struct picture_row {
    const traced_record *record; /* At most one of these two is set. */
    const traced_window *window;
    const char *name, *key, *time, *note;
    bool has_bar; /* A record has one where its window explains its fate. */
    bar bar;
    bool has_clock; /* Not once the input has ended. */
    int64_t stream_time_ms;
} picture_row;

typedef struct picture {
    const trace *trace;
    arena *arena;
    time_labels labels;
    window_bounds range; /* Of the axis. Stream time and grace may run on past its end. */
    picture_row *rows;
    size_t row_count;
    const char *title, *subtitle, *footer;
    const char *legend[SYMBOL_COUNT]; /* NULL for a symbol that is not used. */
} picture;

/* In the run's arena. */
oriel_status picture_compose(const trace *t, picture *out, oriel_error *err);

axis picture_axis(const picture *p, size_t columns);
symbol symbol_of(const traced_record *r);

/* picture_notes.c */
void append_record_note(buffer *out, const picture *p, const traced_record *r);
void append_window_note(buffer *out, const picture *p, const traced_window *w);

/* picture_captions.c */
/* Fills in the title, the subtitle, the footer and the legend, once there are rows. */
void picture_add_captions(picture *p);

/* picture_text.c */
void picture_write_text(const picture *p, page *out);

/* picture_svg.c */
void picture_write_svg(const picture *p, buffer *out);
