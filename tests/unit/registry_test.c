/* registry_test.c - Every built-in function's row is well formed, and can be found by name. */
#include "unit.h"

#include "base/text.h"
#include "func/aggregate.h"
#include "func/registry.h"
#include "func/signature.h"

static void require(bool condition, const fn_def *def, const char *rule) {
    if (!condition) print_error("%s: %s\n", def->signature, rule);
    assert_true(condition);
}

/* A bit for each variable in the pattern. */
static uint32_t variables_of(const type_pattern *pattern) {
    uint32_t variables = pattern->form == PATTERN_VARIABLE ? 1U << pattern->variable : 0;
    for (size_t i = 0; i < pattern->part_count; i++) variables |= variables_of(&pattern->parts[i]);
    return variables;
}

static bool names_one_type(const type_pattern *pattern) {
    if (pattern->form == PATTERN_ANY || pattern->form == PATTERN_LAMBDA) return false;
    if (pattern->form == PATTERN_KINDS) {
        type_kind kind = (type_kind)__builtin_ctz(pattern->kinds);
        return pattern->kinds == KIND_BIT(kind) && kind != TYPE_DECIMAL && !kind_is_nested(kind);
    }
    for (size_t i = 0; i < pattern->part_count; i++)
        if (!names_one_type(&pattern->parts[i])) return false;
    return pattern->form != PATTERN_UNIT;
}

static void check_result(const fn_def *def, const fn_signature *signature) {
    if (!signature->result) return;
    uint32_t bound = 0;
    for (size_t i = 0; i < signature->parameter_count; i++)
        bound |= variables_of(&signature->parameters[i].type);
    require((variables_of(signature->result) & ~bound) == 0, def, "no parameter binds the result");
    require(def->result_type || names_one_type(signature->result), def, "the result is vague");
}

static void every_row_parses_and_is_described(UNUSED void **state) {
    arena a = {0};
    oriel_error err;
    fn_cursor all = {0};
    for (const fn_def *def = fn_next(&all); def; def = fn_next(&all)) {
        fn_signature signature;
        assert_ok(signature_parse(def, &a, &signature, &err));
        check_result(def, &signature);
        require(def->description && slice_ends_with(slice_of(def->description), "."), def,
                "the description must be a sentence");
        require(!def->body != !def->aggregate, def, "needs a body or an aggregate, not both");
        const agg_class *aggregate = def->aggregate;
        require(!aggregate || (aggregate->add && aggregate->merge && aggregate->result), def,
                "an aggregate needs add, merge and result");
    }
    arena_release(&a);
}

static void the_rows_of_a_name_are_of_one_kind(UNUSED void **state) {
    arena a = {0};
    fn_cursor all = {0};
    for (const fn_def *def = fn_next(&all); def; def = fn_next(&all)) {
        const char *name = arena_text(&a, fn_name(def));
        for (const char *c = name; *c; c++) require(*c == to_upper(*c), def, "not in upper case");
        fn_kind kind = fn_kind_of((fn_additions){0}, name);
        require((kind == FN_KIND_AGGREGATE) == !!def->aggregate, def, "aggregate or not?");
        require((kind == FN_KIND_TABLE) == !!(def->flags & FN_TABLE), def, "table or not?");
    }
    arena_release(&a);
}

static void an_unknown_name_gets_a_suggestion(UNUSED void **state) {
    arena a = {0};
    oriel_error err;
    assert_ok(fn_check_exists((fn_additions){0}, "COUNT", &a, &err));
    assert_int_equal(fn_kind_of((fn_additions){0}, "COUN"), FN_KIND_UNKNOWN);
    assert_int_equal(fn_check_exists((fn_additions){0}, "HISTOGRAMM", &a, &err), ORIEL_INVALID_SQL);
    assert_string_equal(err.message, "unknown function HISTOGRAMM; did you mean HISTOGRAM?");
    arena_release(&a);
}

static void a_malformed_signature_is_refused(UNUSED void **state) {
    static const char *const signatures[] = {
        "F(INT) -> INT",        "F(a INT)",
        "F(a INT) -> ?",        "F(a INTS) -> INT",
        "F([a INT) -> INT",     "F(a MAP<INT>) -> INT",
        "F(a INT<INT>) -> INT", "F(a INT..., b INT...) -> INT",
        "F(a (T) -> U) -> INT", "F(a INT) -> INT INT",
    };
    arena a = {0};
    oriel_error err;
    for (size_t i = 0; i < LENGTH(signatures); i++) {
        fn_def def = {.signature = signatures[i]};
        fn_signature signature;
        require(signature_parse(&def, &a, &signature, &err) == ORIEL_FAILED, &def, "was accepted");
    }
    arena_release(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_parses_and_is_described),
        cmocka_unit_test(the_rows_of_a_name_are_of_one_kind),
        cmocka_unit_test(an_unknown_name_gets_a_suggestion),
        cmocka_unit_test(a_malformed_signature_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
