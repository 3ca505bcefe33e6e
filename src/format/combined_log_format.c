/* combined_log_format.c - The COMBINED_LOG format: the parts of an access log's line as columns. */
#include "base/calendar.h"
#include "base/date_pattern.h"
#include "base/text.h"
#include "format/access_log.h"
#include "format/coerce.h"
#include "format/format_class.h"

#define TIME_PATTERN "dd/MMM/yyyy:HH:mm:ss Z"

static const struct {
    const char *name;
    type_kind kind;
} columns[ACCESS_PART_COUNT] = {
    [ACCESS_CLIENT] = {"REMOTE_ADDR", TYPE_STRING}, [ACCESS_IDENT] = {"IDENT", TYPE_STRING},
    [ACCESS_USER] = {"REMOTE_USER", TYPE_STRING},   [ACCESS_TIME] = {"TS", TYPE_TIMESTAMP},
    [ACCESS_REQUEST] = {"REQUEST", TYPE_STRING},    [ACCESS_METHOD] = {"METHOD", TYPE_STRING},
    [ACCESS_PATH] = {"PATH", TYPE_STRING},          [ACCESS_QUERY] = {"QUERY_STRING", TYPE_STRING},
    [ACCESS_PROTOCOL] = {"PROTOCOL", TYPE_STRING},  [ACCESS_STATUS] = {"STATUS", TYPE_INT},
    [ACCESS_BYTES] = {"BYTES_SENT", TYPE_BIGINT},   [ACCESS_REFERER] = {"REFERER", TYPE_STRING},
    [ACCESS_AGENT] = {"USER_AGENT", TYPE_STRING},   [ACCESS_EXTRA] = {"EXTRA", TYPE_STRING},
};

typedef struct log_reader {
    payload_reader base;
    const payload_shape *shape;
    access_part *parts; /* For each field. */
    const date_pattern *time_pattern;
} log_reader;

/* The time of the line before, which is mostly that of the next too. */
typedef struct last_time {
    slice text;
    int64_t ms;
} last_time;

/* ACCESS_PART_COUNT if there is none. */
static access_part find_part(const char *name) {
    access_part part = 0;
    while (part < ACCESS_PART_COUNT && !text_is(slice_of(name), columns[part].name)) part++;
    return part;
}

static oriel_status refuse_column(const char *name, oriel_error *err) {
    suggestion nearest = {.wanted = name};
    error_set(err, NO_POS, "the COMBINED_LOG format has no column %s", name);
    for (access_part part = 0; part < ACCESS_PART_COUNT; part++) {
        error_append(err, "%s%s", part == 0 ? ", only " : ", ", columns[part].name);
        suggestion_offer(&nearest, columns[part].name);
    }
    suggestion_append(&nearest, err);
    return ORIEL_INVALID_SQL;
}

static bool can_hold(type_kind kind, access_part part) {
    if (kind == TYPE_STRING || kind == columns[part].kind) return true;
    return part == ACCESS_TIME ? kind == TYPE_BIGINT : kind_is_number(kind);
}

static oriel_status check_columns(const payload_shape *shape, oriel_error *err) {
    for (size_t i = 0; i < shape->field_count; i++) {
        const field *f = &shape->fields[i];
        access_part part = find_part(f->name);
        if (part == ACCESS_PART_COUNT) return refuse_column(f->name, err);
        if (!can_hold(f->type->kind, part))
            return fail(err, ORIEL_INVALID_SQL, "the column %s of COMBINED_LOG is %s, not %s",
                        f->name, kind_name(columns[part].kind), kind_name(f->type->kind));
    }
    return ORIEL_OK;
}

static oriel_status own_columns(UNUSED const payload_shape *shape, arena *a, const field **out,
                                size_t *count, oriel_error *err) {
    field *fields;
    TRY(ALLOCATE(a, fields, ACCESS_PART_COUNT, err));
    for (access_part part = 0; part < ACCESS_PART_COUNT; part++)
        fields[part] = (field){columns[part].name, type_of(columns[part].kind)};
    *out = fields;
    *count = ACCESS_PART_COUNT;
    return ORIEL_OK;
}

static bool read_time(const log_reader *r, slice text, last_time *last) {
    if (text.size == 0) return false;
    if (slice_equal(text, last->text)) return true;
    int64_t ms;
    if (!date_pattern_parse(r->time_pattern, text, time_zone_utc(), &ms)) return false;
    *last = (last_time){text, ms};
    return true;
}

static value time_value(arena *a, int64_t ms, type_kind kind) {
    if (kind != TYPE_STRING) return value_integer(kind, ms);
    char stamp[TIME_TEXT_BYTES];
    buffer text = buffer_in(a);
    buffer_append(&text, slice_between(stamp, write_iso_timestamp(stamp, ms)));
    buffer_append_char(&text, 'Z');
    return value_from_buffer(TYPE_STRING, &text);
}

static value part_value(arena *a, slice part, const sql_type *type) {
    if (!part.data) return VALUE_NULL;
    if (type->kind == TYPE_STRING) return value_string(access_log_text(part, a));
    return coerce_text((coercion){.arena = a}, part, type);
}

/* Gives an error or NULL. */
static value read_line(const log_reader *r, payload_batch *b, size_t row, last_time *time) {
    slice line = without_line_end(b->payloads[row]), parts[ACCESS_PART_COUNT];
    const char *problem = access_log_cut(line, parts);
    if (!problem && !read_time(r, parts[ACCESS_TIME], time))
        problem = "its time is not like [14/Mar/2025:09:00:00 +0100]";
    if (problem) return coerce_blame_line(b->scratch, line, problem);
    for (size_t i = 0; i < r->shape->field_count; i++) {
        const field *f = &r->shape->fields[i];
        if (!b->columns[i] && f->type->kind == TYPE_STRING) continue;
        value v = r->parts[i] == ACCESS_TIME ? time_value(b->scratch, time->ms, f->type->kind)
                                             : part_value(b->scratch, parts[r->parts[i]], f->type);
        if (value_is_error(v)) return coerce_blame_column(b->scratch, f->name, v);
        if (b->columns[i]) b->columns[i][row] = v;
    }
    return VALUE_NULL;
}

static void read_lines(payload_reader *base, payload_batch *b) {
    const log_reader *r = CONTAINER_OF(base, log_reader, base);
    last_time time = {0};
    FOR_EACH_ROW (b, row) {
        value outcome = read_line(r, b, row, &time);
        if (value_is_error(outcome)) payload_reject(b, row, outcome);
    }
}

static oriel_status new_reader(const payload_shape *shape, UNUSED const bool *wanted,
                               UNUSED cpu_features cpu, arena *a, payload_reader **out,
                               oriel_error *err) {
    log_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    *r = (log_reader){.base.read = read_lines, .shape = shape};
    TRY(ALLOCATE(a, r->parts, shape->field_count, err));
    for (size_t i = 0; i < shape->field_count; i++) r->parts[i] = find_part(shape->fields[i].name);
    *out = &r->base;
    return date_pattern_compile(a, slice_of(TIME_PATTERN), &r->time_pattern, err);
}

const format_class combined_log_format = {
    .name = "COMBINED_LOG",
    .is_text = true,
    .is_log = true,
    .time_column = "TS",
    .check = check_columns,
    .own_columns = own_columns,
    .new_reader = new_reader,
};
