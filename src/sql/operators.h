/* operators.h - How infix operators are spelt and how tightly they bind. Parsing and printing read
 * the same table, so what is printed parses back to the same tree. */
#pragma once

#include "sql/ast.h"

/* Loosest first. */
typedef enum precedence {
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_TEST,
    PRECEDENCE_CONCAT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_SIGN,
    PRECEDENCE_ATOM,
} precedence;

typedef struct infix_operator {
    const char *text;
    ast_kind kind;
    precedence precedence;
    const char *function; /* What an AST_CALL calls. */
} infix_operator;

/* Each returns NULL if there is no such operator. */
const infix_operator *operator_spelt(slice text);
const infix_operator *operator_of(ast_kind kind);
