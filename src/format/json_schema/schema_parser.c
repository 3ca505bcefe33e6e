/* schema_parser.c - Builds the graph of a JSON Schema.
 *
 * A subschema gets an empty node when it is first met, and is filled in its turn. So following
 * $ref takes no recursion, and a subschema is read once however often it is used. Only allOf and
 * unions are unfolded on the spot, and `work_left` bounds that. */
#include "base/number.h"
#include "base/text.h"
#include "format/json_schema/schema_node.h"
#include "format/json_schema/schema_pointer.h"

enum { DEFAULT_PRECISION = 64 };

typedef struct met_schema {
    schema_node *node;
    schema_place place;
    node_kind kind; /* One from a list of types, or NODE_ANY. */
} met_schema;

typedef struct parser {
    schema_documents documents;
    met_schema *met; /* By the nodes' ordinals. */
    size_t met_count;
    size_t work_left;
    int depth;
    arena *arena;
    oriel_error *err;
} parser;

#define refuse(p, ...) fail((p)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

static const json empty_schema = {.kind = JSON_TRUE};

static const json *keyword(schema_place at, const char *name) {
    return json_member(at.keywords, slice_of(name));
}

static const json *first_of(const json *container) {
    return container ? container->first : NULL;
}

/* Moves `at` to a subschema in the same text, or to where that refers. */
static oriel_status enter(parser *p, const json *subschema, schema_place *at) {
    if (p->work_left-- == 0 || p->depth >= NODE_MAX_DEPTH)
        return refuse(p, "the schema has over %d parts, or a union or allOf holds itself",
                      NODE_MAX_COUNT);
    at->keywords = subschema ? subschema : &empty_schema;
    TRY(documents_follow(&p->documents, at));
    json_kind kind = at->keywords->kind;
    if (kind == JSON_OBJECT || kind == JSON_TRUE || kind == JSON_FALSE) return ORIEL_OK;
    return refuse(p, "a schema must be an object, true or false, not %.*s",
                  SLICE_ARGS(text_excerpt(at->keywords->source)));
}

static oriel_status meet(parser *p, schema_place at, node_kind kind, const schema_node **out) {
    for (size_t i = 0; i < p->met_count; i++) {
        *out = p->met[i].node;
        if (p->met[i].place.keywords == at.keywords && p->met[i].kind == kind) return ORIEL_OK;
    }
    met_schema met = {.place = at, .kind = kind};
    TRY(ALLOCATE(p->arena, met.node, 1, p->err));
    *met.node = (schema_node){.keywords = at.keywords, .ordinal = p->met_count};
    *out = met.node;
    return APPEND(p->arena, p->met, p->met_count, met, p->err);
}

static oriel_status node_for(parser *p, schema_place at, const json *subschema,
                             const schema_node **out) {
    TRY(enter(p, subschema, &at));
    return meet(p, at, NODE_ANY, out);
}

/* ---- Kinds ---- */

static oriel_status kind_named(parser *p, const json *name, node_kind *out) {
    for (*out = NODE_NULL; *out < NODE_KIND_COUNT; (*out)++)
        if (name->kind == JSON_STRING && slice_equal(name->text, slice_of(node_kind_names[*out])))
            return ORIEL_OK;
    return refuse(p, "%.*s is not a type", SLICE_ARGS(text_excerpt(name->source)));
}

/* The kind that a value and those after it share, nulls aside. */
static node_kind kind_of_values(const json *v, size_t count) {
    node_kind shared = NODE_NULL;
    for (; count > 0; count--, v = v->next) {
        int64_t integer;
        node_kind kind = v->kind == JSON_STRING ? NODE_STRING : NODE_ANY;
        if (v->kind == JSON_NULL) continue;
        if (v->kind == JSON_TRUE || v->kind == JSON_FALSE) kind = NODE_BOOLEAN;
        if (v->kind == JSON_NUMBER && parse_int64(v->text, &integer)) kind = NODE_INTEGER;
        shared = shared == NODE_NULL || shared == kind ? kind : NODE_ANY;
    }
    return shared;
}

/* The branches of oneOf or anyOf. Beside properties or a scalar type they only add constraints. */
static const json *alternatives(schema_place at) {
    const json *list = keyword(at, "oneOf"), *type = keyword(at, "type");
    bool has_own_type = type && type->kind == JSON_STRING && !text_is(type->text, "object");
    if (has_own_type || keyword(at, "properties")) return NULL;
    return list ? list : keyword(at, "anyOf");
}

