/* aggregate_test.c - The laws that windows and tables rely on, for every aggregate and on seeded
 * random rows: any split and order of merging equals serial adds, undo undoes, and a loaded state
 * is as good as the one that was saved. */
#include "unit.h"

#include <math.h>

#include "base/held.h"
#include "base/text.h"
#include "data/cast.h"
#include "data/decimal.h"
#include "data/value_wire.h"
#include "func/aggregate.h"
#include "func/distinct_counter.h"
#include "func/registry.h"

enum { MOST_ARGS = 4, MOST_PARTS = 7, MOST_ROWS = 60, ROUNDS = 60, MANY_ROWS = 6000 };

/* A call to try. Each letter of `args` is an argument, as argument_for reads it. */
typedef struct trial {
    const char *name, *args;
    int64_t limit; /* 0 for none. */
} trial;

static const trial trials[] = {
    {"COUNT", "", 0},
    {"COUNT", "s", 0},
    {"COUNT", "S", 0},
    {"COUNT_DISTINCT", "s", 0},
    {"COUNT_DISTINCT", "n", 0},
    {"COUNT_DISTINCT", "A", 0},
    {"SUM", "i", 0},
    {"SUM", "l", 0},
    {"SUM", "d", 0},
    {"SUM", "n", 0},
    {"SUM_LIST", "A", 0},
    {"SUM_LIST", "D", 0},
    {"AVG", "i", 0},
    {"AVG", "l", 0},
    {"AVG", "d", 0},
    {"STDDEV_SAMP", "i", 0},
    {"STDDEV_SAMP", "d", 0},
    {"STDDEV_SAMPLE", "d", 0},
    {"CORRELATION", "dd", 0},
    {"MEDIAN", "l", 0},
    {"MEDIAN", "n", 0},
    {"PERCENTILE", "dp", 0},
    {"APPROX_PERCENTILE", "ip", 0},
    {"APPROX_PERCENTILE", "dp", 0},
    {"MIN", "l", 0},
    {"MIN", "d", 0},
    {"MIN", "s", 0},
    {"MAX", "i", 0},
    {"MAX", "d", 0},
    {"MAX", "n", 0},
    {"EARLIEST_BY_OFFSET", "s", 0},
    {"EARLIEST_BY_OFFSET", "AF", 0},
    {"EARLIEST_BY_OFFSET", "s4", 0},
    {"EARLIEST_BY_OFFSET", "i4F", 0},
    {"LATEST_BY_OFFSET", "AT", 0},
    {"LATEST_BY_OFFSET", "sF", 0},
    {"LATEST_BY_OFFSET", "s1", 0},
    {"LATEST_BY_OFFSET", "A5F", 0},
    {"TOPK", "s5", 0},
    {"TOPK", "d1", 0},
    {"TOPK", "isA9", 0},
    {"TOPKDISTINCT", "s4", 0},
    {"TOPKDISTINCT", "n3", 0},
    {"COLLECT_LIST", "s", 0},
    {"COLLECT_LIST", "A", 7},
    {"COLLECT_SET", "s", 0},
    {"COLLECT_SET", "n", 5},
    {"HISTOGRAM", "s", 0},
    {"ATTR", "s", 0},
};

/* A bound call, and rows to feed it. Row i has sequence i + 1. */
typedef struct rig {
    arena arena;
    uint64_t seed;
    fn_binding call;
    const agg_class *class;
    value (*rows)[MOST_ARGS];
    size_t row_count;
} rig;

static fn_argument literal_of(arena *a, value v) {
    value *literal = ARENA_ARRAY(a, value, 1);
    *literal = v;
    return (fn_argument){.type = type_of(v.kind), .literal = literal};
}

static fn_argument argument_for(arena *a, char letter) {
    switch (letter) {
    case 'i': return (fn_argument){.type = type_of(TYPE_INT)};
    case 'l': return (fn_argument){.type = type_of(TYPE_BIGINT)};
    case 'd': return (fn_argument){.type = type_of(TYPE_DOUBLE)};
    case 'n': return (fn_argument){.type = type_decimal(a, 30, 2)};
    case 's': return (fn_argument){.type = type_of(TYPE_STRING)};
    case 'S': return (fn_argument){.type = type_of(TYPE_STRING), .is_distinct = true};
    case 'A': return (fn_argument){.type = type_array(a, type_of(TYPE_INT))};
    case 'D': return (fn_argument){.type = type_array(a, type_of(TYPE_DOUBLE))};
    case 'p': return literal_of(a, value_double(0.9));
    case 'T':
    case 'F': return literal_of(a, value_boolean(letter == 'T'));
    default: return literal_of(a, value_int(letter - '0'));
    }
}

