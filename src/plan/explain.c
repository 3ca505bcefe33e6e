/* explain.c - Tells what a plan does: its stages, their steps, and the state that each step keeps.
 *
 * A stage ends where rows are repartitioned, and is told after the stages that feed it. What is
 * said of state must stay true of the operators in src/exec. */
#include "plan/explain.h"

#include <inttypes.h>

#include "base/wording.h"

enum { STEP_INDENT = 2, DETAIL_INDENT = 6, HANGING_INDENT = 2 };

typedef struct explainer {
    const plan *plan;
    arena *arena;
    buffer *out;
    buffer sentence;              /* Being written. */
    const plan_node **stage_ends; /* Of the stages told so far. */
    size_t stage_count;
    oriel_error *err;
} explainer;

static void write_sentence(explainer *x, size_t indent) {
    append_wrapped(x->out, indent, indent + HANGING_INDENT, buffer_slice(&x->sentence));
    x->sentence.size = 0;
}

/* Adds to the sentence. The next two then end it, as a step or as a detail of the last step. */
#define SAY(x, ...) buffer_printf(&(x)->sentence, __VA_ARGS__)
#define STEP(x, ...) (SAY(x, __VA_ARGS__), write_sentence(x, STEP_INDENT))
#define DETAIL(x, ...) (SAY(x, __VA_ARGS__), write_sentence(x, DETAIL_INDENT))

static const char *span(explainer *x, int64_t ms) {
    buffer text = buffer_in(x->arena);
    append_span(&text, ms);
    return buffer_text(&text);
}

/* The source column or the expression that a key's column goes back to. */
static const char *origin_of(explainer *x, const plan_node *node, size_t column) {
    if (node->kind == NODE_SOURCE) {
        const source_def *source = node->source.def;
        buffer text = buffer_in(x->arena);
        buffer_printf(&text, "%s.%s", source->name,
                      schema_column(&source->format.schema, column)->name);
        return buffer_text(&text);
    }
    if (node->kind == NODE_PROJECT) {
        const expr *e = node->project.items[column].expr;
        return e->syntax ? ast_text(x->arena, e->syntax) : origin_of(x, node->input, e->index);
    }
    if (node->kind == NODE_AGGREGATE) {
        const column_list *key = &node->aggregate.key;
        return column < key->count ? origin_of(x, node->input, key->indexes[column])
                                   : "WINDOWSTART";
    }
    if (column < node->input->width) return origin_of(x, node->input, column);
    column -= node->input->width;
    if (column < node->right->width) return origin_of(x, node->right, column);
    return origin_of(x, node->input, join_output_key(node)->indexes[column - node->right->width]);
}

static void say_key(explainer *x, const plan_node *node, const column_list *key) {
    for (size_t i = 0; i < key->count; i++)
        SAY(x, "%s%s", i ? ", " : "", origin_of(x, node, key->indexes[i]));
}

static void say_calls(explainer *x, const expr *const *calls, size_t count) {
    for (size_t i = 0; i < count; i++)
        SAY(x, "%s%s", i ? ", " : "", ast_text(x->arena, calls[i]->syntax));
}

/* The time column is decoded whether or not the query names it. */
static void list_columns(explainer *x, const plan_node *node, const char *label,
                         bool decoded_ones) {
    const source_def *source = node->source.def;
    const schema *s = &source->format.schema;
    size_t count = 0;
    for (size_t i = 0; i < s->column_count; i++)
        if ((node->needed[i] || (int)i == source->time.index) == decoded_ones)
            SAY(x, "%s%s", count++ ? ", " : label, s->columns[i].name);
    write_sentence(x, DETAIL_INDENT);
}

static void explain_source(explainer *x, const plan_node *node) {
    const source_def *source = node->source.def;
    STEP(x, "Read %s %s from topic %s", source_kind_name(source), source->name, source->topic);
    list_columns(x, node, "Decodes: ", true);
    list_columns(x, node, "Skips: ", false);
    if (source->time.extract)
        DETAIL(x, "Time: from the program's extractor");
    else if (source->time.index < 0)
        DETAIL(x, "Time: each record's own timestamp");
    else
        DETAIL(x, "Time: column %s", source->time.name);
    if (source->max_ahead_ms)
        DETAIL(x, "Sets aside: a record over %s ahead of the clock", span(x, source->max_ahead_ms));
    if (source->idle_timeout_ms)
        DETAIL(x, "Idle: after %s with no record, time moves on with %s",
               span(x, source->idle_timeout_ms),
               source->follows_writer ? "the query that writes it" : "the clock");
}

