/* avro_writer.c - Writes columns with a given schema, whose fields need not be in their order. */
#include "format/avro/avro_output.h"

/* How to write one value. */
typedef struct write_step {
    const avro_type *to;
    const char *name; /* Of the member, if it is one. */
    int source;       /* The column or the STRUCT's field that it takes; -1 stands for NULL. */
    slice for_null; /* What to write for NULL: the null branch, or else the default. Or no data. */
    struct write_step *steps; /* For each member; for items; or for keys and then values. */
} write_step;

typedef struct avro_writer {
    payload_writer base;
    write_step root;
    value *row; /* The wrapped columns as the fields of a STRUCT; or NULL. */
    size_t column_count;
} avro_writer;

static oriel_status compile(const sql_type *from, const avro_type *to, arena *a, write_step *out,
                            oriel_error *err);

static oriel_status compile_null(const avro_type *to, arena *a, write_step *out, oriel_error *err) {
    *out = (write_step){.to = to, .source = -1};
    if (!avro_is_nullable(to)) return ORIEL_OK;
    buffer bytes = buffer_in(a);
    if (to->kind == AVRO_UNION) avro_put_long(&bytes, to->null_branch);
    out->for_null = buffer_slice(&bytes);
    return buffer_check(&bytes, err);
}

static oriel_status compile_default(const avro_member *member, arena *a, write_step *step,
                                    oriel_error *err) {
    buffer bytes = buffer_in(a);
    oriel_status status = avro_append_default(member, &bytes, err);
    if (status == ORIEL_OK) step->for_null = buffer_slice(&bytes);
    /* Registries hold many a default that does not fit its type. It is as good as none. */
    return status == ORIEL_NOMEM ? status : buffer_check(&bytes, err);
}

/* A member that no column is for. */
static oriel_status compile_absent(const avro_type *parent, const avro_member *member, arena *a,
                                   write_step *step, oriel_error *err) {
    TRY(compile_null(member->type, a, step, err));
    step->name = member->name;
    if (member->fallback) TRY(compile_default(member, a, step, err));
    if (step->for_null.data || parent->kind == AVRO_UNION) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL, "its field %s has no default, and no column to fill it",
                member->name);
}

static oriel_status compile_members(const sql_type *from, const avro_type *to, arena *a,
                                    write_step *steps, oriel_error *err) {
    for (size_t i = 0; i < from->field_count; i++) {
        const char *name = from->fields[i].name;
        int index = avro_find_member(to, name, a);
        TRY(arena_check(a, err));
        if (index < 0 || steps[index].to)
            return fail(err, ORIEL_INVALID_SQL, "it has no field for %s", name);
        write_step *step = &steps[index];
        const avro_member *member = &to->members[index];
        oriel_status status = compile(from->fields[i].type, member->type, a, step, err);
        if (status == ORIEL_INVALID_SQL) error_prefix(err, "%s", name);
        TRY(status);
        step->name = member->name;
        step->source = (int)i;
        if (member->fallback && !step->for_null.data) TRY(compile_default(member, a, step, err));
    }
    for (size_t i = 0; i < to->member_count; i++)
        if (!steps[i].to) TRY(compile_absent(to, &to->members[i], a, &steps[i], err));
    return ORIEL_OK;
}

static oriel_status compile(const sql_type *from, const avro_type *to, arena *a, write_step *out,
                            oriel_error *err) {
    TRY(compile_null(to, a, out, err));
    const avro_type *t = avro_unwrap(to);
    if (avro_scalar_takes(t, from->kind)) return ORIEL_OK;
    TRY(ALLOCATE(a, out->steps, MAX(t->member_count, 2), err));
    if (from->kind == TYPE_STRUCT && avro_is_struct(t))
        return compile_members(from, t, a, out->steps, err);
    if (from->kind == TYPE_ARRAY && t->kind == AVRO_ARRAY)
        return compile(from->item, t->item, a, out->steps, err);
    if (from->kind != TYPE_MAP || (t->kind != AVRO_MAP && t->meaning != TYPE_MAP))
        return fail(err, ORIEL_INVALID_SQL, "%s cannot be written as an Avro %s",
                    kind_name(from->kind), avro_type_name(a, t));
    TRY(compile(from->key, avro_map_keys(t), a, &out->steps[0], err));
    return compile(from->item, avro_map_values(t), a, &out->steps[1], err);
}

