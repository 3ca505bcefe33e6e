/* schema_infer.c - The SQL type of a JSON Schema. A union of several types is a STRUCT with a field
 * for each, and what may be anything is a STRING. */
#include "format/json_schema/schema_mapping.h"

typedef struct inference {
    const schema_node *enclosing[NODE_MAX_DEPTH];
    size_t depth, count;
    arena *arena;
    oriel_error *err;
} inference;

#define refuse(in, ...) fail((in)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

static oriel_status infer(inference *in, const schema_node *n, const sql_type **out);

static oriel_status infer_struct(inference *in, const schema_node *n, const sql_type **out) {
    field *fields;
    TRY(ALLOCATE(in->arena, fields, n->member_count, in->err));
    for (size_t i = 0; i < n->member_count; i++) {
        fields[i].name = n->members[i].name;
        TRY(infer(in, n->members[i].node, &fields[i].type));
    }
    *out = type_struct(in->arena, fields, n->member_count);
    return arena_check(in->arena, in->err);
}

static oriel_status infer_nested(inference *in, const schema_node *n, const sql_type **out) {
    const schema_node *values = node_entry_values(n);
    bool is_map = values || (n->kind == NODE_OBJECT && node_says(n, "connect.type", "map"));
    if (!n->rest || (n->kind == NODE_OBJECT && !is_map)) return infer_struct(in, n, out);
    const sql_type *item;
    TRY(infer(in, values ? values : n->rest, &item));
    *out = is_map ? type_map(in->arena, type_of(TYPE_STRING), item) : type_array(in->arena, item);
    return arena_check(in->arena, in->err);
}

static oriel_status infer(inference *in, const schema_node *n, const sql_type **out) {
    n = node_essence(n);
    if (++in->count > NODE_MAX_COUNT || in->depth == NODE_MAX_DEPTH)
        return refuse(in, "the schema unfolds into more than %d fields or %d levels",
                      NODE_MAX_COUNT, NODE_MAX_DEPTH);
    if (!n->rest && n->member_count == 0) {
        *out = n->scalar ? n->scalar : type_of(TYPE_STRING);
        return ORIEL_OK;
    }
    for (size_t i = 0; i < in->depth; i++)
        if (in->enclosing[i] == n)
            return refuse(in, "a part of the schema holds itself, which no SQL type can; declare "
                              "the columns as deep as they are needed");
    in->enclosing[in->depth++] = n;
    TRY(infer_nested(in, n, out));
    in->depth--;
    return ORIEL_OK;
}

oriel_status json_schema_infer(const json_schema *s, arena *a, const sql_type **out,
                               oriel_error *err) {
    inference in = {.arena = a, .err = err};
    return infer(&in, s->root, out);
}
