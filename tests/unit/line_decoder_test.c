/* line_decoder_test.c - How files are laid out, and how their lines become rows. */
#include "format/record_list.h"
#include "reading.h"

/* Appends any warning and then what each line gave, with "; " between them. */
static oriel_status show_file(buffer *shown, const record_format *format, const char *name,
                              const char *text, cpu_features cpu, oriel_error *err) {
    arena *a = shown->arena;
    file_start start = {.name = slice_of(name), .text = padded(a, text), .is_whole = true};
    file_top top;
    const line_layout *layout;
    TRY(file_top_find(format, &start, a, &top, err));
    TRY(line_layout_new(format, start.name, &top, a, &layout, err));
    for (size_t i = 0; line_layout_warning(layout, i); i++)
        buffer_printf(shown, "%s; ", line_layout_warning(layout, i));
    record_list list;
    TRY(record_list_make(&top.dialect, slice_skip(start.text, top.size), cpu, a, &list, err));

    line_decoder *decoder;
    decoded result;
    TRY(line_decoder_new(layout, NULL, cpu, &decoder, err));
    oriel_status status = line_decode(decoder, list.payloads, list.count, a, &result, err);
    line_decoder_free(decoder);
    for (size_t i = 0; status == ORIEL_OK && i < list.count; i++) {
        if (i > 0) buffer_append_text(shown, "; ");
        show_place(shown, &format->schema, &result, i);
        if (line_layout_has_times(layout) && has_row(&result.rows, i))
            buffer_printf(shown, " at %d", (int)result.rows.times_ms[i]);
    }
    return status;
}

static void check_file(const record_format *format, const char *name, const char *text,
                       const char *expected) {
    const cpu_features kernels[] = {CPU_BASELINE, cpu_detect()};
    for (size_t i = 0; i < LENGTH(kernels); i++) {
        arena a = {0};
        oriel_error err;
        buffer shown = buffer_in(&a);
        if (show_file(&shown, format, name, text, kernels[i], &err) != ORIEL_OK)
            buffer_append_text(&shown, err.message);
        assert_slice_equal(buffer_slice(&shown), expected);
        arena_release(&a);
    }
}

#define PETS(format) SOURCE("KAFKA", format, COLUMN("NAME", TYPE(STRING)), KEY("ID", TYPE(INT)))

static void text_splits_at_every_newline(UNUSED void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        arena a = {0};
        buffer text = buffer_in(&a);
        size_t sizes[300], count = (size_t)random_below(&seed, LENGTH(sizes));
        for (size_t i = 0; i < count; i++) {
            sizes[i] = (size_t)random_below(&seed, round + 1);
            buffer_repeat(&text, 'x', sizes[i]);
            buffer_append_char(&text, '\n');
        }
        slice block = scan_padded_copy(&a, buffer_slice(&text)), *lines = NULL;
        size_t found = 0;
        oriel_error err;
        assert_ok(
            lines_split(block, round % 3 ? cpu_detect() : CPU_BASELINE, &a, &lines, &found, &err));
        assert_int_equal(found, count);
        for (size_t i = 0; i < count; i++) {
            assert_ptr_equal(lines[i].data, block.data);
            assert_int_equal(lines[i].size, sizes[i]);
            block = slice_skip(block, sizes[i] + 1);
        }
        arena_release(&a);
    }
}

static void the_name_decides_and_then_the_format(UNUSED void **state) {
    record_format as_json = PETS("JSON"), csv = PETS("DELIMITED"), bare = PETS("KAFKA");
    check_file(&as_json, "a.CSV", "Rex,1\n", "Rex|1");
    check_file(&as_json, "a.tsv", "Rex, Jr\t1\n", "Rex, Jr|1");
    check_file(&csv, "a.ndjson", "{\"id\":1}\n", "null|1");
    check_file(&as_json, "-", "{\"id\":1}\n", "null|1");
    check_file(&bare, "a.log", "Rex, \"1\"\r\n", "Rex, \"1\"|null keyless");
    csv.value.delimiter = ';';
    check_file(&csv, "a.csv", "Rex, Jr;1\n", "Rex, Jr|1");
    check_file(&csv, "a.csv", "Rex,1\n", "Rex|1");
    check_file(&csv, "-", "Rex,1\n", "expected 2 fields but found 1");
    bare = SOURCE("KAFKA", "KAFKA", COLUMN("N", TYPE(BIGINT)));
    check_file(&bare, "-", "12\nx\n",
               "12; column N: cannot read 'x' as BIGINT: it is not an integer");
}

