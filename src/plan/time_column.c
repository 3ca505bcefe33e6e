/* time_column.c - Finds a source's time column, and checks the way that it is to be read. */
#include "plan/time_column.h"

#include "base/text.h"
#include "sql/parser.h"

static oriel_status find_column(source_def *source, const char *name, oriel_error *err) {
    const schema *s = &source->format.schema;
    time_column *time = &source->time;
    time->index = schema_find(s, name);
    if (time->index >= 0) {
        time->name = s->columns[time->index].name;
        time->type = s->columns[time->index].type;
        return ORIEL_OK;
    }
    suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < s->column_count; i++) suggestion_offer(&nearest, s->columns[i].name);
    error_set(err, NO_POS, "TIMESTAMP names %s, which is not a column of %s", name, source->name);
    suggestion_append(&nearest, err);
    return ORIEL_INVALID_SQL;
}

/* Moves the time on to one of its fields. */
static oriel_status enter_field(time_column *time, const char *name, arena *a, oriel_error *err) {
    const sql_type *type = time->type;
    int index = type_find_field(type, name);
    if (index < 0) {
        suggestion nearest = {.wanted = name};
        for (size_t i = 0; i < type->field_count; i++)
            suggestion_offer(&nearest, type->fields[i].name);
        error_set(err, NO_POS, "TIMESTAMP names %s, which is not a field of %s", name, time->name);
        suggestion_append(&nearest, err);
        return ORIEL_INVALID_SQL;
    }
    time->type = type->fields[index].type;
    time->name = arena_printf(a, "%s->%s", time->name, name);
    if (!time->name) return fail_nomem(err);
    return APPEND(a, time->steps, time->step_count, (size_t)index, err);
}

static oriel_status find_time(source_def *source, const char *text, arena *a, oriel_error *err) {
    sql_path path;
    TRY(sql_parse_path(slice_of(text), a, &path, err));
    TRY(find_column(source, path.names[0], err));
    for (size_t i = 1; i < path.count; i++) TRY(enter_field(&source->time, path.names[i], a, err));
    return ORIEL_OK;
}

static oriel_status check_type(const time_column *time, bool has_unit, sql_pos at,
                               oriel_error *err) {
    type_kind kind = time->type->kind;
    if (kind == TYPE_BIGINT || kind == TYPE_TIMESTAMP || kind == TYPE_STRING) return ORIEL_OK;
    if (has_unit && kind_is_number(kind)) return ORIEL_OK;
    return fail_sql(err, at,
                    "the time column %s is %s; it must be a BIGINT of milliseconds, a TIMESTAMP, "
                    "a STRING, or a number with a TIMESTAMP_UNIT such as 'SECONDS'",
                    time->name, kind_name(kind));
}

static oriel_status read_pattern(time_column *time, const char *text, arena *a, oriel_error *err) {
    if (time->type->kind != TYPE_STRING)
        return fail(err, ORIEL_INVALID_SQL, "TIMESTAMP_FORMAT is only for a STRING column");
    time->pattern_text = text;
    time->zone = time_zone_local();
    return date_pattern_compile(a, slice_of(text), &time->pattern, err);
}

/* A TIMESTAMP has to be converted as it is decoded, which only some formats' own columns can be. */
static oriel_status read_unit(source_def *source, const char *text, oriel_error *err) {
    time_column *time = &source->time;
    payload_format *payload = &source->format.value;
    time->unit = time_unit_find(text_trim(slice_of(text)));
    if (time->unit == TIME_UNIT_NONE)
        return fail(err, ORIEL_INVALID_SQL,
                    "TIMESTAMP_UNIT must be SECONDS, MILLISECONDS, MICROSECONDS or NANOSECONDS");
    bool is_value_column =
        time->step_count == 0 && source->format.schema.columns[time->index].role == COLUMN_VALUE;
    if (is_value_column) payload->counted = (counted_column){time->name, time->unit};
    if (is_value_column && format_is_text(payload->format)) return ORIEL_OK;
    if (time->type->kind != TYPE_TIMESTAMP || !time_column_is_scaled(time)) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL,
                "a TIMESTAMP counts %s only as a value column of JSON, DELIMITED or REGEX; "
                "declare %s as a number",
                time_unit_name(time->unit), time->name);
}

oriel_status time_column_read(source_def *source, const property *with, arena *a,
                              oriel_error *err) {
    const property *name = &with[PROPERTY_TIMESTAMP], *pattern = &with[PROPERTY_TIMESTAMP_FORMAT];
    const property *unit = &with[PROPERTY_TIMESTAMP_UNIT];
    if (pattern->text && unit->text)
        return fail_sql(err, unit->pos, "TIMESTAMP_UNIT cannot go with TIMESTAMP_FORMAT");
    if (!name->text && (pattern->text || unit->text))
        return fail_sql(err, pattern->text ? pattern->pos : unit->pos,
                        "TIMESTAMP_%s needs TIMESTAMP to name its column",
                        pattern->text ? "FORMAT" : "UNIT");
    time_column *time = &source->time;
    const char *path = name->text ? name->text : format_time_column(source->format.value.format);
    time->index = -1;
    if (!path) return ORIEL_OK;
    TRY(error_place(find_time(source, path, a, err), err, name->pos));
    if (pattern->text)
        return error_place(read_pattern(time, pattern->text, a, err), err, pattern->pos);
    TRY(check_type(time, unit->text != NULL, name->pos, err));
    return unit->text ? error_place(read_unit(source, unit->text, err), err, unit->pos) : ORIEL_OK;
}
