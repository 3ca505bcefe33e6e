/* fields.c - Gathers each field's values from all records, and takes the first type that holds
 * them all. STRING holds anything, so it is what mixed and unknown values get. */
#include "cli/infer/fields.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"
#include "format/field_text.h"
#include "format/file_top.h"
#include "format/strict_types.h"
#include "plan/plan.h"

enum {
    MOST_STRUCT_FIELDS = 200, /* With more, an object's names are taken for data. */
    DEEPEST_TYPE = 32,
};

#define KIND(kind) (1U << (kind))

static bool fits_strictly(slice text, type_kind kind) {
    return !strict_objection(&text, kind);
}

/* These three give the kinds that can hold a value, as a set. */

static unsigned kinds_of_number(slice text) {
    int64_t integer;
    double real;
    bool is_whole = true;
    for (size_t i = 1; i < text.size; i++) is_whole &= is_digit(text.data[i]);
    is_whole &= !slice_starts_with(text, ".");
    if (!parse_double(text, &real) || (is_whole && !parse_int64(text, &integer))) return 0;
    return (is_whole && fits_strictly(text, TYPE_BIGINT) ? KIND(TYPE_BIGINT) : 0) |
           (fits_strictly(text, TYPE_DOUBLE) ? KIND(TYPE_DOUBLE) : 0);
}

static unsigned kinds_of_string(slice text) {
    int64_t ms;
    if (!parse_iso_timestamp(text, &ms) || !fits_strictly(text, TYPE_TIMESTAMP)) return 0;
    return KIND(TYPE_TIMESTAMP) | (text.size == strlen("2030-01-31") ? KIND(TYPE_DATE) : 0);
}

static unsigned kinds_of_json(const json *node) {
    switch (node->kind) {
    case JSON_NUMBER: return kinds_of_number(node->text);
    case JSON_STRING: return kinds_of_string(node->text);
    case JSON_ARRAY: return KIND(TYPE_ARRAY);
    case JSON_OBJECT: return KIND(TYPE_STRUCT);
    default: return KIND(TYPE_BOOLEAN);
    }
}

static type_kind narrowest(unsigned kinds, size_t value_count) {
    for (type_kind kind = TYPE_BOOLEAN; value_count > 0 && kind <= TYPE_STRUCT; kind++)
        if (kinds & KIND(kind)) return kind;
    return TYPE_STRING;
}

/* A value, and its place in the order of the file. */
typedef struct occurrence {
    const json *node;
    size_t place;
} occurrence;

typedef struct occurrences {
    occurrence *items;
    size_t count;
} occurrences;

static int compare_names(const void *left, const void *right) {
    const occurrence *a = left, *b = right;
    int order = slice_compare(a->node->name, b->node->name);
    return order ? order : COMPARE(a->place, b->place);
}

static int compare_first_places(const void *left, const void *right) {
    const occurrences *a = left, *b = right;
    return COMPARE(a->items->place, b->items->place);
}

static oriel_status gather_children(const inference *in, occurrences parents, occurrences *out) {
    *out = (occurrences){0};
    for (size_t i = 0; i < parents.count; i++)
        for (const json *child = parents.items[i].node->first; child; child = child->next) {
            occurrence next = {child, out->count};
            TRY(APPEND(in->arena, out->items, out->count, next, in->err));
        }
    return ORIEL_OK;
}

/* Sorts the members into a group for each name, in the order in which the names first come. */
static oriel_status group_by_name(const inference *in, occurrences members, occurrences **groups,
                                  size_t *count) {
    if (members.count == 0) return ORIEL_OK;
    qsort(members.items, members.count, sizeof *members.items, compare_names);
    for (occurrence *m = members.items; m < members.items + members.count; m++) {
        if (*count == 0 || !slice_equal(m->node->name, m[-1].node->name))
            TRY(APPEND(in->arena, *groups, *count, ((occurrences){m, 0}), in->err));
        (*groups)[*count - 1].count++;
    }
    if (*count > 1) qsort(*groups, *count, sizeof **groups, compare_first_places);
    return ORIEL_OK;
}

static oriel_status infer_json(const inference *in, occurrences values, int depth,
                               sampled_field *out);

