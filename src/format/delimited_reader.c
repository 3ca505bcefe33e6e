/* delimited_reader.c - CSV records straight into columns.
 *
 * A quick pass reads records in step, field by field (see lanes.h), and only ever accepts. It
 * leaves doubled quotes, control characters and anything that is wrong to a careful one, which
 * decides and words the problem. */
#include <limits.h>

#include "base/text.h"
#include "format/csv_fields.h"
#include "format/field_text.h"
#include "format/json_number.h"
#include "format/lanes.h"

/* How the quick pass goes about a field. What that does not take is read as any other. */
typedef enum csv_method {
    CSV_PASS_TEXT,    /* It is not wanted, and any text will do. */
    CSV_PASS_INTEGER, /* It is not wanted, and any short integer will do. */
    CSV_NUMBER,       /* Most of its values are spelled as JSON's numbers are. */
    CSV_TEXT,         /* Most of its values are their own text. */
    CSV_OTHER,
} csv_method;

typedef struct csv_target {
    const char *name;
    const sql_type *type;
    csv_method method;
    size_t safe_digits; /* An integer of so many digits is sure to fit the type. */
    value *column;      /* In the batch at hand, or NULL if it is only checked. */
} csv_target;

typedef struct delimited_reader {
    payload_reader base;
    const payload_shape *shape;
    csv_target *targets;
    scan_byte delimiter;
    coercion how;
    bool starts_null[UCHAR_MAX + 1]; /* For each byte, whether a mark of NULL may start with it. */
    size_t longest_null;
    doubt *null_doubt; /* Of the batch at hand. */
} delimited_reader;

/* NA may be Namibia, and Null a surname. */
static void doubt_null_mark(const delimited_reader *r, const char *name, slice text, size_t row) {
    if (r->null_doubt->text && r->null_doubt->place <= row) return;
    r->null_doubt->place = row;
    r->null_doubt->text = arena_printf(
        r->how.arena,
        "'%.*s' in column %s is read as text. If it stands for NULL, add FILE_NULL_TEXT='%.*s' to "
        "the WITH clause; if not, FILE_NULL_TEXT=''",
        SLICE_ARGS(text), name, SLICE_ARGS(text));
}

static NEVER_INLINE value coerce_field(const delimited_reader *r, const csv_target *target,
                                       csv_field f, size_t row) {
    const payload_shape *shape = r->shape;
    type_kind kind = target->type->kind;
    f.is_quoted &= !shape->dialect.quotes_all;
    bool is_quoted_text = f.is_quoted && (kind == TYPE_STRING || kind == TYPE_BYTES);
    bool keeps_empty = is_quoted_text && shape->dialect.has_header;
    if (kind == TYPE_NULL || (f.text.size == 0 && !keeps_empty)) return VALUE_NULL;
    if (shape->null_text) {
        if (!is_quoted_text && slice_equal(f.text, slice_of(shape->null_text))) return VALUE_NULL;
    } else if (kind == TYPE_STRING && shape->is_line && target->column && !f.is_quoted) {
        if (field_is_null_mark(f.text)) doubt_null_mark(r, target->name, f.text, row);
    }
    return coerce_text(r->how, f.text, target->type);
}

/* A wrong number of fields explains a bad value, so it is looked for first. */
static value check_layout(const delimited_reader *r, csv_cursor c) {
    if (c.rest.size == 0) return value_error("the record is empty");
    size_t count = 0, used_count = 0, expected = r->shape->field_count;
    for (; !c.has_ended; count++) {
        csv_field f;
        const char *problem = csv_take_field(&c, &f);
        if (problem) return value_errorf(c.arena, "field %zu: %s", count + 1, problem);
        if (f.text.size > 0) used_count = count + 1;
    }
    if (r->shape->is_line && c.rest.size > 1)
        return value_errorf(c.arena, "field %zu: a carriage return must be in quotes", count);
    if (dialect_takes_fields(&r->shape->dialect, expected, count, used_count)) return VALUE_NULL;
    return value_errorf(c.arena, "expected %zu field%s but found %zu", expected,
                        expected == 1 ? "" : "s", count);
}

/* Gives an error or NULL. Of a payload with several records ksqlDB reads the first, as this does.
 */
static NEVER_INLINE value read_carefully(const delimited_reader *r, slice payload, size_t row) {
    while (slice_starts_with(payload, "\n") || slice_starts_with(payload, "\r"))
        payload = slice_skip(payload, 1);
    csv_cursor c = {.rest = payload,
                    .delimiter = r->shape->delimiter,
                    .is_padded = r->shape->dialect.is_padded,
                    .arena = r->how.arena};
    value layout = check_layout(r, c);
    if (value_is_error(layout)) return layout;
    for (size_t i = 0; i < r->shape->field_count; i++) {
        const csv_target *target = &r->targets[i];
        csv_field f;
        csv_take_field(&c, &f);
        value v = coerce_field(r, target, f, row);
        if (value_is_error(v)) return coerce_blame_column(c.arena, target->name, v);
        if (target->column) target->column[row] = v;
    }
    return VALUE_NULL;
}

