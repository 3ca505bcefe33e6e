/* join_model.c - The definition of a windowed join, followed to the letter.
 *
 * It shares nothing with the engine's algorithms. No event is ever thrown away, and each step looks
 * at all of them. A RIGHT join is a LEFT join with the streams exchanged but not the bounds, so
 * the rules speak of the first side, which is the right one in that case alone. */
#include "join_model.h"

#include <inttypes.h>
#include <stdlib.h>

#include "transcript.h"

typedef struct stored {
    const event *event;
    bool is_waiting; /* For a match, to be padded if none comes. */
} stored;

typedef struct model {
    const join_query *query;
    int64_t grace_ms;
    int64_t stream_time_ms;
    int64_t newest_stored_ms[2]; /* For each side. */
    stored *stored;              /* In the order of emits_before. */
    size_t stored_count;
    uint64_t late_count, keyless_count;
    buffer *out;
} model;

static bool is_first_side(const model *m, const event *e) {
    return e->side == (m->query->padding == PADS_RIGHT ? SIDE_RIGHT : SIDE_LEFT);
}

static bool pads(const model *m, const event *e) {
    if (m->query->padding == PADS_NEITHER) return false;
    return m->query->padding == PADS_BOTH || is_first_side(m, e);
}

/* The latest time that a match for `e` can have. */
static int64_t reach_end_ms(const model *m, const event *e) {
    return e->time_ms + (is_first_side(m, e) ? m->query->after_ms : m->query->before_ms);
}

static bool is_overdue(const model *m, const event *e) {
    return reach_end_ms(m, e) + m->grace_ms < m->stream_time_ms;
}

static bool match(const model *m, const event *a, const event *b) {
    return a->side != b->side && a->key == b->key && a->time_ms <= reach_end_ms(m, b) &&
           b->time_ms <= reach_end_ms(m, a);
}

static bool is_remembered(const model *m, const event *e) {
    int64_t retention_ms = m->query->before_ms + m->query->after_ms + m->grace_ms;
    return e->time_ms > m->newest_stored_ms[e->side] - retention_ms;
}

static void write_value_of(const model *m, const event *e) {
    expect_number(m->out, e && e->has_value, e ? e->value : 0);
}

/* `other` is NULL for a padded row. */
static void emit(const model *m, const event *e, const event *other) {
    expect_record_opening(m->out, e->key);
    buffer_append_text(m->out, "{\"LV\":");
    write_value_of(m, e->side == SIDE_LEFT ? e : other);
    buffer_append_text(m->out, ",\"RV\":");
    write_value_of(m, e->side == SIDE_RIGHT ? e : other);
    buffer_printf(m->out, "},\"timestamp\":%" PRId64 "}\n",
                  other ? MAX(e->time_ms, other->time_ms) : e->time_ms);
}

/* The order of padded rows and of matches alike. Ties go by arrival. */
static bool emits_before(const model *m, const event *a, const event *b) {
    if (a->time_ms != b->time_ms) return a->time_ms < b->time_ms;
    if (a->side != b->side) return is_first_side(m, b);
    return key_compare(a->key, b->key) < 0;
}

static void store(model *m, const event *e, bool is_waiting) {
    size_t at = m->stored_count++;
    for (; at > 0 && emits_before(m, e, m->stored[at - 1].event); at--)
        m->stored[at] = m->stored[at - 1];
    m->stored[at] = (stored){e, is_waiting};
    m->newest_stored_ms[e->side] = MAX(m->newest_stored_ms[e->side], e->time_ms);
}

static void sweep(model *m) {
    for (size_t i = 0; i < m->stored_count; i++) {
        stored *s = &m->stored[i];
        if (!s->is_waiting || !is_overdue(m, s->event)) continue;
        emit(m, s->event, NULL);
        s->is_waiting = false;
    }
}

/* Returns whether there were any. */
static bool emit_matches(model *m, const event *e) {
    bool is_matched = false;
    for (size_t i = 0; i < m->stored_count; i++) {
        stored *s = &m->stored[i];
        if (!match(m, e, s->event) || !is_remembered(m, s->event)) continue;
        emit(m, e, s->event);
        s->is_waiting = false;
        is_matched = true;
    }
    return is_matched;
}

static void take_keyless(model *m, const event *e) {
    if (pads(m, e))
        emit(m, e, NULL);
    else
        m->keyless_count++;
}

static void take(model *m, const event *e) {
    if (e->time_ms == m->stream_time_ms) sweep(m);
    bool is_matched = emit_matches(m, e);
    bool needs_padding = !is_matched && pads(m, e);
    bool can_wait = m->query->has_grace && reach_end_ms(m, e) >= m->stream_time_ms;
    if (needs_padding && !can_wait) emit(m, e, NULL);
    store(m, e, needs_padding && can_wait);
    /* No event is refused, but one that is overdue and gives no row counts as late. */
    if (!is_matched && !needs_padding && is_overdue(m, e)) m->late_count++;
}

void join_model(const void *spec, const trace *input, buffer *out) {
    const join_query *q = spec;
    model m = {.query = q, .stream_time_ms = -1, .newest_stored_ms = {-1, -1}, .out = out};
    m.grace_ms = q->has_grace ? q->grace_ms : MAX(0, DAY_MS - 2 * q->before_ms);
    m.stored = require_memory(calloc(input->count + 1, sizeof *m.stored));

    for (size_t i = 0; i < input->count; i++) {
        const event *e = &input->events[i];
        m.stream_time_ms = MAX(m.stream_time_ms, e->time_ms);
        if (e->key == NO_KEY)
            take_keyless(&m, e);
        else
            take(&m, e);
    }
    if (input->finishes) {
        m.stream_time_ms = INT64_MAX;
        sweep(&m);
    }
    transcript_append_counts(out, m.late_count, m.keyless_count);
    free(m.stored);
}

void join_query_append_sql(const join_query *q, buffer *out) {
    static const struct {
        const char *name, *key;
    } kinds[] = {[PADS_NEITHER] = {"INNER", "L.K"},
                 [PADS_LEFT] = {"LEFT", "L.K"},
                 [PADS_RIGHT] = {"RIGHT", "R.K"},
                 [PADS_BOTH] = {"FULL OUTER", "ROWKEY"}};
    buffer_printf(out,
                  "CREATE STREAM OUTPUT AS SELECT %s AS K, L.V AS LV, R.V AS RV\n"
                  "  FROM LHS L %s JOIN RHS R WITHIN ",
                  kinds[q->padding].key, kinds[q->padding].name);
    if (q->before_ms == q->after_ms)
        buffer_printf(out, "%" PRId64 " MILLISECONDS", q->before_ms);
    else
        buffer_printf(out, "(%" PRId64 " MILLISECONDS, %" PRId64 " MILLISECONDS)", q->before_ms,
                      q->after_ms);
    if (q->has_grace) buffer_printf(out, " GRACE PERIOD %" PRId64 " MILLISECONDS", q->grace_ms);
    buffer_append_text(out, "\n  ON L.K = R.K EMIT CHANGES;");
}
