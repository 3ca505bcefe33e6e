/* schema_node.h - A JSON Schema in memory: a graph with a node for each subschema. A $ref is just
 * an edge, so the graph may have cycles. Everything lives in an arena. */
#pragma once

#include "format/schema_language.h"

enum {
    NODE_MAX_COUNT = 20000, /* In a schema, and in the type that it unfolds into. */
    NODE_MAX_DEPTH = 100,   /* Of any walk that data or a column's type does not bound. */
};

/* In the order of their names in node_kind_names. */
typedef enum node_kind {
    NODE_ANY,     /* The schemas `true` and {}. */
    NODE_NOTHING, /* The schema `false`. */
    NODE_UNION,   /* oneOf, anyOf, or a list of types. */
    NODE_NULL,
    NODE_BOOLEAN,
    NODE_INTEGER,
    NODE_NUMBER,
    NODE_STRING,
    NODE_ARRAY,
    NODE_OBJECT,
    NODE_KIND_COUNT,
} node_kind;

extern const char *const node_kind_names[NODE_KIND_COUNT];

typedef struct schema_node schema_node;

/* An object's property, or a union's branch. */
typedef struct node_member {
    const char *name;
    const schema_node *node;
    const json *fallback; /* Its default, unless that is null. */
    bool is_required;
    int64_t rank; /* Members are in this order. */
} node_member;

struct schema_node {
    node_kind kind;
    const json *keywords; /* Where its constraints and annotations are. */
    size_t ordinal;
    /* An array's items, or an object's additional properties. Never NULL for those kinds. */
    const schema_node *rest;
    node_member *members; /* No branch is null or another union. */
    size_t member_count;
    bool is_nullable;
    bool is_listed;         /* It has `enum` or `const`. */
    const sql_type *scalar; /* Its SQL type, unless that is nested. */
};

typedef struct json_schema {
    const schema_node *root;
    size_t node_count;
} json_schema;

static inline const json_schema *json_schema_of(const parsed_schema *s) {
    return (const json_schema *)s;
}

/* A schema that is invalid is ORIEL_INVALID_SQL. */
oriel_status json_schema_parse(const schema_text *text, arena *a, json_schema *out,
                               oriel_error *err);
oriel_status json_schema_check_reads(const json_schema *reader, const json_schema *writer,
                                     oriel_error *err);

static inline const json *node_keyword(const schema_node *n, const char *name) {
    return json_member(n->keywords, slice_of(name));
}

/* Whether that keyword is the string `text`. */
bool node_says(const schema_node *n, const char *keyword, const char *text);

/* A union with one branch, which at most adds null to it, stands for that branch. */
static inline const schema_node *node_essence(const schema_node *n) {
    return n->kind == NODE_UNION && n->member_count == 1 ? n->members[0].node : n;
}

/* The member of exactly that name, or NULL. */
const node_member *node_find_member(const schema_node *n, slice name);

/* If the node is an array of {"key", "value"} that stands for a MAP, the schema of the values. */
const schema_node *node_entry_values(const schema_node *n);

/* Whether `enum` and `const` allow the value. */
bool node_lists(const schema_node *n, const json *v);

/* The branch of a union that a value other than null fits best, or NULL. */
const node_member *node_choose_branch(const schema_node *n, const json *v);

/* What Kafka Connect calls its logical types and a union's branches. */
#define CONNECT_TYPE_PREFIX "org.apache.kafka.connect.data."
#define BRANCH_PREFIX "io.confluent.connect.json.OneOf.field."
