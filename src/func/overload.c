/* overload.c - Picks the row that fits a call, as ksqlDB does.
 *
 * Rows are tried without casts and, only if none fits, with implicit ones. Among those that fit, a
 * fixed arity beats a variadic one, then more parameters beat fewer, and then fewer generic ones
 * beat more. A tie is refused: no cast counts as nearer than another. A lambda takes part only by
 * its number of parameters, so that its body is checked once however deeply lambdas nest. */
#include "func/registry.h"

#include "func/type_match.h"

typedef struct call_site {
    fn_additions added;
    const char *name;
    const fn_argument *args;
    size_t arg_count;
    fn_lambda_checker lambdas;
    arena *arena;
    oriel_error *err;
} call_site;

typedef struct candidate {
    const fn_def *def; /* NULL until a row fits. */
    fn_signature signature;
    type_match match;
    size_t generic_count;
    bool is_tied;
} candidate;

static const fn_parameter *parameter_of(const call_site *call, const candidate *c, size_t index) {
    return signature_parameter(&c->signature, index, call->arg_count);
}

static bool is_generic(const fn_signature *signature, const type_pattern *pattern) {
    if (pattern->form == PATTERN_VARIABLE) return !signature->limits[pattern->variable];
    for (size_t i = 0; i < pattern->part_count; i++)
        if (is_generic(signature, &pattern->parts[i])) return true;
    return pattern->form == PATTERN_ANY;
}

static bool argument_fits(type_match *match, const type_pattern *pattern, const fn_argument *arg) {
    if (pattern->form == PATTERN_LAMBDA) return arg->parameter_count + 1 == pattern->part_count;
    if (pattern->form == PATTERN_UNIT) return arg->is_unit;
    return arg->parameter_count == 0 && !arg->is_unit && type_match_fit(match, pattern, arg->type);
}

static bool row_fits(const call_site *call, candidate *c, bool allows_casts) {
    if (!signature_takes(&c->signature, call->arg_count)) return false;
    c->match = type_match_start(&c->signature, allows_casts, call->arena);
    for (size_t i = 0; i < call->arg_count; i++) {
        const fn_parameter *parameter = parameter_of(call, c, i);
        if (parameter->is_distinct != call->args[i].is_distinct) return false;
        if (!argument_fits(&c->match, &parameter->type, &call->args[i])) return false;
        c->generic_count += is_generic(&c->signature, &parameter->type);
    }
    c->is_tied = type_match_is_tied(&c->match);
    return true;
}

/* Positive if `a` is the better. */
static int compare_candidates(const candidate *a, const candidate *b) {
    const fn_signature *left = &a->signature, *right = &b->signature;
    if (left->is_variadic != right->is_variadic) return left->is_variadic ? -1 : 1;
    if (left->is_variadic && left->parameter_count != right->parameter_count)
        return COMPARE(left->parameter_count, right->parameter_count);
    return COMPARE(b->generic_count, a->generic_count);
}

static oriel_status find_best(const call_site *call, bool allows_casts, candidate *best) {
    fn_cursor rows = {.name = call->name, .added = call->added};
    for (const fn_def *def = fn_next(&rows); def; def = fn_next(&rows)) {
        if (allows_casts && def->aggregate && !(def->flags & FN_WIDENS)) continue;
        candidate c = {.def = def};
        TRY(signature_parse(def, call->arena, &c.signature, call->err));
        if (!row_fits(call, &c, allows_casts)) continue;
        int order = best->def ? compare_candidates(&c, best) : 1;
        if (order > 0) *best = c;
        if (order == 0) best->is_tied = true;
    }
    return arena_check(call->arena, call->err);
}

static const char *describe_argument(arena *a, const fn_argument *arg) {
    if (arg->is_unit) return "UNIT";
    if (arg->parameter_count == 0) return type_name(a, arg->type);
    buffer text = buffer_in(a);
    buffer_printf(&text, "a lambda of %zu parameter%s", arg->parameter_count,
                  arg->parameter_count == 1 ? "" : "s");
    return buffer_text(&text);
}

/* Says "NAME <problem> (<types>)<advice>", and then what the function does take. */
static oriel_status refuse(const call_site *call, const char *problem, const char *advice) {
    error_set(call->err, NO_POS, "%s %s (", call->name, problem);
    for (size_t i = 0; i < call->arg_count; i++)
        error_append(call->err, "%s%s%s", i ? ", " : "",
                     call->args[i].is_distinct ? "DISTINCT " : "",
                     describe_argument(call->arena, &call->args[i]));
    error_append(call->err, ")%s; it takes", advice);

    fn_cursor rows = {.name = call->name, .added = call->added};
    const char *separator = " ";
    for (const fn_def *def = fn_next(&rows); def; def = fn_next(&rows)) {
        slice call_form = slice_between(def->signature, strstr(def->signature, "->") - 1);
        error_append(call->err, "%s%.*s", separator, SLICE_ARGS(call_form));
        separator = " or ";
    }
    return ORIEL_INVALID_SQL;
}

