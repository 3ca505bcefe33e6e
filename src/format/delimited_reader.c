/* delimited_reader.c - CSV records straight into columns.
 *
 * As with JSON, a quick pass only ever accepts. It leaves doubled quotes, control characters and
 * anything that is wrong to a careful one, which decides and words the problem. */
#include "format/coerce.h"
#include "format/csv_fields.h"
#include "format/format_class.h"
#include "format/json_number.h"

typedef struct csv_target {
    const sql_type *type;
    bool is_number;     /* Most of its values can be read as JSON's numbers are. */
    size_t safe_digits; /* If it is only checked: an integer of so many digits is sure to pass. */
    value *column;      /* In the batch at hand, or NULL if it is only checked. */
} csv_target;

typedef struct delimited_reader {
    payload_reader base;
    const payload_shape *shape;
    csv_target *targets;
    scan_byte delimiter;
    coercion how;
} delimited_reader;

static NEVER_INLINE value coerce_field(const delimited_reader *r, const sql_type *type, slice text,
                                       bool is_quoted) {
    bool is_text = type->kind == TYPE_STRING || type->kind == TYPE_BYTES;
    bool keeps_empty = is_quoted && is_text && r->shape->has_header;
    if (type->kind == TYPE_NULL || (text.size == 0 && !keeps_empty)) return VALUE_NULL;
    return coerce_text(r->how, text, type);
}

/* A wrong number of fields explains a bad value, so it is looked for first. */
static value check_layout(const delimited_reader *r, csv_cursor c) {
    if (c.rest.size == 0) return value_error("the record is empty");
    size_t count = 0;
    for (; !c.has_ended; count++) {
        csv_field f;
        const char *problem = csv_take_field(&c, &f);
        if (problem) return value_errorf(c.arena, "field %zu: %s", count + 1, problem);
    }
    if (r->shape->is_line && c.rest.size > 1)
        return value_errorf(c.arena, "field %zu: a carriage return must be in quotes", count);
    if (count == r->shape->field_count) return VALUE_NULL;
    return value_errorf(c.arena, "expected %zu field%s but found %zu", r->shape->field_count,
                        r->shape->field_count == 1 ? "" : "s", count);
}

/* Gives an error or NULL. Of a payload with several records ksqlDB reads the first, as this does.
 */