static oriel_status put(buffer *out, const write_step *step, value v, oriel_error *err);

static oriel_status put_member(buffer *out, const write_step *member, value whole,
                               oriel_error *err) {
    value v = member->source < 0 ? VALUE_NULL : whole.items[member->source];
    oriel_status status = put(out, member, v, err);
    if (UNLIKELY(status == ORIEL_BAD_DATA)) error_prefix(err, "field %s", member->name);
    return status;
}

/* The STRUCT of a union has a value in at most one field. */
static oriel_status put_union(buffer *out, const write_step *step, value v, oriel_error *err) {
    const write_step *chosen = NULL;
    for (const write_step *s = step->steps; s < step->steps + step->to->member_count; s++) {
        if (s->source < 0 || value_is_null(v.items[s->source])) continue;
        if (chosen)
            return fail(err, ORIEL_BAD_DATA, "a union cannot hold both %s and %s", chosen->name,
                        s->name);
        chosen = s;
    }
    if (!chosen) return put(out, step, VALUE_NULL, err);
    avro_put_long(out, chosen - step->steps);
    return put_member(out, chosen, v, err);
}

static oriel_status put_items(buffer *out, const write_step *step, value v, oriel_error *err) {
    if (v.size > 0) avro_put_long(out, v.size);
    for (size_t i = 0; i < value_item_count(v); i++)
        TRY(put(out, &step->steps[v.kind == TYPE_MAP ? i % 2 : 0], v.items[i], err));
    avro_put_long(out, 0);
    return ORIEL_OK;
}

static oriel_status put(buffer *out, const write_step *step, value v, oriel_error *err) {
    if (value_is_null(v)) {
        if (!step->for_null.data) return fail(err, ORIEL_BAD_DATA, "it cannot be NULL");
        buffer_append(out, step->for_null);
        return ORIEL_OK;
    }
    const avro_type *t = avro_unwrap(step->to);
    if (t != step->to) avro_put_long(out, step->to->item_branch);
    if (t->kind <= AVRO_ENUM) return avro_put_scalar(out, t, v, err);
    if (t->kind == AVRO_UNION) return put_union(out, step, v, err);
    if (t->kind != AVRO_RECORD) return put_items(out, step, v, err);
    for (size_t i = 0; i < t->member_count; i++) TRY(put_member(out, &step->steps[i], v, err));
    return ORIEL_OK;
}

static oriel_status write_payload(const payload_writer *base, value *const *columns, size_t row,
                                  buffer *out, oriel_error *err) {
    const avro_writer *w = (const avro_writer *)base;
    size_t start = out->size;
    for (size_t i = 0; w->row && i < w->column_count; i++) w->row[i] = columns[i][row];
    value whole = w->row ? value_nested(TYPE_STRUCT, w->row, w->column_count) : columns[0][row];
    TRY(put(out, &w->root, whole, err));
    avro_finish_payload(out, start, w->root.to);
    return ORIEL_OK;
}

oriel_status avro_new_writer(const parsed_schema *s, const payload_shape *shape,
                             UNUSED const schema_options *options, arena *a, payload_writer **out,
                             oriel_error *err) {
    avro_writer *w;
    TRY(ALLOCATE(a, w, 1, err));
    w->base.write = write_payload;
    w->column_count = shape->field_count;
    if (shape->is_wrapped) TRY(ALLOCATE(a, w->row, w->column_count, err));
    *out = &w->base;
    sql_type row = {
        .kind = TYPE_STRUCT, .fields = shape->fields, .field_count = shape->field_count};
    return compile(shape->is_wrapped ? &row : shape->fields[0].type, avro_root(s), a, &w->root,
                   err);
}
