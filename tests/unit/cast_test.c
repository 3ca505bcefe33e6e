/* cast_test.c - Which casts exist, and what SQL alone cannot show. See also sql/cast.sql. */
#include "unit.h"

#include "data/cast.h"

static arena memory;

static int release_memory(UNUSED void **state) {
    arena_release(&memory);
    return 0;
}

static const sql_type *scalar(type_kind kind) {
    return kind == TYPE_DECIMAL ? type_decimal(&memory, 5, 2) : type_of(kind);
}

static void scalars_cast_as_the_table_says(UNUSED void **state) {
    /* A row for each source and a column for each target: i is implicit, c needs CAST. */
    static const char *const table[] = {
        "iiiiiiiiii", /* NULL */
        "i.......c.", /* BOOLEAN */
        ".iiii...c.", /* INT */
        ".ciii...c.", /* BIGINT */
        ".ccii...c.", /* DECIMAL */
        ".ccci...c.", /* DOUBLE */
        ".....i.cc.", /* DATE */
        "......i.c.", /* TIME */
        ".....ccic.", /* TIMESTAMP */
        "ccccciiiii", /* STRING */
        ".........i", /* BYTES */
    };
    for (type_kind from = TYPE_NULL; from <= TYPE_BYTES; from++) {
        for (type_kind to = TYPE_BOOLEAN; to <= TYPE_BYTES; to++) {
            char rule = table[from][to - TYPE_BOOLEAN];
            assert_int_equal(cast_is_allowed(scalar(from), scalar(to)), rule != '.');
            assert_int_equal(cast_is_implicit(scalar(from), scalar(to)), rule == 'i');
        }
    }
}

static void nested_types_follow_their_parts(UNUSED void **state) {
    const sql_type *ints = type_array(&memory, type_of(TYPE_INT));
    const sql_type *doubles = type_array(&memory, type_of(TYPE_DOUBLE));
    assert_true(cast_is_implicit(ints, doubles));
    assert_false(cast_is_implicit(doubles, ints));
    assert_true(cast_is_allowed(doubles, ints));
    assert_false(cast_is_allowed(ints, type_array(&memory, type_of(TYPE_DATE))));
    assert_false(
        cast_is_allowed(type_map(&memory, ints, ints), type_map(&memory, type_of(TYPE_INT), ints)));

    const field fields[] = {{"A", ints}, {"B", ints}};
    const sql_type *both = type_struct(&memory, fields, 2),
                   *b = type_struct(&memory, fields + 1, 1);
    assert_true(cast_is_implicit(b, both));
    assert_false(cast_is_implicit(both, b));
    assert_true(cast_is_allowed(both, b));
}

static void a_failure_names_the_text_and_the_type(UNUSED void **state) {
    value text = value_string(slice_of(" 2147483648 "));
    value failed = cast_value(&memory, text, type_of(TYPE_STRING), type_of(TYPE_INT));
    assert_true(value_is_error(failed));
    assert_string_equal(failed.bytes, "cannot convert '2147483648' to INTEGER: expected a whole "
                                      "number that fits in 32 bits");
}

static void a_date_can_be_too_far_for_a_timestamp(UNUSED void **state) {
    value far = value_integer(TYPE_DATE, INT64_MAX);
    assert_true(
        value_is_error(cast_value(&memory, far, type_of(TYPE_DATE), type_of(TYPE_TIMESTAMP))));
}

static void text_can_go_to_a_buffer_on_the_heap(UNUSED void **state) {
    const value pairs[] = {value_int(2), VALUE_NULL, value_int(1),
                           value_text(TYPE_BYTES, slice_of("or"))};
    buffer text = {0};
    cast_append_text(&text, value_nested(TYPE_MAP, pairs, 2),
                     type_map(&memory, type_of(TYPE_INT), type_of(TYPE_BYTES)));
    assert_slice_equal(buffer_slice(&text), "{1=b3I=, 2=null}");
    buffer_release(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_cast_as_the_table_says),
        cmocka_unit_test(nested_types_follow_their_parts),
        cmocka_unit_test(a_failure_names_the_text_and_the_type),
        cmocka_unit_test(a_date_can_be_too_far_for_a_timestamp),
        cmocka_unit_test(text_can_go_to_a_buffer_on_the_heap),
    };
    return cmocka_run_group_tests(tests, NULL, release_memory);
}
