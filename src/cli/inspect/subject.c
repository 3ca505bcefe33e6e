/* subject.c - Finds, names and describes the windowed steps of a script.
 *
 * A query's name stands for its last such step. Any before that, which are joins, are NAME:1,
 * NAME:2 and so on. */
#include "cli/inspect/subject.h"

#include "base/text.h"
#include "base/wording.h"

static bool is_windowed(const plan_node *node) {
    if (node->kind == NODE_AGGREGATE) return node->aggregate.window.kind != WINDOW_NONE;
    return node->kind == NODE_STREAM_JOIN;
}

static subject subject_of(const script_query *q, const plan_node *node) {
    subject s = {.query = q, .node = node, .name = query_describe(q->query).name};
    if (node->kind == NODE_STREAM_JOIN) {
        s.grace_ms = node->join.grace_ms;
        return s;
    }
    s.window = &node->aggregate.window;
    s.kind = s.window->kind;
    s.grace_ms = s.window->grace_ms;
    /* The plan keeps no zone for steps of an hour or less, which it has no need of. */
    const char *zone_name = q->syntax->window.zone.text;
    s.zone = zone_name ? time_zone_find(slice_of(zone_name)) : NULL;
    return s;
}

static oriel_status add_steps(arena *a, const script_query *q, const plan_node *node,
                              subject_list *list, oriel_error *err) {
    if (!node) return ORIEL_OK;
    TRY(add_steps(a, q, node->input, list, err));
    if (!is_windowed(node)) return ORIEL_OK;
    return APPEND(a, list->items, list->count, subject_of(q, node), err);
}

static oriel_status add_query(arena *a, const script_query *q, subject_list *list,
                              oriel_error *err) {
    query_info info = query_describe(q->query);
    if (!info.is_running) return ORIEL_OK;
    size_t first = list->count;
    TRY(add_steps(a, q, info.plan->root, list, err));
    for (size_t i = first; i + 1 < list->count; i++)
        list->items[i].name = arena_printf(a, "%s:%zu", info.name, i - first + 1);
    return arena_check(a, err);
}

static oriel_status choose(subject_list *list, const char *name, oriel_error *err) {
    for (size_t i = 0; i < list->count; i++) {
        list->chosen = &list->items[i];
        if (text_is(slice_of(name), list->chosen->name)) return ORIEL_OK;
    }
    error_set(err, NO_POS, "no query with a window is named %s; --query takes ", name);
    for (size_t i = 0; i < list->count; i++)
        error_append(err, "%s%s", i ? ", " : "", list->items[i].name);
    return ORIEL_MISUSE;
}

oriel_status subjects_find(const script *s, subject_list *out, oriel_error *err) {
    *out = (subject_list){0};
    for (size_t i = 0; i < s->query_count; i++) TRY(add_query(s->arena, &s->queries[i], out, err));
    if (out->count == 0)
        return fail(err, ORIEL_MISUSE,
                    "the SQL has no window for oriel %s to look at; it needs a running query with "
                    "a WINDOW clause, or with a JOIN ... WITHIN",
                    command_name(s->options->command));
    out->chosen = &out->items[out->count - 1];
    return s->options->query ? choose(out, s->options->query, err) : ORIEL_OK;
}

const char *subject_side_name(const subject *s, join_side side) {
    const plan_node *node = side == SIDE_LEFT ? s->node->input : s->node->right;
    while (node->kind != NODE_SOURCE && !node_is_join(node)) node = node->input;
    return node->kind == NODE_SOURCE ? node->source.def->name : "the earlier join";
}

static void append_window_shape(buffer *out, const window_plan *w) {
    static const char *const kinds[] = {[WINDOW_TUMBLING] = "Tumbling",
                                        [WINDOW_HOPPING] = "Hopping",
                                        [WINDOW_SLIDING] = "Sliding",
                                        [WINDOW_SESSION] = "Session"};
    buffer_printf(out, "%s windows ", kinds[w->kind]);
    if (w->calendar) {
        buffer_printf(out, "(%s)", w->calendar->text);
        return;
    }
    buffer_append_text(out, w->kind == WINDOW_SESSION ? "with a gap of " : "of ");
    append_span(out, w->size_ms);
    if (w->kind != WINDOW_HOPPING) return;
    buffer_append_text(out, ", one every ");
    append_span(out, w->advance_ms);
}

static void append_join_shape(buffer *out, const subject *s) {
    static const char *const kinds[] = {
        [JOIN_INNER] = "Inner", [JOIN_LEFT] = "Left", [JOIN_RIGHT] = "Right", [JOIN_FULL] = "Full"};
    const join_plan *join = &s->node->join;
    buffer_printf(out, "%s join of %s with %s within ", kinds[join->kind],
                  subject_side_name(s, SIDE_LEFT), subject_side_name(s, SIDE_RIGHT));
    append_span(out, join->before_ms);
    if (join->before_ms == join->after_ms) return;
    buffer_append_text(out, " before and ");
    append_span(out, join->after_ms);
    buffer_append_text(out, " after");
}

static bool states_grace(const subject *s) {
    return s->window ? s->query->syntax->window.grace.is_given : !s->node->join.pads_eagerly;
}

void subject_append_title(buffer *out, const subject *s) {
    if (s->window)
        append_window_shape(out, s->window);
    else
        append_join_shape(out, s);
    buffer_append_text(out, ", grace ");
    append_span(out, s->grace_ms);
    if (!states_grace(s)) buffer_append_text(out, " by default");
    if (s->window) buffer_printf(out, ", EMIT %s", s->window->is_final ? "FINAL" : "CHANGES");
}

void subjects_append_choice(buffer *out, const script *s, const subject_list *list) {
    sql_pos at = list->chosen->query->pos;
    const sql_file *file = script_locate(s, &at);
    buffer_printf(out, "Query %s, at %s:%d.", list->chosen->name, file->name, at.line);
    if (list->count == 1) return;
    const char *separator = " For other windows, use";
    for (size_t i = 0; i < list->count; i++) {
        if (&list->items[i] == list->chosen) continue;
        buffer_printf(out, "%s --query %s", separator, list->items[i].name);
        separator = " or";
    }
    buffer_append_char(out, '.');
}