static oriel_status infer_items(const inference *in, occurrences items, int depth,
                                sampled_field *out) {
    TRY(ALLOCATE(in->arena, out->fields, 1, in->err));
    out->field_count = 1;
    return infer_json(in, items, depth + 1, out->fields);
}

static oriel_status check_column_count(const inference *in, size_t count) {
    if (count <= MAX_COLUMNS) return ORIEL_OK;
    return fail(in->err, ORIEL_BAD_DATA,
                "%s has %zu fields, and a stream can have %d; declare those that you need with "
                "CREATE STREAM",
                in->file_name, count, MAX_COLUMNS);
}

/* At depth 0 the objects are records. */
static oriel_status infer_members(const inference *in, occurrences members, int depth,
                                  sampled_field *out) {
    occurrences *groups = NULL;
    size_t count = 0;
    TRY(group_by_name(in, members, &groups, &count));
    if (depth > 0 && (count == 0 || count > MOST_STRUCT_FIELDS)) {
        out->kind = TYPE_MAP;
        return infer_items(in, members, depth, out);
    }
    TRY(check_column_count(in, count));
    TRY(ALLOCATE(in->arena, out->fields, count, in->err));
    out->field_count = count;
    for (size_t i = 0; i < count; i++) {
        out->fields[i].name = groups[i].items->node->name;
        TRY(infer_json(in, groups[i], depth + 1, &out->fields[i]));
    }
    TRY(fields_spell(in, out, depth == 0));
    if (out->field_count == 0) out->kind = TYPE_STRING;
    return ORIEL_OK;
}

static oriel_status infer_json(const inference *in, occurrences values, int depth,
                               sampled_field *out) {
    unsigned kinds = ~0U;
    size_t known_count = 0;
    for (size_t i = 0; i < values.count; i++) {
        const json *node = values.items[i].node;
        if (node->kind == JSON_NULL) continue;
        known_count++;
        kinds &= kinds_of_json(node);
        if (node->kind != JSON_ARRAY && node->kind != JSON_OBJECT)
            TRY(APPEND(in->arena, out->texts, out->text_count, node->text, in->err));
    }
    out->kind = depth < DEEPEST_TYPE ? narrowest(kinds, known_count) : TYPE_STRING;
    if (!kind_is_nested(out->kind)) return ORIEL_OK;
    occurrences children;
    TRY(gather_children(in, values, &children));
    return (out->kind == TYPE_ARRAY ? infer_items : infer_members)(in, children, depth, out);
}

static oriel_status infer_from_json(const inference *in, const file_sample *sample,
                                    sampled_field *columns) {
    occurrences objects = {.count = sample->record_count};
    TRY(ALLOCATE(in->arena, objects.items, objects.count, in->err));
    for (size_t i = 0; i < objects.count; i++)
        objects.items[i] = (occurrence){sample->records[i].object, i};
    return infer_json(in, objects, 0, columns);
}

/* A column of CSV, while its values are looked at. */
typedef struct csv_column {
    decimal_mark mark;
    buffer number;
    slice doubtful;         /* A number that could be read in two ways. */
    size_t lookalike_count; /* Values that are numbers only beside others, as Nan is. */
} csv_column;

/* With a decimal comma, 192.168.100.200 is a number too. */
static bool is_ip_address(slice text) {
    char copy[INET_ADDRSTRLEN];
    struct in_addr unused;
    if (text.size >= sizeof copy || text_count(text, '.') != 3) return false;
    snprintf(copy, sizeof copy, "%.*s", SLICE_ARGS(text));
    return inet_pton(AF_INET, copy, &unused) == 1;
}

static unsigned kinds_of_csv(csv_column *column, slice text) {
    if (fits_strictly(text, TYPE_BOOLEAN)) return KIND(TYPE_BOOLEAN);
    double nonfinite;
    if (field_parse_nonfinite(text, &nonfinite)) {
        column->lookalike_count++;
        return KIND(TYPE_DOUBLE);
    }
    column->number.size = 0;
    switch (field_respell_number(text, column->mark, false, &column->number)) {
    case NUMBER_MALFORMED: return kinds_of_string(text);
    case NUMBER_AMBIGUOUS: column->doubtful = text; return KIND(TYPE_BIGINT) | KIND(TYPE_DOUBLE);
    default:
        if (!fits_strictly(text, TYPE_BIGINT)) return 0;
        column->lookalike_count += is_ip_address(text);
        return kinds_of_number(slice_of(buffer_text(&column->number)));
    }
}