static void blank_lines_and_crlf_are_passed_over(UNUSED void **state) {
    record_format f = PETS("JSON");
    check_file(&f, "-", "{\"id\":1}\r\n\r\n \n {\"id\":2}\r\n", "null|1; blank; blank; null|2");
    check_file(&f, "a.csv", "id,name\r\n1,a\r\n\n2,\"b\"\r\n3,\r\n", "a|1; blank; b|2; null|3");
    check_file(&f, "a.csv", "c,3\na,1\rb,2\n", "c|3; field 2: a carriage return must be in quotes");
    check_file(&f, "-", "{\"id\":\n1}\n",
               "invalid JSON: expected a value but found the end at column 7; "
               "invalid JSON: expected the end but found '}' at column 2");
}

static void files_must_be_utf8(UNUSED void **state) {
    record_format f = PETS("KAFKA");
    const char *problem = "column NAME: cannot read 'caf\uFFFD' as STRING: it is not UTF-8";
    check_file(&f, "-", "caf\xE9\n", problem);
    check_file(&f, "a.csv", "caf\xE9,1\n", problem);
}

static void temporals_may_be_iso_text(UNUSED void **state) {
    record_format f = SOURCE("NONE", "JSON", COLUMN("AT", TYPE(TIMESTAMP)),
                             COLUMN("DAYS", ARRAY_OF(TYPE(DATE))), COLUMN("T", TYPE(TIME)));
    const char *row = "2031-04-05T05:07:08.090|[2031-04-05, 1970-01-02]|06:07";
    check_file(&f, "-",
               "{\"at\":\"2031-04-05T06:07:08.09+01:00\",\"days\":[\"2031-04-05\",1],"
               "\"t\":\"06:07:00.000\"}\n",
               row);
    check_file(&f, "a.csv", "2031-04-05 05:07:08.090,\"[\"\"2031-04-05\"\",1]\",06:07\n", row);
    check_file(&f, "a.csv", "soon,,\n",
               "column AT: cannot read 'soon' as TIMESTAMP: it is neither an integer nor ISO 8601");
}

static void a_header_matches_columns_by_name(UNUSED void **state) {
    record_format f = PETS("DELIMITED");
    check_file(&f, "-", ",Id,2031,\" name \"\n0,1,\xFF,Rex\n", "Rex|1");
    check_file(&f, "-", "name,NAME,id\na,b,1\n", "b|1");
    check_file(&f, "-", "name,id\n\"\",1\n,2\na\n", "|1; null|2; expected 2 fields but found 1");
    check_file(
        &f, "-", "name,age\nRex,3\n",
        "the header lacks ID, so it is NULL in every row. No column takes age; Rex|null keyless");
    check_file(&f, "-", "id,name,id\n", "the header names the column ID twice");
}

static void data_is_not_taken_for_a_header(UNUSED void **state) {
    record_format pets = PETS("DELIMITED");
    check_file(&pets, "-", "name,1\n", "name|1");
    check_file(&pets, "-", "name,1,2\nRex,3\n", "expected 2 fields but found 3; Rex|3");
    record_format words = SOURCE("NONE", "DELIMITED", COLUMN("A", TYPE(STRING)),
                                 COLUMN("B", TYPE(STRING)), COLUMN("C", TYPE(STRING)));
    check_file(&words, "-", "x,a,y\n", "x|a|y");
    check_file(&words, "-", "c,b,a\n1,2,3\n", "3|2|1");
    check_file(&words, "-", "b,x,a\n1,2,3\n",
               "the header lacks C, so it is NULL in every row. No column takes x; 3|1|null");
}

