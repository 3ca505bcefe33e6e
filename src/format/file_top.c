/* file_top.c - Tells CSV, JSON and plain lines apart, and the ways in which JSON is laid out. */
#include "format/file_top.h"

#include "base/text.h"
#include "format/csv_top.h"
#include "format/file_framing.h"
#include "format/line_layout.h"

bool has_extension(slice file_name, const char *extension) {
    size_t size = strlen(extension);
    return file_name.size >= size &&
           text_is(slice_skip(file_name, file_name.size - size), extension);
}

bool is_named_json(slice file_name) {
    return has_extension(file_name, ".json") || has_extension(file_name, ".jsonl") ||
           has_extension(file_name, ".ndjson");
}

bool is_named_csv(slice file_name) {
    return has_extension(file_name, ".csv") || has_extension(file_name, ".tsv");
}

bool is_log_file(const record_format *format, slice file_name) {
    return format && format->value.format->is_log && !has_extension(file_name, ".records");
}

static oriel_status refuse_binary(slice text, oriel_error *err) {
    static const char *const kinds[][2] = {
        {"Obj\1", "Avro container files are not supported; convert this one to JSON Lines"},
        {"PAR1\x15", "Parquet files are not supported; convert this one to CSV or JSON Lines"},
        {"PK\3\4", "it is a ZIP archive or a workbook; unpack it, or save the sheet as CSV"},
        {"\xD0\xCF\x11\xE0", "it is an Excel workbook; save the sheet as CSV"},
        {"\xFD"
         "7zXZ",
         "it is an xz archive; unpack it, or use gzip or Zstandard"},
    };
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (slice_starts_with(text, kinds[i][0]))
            return fail(err, ORIEL_BAD_DATA, "%s", kinds[i][1]);
    return ORIEL_OK;
}

static slice skip_space(slice text) {
    while (text.size > 0 && text.data[0] && strchr(" \t\r\n", text.data[0]))
        text = slice_skip(text, 1);
    return text;
}

static bool take_first_line(slice text, slice *line) {
    const file_dialect lines = {0};
    while (record_take(&lines, &text, false, line))
        if (!line_is_blank(*line)) return true;
    return false;
}

/* These two return false if only more text can tell. */

/* A log's line may start with a bracket too. */
static bool frame_after_bracket(slice text, bool is_whole, file_framing *out) {
    slice inside = skip_space(slice_skip(text, 1));
    if (inside.size == 0 || inside.data[0] == '{' || inside.data[0] == ']') *out = FRAME_JSON_ARRAY;
    return inside.size > 0 || is_whole;
}

/* The file is JSON Lines unless its first line goes on after an object, or stops where an object
 * that is laid out over lines would. */
static bool frame_after_brace(slice text, file_framing *out) {
    const char *newline = memchr(text.data, '\n', text.size);
    slice line = newline ? slice_between(text.data, newline) : text, rest = line, object;
    if (!record_take(&(file_dialect){.framing = FRAME_JSON_VALUES}, &rest, false, &object)) {
        line = text_trim(line);
        if (newline && strchr("{[,", line.data[line.size - 1])) *out = FRAME_JSON_VALUES;
        return newline != NULL;
    }
    rest = skip_space(rest);
    bool goes_on = slice_starts_with(rest, "{") || slice_starts_with(rest, ",");
    if (goes_on && slice_ends_with(object, "}")) *out = FRAME_JSON_VALUES;
    return newline || rest.size > 0;
}

static void find_json_top(const file_start *start, file_top *out) {
    slice text = skip_space(start->text);
    file_framing *frame = &out->dialect.framing;
    if (text.data[0] == '[' && !frame_after_bracket(text, start->is_whole, frame)) return;
    if (text.data[0] == '{' && !frame_after_brace(text, frame)) return;
    if (*frame == FRAME_LINES) {
        out->is_found = take_first_line(start->text, &out->first);
        return;
    }
    out->first = (slice){text.data, 0};
    out->is_found =
        record_take(&out->dialect, &text, start->is_whole, &out->first) || start->is_whole;
}

/* With WRAP_SINGLE_VALUE=false, a line that is an array may be one value. */
static bool holds_objects(const record_format *format, const file_start *start) {
    char first = skip_space(start->text).data[0];
    bool has_title = start->header.line > 1;
    if (!format)
        return ((first == '{' || first == '[') && !has_title) || is_named_json(start->name);
    const format_class *declared = format->value.format;
    if (declared->can_wrap && format->value.wrap == WRAP_NO && first == '[') return false;
    return is_named_json(start->name) || has_extension(start->name, ".records") ||
           declared == &json_format || declared == &none_format || declared->to_json;
}

static bool may_be_csv(const record_format *format, slice name) {
    return !format || (format->value.format == &delimited_format && !is_named_json(name));
}

oriel_status file_top_find(const record_format *format, const file_start *start, arena *scratch,
                           file_top *out, oriel_error *err) {
    *out = (file_top){.records = start->text};
    if (format) out->dialect.mark = format->file.mark;
    if (skip_space(start->text).size == 0) return ORIEL_OK;
    TRY(refuse_binary(start->text, err));
    if (is_log_file(format, start->name)) {
        out->is_found = take_first_line(start->text, &out->first);
        return ORIEL_OK;
    }
    if (is_named_csv(start->name)) return csv_top_find(format, start, scratch, out, err);
    if (holds_objects(format, start)) {
        find_json_top(start, out);
        return ORIEL_OK;
    }
    out->is_found = take_first_line(start->text, &out->first);
    if (!out->is_found || !may_be_csv(format, start->name)) return ORIEL_OK;
    const json *first = NULL; /* Stays NULL if the line is not JSON. */
    if (json_parse(scratch, out->first, &first, err) == ORIEL_NOMEM) return ORIEL_NOMEM;
    if (format && is_whole_record(&format->schema, first)) return ORIEL_OK;
    return csv_top_find(format, start, scratch, out, err);
}

static const char *delimiter_name(char delimiter) {
    return delimiter == '\t' ? "TAB" : delimiter == ';' ? ";" : delimiter == '|' ? "|" : ",";
}

const char *file_top_word_tie(char delimiter, char rival, arena *a) {
    return arena_printf(a,
                        "fields are split at '%s', but '%s' fits too; VALUE_DELIMITER says which",
                        delimiter_name(delimiter), delimiter_name(rival));
}