static void explain_filter(explainer *x, const filter_plan *filter) {
    STEP(x, "Keep the %s %s %s", filter->is_by_key ? "keys" : "rows", filter->clause,
         ast_text(x->arena, filter->predicate->syntax));
    if (filter->is_table) DETAIL(x, "A row that stops matching is deleted");
    if (filter->keeps_time) DETAIL(x, "A row that is removed still moves stream time");
}

static void explain_selection(explainer *x, const project_plan *project) {
    const schema *s = &x->plan->schema;
    for (size_t i = 0; i < s->column_count; i++) {
        const ast_expr *syntax = project->items[i].expr->syntax;
        const char *name = s->columns[i].name;
        SAY(x, "%s", i ? ", " : "Select ");
        if (syntax && !(syntax->kind == AST_COLUMN && strcmp(syntax->name, name) == 0))
            SAY(x, "%s AS ", ast_text(x->arena, syntax));
        SAY(x, "%s", name);
    }
    write_sentence(x, STEP_INDENT);
}

/* Rows that have the wanted key already stay where they are, which is not worth a step. */
static void explain_project(explainer *x, const plan_node *node) {
    const project_plan *project = &node->project;
    if (node == x->plan->root) {
        explain_selection(x, project);
    } else if (project->repartitions && project->key.count > 0) {
        SAY(x, "Repartition by ");
        say_key(x, node, &project->key);
        write_sentence(x, STEP_INDENT);
    } else if (project->repartitions) {
        STEP(x, project->rekey == REKEY_ALWAYS ? "Drop the key" : "Gather all rows in one group");
    }
}

static void explain_lifetime(explainer *x, int64_t settle_ms) {
    DETAIL(x, "Kept: until the key is deleted%s",
           settle_ms < 0 ? "" : ", or its window has closed");
}

static void explain_remember(explainer *x, const remember_plan *remember) {
    STEP(x, "Pair each change with the row that it replaces");
    DETAIL(x, "State: the latest row of each key");
    explain_lifetime(x, remember->settle_ms);
}

static void explain_deduplicate(explainer *x, const plan_node *node) {
    const char *within = span(x, node->deduplicate.within_ms);
    SAY(x, "Drop a record that is within %s of an earlier one with the same ", within);
    say_key(x, node, &node->deduplicate.key);
    write_sentence(x, STEP_INDENT);
    DETAIL(x, "State: the times of the records that were passed on");
    DETAIL(x, "Kept: until stream time has moved on by over %s", within);
}

static void explain_fill(explainer *x, const fill_plan *fill) {
    STEP(x, "Give rows for the empty windows of the %s after a key's last", span(x, fill->for_ms));
    DETAIL(x, "State: the next empty window of each key");
}

static void explain_top(explainer *x, const plan_node *node) {
    const top_plan *top = &node->top;
    SAY(x, "Keep the first %zu of each window's rows, by ", top->count);
    for (size_t i = 0; i < top->order.count; i++)
        SAY(x, "%s%s%s", i ? ", " : "", origin_of(x, node, top->order.indexes[i]),
            top->descends[i] ? " DESC" : "");
    write_sentence(x, STEP_INDENT);
    DETAIL(x, "State: those rows, until every partition has closed their window");
}

static void explain_throttle(explainer *x) {
    STEP(x, "Give the latest of each row's changes every %s", span(x, x->plan->every_ms));
    DETAIL(x, "State: the rows that have changed since the last time");
}

static void explain_explode(explainer *x, const explode_plan *explode) {
    SAY(x, "Give a row for each item of ");
    say_calls(x, explode->calls, explode->call_count);
    write_sentence(x, STEP_INDENT);
}

static void say_window_shape(explainer *x, const window_plan *w) {
    const char *size = span(x, w->size_ms);
    switch (w->kind) {
    case WINDOW_TUMBLING: SAY(x, "Windows: tumbling, of %s", size); break;
    case WINDOW_HOPPING:
        SAY(x, "Windows: hopping, of %s, one every %s", size, span(x, w->advance_ms));
        break;
    case WINDOW_SLIDING: SAY(x, "Windows: sliding, of %s", size); break;
    default: SAY(x, "Windows: sessions, ended by a gap of over %s", size); break;
    }
}

static void explain_window_shape(explainer *x, const window_plan *w) {
    if (w->calendar)
        SAY(x, "Windows: %s (%s)", window_kind_name(w->kind), w->calendar->text);
    else
        say_window_shape(x, w);
    write_sentence(x, DETAIL_INDENT);
    DETAIL(x, "Grace: %s", w->grace_ms ? span(x, w->grace_ms) : "none");
}

