/* definition.c - From a statement's columns and properties to a source_def. */
#include "plan/definition.h"

#include "base/encoding.h"
#include "base/text.h"
#include "plan/declared_columns.h"
#include "plan/schema_binding.h"
#include "plan/settings.h"
#include "plan/time_column.h"
#include "sql/parser.h"

enum { MAX_TOPIC_NAME_BYTES = 249 };

static const property no_properties[PROPERTY_COUNT];

typedef struct definer {
    const catalog *catalog;
    const statement *statement;
    property with[PROPERTY_COUNT];
    source_def *source;
    const source_def *parent; /* Of a sink: the first source in FROM, whose formats it inherits. */
    oriel_error *err;
} definer;

static schema_binder binder_of(const definer *d) {
    return (schema_binder){d->source, d->with, d->catalog->arena, d->statement->name.pos, d->err};
}

/* Adds the columns of the registry's schema, if the statement declares none of that role. */
static oriel_status infer_columns(definer *d, column_role role) {
    const statement *s = d->statement;
    bool is_declared = false;
    for (size_t i = 0; i < s->column_count; i++) is_declared |= s->columns[i].def.role == role;
    schema_binder binder = binder_of(d);
    const field *fields;
    size_t count;
    TRY(binding_infer_columns(&binder, role, is_declared, &fields, &count));
    ast_column *columns;
    TRY(ALLOCATE(binder.arena, columns, count, d->err));
    for (size_t i = 0; i < count; i++)
        columns[i] =
            (ast_column){.def = {.name = fields[i].name, .type = fields[i].type, .role = role},
                         .pos = s->name.pos,
                         .is_primary = s->is_table};
    return declare_columns(&d->source->format.schema, columns, count, binder.arena, d->err);
}

/* A format of logs gives all its columns if no value column is declared, and else just its time. */
static oriel_status add_log_columns(definer *d) {
    record_format *format = &d->source->format;
    const char *time = format_time_column(format->value.format);
    bool takes_all = schema_count_role(&format->schema, COLUMN_VALUE) == 0;
    sql_pos at = d->statement->name.pos;
    const field *fields;
    size_t count;
    TRY(error_locate(format_own_columns(format, d->catalog->arena, &fields, &count, d->err), d->err,
                     d->with[PROPERTY_VALUE_PATTERN].text ? d->with[PROPERTY_VALUE_PATTERN].pos
                                                          : at));
    for (size_t i = 0; i < count; i++) {
        ast_column column = {
            .def = {.name = fields[i].name, .type = fields[i].type, .role = COLUMN_VALUE},
            .pos = at};
        bool is_wanted = takes_all || (time && strcmp(time, fields[i].name) == 0);
        if (is_wanted && schema_find(&format->schema, fields[i].name) < 0)
            TRY(declare_columns(&format->schema, &column, 1, d->catalog->arena, d->err));
    }
    return ORIEL_OK;
}

static oriel_status read_key_window(definer *d, schema *s) {
    const property *type = &d->with[PROPERTY_WINDOW_TYPE], *size = &d->with[PROPERTY_WINDOW_SIZE];
    for (window_kind kind = WINDOW_TUMBLING; type->text && kind <= WINDOW_SESSION; kind++)
        if (text_is(slice_of(type->text), window_kind_name(kind))) s->window = kind;
    if (type->text && s->window == WINDOW_NONE)
        return fail_sql(d->err, type->pos,
                        "WINDOW_TYPE must be TUMBLING, HOPPING, SLIDING or SESSION");
    bool needs_size = s->window != WINDOW_NONE && s->window != WINDOW_SESSION;
    if (needs_size && !size->text)
        return fail_sql(d->err, type->pos,
                        "this WINDOW_TYPE needs a WINDOW_SIZE, such as '5 MINUTES'");
    if (!size->text) return ORIEL_OK;
    if (!needs_size)
        return fail_sql(d->err, size->pos, "WINDOW_SIZE needs a WINDOW_TYPE other than SESSION");
    return error_place(sql_parse_span(slice_of(size->text), &s->window_size_ms, d->err), d->err,
                       size->pos);
}