static void rig_open(rig *r, trial t) {
    *r = (rig){.seed = 2031};
    oriel_error err;
    fn_argument args[MOST_ARGS];
    size_t count = strlen(t.args);
    for (size_t i = 0; i < count; i++) args[i] = argument_for(&r->arena, t.args[i]);
    assert_ok(fn_resolve((fn_additions){0}, t.name, args, count, (fn_lambda_checker){0}, &r->arena,
                         &r->call, &err));
    if (t.limit) r->call.limit = t.limit;
    r->class = r->call.def->aggregate;
}

/* One of about `variety` values, or NULL. Integers are large enough for their sums to wrap. */
static value random_value(rig *r, const sql_type *type, int64_t variety) {
    if (random_below(&r->seed, 8) == 0) return VALUE_NULL;
    int64_t n = random_below(&r->seed, variety) - variety / 2;
    arena *a = &r->arena;
    switch (type->kind) {
    case TYPE_INT:
    case TYPE_BIGINT: return value_wrapped(type->kind, (uint64_t)n * UINT64_C(0x1234567812345678));
    case TYPE_DOUBLE: return value_double((double)n / 3);
    case TYPE_DECIMAL:
        return decimal_parse(a, slice_of(arena_printf(a, "%d0000000000000000.25", (int)n)));
    case TYPE_STRING:
        return value_string(slice_of(arena_printf(a, "%*.0d", (int)(n % 30), (int)n)));
    default: break;
    }
    size_t count = (size_t)random_below(&r->seed, 3);
    value *items = ARENA_ARRAY(a, value, count);
    for (size_t i = 0; i < count; i++) items[i] = random_value(r, type->item, variety);
    return value_nested(TYPE_ARRAY, items, count);
}

static void make_rows(rig *r, size_t count, int64_t variety) {
    r->rows = arena_zeroed(&r->arena, count, sizeof *r->rows);
    r->row_count = count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < r->call.input_count; j++)
            r->rows[i][j] = random_value(r, r->call.args[j].type, variety);
}

static void make_a_few_rows(rig *r) {
    size_t count = (size_t)random_below(&r->seed, MOST_ROWS);
    make_rows(r, count, 1 + random_below(&r->seed, 30));
}

static void *new_state(rig *r) {
    return arena_zeroed(&r->arena, 1, r->class->state_size);
}

static void add_row(rig *r, void *state, size_t index) {
    oriel_error err;
    assert_ok(r->class->add(&r->call, state, (agg_input){r->rows[index], index + 1}, &err));
}

static void *add_first_rows(rig *r, size_t count) {
    void *state = new_state(r);
    for (size_t i = 0; i < count; i++) add_row(r, state, i);
    return state;
}

static void release(const rig *r, void *state) {
    if (r->class->release) r->class->release(state);
}

/* Also releases the state. */
static value finish(rig *r, void *state) {
    value result = value_copy(&r->arena, r->class->result(&r->call, state, &r->arena));
    release(r, state);
    return result;
}

static const char *text_of(rig *r, value result) {
    buffer text = buffer_in(&r->arena);
    cast_append_text(&text, result, r->call.result);
    return buffer_text(&text);
}

static void assert_same_result(rig *r, void *actual_state, void *expected_state) {
    value actual = finish(r, actual_state), expected = finish(r, expected_state);
    if (value_equal(actual, expected)) return;
    bool are_doubles = actual.kind == TYPE_DOUBLE && expected.kind == TYPE_DOUBLE;
    if (are_doubles && fabs(actual.real - expected.real) <= 1e-6 * (1 + fabs(expected.real)))
        return;
    print_error("%s\n", r->call.def->signature);
    assert_string_equal(text_of(r, actual), text_of(r, expected));
}

