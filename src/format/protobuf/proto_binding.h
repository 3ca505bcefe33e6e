/* proto_binding.h - Pairs SQL columns with a message's fields, by name and at every depth. That is
 * the program which a reader or a writer then runs.
 *
 * It follows the columns' types, so it is finite even where the message holds itself. Binding never
 * refuses: what a pair that does not fit means is for the reader or the writer to say. */
#pragma once

#include "format/protobuf/proto_mapping.h"

typedef enum binding_form {
    BOUND_TO_NOTHING, /* The message has no field of that name. */
    BOUND_TO_SINGLE,
    BOUND_TO_REPEATED, /* An ARRAY, or a MAP whose items are entries. */
    BOUND_TO_ONEOF,
} binding_form;

/* What one occurrence of a field is in SQL. All but the first two have parts. */
typedef enum item_form {
    ITEM_MISFIT,
    ITEM_SCALAR,
    ITEM_STRUCT, /* Also an entry, with a key and a value. */
    ITEM_WRAPPED,
    ITEM_LOGICAL,
} item_form;

typedef struct message_binding message_binding;

/* Of a column, or of a field of a STRUCT. */
typedef struct field_binding {
    const char *name;
    const sql_type *type;
    size_t index; /* Among the columns, or the STRUCT's fields. */
    binding_form form;
    const proto_field *source; /* Of a oneof, its first. */
    item_form item;
    const sql_type *item_type;
    const proto_logical *logical;
    message_binding *parts; /* Also of a oneof: they are then fields of the same message. */
    uint32_t slot;          /* For the reader. */
} field_binding;

struct message_binding {
    const proto_message *message;
    field_binding *fields; /* In the order of their numbers. */
    size_t field_count;
    struct field_finder *finder; /* For the reader. */
};

/* The result lives in `a`, and borrows the schema and the columns. */
oriel_status proto_bind(const proto_message *m, const field *columns, size_t count, arena *a,
                        message_binding **out, oriel_error *err);

/* The SQL kind of an item that is ITEM_SCALAR or ITEM_LOGICAL, before it is converted. */
static inline type_kind binding_own_kind(const field_binding *b) {
    return b->logical ? b->logical->kind : proto_types[b->source->type].kind;
}

/* Whether it is a scalar that any occurrence, or none, can be read as. */
static inline bool binding_cannot_fail(const field_binding *b) {
    return b->form == BOUND_TO_SINGLE && b->item == ITEM_SCALAR &&
           b->source->label != LABEL_REQUIRED && b->type->kind != TYPE_TIME;
}

/* Says why the pair is ITEM_MISFIT. */
const char *binding_explain_misfit(const field_binding *b, arena *a);