/* The first byte that is `stop`, a control character or not valid UTF-8. */
static ALWAYS_INLINE const char *scan_text(const char *at, const scan_byte *stop,
                                           cpu_features cpu) {
    at = scan_plain(at, stop, stop, cpu);
    while (UNLIKELY((unsigned char)*at >= 0x80)) {
        const char *next = json_pass_special(at);
        if (next == at) break;
        at = scan_plain(next, stop, stop, cpu);
    }
    return at;
}

/* Finds the text of the field at `at`. Returns the byte after the field, or NULL. */
static ALWAYS_INLINE const char *cut_field(const delimited_reader *r, const char *at,
                                           cpu_features cpu, slice *text) {
    if (LIKELY(*at != '"')) {
        *text = slice_between(at, scan_text(at, &r->delimiter, cpu));
        return at + text->size;
    }
    const char *quote = scan_text(at + 1, &scan_quote, cpu);
    *text = slice_between(at + 1, quote);
    return *quote == '"' ? quote + 1 : NULL;
}

/* The next five return the byte after the lane's field, or NULL. */

static ALWAYS_INLINE const char *read_any(const delimited_reader *r, const csv_target *target,
                                          const lane *l, cpu_features cpu) {
    slice text;
    const char *end = cut_field(r, l->at, cpu, &text);
    if (UNLIKELY(!end)) return NULL;
    value v = coerce_field(r, target, (csv_field){text, text.data != l->at}, l->row);
    if (value_is_error(v)) return NULL;
    if (target->column) target->column[l->row] = v;
    return end;
}

static ALWAYS_INLINE const char *read_text(const delimited_reader *r, const csv_target *target,
                                           const lane *l, cpu_features cpu) {
    slice text;
    const char *end = cut_field(r, l->at, cpu, &text);
    if (UNLIKELY(text.size == 0)) return NULL;
    if (UNLIKELY(r->starts_null[(unsigned char)*text.data]) && text.size <= r->longest_null)
        return NULL;
    target->column[l->row] = value_string(text);
    return end;
}

static ALWAYS_INLINE const char *read_number(const csv_target *target, const lane *l,
                                             cpu_features cpu) {
    json_cursor c = {.at = l->at};
    json_number number;
    value unwanted, *out = target->column ? &target->column[l->row] : &unwanted;
    bool is_read =
        json_take_number(&c, cpu, &number) && json_number_to_value(&number, target->type, out);
    return LIKELY(is_read) ? c.at : NULL;
}

static ALWAYS_INLINE const char *pass_integer(const csv_target *target, const lane *l,
                                              cpu_features cpu) {
    const char *digits = l->at + (*l->at == '-'), *end = scan_digits(digits, cpu);
    return LIKELY(end > digits && (size_t)(end - digits) <= target->safe_digits) ? end : NULL;
}

static ALWAYS_INLINE const char *read_by_method(const delimited_reader *r, const csv_target *target,
                                                csv_method method, const lane *l,
                                                cpu_features cpu) {
    slice text;
    switch (method) {
    case CSV_PASS_TEXT: return cut_field(r, l->at, cpu, &text);
    case CSV_PASS_INTEGER: return pass_integer(target, l, cpu);
    case CSV_NUMBER: return read_number(target, l, cpu);
    case CSV_TEXT: return read_text(r, target, l, cpu);
    default: return NULL;
    }
}

/* Moves each lane past a field and past `ender`, the byte that must follow it. */
static ALWAYS_INLINE void read_field(const delimited_reader *r, const csv_target *target,
                                     csv_method method, char ender, lane_group *group,
                                     cpu_features cpu) {
    const csv_target in_registers = *target;
    lane *end = group->live_end;
    for (lane *l = group->lanes; l < end;) {
        const char *next = read_by_method(r, &in_registers, method, l, cpu);
        if (method == CSV_OTHER || UNLIKELY(!next || *next != ender))
            next = read_any(r, target, l, cpu);
        if (LIKELY(next && *next == ender))
            (l++)->at = next + 1;
        else
            end = lanes_drop(l, end);
    }
    group->live_end = end;
}

static ALWAYS_INLINE void read_group(const delimited_reader *r, payload_batch *b, lane_group *group,
                                     cpu_features cpu) {
    /* All are expected to end as the first does: in a carriage return, or at their padding. */
    bool has_return = slice_ends_with(b->payloads[group->lanes[0].row], "\r");
    for (size_t i = 0; i < r->shape->field_count; i++) {
        char ender = r->shape->delimiter;
        if (i == r->shape->field_count - 1) ender = has_return ? '\r' : '\n';
        const csv_target *t = &r->targets[i];
        switch (t->method) {
        case CSV_PASS_TEXT: read_field(r, t, CSV_PASS_TEXT, ender, group, cpu); break;
        case CSV_PASS_INTEGER: read_field(r, t, CSV_PASS_INTEGER, ender, group, cpu); break;
        case CSV_NUMBER: read_field(r, t, CSV_NUMBER, ender, group, cpu); break;
        case CSV_TEXT: read_field(r, t, CSV_TEXT, ender, group, cpu); break;
        case CSV_OTHER: read_field(r, t, CSV_OTHER, ender, group, cpu); break;
        }
    }
    for (const lane *l = group->lanes; l < group->end; l++) {
        slice payload = b->payloads[l->row];
        size_t size = (size_t)(l->at - payload.data); /* With the last ender. */
        if (LIKELY(l < group->live_end && size > 1 && size == payload.size + !has_return)) continue;
        value outcome = read_carefully(r, payload, l->row);
        if (value_is_error(outcome)) payload_reject(b, l->row, outcome);
    }
}

