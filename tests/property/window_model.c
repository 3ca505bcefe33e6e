/* window_model.c - The definition of the four kinds of window, followed to the letter.
 *
 * It shares nothing with the engine's algorithms. A window is the list of its events, every search
 * looks at every open window, and every row is aggregated afresh. */
#include "window_model.h"

#include <inttypes.h>
#include <stdlib.h>

#include "transcript.h"

typedef struct window {
    int key;
    int64_t start_ms, end_ms;
    size_t *members; /* Indexes of events, in the order in which they are aggregated. */
    size_t member_count;
    bool is_shown; /* Its last row passed HAVING. */
} window;

typedef struct model {
    const window_query *query;
    const event *events;
    bool *is_accepted; /* For each event. */
    int64_t grace_ms;
    int64_t stream_time_ms;
    window **open; /* By end, then start, then key. */
    size_t open_count;
    uint64_t late_count, keyless_count;
    arena arena;
    buffer *out;
} model;

/* ---- Rows ---- */

typedef struct totals {
    int64_t value_count, sum, least, most;
    size_t latest; /* The event with a value that arrived last. */
    int64_t newest_ms;
} totals;

static totals aggregate(const model *m, const window *w) {
    totals t = {.least = INT64_MAX, .most = INT64_MIN};
    for (size_t i = 0; i < w->member_count; i++) {
        const event *e = &m->events[w->members[i]];
        t.newest_ms = MAX(t.newest_ms, e->time_ms);
        if (!e->has_value) continue;
        t.value_count++;
        t.sum += e->value;
        t.least = MIN(t.least, e->value);
        t.most = MAX(t.most, e->value);
        t.latest = MAX(t.latest, w->members[i]);
    }
    return t;
}

static void write_list(const model *m, const window *w) {
    buffer_append_text(m->out, ",\"VS\":[");
    for (size_t i = 0; i < w->member_count; i++) {
        const event *e = &m->events[w->members[i]];
        if (i > 0) buffer_append_char(m->out, ',');
        expect_number(m->out, e->has_value, e->value);
    }
    buffer_append_char(m->out, ']');
}

static void write_value(const model *m, const window *w, const totals *t) {
    buffer_printf(m->out,
                  "{\"N\":%zu,\"NV\":%" PRId64 ",\"S\":%" PRId64 ",\"LO\":", w->member_count,
                  t->value_count, t->sum);
    expect_number(m->out, t->value_count > 0, t->least);
    buffer_append_text(m->out, ",\"HI\":");
    expect_number(m->out, t->value_count > 0, t->most);
    if (m->query->aggregates >= AGGREGATES_LATEST) {
        buffer_append_text(m->out, ",\"LATEST\":");
        expect_number(m->out, t->value_count > 0, m->events[t->latest].value);
    }
    if (m->query->aggregates >= AGGREGATES_LIST) write_list(m, w);
    buffer_append_char(m->out, '}');
}

/* Writes the window's row. If it has none, writes a tombstone for the row that it had. */
static void emit(const model *m, window *w, bool is_gone) {
    totals t = aggregate(m, w);
    bool was_shown = w->is_shown;
    w->is_shown = !is_gone && (!m->query->has_having || t.sum > 0);
    if (!w->is_shown && !was_shown) return;

    expect_record_opening(m->out, w->key);
    if (w->is_shown)
        write_value(m, w, &t);
    else
        buffer_append_text(m->out, "null");
    buffer_printf(m->out,
                  ",\"timestamp\":%" PRId64 ",\"window\":{\"start\":%" PRId64 ",\"end\":%" PRId64
                  ",\"type\":\"%s\"}}\n",
                  t.newest_ms, w->start_ms, w->end_ms,
                  m->query->kind == WINDOW_SESSION ? "session" : "time");
}

static void emit_change(const model *m, window *w) {
    if (!m->query->is_final) emit(m, w, false);
}

/* ---- The open windows ---- */

static bool is_closed(const model *m, int64_t end_ms) {
    switch (m->query->kind) {
    case WINDOW_SLIDING: return m->stream_time_ms > end_ms + m->grace_ms;
    case WINDOW_SESSION: return m->stream_time_ms > end_ms + m->query->size_ms + m->grace_ms;
    default: return m->stream_time_ms >= end_ms + m->grace_ms;
    }
}

static bool closes_before(const window *a, const window *b) {
    if (a->end_ms != b->end_ms) return a->end_ms < b->end_ms;
    if (a->start_ms != b->start_ms) return a->start_ms < b->start_ms;
    return key_compare(a->key, b->key) < 0;
}

static window *new_window(model *m, int key, int64_t start_ms, int64_t end_ms) {
    window *w = require_memory(ARENA_ARRAY(&m->arena, window, 1));
    *w = (window){.key = key, .start_ms = start_ms, .end_ms = end_ms};
    return w;
}