/* Deals the rows to random parts, merges those in random order, and copies the outcome. */
static void *add_in_parts(rig *r, size_t row_count) {
    oriel_error err;
    void *parts[MOST_PARTS];
    for (size_t i = 0; i < MOST_PARTS; i++) parts[i] = new_state(r);
    int64_t used = 1 + random_below(&r->seed, MOST_PARTS);
    for (size_t i = 0; i < row_count; i++) add_row(r, parts[random_below(&r->seed, used)], i);
    for (int64_t left = MOST_PARTS; left > 1; left--) {
        int64_t pick = random_below(&r->seed, left);
        void *merged = parts[pick];
        parts[pick] = parts[left - 1];
        assert_ok(r->class->merge(&r->call, parts[random_below(&r->seed, left - 1)], merged, &err));
        release(r, merged);
    }
    void *copy = new_state(r);
    assert_ok(r->class->merge(&r->call, copy, parts[0], &err));
    release(r, parts[0]);
    return copy;
}

static void every_aggregate_has_a_trial(UNUSED void **state) {
    const fn_def *tried[LENGTH(trials)];
    for (size_t i = 0; i < LENGTH(trials); i++) {
        rig r;
        rig_open(&r, trials[i]);
        tried[i] = r.call.def;
        arena_release(&r.arena);
    }
    fn_cursor all = {0};
    for (const fn_def *def = fn_next(&all); def; def = fn_next(&all)) {
        size_t i = 0;
        while (i < LENGTH(tried) && tried[i] != def) i++;
        if (def->aggregate && i == LENGTH(tried)) assert_string_equal(def->signature, "a trial");
    }
}

static void merging_equals_adding_in_order(UNUSED void **state) {
    for (size_t i = 0; i < LENGTH(trials); i++) {
        rig r;
        rig_open(&r, trials[i]);
        for (int round = 0; round < ROUNDS; round++) {
            make_a_few_rows(&r);
            size_t merged_count = round % 2 ? r.row_count : r.row_count / 2;
            void *merged = add_in_parts(&r, merged_count);
            for (size_t row = merged_count; row < r.row_count; row++) add_row(&r, merged, row);
            assert_same_result(&r, merged, add_first_rows(&r, r.row_count));
        }
        arena_release(&r.arena);
    }
}

static void merging_holds_past_the_caps(UNUSED void **state) {
    static const trial capped[] = {
        {"HISTOGRAM", "s", 0}, {"COUNT_DISTINCT", "l", 0}, {"COLLECT_SET", "s", 900}};
    for (size_t i = 0; i < LENGTH(capped); i++) {
        rig r;
        rig_open(&r, capped[i]);
        for (int64_t variety = 1000; variety <= 8000; variety *= 2) {
            make_rows(&r, MANY_ROWS, variety);
            r.call.in_panes = true;
            void *merged = add_in_parts(&r, r.row_count);
            r.call.in_panes = false;
            assert_same_result(&r, merged, add_first_rows(&r, r.row_count));
        }
        arena_release(&r.arena);
    }
}

static void undo_undoes(UNUSED void **state) {
    oriel_error err;
    for (size_t i = 0; i < LENGTH(trials); i++) {
        rig r;
        rig_open(&r, trials[i]);
        /* A list only finds the row to undo by its value, which a limit may have kept out. */
        for (int round = 0; round < ROUNDS && r.class->undo && !trials[i].limit; round++) {
            make_a_few_rows(&r);
            void *undone = add_first_rows(&r, r.row_count);
            size_t kept = (size_t)random_below(&r.seed, (int64_t)r.row_count + 1);
            for (size_t row = r.row_count; row > kept; row--)
                assert_ok(r.class->undo(&r.call, undone, (agg_input){r.rows[row - 1], row}, &err));
            assert_same_result(&r, undone, add_first_rows(&r, kept));
        }
        arena_release(&r.arena);
    }
}

static void a_set_can_undo_in_any_order(UNUSED void **state) {
    oriel_error err;
    rig r;
    rig_open(&r, (trial){"HISTOGRAM", "s", 0});
    make_rows(&r, 1000, 600);
    void *undone = add_first_rows(&r, r.row_count), *rest = new_state(&r);
    for (size_t row = 0; row < r.row_count; row++) {
        if (random_below(&r.seed, 3) == 0)
            add_row(&r, rest, row);
        else
            assert_ok(r.class->undo(&r.call, undone, (agg_input){r.rows[row], row + 1}, &err));
    }
    assert_same_result(&r, undone, rest);
    arena_release(&r.arena);
}

