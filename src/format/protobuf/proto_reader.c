/* proto_reader.c - Protobuf payloads straight into columns.
 *
 * A message is read in two halves: proto_finder.h notes where its fields are, and this file makes
 * values of them. So the last of several occurrences wins at no cost. Strings point into the
 * payload. A column that is not wanted is still read if that could fail, so that whether a record
 * is readable does not depend on the query. */
#include "base/calendar.h"
#include "base/utf8.h"
#include "data/decimal.h"
#include "data/map.h"
#include "format/coerce.h"
#include "format/protobuf/proto_finder.h"
#include "format/protobuf/proto_payload.h"
#include "format/scalar_text.h"

typedef struct compiled_message {
    message_binding *binding; /* NULL until a payload is of this message. */
} compiled_message;

typedef struct proto_reader {
    payload_reader base;
    proto_payload payload;
    const bool *wanted;
    compiled_message *compiled; /* By ordinal. */
    arena *arena;
} proto_reader;

static value read_field(const field_finder *finder, const field_binding *f, arena *a);

/* ---- Scalars ---- */

/* A number that the enum lacks is named as Java names it. */
static NEVER_INLINE value read_enum(const proto_enum *e, int32_t number, arena *a) {
    for (size_t i = 0; i < e->constant_count; i++)
        if (e->constants[i].number == number) return value_string(slice_of(e->constants[i].name));
    const char *name = arena_printf(a, "UNKNOWN_ENUM_VALUE_%s_%d", e->name, number);
    return name ? value_string(slice_of(name)) : VALUE_NO_MEMORY;
}

static ALWAYS_INLINE value read_scalar(const proto_field *f, wire_value v, arena *a) {
    switch (f->type) {
    case PROTO_STRING:
        if (LIKELY(text_is_ascii(wire_value_slice(v)))) return value_string(wire_value_slice(v));
        return coerce_text((coercion){.arena = a}, wire_value_slice(v), type_of(TYPE_STRING));
    case PROTO_BYTES: return value_text(TYPE_BYTES, wire_value_slice(v));
    case PROTO_DOUBLE: return value_double(double_from_bits(v.bits));
    case PROTO_FLOAT: return value_double(float_from_bits((uint32_t)v.bits));
    case PROTO_BOOL: return value_boolean(v.bits != 0);
    case PROTO_ENUM: return read_enum(f->enumeration, (int32_t)v.bits, a);
    case PROTO_INT32:
    case PROTO_SFIXED32: return value_int((int32_t)v.bits);
    case PROTO_SINT32: return value_int((int32_t)zigzag_decode((uint32_t)v.bits));
    case PROTO_SINT64: return value_bigint(zigzag_decode(v.bits));
    case PROTO_UINT32: return value_bigint((uint32_t)v.bits);
    default: return value_bigint((int64_t)v.bits);
    }
}

/* Gives a scalar the column's type, which binding has found that it can have. */
static NEVER_INLINE value convert(value v, const sql_type *type, arena *a) {
    if (value_is_error(v)) return v;
    if (type->kind == TYPE_DECIMAL) return decimal_fit(a, v, type, ROUND_NEVER);
    if (type->kind == TYPE_STRING) {
        buffer text = buffer_in(a);
        append_scalar(&text, v, TIMES_AS_NUMBERS);
        return value_from_buffer(TYPE_STRING, &text);
    }
    if (type->kind == TYPE_TIME && (v.integer < 0 || v.integer > MS_PER_DAY))
        return value_error("a TIME must be from 0 to 86400000 ms");
    return value_integer(type->kind, v.integer);
}

static ALWAYS_INLINE value read_scalar_item(const field_binding *f, wire_value v, arena *a) {
    value own = read_scalar(f->source, v, a);
    return LIKELY(own.kind == f->item_type->kind) ? own : convert(own, f->item_type, a);
}

/* ---- Messages ---- */

static value malformed(const proto_message *m, const char *problem, arena *a) {
    return value_errorf(a, "not a valid %s message: %s", m->name, problem);
}

/* Reads the fields that the latest pass has found. Returns an error, or NULL. */
static value read_found_parts(const message_binding *m, value *parts, arena *a) {
    for (size_t i = 0; i < m->field_count; i++) {
        const field_binding *f = &m->fields[i];
        value v = read_field(m->finder, f, a);
        if (value_is_error(v)) return value_errorf(a, "field %s: %s", f->name, v.bytes);
        parts[f->index] = v;
    }
    return VALUE_NULL;
}

static value read_parts(const message_binding *m, slice bytes, value *parts, arena *a) {
    const char *problem = finder_pass(m->finder, bytes);
    return problem ? malformed(m->message, problem, a) : read_found_parts(m, parts, a);
}

