/* descriptions.c - A heading, labelled facts, and then tables and longer texts under titles. What
 * the server leaves empty is left out. */
#include "cli/shell/descriptions.h"

#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"
#include "base/wording.h"
#include "cli/shell/listing.h"

enum { INDENT = 2, LABEL_WIDTH = 14 };

/* A description while it is written. A failure to grow it shows in the arena. */
typedef struct page {
    const turn *turn;
    buffer *out;
} page;

static buffer scratch(page p) {
    return buffer_in(p.turn->arena);
}

static void append_heading(page p, slice kind, slice name) {
    buffer heading = scratch(p);
    append_printable(&heading, kind);
    if (name.size > 0) buffer_append_char(&heading, ' ');
    append_printable(&heading, name);
    append_styled(p.out, p.turn->shell->screen.style.colour, STYLE_BOLD, buffer_text(&heading));
    buffer_append_char(p.out, '\n');
}

static void append_title(page p, const char *title) {
    buffer_append_char(p.out, '\n');
    append_heading(p, slice_of(title), slice_of(""));
}

static void append_fact(page p, const char *label, slice text) {
    if (text.size == 0) return;
    buffer_printf(p.out, "%-*s", LABEL_WIDTH, label);
    append_printable(p.out, text);
    buffer_append_char(p.out, '\n');
}

static void append_member_fact(page p, const char *label, const json *subject, const char *name) {
    buffer text = scratch(p);
    append_member(&text, json_given(subject, name));
    append_fact(p, label, buffer_slice(&text));
}

static void append_section(page p, const char *title, slice text) {
    if (text_trim(text).size == 0) return;
    while (slice_starts_with(text, "\n")) text = slice_skip(text, 1);
    while (slice_ends_with(text, "\n")) text.size--;
    append_title(p, title);
    append_printable_lines(p.out, INDENT, text);
}

static void append_field_role(buffer *out, const json *column) {
    buffer_append(out, reply_text(column, "type"));
    slice key = reply_text(column, "headerKey");
    if (key.size > 0) buffer_printf(out, "('%.*s')", SLICE_ARGS(key));
}

static oriel_status append_fields(page p, const json *subject, output_format format,
                                  oriel_error *err) {
    static const listing fields = {{{"NAME", "name", TYPE_STRING, NULL},
                                    {"TYPE", "schema", TYPE_STRING, append_schema},
                                    {"ROLE", NULL, TYPE_STRING, append_field_role}}};
    const json *first = reply_items(subject, "fields");
    return first ? append_listing(p.turn, &fields, first, format, p.out, err) : ORIEL_OK;
}

static void append_errors(page p, const json *query, size_t indent) {
    for (const json *error = reply_items(query, "queryErrors"); error; error = error->next) {
        char time[TIME_TEXT_BYTES] = "";
        int64_t epoch_ms;
        if (parse_int64(reply_text(error, "timestamp"), &epoch_ms))
            *write_iso_timestamp(time, epoch_ms) = '\0';
        buffer_repeat(p.out, ' ', indent);
        append_styled(p.out, p.turn->shell->screen.style.colour, STYLE_RED, "error");
        buffer_printf(p.out, "%s%s:\n", *time ? " at " : "", time);
        append_printable_lines(p.out, indent + INDENT, reply_text(error, "errorMessage"));
    }
}

/* Only EXPLAIN tells why a query has failed. It may be gone by now, which is no matter. */
static void append_errors_of(page p, slice id) {
    const turn *t = p.turn;
    const char *sql = arena_printf(t->arena, "EXPLAIN `%.*s`;", SLICE_ARGS(id));
    const json *entity;
    if (sql && !memchr(id.data, '`', id.size) &&
        shell_send(t->shell, slice_of(sql), t->arena, &entity, &(oriel_error){0}) == ORIEL_OK)
        append_errors(p, json_given(entity, "queryDescription"), 2 * (size_t)INDENT);
}