static slice saved(rig *r, const void *state) {
    buffer bytes = buffer_in(&r->arena);
    r->class->save(&r->call, state, &bytes);
    return buffer_slice(&bytes);
}

/* The bytes and the scratch arena are gone when this returns, as they may be in a task. */
static oriel_status load(rig *r, void *state, slice bytes, oriel_error *err) {
    char *copy = memcpy(malloc(MAX(bytes.size, 1)), bytes.data, bytes.size);
    wire_reader in = {.rest = {copy, bytes.size}};
    arena scratch = {0};
    oriel_status status = r->class->load(&r->call, state, &in, &scratch, err);
    if (status == ORIEL_OK) status = wire_check_end(&in, err);
    arena_release(&scratch);
    free(copy);
    return status;
}

/* Also releases the state. */
static void *reloaded(rig *r, void *state) {
    oriel_error err;
    void *loaded = new_state(r);
    assert_ok(load(r, loaded, saved(r, state), &err));
    release(r, state);
    return loaded;
}

/* A value's stored form tells apart what value_equal does not, such as a MAP's order. */
static slice exact_result(rig *r, const void *state) {
    buffer bytes = buffer_in(&r->arena);
    wire_put_value(&bytes, r->class->result(&r->call, state, &r->arena));
    return buffer_slice(&bytes);
}

static void assert_identical(rig *r, const void *actual, const void *expected) {
    if (slice_equal(exact_result(r, actual), exact_result(r, expected)) &&
        slice_equal(saved(r, actual), saved(r, expected)))
        return;
    assert_string_equal(r->call.def->signature, "unchanged by saving and loading");
}

/* Applies one random operation to the first of two states. */
static void act(rig *r, void *states[2], size_t row, int64_t choice) {
    oriel_error err;
    const agg_class *c = r->class;
    if (choice == 0 || (choice == 1 && c->merge_sessions)) {
        assert_ok((choice ? c->merge_sessions : c->merge)(&r->call, states[0], states[1], &err));
        release(r, states[1]);
        states[1] = new_state(r);
    } else if (choice == 2 && c->undo) {
        assert_ok(c->undo(&r->call, states[0], (agg_input){r->rows[row / 2], row + 1}, &err));
    } else {
        add_row(r, states[choice % 2], row);
    }
}

static void check_reloading(rig *r, int64_t rows_per_reload) {
    void *unbroken[2] = {new_state(r), new_state(r)}, *broken[2] = {new_state(r), new_state(r)};
    for (size_t row = 0; row < r->row_count; row++) {
        int64_t choice = random_below(&r->seed, 10);
        act(r, unbroken, row, choice);
        act(r, broken, row, choice);
        if (random_below(&r->seed, rows_per_reload)) continue;
        for (size_t i = 0; i < 2; i++) {
            broken[i] = reloaded(r, broken[i]);
            assert_identical(r, broken[i], unbroken[i]);
        }
    }
    for (size_t i = 0; i < 2; i++) {
        assert_identical(r, broken[i], unbroken[i]);
        release(r, broken[i]);
        release(r, unbroken[i]);
    }
}

static void a_loaded_state_behaves_as_the_saved_one(UNUSED void **state) {
    for (size_t i = 0; i < LENGTH(trials); i++) {
        rig r;
        rig_open(&r, trials[i]);
        for (int round = 0; round < ROUNDS; round++) {
            make_a_few_rows(&r);
            check_reloading(&r, 1 + round % 8);
        }
        make_rows(&r, MANY_ROWS, MANY_ROWS); /* Past every cap. */
        check_reloading(&r, MANY_ROWS / 10);
        arena_release(&r.arena);
    }
}

/* Whatever loads must also be fit for use. */
static bool loads(rig *r, slice bytes) {
    oriel_error err;
    void *loaded = new_state(r), *merged = add_first_rows(r, 1);
    bool is_sound = load(r, loaded, bytes, &err) == ORIEL_OK;
    if (is_sound) {
        (void)r->class->merge(&r->call, merged, loaded, &err);
        (void)r->class->add(&r->call, loaded, (agg_input){r->rows[0], r->row_count + 1}, &err);
        text_of(r, r->class->result(&r->call, loaded, &r->arena));
    }
    release(r, loaded);
    release(r, merged);
    return is_sound;
}

