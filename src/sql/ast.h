/* ast.h - The syntax tree of one statement. It lives in an arena and points to nothing outside,
 * except to named types. Names that were not quoted are in upper case. */
#pragma once

#include "data/schema.h"
#include "data/value.h"

typedef enum ast_kind {
    AST_LITERAL, /* `literal` of `type`; a bare NULL has TYPE_NULL. */
    AST_COLUMN,  /* [`qualifier`.]`name`; also a lambda's parameter. */
    AST_UNIT,    /* A bare unit, as a first argument: `literal` is its length in ms, a BIGINT. */
    AST_NEGATE,  /* Unary plus leaves no node, and a minus before a number is the literal's. */
    AST_ADD,
    AST_SUBTRACT,
    AST_MULTIPLY,
    AST_DIVIDE,
    AST_REMAINDER,
    AST_EQUAL,
    AST_NOT_EQUAL,
    AST_LESS,
    AST_LESS_OR_EQUAL,
    AST_GREATER,
    AST_GREATER_OR_EQUAL,
    AST_IS_DISTINCT, /* The negated forms of this and the next four are AST_NOT around them. */
    AST_IS_NULL,
    AST_BETWEEN, /* Operands: value, low, high. */
    AST_IN,      /* Operands: value, then the list. */
    AST_LIKE,    /* Operands: text, pattern, and perhaps the escape, a one-character literal. */
    AST_NOT,
    AST_AND, /* Two or more operands: a chain is one node, so its length is not depth. */
    AST_OR,
    AST_CASE,      /* Operands: when, then, when, then, ... and else if the count is odd. */
    AST_CAST,      /* To `type`. */
    AST_SUBSCRIPT, /* Operands: collection, index. */
    AST_FIELD,     /* operand->`name` */
    AST_ARRAY,
    AST_MAP,    /* Operands: key, value, key, value, ... */
    AST_STRUCT, /* `names` has one name for each operand. */
    AST_CALL,   /* `name`, always in upper case. f(*) has no operands, and a || b is CONCAT. */
    AST_LAMBDA, /* `names` are the parameters; the operand is the body. */
} ast_kind;

typedef struct ast_expr {
    ast_kind kind;
    sql_pos pos; /* Of its operator if it has one, else of its first token. */
    struct ast_expr **operands;
    size_t operand_count;
    const char *qualifier, *name;
    const char **names;
    size_t name_count;
    const sql_type *type;
    value literal;
    bool is_double_quoted; /* Of a column, which may then have been meant as a string. */
    bool is_distinct;      /* Of a call: COUNT(DISTINCT x). */
    int height;            /* The longest path down to a leaf; below SQL_MAX_DEPTH. */
} ast_expr;

/* A name with its place. `text` is NULL where an optional one was left out. */
typedef struct ast_name {
    const char *text;
    sql_pos pos;
} ast_name;

/* A length of time. Only a window's OFFSET can be negative. */
typedef struct ast_span {
    bool is_given;
    bool is_in_weeks;
    int64_t months; /* If it is in MONTHS or YEARS. */
    int64_t ms;     /* Of months, as if each had 31 days. */
    sql_pos pos;
} ast_span;

typedef enum ast_item_kind {
    ITEM_EXPR,   /* expr [AS alias] */
    ITEM_STAR,   /* [qualifier.]* */
    ITEM_FIELDS, /* expr->* */
} ast_item_kind;

typedef struct ast_item {
    ast_item_kind kind;
    sql_pos pos;
    ast_expr *expr;
    const char *qualifier;
    ast_name alias;
} ast_item;

typedef struct ast_source {
    ast_name name, alias;
} ast_source;

typedef enum join_kind { JOIN_INNER, JOIN_LEFT, JOIN_RIGHT, JOIN_FULL } join_kind;

typedef struct ast_join {
    join_kind kind;
    sql_pos pos;
    ast_source source;
    ast_span before, after, grace; /* WITHIN n sets both `before` and `after`. */
    ast_expr *on;
} ast_join;

typedef struct ast_window {
    window_kind kind;
    sql_pos pos;
    ast_span size; /* For sessions, the gap. */
    ast_span advance, offset, retention, grace;
    ast_name zone;
} ast_window;

/* The expressions of GROUP BY, PARTITION BY or DEDUPLICATE BY. The parser refuses an empty list. */
typedef struct ast_keys {
    ast_expr **exprs;
    size_t count;
    sql_pos pos;
} ast_keys;

typedef struct ast_order {
    ast_expr *expr;
    bool is_descending;
} ast_order;

/* ORDER BY with LIMIT n PER WINDOW. The parser refuses either without the other. */
typedef struct ast_top {
    ast_order *orders;
    size_t order_count;
    sql_pos pos;
    int64_t count;
} ast_top;

