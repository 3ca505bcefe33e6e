/* proto_infer.c - The SQL type of a message. Each oneof is a STRUCT, and those come first. */
#include "base/number.h"
#include "format/protobuf/proto_mapping.h"

enum {
    /* A message that is used twice is unfolded twice, so a short schema can stand for many. */
    MAX_FIELDS = 20000,
    DEFAULT_PRECISION = 64,
};

typedef struct inference {
    const proto_message *enclosing[PROTO_MAX_DEPTH];
    size_t depth, field_count;
    arena *arena;
    oriel_error *err;
} inference;

#define refuse(in, ...) fail((in)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

static oriel_status infer_message(inference *in, const proto_message *m, const sql_type **out);

static bool is_named(const proto_field *f, const char *name) {
    return strcmp(f->name, name) == 0;
}

static bool is_scalar(const proto_field *f) {
    return !f->message && !proto_is_repeated(f);
}

bool proto_is_wrapper(const proto_message *m) {
    slice name = slice_of(m->full_name);
    return slice_starts_with(name, "google.protobuf.") && slice_ends_with(name, "Value") &&
           m->field_count == 1 && is_named(m->fields, "value") && is_scalar(m->fields);
}

bool proto_is_map(const proto_field *f) {
    const proto_message *m = f->message;
    return proto_is_repeated(f) && m && slice_ends_with(slice_of(m->name), "Entry") &&
           m->field_count == 2 && m->oneof_count == 0 && is_named(&m->fields[0], "key") &&
           is_named(&m->fields[1], "value") &&
           (is_scalar(m->fields) ||
            (!proto_is_repeated(m->fields) && proto_is_wrapper(m->fields[0].message)));
}

static oriel_status infer_decimal(inference *in, const proto_field *f, const sql_type **out) {
    const char *stated_precision = proto_find_param(f, "precision");
    const char *stated_scale = proto_find_param(f, "scale");
    int64_t precision = DEFAULT_PRECISION, scale = 0;
    if ((stated_precision && !parse_int64(slice_of(stated_precision), &precision)) ||
        (stated_scale && !parse_int64(slice_of(stated_scale), &scale)) || precision < 1 ||
        precision > DECIMAL_MAX_PRECISION || scale < 0 || scale > precision)
        return refuse(in, "the field %s has an invalid precision or scale", f->name);
    *out = type_decimal(in->arena, (int)precision, (int)scale);
    return arena_check(in->arena, in->err);
}

/* The type of one occurrence of the field. */
static oriel_status infer_item(inference *in, const proto_field *f, const sql_type **out) {
    if (f->message && proto_is_wrapper(f->message)) f = f->message->fields;
    const proto_logical *logical = f->message ? proto_logical_of_message(f->message) : NULL;
    type_kind kind = logical ? logical->kind : proto_types[f->type].kind;
    if (f->message && !logical) return infer_message(in, f->message, out);
    if (kind == TYPE_DECIMAL) return infer_decimal(in, f, out);
    *out = type_of(kind);
    return ORIEL_OK;
}

static oriel_status add_field(inference *in, const proto_field *f, field *fields, size_t *count) {
    if (++in->field_count > MAX_FIELDS)
        return refuse(in, "the message unfolds into more than %d fields", MAX_FIELDS);
    const sql_type *type;
    TRY(infer_item(in, f, &type));
    if (proto_is_map(f))
        type = type_map(in->arena, type_of(TYPE_STRING), type->fields[1].type);
    else if (proto_is_repeated(f))
        type = type_array(in->arena, type);
    fields[(*count)++] = (field){f->name, type};
    return arena_check(in->arena, in->err);
}

static oriel_status infer_oneof(inference *in, const proto_message *m, size_t oneof, field *out) {
    field *fields;
    size_t count = 0;
    for (size_t i = 0; i < m->field_count; i++) count += proto_is_in_oneof(&m->fields[i], oneof);
    TRY(ALLOCATE(in->arena, fields, count, in->err));
    count = 0;
    for (size_t i = 0; i < m->field_count; i++)
        if (proto_is_in_oneof(&m->fields[i], oneof))
            TRY(add_field(in, &m->fields[i], fields, &count));
    if (count == 0) return refuse(in, "the oneof %s has no fields", m->oneofs[oneof].name);
    *out = (field){m->oneofs[oneof].member_name, type_struct(in->arena, fields, count)};
    return arena_check(in->arena, in->err);
}

static oriel_status infer_message(inference *in, const proto_message *m, const sql_type **out) {
    for (size_t i = 0; i < in->depth; i++)
        if (in->enclosing[i] == m)
            return refuse(in,
                          "the message %s holds itself, which no SQL type can; declare the "
                          "columns as deep as they are needed",
                          m->full_name);
    if (in->depth == PROTO_MAX_DEPTH)
        return refuse(in, "messages hold each other more than %d deep", PROTO_MAX_DEPTH);
    in->enclosing[in->depth++] = m;
    field *fields;
    size_t count = 0;
    TRY(ALLOCATE(in->arena, fields, m->oneof_count + m->field_count, in->err));
    for (; count < m->oneof_count; count++) TRY(infer_oneof(in, m, count, &fields[count]));
    for (size_t i = 0; i < m->field_count; i++)
        if (!m->fields[i].is_in_oneof) TRY(add_field(in, &m->fields[i], fields, &count));
    in->depth--;
    *out = type_struct(in->arena, fields, count);
    return arena_check(in->arena, in->err);
}

oriel_status proto_infer(const proto_message *m, arena *a, const sql_type **out, oriel_error *err) {
    inference in = {.arena = a, .err = err};
    return infer_message(&in, m, out);
}
