/* header.c - The top of a file shows which row may be its header. The types below it show whether
 * that is sure. */
#include "base/text.h"
#include "base/time_guess.h"
#include "cli/infer/fields.h"
#include "format/field_text.h"
#include "format/strict_types.h"

/* A date may head a column, unless it has a time of day or stands above another like it. */
static bool is_time_of_record(const inference *in, const file_sample *sample, size_t index) {
    slice heading = sample->names[index].text;
    if (has_time_of_day(heading)) return true;
    if (sample->record_count == 0) return false;
    slice both[] = {heading, text_trim(sample->records->fields[index].text)};
    time_guess guess = time_guess_of(both, LENGTH(both), in->arena);
    return guess.is_iso || guess.pattern_count > 0;
}

oriel_status header_reconsider(const inference *in, file_sample *sample) {
    if (in->header.is_stated || !sample->names) return ORIEL_OK;
    bool has_time = false;
    for (size_t i = 0; i < sample->dialect.field_count; i++)
        has_time |= is_time_of_record(in, sample, i);
    if (!has_time) return ORIEL_OK;
    sample_record first = {.fields = sample->names};
    sample->names = NULL;
    return APPEND(in->arena, sample->records, sample->record_count, first, in->err);
}

/* Those that hold a number or a time have been found out by now. */
static bool could_be_value(slice heading, type_kind kind) {
    double nonfinite;
    if (heading.size == 0 || field_is_null_mark(heading)) return true;
    if (kind == TYPE_DOUBLE) return field_parse_nonfinite(heading, &nonfinite);
    return kind == TYPE_BOOLEAN && !strict_objection(&heading, kind);
}

static bool stands_out_from_values(const sampled_field *column) {
    if (could_be_value(column->name, column->kind)) return false;
    if (column->kind != TYPE_STRING) return true;
    bool has_digits = column->text_count > 0;
    for (size_t i = 0; i < column->text_count; i++) has_digits &= text_has_digit(column->texts[i]);
    return has_digits && !text_has_digit(column->name);
}

static bool is_header_plain(const sampled_field *columns) {
    for (size_t i = 0; i < columns->field_count; i++)
        if (stands_out_from_values(&columns->fields[i])) return true;
    return false;
}

void header_warn_if_guessed(const inference *in, const file_sample *sample,
                            const sampled_field *columns) {
    if (in->header.is_stated || sample->record_count == 0) return;
    if (!sample->names)
        inference_warn(
            in,
            "no row looks like a header, so all are records, and the columns are column1, column2 "
            "and so on. Add --header-line 0 if that is right, or the number of the header's line");
    else if (!is_header_plain(columns))
        inference_warn(in,
                       arena_printf(in->arena,
                                    "line %zu is taken for the header, but nothing sets it apart "
                                    "from the lines below. Add --header-line %zu if that is right, "
                                    "another number if it is a title, or 0 if there is no header",
                                    sample->header_line, sample->header_line));
}
