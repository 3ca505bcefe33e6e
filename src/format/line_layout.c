/* line_layout.c - Works out how a file is laid out, from its name and its first line. */
#include "format/line_layout.h"

#include "base/text.h"
#include "format/coerce.h"

#define AVRO_FILE_MAGIC "Obj\1"

static bool has_extension(slice file_name, const char *extension) {
    size_t size = strlen(extension);
    return file_name.size >= size &&
           text_is(slice_skip(file_name, file_name.size - size), extension);
}

static bool declares(const schema *s, const char *name) {
    for (size_t i = 0; i < s->column_count; i++)
        if (text_is(slice_of(s->columns[i].name), name)) return true;
    return false;
}

static bool looks_like_record(const json *object) {
    static const char *const names[] = {"topic", "value", "timestamp", "key", "window", "headers"};
    enum { REQUIRED_COUNT = 3 };
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(names); i++) {
        bool is_there = json_member(object, slice_of(names[i])) != NULL;
        if (!is_there && i < REQUIRED_COUNT) return false;
        count += is_there;
    }
    return count == object->count;
}

slice stated_topic(const json *record_object) {
    bool is_object = record_object && record_object->kind == JSON_OBJECT;
    const json *topic = is_object ? json_member(record_object, slice_of("topic")) : NULL;
    return topic && topic->kind == JSON_STRING ? topic->text : (slice){0};
}

typedef enum field_choice {
    FIELDS_VALUE,         /* A bare value. */
    FIELDS_KEY_AND_VALUE, /* What stands in order, without names. */
    FIELDS_ALL,           /* Everything that a line can name. */
} field_choice;

static bool is_chosen(column_role role, field_choice choice) {
    if (role == COLUMN_VALUE) return true;
    return role == COLUMN_KEY ? choice != FIELDS_VALUE : choice == FIELDS_ALL;
}

static oriel_status choose_fields(line_layout *layout, field_choice choice, arena *a,
                                  oriel_error *err) {
    const schema *s = &layout->format->schema;
    field *fields;
    size_t *indexes, count = 0;
    TRY(ALLOCATE(a, fields, schema_width(s), err));
    TRY(ALLOCATE(a, indexes, schema_width(s), err));
    for (size_t i = 0; i < s->column_count; i++) {
        if (!is_chosen(s->columns[i].role, choice)) continue;
        fields[count] = (field){s->columns[i].name, s->columns[i].type};
        indexes[count++] = i;
    }
    if (choice == FIELDS_ALL && s->window != WINDOW_NONE) {
        /* Read as TIMESTAMP, so that they may be ISO 8601 too. */
        for (pseudocolumn bound = PSEUDO_WINDOWSTART; bound <= PSEUDO_WINDOWEND; bound++) {
            size_t index = schema_pseudo(s, bound);
            fields[count] = (field){schema_column(s, index)->name, type_of(TYPE_TIMESTAMP)};
            indexes[count++] = index;
        }
    }
    if (choice == FIELDS_ALL && !declares(s, DELETED_COLUMN)) {
        /* Read as STRING, so that other people's uses of the name do not spoil their lines. */
        fields[count] = (field){DELETED_COLUMN, type_of(TYPE_STRING)};
        indexes[count++] = deleted_mark_index(s);
    }
    layout->shape.fields = fields;
    layout->shape.field_count = count;
    layout->indexes = indexes;
    return ORIEL_OK;
}

/* A missing field is NULL, so the wrong file or the wrong names would otherwise pass unnoticed. */
static void warn_if_no_field_matches(line_layout *layout, const json *first, arena *a) {
    if (!first || first->kind != JSON_OBJECT || first->count == 0) return;
    for (size_t i = 0; i < layout->shape.field_count; i++)
        if (coerce_find_member(first, layout->shape.fields[i].name)) return;
    layout->warning = arena_printf(
        a, "the first line has no field named %s, nor any other column, so its row is all NULL",
        layout->shape.fields[0].name);
}

/* WRAP_SINGLE_VALUE=false means bare values, but a row_writer writes objects even then. */
static oriel_status plan_json(line_layout *layout, const json *first, arena *a, oriel_error *err) {
    layout->line_format = &json_format;
    if (layout->format->value.format->can_wrap && layout->format->value.wrap == WRAP_NO) {
        TRY(choose_fields(layout, FIELDS_VALUE, a, err));
        const field *only = &layout->shape.fields[0];
        if (!first || first->kind != JSON_OBJECT) return ORIEL_OK;
        type_kind kind = only->type->kind;
        bool takes_objects = kind == TYPE_STRUCT || kind == TYPE_MAP || kind == TYPE_STRING;
        if (takes_objects && !coerce_find_member(first, only->name)) return ORIEL_OK;
    }
    layout->shape.is_wrapped = true;
    TRY(choose_fields(layout, FIELDS_ALL, a, err));
    warn_if_no_field_matches(layout, first, a);
    return ORIEL_OK;
}

static bool holds(slice line, char c) {
    return memchr(line.data, c, line.size) != NULL;
}

/* Spreadsheets also save ".csv" with tabs, or with semicolons where the comma is a decimal mark. */
static char guess_delimiter(const schema *s, slice first_line) {
    size_t field_count = schema_count_role(s, COLUMN_KEY) + schema_count_role(s, COLUMN_VALUE);
    if (field_count < 2 || holds(first_line, ',')) return ',';
    if (holds(first_line, '\t')) return '\t';
    return holds(first_line, ';') ? ';' : ',';
}

