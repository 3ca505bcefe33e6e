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
    bool is_number; /* Most of its values can be read as JSON's numbers are. */
    value *column;  /* In the batch at hand, or NULL if it is only checked. */
} csv_target;

typedef struct delimited_reader {
    payload_reader base;
    const payload_shape *shape;
    csv_target *targets;
    coercion how;
} delimited_reader;

static NEVER_INLINE value coerce_field(const delimited_reader *r, const sql_type *type,
                                       csv_field f) {
    bool is_text = type->kind == TYPE_STRING || type->kind == TYPE_BYTES;
    bool keeps_empty = f.is_quoted && is_text && r->shape->has_header;
    if (type->kind == TYPE_NULL || (f.text.size == 0 && !keeps_empty)) return VALUE_NULL;
    return coerce_text(r->how, f.text, type);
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
        value v = coerce_field(r, r->targets[i].type, f);
        if (value_is_error(v)) return coerce_blame_column(c.arena, r->shape->fields[i].name, v);
        if (r->targets[i].column) r->targets[i].column[row] = v;
    }
    return VALUE_NULL;
}

/* The first byte that is `stop`, a control character or not valid UTF-8. */
static ALWAYS_INLINE const char *scan_text(const char *at, char stop, cpu_features cpu) {
    at = scan_plain(at, stop, stop, cpu);
    while (UNLIKELY((unsigned char)*at >= 0x80)) {
        const char *next = json_pass_special(at);
        if (next == at) break;
        at = scan_plain(next, stop, stop, cpu);
    }
    return at;
}

static ALWAYS_INLINE bool read_number(const csv_target *target, slice text, cpu_features cpu,
                                      value *out) {
    json_cursor c = {text.data, text.data + text.size};
    json_number number;
    return json_take_number(&c, cpu, &number) && c.at == c.end &&
           json_number_to_value(&number, target->type, out);
}

/* Returns the end of the field, or NULL. */
static ALWAYS_INLINE const char *read_field(const delimited_reader *r, const csv_target *target,
                                            const char *at, char delimiter, cpu_features cpu,
                                            value *out) {
    csv_field f = {.is_quoted = *at == '"'};
    const char *end;
    if (UNLIKELY(f.is_quoted)) {
        end = scan_text(at + 1, '"', cpu);
        if (*end != '"') return NULL;
        f.text = slice_between(at + 1, end++);
    } else {
        end = scan_text(at, delimiter, cpu);
        f.text = slice_between(at, end);
    }
    if (target->is_number) {
        if (LIKELY(read_number(target, f.text, cpu, out))) return end;
    } else if (target->type->kind == TYPE_STRING && LIKELY(f.text.size > 0)) {
        *out = value_string(f.text);
        return end;
    } else if (target->type->kind == TYPE_NULL) {
        return end;
    }
    *out = coerce_field(r, target->type, f);
    return value_is_error(*out) ? NULL : end;
}

static ALWAYS_INLINE bool read_quickly(const delimited_reader *r, slice payload, size_t row,
                                       cpu_features cpu) {
    const char *at = payload.data, *end = at + payload.size;
    const csv_target *last = &r->targets[r->shape->field_count - 1];
    char delimiter = r->shape->delimiter;
    for (const csv_target *target = r->targets;; target++, at++) {
        value unwanted, *out = target->column ? &target->column[row] : &unwanted;
        at = read_field(r, target, at, delimiter, cpu, out);
        if (UNLIKELY(!at)) return false;
        if (target == last) return at > payload.data && at + (*at == '\r') == end;
        if (UNLIKELY(*at != delimiter)) return false;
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

oriel_status delimited_new_reader(const payload_shape *shape, UNUSED const bool *wanted,
                                  cpu_features cpu, arena *a, payload_reader **out,
                                  oriel_error *err) {
    delimited_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    TRY(ALLOCATE(a, r->targets, shape->field_count, err));
    for (size_t i = 0; i < shape->field_count; i++) {
        const sql_type *type = shape->fields[i].type;
        r->targets[i].type = type;
        r->targets[i].is_number = kind_is_number(type->kind) || kind_is_temporal(type->kind);
    }
    r->base.read = SCAN_KERNEL(cpu, read_records);
    r->shape = shape;
    r->how.is_line = shape->is_line;
    *out = &r->base;
    return ORIEL_OK;
}
