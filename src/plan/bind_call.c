/* bind_call.c - Binds a call of a scalar, aggregate or table function, and its lambdas. */
#include "func/registry.h"
#include "plan/binder.h"

typedef struct call_site {
    binder *binder;
    expr *call;
} call_site;

static oriel_status push_parameter(binder *b, const ast_expr *lambda, field parameter) {
    bool is_taken = scope_count_name(&b->scope, parameter.name) > 0;
    for (size_t i = 0; i < b->parameter_count; i++)
        is_taken |= strcmp(b->parameters[i].name, parameter.name) == 0;
    if (is_taken)
        return fail_sql(b->err, lambda->pos,
                        "lambda parameter %s has the name of a column or of another parameter",
                        parameter.name);
    if (b->parameter_count == EXPR_MAX_PARAMETERS)
        return fail_sql(b->err, lambda->pos, "nested lambdas may have at most %d parameters in all",
                        EXPR_MAX_PARAMETERS);
    b->parameters[b->parameter_count++] = parameter;
    return ORIEL_OK;
}

static oriel_status bind_lambda(binder *b, const ast_expr *syntax, const sql_type *const *types,
                                expr **out) {
    TRY(bind_new(b, AST_LAMBDA, 1, out));
    expr *lambda = *out;
    lambda->syntax = syntax;
    lambda->index = b->parameter_count;
    for (size_t i = 0; i < syntax->name_count; i++)
        TRY(push_parameter(b, syntax, (field){syntax->names[i], types[i]}));
    TRY(bind_expr(b, syntax->operands[0], &lambda->operands[0]));
    lambda->type = lambda->operands[0]->type;
    return ORIEL_OK;
}

static oriel_status check_lambda(void *context, size_t index, const sql_type *const *parameters,
                                 const sql_type **result, UNUSED oriel_error *err) {
    call_site *site = context;
    binder *b = site->binder;
    expr **lambda = &site->call->operands[index];
    size_t outer_count = b->parameter_count;
    oriel_status status = bind_lambda(b, site->call->syntax->operands[index], parameters, lambda);
    b->parameter_count = outer_count;
    if (status == ORIEL_OK) *result = (*lambda)->type;
    return status;
}

static oriel_status bind_argument(binder *b, expr *call, size_t index, fn_argument *out) {
    const ast_expr *syntax = call->syntax->operands[index];
    if (syntax->kind == AST_LAMBDA) {
        out->parameter_count = syntax->name_count;
        return ORIEL_OK;
    }
    TRY(bind_expr(b, syntax, &call->operands[index]));
    expr *operand = call->operands[index];
    if (operand->kind == AST_CALL || operand->kind == AST_FIELD) bind_catch(b, operand);
    out->type = operand->type;
    out->is_distinct = index == 0 && call->syntax->is_distinct;
    out->is_unit = operand->kind == AST_UNIT;
    if (operand->kind == AST_LITERAL || out->is_unit) out->literal = &operand->literal;
    return ORIEL_OK;
}

static oriel_status check_place(binder *b, const ast_expr *call, fn_kind kind) {
    bool is_allowed = kind == FN_KIND_SCALAR ||
                      (kind == FN_KIND_AGGREGATE && b->clause.takes_aggregates) ||
                      (kind == FN_KIND_TABLE && b->clause.takes_table_functions);
    if (is_allowed && (kind == FN_KIND_SCALAR || b->parameter_count == 0)) return ORIEL_OK;
    return fail_sql(b->err, call->pos, "%s is %s function, which cannot stand in %s", call->name,
                    kind == FN_KIND_TABLE ? "a table" : "an aggregate",
                    is_allowed ? "a lambda" : b->clause.name);
}

static oriel_status resolve(binder *b, expr *e, fn_binding *binding) {
    fn_argument *args;
    TRY(ALLOCATE(b->arena, args, e->operand_count, b->err));
    for (size_t i = 0; i < e->operand_count; i++) TRY(bind_argument(b, e, i, &args[i]));
    call_site site = {b, e};
    fn_lambda_checker lambdas = {check_lambda, &site};
    TRY(fn_resolve(b->catalog->functions, e->syntax->name, args, e->operand_count, lambdas,
                   b->arena, binding, b->err));
    for (size_t i = 0; i < e->operand_count; i++) {
        expr *operand = e->operands[i];
        bool is_lambda = operand->kind == AST_LAMBDA;
        TRY(bind_convert(b, is_lambda ? operand->operands : &e->operands[i],
                         binding->args[i].type));
        if (binding->def->aggregate) e->operands[i]->catches = true;
    }
    return ORIEL_OK;
}

oriel_status bind_call(binder *b, expr *e) {
    const ast_expr *syntax = e->syntax;
    fn_additions added = b->catalog->functions;
    TRY(error_locate(fn_check_exists(added, syntax->name, b->arena, b->err), b->err, syntax->pos));
    fn_kind kind = fn_kind_of(added, syntax->name);
    TRY(check_place(b, syntax, kind));

    fn_binding *binding;
    TRY(ALLOCATE(b->arena, binding, 1, b->err));
    clause outer = b->clause;
    if (kind == FN_KIND_AGGREGATE) b->clause = (clause){.name = "another aggregate"};
    if (kind == FN_KIND_TABLE) b->clause = (clause){.name = "a table function"};
    oriel_status status = resolve(b, e, binding);
    b->clause = outer;
    TRY(error_locate(status, b->err, syntax->pos));

    binding->limit = settings_function_limit(&b->catalog->settings, syntax->name);
    binding->in_panes = b->in_panes;
    binding->must_merge = b->must_merge;
    e->call = binding;
    e->type = binding->result;
    return binding->def->warning ? bind_warn(b, syntax->pos, binding->def->warning) : ORIEL_OK;
}