static void append_queries(page p, const char *title, const json *first) {
    if (first) append_title(p, title);
    for (const json *query = first; query; query = query->next) {
        buffer line = scratch(p);
        buffer_printf(&line, "%.*s (", SLICE_ARGS(reply_text(query, "id")));
        append_query_state(&line, query);
        buffer_append_char(&line, ')');
        append_printable_lines(p.out, INDENT, buffer_slice(&line));
        append_errors_of(p, reply_text(query, "id"));
    }
}

static void append_offsets(buffer *out, slice group, const json *topic) {
    for (const json *at = reply_items(topic, "offsets"); at; at = at->next)
        buffer_printf(out, "%.*s is at %.*s of %.*s in partition %.*s of %.*s\n", SLICE_ARGS(group),
                      SLICE_ARGS(reply_text(at, "consumerOffset")),
                      SLICE_ARGS(reply_text(at, "logEndOffset")),
                      SLICE_ARGS(reply_text(at, "partition")),
                      SLICE_ARGS(reply_text(topic, "kafkaTopic")));
}

static void append_source_details(page p, const json *source) {
    append_section(p, "Statement", reply_text(source, "statement"));
    append_queries(p, "Written by", reply_items(source, "writeQueries"));
    append_queries(p, "Read by", reply_items(source, "readQueries"));
    append_section(p, "Statistics", reply_text(source, "statistics"));
    append_section(p, "Problems", reply_text(source, "errorStats"));
    buffer offsets = scratch(p);
    for (const json *group = reply_items(source, "queryOffsetSummaries"); group;
         group = group->next)
        for (const json *topic = reply_items(group, "topicSummaries"); topic; topic = topic->next)
            append_offsets(&offsets, reply_text(group, "groupId"), topic);
    append_section(p, "Offsets", buffer_slice(&offsets));
}

oriel_status describe_source(const turn *t, const json *subject, buffer *out, oriel_error *err) {
    page p = {t, out};
    bool is_extended = reply_is_true(subject, "extended");
    append_heading(p, reply_text(subject, "type"), reply_text(subject, "name"));
    append_member_fact(p, "Window:", subject, "windowType");
    if (is_extended) {
        append_member_fact(p, "Topic:", subject, "topic");
        append_member_fact(p, "Partitions:", subject, "partitions");
        append_member_fact(p, "Replicas:", subject, "replication");
        append_member_fact(p, "Key format:", subject, "keyFormat");
        append_member_fact(p, "Value format:", subject, "valueFormat");
        append_member_fact(p, "Time column:", subject, "timestamp");
        append_member_fact(p, "Needed by:", subject, "sourceConstraints");
    }
    TRY(append_fields(p, subject, OUTPUT_TABLE, err));
    if (is_extended) append_source_details(p, subject);
    return ORIEL_OK;
}

oriel_status describe_one_source(const turn *t, const json *subject, buffer *out,
                                 oriel_error *err) {
    output_format format = t->shell->screen.style.format;
    if (format == OUTPUT_TABLE || reply_is_true(subject, "extended"))
        return describe_source(t, subject, out, err);
    return append_fields((page){t, out}, subject, format, err);
}

static void append_pairs(page p, const char *title, const json *first, const char *joint) {
    buffer text = scratch(p);
    for (const json *pair = first; pair; pair = pair->next)
        buffer_printf(&text, "%.*s%s%.*s\n", SLICE_ARGS(pair->name), joint, SLICE_ARGS(pair->text));
    append_section(p, title, buffer_slice(&text));
}

