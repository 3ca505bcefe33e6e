/* record_encoder_test.c - The bytes of records, their JSON form, and the way back from both. */
#include <math.h>

#include "data/decimal.h"
#include "format/record_codec.h"
#include "format/record_json.h"
#include "sample_rows.h"

#define assert_bytes_equal(actual, literal) \
    assert_true(slice_equal(actual, (slice){literal, sizeof(literal) - 1}))

static record encode(sample *s, size_t row) {
    oriel_error err;
    record_encoder *encoder;
    record r;
    assert_ok(record_encoder_new(&s->format, &encoder, &err));
    assert_ok(record_encode(encoder, &s->rows, row, &s->arena, &r, &err));
    record_encoder_free(encoder);
    return r;
}

static slice to_json(sample *s, const record *r) {
    buffer out = buffer_in(&s->arena);
    record_append_json(&out, "t", r, &s->format);
    return buffer_slice(&out);
}

static oriel_status from_json(sample *s, slice text, record *out, oriel_error *err) {
    const json *object;
    TRY(json_parse(&s->arena, text, &object, err));
    return record_from_json(object, &s->format, &s->arena, out, err);
}

static void test_kafka_scalars(UNUSED void **state) {
    const struct {
        value v;
        slice bytes;
        const char *json;
    } cases[] = {
        {value_int(-2), {"\xff\xff\xff\xfe", 4}, "-2"},
        {value_bigint(258), {"\0\0\0\0\0\0\1\2", 8}, "258"},
        {value_double(1.5), {"\x3f\xf8\0\0\0\0\0\0", 8}, "1.5"},
        {value_double(-NAN), {"\x7f\xf8\0\0\0\0\0\0", 8}, "\"NaN\""},
        {text_value(""), {"", 0}, "\"\""},
        {value_text(TYPE_BYTES, slice_of("ab")), {"ab", 2}, "\"ab\""},
        {value_text(TYPE_BYTES, slice_of("\xff")), {"\xff", 1}, "{\"base64\":\"/w==\"}"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const column_def column = value_column("V", cases[i].v.kind);
        oriel_error err;
        sample s;
        sample_init(&s, "KAFKA", "KAFKA", &column, 1);
        record r = encode(&s, ADD_ROW(&s, 0, cases[i].v)), back = {0};
        assert_non_null(r.value.data);
        assert_true(slice_equal(r.value, cases[i].bytes));
        assert_slice_equal(
            to_json(&s, &r),
            arena_printf(&s.arena, "{\"topic\":\"t\",\"key\":null,\"value\":%s,\"timestamp\":7}",
                         cases[i].json));
        assert_ok(from_json(&s, to_json(&s, &r), &back, &err));
        assert_true(slice_equal(back.value, cases[i].bytes));
        arena_release(&s.arena);
    }
}

static void test_delimited_quotes_as_ksqldb_does(UNUSED void **state) {
    const struct {
        value v;
        const char *twice;
    } cases[] = {
        {VALUE_NULL, ","},
        {value_int(-3), "\"-3\",-3"},
        {value_integer(TYPE_TIMESTAMP, 5), "5,5"},
        {text_value(""), "\"\","},
        {text_value("a b"), "a b,a b"},
        {text_value("é"), "\"é\",é"},
        {text_value("#a"), "\"#a\",\"#a\""},
        {text_value("a "), "\"a \",\"a \""},
        {text_value("a,\"b"), "\"a,\"\"b\",\"a,\"\"b\""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        type_kind kind = value_is_null(cases[i].v) ? TYPE_INT : cases[i].v.kind;
        const column_def columns[] = {value_column("A", kind), value_column("B", kind)};
        sample s;
        sample_init(&s, "KAFKA", "DELIMITED", columns, LENGTH(columns));
        assert_slice_equal(encode(&s, ADD_ROW(&s, 0, cases[i].v, cases[i].v)).value,
                           cases[i].twice);
        arena_release(&s.arena);
    }
}

static void test_which_payloads_a_record_has(UNUSED void **state) {
    const column_def columns[] = {
        key_column("K", TYPE_STRING),
        {.name = "H", .type = type_of(TYPE_BYTES), .role = COLUMN_HEADER, .header_key = "h"},
        value_column("V", TYPE_DATE)};
    value day = value_integer(TYPE_DATE, 3);
    sample s;
    sample_init(&s, "JSON", "JSON", columns, LENGTH(columns));
    record r = encode(&s, ADD_ROW(&s, 0, text_value("k"), VALUE_NULL, day));
    assert_slice_equal(r.key, "\"k\"");
    assert_slice_equal(r.value, "{\"V\":3}");

    size_t nulls = ADD_ROW(&s, 0, VALUE_NULL, VALUE_NULL, VALUE_NULL);
    assert_null(encode(&s, nulls).key.data);
    assert_slice_equal(encode(&s, nulls).value, "{\"V\":null}");
    assert_null(
        encode(&s, ADD_ROW(&s, ROW_DELETED, text_value("k"), VALUE_NULL, VALUE_NULL)).value.data);

    s.format.value.wrap = WRAP_NO;
    assert_slice_equal(encode(&s, 0).value, "3");
    assert_null(encode(&s, nulls).value.data);
    arena_release(&s.arena);
}

static void test_a_key_of_nulls_is_not_a_missing_key(UNUSED void **state) {
    const column_def columns[] = {key_column("A", TYPE_INT), key_column("B", TYPE_INT)};
    sample s;
    sample_init(&s, "JSON", "JSON", columns, LENGTH(columns));
    record r = encode(&s, ADD_ROW(&s, 0, VALUE_NULL, VALUE_NULL));
    assert_slice_equal(r.key, "{\"A\":null,\"B\":null}");
    assert_slice_equal(r.value, "{}");
    assert_null(encode(&s, ADD_ROW(&s, ROW_NO_KEY, VALUE_NULL, VALUE_NULL)).key.data);
    arena_release(&s.arena);
}

static void test_a_windowed_key_ends_in_its_window(UNUSED void **state) {
    const column_def columns[] = {key_column("K", TYPE_STRING), value_column("V", TYPE_INT)};
    sample s;
    sample_init(&s, "KAFKA", "DELIMITED", columns, LENGTH(columns));
    size_t row = ADD_ROW(&s, 0, text_value("a"), value_int(1));

    s.format.schema.window = WINDOW_SESSION;
    assert_bytes_equal(encode(&s, row).key, "a\0\0\0\0\0\0\0\x0f\0\0\0\0\0\0\0\x0a");
    s.format.schema.window = WINDOW_HOPPING;
    s.format.schema.window_size_ms = 5;
    record r = encode(&s, row);
    assert_bytes_equal(r.key, "a\0\0\0\0\0\0\0\x0a");
    assert_slice_equal(to_json(&s, &r),
                       "{\"topic\":\"t\",\"key\":\"a\",\"value\":\"1\",\"timestamp\":7,"
                       "\"window\":{\"start\":10,\"end\":15,\"type\":\"time\"}}");
    arena_release(&s.arena);
}

static void test_json_form_keeps_spelling_and_headers(UNUSED void **state) {
    const column_def column = value_column("V", TYPE_INT);
    const char *line =
        "{\"topic\":\"t\",\"key\":null,\"value\":{\"v\": 1.50},\"timestamp\":0,"
        "\"headers\":[{\"KEY\":\"a\",\"VALUE\":\"\"},{\"KEY\":\"b\",\"VALUE\":null}]}";
    oriel_error err;
    record r = {0};
    sample s;
    sample_init(&s, "KAFKA", "JSON", &column, 1);
    assert_ok(from_json(&s, slice_of(line), &r, &err));
    assert_slice_equal(to_json(&s, &r), line);

    assert_ok(from_json(&s, slice_of("{\"key\":1,\"value\":{\n \"v\": 1.50\n}}"), &r, &err));
    assert_null(r.key.data);
    assert_slice_equal(((slice){r.value.data, r.value.size + 1}), "{\"v\":1.50}\n");
    arena_release(&s.arena);
}

static void test_what_is_no_record_is_refused(UNUSED void **state) {
    const column_def columns[] = {key_column("K", TYPE_INT), value_column("V", TYPE_INT)};
    const struct {
        const char *line, *message;
    } cases[] = {
        {"[]", "must be an object"},
        {"{\"key\":2147483648}", "\"key\" must be INTEGER, not 2147483648"},
        {"{\"key\":1}", "needs a \"window\""},
        {"{\"key\":1,\"window\":{\"start\":1.5}}", "\"start\" must be an integer"},
        {"{\"value\":{\"V\":1}}", "\"value\" must be a string"},
        {"{\"timestamp\":\"noon\"}", "\"timestamp\" must be an integer"},
        {"{\"headers\":{}}", "must be an array"},
        {"{\"headers\":[1]}", "a header must be"},
        {"{\"headers\":[{\"KEY\":\"k\",\"VALUE\":\"!\"}]}", "must be base64"},
    };
    sample s;
    sample_init(&s, "KAFKA", "DELIMITED", columns, LENGTH(columns));
    s.format.schema.window = WINDOW_TUMBLING;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        oriel_error err;
        record r;
        assert_int_equal(from_json(&s, slice_of(cases[i].line), &r, &err), ORIEL_BAD_DATA);
        assert_non_null(strstr(err.message, cases[i].message));
    }
    arena_release(&s.arena);
}

/* Never empty, since DELIMITED reads that as NULL. */
static slice random_text(arena *a, uint64_t *seed) {
    static const char *const pieces[] = {"a",  "7",  " ", ",", "\"", "\\",
                                         "\n", "\r", "#", "é", "𝄞",  "\x01"};
    buffer text = buffer_in(a);
    for (int64_t left = random_below(seed, 60); left >= 0; left--)
        buffer_append_text(&text, pieces[random_below(seed, LENGTH(pieces))]);
    return buffer_slice(&text);
}

static value random_value(arena *a, const sql_type *type, uint64_t *seed) {
    uint64_t bits = random_next(seed);
    switch (type->kind) {
    case TYPE_BOOLEAN: return value_boolean(bits & 1);
    case TYPE_DOUBLE: return value_double(ldexp((double)(int64_t)bits, (int)(bits % 200) - 150));
    case TYPE_DECIMAL: return decimal_of((int32_t)bits, type->scale);
    case TYPE_STRING:
    case TYPE_BYTES: return value_text(type->kind, random_text(a, seed));
    default: return value_wrapped(type->kind, bits);
    }
}

static void assert_reads_back(sample *s, record_decoder *decoder, size_t row) {
    oriel_error err;
    decoded back;
    record r = encode(s, row), reread = {0};
    assert_ok(from_json(s, to_json(s, &r), &reread, &err));
    assert_true(slice_equal(reread.key, r.key) && slice_equal(reread.value, r.value));
    assert_ok(record_decode(decoder, &r, 1, &s->arena, &back, &err));
    assert_int_equal(back.rows.row_count, 1);
    for (size_t i = 0; i <= schema_pseudo(&s->format.schema, PSEUDO_WINDOWEND); i++)
        assert_true(value_equal(back.rows.columns[i][0], s->rows.columns[i][row]));
}

static void assert_random_rows_read_back(const char *format) {
    const sql_type money = {.kind = TYPE_DECIMAL, .precision = 12, .scale = 3};
    const column_def columns[] = {
        key_column("K", TYPE_STRING),   value_column("S", TYPE_STRING),
        key_column("J", TYPE_BIGINT),   value_column("I", TYPE_INT),
        value_column("X", TYPE_DOUBLE), value_column("B", TYPE_BOOLEAN),
        {.name = "D", .type = &money},  value_column("T", TYPE_TIMESTAMP),
        value_column("Y", TYPE_BYTES),
    };
    uint64_t seed = 1;
    oriel_error err;
    record_decoder *decoder;
    sample s;
    sample_init(&s, format, format, columns, LENGTH(columns));
    s.format.schema.window = WINDOW_SESSION;
    assert_ok(record_decoder_new(&s.format, NULL, cpu_detect(), &decoder, &err));
    for (size_t row = 0; row < SAMPLE_ROWS; row++) {
        value values[LENGTH(columns)];
        for (size_t i = 0; i < LENGTH(columns); i++) {
            bool is_null = random_below(&seed, 5) == 0;
            values[i] = is_null ? VALUE_NULL : random_value(&s.arena, columns[i].type, &seed);
        }
        assert_reads_back(&s, decoder, sample_add(&s, 0, values));
    }
    record_decoder_free(decoder);
    arena_release(&s.arena);
}

static void test_random_rows_read_back(UNUSED void **state) {
    assert_random_rows_read_back("JSON");
    assert_random_rows_read_back("DELIMITED");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_kafka_scalars),
        cmocka_unit_test(test_delimited_quotes_as_ksqldb_does),
        cmocka_unit_test(test_which_payloads_a_record_has),
        cmocka_unit_test(test_a_key_of_nulls_is_not_a_missing_key),
        cmocka_unit_test(test_a_windowed_key_ends_in_its_window),
        cmocka_unit_test(test_json_form_keeps_spelling_and_headers),
        cmocka_unit_test(test_what_is_no_record_is_refused),
        cmocka_unit_test(test_random_rows_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