static NEVER_INLINE value read_carefully(const delimited_reader *r, slice payload, size_t row) {
    while (slice_starts_with(payload, "\n") || slice_starts_with(payload, "\r"))
        payload = slice_skip(payload, 1);
    csv_cursor c = {.rest = payload, .delimiter = r->shape->delimiter, .arena = r->how.arena};
    value layout = check_layout(r, c);
    if (value_is_error(layout)) return layout;
    for (size_t i = 0; i < r->shape->field_count; i++) {
        csv_field f;
        csv_take_field(&c, &f);
        value v = coerce_field(r, r->targets[i].type, f.text, f.is_quoted);
        if (value_is_error(v)) return coerce_blame_column(c.arena, r->shape->fields[i].name, v);
        if (r->targets[i].column) r->targets[i].column[row] = v;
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

/* Each of these two returns the end of the field at `at`, or NULL. */

static ALWAYS_INLINE const char *read_number(const csv_target *target, const char *at,
                                             char delimiter, size_t row, cpu_features cpu) {
    json_cursor c = {.at = at};
    json_number number;
    if (UNLIKELY(!json_take_number(&c, cpu, &number))) return NULL;
    if (UNLIKELY(*c.at != delimiter && *c.at != '\n' && *c.at != '\r')) return NULL;
    value unwanted, *out = target->column ? &target->column[row] : &unwanted;
    if (number.whole.size <= target->safe_digits && c.at == number.whole.data + number.whole.size)
        return c.at;
    return LIKELY(json_number_to_value(&number, target->type, out)) ? c.at : NULL;
}

static ALWAYS_INLINE const char *read_text(const delimited_reader *r, const csv_target *target,
                                           const char *at, size_t row, cpu_features cpu) {
    bool is_quoted = *at == '"';
    const char *end;
    slice text;
    if (UNLIKELY(is_quoted)) {
        end = scan_text(at + 1, &scan_quote, cpu);
        if (*end != '"') return NULL;
        text = slice_between(at + 1, end++);
    } else {
        end = scan_text(at, &r->delimiter, cpu);
        text = slice_between(at, end);
    }
    value v = value_string(text);
    if (target->type->kind != TYPE_STRING || UNLIKELY(text.size == 0)) {
        if (target->type->kind == TYPE_NULL) return end;
        v = coerce_field(r, target->type, text, is_quoted);
        if (value_is_error(v)) return NULL;
    }
    if (target->column) target->column[row] = v;
    return end;
}

static ALWAYS_INLINE bool read_quickly(const delimited_reader *r, slice payload, size_t row,
                                       cpu_features cpu) {
    const char *at = payload.data;
    const csv_target *last = &r->targets[r->shape->field_count - 1];
    char delimiter = r->shape->delimiter;
    for (const csv_target *target = r->targets;; target++) {
        const char *end = target->is_number ? read_number(target, at, delimiter, row, cpu) : NULL;
        if (!end) end = read_text(r, target, at, row, cpu);
        if (UNLIKELY(!end)) return false;
        if (target == last)
            return end > payload.data && end + (*end == '\r') == payload.data + payload.size;
        if (UNLIKELY(*end != delimiter)) return false;
        at = end + 1;
    }
}

static ALWAYS_INLINE void read_records(payload_reader *base, payload_batch *b, cpu_features cpu) {
    delimited_reader *r = CONTAINER_OF(base, delimited_reader, base);
    r->how.arena = b->scratch;
    for (size_t i = 0; i < r->shape->field_count; i++) r->targets[i].column = b->columns[i];
    FOR_EACH_ROW (b, row) {
        if (LIKELY(read_quickly(r, b->payloads[row], row, cpu))) continue;
        value outcome = read_carefully(r, b->payloads[row], row);
        if (value_is_error(outcome)) payload_reject(b, row, outcome);
    }
}

static void read_records_portable(payload_reader *base, payload_batch *b) {
    read_records(base, b, CPU_BASELINE);
}

#if HAVE_AVX2
TARGET_AVX2 static void read_records_avx2(payload_reader *base, payload_batch *b) {
    read_records(base, b, CPU_AVX2);
}
#endif

static size_t safe_digits_of(type_kind kind) {
    enum { INT32_SAFE_DIGITS = 9 };
    switch (kind) {
    case TYPE_INT:
    case TYPE_DATE: return INT32_SAFE_DIGITS;
    case TYPE_BIGINT:
    case TYPE_DOUBLE:
    case TYPE_TIMESTAMP: return INT64_SAFE_DIGITS;
    default: return 0;
    }
}

static csv_target plan_target(const sql_type *type, bool is_wanted, char delimiter) {
    bool cuts_numbers = strchr("0123456789+-.eE", delimiter) != NULL;
    return (csv_target){
        .type = type,
        .is_number = !cuts_numbers && (kind_is_number(type->kind) || kind_is_temporal(type->kind)),
        .safe_digits = is_wanted ? 0 : safe_digits_of(type->kind),
    };
}

oriel_status delimited_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                                  arena *a, payload_reader **out, oriel_error *err) {
    delimited_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    TRY(ALLOCATE(a, r->targets, shape->field_count, err));
    for (size_t i = 0; i < shape->field_count; i++)
        r->targets[i] = plan_target(shape->fields[i].type, wanted[i], shape->delimiter);
    r->delimiter = (scan_byte)SCAN_BYTE(shape->delimiter);
    r->base.read = SCAN_KERNEL(cpu, read_records);
    r->shape = shape;
    r->how.is_line = shape->is_line;
    *out = &r->base;
    return ORIEL_OK;
}
