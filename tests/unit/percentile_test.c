/* percentile_test.c - Percentiles and COUNT(DISTINCT x) against a plain sort, on seeded random
 * numbers. aggregate_test.c checks the laws that they share with every other aggregate. */
#include "unit.h"

#include <float.h>
#include <math.h>

#include "base/held.h"
#include "func/aggregate.h"
#include "func/ranking.h"
#include "func/registry.h"

enum { MOST_NUMBERS = 3000, PART_COUNT = 6, SHAPE_COUNT = 6 };

static const double fractions[] = {0, 0.001, 0.25, 0.5, 0.9, 0.99, 1};

/* A call over DOUBLEs. */
typedef struct rig {
    arena arena;
    uint64_t seed;
    value fraction;
    fn_binding call;
    const agg_class *class;
} rig;

/* COUNT is opened as COUNT(DISTINCT x). */
static void rig_open(rig *r, const char *name) {
    *r = (rig){.seed = 1999, .fraction = value_double(0.5)};
    oriel_error err;
    bool is_count = strcmp(name, "COUNT") == 0;
    fn_argument args[] = {{.type = type_of(TYPE_DOUBLE), .is_distinct = is_count},
                          {.type = type_of(TYPE_DOUBLE), .literal = &r->fraction}};
    size_t count = is_count ? 1 : 2;
    assert_ok(fn_resolve((fn_additions){0}, name, args, count, (fn_lambda_checker){0}, &r->arena,
                         &r->call, &err));
    r->class = r->call.def->aggregate;
}

static void *new_state(rig *r) {
    return arena_zeroed(&r->arena, 1, r->class->state_size);
}

static void add(rig *r, void *state, double number) {
    oriel_error err;
    value v = value_double(number);
    assert_ok(r->class->add(&r->call, state, (agg_input){&v, 1}, &err));
}

static void undo(rig *r, void *state, double number) {
    oriel_error err;
    value v = value_double(number);
    assert_ok(r->class->undo(&r->call, state, (agg_input){&v, 1}, &err));
}

static void merge(rig *r, void *state, const void *other) {
    oriel_error err;
    assert_ok(r->class->merge(&r->call, state, other, &err));
}

static void *state_of(rig *r, const double *numbers, size_t count) {
    void *state = new_state(r);
    for (size_t i = 0; i < count; i++) add(r, state, numbers[i]);
    return state;
}

static value result_at(rig *r, const void *state, double fraction) {
    r->fraction = value_double(fraction);
    return r->class->result(&r->call, state, &r->arena);
}

static slice saved(rig *r, const void *state) {
    buffer bytes = buffer_in(&r->arena);
    r->class->save(&r->call, state, &bytes);
    return buffer_slice(&bytes);
}

static bool load(rig *r, void *state, slice bytes) {
    oriel_error err;
    wire_reader in = {.rest = bytes};
    assert_ok(r->class->load(&r->call, state, &in, &r->arena, &err));
    return wire_check_end(&in, &err) == ORIEL_OK;
}

static void reload(rig *r, void *state) {
    slice bytes = saved(r, state);
    r->class->release(state);
    assert_true(load(r, state, bytes));
}

static double random_unit(rig *r) {
    return (double)random_below(&r->seed, INT64_C(1) << 53) / 0x1p53;
}

/* Repeats, both signs, a long tail, every magnitude, and runs that rise or fall with `index`. */
static double random_number(rig *r, int shape, size_t index) {
    switch (shape) {
    case 0: return (double)(random_below(&r->seed, 21) - 10);
    case 1: return random_unit(r) * 2000 - 1000;
    case 2: return 1 / (random_unit(r) + 1e-9);
    case 3: return ldexp(random_unit(r) - 0.5, (int)random_below(&r->seed, 1800) - 900);
    case 4: return (double)index;
    default: return -0.1 - (double)index;
    }
}

static int compare_numbers(const void *left, const void *right) {
    return COMPARE(*(const double *)left, *(const double *)right);
}

static void check_percentile(rig *r, const void *state, const double *sorted, size_t count,
                             double fraction) {
    double position = (double)(count - 1) * fraction;
    double low = sorted[(size_t)floor(position)], high = sorted[(size_t)ceil(position)];
    double expected = low + (high - low) * (position - floor(position));
    double allowed = 0;
    if (slice_equal(fn_name(r->call.def), slice_of("APPROX_PERCENTILE")))
        allowed = (low < 0 && high > 0 ? MAX(-low, high) : fabs(expected)) / 128;
    value actual = result_at(r, state, fraction);
    assert_int_equal(actual.kind, TYPE_DOUBLE);
    if (fabs(actual.real - expected) <= allowed) return;
    print_error("at %g of %zu: %.17g, not %.17g\n", fraction, count, actual.real, expected);
    assert_string_equal(r->call.def->signature, "within its bound");
}

