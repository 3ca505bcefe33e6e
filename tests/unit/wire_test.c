/* wire_test.c - The pieces of stored formats, and values made of them: their exact bytes, and what
 * a reader does with bytes that are cut short or impossible. */
#include "unit.h"

#include "data/decimal.h"
#include "data/value_wire.h"

#define BYTES(literal) ((slice){literal, sizeof(literal) - 1})
#define READER(literal) (&(wire_reader){.rest = BYTES(literal)})

static void assert_written(buffer *out, slice expected) {
    assert_int_equal(out->size, expected.size);
    assert_memory_equal(out->data, expected.data, expected.size);
    buffer_release(out);
}

static void pieces_have_fixed_bytes(UNUSED void **state) {
    buffer out = {0};
    wire_put_unsigned(&out, 127);
    wire_put_unsigned(&out, 300);
    wire_put_signed(&out, -1);
    wire_put_signed(&out, 64);
    wire_put_word(&out, 0x0102030405060708);
    wire_put_double(&out, -2.0);
    wire_put_bytes(&out, slice_of("hi"));
    assert_written(&out, BYTES("\x7f\xac\x02\x01\x80\x01\1\2\3\4\5\6\7\10\xc0\0\0\0\0\0\0\0\2hi"));
}

static void numbers_of_every_length_come_back(UNUSED void **state) {
    oriel_error err;
    for (int bit = 0; bit < 64; bit++) {
        for (uint64_t less = 0; less < 2; less++) {
            uint64_t number = (UINT64_C(1) << bit) - less;
            buffer out = {0};
            wire_put_unsigned(&out, number);
            wire_put_unsigned(&out, ~number);
            wire_put_signed(&out, (int64_t)number);
            wire_put_signed(&out, (int64_t)~number);
            wire_put_word(&out, number);
            wire_reader in = {.rest = buffer_slice(&out)};
            assert_int_equal(wire_take_unsigned(&in), number);
            assert_int_equal(wire_take_unsigned(&in), ~number);
            assert_int_equal(wire_take_signed(&in), number);
            assert_int_equal(wire_take_signed(&in), ~number);
            assert_int_equal(wire_check_end(&in, &err), ORIEL_IO);
            assert_int_equal(wire_take_word(&in), number);
            assert_ok(wire_check_end(&in, &err));
            buffer_release(&out);
        }
    }
}

static void assert_damaged(wire_reader *in, uint64_t taken) {
    oriel_error err;
    assert_int_equal(taken, 0);
    assert_int_equal(wire_check(in, &err), ORIEL_IO);
    assert_int_equal(wire_take_unsigned(in), 0);
    assert_int_equal(wire_take_bytes(in).size, 0);
}

static void a_damaged_reader_gives_zeros(UNUSED void **state) {
    wire_reader *in = READER("\x80");
    assert_damaged(in, wire_take_unsigned(in));
    in = READER("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\1\1");
    assert_damaged(in, wire_take_unsigned(in));
    in = READER("1234567");
    assert_damaged(in, wire_take_word(in));
    in = READER("\3\1\1");
    assert_damaged(in, wire_take_count(in));
    in = READER("\3\1\1");
    assert_damaged(in, wire_take_bytes(in).size);
}

static void check_value(value v, slice expected) {
    oriel_error err;
    arena scratch = {0};
    wire_reader in = {.rest = expected};
    buffer out = {0};
    wire_put_value(&out, v);
    assert_written(&out, expected);
    value taken = wire_take_value(&in, &scratch);
    assert_ok(wire_check_end(&in, &err));
    assert_true(value_equal(taken, v));
    wire_put_value(&out, taken);
    assert_written(&out, expected);
    for (size_t size = 0; size < expected.size; size++) {
        in = (wire_reader){.rest = {expected.data, size}};
        wire_take_value(&in, &scratch);
        assert_true(in.is_damaged);
    }
    arena_release(&scratch);
}

