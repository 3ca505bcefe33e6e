/* state_terms.c - Writes a plan's terms, and compares them with stored ones.
 *
 * Each term is a line, "label: text". Two plans must have the same lines, except that the later
 * one may lack some kept columns. The words are a stored format: see docs/stored-state.md. */
#include "plan/state_terms.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/hash.h"
#include "plan/canonical.h"
#include "plan/time_column.h"
#include "sql/keywords.h"

#define KEPT_LABEL "kept column"
#define STEP_LABEL "step with state"
#define NO_STATE "state: none\n"

enum { NAME_HASH_BITS = 21 }; /* Three bytes on the wire. */

bool plan_keeps_state(const plan *p) {
    const plan_node *node = p->root;
    while (node && !node_keeps_state(node)) node = node->input;
    return node != NULL;
}

/* The source that was the last to enter the node's rows. */
static const source_def *last_source(const plan_node *node) {
    while (node->kind != NODE_SOURCE) node = node_is_join(node) ? node->right : node->input;
    return node->source.def;
}

/* A key that a step adds has no name, but the step and its place in the key are as lasting. */
static uint64_t name_hash(plan_column column) {
    plan_column origin = canonical_origin(column);
    const plan_node *node = origin.node;
    const source_def *source = last_source(node);
    uint64_t seed = stable_hash(slice_of(source->name), 0);
    const char *name = "";
    if (node->kind == NODE_SOURCE)
        name = schema_column(&source->format.schema, origin.index)->name;
    else if (node->kind == NODE_PROJECT)
        seed += node->input->kind == NODE_SOURCE ? 1 : 2;
    else if (node->kind == NODE_AGGREGATE)
        seed = ~seed;
    else
        seed += 3 + origin.index - node->input->width - node->right->width;
    return stable_hash(slice_of(name), seed) % (1U << NAME_HASH_BITS);
}

/* Columns whose names hash alike are told apart by their order. The terms record each number, so a
 * plan in which one has moved is refused. */
uint64_t state_terms_column_number(const plan_node *node, size_t column) {
    uint64_t hash = name_hash((plan_column){node, column}), alike = 0;
    for (size_t i = 0; i < column; i++) alike += name_hash((plan_column){node, i}) == hash;
    return hash | alike << NAME_HASH_BITS;
}

typedef struct call_text {
    const char *text;
    size_t index;
} call_text;

/* Such as "COLLECT_LIST(S.X) of INTEGER, limit 100". */
static const char *describe_call(arena *a, const plan_node *input, const expr *e) {
    const fn_binding *call = e->call;
    buffer text = buffer_in(a);
    buffer_append_text(&text, canonical_expr(a, input, e));
    for (size_t i = 0; i < call->input_count; i++)
        buffer_printf(&text, "%s%s", i ? ", " : " of ", type_name(a, call->args[i].type));
    if (call->def->flags & FN_PREFERS_NO_MERGE) buffer_append_text(&text, ", without merge");
    if (call->limit >= 0 && call->limit < INT64_MAX)
        buffer_printf(&text, ", limit %" PRId64, call->limit);
    return buffer_text(&text);
}

static int compare_calls(const void *left, const void *right) {
    const call_text *a = left, *b = right;
    int order = strcmp(a->text, b->text);
    return order ? order : COMPARE(a->index, b->index);
}

/* NULL when out of memory. */
static const call_text *sorted_calls(arena *a, const plan_node *node) {
    const aggregate_plan *aggregate = &node->aggregate;
    call_text *calls = ARENA_ARRAY(a, call_text, aggregate->call_count);
    if (!calls) return NULL;
    for (size_t i = 0; i < aggregate->call_count; i++)
        calls[i] = (call_text){describe_call(a, node->input, aggregate->calls[i]), i};
    qsort(calls, aggregate->call_count, sizeof *calls, compare_calls);
    return calls;
}

oriel_status state_terms_order_calls(const plan_node *aggregate, size_t *order, oriel_error *err) {
    arena scratch = {0};
    const call_text *calls = sorted_calls(&scratch, aggregate);
    for (size_t i = 0; calls && i < aggregate->aggregate.call_count; i++) order[i] = calls[i].index;
    oriel_status status = arena_check(&scratch, err);
    arena_release(&scratch);
    return status;
}

typedef struct writer {
    arena *arena;
    buffer *out;
    buffer line; /* Being written. */
} writer;

/* Names and literals may hold any character, and a term is one line. */
static void end_line(writer *w) {
    for (size_t i = 0; i < w->line.size; i++) {
        char c = w->line.data[i];
        if (c == '\n' || c == '\\') buffer_append_char(w->out, '\\');
        buffer_append_char(w->out, (char)(c == '\n' ? 'n' : c));
    }
    buffer_append_char(w->out, '\n');
    w->line.size = 0;
}

