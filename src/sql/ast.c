/* ast.c - Prints an expression as SQL that parses back to the same tree, with no more quotes and
 * parentheses than that takes. */
#include "sql/ast.h"

#include "base/number.h"
#include "base/text.h"
#include "data/decimal.h"
#include "sql/keywords.h"
#include "sql/operators.h"
#include "sql/quoting.h"

static void append_double_literal(buffer *out, double real) {
    char digits[NUMBER_TEXT_BYTES];
    slice text = slice_between(digits, write_double(digits, real));
    buffer_append(out, text);
    if (!memchr(text.data, 'E', text.size)) buffer_append_text(out, "E0");
}

static void append_literal(buffer *out, value literal) {
    switch (literal.kind) {
    case TYPE_NULL: buffer_append_text(out, "NULL"); break;
    case TYPE_BOOLEAN: buffer_append_text(out, literal.integer ? "TRUE" : "FALSE"); break;
    case TYPE_STRING: sql_append_quoted(out, value_slice(literal), '\''); break;
    case TYPE_DOUBLE: append_double_literal(out, literal.real); break;
    case TYPE_DECIMAL:
        decimal_append(out, literal);
        if (literal.scale == 0) buffer_append_char(out, '.');
        break;
    default: append_int64(out, literal.integer); break;
    }
}

static void append_unit(buffer *out, int64_t ms) {
    for (size_t i = 0; i < TIME_UNIT_COUNT; i++)
        if (time_units[i].ms == ms) buffer_append_text(out, time_units[i].plural);
}

static bool counts_rows(const ast_expr *call) {
    return call->operand_count == 0 && strcmp(call->name, "COUNT") == 0;
}

static precedence precedence_of(const ast_expr *expr) {
    const infix_operator *op = operator_of(expr->kind);
    if (op) return op->precedence;
    switch (expr->kind) {
    case AST_NOT: return PRECEDENCE_NOT;
    case AST_IS_NULL:
    case AST_BETWEEN:
    case AST_IN:
    case AST_LIKE: return PRECEDENCE_TEST;
    case AST_NEGATE: return PRECEDENCE_SIGN;
    default: return PRECEDENCE_ATOM;
    }
}

static void append_enclosed(buffer *out, const ast_expr *expr, bool in_parentheses) {
    if (in_parentheses) buffer_append_char(out, '(');
    ast_append(out, expr);
    if (in_parentheses) buffer_append_char(out, ')');
}

/* Appends `prefix`, then `operand`: in parentheses, unless it binds tighter than `level`. */
static void append_operand(buffer *out, const char *prefix, const ast_expr *operand,
                           precedence level) {
    buffer_append_text(out, prefix);
    append_enclosed(out, operand, precedence_of(operand) <= level);
}

static void append_infix(buffer *out, const ast_expr *expr, const infix_operator *op) {
    bool associates_left = op->precedence > PRECEDENCE_TEST;
    append_operand(out, "", expr->operands[0],
                   associates_left ? op->precedence - 1 : op->precedence);
    for (size_t i = 1; i < expr->operand_count; i++) {
        buffer_printf(out, " %s", op->text);
        append_operand(out, " ", expr->operands[i], op->precedence);
    }
}

/* The operands from `first` on, as the items of a list or the entries of a constructor. */
static void append_list(buffer *out, const char *opener, const ast_expr *expr, size_t first,
                        const char *closer) {
    buffer_append_text(out, opener);
    for (size_t i = first; i < expr->operand_count; i++) {
        if (i > first) buffer_append_text(out, expr->kind == AST_MAP && i % 2 ? " := " : ", ");
        if (expr->kind == AST_STRUCT) {
            sql_append_name(out, expr->names[i]);
            buffer_append_text(out, " := ");
        }
        ast_append(out, expr->operands[i]);
    }
    buffer_append_text(out, closer);
}

static void append_test(buffer *out, const ast_expr *expr) {
    append_operand(out, "", expr->operands[0], PRECEDENCE_TEST);
    if (expr->kind == AST_IS_NULL) {
        buffer_append_text(out, " IS NULL");
    } else if (expr->kind == AST_IN) {
        append_list(out, " IN (", expr, 1, ")");
    } else {
        bool is_like = expr->kind == AST_LIKE;
        append_operand(out, is_like ? " LIKE " : " BETWEEN ", expr->operands[1], PRECEDENCE_TEST);
        if (expr->operand_count > 2)
            append_operand(out, is_like ? " ESCAPE " : " AND ", expr->operands[2], PRECEDENCE_TEST);
    }
}