static char choose_delimiter(const record_format *format, slice file_name, slice first_line) {
    char declared = format->value.delimiter;
    if (has_extension(file_name, ".tsv")) return '\t';
    if (!has_extension(file_name, ".csv")) return (char)(declared ? declared : ',');
    if (!declared) return guess_delimiter(&format->schema, first_line);
    return (char)(!holds(first_line, declared) && holds(first_line, ',') ? ',' : declared);
}

static oriel_status plan_csv(line_layout *layout, slice file_name, slice first_line, arena *a,
                             oriel_error *err) {
    layout->line_format = &delimited_format;
    layout->shape.delimiter = choose_delimiter(layout->format, file_name, first_line);
    line_layout named = *layout;
    TRY(choose_fields(&named, FIELDS_ALL, a, err));
    TRY(choose_fields(layout, FIELDS_KEY_AND_VALUE, a, err));
    return csv_header_apply(&named, first_line, a, layout, err);
}

/* In a file, a key comes from the line too, which the statement could not count on. */
static oriel_status plan_log(line_layout *layout, arena *a, oriel_error *err) {
    layout->line_format = layout->shape.format = layout->format->value.format;
    TRY(choose_fields(layout, FIELDS_KEY_AND_VALUE, a, err));
    oriel_status status = layout->line_format->check(&layout->shape, err);
    return status == ORIEL_INVALID_SQL ? ORIEL_BAD_DATA : status;
}

static oriel_status plan_lines(line_layout *layout, slice file_name, slice first_line, arena *a,
                               oriel_error *err) {
    const schema *s = &layout->format->schema;
    if (slice_starts_with(first_line, AVRO_FILE_MAGIC))
        return fail(err, ORIEL_BAD_DATA,
                    "Avro container files are not supported; convert this one to JSON Lines");
    if (layout->format->value.format->is_log && !has_extension(file_name, ".records"))
        return plan_log(layout, a, err);
    if (has_extension(file_name, ".csv") || has_extension(file_name, ".tsv"))
        return plan_csv(layout, file_name, first_line, a, err);

    const json *first = NULL; /* Stays NULL if the line is not JSON. */
    if (json_parse(a, first_line, &first, err) == ORIEL_NOMEM) return ORIEL_NOMEM;
    if (has_extension(file_name, ".records") ||
        (first && looks_like_record(first) && !declares(s, "TOPIC"))) {
        slice topic = stated_topic(first);
        const char *copy = arena_text(a, topic);
        layout->first_topic = (slice){copy, topic.size};
        return arena_check(a, err);
    }

    const format_class *declared = layout->format->value.format;
    bool is_named_json = has_extension(file_name, ".json") || has_extension(file_name, ".jsonl") ||
                         has_extension(file_name, ".ndjson");
    if (!is_named_json && declared == &delimited_format)
        return plan_csv(layout, file_name, first_line, a, err);
    if (!is_named_json && declared == &kafka_format) {
        layout->line_format = &kafka_format;
        return choose_fields(layout, FIELDS_VALUE, a, err);
    }
    if (!is_named_json && declared->to_json && !first)
        return fail(err, ORIEL_BAD_DATA,
                    "the first line is not JSON; a file holds rows as JSON Lines or CSV, even if "
                    "its topic's format is %s",
                    declared->name);
    return plan_json(layout, first, a, err);
}

bool line_layout_fills(const line_layout *layout, size_t index) {
    for (size_t i = 0; i < layout->shape.field_count; i++)
        if (layout->indexes[i] == index) return true;
    return false;
}

static oriel_status check_usable(const line_layout *layout, oriel_error *err) {
    const schema *s = &layout->format->schema;
    if (layout->shape.field_count == 0 && !layout->shape.is_wrapped)
        return fail(err, ORIEL_BAD_DATA, "there is no column to read the lines into");
    if (s->window == WINDOW_NONE) return ORIEL_OK;
    pseudocolumn last = s->window == WINDOW_SESSION ? PSEUDO_WINDOWEND : PSEUDO_WINDOWSTART;
    for (size_t i = schema_pseudo(s, PSEUDO_WINDOWSTART); i <= schema_pseudo(s, last); i++)
        if (!line_layout_fills(layout, i))
            return fail(err, ORIEL_BAD_DATA,
                        "the source is windowed, so a header or each line must name a %s field",
                        schema_column(s, i)->name);
    return ORIEL_OK;
}

oriel_status line_layout_detect(const record_format *format, slice file_name, slice first_line,
                                arena *a, const line_layout **out, oriel_error *err) {
    line_layout *layout;
    TRY(ALLOCATE(a, layout, 1, err));
    layout->format = format;
    layout->shape.is_line = true;
    layout->shape.pattern = format->value.pattern;
    layout->shape.counted = format->value.counted;
    layout->shape.is_strict = format->value.is_strict;
    TRY(plan_lines(layout, file_name, first_line, a, err));
    if (layout->line_format) TRY(check_usable(layout, err));
    *out = layout;
    return arena_check(a, err);
}

bool line_layout_has_header(const line_layout *layout) {
    return layout->shape.has_header;
}

bool line_layout_has_times(const line_layout *layout) {
    return !layout->line_format;
}

const char *line_layout_warning(const line_layout *layout) {
    return layout->warning;
}