static void explain_window_state(explainer *x, const window_plan *w) {
    const char *reach = span(x, w->size_ms + w->grace_ms);
    if (w->kind == WINDOW_SESSION) {
        DETAIL(x, "State: the aggregates of each open session of each key");
        DETAIL(x, "Kept: until stream time is over %s past the session's last record", reach);
    } else if (w->kind == WINDOW_SLIDING) {
        DETAIL(x, "State: for each key, partial aggregates of each timestamp%s",
               w->is_final ? "" : ", and the aggregates of each open window");
        DETAIL(x, "Kept: until stream time is over %s past the timestamp", reach);
    } else if (w->is_final && w->advance_ms < w->size_ms) {
        DETAIL(x, "State: for each key, partial aggregates of each pane, which is the time between "
                  "two window bounds");
        DETAIL(x, "Kept: until the pane's last window closes");
    } else {
        DETAIL(x, "State: the aggregates of each key in each open window");
        DETAIL(x, "Kept: until the window closes, at its end plus the grace");
    }
}

static void explain_aggregate(explainer *x, const plan_node *node) {
    const aggregate_plan *aggregate = &node->aggregate;
    const window_plan *w = &aggregate->window;
    SAY(x, "Aggregate ");
    say_calls(x, aggregate->calls, aggregate->call_count);
    SAY(x, aggregate->key.count ? " for each " : " over all rows");
    say_key(x, node->input, &aggregate->key);
    write_sentence(x, STEP_INDENT);
    if (w->kind == WINDOW_NONE) {
        DETAIL(x, "State: the aggregates of each key");
        DETAIL(x, "Kept: for as long as the query runs");
        return;
    }
    explain_window_shape(x, w);
    DETAIL(x, w->is_final ? "Emits: a window's row once, when it closes"
                          : "Emits: a window's row each time it changes");
    if (node->input->project.retimes) DETAIL(x, "Time: each row's WINDOWSTART");
    if (aggregate->late) DETAIL(x, "Late records: go to the LATE_TOPIC");
    if (aggregate->member_key.count == 0) {
        explain_window_state(x, w);
        return;
    }
    DETAIL(x, "State: the aggregates of each inner row in each open window");
    DETAIL(x, "Kept: until the window closes, at its end plus the grace");
}

/* What a join calls one of its inputs. */
static const char *side_name(const plan_node *node) {
    while (node->kind != NODE_SOURCE && !node_is_join(node)) node = node->input;
    return node->kind == NODE_SOURCE ? node->source.def->name : "the rows so far";
}

static void explain_stream_join(explainer *x, const join_plan *join, const char *left,
                                const char *right) {
    DETAIL(x, "Matches: rows of %s from %s before to %s after a row of %s", right,
           span(x, join->before_ms), span(x, join->after_ms), left);
    if (join->kind != JOIN_INNER && join->pads_eagerly)
        DETAIL(x, "Pads: a row with no match at once, though a match may follow");
    else if (join->kind != JOIN_INNER)
        DETAIL(x, "Pads: a row with no match once its window and %s of grace have passed",
               span(x, join->grace_ms));
    DETAIL(x, "State: the recent rows of both sides, by key and time");
    DETAIL(x, "Kept: until a row is %s behind the latest of its side",
           span(x, join->before_ms + join->after_ms + join->grace_ms));
}

static void explain_join(explainer *x, const plan_node *node) {
    static const char *const kinds[] = {
        [JOIN_INNER] = "Inner", [JOIN_LEFT] = "Left", [JOIN_RIGHT] = "Right", [JOIN_FULL] = "Full"};
    const join_plan *join = &node->join;
    const char *left = side_name(node->input), *right = side_name(node->right);
    STEP(x, "%s join of %s with %s on %s = %s", kinds[join->kind], left, right,
         origin_of(x, node->input, join->keys[SIDE_LEFT].indexes[0]),
         origin_of(x, node->right, join->keys[SIDE_RIGHT].indexes[0]));
    if (node->kind == NODE_STREAM_JOIN) {
        explain_stream_join(x, join, left, right);
        return;
    }
    if (node->kind == NODE_LOOKUP_JOIN) {
        DETAIL(x, "Emits: for each row of %s; a change to %s gives nothing",
               join->keeps_left_key ? left : "the stream", right);
        DETAIL(x, "State: the latest row of each key of %s", right);
    } else {
        DETAIL(x, "Emits: for each change to either table");
        DETAIL(x, "State: the latest row of each key of both tables%s",
               node->kind == NODE_FOREIGN_JOIN ? ", and an index of the foreign key" : "");
    }
    explain_lifetime(x, node->kind == NODE_TABLE_JOIN ? join->settle_ms : -1);
}