/* So that a time such as 1896080400,5 shows its unit. */
static void respell_numbers(const inference *in, decimal_mark mark, sampled_field *f) {
    for (size_t i = 0; i < f->text_count; i++) {
        buffer number = buffer_in(in->arena);
        if (text_count(f->texts[i], ',') > 0 &&
            field_respell_number(f->texts[i], mark, false, &number) == NUMBER_READ)
            f->texts[i] = buffer_slice(&number);
    }
}

static oriel_status infer_csv_column(const inference *in, const file_sample *sample, size_t index,
                                     sampled_field *out) {
    csv_column column = {.mark = sample->dialect.mark, .number = buffer_in(in->arena)};
    unsigned kinds = ~0U;
    for (size_t i = 0; i < sample->record_count; i++) {
        slice text = text_trim(sample->records[i].fields[index].text);
        if (text.size == 0 || field_is_null_mark(text)) continue;
        if (kinds) kinds &= kinds_of_csv(&column, text);
        TRY(APPEND(in->arena, out->texts, out->text_count, text, in->err));
    }
    out->kind = narrowest(kinds, out->text_count - column.lookalike_count);
    if (!kind_is_number(out->kind)) return ORIEL_OK;
    respell_numbers(in, column.mark, out);
    if (column.doubtful.size == 0) return ORIEL_OK;
    out->kind = TYPE_STRING;
    inference_warn(in, arena_printf(in->arena,
                                    "%.*s stays text, since nothing shows whether '%.*s' has a "
                                    "fraction or thousands",
                                    SLICE_ARGS(out->name), SLICE_ARGS(column.doubtful)));
    return ORIEL_OK;
}

static void warn_of_dialect(const inference *in, const file_sample *sample) {
    const file_dialect *d = &sample->dialect;
    if (sample->rival_delimiter)
        inference_warn(in, file_top_word_tie(d->delimiter, sample->rival_delimiter, in->arena));
    if (d->delimiter == ',' && d->mark == MARK_COMMA)
        inference_warn(in,
                       "fields such as \"1,5\" are taken to have a decimal comma, so 1.234 has "
                       "thousands. If they are lists, change FILE_DECIMAL_MARK and the types in "
                       "what `oriel infer` prints");
}

static oriel_status infer_from_csv(const inference *in, file_sample *sample,
                                   sampled_field *columns) {
    size_t count = sample->dialect.field_count;
    TRY(check_column_count(in, count));
    TRY(header_reconsider(in, sample));
    warn_of_dialect(in, sample);
    *columns = (sampled_field){.kind = TYPE_STRUCT};
    for (size_t i = 0; i < count; i++) {
        const char *numbered = arena_printf(in->arena, "column%zu", i + 1);
        if (!numbered) return fail_nomem(in->err);
        sampled_field f = {.name = sample->names ? sample->names[i].text : slice_of(numbered)};
        TRY(infer_csv_column(in, sample, i, &f));
        if (f.name.size == 0 && f.text_count == 0) continue; /* A spreadsheet's empty column. */
        TRY(APPEND(in->arena, columns->fields, columns->field_count, f, in->err));
    }
    header_warn_if_guessed(in, sample, columns);
    TRY(fields_spell(in, columns, true));
    return fields_join_words(in, columns);
}

bool has_time_of_day(slice text) {
    return kinds_of_string(text) == KIND(TYPE_TIMESTAMP);
}

oriel_status fields_of_sample(const inference *in, file_sample *sample, sampled_field *columns) {
    *columns = (sampled_field){0};
    bool is_csv = sample->dialect.framing == FRAME_CSV;
    TRY(is_csv ? infer_from_csv(in, sample, columns) : infer_from_json(in, sample, columns));
    TRY(arena_check(in->arena, in->err));
    if (columns->field_count > 0) return ORIEL_OK;
    return fail(in->err, ORIEL_BAD_DATA, "%s has no field that could be a column", in->file_name);
}
