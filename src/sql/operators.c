/* operators.c - The table of infix operators. Of two spellings, the first is printed. */
#include "sql/operators.h"

#include "base/text.h"

static const infix_operator operators[] = {
    {"OR", AST_OR, PRECEDENCE_OR, NULL},
    {"AND", AST_AND, PRECEDENCE_AND, NULL},
    {"=", AST_EQUAL, PRECEDENCE_TEST, NULL},
    {"<>", AST_NOT_EQUAL, PRECEDENCE_TEST, NULL},
    {"!=", AST_NOT_EQUAL, PRECEDENCE_TEST, NULL},
    {"<", AST_LESS, PRECEDENCE_TEST, NULL},
    {"<=", AST_LESS_OR_EQUAL, PRECEDENCE_TEST, NULL},
    {">", AST_GREATER, PRECEDENCE_TEST, NULL},
    {">=", AST_GREATER_OR_EQUAL, PRECEDENCE_TEST, NULL},
    {"IS DISTINCT FROM", AST_IS_DISTINCT, PRECEDENCE_TEST, NULL},
    {"||", AST_CALL, PRECEDENCE_CONCAT, "CONCAT"},
    {"+", AST_ADD, PRECEDENCE_SUM, NULL},
    {"-", AST_SUBTRACT, PRECEDENCE_SUM, NULL},
    {"*", AST_MULTIPLY, PRECEDENCE_PRODUCT, NULL},
    {"/", AST_DIVIDE, PRECEDENCE_PRODUCT, NULL},
    {"%", AST_REMAINDER, PRECEDENCE_PRODUCT, NULL},
};

const infix_operator *operator_spelt(slice text) {
    for (size_t i = 0; i < LENGTH(operators); i++)
        if (text_is(text, operators[i].text)) return &operators[i];
    return NULL;
}

const infix_operator *operator_of(ast_kind kind) {
    for (size_t i = 0; i < LENGTH(operators); i++)
        if (operators[i].kind == kind && !operators[i].function) return &operators[i];
    return NULL;
}