static void check_damage(rig *r, int attempts) {
    meter held = {0};
    meter_switch(&held);
    void *whole = add_first_rows(r, r->row_count);
    slice bytes = saved(r, whole);
    release(r, whole);
    for (int i = 0; i < attempts; i++) {
        size_t at = (size_t)random_below(&r->seed, (int64_t)bytes.size);
        assert_false(loads(r, (slice){bytes.data, at}));
        char *mutant = arena_text(&r->arena, bytes);
        mutant[at] = (char)random_below(&r->seed, i % 2 ? 256 : TYPE_ERROR + 1);
        loads(r, (slice){mutant, bytes.size});
    }
    meter_switch(NULL);
    assert_int_equal(held.bytes, 0);
}

static void damaged_bytes_neither_crash_nor_leak(UNUSED void **state) {
    rig r;
    for (size_t i = 0; i < LENGTH(trials); i++) {
        rig_open(&r, trials[i]);
        for (size_t count = 1; count < 20; count++) {
            make_rows(&r, count, 30);
            check_damage(&r, 50);
        }
        arena_release(&r.arena);
    }
    rig_open(&r, (trial){"COUNT_DISTINCT", "l", 0});
    make_rows(&r, MANY_ROWS, MANY_ROWS);
    check_damage(&r, 50);
    arena_release(&r.arena);
}

static void what_a_state_holds_is_metered(UNUSED void **state) {
    for (size_t i = 0; i < LENGTH(trials); i++) {
        rig r;
        rig_open(&r, trials[i]);
        make_rows(&r, 1000, 1000);
        meter held = {0};
        meter_switch(&held);
        void *filled = add_first_rows(&r, r.row_count);
        size_t in_memory = (size_t)held.bytes + r.class->state_size;
        assert_in_range(saved(&r, filled).size, 1, in_memory + WIRE_MAX_NUMBER_BYTES);
        release(&r, filled);
        meter_switch(NULL);
        assert_int_equal(held.bytes, 0);
        arena_release(&r.arena);
    }
}

static void check_format(trial t, const char *expected_hex) {
    rig r;
    rig_open(&r, t);
    make_rows(&r, 3, 20);
    void *filled = add_first_rows(&r, r.row_count);
    slice bytes = saved(&r, filled);
    buffer hex = buffer_in(&r.arena);
    for (size_t i = 0; i < bytes.size; i++) buffer_printf(&hex, "%02x", (uint8_t)bytes.data[i]);
    assert_string_equal(buffer_text(&hex), expected_hex);
    release(&r, filled);
    arena_release(&r.arena);
}

/* Data directories and changelogs hold these bytes. */
static void the_stored_format_never_changes(UNUSED void **state) {
    check_format((trial){"COUNT", "", 0}, "06");
    check_format((trial){"COUNT", "S", 0}, "03010901310109022d310109062d3620202020");
    check_format((trial){"COUNT_DISTINCT", "s", 0},
                 "000331121c8fd52bb00065cd25028f98f158bc25a7b612cba21f");
    check_format((trial){"COUNT_DISTINCT", "n", 0},
                 "00034632e457f4e32e1c887d0626df74c5b4b78fecddc92cfc66");
    check_format((trial){"COUNT_DISTINCT", "D", 0}, "0002cfeb74cd569680f2fd2177ae65c4d97c");
    check_format((trial){"SUM", "i", 0}, "9f9bd0d30d");
    check_format((trial){"SUM", "d", 0}, "c000000000000000");
    check_format((trial){"SUM", "n", 0}, "040400b180c0c5bd8da4c4a601");
    check_format((trial){"AVG", "l", 0}, "069f9bd0d38db483bada01");
    check_format((trial){"AVG", "d", 0}, "06c000000000000000");
    check_format((trial){"STDDEV_SAMP", "i", 0}, "0643c0d4392d856efb019f9bd0d30d");
    check_format((trial){"STDDEV_SAMP", "d", 0}, "0640071c71c71c71c7c000000000000000");
    check_format((trial){"CORRELATION", "dd", 0},
                 "4008000000000000c000000000000000c00d5555555555564010e38e38e38e3840178e38e38e38e34"
                 "011555555555555");
    check_format((trial){"MIN", "i", 0}, "029f9bd0d30d");
    check_format((trial){"MAX", "d", 0}, "053fd5555555555555");
    check_format((trial){"LATEST_BY_OFFSET", "s", 0}, "0309062d3620202020");
    check_format((trial){"TOPK", "ii2", 0},
                 "02020d0202f0d9a2a30202efd9a2a302040d0202efd9a2a30202bfe78a8d09");
    check_format((trial){"HISTOGRAM", "s", 0}, "00030101090131020109022d31030109062d3620202020");
}