typedef enum emit_kind { EMIT_UNSTATED, EMIT_CHANGES, EMIT_FINAL } emit_kind;

typedef struct ast_query {
    sql_pos pos;
    ast_item *items;
    size_t item_count;
    ast_source from;
    ast_join *joins;
    size_t join_count;
    ast_keys deduplicate_by;
    ast_span deduplicate_within;
    ast_window window;
    ast_expr *where, *having;
    ast_keys group_by, partition_by;
    ast_top top;
    emit_kind emit;
    sql_pos emit_pos;
    ast_span every, fill; /* EMIT CHANGES EVERY, and EMIT FINAL FILL EMPTY FOR. */
    int64_t limit;        /* -1 if there is none. */
} ast_query;

/* One entry of WITH. The parser refuses a name that comes twice. */
typedef struct ast_property {
    ast_name name;   /* In upper case. */
    ast_expr *value; /* A literal. */
} ast_property;

typedef struct ast_column {
    column_def def;
    sql_pos pos;
    bool is_primary; /* PRIMARY KEY rather than KEY. */
} ast_column;

typedef enum statement_kind {
    STATEMENT_SELECT,        /* query */
    STATEMENT_CREATE,        /* name, columns, properties */
    STATEMENT_CREATE_AS,     /* name, properties, query */
    STATEMENT_INSERT_SELECT, /* name, properties, query */
    STATEMENT_INSERT_VALUES, /* name, targets, values */
    STATEMENT_DROP,          /* name, deletes_topic */
    STATEMENT_ALTER,         /* name, columns */
    STATEMENT_CREATE_TYPE,   /* name, type */
    STATEMENT_DROP_TYPE,     /* name */
    STATEMENT_SET,           /* name, text; UNSET has no text. */
    STATEMENT_DEFINE,        /* name, text; UNDEFINE has no text. */
    STATEMENT_TERMINATE,     /* name, which is absent for ALL; so for the next two. */
    STATEMENT_PAUSE,
    STATEMENT_RESUME,
    STATEMENT_SHOW,              /* subject; DESCRIBE STREAMS and TABLES are this, extended. */
    STATEMENT_DESCRIBE,          /* name */
    STATEMENT_DESCRIBE_FUNCTION, /* name */
    STATEMENT_EXPLAIN,           /* explained, or else name: a query's id. */
    STATEMENT_PRINT,             /* name: a topic, in the case written; print */
    STATEMENT_RUN_SCRIPT,        /* text */
    STATEMENT_ASSERT_TOPIC,      /* name, properties, span; has_condition for NOT EXISTS. */
    STATEMENT_ASSERT_SCHEMA,     /* name (the subject) or schema_id or both; the rest likewise. */
    STATEMENT_ASSERT_SOURCE,     /* name, columns, properties */
    STATEMENT_ASSERT_VALUES,     /* name, targets, values */
    STATEMENT_ASSERT_TOMBSTONE,  /* name, targets, values */
    STATEMENT_ADVANCE_CLOCK,     /* span */
} statement_kind;

typedef enum show_subject {
    SHOW_STREAMS,
    SHOW_TABLES,
    SHOW_QUERIES,
    SHOW_TOPICS,
    SHOW_PROPERTIES,
    SHOW_FUNCTIONS,
    SHOW_TYPES,
    SHOW_VARIABLES,
} show_subject;

typedef struct ast_print {
    bool is_from_beginning;
    int64_t interval; /* Every so many records; at least 1. */
    int64_t limit;    /* -1 if there is none. */
} ast_print;

typedef struct statement {
    statement_kind kind;
    sql_pos pos;
    const char *sql; /* As written, up to and including the semicolon. */
    ast_name name;
    bool is_table;      /* TABLE rather than STREAM. */
    bool is_read_only;  /* CREATE SOURCE */
    bool may_replace;   /* OR REPLACE */
    bool has_condition; /* IF EXISTS or IF NOT EXISTS */
    bool deletes_topic;
    bool is_extended;
    bool shows_all; /* SHOW ALL TOPICS */
    ast_column *columns;
    size_t column_count;
    ast_property *properties;
    size_t property_count;
    ast_name *targets;
    size_t target_count;
    ast_expr **values;
    size_t value_count;
    ast_query *query;
    const sql_type *type;
    const char *text;
    show_subject subject;
    ast_print print;
    ast_span span;
    int64_t schema_id; /* 0 if none is given. */
    struct statement *explained;
} statement;

/* Appends an expression as SQL, for messages and EXPLAIN. */
void ast_append(buffer *out, const ast_expr *expr);
/* The same as text in `a`. Never NULL. */
const char *ast_text(arena *a, const ast_expr *expr);
/* The place of an expression's first token. */
sql_pos ast_start(const ast_expr *expr);
