/* overload_test.c - Pins the rules by which a call picks its row.
 *
 * The rows here replace the built-in ones when the test is linked. Each has a label in place of
 * its description, and a resolved call is shown as "label(argument types) -> result". */
#include "unit.h"

#include "func/aggregate.h"
#include "func/registry.h"

static const agg_class some_aggregate;

static oriel_status same_as_first(fn_binding *binding, UNUSED arena *a, UNUSED oriel_error *err) {
    binding->result = binding->args[0].type;
    return ORIEL_OK;
}

static const fn_def rows[] = {
    {"ROOT(x DOUBLE) -> DOUBLE", .description = "root"},
    {"PLACES(x DOUBLE, n INT) -> DOUBLE", .description = "double"},
    {"PLACES(x DECIMAL, n INT) -> ?", "decimal", .result_type = same_as_first},
    {"EXACT(x DECIMAL) -> ?", "exact", .result_type = same_as_first},
    {"WHOLE(x BIGINT|DOUBLE) -> INT", .description = "whole"},
    {"MOST(first T: ORDERED, rest T...) -> T", .description = "most"},
    {"EITHER(a T, b T) -> T", .description = "either"},
    {"HAS(array ARRAY<T>, item T) -> BOOLEAN", .description = "has"},
    {"TOTAL(array ARRAY<DOUBLE>) -> DOUBLE", .description = "total"},
    {"RANK(a ANY...) -> INT", .description = "variadic"},
    {"RANK(a STRING, b ANY...) -> INT", .description = "longer"},
    {"RANK(a T) -> INT", .description = "generic"},
    {"RANK(a BIGINT) -> INT", .description = "concrete"},
    {"CUT(text STRING, [from INT], [left STRING, right STRING]) -> STRING", .description = "cut"},
    {"PAIRS(map MAP<STRING, T>) -> ARRAY<STRUCT<K STRING, V T>>", .description = "pairs"},
    {"FIRST(pair STRUCT<A T, B INT>) -> T", .description = "first"},
    {"LATER(unit UNIT, date DATE) -> DATE", .description = "later"},
    {"EACH(array ARRAY<T>, function (T) => U) -> ARRAY<U>", .description = "each"},
    {"FOLD(array ARRAY<T>, start S, function (S, T) => S) -> S", .description = "fold"},
    {"MEAN(x DOUBLE) -> DOUBLE", "mean", .aggregate = &some_aggregate},
    {"BEST(x T, others ANY..., count const INT) -> T", "best", .aggregate = &some_aggregate},
    {0},
};

const fn_family fn_families[] = {{"Tests", rows}, {0}};

#define PLAIN(name) ((fn_argument){.type = type_of(TYPE_##name)})
#define TYPED(...) ((fn_argument){.type = &(sql_type){__VA_ARGS__}})
#define DECIMAL(p, s) TYPED(.kind = TYPE_DECIMAL, .precision = (p), .scale = (s))
#define ARRAY(name) TYPED(.kind = TYPE_ARRAY, .item = type_of(TYPE_##name))
#define LAMBDA(count) ((fn_argument){.parameter_count = (count)})
#define UNIT ((fn_argument){.is_unit = true})

/* The outcome, or the error's message, must hold `expected`. */
#define expect(expected, name, ...)                                \
    check_call(expected, name, (const fn_argument[]){__VA_ARGS__}, \
               LENGTH(((const fn_argument[]){__VA_ARGS__})))

/* Every lambda gives its last parameter. */
static oriel_status check_lambda(void *context, size_t index, const sql_type *const *parameters,
                                 const sql_type **result, UNUSED oriel_error *err) {
    const fn_argument *args = context;
    *result = parameters[args[index].parameter_count - 1];
    return ORIEL_OK;
}

static const char *describe(arena *a, const fn_binding *binding) {
    buffer text = buffer_in(a);
    buffer_printf(&text, "%s(", binding->def->description);
    for (size_t i = 0; i < binding->arg_count; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "", type_name(a, binding->args[i].type));
    buffer_printf(&text, ") -> %s", type_name(a, binding->result));
    if (binding->def->aggregate) buffer_printf(&text, " of %zu inputs", binding->input_count);
    return buffer_text(&text);
}

