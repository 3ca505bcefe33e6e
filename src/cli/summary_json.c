/* summary_json.c - The file of --summary. Programs rely on its names: add, but never change. */
#include <inttypes.h>

#include "base/glyphs.h"
#include "base/json.h"
#include "base/utf8.h"
#include "cli/summary.h"

/* Every member but an object's first is written by these two. */
static void append_count(buffer *out, const char *name, uint64_t count) {
    buffer_printf(out, ",\"%s\":%" PRIu64, name, count);
}

static void append_name(buffer *out, const char *name) {
    buffer_printf(out, ",\"%s\":", name);
}

/* A path can hold any bytes. NULL is written as null. */
static void append_text(buffer *out, const char *text) {
    if (!text) {
        buffer_append_text(out, "null");
        return;
    }
    buffer valid = {0};
    utf8_append_repaired(&valid, slice_of(text));
    size_t start = out->size;
    json_append_string(out, buffer_slice(&valid));
    escape_controls_from(out, start);
    out->exhausted |= valid.exhausted;
    buffer_release(&valid);
}

/* Opens an object in an array with its first member. */
static void begin_item(buffer *out, const char *name, const char *text) {
    bool is_first = slice_ends_with(buffer_slice(out), "[");
    buffer_printf(out, "%s{\"%s\":", is_first ? "" : ",", name);
    append_text(out, text);
}

static void append_defaulted_graces(buffer *out, const script *sql) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < sql->query_count; i++) {
        query_info info = query_describe(sql->queries[i].query);
        if (info.default_grace_ms < 0) continue;
        begin_item(out, "query", info.id);
        append_count(out, "grace_ms", (uint64_t)info.default_grace_ms);
        buffer_append_char(out, '}');
    }
    buffer_append_char(out, ']');
}

static void append_unit_warnings(buffer *out, const engine *e) {
    buffer_append_char(out, '[');
    for (size_t i = 0; engine_unit_warning(e, i); i++) {
        if (i > 0) buffer_append_char(out, ',');
        append_text(out, engine_unit_warning(e, i));
    }
    buffer_append_char(out, ']');
}

static void append_jump(buffer *out, const time_jump *jump) {
    append_name(out, "time_jump");
    buffer_append_text(out, "{\"record\":");
    append_text(out, jump->place[0] ? jump->place : NULL);
    if (jump->from_ms >= 0) append_count(out, "from_ms", (uint64_t)jump->from_ms);
    append_count(out, "to_ms", (uint64_t)jump->to_ms);
    append_count(out, "records_late", jump->late_records);
    buffer_append_char(out, '}');
}

static void append_queries(buffer *out, const script *sql) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < sql->query_count; i++) {
        query_info info = query_describe(sql->queries[i].query);
        begin_item(out, "query", info.id);
        append_name(out, "name");
        append_text(out, info.name);
        append_name(out, "sink");
        append_text(out, info.sink ? info.sink->name : NULL);
        append_count(out, "rows_written", info.rows_out);
        append_count(out, "records_late", info.late_records);
        append_count(out, "records_keyless", info.keyless_records);
        append_count(out, "row_errors", info.row_errors);
        if (summary_blames_jump(&info)) append_jump(out, &info.jump);
        if (info.is_on_broker)
            append_count(out, "changelog_records_replayed", info.changelog_records_replayed);
        buffer_append_char(out, '}');
    }
    buffer_append_char(out, ']');
}

static void append_outputs(buffer *out, const summary *s) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < s->output_count; i++) {
        begin_item(out, "path", s->outputs[i].path);
        append_count(out, "rows_written", s->outputs[i].row_count);
        buffer_append_char(out, '}');
    }
    buffer_append_char(out, ']');
}

static void append_summary(buffer *out, const summary *s) {
    static const char *const states[] = {
        [RUN_GOING] = "running",           [RUN_FINISHED] = "finished",
        [RUN_INTERRUPTED] = "interrupted", [RUN_ABANDONED] = "output_closed",
        [RUN_FAILED] = "failed",
    };
    run_counts counts = summary_count(s);
    buffer_printf(out, "{\"state\":\"%s\"", states[s->state]);
    append_count(out, "records_read", counts.records_read);
    append_count(out, "records_resumed", s->resumed_count);
    append_count(out, "rows_written", counts.rows_written);
    append_count(out, "records_late", counts.records_late);
    append_count(out, "records_unreadable", counts.records_unreadable);
    append_count(out, "records_too_far_ahead", counts.records_too_far_ahead);
    append_count(out, "records_keyless", counts.records_keyless);
    append_count(out, "row_errors", counts.row_errors);
    append_count(out, "elapsed_ms", (uint64_t)s->elapsed_ms);
    append_name(out, "windows_left_open");
    buffer_append_text(out, summary_has_open_windows(s) ? "true" : "false");
    append_name(out, "defaulted_grace_periods");
    append_defaulted_graces(out, s->script);
    if (engine_unit_warning(s->script->engine, 0)) {
        append_name(out, "time_unit_warnings");
        append_unit_warnings(out, s->script->engine);
    }
    append_name(out, "queries");
    append_queries(out, s->script);
    append_name(out, "outputs");
    append_outputs(out, s);
    buffer_append_text(out, "}\n");
}

oriel_status summary_write_json(const summary *s, const char *path, oriel_error *err) {
    buffer text = {0};
    append_summary(&text, s);
    output out = {.path = path};
    oriel_status status = buffer_check(&text, err);
    if (status == ORIEL_OK) status = output_close(&out, buffer_text(&text), err);
    buffer_release(&text);
    return status;
}
