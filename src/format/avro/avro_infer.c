/* avro_infer.c - The SQL type that a schema stands for. */
#include "format/avro/avro.h"

/* A named type can be used many times, so a short schema may stand for a huge type. */
enum { MAX_INFERRED_DEPTH = 100, MAX_INFERRED_TYPES = 100000 };

typedef struct inference {
    arena *arena;
    const avro_type *path[MAX_INFERRED_DEPTH]; /* The types that hold the one at hand. */
    size_t depth, type_count;
    oriel_error *err;
} inference;

static oriel_status infer(inference *n, const avro_type *t, const sql_type **out);

/* A member that is always null has no SQL type, and is left out. */
static oriel_status infer_struct(inference *n, const avro_type *t, const sql_type **out) {
    field *fields;
    size_t count = 0;
    TRY(ALLOCATE(n->arena, fields, t->member_count, n->err));
    for (const avro_member *m = t->members; m < t->members + t->member_count; m++) {
        if (m->type->kind == AVRO_NULL) continue;
        fields[count].name = m->name;
        TRY(infer(n, m->type, &fields[count++].type));
    }
    *out = type_struct(n->arena, fields, count);
    return arena_check(n->arena, n->err);
}

static oriel_status infer_nested(inference *n, const avro_type *t, const sql_type **out) {
    if (avro_is_struct(t)) return infer_struct(n, t, out);
    bool is_map = t->kind == AVRO_MAP || t->meaning == TYPE_MAP;
    const sql_type *item;
    TRY(infer(n, is_map ? avro_map_values(t) : t->item, &item));
    *out = is_map ? type_map(n->arena, type_of(TYPE_STRING), item) : type_array(n->arena, item);
    return arena_check(n->arena, n->err);
}

static oriel_status check_bounds(inference *n, const avro_type *t) {
    for (size_t i = 0; i < n->depth; i++)
        if (n->path[i] == t)
            return fail(
                n->err, ORIEL_INVALID_SQL,
                "it is recursive, which no SQL type is; declare the columns, as deep as needed");
    if (n->depth == MAX_INFERRED_DEPTH)
        return fail(n->err, ORIEL_INVALID_SQL, "it is nested deeper than %d", MAX_INFERRED_DEPTH);
    if (++n->type_count <= MAX_INFERRED_TYPES) return ORIEL_OK;
    return fail(n->err, ORIEL_INVALID_SQL, "it has more than %d fields in all", MAX_INFERRED_TYPES);
}

static oriel_status infer(inference *n, const avro_type *t, const sql_type **out) {
    t = avro_unwrap(t);
    TRY(check_bounds(n, t));
    if (t->kind == AVRO_NULL) return fail(n->err, ORIEL_INVALID_SQL, "null alone has no SQL type");
    if (t->kind <= AVRO_ENUM) {
        type_kind kind = avro_scalar_kind(t);
        *out =
            kind == TYPE_DECIMAL ? type_decimal(n->arena, t->precision, t->scale) : type_of(kind);
        return arena_check(n->arena, n->err);
    }
    n->path[n->depth++] = t;
    TRY(infer_nested(n, t, out));
    n->depth--;
    return ORIEL_OK;
}

oriel_status avro_infer(const parsed_schema *s, UNUSED const schema_options *options, arena *a,
                        const sql_type **out, oriel_error *err) {
    return infer(&(inference){.arena = a, .err = err}, avro_root(s), out);
}