static oriel_status find_kind(parser *p, schema_place at, node_kind *out) {
    const json *type = keyword(at, "type"), *list = keyword(at, "enum");
    *out = at.keywords->kind == JSON_FALSE ? NODE_NOTHING : NODE_ANY;
    if (alternatives(at) || (type && type->kind == JSON_ARRAY))
        *out = NODE_UNION;
    else if (type)
        return kind_named(p, type, out);
    else if (keyword(at, "properties") || keyword(at, "additionalProperties"))
        *out = NODE_OBJECT;
    else if (keyword(at, "items"))
        *out = NODE_ARRAY;
    else if (keyword(at, "const"))
        *out = kind_of_values(keyword(at, "const"), 1);
    else if (list)
        *out = kind_of_values(list->first, list->count);
    return ORIEL_OK;
}

/* ---- Unions ---- */

static oriel_status add_branch(parser *p, schema_node *n, schema_place at, node_kind kind) {
    n->is_nullable |= kind == NODE_NULL;
    if (kind == NODE_NULL || kind == NODE_NOTHING) return ORIEL_OK;
    node_member branch = {.name = arena_printf(p->arena, BRANCH_PREFIX "%zu", n->member_count)};
    if (!branch.name) return fail_nomem(p->err);
    TRY(meet(p, at, kind, &branch.node));
    return APPEND(p->arena, n->members, n->member_count, branch, p->err);
}

static oriel_status add_branches(parser *p, schema_node *n, schema_place at) {
    const json *list = alternatives(at);
    if (list && list->kind != JSON_ARRAY) return refuse(p, "oneOf and anyOf must be arrays");
    p->depth++;
    for (const json *item = first_of(list ? list : keyword(at, "type")); item; item = item->next) {
        schema_place branch = at;
        node_kind kind;
        TRY(enter(p, list ? item : at.keywords, &branch));
        TRY(list ? find_kind(p, branch, &kind) : kind_named(p, item, &kind));
        TRY(kind == NODE_UNION ? add_branches(p, n, branch) : add_branch(p, n, branch, kind));
    }
    p->depth--;
    return ORIEL_OK;
}

/* ---- Objects ---- */

/* Confluent gives some integers as strings. */
static int64_t integer_or(const json *v, int64_t otherwise) {
    int64_t integer;
    bool is_text = v && (v->kind == JSON_NUMBER || v->kind == JSON_STRING);
    return is_text && parse_int64(v->text, &integer) ? integer : otherwise;
}

static oriel_status add_property(parser *p, schema_node *n, schema_place at, const json *property) {
    node_member added = {
        .name = arena_text(p->arena, property->name),
        .fallback = json_member(property, slice_of("default")),
        .rank = integer_or(json_member(property, slice_of("connect.index")), INT64_MAX),
    };
    if (!added.name) return fail_nomem(p->err);
    if (added.fallback && added.fallback->kind == JSON_NULL) added.fallback = NULL;
    TRY(node_for(p, at, property, &added.node));
    if (node_find_member(n, slice_of(added.name))) return ORIEL_OK;
    TRY(APPEND(p->arena, n->members, n->member_count, added, p->err));
    size_t place = n->member_count - 1;
    for (; place > 0 && n->members[place - 1].rank > added.rank; place--)
        n->members[place] = n->members[place - 1];
    n->members[place] = added;
    return ORIEL_OK;
}

static oriel_status add_properties(parser *p, schema_node *n, schema_place at) {
    const json *properties = keyword(at, "properties");
    if (properties && properties->kind != JSON_OBJECT)
        return refuse(p, "\"properties\" must be an object");
    for (const json *property = first_of(properties); property; property = property->next)
        TRY(add_property(p, n, at, property));
    for (const json *name = first_of(keyword(at, "required")); name; name = name->next) {
        const node_member *required = node_find_member(n, name->text);
        if (required) n->members[required - n->members].is_required = true;
    }
    const json *additional = keyword(at, "additionalProperties");
    return additional || !n->rest ? node_for(p, at, additional, &n->rest) : ORIEL_OK;
}

/* ---- Scalars ---- */

static oriel_status set_decimal(parser *p, schema_node *n) {
    const json *parameters = node_keyword(n, "connect.parameters");
    int64_t scale = integer_or(json_member(parameters, slice_of("scale")), 0);
    int64_t precision = integer_or(json_member(parameters, slice_of("connect.decimal.precision")),
                                   DEFAULT_PRECISION);
    if (precision < 1 || precision > DECIMAL_MAX_PRECISION || scale < 0 || scale > precision)
        return refuse(p, "DECIMAL(%lld, %lld) is not a valid type", (long long)precision,
                      (long long)scale);
    n->scalar = type_decimal(p->arena, (int)precision, (int)scale);
    return n->scalar ? ORIEL_OK : fail_nomem(p->err);
}