static void check_call(const char *expected, const char *name, const fn_argument *args,
                       size_t arg_count) {
    arena a = {0};
    oriel_error err;
    fn_binding binding;
    fn_lambda_checker lambdas = {check_lambda, (void *)args};
    oriel_status status =
        fn_resolve((fn_additions){0}, name, args, arg_count, lambdas, &a, &binding, &err);
    assert_true(status == ORIEL_OK ? binding.limit == INT64_MAX : status == ORIEL_INVALID_SQL);
    const char *outcome = status == ORIEL_OK ? describe(&a, &binding) : err.message;
    if (!strstr(outcome, expected)) assert_string_equal(outcome, expected);
    arena_release(&a);
}

static void casts_come_only_after_exact_matches(UNUSED void **state) {
    expect("root(DOUBLE) -> DOUBLE", "ROOT", PLAIN(INT));
    expect("root(DOUBLE) -> DOUBLE", "ROOT", DECIMAL(4, 1));
    expect("ROOT does not accept (STRING); it takes ROOT(x DOUBLE)", "ROOT", PLAIN(STRING));
    expect("decimal(DECIMAL(4, 1), INTEGER) -> DECIMAL(4, 1)", "PLACES", DECIMAL(4, 1), PLAIN(INT));
    expect("exact(DECIMAL(19, 0))", "EXACT", PLAIN(BIGINT));
    expect("does not accept", "EXACT", PLAIN(DOUBLE));
    expect("total(ARRAY<DOUBLE>)", "TOTAL", ARRAY(INT));
    expect("generic(INTEGER)", "RANK", PLAIN(INT));
    expect("MEAN does not accept (INTEGER)", "MEAN", PLAIN(INT));
}

static void a_tie_is_refused(UNUSED void **state) {
    expect("PLACES is ambiguous for (INTEGER, INTEGER): CAST to the type you mean; it takes "
           "PLACES(x DOUBLE, n INT) or PLACES(x DECIMAL, n INT)",
           "PLACES", PLAIN(INT), PLAIN(INT));
    expect("ambiguous", "MOST", PLAIN(INT), PLAIN(BIGINT));
    expect("ambiguous", "MOST", PLAIN(INT), DECIMAL(4, 1));
    expect("ambiguous", "MOST", PLAIN(NULL), PLAIN(NULL));
    expect("whole(BIGINT)", "WHOLE", PLAIN(INT));
}

static void a_limited_variable_is_an_overload_for_each_kind(UNUSED void **state) {
    expect("most(DOUBLE, DOUBLE) -> DOUBLE", "MOST", PLAIN(INT), PLAIN(DOUBLE));
    expect("most(TIME, TIME) -> TIME", "MOST", PLAIN(STRING), PLAIN(TIME));
    expect("(DECIMAL(9, 4), DECIMAL(9, 4)) -> DECIMAL(9, 4)", "MOST", DECIMAL(6, 1), DECIMAL(5, 4));
    expect("does not accept", "MOST", PLAIN(STRING), PLAIN(INT));
    expect("does not accept", "MOST", PLAIN(BOOLEAN));
}

static void generic_arguments_must_agree(UNUSED void **state) {
    expect("-> ARRAY<DATE>", "EITHER", ARRAY(DATE), ARRAY(DATE));
    expect("does not accept", "EITHER", PLAIN(BIGINT), PLAIN(INT));
    expect("does not accept", "EITHER", DECIMAL(4, 1), DECIMAL(5, 1));
    expect("does not accept", "HAS", ARRAY(DOUBLE), PLAIN(INT));
}

static void a_bare_null_takes_the_type_that_is_expected(UNUSED void **state) {
    expect("root(DOUBLE)", "ROOT", PLAIN(NULL));
    expect("most(INTEGER, INTEGER)", "MOST", PLAIN(NULL), PLAIN(INT));
    expect("has(ARRAY<STRING>, STRING)", "HAS", PLAIN(NULL), PLAIN(STRING));
    expect("has(ARRAY<NULL>, NULL) -> BOOLEAN", "HAS", PLAIN(NULL), PLAIN(NULL));
    expect("EITHER cannot tell the type of a bare NULL", "EITHER", PLAIN(NULL), PLAIN(NULL));
}

