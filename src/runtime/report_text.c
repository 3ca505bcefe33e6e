/* report_text.c - Describes streams, tables, queries and functions in prose. */
#include "base/wording.h"
#include "func/aggregate.h"
#include "func/registry.h"
#include "plan/explain.h"
#include "runtime/report.h"

enum { INDENT = 2, DESCRIPTION_INDENT = 6 };

void report_append_item(buffer *out, const char *item) {
    buffer_printf(out, "%s%s", out->size ? ", " : "", item);
}

const char *report_function_kind(const engine *e, const char *name) {
    fn_kind kind = fn_kind_of(e->catalog.functions, name);
    return kind == FN_KIND_AGGREGATE ? "aggregate" : kind == FN_KIND_TABLE ? "table" : "scalar";
}

/* The empty line at the end keeps one report apart from the next. */
static oriel_status finish(buffer *text, report *out, oriel_error *err) {
    buffer_append_char(text, '\n');
    out->text = buffer_text(text);
    return buffer_check(text, err);
}

static void append_label(buffer *out, const char *label) {
    buffer_printf(out, "%-14s", label);
}

static void append_format(buffer *out, const char *label, const payload_format *payload) {
    append_label(out, label);
    buffer_append_text(out, format_name(payload->format));
    if (payload->delimiter == '\t')
        buffer_append_text(out, " by tabs");
    else if (payload->delimiter)
        buffer_printf(out, " by '%c'", payload->delimiter);
    if (payload->pattern) buffer_printf(out, ", as '%s'", payload->pattern);
    buffer_append_text(out, payload->wrap == WRAP_NO ? ", unwrapped\n" : "\n");
}

static void append_time(buffer *out, const source_def *source) {
    const time_column *time = &source->time;
    append_label(out, "Time:");
    if (time->index < 0)
        buffer_append_text(out, "each record's own timestamp");
    else
        buffer_printf(out, "column %s", time->name);
    if (time->pattern_text) buffer_printf(out, ", as '%s'", time->pattern_text);
    if (time->unit != TIME_UNIT_NONE) buffer_printf(out, ", in %s", time_unit_name(time->unit));
    buffer_append_char(out, '\n');
}

static void append_limit(buffer *out, const char *label, int64_t ms, const char *remark) {
    if (ms == 0) return;
    append_label(out, label);
    append_span(out, ms);
    buffer_printf(out, "%s\n", remark);
}

static void append_time_rules(buffer *out, const source_def *source) {
    append_limit(out, "Max ahead:", source->max_ahead_ms, "");
    append_limit(out, "Idle timeout:", source->idle_timeout_ms,
                 source->follows_writer ? ", inherited" : "");
    if (!source->late) return;
    append_label(out, "Late records:");
    buffer_printf(out, "stream %s, on topic %s\n", source->late->name, source->late->topic);
}

static void append_window(buffer *out, const schema *s) {
    if (s->window == WINDOW_NONE) return;
    append_label(out, "Window:");
    buffer_append_text(out, window_kind_name(s->window));
    if (s->calendar) {
        buffer_printf(out, " (%s)", s->calendar->text);
    } else if (s->window != WINDOW_SESSION) {
        buffer_append_text(out, ", of ");
        append_span(out, s->window_size_ms);
    }
    buffer_append_char(out, '\n');
}

static void append_users(engine *e, buffer *out, const char *label, const source_def *source,
                         bool (*uses)(const query *, const source_def *)) {
    buffer ids = buffer_in(&e->arena);
    for (size_t i = 0; i < e->query_count; i++) {
        const query *q = e->queries[i];
        if (q->task && uses(q, source)) report_append_item(&ids, q->info.id);
    }
    if (ids.size == 0) return;
    append_label(out, label);
    buffer_printf(out, "%s\n", buffer_text(&ids));
}

/* Keeps the statement's own lines, as a comment in it runs to the end of one. */
static void append_statement(buffer *out, const char *sql) {
    buffer_append_text(out, "Statement\n");
    while (*sql) {
        size_t size = strcspn(sql, "\r\n");
        buffer_repeat(out, ' ', INDENT);
        buffer_append(out, (slice){sql, size});
        buffer_append_char(out, '\n');
        sql += size + strspn(sql + size, "\r\n");
    }
}