static value read_found_struct(const message_binding *m, arena *a) {
    value *parts = ARENA_ARRAY(a, value, m->field_count);
    if (!parts) return VALUE_NO_MEMORY;
    value error = read_found_parts(m, parts, a);
    return value_is_error(error) ? error : value_nested(TYPE_STRUCT, parts, m->field_count);
}

static value read_struct(const message_binding *m, slice bytes, arena *a) {
    const char *problem = finder_pass(m->finder, bytes);
    return problem ? malformed(m->message, problem, a) : read_found_struct(m, a);
}

static value read_item(const field_binding *f, wire_value v, arena *a) {
    switch (f->item) {
    case ITEM_MISFIT: return value_error(binding_explain_misfit(f, a));
    case ITEM_SCALAR: return read_scalar_item(f, v, a);
    case ITEM_STRUCT: return read_struct(f->parts, wire_value_slice(v), a);
    default: break;
    }
    value parts[LOGICAL_MAX_PARTS] = {0};
    value error = read_parts(f->parts, wire_value_slice(v), parts, a);
    if (value_is_error(error)) return error;
    return f->item == ITEM_WRAPPED ? parts[0]
                                   : convert(f->logical->join(parts, a), f->item_type, a);
}

/* ---- Fields ---- */

/* Occurrences of a message are merged, which is the same as reading them end to end. In a oneof,
 * another field between them clears what came before. */
static value read_merged(const field_finder *finder, const field_binding *f, arena *a) {
    buffer joined = buffer_in(a);
    revisit r = revisit_start(finder, f->slot);
    uint32_t tag;
    wire_value v;
    while (revisit_next(&r, &tag, &v)) {
        if (tag_number(tag) != f->source->number) {
            joined.size = 0;
            continue;
        }
        const char *problem = finder_pass(f->parts->finder, wire_value_slice(v));
        if (problem) return malformed(f->parts->message, problem, a);
        buffer_append(&joined, wire_value_slice(v));
    }
    size_t size = joined.size;
    buffer_repeat(&joined, 0, SCAN_PADDING);
    return joined.exhausted ? VALUE_NO_MEMORY : read_item(f, (wire_value){joined.data, size}, a);
}

static value read_single(const field_finder *finder, const field_binding *f, arena *a) {
    const sighting *s = &finder->sightings[f->slot];
    if (s->count > 0 && tag_number(s->tag) == f->source->number)
        return s->count > 1 && f->parts ? read_merged(finder, f, a) : read_item(f, s->last, a);
    if (f->source->label == LABEL_REQUIRED) return value_error("it is required, but absent");
    return f->source->fallback.start ? read_item(f, f->source->fallback, a) : VALUE_NULL;
}

/* Adds an item, or a key and a value. Returns an error, or NULL. */
static value collect(const field_binding *f, wire_value v, buffer *items, arena *a) {
    bool is_entry = f->type->kind == TYPE_MAP;
    size_t size = (is_entry ? 2 : 1) * sizeof(value), count = items->size / size;
    if (count == VALUE_MAX_ITEMS) return value_errorf(a, "it has over %d items", VALUE_MAX_ITEMS);
    value *added = (value *)buffer_reserve(items, size);
    if (!added) return VALUE_NO_MEMORY;
    items->size += size;
    value result = is_entry ? read_parts(f->parts, wire_value_slice(v), added, a)
                            : (*added = read_item(f, v, a));
    if (!value_is_error(result)) return VALUE_NULL;
    return value_errorf(a, "%s %zu: %s", is_entry ? "entry" : "item", count + 1, result.bytes);
}

static value collect_packed(const field_binding *f, slice run, buffer *items, arena *a) {
    proto_cursor c = proto_cursor_on(run);
    uint32_t tag = tag_of(f->source->number, proto_types[f->source->type].wire);
    wire_value v;
    while (c.at < c.end && proto_take_value(&c, tag, &v)) {
        value error = collect(f, v, items, a);
        if (value_is_error(error)) return error;
    }
    return c.problem ? value_errorf(a, "its packed items are malformed: %s", c.problem)
                     : VALUE_NULL;
}

static value read_repeated(const field_finder *finder, const field_binding *f, arena *a) {
    buffer items = buffer_in(a);
    revisit r = revisit_start(finder, f->slot);
    uint32_t tag;
    wire_value v;
    while (revisit_next(&r, &tag, &v)) {
        bool is_packed = tag_wire_type(tag) != proto_types[f->source->type].wire;
        value error = is_packed ? collect_packed(f, wire_value_slice(v), &items, a)
                                : collect(f, v, &items, a);
        if (value_is_error(error)) return error;
    }
    const value *values = (const void *)buffer_slice(&items).data;
    size_t count = items.size / sizeof(value);
    return f->type->kind == TYPE_MAP ? map_build(a, values, count / 2)
                                     : value_nested(TYPE_ARRAY, values, count);
}