static void values_have_fixed_bytes(UNUSED void **state) {
    arena a = {0};
    const value items[] = {value_string(slice_of("k")), VALUE_NULL};
    const value map = value_nested(TYPE_MAP, items, 1);
    check_value(VALUE_NULL, BYTES("\0"));
    check_value(value_boolean(true), BYTES("\1\2"));
    check_value(value_int(-2), BYTES("\2\3"));
    check_value(value_bigint(INT64_MIN), BYTES("\3\xff\xff\xff\xff\xff\xff\xff\xff\xff\1"));
    check_value(decimal_of(-15, 1), BYTES("\4\2\0\35"));
    check_value(decimal_parse(&a, slice_of("-184467440737095516.18")),
                BYTES("\4\4\2\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\1"));
    check_value(value_double(-0.0), BYTES("\5\x80\0\0\0\0\0\0\0"));
    check_value(value_double(double_from_bits(0xfff8000000000001)),
                BYTES("\5\xff\xf8\0\0\0\0\0\1"));
    check_value(value_integer(TYPE_DATE, 1), BYTES("\6\2"));
    check_value(value_integer(TYPE_TIME, 2), BYTES("\7\4"));
    check_value(value_integer(TYPE_TIMESTAMP, 3), BYTES("\10\6"));
    check_value(value_string(slice_of("")), BYTES("\11\0"));
    check_value(value_text(TYPE_BYTES, BYTES("\0\xff")), BYTES("\12\2\0\xff"));
    check_value(value_nested(TYPE_ARRAY, items, 2), BYTES("\13\2\11\1k\0"));
    check_value(value_nested(TYPE_STRUCT, &map, 1), BYTES("\15\1\14\1\11\1k\0"));
    arena_release(&a);
}

static bool is_refused(slice bytes, const sql_type *type) {
    arena scratch = {0};
    wire_reader in = {.rest = bytes};
    if (type)
        wire_take_typed(&in, type, &scratch);
    else
        wire_take_value(&in, &scratch);
    arena_release(&scratch);
    return in.is_damaged;
}

static void impossible_values_are_damage(UNUSED void **state) {
    assert_true(is_refused(BYTES("\16\0"), NULL));                    /* An error. */
    assert_true(is_refused(BYTES("\4\1\0\0"), NULL));                 /* A scale of -1. */
    assert_true(is_refused(BYTES("\4\0\1\0\0\0\0\0\0\0\0\0"), NULL)); /* A top limb of 0. */
    buffer bytes = {0};
    buffer_append(&bytes, BYTES("\4\0\x80\x10\0")); /* 2,048 limbs. */
    buffer_repeat(&bytes, 1, 2048 * sizeof(uint64_t));
    assert_true(is_refused(buffer_slice(&bytes), NULL));
    bytes.size = 0;
    for (int depth = 0; depth < 100000; depth++) buffer_append(&bytes, BYTES("\13\1"));
    buffer_append_char(&bytes, 0);
    assert_true(is_refused(buffer_slice(&bytes), NULL));
    buffer_release(&bytes);
}

static void a_value_of_another_type_is_damage(UNUSED void **state) {
    arena a = {0};
    const field fields[] = {{"M", type_map(&a, type_of(TYPE_STRING), type_of(TYPE_INT))}};
    const sql_type *type = type_struct(&a, fields, 1);
    assert_false(is_refused(BYTES("\15\1\14\1\11\1k\2\2"), type));
    assert_false(is_refused(BYTES("\15\1\0"), type));
    assert_true(is_refused(BYTES("\15\1\14\1\2\2\11\1k"), type));
    assert_true(is_refused(BYTES("\15\2\0\0"), type));
    assert_true(is_refused(BYTES("\13\1\0"), type));
    arena_release(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_have_fixed_bytes),
        cmocka_unit_test(numbers_of_every_length_come_back),
        cmocka_unit_test(a_damaged_reader_gives_zeros),
        cmocka_unit_test(values_have_fixed_bytes),
        cmocka_unit_test(impossible_values_are_damage),
        cmocka_unit_test(a_value_of_another_type_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