static oriel_status append_definition(engine *e, buffer *out, const source_def *source,
                                      oriel_error *err) {
    const schema *s = &source->format.schema;
    buffer_printf(out, "%s %s%s\n", s->is_table ? "Table" : "Stream", source->name,
                  source->is_read_only ? ", read-only" : "");
    TRY(explain_columns(s, out, err));
    buffer_append_char(out, '\n');
    append_label(out, "Topic:");
    buffer_printf(out, "%s\n", source->topic);
    append_format(out, "Key format:", &source->format.key);
    append_format(out, "Value format:", &source->format.value);
    append_time(out, source);
    append_time_rules(out, source);
    append_window(out, s);
    append_users(e, out, "Written by:", source, query_writes_source);
    append_users(e, out, "Read by:", source, query_reads_source);
    buffer_append_char(out, '\n');
    append_statement(out, source->sql);
    return ORIEL_OK;
}

oriel_status report_definition(engine *e, const source_def *source, report *out, oriel_error *err) {
    buffer text = buffer_in(&e->arena);
    TRY(append_definition(e, &text, source, err));
    return finish(&text, out, err);
}

oriel_status report_definitions(engine *e, bool of_tables, report *out, oriel_error *err) {
    buffer text = buffer_in(&e->arena);
    for (size_t i = 0; i < e->catalog.source_count; i++) {
        const source_def *source = e->catalog.sources[i];
        if (source->format.schema.is_table != of_tables) continue;
        if (text.size) buffer_append_char(&text, '\n');
        TRY(append_definition(e, &text, source, err));
    }
    if (!text.size) buffer_printf(&text, "There are no %s.\n", of_tables ? "tables" : "streams");
    return finish(&text, out, err);
}

oriel_status report_plan(engine *e, const plan *p, const source_def *sink, report *out,
                         oriel_error *err) {
    buffer text = buffer_in(&e->arena);
    *out = (report){.plan = p, .sink = sink};
    TRY(explain_plan(p, sink, &text, err));
    return finish(&text, out, err);
}

static oriel_status append_query(buffer *out, const query *q, oriel_error *err) {
    buffer_printf(out, "Query %s\n\n", q->info.id);
    append_statement(out, q->info.sql);
    buffer_append_char(out, '\n');
    return explain_plan(q->plan, q->info.sink, out, err);
}

oriel_status report_query(engine *e, const query *q, report *out, oriel_error *err) {
    buffer text = buffer_in(&e->arena);
    *out = (report){.plan = q->plan, .sink = q->info.sink};
    TRY(append_query(&text, q, err));
    return finish(&text, out, err);
}

oriel_status report_queries(engine *e, report *out, oriel_error *err) {
    buffer text = buffer_in(&e->arena);
    for (size_t i = 0; i < e->query_count; i++) {
        if (!e->queries[i]->task) continue;
        if (text.size) buffer_append_char(&text, '\n');
        TRY(append_query(&text, e->queries[i], err));
    }
    if (!text.size) buffer_append_text(&text, "There are no queries.\n");
    return finish(&text, out, err);
}

static void append_signature(buffer *out, const fn_def *def) {
    buffer about = buffer_in(out->arena);
    buffer_append_text(&about, def->description);
    if (def->aggregate && def->aggregate->undo)
        buffer_append_text(&about, " It can aggregate a table.");
    buffer_printf(out, "\n%*s%s\n", INDENT, "", def->signature);
    append_wrapped(out, DESCRIPTION_INDENT, DESCRIPTION_INDENT, buffer_slice(&about));
}

oriel_status report_function(engine *e, const char *name, report *out, oriel_error *err) {
    TRY(fn_check_exists(e->catalog.functions, name, &e->arena, err));
    buffer text = buffer_in(&e->arena);
    buffer_printf(&text, "%s: %s function\n", name, report_function_kind(e, name));
    fn_cursor rows = {.name = name, .added = e->catalog.functions};
    for (const fn_def *def = fn_next(&rows); def; def = fn_next(&rows))
        append_signature(&text, def);
    return finish(&text, out, err);
}