static bool ends_stage(const plan_node *node) {
    return node->kind == NODE_PROJECT && node->project.repartitions;
}

static void explain_steps(explainer *x, const plan_node *node);

static void explain_input(explainer *x, const plan_node *input) {
    if (!ends_stage(input)) explain_steps(x, input);
    for (size_t i = 0; i < x->stage_count; i++)
        if (x->stage_ends[i] == input) STEP(x, "Take the rows of stage %zu", i + 1);
}

/* The steps of one stage, up to and including `node`. */
static void explain_steps(explainer *x, const plan_node *node) {
    if (node->kind != NODE_SOURCE) explain_input(x, node->input);
    if (node_is_join(node)) explain_input(x, node->right);
    switch (node->kind) {
    case NODE_SOURCE: explain_source(x, node); break;
    case NODE_FILTER: explain_filter(x, &node->filter); break;
    case NODE_PROJECT: explain_project(x, node); break;
    case NODE_REMEMBER: explain_remember(x, &node->remember); break;
    case NODE_EXPLODE: explain_explode(x, &node->explode); break;
    case NODE_AGGREGATE: explain_aggregate(x, node); break;
    case NODE_DEDUPLICATE: explain_deduplicate(x, node); break;
    case NODE_FILL: explain_fill(x, &node->fill); break;
    case NODE_TOP: explain_top(x, node); break;
    case NODE_THROTTLE: explain_throttle(x); break;
    case NODE_TRANSFORM: STEP(x, "Apply the program's %s", node->transform.step.name); break;
    case NODE_SUPPRESS: STEP(x, "Suppress each key's changes until they are due"); break;
    case NODE_MATERIALIZE: STEP(x, "Keep the rows for looking up"); break;
    case NODE_MERGE: STEP(x, "Merge the two streams"); break;
    default: explain_join(x, node); break;
    }
}

static bool stage_keeps_state(const plan_node *node) {
    if (node->kind == NODE_SOURCE) return false;
    if (node_keeps_state(node)) return true;
    return !ends_stage(node->input) && stage_keeps_state(node->input);
}

/* Every stage that ends at or before `node`. */
static oriel_status explain_stages(explainer *x, const plan_node *node) {
    if (node->kind != NODE_SOURCE) TRY(explain_stages(x, node->input));
    if (node_is_join(node)) TRY(explain_stages(x, node->right));
    if (node != x->plan->root && !ends_stage(node)) return ORIEL_OK;
    buffer_printf(x->out, "\nStage %zu%s\n", x->stage_count + 1,
                  stage_keeps_state(node) ? "" : " (no state)");
    explain_steps(x, node);
    return APPEND(x->arena, x->stage_ends, x->stage_count, node, x->err);
}

static void explain_destination(explainer *x, const source_def *sink) {
    if (x->plan->limit >= 0) STEP(x, "Stop at LIMIT %" PRId64, x->plan->limit);
    if (!sink) return;
    STEP(x, "Write to topic %s", sink->topic);
    if (sink->time.index >= 0) DETAIL(x, "Time: column %s", sink->time.name);
}

static void explain_cautions(explainer *x) {
    const plan *p = x->plan;
    if (p->default_grace_ms >= 0 || p->warning_count > 0) buffer_append_text(x->out, "\nNotes\n");
    if (p->default_grace_ms >= 0)
        STEP(x, "GRACE PERIOD is not given, so it is %s", span(x, p->default_grace_ms));
    for (size_t i = 0; i < p->warning_count; i++) STEP(x, "%s", p->warnings[i].message);
}

oriel_status explain_plan(const plan *p, const source_def *sink, buffer *out, oriel_error *err) {
    explainer x = {
        .plan = p, .arena = out->arena, .out = out, .sentence = buffer_in(out->arena), .err = err};
    if (sink)
        buffer_printf(out, "Result: %s %s\n", source_kind_name(sink), sink->name);
    else
        buffer_printf(out, "Result: a %s\n", p->schema.is_table ? "table" : "stream");
    TRY(explain_columns(&p->schema, out, err));
    TRY(explain_stages(&x, p->root));
    explain_destination(&x, sink);
    explain_cautions(&x);
    return arena_check(x.arena, err);
}
