/* schema_binding.h - Pairs a SQL type with a schema's node, at every depth. It follows the type, so
 * it is finite even where the schema holds itself. Binding never refuses: what a pair that does not
 * fit means is for the reader or the writer to say. */
#pragma once

#include "format/json_schema/schema_node.h"

typedef enum pairing {
    PAIRED_NOT_AT_ALL, /* The object has no such property. */
    PAIRED_BADLY,
    PAIRED_AS_JSON,    /* By the JSON format's own rules, with no parts. */
    PAIRED_AS_NARROW,  /* An integer that may be too large for the type. */
    PAIRED_AS_ARRAY,   /* This and the next two have one part, for the items or the values. */
    PAIRED_AS_MAP,     /* An object. */
    PAIRED_AS_ENTRIES, /* A MAP that is an array of {"key", "value"}. */
    PAIRED_AS_OBJECT,  /* This and the next have a part for each field of a STRUCT. */
    PAIRED_AS_UNION,
} pairing;

typedef struct node_binding {
    pairing pairing;
    const char *name; /* Of a column or a field. */
    const sql_type *type;
    const node_member *member; /* The property or branch that it is, if any. */
    const schema_node *node;   /* Its essence. */
    bool is_nullable;
    struct node_binding *parts;
    size_t part_count;
    const char *part_noun; /* For messages: "column" or "field". */
    bool is_plain;         /* The JSON format would read it just the same, parts and all. */
} node_binding;

/* Binds a whole payload: a STRUCT of the columns, or the bare one. The result lives in `a`, and
 * borrows the schema and the shape. */
oriel_status json_schema_bind(const json_schema *s, const payload_shape *shape, arena *a,
                              node_binding *out, oriel_error *err);
/* Says why the pair is PAIRED_BADLY. */
const char *json_schema_explain_misfit(const node_binding *b, arena *a);

/* Like the functions of a schema_language. */
oriel_status json_schema_new_reader(const parsed_schema *writer, const payload_shape *shape,
                                    const bool *wanted, cpu_features cpu, arena *a,
                                    payload_reader **out, oriel_error *err);
oriel_status json_schema_new_writer(const parsed_schema *s, const payload_shape *shape,
                                    const schema_options *options, arena *a, payload_writer **out,
                                    oriel_error *err);
