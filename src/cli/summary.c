/* summary.c - Adds up a run, and tells it in a line, with a note for whatever needs attention. */
#include "cli/summary.h"

#include <unistd.h>

#include "base/calendar.h"
#include "base/wording.h"

enum { FEWEST_LATE_TO_BLAME = 3 };

run_counts summary_count(const summary *s) {
    engine_counts read = engine_count(s->script->engine);
    run_counts counts = {.records_read = read.records_read,
                         .records_unreadable = read.records_unreadable,
                         .records_too_far_ahead = read.records_too_far_ahead,
                         .rows_written = read.records_loaded};
    for (size_t i = 0; i < s->output_count; i++) counts.rows_written += s->outputs[i].row_count;
    for (size_t i = 0; i < s->script->query_count; i++) {
        query_info info = query_describe(s->script->queries[i].query);
        if (info.is_on_broker) counts.rows_written += info.rows_out;
        counts.records_late += info.late_records;
        counts.records_keyless += info.keyless_records;
        counts.row_errors += info.row_errors;
    }
    return counts;
}

bool summary_blames_jump(const query_info *info) {
    uint64_t count = info->jump.late_records;
    return info->late_records > 0 && count >= FEWEST_LATE_TO_BLAME &&
           2 * count >= info->late_records;
}

static bool has_windows(const ast_query *syntax) {
    for (size_t i = 0; i < syntax->join_count; i++)
        if (syntax->joins[i].before.is_given) return true;
    return syntax->window.kind != WINDOW_NONE;
}

bool summary_has_open_windows(const summary *s) {
    bool keeps_open = s->script->options->keep_open || s->script->is_on_broker;
    if (s->state == RUN_FINISHED && !keeps_open) return false;
    for (size_t i = 0; i < s->script->query_count; i++) {
        const script_query *q = &s->script->queries[i];
        if (has_windows(q->syntax) && query_describe(q->query).is_running) return true;
    }
    return false;
}

static void append_losses(buffer *out, bool colour, uint64_t count, const char *adjective) {
    buffer text = {0};
    append_grouped(&text, count);
    buffer_printf(&text, " %s", adjective);
    buffer_append_text(out, ", ");
    append_styled(out, colour && count, STYLE_YELLOW, buffer_text(&text));
    buffer_release(&text);
}

static void append_headline(buffer *out, bool colour, const summary *s) {
    static const char *const openings[] = {
        [RUN_GOING] = "Running for ",         [RUN_FINISHED] = "Done in ",
        [RUN_INTERRUPTED] = "Stopped after ", [RUN_ABANDONED] = "Stopped after ",
        [RUN_FAILED] = "Failed after ",
    };
    run_counts counts = summary_count(s);
    buffer_append_text(out, openings[s->state]);
    append_elapsed(out, s->elapsed_ms);
    buffer_append_text(out, ": ");
    append_counted(out, counts.records_read, "record");
    buffer_append_text(out, " read, ");
    append_counted(out, counts.rows_written, "row");
    buffer_append_text(out, " written");
    append_losses(out, colour, counts.records_late, "late");
    append_losses(out, colour, counts.records_unreadable, "unreadable");
    if (counts.records_too_far_ahead)
        append_losses(out, colour, counts.records_too_far_ahead, "too far ahead");
    if (counts.records_keyless) append_losses(out, colour, counts.records_keyless, "without a key");
    if (counts.row_errors)
        append_losses(out, colour, counts.row_errors,
                      counts.row_errors == 1 ? "row error" : "row errors");
    buffer_append_char(out, '\n');
}

/* Names the query, unless it is the only one. */
static void begin_note(buffer *out, const script *sql, const script_query *q) {
    buffer_append_text(out, "  ");
    if (sql->query_count == 1) return;
    const source_def *sink = query_describe(q->query).sink;
    sql_pos at = q->pos;
    const sql_file *file = script_locate(sql, &at);
    if (sink) {
        append_printable(out, slice_of(sink->name));
    } else {
        buffer_append_text(out, "SELECT at ");
        append_printable(out, slice_of(file->name));
        buffer_printf(out, ":%d", at.line);
    }
    buffer_append_text(out, ": ");
}

static void append_time(buffer *out, int64_t time_ms) {
    char text[TIME_TEXT_BYTES];
    buffer_append(out, slice_between(text, write_iso_timestamp(text, time_ms)));
    buffer_append_char(out, 'Z');
}

static void append_jump(buffer *out, const time_jump *jump) {
    buffer_append_text(out, jump->place[0] ? "The record at " : "One record");
    append_printable(out, slice_of(jump->place));
    buffer_append_text(out, " moved stream time ");
    if (jump->from_ms >= 0) {
        buffer_append_text(out, "from ");
        append_time(out, jump->from_ms);
        buffer_append_char(out, ' ');
    }
    buffer_append_text(out, "to ");
    append_time(out, jump->to_ms);
    buffer_append_text(out, ", which made ");
    append_counted(out, jump->late_records, "record");
    buffer_append_text(out,
                       " late. If its clock was wrong, give the stream a TIMESTAMP_MAX_AHEAD.\n");
}

static void append_lateness(buffer *out, const query_info *info) {
    append_counted(out, info->late_records, "record");
    buffer_append_text(out, " came too late for any window");
    if (info->plan->late) {
        buffer_append_text(out, ", and went to topic ");
        append_printable(out, slice_of(info->sink->late->topic));
    }
    buffer_append_text(out, summary_blames_jump(info)
                                ? ".\n"
                                : ". Lengthen the GRACE PERIOD, or sort the input by time.\n");
}

static void append_query_notes(buffer *out, const script *sql, const script_query *q) {
    query_info info = query_describe(q->query);
    if (info.default_grace_ms >= 0) {
        begin_note(out, sql, q);
        buffer_append_text(out, "No GRACE PERIOD was given, so it defaulted to ");
        append_span(out, info.default_grace_ms);
        buffer_append_text(out, ".\n");
    }
    if (info.late_records) {
        begin_note(out, sql, q);
        append_lateness(out, &info);
    }
    if (summary_blames_jump(&info)) {
        begin_note(out, sql, q);
        append_jump(out, &info.jump);
    }
    if (info.keyless_records) {
        begin_note(out, sql, q);
        append_counted(out, info.keyless_records, "record");
        buffer_append_text(out, " had a NULL key to group or join by, and so gave no row.\n");
    }
}

static void append_notes(buffer *out, const summary *s) {
    if (s->resumed_count) {
        buffer_append_text(out, "  The counts include earlier runs, which read ");
        append_counted(out, s->resumed_count, "record");
        buffer_append_text(out, ".\n");
    }
    if (engine_unit_warning(s->script->engine, 0))
        buffer_append_text(out, "  Some times were read as milliseconds, but look like another "
                                "unit. Give their stream a TIMESTAMP_UNIT.\n");
    for (size_t i = 0; i < s->script->query_count; i++)
        append_query_notes(out, s->script, &s->script->queries[i]);
    if (!summary_has_open_windows(s)) return;
    buffer_append_text(out, "  Windows were left open");
    if (s->state == RUN_FINISHED && !s->script->is_on_broker)
        buffer_append_text(out, " by --keep-open");
    buffer_append_text(out, s->script->options->data_dir && !s->script->is_on_broker
                                ? ", for the next run on this data directory.\n"
                                : ", so any row that waits for one to close is missing.\n");
}

void summary_print(const summary *s) {
    buffer out = {0};
    append_headline(&out, wants_colour(STDERR_FILENO), s);
    if (s->state != RUN_GOING && s->state != RUN_FAILED) append_notes(&out, s);
    print_and_release(&out);
}