static delimited_reader *begin_batch(payload_reader *base, payload_batch *b) {
    delimited_reader *r = CONTAINER_OF(base, delimited_reader, base);
    r->how.arena = b->scratch;
    r->null_doubt = &b->doubts[DOUBT_NULL_MARK];
    for (size_t i = 0; i < r->shape->field_count; i++) r->targets[i].column = b->columns[i];
    return r;
}

/* The quick pass would keep the spaces. */
static void read_padded_records(payload_reader *base, payload_batch *b) {
    const delimited_reader *r = begin_batch(base, b);
    FOR_EACH_ROW (b, row) {
        value outcome = read_carefully(r, b->payloads[row], row);
        if (value_is_error(outcome)) payload_reject(b, row, outcome);
    }
}

static ALWAYS_INLINE void read_records(payload_reader *base, payload_batch *b, cpu_features cpu) {
    const delimited_reader *r = begin_batch(base, b);
    lane_group group;
    for (size_t first = 0; first < b->row_count; first += LANE_COUNT) {
        lanes_fill(&group, b, first);
        read_group(r, b, &group, cpu);
    }
}

static void read_records_portable(payload_reader *base, payload_batch *b) {
    read_records(base, b, CPU_BASELINE);
}

#if HAVE_VECTORS
TARGET_VECTORS static void read_records_vector(payload_reader *base, payload_batch *b) {
    read_records(base, b, CPU_VECTORS);
}
#endif

static size_t safe_digits_of(type_kind kind) {
    enum { INT32_SAFE_DIGITS = 9 };
    switch (kind) {
    case TYPE_INT:
    case TYPE_DATE: return INT32_SAFE_DIGITS;
    case TYPE_BIGINT:
    case TYPE_TIMESTAMP: return INT64_SAFE_DIGITS;
    default: return 0;
    }
}

/* Whether a field that starts with one of JSON's numbers, and ends with it, is that number. */
static bool has_plain_numbers(type_kind kind, const payload_shape *shape) {
    /* Such a delimiter could cut a number in two. */
    if (strchr("0123456789+-.eE", shape->delimiter)) return false;
    if (shape->null_text && strpbrk(shape->null_text, "0123456789")) return false;
    bool has_fractions = kind == TYPE_DOUBLE || kind == TYPE_DECIMAL;
    return !has_fractions || mark_is_point(shape->dialect.mark);
}

static csv_method choose_method(type_kind kind, bool is_wanted, const payload_shape *shape) {
    if (!is_wanted && (kind == TYPE_STRING || kind == TYPE_NULL)) return CSV_PASS_TEXT;
    if (kind == TYPE_STRING) return CSV_TEXT;
    if (!has_plain_numbers(kind, shape)) return CSV_OTHER;
    if (shape->is_strict) return kind_is_number(kind) ? CSV_NUMBER : CSV_OTHER;
    if (!is_wanted && safe_digits_of(kind) > 0) return CSV_PASS_INTEGER;
    return kind_is_number(kind) || kind_is_temporal(kind) ? CSV_NUMBER : CSV_OTHER;
}

static void learn_null_marks(delimited_reader *r, const char *null_text) {
    if (null_text) {
        r->starts_null[(unsigned char)null_text[0]] = true;
        r->longest_null = strlen(null_text);
        return;
    }
    for (int c = 0; c <= UCHAR_MAX; c++) r->starts_null[c] = field_may_be_null_mark((char)c);
    r->longest_null = LONGEST_NULL_MARK;
}

oriel_status delimited_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                                  arena *a, payload_reader **out, oriel_error *err) {
    delimited_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    TRY(ALLOCATE(a, r->targets, shape->field_count, err));
    for (size_t i = 0; i < shape->field_count; i++) {
        const sql_type *type = shape->fields[i].type;
        r->targets[i] = (csv_target){
            .name = shape->fields[i].name,
            .type = type,
            .method = choose_method(type->kind, wanted[i], shape),
            .safe_digits = safe_digits_of(type->kind),
        };
    }
    r->delimiter = (scan_byte)SCAN_BYTE(shape->delimiter);
    r->base.read = shape->dialect.is_padded ? read_padded_records : SCAN_KERNEL(cpu, read_records);
    r->shape = shape;
    r->how = coercion_for(shape, a);
    if (shape->is_line) learn_null_marks(r, shape->null_text);
    *out = &r->base;
    return ORIEL_OK;
}
