/* regex_format.c - The REGEX format: a column takes the named group that matched in a line. */
#include "base/text.h"
#include "format/coerce.h"
#include "format/format_class.h"
#include "func/regex.h"

typedef struct regex_reader {
    payload_reader base;
    const payload_shape *shape;
    regex *regex;
    size_t *groups; /* For each field. */
} regex_reader;

static oriel_status compile(const payload_shape *shape, regex **out, oriel_error *err) {
    if (shape->pattern) return regex_compile(slice_of(shape->pattern), out, err);
    return fail(err, ORIEL_INVALID_SQL,
                "the REGEX format needs a VALUE_PATTERN with a named group for each column, such "
                "as '(?<level>\\w+) (?<message>.*)'");
}

/* The group of exactly that name, or else the first of that name in any case, or else 0. */
static size_t find_group(const regex *r, const char *name) {
    int exact = regex_group_named(r, slice_of(name));
    if (exact > 0) return (size_t)exact;
    for (size_t group = 1; group <= regex_group_count(r); group++) {
        const char *own = regex_group_name(r, group);
        if (own && text_is(slice_of(own), name)) return group;
    }
    return 0;
}

static oriel_status refuse_column(const regex *r, const char *name, oriel_error *err) {
    suggestion nearest = {.wanted = name};
    for (size_t group = 1; group <= regex_group_count(r); group++)
        if (regex_group_name(r, group)) suggestion_offer(&nearest, regex_group_name(r, group));
    error_set(err, NO_POS, "VALUE_PATTERN has no group (?<%s>...) to fill the column %s", name,
              name);
    suggestion_append(&nearest, err);
    return ORIEL_INVALID_SQL;
}

static oriel_status check_groups(const payload_shape *shape, oriel_error *err) {
    regex *r;
    TRY(compile(shape, &r, err));
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < shape->field_count; i++)
        if (!find_group(r, shape->fields[i].name))
            status = refuse_column(r, shape->fields[i].name, err);
    regex_free(r);
    return status == ORIEL_OK ? check_string_keys(shape, err) : status;
}

static oriel_status list_groups(const regex *r, arena *a, const field **out, size_t *count,
                                oriel_error *err) {
    field *fields;
    TRY(ALLOCATE(a, fields, regex_group_count(r), err));
    *out = fields;
    *count = 0;
    for (size_t group = 1; group <= regex_group_count(r); group++) {
        const char *name = regex_group_name(r, group);
        if (name) fields[(*count)++] = (field){coerce_fold(a, name), type_of(TYPE_STRING)};
    }
    if (*count > 0) return arena_check(a, err);
    return fail(err, ORIEL_INVALID_SQL, "VALUE_PATTERN has no named group, such as (?<level>\\w+)");
}

static oriel_status own_columns(const payload_shape *shape, arena *a, const field **out,
                                size_t *count, oriel_error *err) {
    regex *r;
    TRY(compile(shape, &r, err));
    oriel_status status = list_groups(r, a, out, count, err);
    regex_free(r);
    return status;
}

/* Gives an error or NULL. An empty group is NULL, unless its column holds text. */
static value read_groups(const regex_reader *r, const regex_search *match, payload_batch *b,
                         size_t row) {
    coercion how = {.arena = b->scratch, .is_line = true, .mark = r->shape->dialect.mark};
    for (size_t i = 0; i < r->shape->field_count; i++) {
        const field *f = &r->shape->fields[i];
        value v = regex_group(match, r->groups[i]);
        if (!value_is_null(v) && f->type->kind != TYPE_STRING)
            v = v.size ? coerce_text(how, value_slice(v), f->type) : VALUE_NULL;
        if (value_is_error(v)) return coerce_blame_column(b->scratch, f->name, v);
        if (b->columns[i]) b->columns[i][row] = v;
    }
    return VALUE_NULL;
}

/* PCRE2 is only given valid UTF-8. */
static value read_line(const regex_reader *r, payload_batch *b, size_t row) {
    value line = coerce_text((coercion){.arena = b->scratch, .is_line = r->shape->is_line},
                             without_line_end(b->payloads[row]), type_of(TYPE_STRING));
    if (value_is_error(line)) return line;
    regex_search search = regex_search_in(r->regex, value_slice(line));
    if (regex_find(&search)) return read_groups(r, &search, b, row);
    return coerce_blame_line(b->scratch, search.text,
                             search.failure ? search.failure : "it does not match VALUE_PATTERN");
}

static void read_lines(payload_reader *base, payload_batch *b) {
    const regex_reader *r = CONTAINER_OF(base, regex_reader, base);
    FOR_EACH_ROW (b, row) {
        value outcome = read_line(r, b, row);
        if (value_is_error(outcome)) payload_reject(b, row, outcome);
    }
}

static void release_reader(payload_reader *base) {
    regex_free(CONTAINER_OF(base, regex_reader, base)->regex);
}

static oriel_status new_reader(const payload_shape *shape, UNUSED const bool *wanted,
                               UNUSED cpu_features cpu, arena *a, payload_reader **out,
                               oriel_error *err) {
    regex_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    *r = (regex_reader){.base = {.read = read_lines, .release = release_reader}, .shape = shape};
    TRY(ALLOCATE(a, r->groups, shape->field_count, err));
    TRY(compile(shape, &r->regex, err));
    for (size_t i = 0; i < shape->field_count; i++)
        r->groups[i] = find_group(r->regex, shape->fields[i].name);
    *out = &r->base;
    return ORIEL_OK;
}

const format_class regex_format = {
    .name = "REGEX",
    .is_text = true,
    .is_log = true,
    .takes_pattern = true,
    .check = check_groups,
    .own_columns = own_columns,
    .new_reader = new_reader,
};