/* Each letter is a row, with its index for TOPK to carry. Upper case is the later session. */
static void check_sessions(trial t, const char *rows, const char *expected) {
    oriel_error err;
    rig r;
    rig_open(&r, t);
    make_rows(&r, strlen(rows), 1);
    void *earlier = new_state(&r), *later = new_state(&r), *copy = new_state(&r);
    for (size_t i = 0; i < r.row_count; i++) {
        r.rows[i][0] = value_string(slice_of(arena_printf(&r.arena, "%c", to_lower(rows[i]))));
        r.rows[i][1] = value_int((int32_t)i);
        add_row(&r, rows[i] == to_lower(rows[i]) ? earlier : later, i);
    }
    assert_ok(r.class->merge_sessions(&r.call, earlier, later, &err));
    assert_ok(r.class->merge(&r.call, copy, earlier, &err));
    assert_string_equal(text_of(&r, finish(&r, earlier)), expected);
    assert_string_equal(text_of(&r, finish(&r, copy)), expected);
    release(&r, later);
    arena_release(&r.arena);
}

static void sessions_merge_in_order_of_time(UNUSED void **state) {
    check_sessions((trial){"COLLECT_LIST", "s", 0}, "AbCd", "[b, d, a, c]");
    check_sessions((trial){"COLLECT_LIST", "s", 3}, "AbCd", "[b, d, a]");
    check_sessions((trial){"COLLECT_SET", "s", 3}, "ACbEc", "[b, c, a]");
    check_sessions((trial){"LATEST_BY_OFFSET", "s2", 0}, "AbCd", "[a, b]");
    check_sessions((trial){"TOPK", "si1", 0}, "Zz", "[Struct{sort_col=z,col0=1}]");
}

static void doubles_order_as_in_java(UNUSED void **state) {
    static const double rising[] = {-INFINITY, -2.5, -0.0, 0.0, 1e-310, INFINITY, -NAN};
    for (size_t i = 0; i + 1 < LENGTH(rising); i++) {
        for (size_t is_max = 0; is_max < 2; is_max++) {
            rig r;
            rig_open(&r, (trial){is_max ? "MAX" : "MIN", "d", 0});
            make_rows(&r, 2, 1);
            r.rows[0][0] = value_double(rising[i]);
            r.rows[1][0] = value_double(rising[i + 1]);
            assert_true(value_equal(finish(&r, add_first_rows(&r, 2)), r.rows[is_max][0]));
            arena_release(&r.arena);
        }
    }
}

static void a_distinct_count_is_exact_and_then_close(UNUSED void **state) {
    oriel_error err;
    distinct_counter counter = {0};
    for (int64_t n = 1; n <= 200000; n++) {
        assert_ok(distinct_counter_add(&counter, value_bigint(n), &err));
        assert_ok(distinct_counter_add(&counter, value_bigint((n + 1) / 2), &err));
        int64_t slack = n <= DISTINCT_EXACT_LIMIT ? 0 : n / 40;
        assert_in_range(distinct_counter_count(&counter), n - slack, n + slack);
    }
    distinct_counter_release(&counter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_aggregate_has_a_trial),
        cmocka_unit_test(merging_equals_adding_in_order),
        cmocka_unit_test(merging_holds_past_the_caps),
        cmocka_unit_test(undo_undoes),
        cmocka_unit_test(a_set_can_undo_in_any_order),
        cmocka_unit_test(a_loaded_state_behaves_as_the_saved_one),
        cmocka_unit_test(damaged_bytes_neither_crash_nor_leak),
        cmocka_unit_test(what_a_state_holds_is_metered),
        cmocka_unit_test(the_stored_format_never_changes),
        cmocka_unit_test(sessions_merge_in_order_of_time),
        cmocka_unit_test(doubles_order_as_in_java),
        cmocka_unit_test(a_distinct_count_is_exact_and_then_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
