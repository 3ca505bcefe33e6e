/* bind_expr.c - Binds an expression from the leaves up, and types the simple kinds. */
#include "base/text.h"
#include "data/cast.h"
#include "plan/binder.h"

oriel_status bind_new(binder *b, ast_kind kind, size_t operand_count, expr **out) {
    TRY(ALLOCATE(b->arena, *out, 1, b->err));
    **out = (expr){.kind = kind, .operand_count = operand_count, .site = b->plan->site_count++};
    return ALLOCATE(b->arena, (*out)->operands, operand_count, b->err);
}

oriel_status bind_column_at(binder *b, size_t index, const sql_type *type, expr **out) {
    TRY(bind_new(b, AST_COLUMN, 0, out));
    (*out)->index = index;
    (*out)->type = type;
    return ORIEL_OK;
}

oriel_status bind_copy(binder *b, const expr *original, expr **out) {
    TRY(bind_new(b, original->kind, original->operand_count, out));
    expr **operands = (*out)->operands;
    for (size_t i = 0; i < original->operand_count; i++) operands[i] = original->operands[i];
    **out = *original;
    (*out)->operands = operands;
    return ORIEL_OK;
}

oriel_status bind_replace_by_column(binder *b, expr **e, size_t index) {
    const ast_expr *syntax = (*e)->syntax;
    TRY(bind_column_at(b, index, (*e)->type, e));
    (*e)->syntax = syntax;
    return ORIEL_OK;
}

oriel_status bind_field_at(binder *b, expr *structure, size_t index, expr **out) {
    TRY(bind_new(b, AST_FIELD, 1, out));
    (*out)->operands[0] = structure;
    (*out)->index = index;
    (*out)->type = structure->type->fields[index].type;
    return ORIEL_OK;
}

oriel_status bind_convert(binder *b, expr **e, const sql_type *type) {
    expr *from = *e;
    if (type_equal(from->type, type)) return ORIEL_OK;
    if (from->kind == AST_LITERAL) {
        value converted = cast_value(b->arena, from->literal, from->type, type);
        if (!value_is_error(converted)) {
            from->literal = converted;
            from->type = type;
            return ORIEL_OK;
        }
    }
    TRY(bind_new(b, AST_CAST, 1, e));
    (*e)->operands[0] = from;
    (*e)->type = type;
    (*e)->syntax = from->syntax;
    return ORIEL_OK;
}

oriel_status bind_warn(binder *b, sql_pos at, const char *message) {
    plan *p = b->plan;
    if (!message) return fail_nomem(b->err);
    for (size_t i = 0; i < p->warning_count; i++)
        if (strcmp(p->warnings[i].message, message) == 0) return ORIEL_OK;
    return APPEND(b->arena, p->warnings, p->warning_count, ((plan_warning){message, at}), b->err);
}

const char *bind_describe(binder *b, const expr *e) {
    slice text = slice_of(e->syntax ? ast_text(b->arena, e->syntax) : "a value");
    slice shown = text_excerpt(text);
    const char *described =
        arena_printf(b->arena, "%.*s%s (%s)", SLICE_ARGS(shown),
                     shown.size < text.size ? "..." : "", type_name(b->arena, e->type));
    return described ? described : "a value";
}

static oriel_status bind_name(binder *b, expr *e) {
    for (size_t i = 0; !e->syntax->qualifier && i < b->parameter_count; i++) {
        if (strcmp(b->parameters[i].name, e->syntax->name) != 0) continue;
        e->is_parameter = true;
        e->index = i;
        e->type = b->parameters[i].type;
        return ORIEL_OK;
    }
    scope_column column;
    TRY(scope_resolve(&b->scope, e->syntax, &column, b->err));
    e->index = column.index;
    e->type = column.type;
    return ORIEL_OK;
}

static oriel_status require_kind(binder *b, const expr *e, type_kind kind, const char *user) {
    if (e->type->kind == kind) return ORIEL_OK;
    return fail_sql(b->err, expr_pos(e), "%s needs a %s, not %s", user, kind_name(kind),
                    bind_describe(b, e));
}

/* An operator that gives a BOOLEAN from operands of one kind. */
static oriel_status bind_test(binder *b, expr *e, type_kind operand_kind, const char *name) {
    for (size_t i = 0; i < e->operand_count; i++)
        TRY(require_kind(b, e->operands[i], operand_kind, name));
    e->type = type_of(TYPE_BOOLEAN);
    return ORIEL_OK;
}

static oriel_status bind_case(binder *b, expr *e) {
    const expr *first = NULL;
    for (size_t i = 0; i < e->operand_count; i++) {
        const expr *part = e->operands[i];
        if (i % 2 == 0 && i + 1 < e->operand_count)
            TRY(require_kind(b, part, TYPE_BOOLEAN, "WHEN"));
        else if (part->type->kind == TYPE_NULL)
            continue;
        else if (!first)
            first = part;
        else if (!type_equal(first->type, part->type))
            return fail_sql(b->err, expr_pos(part),
                            "the branches of a CASE must have one type, but there are %s and %s; "
                            "CAST one of them",
                            bind_describe(b, first), bind_describe(b, part));
    }
    if (!first) return fail_sql(b->err, e->syntax->pos, "every branch of this CASE is NULL");
    e->type = first->type;
    return ORIEL_OK;
}

