/* builder.c - Checks and records each step. Nothing is planned until oriel_build. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/handle.h"
#include "api/steps.h"
#include "base/utf8.h"

enum {
    MOST_STEPS = 1000, /* So that walks over them may recurse. */
    LONGEST_NAME = 200,
};

oriel_builder *oriel_builder_new(void) {
    return calloc(1, sizeof(oriel_builder));
}

void oriel_builder_free(oriel_builder *builder) {
    builders_free(builder);
}

void builders_free(oriel_builder *first) {
    for (oriel_builder *b = first, *next; b; b = next) {
        next = b->next;
        arena_release(&b->arena);
        free(b);
    }
}

static void note_no_memory(oriel_builder *b) {
    if (b->failure == ORIEL_OK) b->failure = fail_nomem(&b->error);
}

/* A step that is being made is passed from check to check, and is NULL once one has failed. */
static PRINTF_LIKE(3) step *check(step *s, bool holds, const char *format, ...) {
    if (!s || holds) return s;
    oriel_builder *b = s->builder;
    char reason[sizeof b->error.message];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    if (b->failure == ORIEL_OK)
        b->failure = fail(&b->error, ORIEL_MISUSE, "%s: %s", s->callback.name, reason);
    return NULL;
}

static step *add_step(oriel_builder *b, step_kind kind, callback c) {
    if (!b || b->failure != ORIEL_OK) return NULL;
    step *s = arena_zeroed(&b->arena, 1, sizeof *s);
    if (!s || APPEND(&b->arena, b->steps, b->step_count, s, &b->error) != ORIEL_OK) {
        note_no_memory(b);
        return NULL;
    }
    *s = (step){.kind = kind, .builder = b, .callback = c};
    return check(s, b->step_count <= MOST_STEPS, "a builder takes at most %d steps", MOST_STEPS);
}

/* A step whose records are like those of the handle `input`, until the caller says otherwise. */
static step *follow(void *input, step_kind kind, callback c) {
    step *before = input, *s = before ? add_step(before->builder, kind, c) : NULL;
    if (!s) return NULL;
    s->input = before;
    s->is_table = before->is_table;
    s->key_window = before->key_window;
    return s;
}

static step *require_function(step *s, bool is_given) {
    return check(s, is_given, "its function is NULL");
}

static step *check_span(step *s, const char *what, int64_t span_ms, int64_t least_ms) {
    return check(s, span_ms >= least_ms && span_ms <= SQL_MAX_SPAN_MS,
                 "%s must be from %d to 2^56 ms, not %lld", what, (int)least_ms,
                 (long long)span_ms);
}

static step *check_plain_key(step *s, const step *input) {
    return check(s, !s || input->key_window.kind == WINDOW_NONE,
                 "the keys have windows; first give the records new keys, with oriel_map");
}

static step *give_name(step *s, const char *name) {
    bool is_fit = name && *name && strlen(name) <= LONGEST_NAME && utf8_is_valid(slice_of(name));
    if (!check(s, is_fit, "the name must be 1 to %d bytes of UTF-8", LONGEST_NAME) || !name)
        return NULL;
    s->name = arena_text(&s->builder->arena, slice_of(name));
    if (!s->name) note_no_memory(s->builder);
    return s->name ? s : NULL;
}

oriel_stream *oriel_stream_from(oriel_builder *b, const char *topic, oriel_time_extractor *extract,
                                void *context) {
    callback c = {__func__, .extract = extract, .context = context};
    return (oriel_stream *)give_name(add_step(b, STEP_SOURCE, c), topic);
}

oriel_table *oriel_table_from(oriel_builder *b, const char *topic, oriel_time_extractor *extract,
                              void *context) {
    callback c = {__func__, .extract = extract, .context = context};
    step *s = give_name(add_step(b, STEP_SOURCE, c), topic);
    if (s) s->is_table = true;
    return (oriel_table *)s;
}

/* Each function of the union is NULL in the same way. */
static step *transform(oriel_stream *input, callback c, apply_fn *apply, bool changes_key) {
    step *s = require_function(follow(input, STEP_TRANSFORM, c), c.map != NULL);
    if (!s) return NULL;
    s->transform = (transform_step){c.name, apply, &s->callback, changes_key};
    if (changes_key) s->key_window = (window_plan){0};
    return s;
}

oriel_stream *oriel_filter(oriel_stream *stream, oriel_predicate *keep, void *context) {
    callback c = {__func__, .test = keep, .context = context};
    return (oriel_stream *)transform(stream, c, apply_filter, false);
}

oriel_stream *oriel_branch(oriel_stream *stream, oriel_predicate *matches, void *context,
                           oriel_stream **rest) {
    callback c = {__func__, .test = matches, .context = context};
    if (rest) *rest = (oriel_stream *)transform(stream, c, apply_filter_not, false);
    return (oriel_stream *)transform(stream, c, apply_filter, false);
}

oriel_stream *oriel_map_values(oriel_stream *stream, oriel_mapper *map, void *context) {
    callback c = {__func__, .map = map, .context = context};
    return (oriel_stream *)transform(stream, c, apply_map_values, false);
}