static oriel_status read_delimiter(definer *d, const property *given, char *delimiter) {
    if (!given->text) return ORIEL_OK;
    slice text = slice_of(given->text);
    if (text_is(text, "TAB"))
        *delimiter = '\t';
    else if (text_is(text, "SPACE"))
        *delimiter = ' ';
    else if (text.size == 1 && text.data[0] > ' ' && text.data[0] != '"')
        *delimiter = text.data[0];
    else
        return fail_sql(d->err, given->pos,
                        "a delimiter must be 'TAB', 'SPACE' or one ASCII character other than \"");
    return ORIEL_OK;
}

/* `fallback` names the format if the statement does not. A sink that keeps its parent's format
 * keeps its delimiter too. */
static oriel_status read_payload_format(definer *d, column_role role, const char *fallback,
                                        payload_format *out) {
    bool is_key = role == COLUMN_KEY;
    const property *own = &d->with[is_key ? PROPERTY_KEY_FORMAT : PROPERTY_VALUE_FORMAT];
    const property *both = &d->with[PROPERTY_FORMAT], *given = own->text ? own : both;
    if (own->text && both->text)
        return fail_sql(d->err, own->pos,
                        "FORMAT sets both the key's and the value's format, so "
                        "KEY_FORMAT and VALUE_FORMAT cannot go with it");
    const char *name = given->text ? given->text : fallback;
    if (!name)
        return fail_sql(d->err, d->statement->name.pos,
                        "VALUE_FORMAT is missing: add, for example, WITH (value_format='JSON')");
    TRY(error_locate(format_find(name, &out->format, d->err), d->err, given->pos));
    if (d->parent) {
        const payload_format *inherited =
            is_key ? &d->parent->format.key : &d->parent->format.value;
        if (inherited->format == out->format) out->delimiter = inherited->delimiter;
    }
    return read_delimiter(d, &d->with[is_key ? PROPERTY_KEY_DELIMITER : PROPERTY_VALUE_DELIMITER],
                          &out->delimiter);
}

/* The setting has no say where a schema of the registry gives the columns. */
static void default_wrapping(const definer *d) {
    record_format *format = &d->source->format;
    const settings *in_force = &d->catalog->settings;
    bool has_choice = schema_count_role(&format->schema, COLUMN_VALUE) == 1 &&
                      format_can_wrap(format->value.format) &&
                      !d->with[PROPERTY_VALUE_SCHEMA_ID].text;
    if (format->value.wrap == WRAP_DEFAULT && has_choice &&
        settings_text(in_force, SETTING_WRAP_SINGLE_VALUES))
        format->value.wrap =
            settings_flag(in_force, SETTING_WRAP_SINGLE_VALUES) ? WRAP_YES : WRAP_NO;
}

static oriel_status check_format(const record_format *format, sql_pos at, oriel_error *err) {
    const schema *s = &format->schema;
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role == COLUMN_KEY && type_contains(s->columns[i].type, TYPE_MAP))
            return fail_sql(err, at, "%s holds a MAP, so it cannot be a key", s->columns[i].name);
    return error_locate(record_format_check(format, err), err, at);
}

static oriel_status read_file_options(definer *d, file_options *out) {
    const property *encoding = &d->with[PROPERTY_FILE_ENCODING];
    const property *mark = &d->with[PROPERTY_FILE_DECIMAL_MARK];
    const property *header = &d->with[PROPERTY_FILE_HEADER_LINE];
    *out = (file_options){.encoding = encoding->text,
                          .null_text = d->with[PROPERTY_FILE_NULL_TEXT].text,
                          .mark = MARK_LIKELY_POINT,
                          .header = {header->text != NULL, (size_t)header->number}};
    if (header->number < 0)
        return fail_sql(d->err, header->pos,
                        "FILE_HEADER_LINE must be a line's number, or 0 for none");
    if (encoding->text && !encoding_is_known(encoding->text))
        return fail_sql(d->err, encoding->pos,
                        "this system has no encoding '%s'; iconv -l lists those that it has",
                        encoding->text);
    if (!mark->text) return ORIEL_OK;
    if (strcmp(mark->text, ".") != 0 && strcmp(mark->text, ",") != 0)
        return fail_sql(d->err, mark->pos, "FILE_DECIMAL_MARK must be '.' or ','");
    out->mark = mark->text[0] == '.' ? MARK_POINT : MARK_COMMA;
    return ORIEL_OK;
}