static oriel_status refuse_bare_null(const call_site *call) {
    return fail_sql(call->err, NO_POS, "%s cannot tell the type of a bare NULL here; CAST it",
                    call->name);
}

/* The type of something that no argument gives: a lambda's parameter, or the result. */
static oriel_status infer(const call_site *call, const candidate *c, const type_pattern *pattern,
                          const sql_type **out) {
    *out = type_match_apply(&c->match, pattern, type_of(TYPE_NULL));
    if (!*out) return fail_nomem(call->err);
    return type_contains(*out, TYPE_NULL) ? refuse_bare_null(call) : ORIEL_OK;
}

static oriel_status check_lambda(const call_site *call, candidate *c, size_t index,
                                 const sql_type **result) {
    const type_pattern *lambda = &parameter_of(call, c, index)->type;
    size_t count = lambda->part_count - 1;
    const sql_type **parameters;
    TRY(ALLOCATE(call->arena, parameters, count, call->err));
    for (size_t i = 0; i < count; i++) TRY(infer(call, c, &lambda->parts[i], &parameters[i]));
    TRY(call->lambdas.check(call->lambdas.context, index, parameters, result, call->err));

    type_match extended = c->match;
    extended.allows_casts = false;
    if (type_match_fit(&extended, &lambda->parts[count], *result)) {
        memcpy(c->match.variables, extended.variables, sizeof extended.variables);
        return ORIEL_OK;
    }
    const sql_type *expected;
    TRY(infer(call, c, &lambda->parts[count], &expected));
    return fail_sql(call->err, NO_POS, "the lambda that is argument %zu of %s must give %s, not %s",
                    index + 1, call->name, type_name(call->arena, expected),
                    type_name(call->arena, *result));
}

/* Changes the argument's type from the one given to the one that the body expects. */
static oriel_status bind_argument(const call_site *call, candidate *c, size_t index,
                                  fn_argument *arg) {
    const fn_parameter *parameter = parameter_of(call, c, index);
    if (parameter->is_const && (!arg->literal || value_is_null(*arg->literal)))
        return fail_sql(call->err, NO_POS, "argument %zu of %s, %.*s, must be a literal%s",
                        index + 1, call->name, SLICE_ARGS(parameter->name),
                        arg->literal ? " other than NULL" : "");

    const type_pattern *pattern = &parameter->type;
    if (pattern->form == PATTERN_LAMBDA) {
        TRY(check_lambda(call, c, index, &arg->type));
        pattern = &pattern->parts[pattern->part_count - 1];
    }
    arg->type =
        arg->is_unit ? type_of(TYPE_BIGINT) : type_match_apply(&c->match, pattern, arg->type);
    return arg->type ? ORIEL_OK : fail_nomem(call->err);
}

static size_t count_inputs(const call_site *call, const candidate *c) {
    size_t count = 0;
    while (count < call->arg_count && !parameter_of(call, c, count)->is_const) count++;
    return count;
}

static oriel_status bind_call(const call_site *call, candidate *c, fn_binding *out) {
    fn_argument *args;
    TRY(ALLOCATE(call->arena, args, call->arg_count, call->err));
    for (size_t i = 0; i < call->arg_count; i++) {
        args[i] = call->args[i];
        TRY(bind_argument(call, c, i, &args[i]));
    }
    *out = (fn_binding){
        .def = c->def,
        .args = args,
        .arg_count = call->arg_count,
        .input_count = count_inputs(call, c),
        .limit = INT64_MAX,
    };
    if (c->signature.result) TRY(infer(call, c, c->signature.result, &out->result));
    if (c->def->result_type) TRY(c->def->result_type(out, call->arena, call->err));
    if (!out->result) return fail_nomem(call->err);
    return type_contains(out->result, TYPE_NULL) ? refuse_bare_null(call) : ORIEL_OK;
}

oriel_status fn_resolve(fn_additions added, const char *name, const fn_argument *args,
                        size_t arg_count, fn_lambda_checker lambdas, arena *a, fn_binding *out,
                        oriel_error *err) {
    TRY(fn_check_exists(added, name, a, err));
    call_site call = {added, name, args, arg_count, lambdas, a, err};
    candidate best = {0};
    TRY(find_best(&call, false, &best));
    if (!best.def) TRY(find_best(&call, true, &best));
    if (!best.def || (best.is_tied && arg_count == 0)) return refuse(&call, "does not accept", "");
    if (best.is_tied) return refuse(&call, "is ambiguous for", ": CAST to the type you mean");
    return bind_call(&call, &best, out);
}