static void add_member(model *m, window *w, size_t index) {
    w->members =
        require_memory(arena_extend(&m->arena, w->members, w->member_count, sizeof *w->members));
    w->members[w->member_count++] = index;
}

static void insert_open(model *m, window *w) {
    m->open = require_memory(realloc(m->open, (m->open_count + 1) * sizeof(window *)));
    size_t at = m->open_count++;
    for (; at > 0 && closes_before(w, m->open[at - 1]); at--) m->open[at] = m->open[at - 1];
    m->open[at] = w;
}

static void remove_open(model *m, size_t at) {
    m->open_count--;
    memmove(&m->open[at], &m->open[at + 1], (m->open_count - at) * sizeof(window *));
}

static window *find_open(const model *m, int key, int64_t start_ms) {
    for (size_t i = 0; i < m->open_count; i++)
        if (m->open[i]->key == key && m->open[i]->start_ms == start_ms) return m->open[i];
    return NULL;
}

static void close_windows(model *m) {
    while (m->open_count > 0 && is_closed(m, m->open[0]->end_ms)) {
        if (m->query->is_final) emit(m, m->open[0], false);
        remove_open(m, 0);
    }
}

/* ---- Tumbling and hopping. Each kind's take_ function returns false for a late event. ---- */

static bool take_hopping(model *m, size_t index) {
    const event *e = &m->events[index];
    int64_t size_ms = m->query->size_ms, advance_ms = m->query->advance_ms;
    int64_t oldest_ms = MAX(0, e->time_ms - size_ms + advance_ms) / advance_ms * advance_ms;
    bool is_taken = false;
    for (int64_t start_ms = oldest_ms; start_ms <= e->time_ms; start_ms += advance_ms) {
        if (is_closed(m, start_ms + size_ms)) continue;
        window *w = find_open(m, e->key, start_ms);
        if (!w) {
            w = new_window(m, e->key, start_ms, start_ms + size_ms);
            insert_open(m, w);
        }
        add_member(m, w, index);
        emit_change(m, w);
        is_taken = true;
    }
    return is_taken;
}

/* ---- Sliding ---- */

static bool holds(const window *w, const event *e) {
    return w->key == e->key && w->start_ms <= e->time_ms && e->time_ms <= w->end_ms;
}

static void update_sliding(model *m, window *w, size_t index) {
    if (!holds(w, &m->events[index])) return;
    add_member(m, w, index);
    emit_change(m, w);
}

/* Makes a window of the key of event `index`, unless it is closed, is empty or exists. */
static void create_sliding(model *m, size_t index, int64_t start_ms) {
    int key = m->events[index].key;
    int64_t end_ms = start_ms + m->query->size_ms;
    if (is_closed(m, end_ms) || find_open(m, key, start_ms)) return;
    window *w = new_window(m, key, start_ms, end_ms);
    for (size_t i = 0; i <= index; i++)
        if (m->is_accepted[i] && holds(w, &m->events[i])) add_member(m, w, i);
    if (w->member_count == 0) return;
    insert_open(m, w);
    emit_change(m, w);
}

/* The window that starts just after the key's newest accepted event before this one in time. */
static void create_right_window_of_previous(model *m, size_t index) {
    const event *e = &m->events[index];
    int64_t previous_ms = -1;
    for (size_t i = 0; i < index; i++)
        if (m->is_accepted[i] && m->events[i].key == e->key && m->events[i].time_ms < e->time_ms)
            previous_ms = MAX(previous_ms, m->events[i].time_ms);
    if (previous_ms >= 0) create_sliding(m, index, previous_ms + 1);
}

/* An early event is one whose left window would start before time 0. */
static void slide_early(model *m, size_t index) {
    const event *e = &m->events[index];
    for (size_t i = 0; i < m->open_count; i++)
        if (m->open[i]->start_ms > 0) update_sliding(m, m->open[i], index);
    create_sliding(m, index, e->time_ms + 1);
    create_right_window_of_previous(m, index);
    window *first = find_open(m, e->key, 0);
    if (first)
        update_sliding(m, first, index);
    else
        create_sliding(m, index, 0);
}

static void slide(model *m, size_t index) {
    int64_t time_ms = m->events[index].time_ms;
    for (size_t i = m->open_count; i > 0; i--) update_sliding(m, m->open[i - 1], index);
    create_right_window_of_previous(m, index);
    create_sliding(m, index, time_ms - m->query->size_ms);
    create_sliding(m, index, time_ms + 1);
}