static void a_delimiter_is_guessed_only_where_commas_cannot_be_right(UNUSED void **state) {
    record_format pets = PETS("DELIMITED");
    check_file(&pets, "a.csv", "Rex;1\n", "Rex|1");
    check_file(&pets, "a.csv", "Rex;II,1\n", "Rex;II|1");
    check_file(&pets, "-", "Rex;1\n", "Rex|1");
    record_format words = SOURCE("NONE", "DELIMITED", COLUMN("A", TYPE(STRING)));
    check_file(&words, "a.csv", "x;y\n", "x;y");
}

static void lines_carry_keys_and_deletions(UNUSED void **state) {
    record_format f = PETS("JSON");
    check_file(&f, "-",
               "{\"id\":1,\"name\":\"a\",\"_deleted\":true}\n{\"id\":2,\"_deleted\":0}\n{}\n",
               "null|1 deleted; null|2; null|null keyless");
    check_file(&f, "a.csv", "ID,NAME,_deleted\n1,a,false\n1,,true\n", "a|1; null|1 deleted");
    f = SOURCE("NONE", "JSON", COLUMN("_DELETED", TYPE(BOOLEAN)));
    check_file(&f, "-", "{\"_deleted\":true}\n", "true");
}

static void lines_carry_windows(UNUSED void **state) {
    record_format f = PETS("JSON");
    f.schema.window = WINDOW_TUMBLING;
    f.schema.window_size_ms = 5;
    check_file(&f, "-", "{\"id\":1,\"windowstart\":\"1970-01-01T00:00:01Z\"}\n{}\n",
               "null|1|1000|1005; the source is windowed, but the line has no WINDOWSTART");
    check_file(&f, "a.csv", "a,1\n",
               "the source is windowed, so a header or each line must name a WINDOWSTART field");
    f.schema.window = WINDOW_SESSION;
    check_file(&f, "a.csv", "id,windowstart,windowend,name\n1,2,3,a\n1,2,,a\n",
               "a|1|2|3; the source has session windows, but the line has no WINDOWEND");
}

static void unwrapped_json_is_bare_or_named(UNUSED void **state) {
    record_format f = SOURCE("NONE", "JSON", COLUMN("M", MAP_OF(TYPE(STRING), TYPE(INT))));
    f.value.wrap = WRAP_NO;
    check_file(&f, "-", "{\"a\":1}\n", "{a=1}");
    check_file(&f, "-", "{\"M\":{\"a\":1}}\n", "{a=1}");
}

static void records_are_recognised(UNUSED void **state) {
    const char *line = "{\"topic\":\"t\",\"key\":1,\"value\":{\"name\":\"a\"},\"timestamp\":9}\n";
    record_format f = PETS("JSON");
    check_file(&f, "a.json", line, "a|1 at 9");
    check_file(&f, "-", "{\"topic\":1,\"value\":2,\"timestamp\":3,\"id\":4}\n", "null|4");
    check_file(&f, "a.records", "x\n\n{\"value\":null}\n",
               "invalid JSON: expected a value but found 'x' at column 1; blank; "
               "null|null deleted keyless at 0");
    f = SOURCE("NONE", "JSON", COLUMN("TOPIC", TYPE(STRING)));
    check_file(&f, "a.json", line, "t");
    check_file(&f, "a.records", line, "null at 9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_splits_at_every_newline),
        cmocka_unit_test(the_name_decides_and_then_the_format),
        cmocka_unit_test(blank_lines_and_crlf_are_passed_over),
        cmocka_unit_test(files_must_be_utf8),
        cmocka_unit_test(temporals_may_be_iso_text),
        cmocka_unit_test(a_header_matches_columns_by_name),
        cmocka_unit_test(data_is_not_taken_for_a_header),
        cmocka_unit_test(a_delimiter_is_guessed_only_where_commas_cannot_be_right),
        cmocka_unit_test(lines_carry_keys_and_deletions),
        cmocka_unit_test(lines_carry_windows),
        cmocka_unit_test(unwrapped_json_is_bare_or_named),
        cmocka_unit_test(records_are_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
