/* schema_node.c - Questions about a node, and about the values that it allows. */
#include "format/json_schema/schema_node.h"

#include "base/number.h"

const char *const node_kind_names[NODE_KIND_COUNT] = {
    "anything", "nothing", "a union", "null",  "boolean",
    "integer",  "number",  "string",  "array", "object",
};

bool node_says(const schema_node *n, const char *keyword, const char *text) {
    const json *said = node_keyword(n, keyword);
    return said && said->kind == JSON_STRING && slice_equal(said->text, slice_of(text));
}

const node_member *node_find_member(const schema_node *n, slice name) {
    for (size_t i = 0; i < n->member_count; i++)
        if (slice_equal(name, slice_of(n->members[i].name))) return &n->members[i];
    return NULL;
}

const schema_node *node_entry_values(const schema_node *n) {
    if (n->kind != NODE_ARRAY || !node_says(n, "connect.type", "map")) return NULL;
    const node_member *values = node_find_member(node_essence(n->rest), slice_of("value"));
    return values ? values->node : NULL;
}

/* Containers are equal only if they are spelled alike. */
static bool are_equal(const json *a, const json *b) {
    if (a->kind != b->kind) return false;
    if (a->kind == JSON_STRING) return slice_equal(a->text, b->text);
    double x, y;
    return slice_equal(a->source, b->source) ||
           (a->kind == JSON_NUMBER && parse_double(a->text, &x) && parse_double(b->text, &y) &&
            x == y);
}

bool node_lists(const schema_node *n, const json *v) {
    const json *only = node_keyword(n, "const"), *list = node_keyword(n, "enum");
    if (only) return are_equal(only, v);
    for (const json *item = list ? list->first : NULL; item; item = item->next)
        if (are_equal(item, v)) return true;
    return !list;
}

static bool is_of_kind(const json *v, node_kind kind) {
    int64_t integer;
    switch (kind) {
    case NODE_ANY: return true;
    case NODE_BOOLEAN: return v->kind == JSON_TRUE || v->kind == JSON_FALSE;
    case NODE_INTEGER: return v->kind == JSON_NUMBER && parse_int64(v->text, &integer);
    case NODE_NUMBER: return v->kind == JSON_NUMBER;
    case NODE_STRING: return v->kind == JSON_STRING;
    case NODE_ARRAY: return v->kind == JSON_ARRAY;
    case NODE_OBJECT: return v->kind == JSON_OBJECT;
    default: return false;
    }
}

/* Does not look inside a container. */
static bool allows(const schema_node *n, const json *v) {
    if (v->kind == JSON_NULL) return n->is_nullable;
    if (n->kind != NODE_UNION) return is_of_kind(v, n->kind) && node_lists(n, v);
    for (size_t i = 0; i < n->member_count; i++)
        if (allows(n->members[i].node, v)) return true;
    return false;
}

/* 0 if the branch does not allow the value or its children. An object scores more for each of its
 * members that the branch declares. */
static size_t score(const schema_node *branch, const json *v) {
    if (!allows(branch, v)) return 0;
    if (branch->kind == NODE_ANY) return 1;
    for (size_t i = 0; i < branch->member_count; i++)
        if (branch->members[i].is_required && !json_member(v, slice_of(branch->members[i].name)))
            return 0;
    size_t points = 1;
    for (const json *child = v->first; child; child = child->next) {
        const node_member *declared = node_find_member(branch, child->name);
        if (!allows(declared ? declared->node : branch->rest, child)) return 0;
        points += declared != NULL;
    }
    return points;
}

const node_member *node_choose_branch(const schema_node *n, const json *v) {
    const node_member *best = NULL;
    size_t best_points = 0;
    for (size_t i = 0; i < n->member_count; i++) {
        size_t points = score(n->members[i].node, v);
        if (points <= best_points) continue;
        best = &n->members[i];
        best_points = points;
    }
    return best;
}