#define SAY(w, ...) buffer_printf(&(w)->line, __VA_ARGS__)
#define TERM(w, ...) (SAY(w, __VA_ARGS__), end_line(w))

static const char *span(writer *w, int64_t ms) {
    buffer text = buffer_in(w->arena);
    append_sql_span(&text, ms);
    return buffer_text(&text);
}

static void say_column(writer *w, plan_column column) {
    SAY(w, "%s %s", canonical_column(w->arena, column),
        type_name(w->arena, canonical_type(column)));
}

static void write_key(writer *w, const plan_node *node, const column_list *key) {
    if (key->count == 0) SAY(w, "none");
    for (size_t i = 0; i < key->count; i++) {
        if (i) SAY(w, ", ");
        say_column(w, (plan_column){node, key->indexes[i]});
    }
    end_line(w);
}

static void write_kept_columns(writer *w, const plan_node *node, const char *keeper) {
    for (size_t i = 0; i < node->width; i++) {
        if (!node->needed[i]) continue;
        SAY(w, KEPT_LABEL ": ");
        say_column(w, (plan_column){node, i});
        TERM(w, " (%s, number %" PRIu64 ")", keeper, state_terms_column_number(node, i));
    }
}

static void write_source(writer *w, const plan_node *node) {
    const source_def *source = node->source.def;
    const schema *s = &source->format.schema;
    SAY(w, "source %zu: %s %s on topic %s", node->source.number + 1, source_kind_name(source),
        source->name, source->topic);
    if (s->window != WINDOW_NONE) SAY(w, ", with %s windows", window_kind_name(s->window));
    if (s->window_size_ms)
        SAY(w, " of %s", s->calendar ? s->calendar->text : span(w, s->window_size_ms));
    end_line(w);

    SAY(w, "time in source %zu: ", node->source.number + 1);
    if (source->time.extract)
        SAY(w, "the program's extractor");
    else if (source->time.index < 0)
        SAY(w, "the record's timestamp");
    else
        say_column(w, (plan_column){node, (size_t)source->time.index});
    if (source->time.step_count) SAY(w, " at %s", source->time.name);
    if (source->time.pattern) SAY(w, " in the format '%s'", source->time.pattern_text);
    if (time_column_is_scaled(&source->time)) SAY(w, " in %s", time_unit_name(source->time.unit));
    end_line(w);
}

static void write_window(writer *w, const window_plan *window) {
    if (window->kind == WINDOW_NONE) {
        TERM(w, "window: none");
        return;
    }
    SAY(w, "window: %s (", window_kind_name(window->kind));
    if (window->calendar) {
        SAY(w, "%s", window->calendar->text);
    } else {
        SAY(w, "%s%s", window->kind == WINDOW_SESSION ? "" : "SIZE ", span(w, window->size_ms));
        if (window->kind == WINDOW_HOPPING) SAY(w, ", ADVANCE BY %s", span(w, window->advance_ms));
    }
    TERM(w, ")");
    TERM(w, "output: EMIT %s", window->is_final ? "FINAL" : "CHANGES");
    TERM(w, "grace period: %s", span(w, window->grace_ms));
}

static void write_aggregate(writer *w, const plan_node *node) {
    SAY(w, "grouping key: ");
    write_key(w, node->input, &node->aggregate.key);
    write_window(w, &node->aggregate.window);
    if (node->aggregate.member_key.count) {
        SAY(w, "key of the rows that it rolls up: ");
        write_key(w, node->input, &node->aggregate.member_key);
    }
    const call_text *calls = sorted_calls(w->arena, node);
    for (size_t i = 0; calls && i < node->aggregate.call_count; i++)
        TERM(w, "aggregate: %s", calls[i].text);
}

static void write_remember(writer *w, const plan_node *node) {
    SAY(w, "key of the table's rows: ");
    write_key(w, node, &node->remember.key);
    write_kept_columns(w, node, "table's rows");
}

static void write_deduplicate(writer *w, const plan_node *node) {
    SAY(w, "key of duplicates: ");
    write_key(w, node, &node->deduplicate.key);
    TERM(w, "span of duplicates: WITHIN %s", span(w, node->deduplicate.within_ms));
}

static void write_top(writer *w, const plan_node *node) {
    const top_plan *top = &node->top;
    SAY(w, "order of each window's rows: ");
    for (size_t i = 0; i < top->order.count; i++) {
        say_column(w, (plan_column){node, top->order.indexes[i]});
        SAY(w, "%s, ", top->descends[i] ? " DESC" : "");
    }
    TERM(w, "LIMIT %zu", top->count);
    write_kept_columns(w, node->input, "top rows");
}

