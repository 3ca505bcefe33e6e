/* functions.c - Makes a program's functions into rows like those of the built-in ones. */
#include "api/fold.h"
#include "api/handle.h"
#include "api/signature.h"
#include "func/signature.h"

typedef struct scalar_function {
    fn_def def;
    oriel_sql_function *call;
    void *context;
} scalar_function;

static value call_scalar(fn_call *call, const value *args) {
    const fn_binding *binding = call->binding;
    const scalar_function *f = CONTAINER_OF(binding->def, const scalar_function, def);
    oriel_value given[MOST_PARAMETERS];
    for (size_t i = 0; i < binding->arg_count; i++)
        given[i] = value_export(args[i], binding->args[i].type, call->scratch);
    oriel_error err;
    oriel_output out = {.arena = call->scratch, .err = &err, .type = binding->result};
    f->call(f->context, given, &out);
    return out.status == ORIEL_OK ? out.result : value_errorf(call->scratch, "%s", err.message);
}

static bool take_same_types(const fn_signature *a, const fn_signature *b) {
    bool are_same = a->parameter_count == b->parameter_count;
    for (size_t i = 0; are_same && i < a->parameter_count; i++)
        are_same = a->parameters[i].type.kinds == b->parameters[i].type.kinds;
    return are_same;
}

static oriel_status check_against(oriel_engine *h, const fn_def *def, const fn_def *earlier,
                                  oriel_error *err) {
    if (!slice_equal(fn_name(def), fn_name(earlier))) return ORIEL_OK;
    fn_signature signatures[2];
    TRY(signature_parse(def, &h->scratch, &signatures[0], err));
    TRY(signature_parse(earlier, &h->scratch, &signatures[1], err));
    if (!def->aggregate == !earlier->aggregate && !take_same_types(&signatures[0], &signatures[1]))
        return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "there is already the %s function %s",
                earlier->aggregate ? "aggregate" : "scalar", earlier->signature);
}

static oriel_status define(oriel_engine *h, const fn_def *def, oriel_error *err) {
    fn_additions added = engine_catalog(h->engine)->functions;
    for (size_t i = 0; i < added.count; i++) TRY(check_against(h, def, added.defs[i], err));
    return engine_define_function(h->engine, def, err);
}

static oriel_status define_scalar(oriel_engine *h, const char *signature, oriel_sql_function *call,
                                  void *context, oriel_error *err) {
    TRY(REQUIRE(signature, err));
    TRY(REQUIRE(call, err));
    scalar_function *f;
    TRY(ALLOCATE(&h->arena, f, 1, err));
    *f = (scalar_function){
        {.description = "Defined by the program.", .body = call_scalar, .flags = FN_VOLATILE},
        call,
        context};
    TRY(signature_from_program(signature, &h->arena, &f->def.signature, err));
    return define(h, &f->def, err);
}

oriel_status oriel_define_function(oriel_engine *h, const char *signature, oriel_sql_function *call,
                                   void *context, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, define_scalar(h, signature, call, context, &h->error), err);
}

static oriel_status define_aggregate(oriel_engine *h, const char *signature, oriel_bytes initial,
                                     fold given, oriel_error *err) {
    TRY(REQUIRE(signature, err));
    if (!given.sql_add || !given.result)
        return fail(err, ORIEL_MISUSE, "`add` or `result` is NULL");
    if (!bytes_are_sound(initial))
        return fail(err, ORIEL_MISUSE, "`initial` %s", bytes_fault(initial));
    fold *f;
    TRY(ALLOCATE(&h->arena, f, 1, err));
    *f = given;
    f->initial = (slice){arena_text(&h->arena, bytes_import(initial)), initial.size};
    TRY(arena_check(&h->arena, err));
    TRY(signature_from_program(signature, &h->arena, &signature, err));
    fold_define(f, signature);
    return define(h, &f->def, err);
}

oriel_status oriel_define_aggregate(oriel_engine *h, const char *signature, oriel_bytes initial,
                                    oriel_sql_adder *add, oriel_combiner *merge,
                                    oriel_sql_result *result, void *context, oriel_error *err) {
    TRY(call_begin(h, err));
    fold given = {.sql_add = add, .result = result, .merge = merge, .context = context};
    return call_end(h, define_aggregate(h, signature, initial, given, &h->error), err);
}