static void append_negation(buffer *out, const ast_expr *operand) {
    buffer_append_char(out, '-');
    /* A literal would take the minus for its own, and two in a row would begin a comment. */
    const ast_expr *first = operand;
    while (first->kind == AST_SUBSCRIPT || first->kind == AST_FIELD) first = first->operands[0];
    append_enclosed(out, operand,
                    first->kind == AST_LITERAL || precedence_of(operand) <= PRECEDENCE_SIGN);
}

static void append_case(buffer *out, const ast_expr *expr) {
    buffer_append_text(out, "CASE");
    for (size_t i = 0; i < expr->operand_count; i++) {
        const char *branch = i + 1 < expr->operand_count ? " WHEN " : " ELSE ";
        buffer_append_text(out, i % 2 ? " THEN " : branch);
        ast_append(out, expr->operands[i]);
    }
    buffer_append_text(out, " END");
}

static void append_lambda(buffer *out, const ast_expr *expr) {
    for (size_t i = 0; i < expr->name_count; i++) {
        buffer_append_text(out, i ? ", " : "(");
        sql_append_name(out, expr->names[i]);
    }
    append_list(out, ") => ", expr, 0, "");
}

static void append_column(buffer *out, const ast_expr *expr) {
    if (expr->qualifier) {
        sql_append_name(out, expr->qualifier);
        buffer_append_char(out, '.');
    }
    sql_append_name(out, expr->name);
}

void ast_append(buffer *out, const ast_expr *expr) {
    switch (expr->kind) {
    case AST_LITERAL: append_literal(out, expr->literal); break;
    case AST_COLUMN: append_column(out, expr); break;
    case AST_UNIT: append_unit(out, expr->literal.integer); break;
    case AST_NEGATE: append_negation(out, expr->operands[0]); break;
    case AST_NOT: append_operand(out, "NOT ", expr->operands[0], PRECEDENCE_AND); break;
    case AST_IS_NULL:
    case AST_BETWEEN:
    case AST_IN:
    case AST_LIKE: append_test(out, expr); break;
    case AST_CASE: append_case(out, expr); break;
    case AST_CAST:
        append_list(out, "CAST(", expr, 0, " AS ");
        type_append(out, expr->type);
        buffer_append_char(out, ')');
        break;
    case AST_SUBSCRIPT:
        append_operand(out, "", expr->operands[0], PRECEDENCE_SIGN);
        append_list(out, "[", expr, 1, "]");
        break;
    case AST_FIELD:
        append_operand(out, "", expr->operands[0], PRECEDENCE_SIGN);
        buffer_append_text(out, "->");
        sql_append_name(out, expr->name);
        break;
    case AST_ARRAY: append_list(out, "ARRAY[", expr, 0, "]"); break;
    case AST_MAP: append_list(out, "MAP(", expr, 0, ")"); break;
    case AST_STRUCT: append_list(out, "STRUCT(", expr, 0, ")"); break;
    case AST_CALL:
        sql_append_name(out, expr->name);
        append_list(out, expr->is_distinct ? "(DISTINCT " : "(", expr, 0,
                    counts_rows(expr) ? "*)" : ")");
        break;
    case AST_LAMBDA: append_lambda(out, expr); break;
    default: append_infix(out, expr, operator_of(expr->kind)); break;
    }
}

const char *ast_text(arena *a, const ast_expr *expr) {
    buffer text = buffer_in(a);
    ast_append(&text, expr);
    return buffer_text(&text);
}

static bool is_before(sql_pos a, sql_pos b) {
    return a.line < b.line || (a.line == b.line && a.column < b.column);
}

sql_pos ast_start(const ast_expr *expr) {
    sql_pos start = expr->pos;
    while (expr->operand_count) {
        expr = expr->operands[0];
        if (is_before(expr->pos, start)) start = expr->pos;
    }
    return start;
}