static value read_field(const field_finder *finder, const field_binding *f, arena *a) {
    switch (f->form) {
    case BOUND_TO_SINGLE: return read_single(finder, f, a);
    case BOUND_TO_REPEATED: return read_repeated(finder, f, a);
    case BOUND_TO_ONEOF:
        if (finder->sightings[f->slot].count == 0) return VALUE_NULL;
        return f->parts ? read_found_struct(f->parts, a)
                        : value_error(binding_explain_misfit(f, a));
    default: return VALUE_NULL;
    }
}

/* ---- Payloads ---- */

/* Whether it is a scalar that is whatever was last seen in its slot. */
static inline bool is_simple(const field_binding *f) {
    return f->form == BOUND_TO_SINGLE && f->item == ITEM_SCALAR;
}

static bool cannot_fail(const field_binding *f) {
    if (f->form == BOUND_TO_NOTHING) return true;
    return is_simple(f) && f->source->label != LABEL_REQUIRED && f->type->kind != TYPE_TIME;
}

static oriel_status compile(proto_reader *r, const proto_message *message, oriel_error *err) {
    sql_type row = proto_payload_row(&r->payload);
    message_binding *m;
    TRY(proto_bind(message, row.fields, row.field_count, r->arena, &m, err));
    if (!r->payload.is_bare_struct) {
        size_t kept = 0;
        for (size_t i = 0; i < m->field_count; i++)
            if (r->wanted[m->fields[i].index] || !cannot_fail(&m->fields[i]))
                m->fields[kept++] = m->fields[i];
        m->field_count = kept;
    }
    TRY(finder_attach(m, r->arena, err));
    r->compiled[message->ordinal].binding = m;
    return ORIEL_OK;
}

static ALWAYS_INLINE void read_columns(const message_binding *m, slice bytes, payload_batch *b,
                                       size_t row) {
    const char *problem = finder_pass(m->finder, bytes);
    if (UNLIKELY(problem)) {
        payload_reject(b, row, malformed(m->message, problem, b->scratch));
        return;
    }
    const sighting *sightings = m->finder->sightings;
    for (const field_binding *f = m->fields, *end = f + m->field_count; f < end; f++) {
        const sighting *s = &sightings[f->slot];
        value v = LIKELY(is_simple(f) && s->count) ? read_scalar_item(f, s->last, b->scratch)
                                                   : read_field(m->finder, f, b->scratch);
        if (UNLIKELY(value_is_error(v))) {
            payload_reject(b, row, coerce_blame_column(b->scratch, f->name, v));
            return;
        }
        if (b->columns[f->index]) b->columns[f->index][row] = v;
    }
}

static void read_bare_struct(const message_binding *m, slice bytes, payload_batch *b, size_t row) {
    value v = read_struct(m, bytes, b->scratch);
    if (value_is_error(v))
        payload_reject(b, row, v);
    else if (b->columns[0])
        b->columns[0][row] = v;
}

/* Moves `bytes` past the indexes. Returns NULL if they are no good. */
static ALWAYS_INLINE const proto_message *take_message(const proto_reader *r, slice *bytes,
                                                       const char **problem) {
    const proto_scope *scope = &r->payload.file->scope;
    if (!r->payload.has_indexes) return scope->messages;
    if (LIKELY(bytes->size > 0 && bytes->data[0] == 0 && scope->message_count > 0)) {
        *bytes = slice_skip(*bytes, 1);
        return scope->messages;
    }
    proto_cursor c = proto_cursor_on(*bytes);
    const proto_message *message = proto_take_indexes(&c, r->payload.file);
    *bytes = slice_between(c.at, c.end);
    *problem = c.problem;
    return message;
}

static void read_payloads(payload_reader *base, payload_batch *b) {
    proto_reader *r = CONTAINER_OF(base, proto_reader, base);
    FOR_EACH_ROW (b, row) {
        slice bytes = b->payloads[row];
        const char *problem = "";
        const proto_message *message = take_message(r, &bytes, &problem);
        if (UNLIKELY(!message)) {
            payload_reject(b, row, value_errorf(b->scratch, "not valid Protobuf: %s", problem));
            continue;
        }
        const compiled_message *compiled = &r->compiled[message->ordinal];
        if (UNLIKELY(!compiled->binding) && (b->status = compile(r, message, b->err)) != ORIEL_OK)
            return;
        if (r->payload.is_bare_struct)
            read_bare_struct(compiled->binding, bytes, b, row);
        else
            read_columns(compiled->binding, bytes, b, row);
    }
}

oriel_status proto_new_reader(proto_payload payload, const bool *wanted, arena *a,
                              payload_reader **out, oriel_error *err) {
    proto_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    *r = (proto_reader){{read_payloads}, .payload = payload, .wanted = wanted, .arena = a};
    *out = &r->base;
    return ALLOCATE(a, r->compiled, payload.file->ordinal_count, err);
}