static oriel_status read_formats(definer *d, const char *key_fallback, const char *value_fallback) {
    record_format *format = &d->source->format;
    TRY(read_payload_format(d, COLUMN_KEY, key_fallback, &format->key));
    TRY(read_payload_format(d, COLUMN_VALUE, value_fallback, &format->value));
    format->value.pattern = d->with[PROPERTY_VALUE_PATTERN].text;
    const property *wrap = &d->with[PROPERTY_WRAP_SINGLE_VALUE];
    if (wrap->text) format->value.wrap = wrap->number ? WRAP_YES : WRAP_NO;
    const property *strict = &d->with[PROPERTY_STRICT_TYPES];
    if (strict->number && format_is_binary(format->value.format))
        return fail_sql(d->err, strict->pos, "STRICT_TYPES is for formats of text, not for %s",
                        format_name(format->value.format));
    format->value.is_strict = strict->number;
    TRY(read_file_options(d, &format->file));
    schema_binder binder = binder_of(d);
    return binding_read_options(&binder, d->parent);
}

static oriel_status read_idle_timeout(definer *d) {
    const property *timeout = &d->with[PROPERTY_IDLE_TIMEOUT];
    if (!timeout->text) return ORIEL_OK;
    if (d->parent && d->source->format.schema.is_table)
        return fail_sql(d->err, timeout->pos,
                        "IDLE_TIMEOUT goes on the stream that this query reads, not on its result");
    if (!source_has_time(d->source))
        return fail_sql(d->err, timeout->pos,
                        "a table with no window takes no IDLE_TIMEOUT, as it moves no stream time");
    d->source->idle_timeout_ms = timeout->number;
    d->source->follows_writer = false;
    return ORIEL_OK;
}

static oriel_status check_topic_name(const char *topic, sql_pos at, oriel_error *err) {
    size_t size = strlen(topic);
    if (size > 0 && size <= MAX_TOPIC_NAME_BYTES) return ORIEL_OK;
    return fail_sql(err, at, "a topic's name must have 1 to %d characters", MAX_TOPIC_NAME_BYTES);
}

static oriel_status read_topic(definer *d, int fallback_partitions, topic_def *out) {
    const property *name = &d->with[PROPERTY_KAFKA_TOPIC], *count = &d->with[PROPERTY_PARTITIONS];
    TRY(check_topic_name(d->source->topic, name->pos, d->err));
    const topic_def *existing = catalog_find_topic(d->catalog, d->source->topic);
    int known = existing ? existing->partitions : 0;
    bool is_in_use = catalog_source_of_topic(d->catalog, d->source->topic) != NULL;
    if (count->text && is_in_use && known && count->number != known)
        return fail_sql(d->err, count->pos, "topic %s exists, with %d partitions", existing->name,
                        known);
    *out = (topic_def){d->source->topic, count->text ? (int)count->number : known};
    if (!out->partitions) out->partitions = fallback_partitions;

    const property *retention = &d->with[PROPERTY_RETENTION_MS];
    d->source->stated = (topic_request){(int)count->number, (int)d->with[PROPERTY_REPLICAS].number,
                                        retention->number};
    const schema *s = &d->source->format.schema;
    if (!retention->text || !s->is_table || s->window != WINDOW_NONE) return ORIEL_OK;
    return fail_sql(d->err, retention->pos, "a table with no window takes no RETENTION_MS");
}

static oriel_status begin(definer *d, const catalog *c, const statement *s, oriel_error *err) {
    *d = (definer){.catalog = c, .statement = s, .err = err};
    TRY(properties_read(s, c->arena, d->with, err));
    TRY(ALLOCATE(c->arena, d->source, 1, err));
    *d->source = (source_def){.name = s->name.text, .sql = s->sql, .is_read_only = s->is_read_only};
    d->source->topic = d->with[PROPERTY_KAFKA_TOPIC].text;
    d->source->format.registry = c->registry;
    return ORIEL_OK;
}