oriel_stream *oriel_map(oriel_stream *stream, oriel_mapper *map, void *context) {
    callback c = {__func__, .map = map, .context = context};
    return (oriel_stream *)transform(stream, c, apply_map, true);
}

oriel_stream *oriel_flat_map(oriel_stream *stream, oriel_mapper *map, void *context) {
    callback c = {__func__, .map = map, .context = context};
    return (oriel_stream *)transform(stream, c, apply_flat_map, true);
}

oriel_grouped *oriel_group_by(oriel_stream *stream, oriel_mapper *select, void *context) {
    callback c = {__func__, .map = select, .context = context};
    return (oriel_grouped *)transform(stream, c, apply_select_key, true);
}

oriel_grouped *oriel_group_by_key(oriel_stream *stream) {
    step *s = follow(stream, STEP_PASS, (callback){.name = __func__});
    return (oriel_grouped *)check_plain_key(s, s);
}

static step *window_by(oriel_grouped *grouped, const char *name, window_plan w) {
    step *s = follow(grouped, STEP_PASS, (callback){.name = name});
    if (!s) return NULL;
    s = check(s, s->input->next_window.kind == WINDOW_NONE, "these records have windows already");
    s = check_span(s, w.kind == WINDOW_SESSION ? "the gap" : "the size", w.size_ms, 1);
    s = check_span(s, "the grace period", w.grace_ms, 0);
    if (!s) return NULL;
    w.retention_ms = window_least_retention_ms(&w);
    s->next_window = w;
    return s;
}

static window_plan window_of(window_kind kind, int64_t size_ms, int64_t grace_ms) {
    return (window_plan){
        .kind = kind, .size_ms = size_ms, .advance_ms = size_ms, .grace_ms = grace_ms};
}

oriel_grouped *oriel_tumbling(oriel_grouped *grouped, int64_t size_ms, int64_t grace_ms) {
    window_plan w = window_of(WINDOW_TUMBLING, size_ms, grace_ms);
    return (oriel_grouped *)window_by(grouped, __func__, w);
}

oriel_grouped *oriel_hopping(oriel_grouped *grouped, int64_t size_ms, int64_t advance_ms,
                             int64_t grace_ms) {
    window_plan w = window_of(WINDOW_HOPPING, size_ms, grace_ms);
    w.advance_ms = advance_ms;
    step *s = check_span(window_by(grouped, __func__, w), "the advance", advance_ms, 1);
    s = check(s, advance_ms <= size_ms, "the advance cannot be longer than the size");
    return (oriel_grouped *)check(s, s && size_ms / advance_ms <= MAX_WINDOWS_PER_RECORD,
                                  "this would put each record in over %d windows",
                                  MAX_WINDOWS_PER_RECORD);
}

oriel_grouped *oriel_sliding(oriel_grouped *grouped, int64_t difference_ms, int64_t grace_ms) {
    window_plan w = window_of(WINDOW_SLIDING, difference_ms, grace_ms);
    return (oriel_grouped *)window_by(grouped, __func__, w);
}

oriel_grouped *oriel_session(oriel_grouped *grouped, int64_t gap_ms, int64_t grace_ms) {
    window_plan w = window_of(WINDOW_SESSION, gap_ms, grace_ms);
    return (oriel_grouped *)window_by(grouped, __func__, w);
}

static step *aggregate(oriel_grouped *grouped, const char *name) {
    step *s = follow(grouped, STEP_AGGREGATE, (callback){.name = name});
    if (!s) return NULL;
    s->is_table = true;
    s->key_window = s->input->next_window;
    s->aggregate = &s->fold.def;
    return s;
}

oriel_table *oriel_count(oriel_grouped *grouped) {
    step *s = aggregate(grouped, __func__);
    if (s) s->aggregate = &count_as_bytes;
    return (oriel_table *)s;
}

/* As in Kafka Streams, the reducer also joins two sessions. */
oriel_table *oriel_reduce(oriel_grouped *grouped, oriel_combiner *reduce, void *context) {
    step *s = require_function(aggregate(grouped, __func__), reduce != NULL);
    if (!s) return NULL;
    s->fold = (fold){.add = reduce,
                     .merge = s->key_window.kind == WINDOW_SESSION ? reduce : NULL,
                     .context = context};
    fold_define(&s->fold, "REDUCE(value BYTES) -> BYTES");
    return (oriel_table *)s;
}

oriel_table *oriel_aggregate(oriel_grouped *grouped, oriel_bytes initial, oriel_combiner *add,
                             oriel_combiner *merge, void *context) {
    step *s = require_function(aggregate(grouped, __func__), add != NULL);
    if (!check(s, bytes_are_sound(initial), "`initial` %s", bytes_fault(initial))) return NULL;
    const char *copy = arena_text(&s->builder->arena, bytes_import(initial));
    if (!copy) note_no_memory(s->builder);
    s->fold =
        (fold){.initial = {copy, initial.size}, .add = add, .merge = merge, .context = context};
    fold_define(&s->fold, "AGGREGATE(value BYTES) -> BYTES");
    return copy ? (oriel_table *)s : NULL;
}