static void write_suppress(writer *w, const plan_node *node) {
    const suppress_rule *rule = &node->suppress.rule;
    if (rule->window.kind == WINDOW_NONE)
        TERM(w, "suppression: for %s", span(w, rule->limit_ms));
    else
        TERM(w, "suppression: until %s after a window's end",
             span(w, window_closing_ms(&rule->window, 0)));
    write_kept_columns(w, node->input, "suppressed rows");
}

/* A join has the number of the source on its right, counted from 0. */
static size_t join_number(const plan_node *join) {
    const plan_node *right = join->right;
    while (right->kind != NODE_SOURCE) right = right->input;
    return right->source.number;
}

static void write_join_side(writer *w, const plan_node *node, join_side side) {
    const plan_node *input = side == SIDE_LEFT ? node->input : node->right;
    buffer name = buffer_in(w->arena);
    buffer_printf(&name, "%s side of join %zu", side == SIDE_LEFT ? "left" : "right",
                  join_number(node));
    SAY(w, "key on the %s: ", buffer_text(&name));
    write_key(w, input, &node->join.keys[side]);
    write_kept_columns(w, input, buffer_text(&name));
}

static void write_join(writer *w, const plan_node *node) {
    static const char *const kinds[] = {
        [JOIN_INNER] = "INNER", [JOIN_LEFT] = "LEFT", [JOIN_RIGHT] = "RIGHT", [JOIN_FULL] = "FULL"};
    const join_plan *join = &node->join;
    size_t number = join_number(node);
    TERM(w, "join %zu: %s JOIN", number, kinds[join->kind]);
    if (node->kind == NODE_STREAM_JOIN) {
        TERM(w, "window of join %zu: WITHIN (%s, %s)", number, span(w, join->before_ms),
             span(w, join->after_ms));
        TERM(w, "grace period of join %zu: %s", number,
             join->pads_eagerly ? "not given" : span(w, join->grace_ms));
    }
    if (join->keeps_left_key) {
        SAY(w, "primary key of join %zu: ", number);
        write_key(w, node->input, &join->left_primary_key);
    }
    write_join_side(w, node, SIDE_LEFT);
    write_join_side(w, node, SIDE_RIGHT);
}

static const char *step_name(node_kind kind) {
    switch (kind) {
    case NODE_REMEMBER: return "a table's latest rows, for WHERE or GROUP BY";
    case NODE_AGGREGATE: return "an aggregation";
    case NODE_DEDUPLICATE: return "DEDUPLICATE BY";
    case NODE_FILL: return "FILL EMPTY";
    case NODE_TOP: return "LIMIT PER WINDOW";
    case NODE_THROTTLE: return "EMIT CHANGES EVERY";
    case NODE_SUPPRESS: return "suppress";
    case NODE_MATERIALIZE: return "a materialized table";
    case NODE_MERGE: return "a merge of two streams";
    case NODE_STREAM_JOIN: return "a join of two streams";
    case NODE_LOOKUP_JOIN: return "a join of a stream with a table";
    case NODE_TABLE_JOIN: return "a join of two tables";
    default: return "a foreign-key join";
    }
}

static void write_steps(writer *w, const plan_node *node) {
    if (node->input) write_steps(w, node->input);
    if (!node_keeps_state(node)) return;
    SAY(w, STEP_LABEL ": %s", step_name(node->kind));
    if (node_is_join(node)) SAY(w, " (join %zu)", join_number(node));
    end_line(w);
}

static void write_details(writer *w, const plan_node *node) {
    if (node->input) write_details(w, node->input);
    if (node_is_join(node)) write_join(w, node);
    if (node->kind == NODE_REMEMBER) write_remember(w, node);
    if (node->kind == NODE_AGGREGATE) write_aggregate(w, node);
    if (node->kind == NODE_DEDUPLICATE) write_deduplicate(w, node);
    if (node->kind == NODE_TOP) write_top(w, node);
    if (node->kind == NODE_THROTTLE) write_kept_columns(w, node->input, "held rows");
    if (node->kind == NODE_SUPPRESS) write_suppress(w, node);
    if (node->kind == NODE_MATERIALIZE) write_kept_columns(w, node->input, "materialized rows");
}

/* The most telling terms come first, since a message names the first that differs. */
void state_terms_write(const plan *p, buffer *out) {
    if (!plan_keeps_state(p)) {
        buffer_append_text(out, NO_STATE);
        return;
    }
    arena scratch = {0};
    writer w = {.arena = &scratch, .out = out, .line = buffer_in(&scratch)};
    write_steps(&w, p->root);
    for (size_t i = 0; i < p->source_count; i++) write_source(&w, p->sources[i]);
    write_details(&w, p->root);
    out->exhausted |= scratch.exhausted;
    arena_release(&scratch);
}

