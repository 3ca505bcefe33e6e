/* line_layout.c - Works out which column each field of a file goes to. */
#include "format/line_layout.h"

#include "base/text.h"
#include "format/csv_header.h"
#include "format/record_list.h"
#include "format/unseen_fields.h"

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

bool is_whole_record(const schema *s, const json *first) {
    return first && looks_like_record(first) && !declares(s, "TOPIC");
}

static bool is_chosen(column_role role, field_choice choice) {
    if (role == COLUMN_VALUE) return true;
    return role == COLUMN_KEY ? choice != FIELDS_VALUE : choice == FIELDS_ALL;
}

oriel_status line_layout_choose_fields(line_layout *layout, field_choice choice, arena *a,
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

oriel_status line_layout_warn(line_layout *layout, const char *warning, arena *a,
                              oriel_error *err) {
    return warning ? APPEND(a, layout->warnings, layout->warning_count, warning, err)
                   : fail_nomem(err);
}

/* WRAP_SINGLE_VALUE=false means bare values, but a row_writer writes objects even then. */
static oriel_status plan_json(line_layout *layout, const file_top *top, const json *first, arena *a,
                              oriel_error *err) {
    layout->line_format = &json_format;
    if (layout->format->value.format->can_wrap && layout->format->value.wrap == WRAP_NO) {
        TRY(line_layout_choose_fields(layout, FIELDS_VALUE, a, err));
        const field *only = &layout->shape.fields[0];
        if (!first || first->kind != JSON_OBJECT) return ORIEL_OK;
        type_kind kind = only->type->kind;
        bool takes_objects = kind == TYPE_STRUCT || kind == TYPE_MAP || kind == TYPE_STRING;
        if (takes_objects && !coerce_find_member(first, only->name)) return ORIEL_OK;
    }
    layout->shape.is_wrapped = true;
    if (!first && !slice_starts_with(text_trim(top->first), "{"))
        layout->advice = ". If it is not JSON, name it .csv, or give it another extension and "
                         "state its VALUE_FORMAT";
    TRY(line_layout_choose_fields(layout, FIELDS_ALL, a, err));
    return unseen_fields_find(layout, top, first, a, err);
}

/* A header with other names than the columns' would pass for a record of text. Digits below it give
 * it away, and if all the columns are text, nothing could. */
static bool may_have_strange_header(const record_format *format, const file_top *top) {
    slice rest = top->records, first, second;
    if (format->file.header.is_stated || top->dialect.has_header) return false;
    if (!record_take(&top->dialect, &rest, false, &first) ||
        !record_take(&top->dialect, &rest, false, &second))
        return false;
    if (line_is_blank(first) || text_has_digit(first)) return false;
    return text_has_digit(second) || csv_has_only_text(format);
}

static oriel_status warn_of_top(line_layout *layout, const file_top *top, arena *a,
                                oriel_error *err) {
    if (top->title_lines > 0) {
        const char *warning = arena_printf(
            a, "the header is on line %zu, and what is above it is skipped", top->title_lines + 1);
        TRY(line_layout_warn(layout, warning, a, err));
    }
    if (top->rival_delimiter) {
        const char *warning = file_top_word_tie(top->dialect.delimiter, top->rival_delimiter, a);
        TRY(line_layout_warn(layout, warning, a, err));
    }
    if (!may_have_strange_header(layout->format, top)) return ORIEL_OK;
    return line_layout_warn(
        layout,
        "the first line may be a header, but it does not name the columns, so "
        "it is read as a record, and fields are taken in the declared order. Add "
        "FILE_HEADER_LINE=1 to the WITH clause to skip it, or 0 if it is a record",
        a, err);
}

static oriel_status plan_csv(line_layout *layout, const file_top *top, arena *a, oriel_error *err) {
    layout->line_format = &delimited_format;
    layout->shape.delimiter = top->dialect.delimiter;
    if (top->dialect.field_count > 1 && text_count(top->first, top->dialect.delimiter) == 0)
        layout->advice = ". If it is CSV, VALUE_FORMAT='DELIMITED' and VALUE_DELIMITER say what "
                         "stands between its fields";
    if (top->dialect.field_count == 1 && top->dialect.delimiter == ',' &&
        text_count(top->records, ',') > 0)
        layout->advice = ". If the commas are a part of the values, add VALUE_DELIMITER=';'";
    TRY(warn_of_top(layout, top, a, err));
    slice first;
    TRY(record_copy(top->first, may_recode(layout->format), a, &first, err));
    return csv_choose_fields(layout, first, a, err);
}

/* In a file, a key comes from the line too, which the statement could not count on. */
static oriel_status plan_log(line_layout *layout, arena *a, oriel_error *err) {
    layout->line_format = layout->shape.format = layout->format->value.format;
    TRY(line_layout_choose_fields(layout, FIELDS_KEY_AND_VALUE, a, err));
    oriel_status status = layout->line_format->check(&layout->shape, err);
    return status == ORIEL_INVALID_SQL ? ORIEL_BAD_DATA : status;
}

static oriel_status plan_lines(line_layout *layout, slice file_name, const file_top *top, arena *a,
                               oriel_error *err) {
    if (is_log_file(layout->format, file_name)) return plan_log(layout, a, err);
    if (top->dialect.framing == FRAME_CSV) return plan_csv(layout, top, a, err);

    const json *first;
    TRY(record_parse_json(top->first, may_recode(layout->format), a, &first, err));
    if (has_extension(file_name, ".records") || is_whole_record(&layout->format->schema, first)) {
        slice topic = stated_topic(first);
        const char *copy = arena_text(a, topic);
        layout->first_topic = (slice){copy, topic.size};
        return arena_check(a, err);
    }

    const format_class *declared = layout->format->value.format;
    bool is_json = is_named_json(file_name) || framing_is_json(top->dialect.framing);
    if (!is_json && declared == &kafka_format) {
        layout->line_format = &kafka_format;
        return line_layout_choose_fields(layout, FIELDS_VALUE, a, err);
    }
    if (!is_json && declared->to_json && !first)
        return fail(err, ORIEL_BAD_DATA,
                    "the first line is not JSON; a file holds rows as JSON Lines or CSV, even if "
                    "its topic's format is %s",
                    declared->name);
    return plan_json(layout, top, first, a, err);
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

oriel_status line_layout_new(const record_format *format, slice file_name, const file_top *top,
                             arena *a, const line_layout **out, oriel_error *err) {
    line_layout *layout;
    TRY(ALLOCATE(a, layout, 1, err));
    layout->format = format;
    layout->advice = "";
    layout->shape.is_line = true;
    layout->shape.dialect = top->dialect;
    layout->shape.null_text = format->file.null_text;
    layout->shape.pattern = format->value.pattern;
    layout->shape.counted = format->value.counted;
    layout->shape.is_strict = format->value.is_strict;
    TRY(plan_lines(layout, file_name, top, a, err));
    if (layout->line_format) TRY(check_usable(layout, err));
    *out = layout;
    return arena_check(a, err);
}

bool line_layout_has_times(const line_layout *layout) {
    return !layout->line_format;
}

const char *line_layout_warning(const line_layout *layout, size_t number) {
    return number < layout->warning_count ? layout->warnings[number] : NULL;
}

const char *line_layout_advice(const line_layout *layout) {
    return layout->advice;
}

const missing_columns *line_layout_unseen(const line_layout *layout) {
    return &layout->unseen;
}