static type_kind number_kind(const schema_node *n) {
    if (node_says(n, "title", CONNECT_TYPE_PREFIX "Date")) return TYPE_DATE;
    if (node_says(n, "title", CONNECT_TYPE_PREFIX "Time")) return TYPE_TIME;
    if (node_says(n, "title", CONNECT_TYPE_PREFIX "Timestamp")) return TYPE_TIMESTAMP;
    if (node_says(n, "connect.type", "int8") || node_says(n, "connect.type", "int16") ||
        node_says(n, "connect.type", "int32"))
        return TYPE_INT;
    bool is_whole = n->kind == NODE_INTEGER || node_says(n, "connect.type", "int64");
    return is_whole ? TYPE_BIGINT : TYPE_DOUBLE;
}

static oriel_status set_scalar(parser *p, schema_node *n) {
    switch (n->kind) {
    case NODE_BOOLEAN: n->scalar = type_of(TYPE_BOOLEAN); break;
    case NODE_STRING:
        n->scalar = type_of(node_says(n, "connect.type", "bytes") ? TYPE_BYTES : TYPE_STRING);
        break;
    case NODE_INTEGER:
    case NODE_NUMBER:
        if (node_says(n, "title", CONNECT_TYPE_PREFIX "Decimal")) return set_decimal(p, n);
        n->scalar = type_of(number_kind(n));
        break;
    default: break;
    }
    return ORIEL_OK;
}

/* ---- Nodes ---- */

/* The first part of an allOf that has a kind gives it to the node. Later ones add properties. */
static oriel_status fill(parser *p, schema_node *n, schema_place at, node_kind kind) {
    p->depth++;
    for (const json *item = first_of(keyword(at, "allOf")); item; item = item->next) {
        schema_place part = at;
        TRY(enter(p, item, &part));
        TRY(fill(p, n, part, NODE_ANY));
    }
    p->depth--;
    if (kind == NODE_ANY) TRY(find_kind(p, at, &kind));
    if (n->kind == NODE_OBJECT) return add_properties(p, n, at);
    if (n->kind != NODE_ANY || kind == NODE_ANY) return ORIEL_OK;
    n->kind = kind;
    n->keywords = at.keywords;
    if (kind == NODE_OBJECT) return add_properties(p, n, at);
    if (kind == NODE_UNION) return add_branches(p, n, at);
    if (kind != NODE_ARRAY) return set_scalar(p, n);
    const json *items = keyword(at, "items");
    return node_for(p, at, items && items->kind == JSON_ARRAY ? NULL : items, &n->rest);
}

static bool takes_null(const schema_node *n) {
    static const json null = {.kind = JSON_NULL, .source = {"null", 4}};
    if (n->kind == NODE_ANY || n->kind == NODE_NULL) return true;
    return !node_keyword(n, "type") && node_keyword(n, "enum") && node_lists(n, &null);
}

/* Through allOf, a branch can still turn out to be a union. Nothing is known of it then. */
static void complete_union(schema_node *n, const schema_node *anything) {
    for (size_t i = 0; i < n->member_count; i++) {
        if (n->members[i].node->kind == NODE_UNION) n->members[i].node = anything;
        n->is_nullable |= n->members[i].node->is_nullable;
    }
}

oriel_status json_schema_parse(const schema_text *text, arena *a, json_schema *out,
                               oriel_error *err) {
    parser p = {{.arena = a, .err = err}, .work_left = NODE_MAX_COUNT, .arena = a, .err = err};
    schema_place top;
    const schema_node *anything;
    TRY(documents_open(&p.documents, text, &top));
    TRY(node_for(&p, top, top.keywords, &out->root));
    TRY(node_for(&p, top, NULL, &anything));
    for (size_t i = 0; i < p.met_count; i++) {
        met_schema next = p.met[i];
        TRY(fill(&p, next.node, next.place, next.kind));
        next.node->is_listed = node_keyword(next.node, "enum") || node_keyword(next.node, "const");
        next.node->is_nullable |= takes_null(next.node);
    }
    for (size_t i = 0; i < p.met_count; i++)
        if (p.met[i].node->kind == NODE_UNION) complete_union(p.met[i].node, anything);
    out->node_count = p.met_count;
    return ORIEL_OK;
}