typedef struct term {
    slice label, text;
    bool is_shared; /* The other plan has it too. */
} term;

typedef struct term_list {
    term *items;
    size_t count;
} term_list;

static term term_of(slice line) {
    const char *colon = memmem(line.data, line.size, ": ", 2);
    if (!colon) return (term){.label = slice_of("term"), .text = line};
    slice label = slice_between(line.data, colon);
    return (term){.label = label, .text = slice_skip(line, label.size + 2)};
}

static oriel_status split_terms(arena *a, slice text, term_list *out, oriel_error *err) {
    if (slice_equal(text, slice_of(NO_STATE))) return ORIEL_OK;
    while (text.size) {
        const char *end = memchr(text.data, '\n', text.size);
        slice line = end ? slice_between(text.data, end) : text;
        TRY(APPEND(a, out->items, out->count, term_of(line), err));
        text = slice_skip(text, MIN(line.size + 1, text.size));
    }
    return ORIEL_OK;
}

/* The first term of that label, and of that text if one is given, that is not yet shared. */
static term *find_unshared(const term_list *list, slice label, const slice *text) {
    for (size_t i = 0; i < list->count; i++) {
        term *t = &list->items[i];
        if (!t->is_shared && slice_equal(t->label, label) && (!text || slice_equal(t->text, *text)))
            return t;
    }
    return NULL;
}

static void mark_shared(term_list *stored, term_list *planned) {
    for (size_t i = 0; i < planned->count; i++) {
        term *now = &planned->items[i], *was = find_unshared(stored, now->label, &now->text);
        if (was) was->is_shared = now->is_shared = true;
    }
}

static bool is_kept_column(const term *t) {
    return slice_equal(t->label, slice_of(KEPT_LABEL));
}

static oriel_status fail_changed(const term *was, const term *now, oriel_error *err) {
    if (!now)
        return fail(err, ORIEL_MISUSE, "it has lost its %.*s: %.*s", SLICE_ARGS(was->label),
                    SLICE_ARGS(was->text));
    if (!was)
        return fail(err, ORIEL_MISUSE, "it has a new %.*s: %.*s", SLICE_ARGS(now->label),
                    SLICE_ARGS(now->text));
    return fail(err, ORIEL_MISUSE, "its %.*s was %.*s, and is now %.*s", SLICE_ARGS(now->label),
                SLICE_ARGS(was->text), SLICE_ARGS(now->text));
}

/* A different step explains any other difference, and any of those a different column. */
static oriel_status compare_terms(const term_list *stored, const term_list *planned,
                                  oriel_error *err) {
    const term *was = find_unshared(stored, slice_of(STEP_LABEL), NULL);
    const term *now = find_unshared(planned, slice_of(STEP_LABEL), NULL);
    if (was || now) return fail_changed(was, now, err);
    for (size_t i = 0; i < planned->count; i++) {
        now = &planned->items[i];
        if (!now->is_shared && !is_kept_column(now))
            return fail_changed(find_unshared(stored, now->label, NULL), now, err);
    }
    for (size_t i = 0; i < stored->count; i++) {
        was = &stored->items[i];
        if (!was->is_shared && !is_kept_column(was)) return fail_changed(was, NULL, err);
    }
    now = find_unshared(planned, slice_of(KEPT_LABEL), NULL);
    if (!now) return ORIEL_OK;
    const char *keeper = memrchr(now->text.data, '(', now->text.size);
    return fail(err, ORIEL_MISUSE, "it now needs the column %.*s, which its stored rows lack",
                SLICE_ARGS(slice_between(now->text.data, keeper - 1)));
}

static oriel_status check_in(arena *a, const plan *p, slice stored_text, oriel_error *err) {
    buffer planned_text = buffer_in(a);
    state_terms_write(p, &planned_text);
    TRY(buffer_check(&planned_text, err));
    if (slice_equal(stored_text, buffer_slice(&planned_text))) return ORIEL_OK;
    term_list stored = {0}, planned = {0};
    TRY(split_terms(a, stored_text, &stored, err));
    TRY(split_terms(a, buffer_slice(&planned_text), &planned, err));
    mark_shared(&stored, &planned);
    return compare_terms(&stored, &planned, err);
}

oriel_status state_terms_check(const plan *p, slice stored, oriel_error *err) {
    arena scratch = {0};
    oriel_status status = check_in(&scratch, p, stored, err);
    arena_release(&scratch);
    return status;
}
