/* picture_notes.c - Says in words what became of each record and each window. */
#include "base/wording.h"
#include "cli/inspect/picture.h"

/* A note in the making. */
typedef struct note {
    buffer *text;
    const time_labels *labels;
    const subject *subject;
} note;

static void say(const note *n, const char *words) {
    buffer_append_text(n->text, words);
}

/* Each of the next two follows some words. */
static void say_time(const note *n, const char *words, int64_t time_ms) {
    say(n, words);
    append_time(n->text, n->labels, time_ms);
}

static void say_bounds(const note *n, const char *words, window_bounds bounds) {
    say(n, words);
    append_bounds(n->text, n->labels, bounds);
}

static const char *separator(uint64_t index, uint64_t count) {
    if (index == 0) return " ";
    return index + 1 == count ? " and " : ", ";
}

/* "window A", "windows A, B and C" or "12 windows, the first A and the last L" */
static void say_windows(const note *n, const char *words, const window_set *set) {
    const char *noun = n->subject->kind == WINDOW_SESSION ? "session" : "window";
    say(n, words);
    if (set->count > MOST_LISTED) {
        append_counted(n->text, set->count, noun);
        say_bounds(n, ", the first ", set->oldest[0]);
        say_bounds(n, " and the last ", set->newest);
        return;
    }
    buffer_printf(n->text, "%s%s", noun, set->count == 1 ? "" : "s");
    for (size_t i = 0; i < set->count; i++) say_bounds(n, separator(i, set->count), set->oldest[i]);
}

static void say_stream_time(const note *n, const traced_record *r) {
    if (r->arrival.stream_time_ms == INT64_MAX)
        say(n, "; the input had ended");
    else
        say_time(n, "; stream time was ", r->arrival.stream_time_ms);
    if (r->clock_setter) buffer_printf(n->text, ", set by %s", r->clock_setter);
}

static void say_closed_hops(const note *n, const char *words, const window_set *closed) {
    say_windows(n, words, closed);
    say_time(n, closed->count == 1 ? " closed at " : " had closed, the last at ",
             window_closing_ms(n->subject->window, closed->newest.end_ms));
}

static void say_why_dropped(const note *n, const traced_record *r) {
    if (n->subject->kind == WINDOW_HOPPING) {
        say_closed_hops(n, "dropped: ", &r->closed);
    } else if (n->subject->kind == WINDOW_SESSION) {
        say_time(n, "dropped: no open session is near, and its own would have closed at ",
                 r->closing_ms);
    } else {
        bool slides = n->subject->kind == WINDOW_SLIDING;
        say_bounds(n, slides ? "dropped: its last possible window " : "dropped: window ",
                   r->last_chance);
        say_time(n, " closed at ", r->closing_ms);
    }
}

static bool has_changed_session(const traced_record *r) {
    window_bounds before = r->replaced.newest, after = r->taken_by.newest;
    return r->replaced.count &&
           (before.start_ms != after.start_ms || before.end_ms != after.end_ms);
}

static void say_where_taken(const note *n, const traced_record *r, bool has_input_ended) {
    if (r->taken_by.count == 0) {
        say(n, has_input_ended ? "accepted, but in no window: none that holds its time was open"
                               : "accepted; none of its windows has closed yet");
    } else if (has_changed_session(r)) {
        say_windows(n, r->replaced.count == 1 ? "grows " : "merges ", &r->replaced);
        say_bounds(n, " into ", r->taken_by.newest);
    } else {
        say_windows(n, "in ", &r->taken_by);
    }
    if (window_has_grid(n->subject->kind) && r->arrival.stream_time_ms >= r->last_chance.end_ms)
        say(n, ", thanks to grace");
    if (r->closed.count) say_closed_hops(n, "; ", &r->closed);
}

static void say_matches(const note *n, const join_outcome *join) {
    uint64_t unnamed = join->match_count - join->partner_count;
    say(n, "matches");
    for (size_t i = 0; i < join->partner_count; i++) {
        say(n, separator(i, join->partner_count + (unnamed > 0)));
        say(n, join->partners[i]->arrival.name);
    }
    if (unnamed == 0) return;
    say(n, join->partner_count ? " and " : " ");
    append_counted(n->text, unnamed, join->partner_count ? "more record" : "earlier record");
}

static void say_missed(const note *n, const join_outcome *join) {
    buffer_printf(n->text, "; the join had forgotten %s", join->missed->arrival.name);
    if (join->missed_count == 1) return;
    say(n, " and ");
    append_counted(n->text, join->missed_count - 1, "more record");
}

static void say_join_outcome(const note *n, const traced_record *r) {
    const char *other =
        subject_side_name(n->subject, r->side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT);
    if (r->join.match_count) {
        say_matches(n, &r->join);
    } else if (r->window) {
        buffer_printf(n->text, "no match yet in %s", other);
        say_bounds(n, " at ", r->last_chance);
    } else {
        say_bounds(n, r->is_late ? "late: no match, and window " : "no match, and window ",
                   r->last_chance);
        say_time(n, " closed at ", r->closing_ms);
    }
    if (r->join.missed_count) say_missed(n, &r->join);
}

void append_record_note(buffer *out, const picture *p, const traced_record *r) {
    const inspection *in = p->trace->inspection;
    note n = {out, &p->labels, in->subject};
    if (!in->subject->window)
        say_join_outcome(&n, r);
    else if (r->is_late)
        say_why_dropped(&n, r);
    else
        say_where_taken(&n, r, in->ending == ENDED_WITH_INPUT);
    if (r->arrival.time_ms < r->arrival.stream_time_ms) say_stream_time(&n, r);
}

void append_window_note(buffer *out, const picture *p, const traced_window *w) {
    note n = {out, &p->labels, p->trace->inspection->subject};
    if (!w->is_closed) {
        say_time(&n, "still open, until ", w->closing_ms);
    } else if (w->closer.stream_time_ms == INT64_MAX) {
        say(&n, "closed by the end of the input");
    } else {
        say_time(&n, "closed at ", w->closing_ms);
        buffer_printf(out, " by %s", w->closer.name);
    }
    if (n.subject->window) return;
    buffer_printf(out, "; %s had matched ", w->first->arrival.name);
    if (w->match_count)
        append_counted(out, w->match_count, "record");
    else
        say(&n, "nothing");
}
