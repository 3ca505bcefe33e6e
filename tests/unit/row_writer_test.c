/* row_writer_test.c - The exact text of each output format. */
#include <math.h>

#include "data/decimal.h"
#include "format/row_writer.h"
#include "sample_rows.h"

static const row_writer_options as_json = {.format = OUTPUT_JSON}, as_csv = {.format = OUTPUT_CSV},
                                as_table = {.format = OUTPUT_TABLE};

/* All that a new writer makes of the sample. */
static slice written(sample *s, row_writer_options options) {
    oriel_error err;
    row_writer *writer;
    buffer out = buffer_in(&s->arena);
    assert_ok(row_writer_new(&s->format, &options, &writer, &err));
    assert_ok(row_writer_write(writer, &s->rows, &out, &err));
    assert_ok(row_writer_finish(writer, &out, &err));
    row_writer_free(writer);
    return buffer_slice(&out);
}

static void test_keys_then_bounds_then_values(UNUSED void **state) {
    const column_def columns[] = {value_column("N", TYPE_BIGINT), key_column("K", TYPE_STRING)};
    sample s;
    sample_init(&s, "KAFKA", "JSON", columns, LENGTH(columns));
    s.format.schema.window = WINDOW_SESSION;
    s.format.schema.may_delete = true;
    ADD_ROW(&s, 0, value_bigint(-3), text_value("a"));
    ADD_ROW(&s, ROW_DELETED, VALUE_NULL, text_value("a"));

    assert_slice_equal(
        written(&s, as_json),
        "{\"K\":\"a\",\"WINDOWSTART\":10,\"WINDOWEND\":15,\"N\":-3}\n"
        "{\"K\":\"a\",\"WINDOWSTART\":10,\"WINDOWEND\":15,\"N\":null,\"_deleted\":true}\n");
    assert_slice_equal(written(&s, as_csv), "K,WINDOWSTART,WINDOWEND,N,_deleted\n"
                                            "a,10,15,-3,false\n"
                                            "a,10,15,,true\n");
    assert_slice_equal(written(&s, as_table),
                       "┌───┬─────────────┬───────────┬──────┬──────────┐\n"
                       "│ K │ WINDOWSTART │ WINDOWEND │    N │ _deleted │\n"
                       "├───┼─────────────┼───────────┼──────┼──────────┤\n"
                       "│ a │          10 │        15 │   -3 │ false    │\n"
                       "│ a │          10 │        15 │ null │ true     │\n"
                       "└───┴─────────────┴───────────┴──────┴──────────┘\n");
    assert_slice_equal(written(&s, (row_writer_options){.format = OUTPUT_RECORDS, .topic = "t"}),
                       "{\"topic\":\"t\",\"key\":\"a\",\"value\":{\"N\":-3},\"timestamp\":7,"
                       "\"window\":{\"start\":10,\"end\":15,\"type\":\"session\"}}\n"
                       "{\"topic\":\"t\",\"key\":\"a\",\"value\":null,\"timestamp\":7,"
                       "\"window\":{\"start\":10,\"end\":15,\"type\":\"session\"}}\n");

    s.format.schema.is_projection = true;
    assert_slice_equal(written(&s, as_csv), "N,K,_deleted\n-3,a,false\n,a,true\n");
    arena_release(&s.arena);
}

