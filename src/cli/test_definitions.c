/* test_definitions.c - ASSERT STREAM, TABLE and TOPIC. Each thing asserted is put in one spelling
 * on both sides of a difference, and the two texts are compared. */
#include "cli/test_definitions.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "data/cast.h"
#include "sql/parser.h"

/* Empties `d` if its sides agree. */
static oriel_status settle(difference *d, const statement *s, sql_pos at, const char *what,
                           oriel_error *err) {
    TRY(buffer_check(&d->expected, err));
    TRY(buffer_check(&d->actual, err));
    if (!slice_equal(buffer_slice(&d->expected), buffer_slice(&d->actual))) {
        error_set(err, at, "%s differs in %s", s->name.text, what);
        return ORIEL_FAILED;
    }
    d->expected.size = d->actual.size = 0;
    return ORIEL_OK;
}

static void append_column(buffer *out, const column_def *column) {
    buffer_printf(out, "%s%s ", out->size > 0 ? ", " : "", column->name);
    type_append(out, column->type);
    if (column->role == COLUMN_KEY) buffer_append_text(out, " KEY");
    if (column->role == COLUMN_HEADERS) buffer_append_text(out, " HEADERS");
    if (column->role == COLUMN_HEADER) buffer_printf(out, " HEADER('%s')", column->header_key);
}

/* Keys go first, since it means nothing where they stand among the other columns. */
static oriel_status assert_columns(const schema *actual, const statement *s, difference *d,
                                   oriel_error *err) {
    for (int pass = 0; pass < 2; pass++) {
        bool wants_keys = pass == 0;
        for (size_t i = 0; i < s->column_count; i++)
            if ((s->columns[i].def.role == COLUMN_KEY) == wants_keys)
                append_column(&d->expected, &s->columns[i].def);
        for (size_t i = 0; i < actual->column_count; i++)
            if ((actual->columns[i].role == COLUMN_KEY) == wants_keys)
                append_column(&d->actual, &actual->columns[i]);
    }
    return settle(d, s, s->columns[0].pos, "its columns", err);
}

static bool is_named(const ast_property *p, const char *name) {
    return strcmp(p->name.text, name) == 0;
}

static void append_delimiter(buffer *out, char delimiter) {
    if (delimiter == '\t' || delimiter == ' ')
        buffer_append_text(out, delimiter == ' ' ? "SPACE" : "TAB");
    else
        buffer_append_char(out, (char)(delimiter ? delimiter : ','));
}

static void append_partitions(buffer *out, const topic_def *topic) {
    if (topic && topic->partitions > 0)
        append_int64(out, topic->partitions);
    else
        buffer_append_text(out, "not stated");
}

static void append_formats(buffer *out, const record_format *f) {
    buffer_append_text(out, format_name(f->key.format));
    if (f->value.format != f->key.format)
        buffer_printf(out, " and %s", format_name(f->value.format));
}

static bool is_wrapped(const payload_format *f) {
    if (format_must_wrap(f->format)) return true;
    return f->wrap == WRAP_DEFAULT ? format_can_wrap(f->format) : f->wrap == WRAP_YES;
}

/* These two append what a property is in fact, or return false if it is not theirs. */
static bool append_topic_property(buffer *out, const topic_def *topic, const ast_property *p) {
    if (is_named(p, "PARTITIONS"))
        append_partitions(out, topic);
    else if (is_named(p, "REPLICAS"))
        append_int64(out, 1);
    else
        return false;
    return true;
}

static bool append_source_property(buffer *out, const source_def *source, const ast_property *p) {
    const record_format *f = &source->format;
    const time_column *time = &source->time;
    if (is_named(p, "KAFKA_TOPIC"))
        buffer_append_text(out, source->topic);
    else if (is_named(p, "FORMAT"))
        append_formats(out, f);
    else if (is_named(p, "KEY_FORMAT"))
        buffer_append_text(out, format_name(f->key.format));
    else if (is_named(p, "VALUE_FORMAT"))
        buffer_append_text(out, format_name(f->value.format));
    else if (is_named(p, "KEY_DELIMITER"))
        append_delimiter(out, f->key.delimiter);
    else if (is_named(p, "VALUE_DELIMITER"))
        append_delimiter(out, f->value.delimiter);
    else if (is_named(p, "WRAP_SINGLE_VALUE"))
        buffer_append_text(out, is_wrapped(&f->value) ? "true" : "false");
    else if (is_named(p, "TIMESTAMP"))
        buffer_append_text(out, time->index < 0 ? "none" : time->name);
    else if (is_named(p, "TIMESTAMP_FORMAT"))
        buffer_append_text(out, time->pattern_text ? time->pattern_text : "none");
    else if (is_named(p, "TIMESTAMP_UNIT"))
        buffer_append_text(out, time_unit_name(time->unit));
    else if (is_named(p, "WINDOW_TYPE"))
        buffer_append_text(out, window_kind_name(f->schema.window));
    else if (is_named(p, "WINDOW_SIZE"))
        buffer_printf(out, "%" PRId64 " ms", f->schema.window_size_ms);
    else
        return false;
    return true;
}

/* Appends what the statement says a property is, spelt as the fact would be. */
static oriel_status append_stated(difference *d, const ast_property *p, oriel_error *err) {
    buffer *out = &d->expected;
    cast_append_text(out, p->value->literal, p->value->type);
    if (is_named(p, "WINDOW_SIZE")) {
        int64_t size_ms;
        TRY(sql_parse_span(buffer_slice(out), &size_ms, err));
        out->size = 0;
        buffer_printf(out, "%" PRId64 " ms", size_ms);
    }
    bool is_exact = is_named(p, "KAFKA_TOPIC") || is_named(p, "TIMESTAMP_FORMAT");
    if (!is_exact && text_is(buffer_slice(out), buffer_text(&d->actual))) {
        out->size = 0;
        buffer_append(out, buffer_slice(&d->actual));
    }
    return ORIEL_OK;
}

/* `source` is NULL when the statement is about a topic. */
static oriel_status assert_properties(const source_def *source, const topic_def *topic,
                                      const statement *s, difference *d, oriel_error *err) {
    for (size_t i = 0; i < s->property_count; i++) {
        const ast_property *p = &s->properties[i];
        bool is_known = append_topic_property(&d->actual, topic, p) ||
                        (source && append_source_property(&d->actual, source, p));
        if (!is_known) return fail_sql(err, p->name.pos, "%s cannot be asserted", p->name.text);
        TRY(append_stated(d, p, err));
        TRY(settle(d, s, p->name.pos, p->name.text, err));
    }
    return ORIEL_OK;
}

oriel_status assert_source(const catalog *c, const statement *s, difference *d, oriel_error *err) {
    const source_def *source;
    TRY(catalog_require_source(c, s->name.text, s->name.pos, &source, err));
    if (source->format.schema.is_table != s->is_table)
        return fail(err, ORIEL_FAILED, "%s is a %s", source->name, source_kind_name(source));
    if (s->column_count > 0) TRY(assert_columns(&source->format.schema, s, d, err));
    return assert_properties(source, catalog_find_topic(c, source->topic), s, d, err);
}

oriel_status assert_topic(const catalog *c, const statement *s, difference *d, oriel_error *err) {
    const char *name = s->name.text;
    const topic_def *topic = catalog_find_topic(c, name);
    if (s->has_condition)
        return topic ? fail(err, ORIEL_FAILED, "topic %s exists", name) : ORIEL_OK;
    if (!topic) return fail(err, ORIEL_FAILED, "topic %s does not exist", name);
    return assert_properties(NULL, topic, s, d, err);
}