oriel_status describe_query(const turn *t, const json *subject, buffer *out, oriel_error *err) {
    page p = {t, out};
    append_heading(p, slice_of("QUERY"), reply_text(subject, "id"));
    append_member_fact(p, "State:", subject, "state");
    append_member_fact(p, "Reads:", subject, "sources");
    append_member_fact(p, "Writes:", subject, "sinks");
    append_member_fact(p, "Window:", subject, "windowType");
    slice plan = reply_text(subject, "executionPlan"), topology = reply_text(subject, "topology");
    bool plan_has_fields = slice_starts_with(plan, "Result:"); /* As Oriel's has. */
    if (!plan_has_fields) TRY(append_fields(p, subject, OUTPUT_TABLE, err));
    if (reply_text(subject, "id").size > 0)
        append_section(p, "Statement", reply_text(subject, "statementText"));
    append_section(p, "Plan", plan);
    if (!slice_equal(plan, topology)) append_section(p, "Topology", topology);
    append_pairs(p, "Settings", reply_items(subject, "overriddenProperties"), " = ");
    const json *first_host = reply_items(subject, "ksqlHostQueryStatus");
    if (first_host && first_host->next) append_pairs(p, "Servers", first_host, " ");
    if (reply_items(subject, "queryErrors")) append_title(p, "Errors");
    append_errors(p, subject, INDENT);
    return ORIEL_OK;
}

static void append_prose(page p, size_t indent, slice text) {
    buffer wrapped = scratch(p);
    if (text.size > 0) append_wrapped(&wrapped, indent, indent, text);
    append_printable_lines(p.out, 0, buffer_slice(&wrapped));
}

static void append_signature(buffer *out, slice name, const json *variant) {
    buffer_printf(out, "%.*s(", SLICE_ARGS(name));
    for (const json *argument = reply_items(variant, "arguments"); argument;
         argument = argument->next) {
        slice label = reply_text(argument, "name");
        buffer_printf(out, "%.*s%s%.*s%s%s", SLICE_ARGS(label), label.size ? " " : "",
                      SLICE_ARGS(reply_text(argument, "type")),
                      reply_is_true(argument, "isVariadic") ? "..." : "",
                      argument->next ? ", " : "");
    }
    buffer_printf(out, ") -> %.*s", SLICE_ARGS(reply_text(variant, "returnType")));
}

oriel_status describe_function(const turn *t, const json *subject, buffer *out,
                               UNUSED oriel_error *err) {
    page p = {t, out};
    slice name = reply_text(subject, "name"), told = reply_text(subject, "description");
    append_heading(p, slice_of("FUNCTION"), name);
    append_member_fact(p, "Kind:", subject, "type");
    append_prose(p, 0, told);
    for (const json *variant = reply_items(subject, "functions"); variant;
         variant = variant->next) {
        buffer signature = scratch(p);
        append_signature(&signature, name, variant);
        append_printable_lines(out, INDENT, buffer_slice(&signature));
        slice description = reply_text(variant, "description");
        if (!slice_equal(description, told)) append_prose(p, 3 * (size_t)INDENT, description);
    }
    return ORIEL_OK;
}

oriel_status describe_connector(const turn *t, const json *subject, buffer *out, oriel_error *err) {
    static const listing tasks = {{{"TASK", "id", TYPE_INT, NULL},
                                   {"STATE", "state", TYPE_STRING, NULL},
                                   {"WORKER", "worker_id", TYPE_STRING, NULL}}};
    page p = {t, out};
    const json *status = json_given(subject, "status");
    append_heading(p, slice_of("CONNECTOR"), reply_text(status, "name"));
    append_member_fact(p, "Class:", subject, "connectorClass");
    append_member_fact(p, "State:", json_given(status, "connector"), "state");
    append_member_fact(p, "Topics:", subject, "topics");
    TRY(append_listing(t, &tasks, reply_items(status, "tasks"), OUTPUT_TABLE, out, err));
    append_section(p, "Error", reply_text(json_given(status, "connector"), "trace"));
    for (const json *task = reply_items(status, "tasks"); task; task = task->next)
        append_section(p, "Error", reply_text(task, "trace"));
    return ORIEL_OK;
}