/* Either handle may be the one that is NULL. */
static step *pair(void *left, void *right, callback c, node_kind node, apply_fn *apply) {
    step *other = right, *s = follow(left ? left : right, STEP_JOIN, c);
    s = check(s, left && right, "one of its inputs is NULL");
    if (!s || !left || !right) return NULL;
    s = check(s, other->builder == s->builder, "its inputs come from two builders");
    s = check_plain_key(check_plain_key(s, left), other);
    if (!s) return NULL;
    s->right = other;
    s->join_node = node;
    s->transform = (transform_step){c.name, apply, &s->callback, false};
    return s;
}

oriel_stream *oriel_merge(oriel_stream *first, oriel_stream *second) {
    step *s = pair(first, second, (callback){.name = __func__}, NODE_MERGE, apply_merge);
    if (s) s->join.kind = JOIN_FULL;
    return (oriel_stream *)s;
}

static step *join(void *left, void *right, callback c, node_kind node, oriel_join_kind kind) {
    static const join_kind kinds[] = {
        [ORIEL_INNER] = JOIN_INNER, [ORIEL_LEFT] = JOIN_LEFT, [ORIEL_OUTER] = JOIN_FULL};
    step *s = require_function(pair(left, right, c, node, apply_joiner), c.combine != NULL);
    s = check(s, (size_t)kind < LENGTH(kinds), "%d is no oriel_join_kind", (int)kind);
    if (s) s->join.kind = kinds[kind];
    return s;
}

oriel_stream *oriel_join(oriel_stream *left, oriel_stream *right, oriel_join_kind kind,
                         int64_t before_ms, int64_t after_ms, int64_t grace_ms,
                         oriel_combiner *combine, void *context) {
    callback c = {__func__, .combine = combine, .context = context};
    step *s = join(left, right, c, NODE_STREAM_JOIN, kind);
    s = check_span(s, "the span before", before_ms, 0);
    s = check_span(s, "the span after", after_ms, 0);
    s = check_span(s, "the grace period", grace_ms, 0);
    if (!s) return NULL;
    s->join.before_ms = before_ms;
    s->join.after_ms = after_ms;
    s->join.grace_ms = grace_ms;
    return (oriel_stream *)s;
}

oriel_stream *oriel_join_table(oriel_stream *left, oriel_table *right, oriel_join_kind kind,
                               oriel_combiner *combine, void *context) {
    callback c = {__func__, .combine = combine, .context = context};
    return (oriel_stream *)check(join(left, right, c, NODE_LOOKUP_JOIN, kind), kind != ORIEL_OUTER,
                                 "a join of a stream with a table is inner or left");
}

oriel_table *oriel_join_tables(oriel_table *left, oriel_table *right, oriel_join_kind kind,
                               oriel_combiner *combine, void *context) {
    callback c = {__func__, .combine = combine, .context = context};
    return (oriel_table *)join(left, right, c, NODE_TABLE_JOIN, kind);
}

static step *suppress(oriel_table *table, const char *name, const oriel_buffer *given) {
    step *s = follow(table, STEP_SUPPRESS, (callback){.name = name});
    oriel_buffer limits = given ? *given : (oriel_buffer){0};
    if (s)
        s->suppression =
            (suppress_rule){.max_rows = limits.max_records ? limits.max_records : UINT64_MAX,
                            .max_bytes = limits.max_bytes ? limits.max_bytes : UINT64_MAX,
                            .emits_early = limits.emits_early};
    return s;
}

oriel_table *oriel_suppress_until_window_closes(oriel_table *table, const oriel_buffer *limits) {
    step *s = suppress(table, __func__, limits);
    if (!s) return NULL;
    s->suppression.window = s->key_window;
    s->suppression.window.is_final = true;
    s = check(s, s->key_window.kind != WINDOW_NONE, "the table has no windows");
    return (oriel_table *)check(s, !limits || !limits->emits_early,
                                "a buffer that emits early would give a window more than once");
}

oriel_table *oriel_suppress_until_time_limit(oriel_table *table, int64_t limit_ms,
                                             const oriel_buffer *limits) {
    step *s = check_span(suppress(table, __func__, limits), "the limit", limit_ms, 0);
    if (s) s->suppression.limit_ms = limit_ms;
    return (oriel_table *)s;
}

oriel_table *oriel_named(oriel_table *table, const char *name) {
    return (oriel_table *)give_name(follow(table, STEP_NAME, (callback){.name = __func__}), name);
}

oriel_stream *oriel_to_stream(oriel_table *table) {
    step *s = follow(table, STEP_TO_STREAM, (callback){.name = __func__});
    if (s) s->is_table = false;
    return (oriel_stream *)s;
}

void oriel_to(oriel_stream *stream, const char *topic) {
    give_name(follow(stream, STEP_TO, (callback){.name = __func__}), topic);
}

void oriel_for_each(oriel_stream *stream, oriel_record_consumer *consume, void *context) {
    callback c = {__func__, .consume = consume, .context = context};
    require_function(follow(stream, STEP_FOR_EACH, c), consume != NULL);
}