static void check_against_sort(rig *r, const void *state, const double *numbers, size_t count) {
    double sorted[MOST_NUMBERS];
    memcpy(sorted, numbers, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    if (r->call.result->kind == TYPE_BIGINT) {
        size_t distinct = 0;
        for (size_t i = 0; i < count; i++) distinct += i == 0 || sorted[i] != sorted[i - 1];
        assert_int_equal(result_at(r, state, 0).integer, distinct);
    } else if (count == 0) {
        assert_true(value_is_null(result_at(r, state, 0.5)));
    } else {
        for (size_t i = 0; i < LENGTH(fractions); i++)
            check_percentile(r, state, sorted, count, fractions[i]);
        check_percentile(r, state, sorted, count, random_unit(r));
    }
}

/* Runs `check` for each aggregate and shape of input, and sees that it leaves nothing held. */
static void for_each_case(void (*check)(rig *r, int shape)) {
    static const char *const names[] = {"PERCENTILE", "APPROX_PERCENTILE", "COUNT"};
    static meter held;
    meter_switch(&held);
    for (size_t i = 0; i < LENGTH(names); i++) {
        rig r;
        rig_open(&r, names[i]);
        for (int shape = 0; shape < SHAPE_COUNT; shape++) check(&r, shape);
        arena_release(&r.arena);
    }
    meter_switch(NULL);
    assert_int_equal(held.bytes, 0);
}

/* A state, and the numbers that it should hold. */
typedef struct model {
    void *state;
    double numbers[MOST_NUMBERS];
    size_t count;
} model;

static void model_add(rig *r, model *m, double number) {
    if (m->count == MOST_NUMBERS) return;
    add(r, m->state, number);
    m->numbers[m->count++] = number;
}

static void model_undo_any(rig *r, model *m) {
    if (m->count == 0) return;
    int64_t pick = random_below(&r->seed, (int64_t)m->count);
    undo(r, m->state, m->numbers[pick]);
    m->numbers[pick] = m->numbers[--m->count];
}

static void model_merge(rig *r, model *m, const model *other) {
    if (m == other || m->count + other->count > MOST_NUMBERS) return;
    merge(r, m->state, other->state);
    memcpy(&m->numbers[m->count], other->numbers, other->count * sizeof *m->numbers);
    m->count += other->count;
}

static void check_filling_and_emptying(rig *r, int shape) {
    model m = {.state = new_state(r)};
    for (size_t i = 0; i < MOST_NUMBERS; i++) {
        model_add(r, &m, random_number(r, shape, i));
        if (m.count < 100 || m.count % 97 == 0) check_against_sort(r, m.state, m.numbers, m.count);
    }
    while (m.count > 0) {
        model_undo_any(r, &m);
        if (m.count < 100 || m.count % 97 == 0) check_against_sort(r, m.state, m.numbers, m.count);
    }
    r->class->release(m.state);
}

static void results_follow_adds_and_undos(UNUSED void **state) {
    for_each_case(check_filling_and_emptying);
}

static void change_at_random(rig *r, model *m, const model *other, int shape) {
    int64_t choice = random_below(&r->seed, 10), repeats = random_below(&r->seed, 300);
    if (choice < 3) {
        for (int64_t i = 0; i < repeats; i++) model_add(r, m, random_number(r, shape, m->count));
    } else if (choice < 5) {
        for (int64_t i = 0; i < repeats; i++) model_undo_any(r, m);
    } else if (choice < 8) {
        model_merge(r, m, other);
    } else if (choice == 8) {
        reload(r, m->state);
    } else {
        r->class->release(m->state);
        m->count = 0;
    }
}

static void check_sharing(rig *r, int shape) {
    model *models = arena_zeroed(&r->arena, PART_COUNT, sizeof *models);
    for (size_t i = 0; i < PART_COUNT; i++) models[i].state = new_state(r);
    for (int step = 0; step < 400; step++) {
        model *m = &models[random_below(&r->seed, PART_COUNT)];
        check_against_sort(r, m->state, m->numbers, m->count);
        change_at_random(r, m, &models[random_below(&r->seed, PART_COUNT)], shape);
        check_against_sort(r, m->state, m->numbers, m->count);
    }
    for (size_t i = 0; i < PART_COUNT; i++) r->class->release(models[i].state);
}

static void states_that_have_merged_change_apart(UNUSED void **state) {
    for_each_case(check_sharing);
}

/* Deals the numbers to parts in reverse, and merges those at random, reloading some. */
static void *state_in_parts(rig *r, const double *numbers, size_t count) {
    void *parts[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++) parts[i] = new_state(r);
    while (count > 0) add(r, parts[random_below(&r->seed, PART_COUNT)], numbers[--count]);
    for (int64_t left = PART_COUNT - 1; left > 0; left--) {
        if (random_below(&r->seed, 3) == 0) reload(r, parts[left]);
        merge(r, parts[random_below(&r->seed, left)], parts[left]);
        r->class->release(parts[left]);
    }
    return parts[0];
}

static void check_order(rig *r, int shape) {
    double numbers[MOST_NUMBERS];
    for (size_t i = 0; i < MOST_NUMBERS; i++) numbers[i] = random_number(r, shape, i);
    void *serial = state_of(r, numbers, MOST_NUMBERS);
    for (int round = 0; round < 10; round++) {
        void *merged = state_in_parts(r, numbers, MOST_NUMBERS);
        for (int i = 0; i <= 200; i++)
            assert_true(
                value_equal(result_at(r, merged, i / 200.0), result_at(r, serial, i / 200.0)));
        r->class->release(merged);
    }
    r->class->release(serial);
}

static void no_order_of_adds_and_merges_shows(UNUSED void **state) {
    for_each_case(check_order);
}

static double result_of(const char *name, double first, double second, double fraction) {
    rig r;
    rig_open(&r, name);
    void *state = state_of(&r, (double[]){first, second}, 2);
    reload(&r, state);
    double result = result_at(&r, state, fraction).real;
    r.class->release(state);
    arena_release(&r.arena);
    return result;
}

static void assert_same_bits(double actual, double expected) {
    assert_int_equal(double_to_bits(actual), double_to_bits(expected));
}

static void special_values_have_their_places(UNUSED void **state) {
    static const struct {
        double first, second, fraction, expected;
    } cases[] = {
        {-NAN, INFINITY, 0, INFINITY},
        {-NAN, INFINITY, 1, NAN},
        {NAN, 1, 0.5, NAN},
        {1, INFINITY, 0, 1},
        {1, INFINITY, 0.01, INFINITY},
        {1, -INFINITY, 0.99, -INFINITY},
        {INFINITY, INFINITY, 0.5, INFINITY},
        {-INFINITY, INFINITY, 0.5, NAN},
        {-DBL_MAX, DBL_MAX, 0.5, 0},
        {-0.0, -0.0, 0, 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        double first = cases[i].first, second = cases[i].second, at = cases[i].fraction;
        assert_same_bits(result_of("PERCENTILE", first, second, at), cases[i].expected);
        assert_same_bits(result_of("APPROX_PERCENTILE", first, second, at), cases[i].expected);
    }
}

static double sketched(double number) {
    return result_of("APPROX_PERCENTILE", number, number, 0.5);
}

static void the_sketch_keeps_its_bound_at_the_edges(UNUSED void **state) {
    for (int whole = -128; whole <= 128; whole++) assert_same_bits(sketched(whole), whole);
    static const double worst[] = {129, 0x1.01fffffffffffp0, DBL_MAX, -DBL_MAX, DBL_MIN * 1.0078};
    for (size_t i = 0; i < LENGTH(worst); i++)
        assert_true(fabs(sketched(worst[i]) - worst[i]) <= fabs(worst[i]) / 128);
    static const double tiny[] = {DBL_TRUE_MIN, 0x1p-1029, -1e-309, 2e-308};
    for (size_t i = 0; i < LENGTH(tiny); i++)
        assert_true(fabs(sketched(tiny[i]) - tiny[i]) < 2e-310);
}

static void the_sketch_stays_small(UNUSED void **state) {
    rig r;
    rig_open(&r, "APPROX_PERCENTILE");
    static meter held;
    meter_switch(&held);
    void *sketch = new_state(&r);
    for (int i = 0; i < 1000000; i++) add(&r, sketch, pow(1e6, random_unit(&r)));
    assert_in_range(held.bytes, 1, 65000);
    r.class->release(sketch);
    meter_switch(NULL);
    arena_release(&r.arena);
}

/* Were a result linear in the values, this would take hours. */
static void a_million_values_each_get_a_result(UNUSED void **state) {
    rig r;
    rig_open(&r, "PERCENTILE");
    void *values = new_state(&r);
    for (int i = 0; i < 1000000; i++) {
        add(&r, values, i);
        assert_same_bits(result_at(&r, values, 0.5).real, i / 2.0);
    }
    r.class->release(values);
    arena_release(&r.arena);
}

/* As the front of a rolling range does. Copies would hold 5,000 keys each, on average. */
static void suffixes_share_their_keys(UNUSED void **state) {
    enum { SUFFIX_COUNT = 10000, MOST_BYTES_EACH = 2500 };
    static ranking suffixes[SUFFIX_COUNT];
    static meter held;
    oriel_error err;
    uint64_t seed = 7;
    meter_switch(&held);
    for (size_t i = 0; i < SUFFIX_COUNT; i++) {
        assert_ok(ranking_add(&suffixes[i], random_below(&seed, INT64_MAX), &err));
        if (i > 0) assert_ok(ranking_merge(&suffixes[i], &suffixes[i - 1], &err));
        assert_int_equal(ranking_total(&suffixes[i]), i + 1);
    }
    assert_in_range(held.bytes, 1, SUFFIX_COUNT * MOST_BYTES_EACH);
    for (size_t i = 0; i < SUFFIX_COUNT; i++) ranking_release(&suffixes[i]);
    meter_switch(NULL);
    assert_int_equal(held.bytes, 0);
}

#define BYTES(literal) ((slice){literal, sizeof(literal) - 1})

static void check_format(const char *name, slice expected) {
    static const double numbers[] = {2, -1, 0, 2, NAN};
    rig r;
    rig_open(&r, name);
    void *filled = state_in_parts(&r, numbers, LENGTH(numbers));
    assert_true(slice_equal(saved(&r, filled), expected));
    r.class->release(filled);
    arena_release(&r.arena);
}

/* Data directories and changelogs hold these bytes. */
static void the_stored_format_never_changes(UNUSED void **state) {
    check_format("PERCENTILE", BYTES("\x04"
                                     "\xff\xff\xff\xff\xff\xff\xff\xef\x7f\x01"
                                     "\x80\x80\x80\x80\x80\x80\x80\xf8\x3f\x01"
                                     "\x80\x80\x80\x80\x80\x80\x80\x80\x40\x02"
                                     "\x81\x80\x80\x80\x80\x80\x80\xf8\x3f\x01"));
    check_format("APPROX_PERCENTILE", BYTES("\x04"
                                            "\xff\xfe\x07\x01"
                                            "\xc0\xff\x03\x01"
                                            "\x80\x80\x04\x02"
                                            "\xc1\xff\x03\x01"));
}

static bool loads(const char *name, slice bytes) {
    rig r;
    rig_open(&r, name);
    void *loaded = new_state(&r);
    bool is_sound = load(&r, loaded, bytes);
    r.class->release(loaded);
    arena_release(&r.arena);
    return is_sound;
}

#define ZERO "\x05\0\0\0\0\0\0\0\0"
#define HUGE_COUNT "\x80\x80\x80\x80\x80\x80\x80\x80\x40"

static void impossible_states_are_refused(UNUSED void **state) {
    assert_true(loads("PERCENTILE", BYTES("\x02\x02\x01\x01\x01")));
    assert_false(loads("PERCENTILE", BYTES("\x02\x02\x01\x00\x01"))); /* A key comes twice. */
    assert_false(loads("PERCENTILE", BYTES("\x01\x02\x00")));         /* A count is 0. */
    assert_false(loads("PERCENTILE", BYTES("\x01\x02" HUGE_COUNT)));
    assert_false(loads("APPROX_PERCENTILE", BYTES("\x01\x84\xff\x0f\x01"))); /* Above NaN. */
    assert_false(loads("APPROX_PERCENTILE", BYTES("\x01\x81\xff\x0f\x01"))); /* Below -infinity. */

    assert_true(loads("COUNT", BYTES("\x01\x01" ZERO)));
    assert_false(loads("COUNT", BYTES("\x02\x01" ZERO "\x01" ZERO)));
    assert_false(loads("COUNT", BYTES("\x01\x00" ZERO)));
    assert_false(loads("COUNT", BYTES("\x01" HUGE_COUNT ZERO)));
    assert_false(loads("COUNT", BYTES("\x01\x01\x00")));     /* NULL */
    assert_false(loads("COUNT", BYTES("\x01\x01\x02\x02"))); /* An INT */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_follow_adds_and_undos),
        cmocka_unit_test(states_that_have_merged_change_apart),
        cmocka_unit_test(no_order_of_adds_and_merges_shows),
        cmocka_unit_test(special_values_have_their_places),
        cmocka_unit_test(the_sketch_keeps_its_bound_at_the_edges),
        cmocka_unit_test(the_sketch_stays_small),
        cmocka_unit_test(a_million_values_each_get_a_result),
        cmocka_unit_test(suffixes_share_their_keys),
        cmocka_unit_test(the_stored_format_never_changes),
        cmocka_unit_test(impossible_states_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