static void test_each_scalar(UNUSED void **state) {
    const sql_type money = {.kind = TYPE_DECIMAL, .precision = 4, .scale = 2};
    const struct {
        value v;
        const char *json, *csv;
    } cases[] = {
        {VALUE_NULL, "null", ""},
        {value_boolean(true), "true", "true"},
        {value_bigint(INT64_MIN), "-9223372036854775808", "-9223372036854775808"},
        {value_double(-1e7), "-1.0E7", "-1.0E7"},
        {value_double(NAN), "\"NaN\"", "NaN"},
        {value_double(-INFINITY), "\"-Infinity\"", "-Infinity"},
        {decimal_of(-150, 2), "-1.50", "-1.50"},
        {value_integer(TYPE_DATE, -1), "\"1969-12-31\"", "1969-12-31"},
        {value_integer(TYPE_TIME, 60001), "\"00:01:00.001\"", "00:01:00.001"},
        {value_integer(TYPE_TIMESTAMP, 1000), "\"1970-01-01T00:00:01.000Z\"",
         "1970-01-01T00:00:01.000Z"},
        {value_text(TYPE_BYTES, slice_of("\xff")), "\"/w==\"", "/w=="},
        {text_value(""), "\"\"", "\"\""},
        {text_value(" é "), "\" é \"", " é "},
        {text_value("a,b"), "\"a,b\"", "\"a,b\""},
        {text_value("say \"x\""), "\"say \\\"x\\\"\"", "\"say \"\"x\"\"\""},
        {text_value("a\nb\\"), "\"a\\nb\\\\\"", "\"a\nb\\\""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        type_kind kind = cases[i].v.kind;
        const column_def column = {.name = "V",
                                   .type = kind == TYPE_DECIMAL ? &money : type_of(kind)};
        sample s;
        sample_init(&s, "KAFKA", "JSON", &column, 1);
        ADD_ROW(&s, 0, cases[i].v);
        assert_slice_equal(written(&s, as_json),
                           arena_printf(&s.arena, "{\"V\":%s}\n", cases[i].json));
        assert_slice_equal(written(&s, as_csv), arena_printf(&s.arena, "V\n%s\n", cases[i].csv));
        arena_release(&s.arena);
    }
}

static void test_nested_values_are_json(UNUSED void **state) {
    const sql_type times = {.kind = TYPE_ARRAY, .item = type_of(TYPE_TIMESTAMP)};
    const sql_type map = {.kind = TYPE_MAP, .key = type_of(TYPE_INT), .item = &times};
    const field fields[] = {{"M", &map}, {"x", type_of(TYPE_DOUBLE)}};
    const sql_type outer = {.kind = TYPE_STRUCT, .fields = fields, .field_count = 2};
    const column_def column = {.name = "S", .type = &outer};
    const value items[] = {value_integer(TYPE_TIMESTAMP, 5), VALUE_NULL};
    const value entries[] = {value_int(1), value_nested(TYPE_ARRAY, items, 2), VALUE_NULL,
                             VALUE_NULL};
    const value members[] = {value_nested(TYPE_MAP, entries, 2), value_double(INFINITY)};
    sample s;
    sample_init(&s, "KAFKA", "JSON", &column, 1);
    ADD_ROW(&s, 0, value_nested(TYPE_STRUCT, members, 2));

    assert_slice_equal(written(&s, as_json),
                       "{\"S\":{\"M\":{\"1\":[\"1970-01-01T00:00:00.005Z\",null],"
                       "\"null\":null},\"x\":\"Infinity\"}}\n");
    assert_slice_equal(written(&s, as_csv),
                       "S\n\"{\"\"M\"\":{\"\"1\"\":[\"\"1970-01-01T00:00:00.005Z\"\",null],"
                       "\"\"null\"\":null},\"\"x\"\":\"\"Infinity\"\"}\"\n");
    arena_release(&s.arena);
}

/* Strings on both sides of the limit for the fast path, with more of the row after them. */
static void test_strings_of_every_length(UNUSED void **state) {
    const char *name = "A_NAME_THAT_IS_LONGER_THAN_TWO_CHUNKS";
    const column_def columns[] = {value_column("S", TYPE_STRING), value_column(name, TYPE_INT)};
    sample s;
    sample_init(&s, "KAFKA", "JSON", columns, LENGTH(columns));
    buffer text = buffer_in(&s.arena), json = text, csv = text;
    buffer_repeat(&text, 'x', SAMPLE_ROWS);
    buffer_printf(&csv, "S,%s\n", name);
    for (int size = 1; size <= SAMPLE_ROWS; size++) {
        ADD_ROW(&s, 0, value_string((slice){text.data, (size_t)size}), value_int(size));
        buffer_printf(&json, "{\"S\":\"%.*s\",\"%s\":%d}\n", size, text.data, name, size);
        buffer_printf(&csv, "%.*s,%d\n", size, text.data, size);
    }
    assert_slice_equal(written(&s, as_json), buffer_text(&json));
    assert_slice_equal(written(&s, as_csv), buffer_text(&csv));
    arena_release(&s.arena);
}

static void test_csv_disarms_formulas_but_not_numbers(UNUSED void **state) {
    const column_def columns[] = {value_column("=S", TYPE_STRING), value_column("N", TYPE_INT)};
    const char *const texts[] = {"=1", "+1", "-1", "@a,b", "\ta", "\ra", "a=1"};
    sample s;
    sample_init(&s, "KAFKA", "JSON", columns, LENGTH(columns));
    for (size_t i = 0; i < LENGTH(texts); i++) ADD_ROW(&s, 0, text_value(texts[i]), value_int(-1));

    assert_slice_equal(
        written(&s, as_csv),
        "'=S,N\n'=1,-1\n'+1,-1\n'-1,-1\n\"'@a,b\",-1\n'\ta,-1\n\"'\ra\",-1\na=1,-1\n");
    assert_slice_equal(written(&s, (row_writer_options){.format = OUTPUT_CSV, .exact_csv = true}),
                       "=S,N\n=1,-1\n+1,-1\n-1,-1\n\"@a,b\",-1\n\ta,-1\n\"\ra\",-1\na=1,-1\n");
    arena_release(&s.arena);
}

static void test_csv_quotes_whatever_holds_the_delimiter(UNUSED void **state) {
    const column_def columns[] = {value_column("S", TYPE_STRING), value_column("X", TYPE_DOUBLE)};
    sample s;
    sample_init(&s, "KAFKA", "JSON", columns, LENGTH(columns));
    ADD_ROW(&s, 0, text_value("a,b"), value_double(1.5));
    assert_slice_equal(written(&s, (row_writer_options){.format = OUTPUT_CSV, .delimiter = '.'}),
                       "S.X\na,b.\"1.5\"\n");
    arena_release(&s.arena);
}

static void test_no_rows_still_give_a_header(UNUSED void **state) {
    const column_def column = value_column("N", TYPE_INT);
    sample s;
    sample_init(&s, "KAFKA", "JSON", &column, 1);
    assert_slice_equal(written(&s, as_json), "");
    assert_slice_equal(written(&s, as_csv), "N\n");
    assert_slice_equal(written(&s, as_table), "┌───┐\n│ N │\n├───┤\n└───┘\n");
    arena_release(&s.arena);
}

static void test_table_lines_up_wide_text_and_escapes_controls(UNUSED void **state) {
    const column_def column = value_column("S", TYPE_STRING);
    const char right_to_left_override[] = {(char)0xE2, (char)0x80, (char)0xAE, 0};
    sample s;
    sample_init(&s, "KAFKA", "JSON", &column, 1);
    ADD_ROW(&s, 0, text_value("東京"));
    ADD_ROW(&s, 0, text_value("\033[2J\n"));
    ADD_ROW(&s, 0, text_value("\xc2\x9b"));
    ADD_ROW(&s, 0, text_value(right_to_left_override));
    assert_slice_equal(written(&s, as_table), "┌─────────────┐\n"
                                              "│ S           │\n"
                                              "├─────────────┤\n"
                                              "│ 東京        │\n"
                                              "│ \\u001b[2J\\n │\n"
                                              "│ \\u009b      │\n"
                                              "│ \\u202e      │\n"
                                              "└─────────────┘\n");
    slice coloured = written(&s, (row_writer_options){.format = OUTPUT_TABLE, .colour = true});
    assert_true(slice_starts_with(coloured, "\033[2m┌"));
    arena_release(&s.arena);
}

static void test_table_holds_rows_back_and_widens_later(UNUSED void **state) {
    const column_def column = value_column("N", TYPE_INT);
    oriel_error err;
    row_writer *writer;
    sample s;
    sample_init(&s, "KAFKA", "JSON", &column, 1);
    buffer out = buffer_in(&s.arena);
    assert_ok(row_writer_new(&s.format, &as_table, &writer, &err));
    ADD_ROW(&s, 0, value_int(1));
    assert_ok(row_writer_write(writer, &s.rows, &out, &err));
    assert_int_equal(out.size, 0);
    assert_ok(row_writer_flush(writer, &out, &err));

    ADD_ROW(&s, 0, value_int(1000));
    assert_ok(row_writer_write(writer, &s.rows, &out, &err));
    assert_slice_equal(buffer_slice(&out), "┌───┐\n│ N │\n├───┤\n│ 1 │\n│ 1 │\n└───┘\n"
                                           "┌───────┐\n│     N │\n├───────┤\n│  1000 │\n");
    row_writer_free(writer);
    arena_release(&s.arena);
}

static void test_table_never_cuts_a_long_cell_nor_pads_to_it(UNUSED void **state) {
    enum { LONG_CELL = 100000 };
    const column_def column = value_column("S", TYPE_STRING);
    sample s;
    sample_init(&s, "KAFKA", "JSON", &column, 1);
    buffer text = buffer_in(&s.arena);
    buffer_repeat(&text, 'x', LONG_CELL);
    ADD_ROW(&s, 0, value_string(buffer_slice(&text)));
    ADD_ROW(&s, 0, text_value("y"));
    slice table = written(&s, as_table);
    assert_non_null(memmem(table.data, table.size, text.data, text.size));
    assert_in_range(table.size, LONG_CELL, LONG_CELL + 2000);
    arena_release(&s.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keys_then_bounds_then_values),
        cmocka_unit_test(test_each_scalar),
        cmocka_unit_test(test_nested_values_are_json),
        cmocka_unit_test(test_strings_of_every_length),
        cmocka_unit_test(test_csv_disarms_formulas_but_not_numbers),
        cmocka_unit_test(test_csv_quotes_whatever_holds_the_delimiter),
        cmocka_unit_test(test_no_rows_still_give_a_header),
        cmocka_unit_test(test_table_lines_up_wide_text_and_escapes_controls),
        cmocka_unit_test(test_table_holds_rows_back_and_widens_later),
        cmocka_unit_test(test_table_never_cuts_a_long_cell_nor_pads_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