static void fixed_beats_variadic_and_concrete_beats_generic(UNUSED void **state) {
    expect("concrete", "RANK", PLAIN(BIGINT));
    expect("generic", "RANK", PLAIN(STRING));
    expect("longer", "RANK", PLAIN(STRING), PLAIN(INT));
    expect("variadic(INTEGER, STRING)", "RANK", PLAIN(INT), PLAIN(STRING));
    check_call("variadic()", "RANK", NULL, 0);
    check_call("MOST does not accept ()", "MOST", NULL, 0);
}

static void brackets_are_left_out_whole(UNUSED void **state) {
    expect("cut(STRING) ->", "CUT", PLAIN(STRING));
    expect("cut(STRING, INTEGER) ->", "CUT", PLAIN(STRING), PLAIN(INT));
    expect("does not accept", "CUT", PLAIN(STRING), PLAIN(INT), PLAIN(STRING));
    expect("cut(", "CUT", PLAIN(STRING), PLAIN(INT), PLAIN(STRING), PLAIN(STRING));
}

static void variables_reach_into_nested_types(UNUSED void **state) {
    const sql_type *integer = type_of(TYPE_INT), *string = type_of(TYPE_STRING);
    expect("-> ARRAY<STRUCT<`K` STRING, `V` INTEGER>>", "PAIRS",
           TYPED(.kind = TYPE_MAP, .key = string, .item = integer));
    expect("does not accept", "PAIRS", TYPED(.kind = TYPE_MAP, .key = integer, .item = integer));
    field fields[] = {{"A", string}, {"B", integer}};
    expect("-> STRING", "FIRST", TYPED(.kind = TYPE_STRUCT, .fields = fields, .field_count = 2));
    expect("does not accept", "FIRST",
           TYPED(.kind = TYPE_STRUCT, .fields = fields, .field_count = 1));
}

static void units_and_lambdas_fit_only_their_own_parameters(UNUSED void **state) {
    expect("later(BIGINT, DATE)", "LATER", UNIT, PLAIN(STRING));
    expect("does not accept (BIGINT, DATE)", "LATER", PLAIN(BIGINT), PLAIN(DATE));
    expect("does not accept (UNIT)", "RANK", UNIT);
    expect("does not accept (a lambda of 1 parameter)", "RANK", LAMBDA(1));
    expect("each(ARRAY<DATE>, DATE) -> ARRAY<DATE>", "EACH", ARRAY(DATE), LAMBDA(1));
    expect("does not accept", "EACH", ARRAY(DATE), LAMBDA(2));
    expect("bare NULL", "EACH", PLAIN(NULL), LAMBDA(1));
    expect("-> INTEGER", "FOLD", ARRAY(INT), PLAIN(INT), LAMBDA(2));
    expect("argument 3 of FOLD must give BIGINT, not INTEGER", "FOLD", ARRAY(INT), PLAIN(BIGINT),
           LAMBDA(2));
}

static void a_constant_follows_a_variadic(UNUSED void **state) {
    value three = value_int(3), null = VALUE_NULL;
    fn_argument count = {.type = type_of(TYPE_INT), .literal = &three};
    fn_argument no_count = {.type = type_of(TYPE_NULL), .literal = &null};
    expect("-> DATE of 1 inputs", "BEST", PLAIN(DATE), count);
    expect("-> DATE of 3 inputs", "BEST", PLAIN(DATE), PLAIN(STRING), count, count);
    expect("argument 2 of BEST, count, must be a literal", "BEST", PLAIN(DATE), PLAIN(INT));
    expect("must be a literal other than NULL", "BEST", PLAIN(DATE), no_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(casts_come_only_after_exact_matches),
        cmocka_unit_test(a_tie_is_refused),
        cmocka_unit_test(a_limited_variable_is_an_overload_for_each_kind),
        cmocka_unit_test(generic_arguments_must_agree),
        cmocka_unit_test(a_bare_null_takes_the_type_that_is_expected),
        cmocka_unit_test(fixed_beats_variadic_and_concrete_beats_generic),
        cmocka_unit_test(brackets_are_left_out_whole),
        cmocka_unit_test(variables_reach_into_nested_types),
        cmocka_unit_test(units_and_lambdas_fit_only_their_own_parameters),
        cmocka_unit_test(a_constant_follows_a_variadic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