static oriel_status bind_cast(binder *b, expr *e) {
    e->type = e->syntax->type;
    bind_catch(b, e);
    if (cast_is_allowed(e->operands[0]->type, e->type)) return ORIEL_OK;
    return fail_sql(b->err, e->syntax->pos, "cannot cast %s to %s",
                    bind_describe(b, e->operands[0]), type_name(b->arena, e->type));
}

static oriel_status bind_subscript(binder *b, expr *e) {
    const sql_type *collection = e->operands[0]->type, *index = e->operands[1]->type;
    if (collection->kind != TYPE_ARRAY && collection->kind != TYPE_MAP)
        return fail_sql(b->err, e->syntax->pos, "[] needs an ARRAY or a MAP, not %s",
                        bind_describe(b, e->operands[0]));
    e->type = collection->item;
    const sql_type *wanted = collection->key ? collection->key : type_of(TYPE_BIGINT);
    if (index->kind == TYPE_NULL || type_equal(index, wanted) || cast_is_implicit(index, wanted))
        return bind_convert(b, &e->operands[1], wanted);
    return fail_sql(b->err, expr_pos(e->operands[1]), "%s cannot be indexed by %s",
                    bind_describe(b, e->operands[0]), bind_describe(b, e->operands[1]));
}

static oriel_status bind_field(binder *b, expr *e) {
    TRY(require_kind(b, e->operands[0], TYPE_STRUCT, "->"));
    const sql_type *structure = e->operands[0]->type;
    int index = type_find_field(structure, e->syntax->name);
    if (index >= 0) {
        e->index = (size_t)index;
        e->type = structure->fields[index].type;
        return ORIEL_OK;
    }
    suggestion nearest = {.wanted = e->syntax->name};
    for (size_t i = 0; i < structure->field_count; i++)
        suggestion_offer(&nearest, structure->fields[i].name);
    error_set(b->err, e->syntax->pos, "there is no field %s in %s", e->syntax->name,
              ast_text(b->arena, e->syntax->operands[0]));
    suggestion_append(&nearest, b->err);
    return ORIEL_INVALID_SQL;
}

static oriel_status bind_struct(binder *b, expr *e) {
    field *fields;
    TRY(ALLOCATE(b->arena, fields, e->operand_count, b->err));
    for (size_t i = 0; i < e->operand_count; i++) {
        fields[i] = (field){e->syntax->names[i], e->operands[i]->type};
        if (fields[i].type->kind == TYPE_NULL)
            return fail_sql(b->err, expr_pos(e->operands[i]),
                            "field %s has no type: write CAST(NULL AS type)", fields[i].name);
        bind_catch(b, e->operands[i]);
    }
    return bind_set_type(b, &e->type, type_struct(b->arena, fields, e->operand_count));
}

static oriel_status bind_node(binder *b, expr *e) {
    switch (e->kind) {
    case AST_COLUMN: return bind_name(b, e);
    case AST_NEGATE: return bind_negation(b, e);
    case AST_ADD:
    case AST_SUBTRACT:
    case AST_MULTIPLY:
    case AST_DIVIDE:
    case AST_REMAINDER: return bind_arithmetic(b, e);
    case AST_IS_NULL: return bind_set_type(b, &e->type, type_of(TYPE_BOOLEAN));
    case AST_IN: return bind_in(b, e);
    case AST_LIKE: return bind_test(b, e, TYPE_STRING, "LIKE");
    case AST_NOT: return bind_test(b, e, TYPE_BOOLEAN, "NOT");
    case AST_AND: return bind_test(b, e, TYPE_BOOLEAN, "AND");
    case AST_OR: return bind_test(b, e, TYPE_BOOLEAN, "OR");
    case AST_CASE: return bind_case(b, e);
    case AST_CAST: return bind_cast(b, e);
    case AST_SUBSCRIPT: return bind_subscript(b, e);
    case AST_FIELD: return bind_field(b, e);
    case AST_ARRAY: return bind_array(b, e);
    case AST_MAP: return bind_map(b, e);
    case AST_STRUCT: return bind_struct(b, e);
    default: return bind_comparison(b, e);
    }
}

oriel_status bind_expr(binder *b, const ast_expr *syntax, expr **out) {
    TRY(bind_new(b, syntax->kind, syntax->operand_count, out));
    expr *e = *out;
    e->syntax = syntax;
    if (e->kind == AST_CALL) return bind_call(b, e);
    if (e->kind == AST_LITERAL || e->kind == AST_UNIT) {
        e->literal = syntax->literal;
        e->type = e->kind == AST_UNIT ? type_of(TYPE_BIGINT) : syntax->type;
        return ORIEL_OK;
    }
    for (size_t i = 0; i < e->operand_count; i++)
        TRY(bind_expr(b, syntax->operands[i], &e->operands[i]));
    return bind_node(b, e);
}

oriel_status bind_clause(binder *b, clause where, const ast_expr *syntax, expr **out) {
    b->clause = where;
    TRY(bind_expr(b, syntax, out));
    (*out)->catches = true;
    return ORIEL_OK;
}

oriel_status bind_predicate(binder *b, clause where, const ast_expr *syntax, expr **out) {
    where.is_predicate = true;
    TRY(bind_clause(b, where, syntax, out));
    return require_kind(b, *out, TYPE_BOOLEAN, where.name);
}