static oriel_status end(definer *d, int fallback_partitions, definition *out) {
    out->source = d->source;
    TRY(check_format(&d->source->format, d->statement->name.pos, d->err));
    schema_binder binder = binder_of(d);
    TRY(d->parent
            ? binding_complete_sink(&binder)
            : binding_complete_source(&binder, catalog_find_source(d->catalog, d->source->name)));
    TRY(time_column_read(d->source, d->with, d->catalog->arena, d->err));
    TRY(read_idle_timeout(d));
    d->source->max_ahead_ms = d->with[PROPERTY_TIMESTAMP_MAX_AHEAD].number;
    return read_topic(d, fallback_partitions, &out->topic);
}

oriel_status define_source(const catalog *c, const statement *s, definition *out,
                           oriel_error *err) {
    definer d;
    TRY(begin(&d, c, s, err));
    schema *columns = &d.source->format.schema;
    columns->is_table = columns->may_delete = s->is_table;
    TRY(read_key_window(&d, columns));
    TRY(read_formats(&d, settings_text(&c->settings, SETTING_KEY_FORMAT),
                     settings_text(&c->settings, SETTING_VALUE_FORMAT)));
    if (!d.source->topic)
        return fail_sql(err, s->name.pos,
                        "KAFKA_TOPIC is missing: add, for example, WITH (kafka_topic='events')");
    TRY(infer_columns(&d, COLUMN_KEY));
    TRY(declare_columns(columns, s->columns, s->column_count, c->arena, err));
    default_wrapping(&d);
    TRY(infer_columns(&d, COLUMN_VALUE));
    TRY(add_log_columns(&d));
    if (columns->column_count == 0)
        return fail_sql(err, s->name.pos,
                        "%s needs a list of columns, such as (id INT, name STRING)", s->name.text);
    if (s->is_table && columns->window == WINDOW_NONE &&
        schema_count_role(columns, COLUMN_KEY) == 0)
        return fail_sql(err, s->name.pos, "a table needs a column marked PRIMARY KEY");
    return end(&d, c->default_partitions, out);
}

static bool is_none(const payload_format *payload) {
    return strcmp(format_name(payload->format), "NONE") == 0;
}

static const char *inherited_key_format(const definer *d, const plan *query) {
    const payload_format *key = &d->parent->format.key;
    if (query->drops_key) return "NONE";
    bool gains_key = is_none(key) && schema_count_role(&query->schema, COLUMN_KEY) > 0;
    return gains_key ? settings_text(&d->catalog->settings, SETTING_KEY_FORMAT)
                     : format_name(key->format);
}

static const char *inherited_value_format(const definer *d) {
    const format_class *format = d->parent->format.value.format;
    return format_is_log(format) ? "JSON" : format_name(format);
}

/* Windows that a query only passes on are kept as long as its first source keeps them. */
static int64_t window_retention_ms(const plan *query) {
    if (query->schema.window == WINDOW_NONE) return 0;
    const plan_node *node = query->root;
    while (node->kind != NODE_AGGREGATE && node->kind != NODE_SOURCE) node = node->input;
    return node->kind == NODE_AGGREGATE ? node->aggregate.window.retention_ms
                                        : node->source.def->window_retention_ms;
}

/* A time column of its own gives a stream other times than its query has. */
static void inherit_time(definer *d, const plan *query) {
    source_def *sink = d->source;
    bool is_retimed = !sink->format.schema.is_table && d->with[PROPERTY_TIMESTAMP].text;
    if (is_retimed || !source_has_time(sink)) return;
    sink->timing = query->timing;
    sink->idle_timeout_ms = query->idle_timeout_ms;
    sink->follows_writer = sink->timing.is_known || sink->idle_timeout_ms > 0;
}

/* The format without what belongs to one topic or one list of columns. */
static payload_format layout_of(const payload_format *p) {
    return (payload_format){
        .format = p->format, .delimiter = p->delimiter, .options.nulls = p->options.nulls};
}

/* Its records keep the formats of the query's source, or take the result's if there are several
 * or if that is a log. */
