/* picture_captions.c - The words around a picture: what it shows, and what it leaves out. */
#include "base/wording.h"
#include "cli/inspect/picture.h"

static const char *title_of(const picture *p) {
    buffer text = buffer_in(p->arena);
    subject_append_title(&text, p->trace->inspection->subject);
    return printable(p->arena, buffer_slice(&text));
}

static const char *subtitle_of(const picture *p) {
    const inspection *in = p->trace->inspection;
    buffer text = buffer_in(p->arena);
    subjects_append_choice(&text, &in->run->script, &in->subjects);
    if (p->trace->counts.records) {
        buffer_append_char(&text, ' ');
        append_time_convention(&text, &p->labels);
    }
    return printable(p->arena, buffer_slice(&text));
}

static void append_late_count(buffer *out, uint64_t records, uint64_t late) {
    append_counted(out, records, "record");
    buffer_append_text(out, ", ");
    append_grouped(out, late);
    buffer_append_text(out, " late");
}

static void append_what_there_is(buffer *out, const picture *p) {
    const trace_counts *counts = &p->trace->counts;
    buffer_append_text(out, " Their times run from ");
    append_time_option(out, &p->labels, counts->earliest_ms);
    buffer_append_text(out, " to ");
    append_time_option(out, &p->labels, counts->latest_ms);
    if (*counts->first_key)
        buffer_printf(out, ", and the first has the key %s",
                      keep_start(p->arena, counts->first_key, LONGEST_KEY_COLUMNS));
    buffer_append_char(out, '.');
}

static void append_counts(buffer *out, const picture *p) {
    const trace_counts *counts = &p->trace->counts;
    if (counts->passed < counts->records) {
        buffer_append_text(out, "Selected: ");
        append_late_count(out, counts->passed, counts->passed_late);
        buffer_append_text(out, ". In all: ");
    }
    append_late_count(out, counts->records, counts->late);
    buffer_append_char(out, '.');
    if (counts->records && !counts->passed) append_what_there_is(out, p);
}

static void append_how_to_narrow(buffer *out, const picture *p) {
    const moment *late = &p->trace->counts.first_untraced_late;
    buffer_append_text(out, " Only the first ");
    append_counted(out, p->trace->record_count, "record");
    buffer_printf(out, " %s shown.", p->trace->record_count == 1 ? "is" : "are");
    buffer_append_text(out, " Narrow with --key, --from and --to, or raise --limit.");
    if (!late->name) return;
    buffer_printf(out, " The next late one is %s; try --from ", late->name);
    append_time_option(out, &p->labels, late->time_ms);
    buffer_append_text(out, " --to ");
    append_time_option(out, &p->labels, late->time_ms + time_precision_ms(late->time_ms));
}

static const char *footer_of(const picture *p) {
    const trace *t = p->trace;
    buffer text = buffer_in(p->arena);
    append_counts(&text, p);
    inspection_append_omissions(&text, t->inspection);
    if (t->counts.windows_left_out) {
        buffer_append_text(&text, " Not drawn: ");
        append_counted(&text, t->counts.windows_left_out, "more window");
        buffer_append_text(&text, " of these records.");
    }
    if (t->record_count < t->counts.passed) append_how_to_narrow(&text, p);
    return buffer_text(&text);
}

static const char *side_legend(const picture *p, join_side side, const char *suffix) {
    buffer text = buffer_in(p->arena);
    buffer_printf(&text, "%s%s", subject_side_name(p->trace->inspection->subject, side), suffix);
    return printable(p->arena, buffer_slice(&text));
}

static const char *meaning_of(const picture *p, symbol s) {
    static const char *const meanings[] = {
        [SYMBOL_RECORD] = "record",     [SYMBOL_BEHIND] = "out of order", [SYMBOL_LATE] = "late",
        [SYMBOL_CLOCK] = "stream time", [SYMBOL_WINDOW] = "window",       [SYMBOL_GAP] = "gap",
        [SYMBOL_GRACE] = "grace"};
    const subject *shown = p->trace->inspection->subject;
    if (s == SYMBOL_WINDOW && shown->kind == WINDOW_SESSION) return "session";
    if (shown->window || s >= SYMBOL_LATE) return meanings[s];
    join_side side = s == SYMBOL_RECORD || s == SYMBOL_BEHIND ? SIDE_LEFT : SIDE_RIGHT;
    bool is_behind = s == SYMBOL_BEHIND || s == SYMBOL_RIGHT_BEHIND;
    return side_legend(p, side, is_behind ? ", out of order" : "");
}

static void fill_legend(picture *p) {
    bool is_used[SYMBOL_COUNT] = {false};
    for (const picture_row *row = p->rows; row < p->rows + p->row_count; row++) {
        if (row->record) is_used[symbol_of(row->record)] = true;
        is_used[SYMBOL_CLOCK] |= row->has_clock;
        is_used[SYMBOL_WINDOW] |= row->has_bar;
        is_used[SYMBOL_GAP] |= row->has_bar && row->bar.gap_start_ms < row->bar.grace_start_ms;
        is_used[SYMBOL_GRACE] |= row->has_bar && row->bar.grace_start_ms < row->bar.end_ms;
    }
    for (symbol s = 0; s < SYMBOL_COUNT; s++) p->legend[s] = is_used[s] ? meaning_of(p, s) : NULL;
}

void picture_add_captions(picture *p) {
    p->title = title_of(p);
    p->subtitle = subtitle_of(p);
    p->footer = footer_of(p);
    fill_legend(p);
}