static bool take_sliding(model *m, size_t index) {
    int64_t time_ms = m->events[index].time_ms;
    if (time_ms + m->query->size_ms + m->grace_ms < m->stream_time_ms) return false;
    m->is_accepted[index] = true;
    if (time_ms < m->query->size_ms)
        slide_early(m, index);
    else
        slide(m, index);
    return true;
}

/* ---- Sessions ---- */

static bool touches(const model *m, const window *w, const event *e) {
    int64_t gap_ms = m->query->size_ms;
    return w->key == e->key && w->start_ms - gap_ms <= e->time_ms &&
           e->time_ms <= w->end_ms + gap_ms;
}

static void absorb_session(model *m, window *merged, window *old) {
    for (size_t i = 0; i < old->member_count; i++) add_member(m, merged, old->members[i]);
    if (merged->start_ms == merged->end_ms)
        merged->is_shown = old->is_shown; /* A single point is updated, with no tombstone. */
    else
        emit(m, old, true);
}

static bool take_session(model *m, size_t index) {
    const event *e = &m->events[index];
    window *merged = new_window(m, e->key, e->time_ms, e->time_ms);
    for (size_t i = 0; i < m->open_count; i++) {
        if (!touches(m, m->open[i], e)) continue;
        merged->start_ms = MIN(merged->start_ms, m->open[i]->start_ms);
        merged->end_ms = MAX(merged->end_ms, m->open[i]->end_ms);
    }
    if (is_closed(m, merged->end_ms)) return false;

    for (size_t i = 0; i < m->open_count;) {
        if (touches(m, m->open[i], e)) {
            absorb_session(m, merged, m->open[i]);
            remove_open(m, i);
        } else {
            i++;
        }
    }
    add_member(m, merged, index);
    insert_open(m, merged);
    emit_change(m, merged);
    return true;
}

/* ---- A whole run ---- */

static bool take(model *m, size_t index) {
    switch (m->query->kind) {
    case WINDOW_SLIDING: return take_sliding(m, index);
    case WINDOW_SESSION: return take_session(m, index);
    default: return take_hopping(m, index);
    }
}

static int64_t grace_ms_of(const window_query *q) {
    if (q->has_grace) return q->grace_ms;
    return q->is_final ? 0 : MAX(0, DAY_MS - q->size_ms);
}

void window_model(const void *spec, const trace *input, buffer *out) {
    model m = {.query = spec, .events = input->events, .stream_time_ms = -1, .out = out};
    m.grace_ms = grace_ms_of(m.query);
    m.is_accepted = require_memory(arena_zeroed(&m.arena, input->count, sizeof(bool)));

    for (size_t i = 0; i < input->count; i++) {
        if (m.events[i].key == NO_KEY) {
            m.keyless_count++;
            continue;
        }
        m.stream_time_ms = MAX(m.stream_time_ms, m.events[i].time_ms);
        close_windows(&m); /* An event is never in a window that it closes. */
        if (!take(&m, i)) m.late_count++;
    }
    if (input->finishes) {
        m.stream_time_ms = INT64_MAX;
        close_windows(&m);
    }
    transcript_append_counts(out, m.late_count, m.keyless_count);
    free(m.open);
    arena_release(&m.arena);
}

void window_query_append_sql(const window_query *q, buffer *out) {
    static const char *const openings[] = {[WINDOW_TUMBLING] = "TUMBLING (SIZE ",
                                           [WINDOW_HOPPING] = "HOPPING (SIZE ",
                                           [WINDOW_SLIDING] = "SLIDING (SIZE ",
                                           [WINDOW_SESSION] = "SESSION ("};
    buffer_append_text(out, "CREATE TABLE OUTPUT AS SELECT K, COUNT(*) AS N, COUNT(V) AS NV,\n"
                            "  SUM(V) AS S, MIN(V) AS LO, MAX(V) AS HI");
    if (q->aggregates >= AGGREGATES_LATEST)
        buffer_append_text(out, ", LATEST_BY_OFFSET(V) AS LATEST");
    if (q->aggregates >= AGGREGATES_LIST) buffer_append_text(out, ", COLLECT_LIST(V) AS VS");
    buffer_printf(out, "\n  FROM LHS WINDOW %s%" PRId64 " MILLISECONDS", openings[q->kind],
                  q->size_ms);
    if (q->kind == WINDOW_HOPPING)
        buffer_printf(out, ", ADVANCE BY %" PRId64 " MILLISECONDS", q->advance_ms);
    if (q->has_grace) buffer_printf(out, ", GRACE PERIOD %" PRId64 " MILLISECONDS", q->grace_ms);
    buffer_printf(out, ")\n  GROUP BY K%s EMIT %s;", q->has_having ? " HAVING SUM(V) > 0" : "",
                  q->is_final ? "FINAL" : "CHANGES");
}