static oriel_status define_late(definer *d, plan *query, definition *out) {
    const property *topic = &d->with[PROPERTY_LATE_TOPIC];
    const catalog *c = d->catalog;
    TRY(check_topic_name(topic->text, topic->pos, d->err));
    if (strcmp(topic->text, d->source->topic) == 0)
        return fail_sql(d->err, topic->pos, "LATE_TOPIC cannot be the topic of the result");
    TRY(error_locate(plan_late_records(c->arena, query, d->err), d->err, topic->pos));

    bool is_like_source =
        query->source_count == 1 && !format_is_log(d->parent->format.value.format);
    const record_format *like = is_like_source ? &d->parent->format : &d->source->format;
    source_def *late;
    TRY(ALLOCATE(c->arena, late, 1, d->err));
    d->source->late = out->late = late;
    *late = (source_def){
        .name = arena_printf(c->arena, "%s_LATE", d->source->name),
        .topic = topic->text,
        .sql = d->source->sql,
        .format = {.schema = query->late->schema,
                   .key = layout_of(&like->key),
                   .value = layout_of(&like->value),
                   .registry = c->registry},
        .time.index = -1,
        .late_of = d->source->name,
        .stated.replicas = d->source->stated.replicas,
        .is_derived = true,
    };
    const topic_def *existing = catalog_find_topic(c, topic->text);
    out->late_topic =
        (topic_def){topic->text, existing ? existing->partitions : out->topic.partitions};
    TRY(arena_check(c->arena, d->err));
    late->format.key.options.key_of = late->name;
    TRY(check_format(&late->format, topic->pos, d->err));
    return binding_complete_sink(
        &(schema_binder){late, no_properties, c->arena, topic->pos, d->err});
}

oriel_status define_sink(const catalog *c, const statement *s, plan *query, definition *out,
                         oriel_error *err) {
    if (query->schema.is_table != s->is_table)
        return fail_sql(err, s->pos, "this query gives a %s, so write CREATE %s",
                        s->is_table ? "stream" : "table", s->is_table ? "STREAM" : "TABLE");
    definer d;
    TRY(begin(&d, c, s, err));
    d.parent = query->sources[0]->source.def;
    d.source->is_derived = true;
    d.source->window_retention_ms = window_retention_ms(query);
    d.source->format.schema = query->schema;
    inherit_time(&d, query);
    if (!d.source->topic)
        d.source->topic = arena_printf(
            c->arena, "%s%s", settings_text(&c->settings, SETTING_TOPIC_PREFIX), s->name.text);
    if (!d.source->topic) return fail_nomem(err);
    TRY(read_formats(&d, inherited_key_format(&d, query), inherited_value_format(&d)));
    TRY(error_locate(format_check_writable(d.source->format.value.format, err), err, s->name.pos));
    default_wrapping(&d);
    if (query->drops_key && !is_none(&d.source->format.key))
        return fail_sql(err, s->name.pos, "PARTITION BY NULL leaves no key to give a format to");
    const topic_def *inherited = catalog_find_topic(c, d.parent->topic);
    TRY(end(&d, inherited ? inherited->partitions : c->default_partitions, out));
    return d.with[PROPERTY_LATE_TOPIC].text ? define_late(&d, query, out) : ORIEL_OK;
}

oriel_status define_altered(const catalog *c, const statement *s, const source_def *old,
                            source_def **out, oriel_error *err) {
    if (old->is_derived || old->is_read_only)
        return fail_sql(err, s->name.pos, "%s cannot be altered, as it is %s", old->name,
                        old->is_derived ? "the result of a query; use CREATE OR REPLACE"
                                        : "read-only");
    TRY(ALLOCATE(c->arena, *out, 1, err));
    **out = *old;
    TRY(declare_columns(&(*out)->format.schema, s->columns, s->column_count, c->arena, err));
    TRY(check_format(&(*out)->format, s->name.pos, err));
    return binding_complete_altered(
        &(schema_binder){*out, no_properties, c->arena, s->name.pos, err}, old);
}

oriel_status define_projection(const plan *query, record_format *out, oriel_error *err) {
    *out = (record_format){.schema = query->schema};
    TRY(format_find("JSON", &out->key.format, err));
    out->value.format = out->key.format;
    return ORIEL_OK;
}
