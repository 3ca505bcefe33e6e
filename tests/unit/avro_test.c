/* avro_test.c - Avro and its framing: bad bytes, bad schemas, many schemas and a registry that is
 * down. tests/e2e/test_avro.py checks good bytes against another implementation. */
#include "reading.h"

#include "base/text.h"
#include "data/decimal.h"
#include "format/decimal_bytes.h"
#include "format/memory_registry.h"
#include "format/record_json.h"
#include "format/schema_language.h"
#include "format/topic_schema.h"
#include "plan/stages.h"
#include "runtime/engine.h"

/* In the schemas of this file, ' stands for ". */
#define RECORD(fields) "{'type':'record','name':'R','fields':[" fields "]}"
#define FIELD(name, type) "{'name':'" name "','type':" type "}"
#define ARRAY(items) "{'type':'array','items':" items "}"
#define LIST RECORD(FIELD("n", "'int'") "," FIELD("next", "['null','R']"))

/* A memory registry that can be down, and counts its look-ups. */
static struct {
    schema_registry base, *inner;
    bool is_down;
    size_t look_ups;
} registry;

static arena memory;
static oriel_error err;

static oriel_status find_id(UNUSED schema_registry *self, int32_t id, const schema_text **out,
                            oriel_error *e) {
    registry.look_ups++;
    if (registry.is_down) return fail(e, ORIEL_UNAVAILABLE, "the registry is down");
    return registry.inner->find_id(registry.inner, id, out, e);
}

static int set_up(UNUSED void **state) {
    memset(&registry, 0, sizeof registry);
    registry.base.find_id = find_id;
    return memory_registry_new(&registry.inner, &err) != ORIEL_OK;
}

static int tear_down(UNUSED void **state) {
    memory_registry_free(registry.inner);
    arena_release(&memory);
    return 0;
}

static schema_text text_of(const char *quoted) {
    char *text = arena_text(&memory, slice_of(quoted));
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    return (schema_text){.kind = SCHEMA_AVRO, .text = slice_of(text)};
}

static int32_t add_schema(const char *quoted) {
    schema_text text = text_of(quoted);
    const schema_text *added = &text;
    assert_ok(memory_registry_import(registry.inner, "t-value", &text, &added, &err));
    return added->id;
}

static const parsed_schema *parse(const char *quoted) {
    schema_text text = text_of(quoted);
    const parsed_schema *parsed = NULL;
    assert_ok(avro_language.parse(&text, &memory, &parsed, &err));
    return parsed;
}

static void append_hex(buffer *out, const char *hex) {
    for (; *hex; hex += *hex == ' ' ? 1 : 2)
        if (*hex != ' ')
            buffer_append_char(out, (char)(hex_digit_value(hex[0]) * 16 + hex_digit_value(hex[1])));
}

static record record_of_hex(const char *hex) {
    buffer bytes = buffer_in(&memory);
    append_hex(&bytes, hex);
    return (record){.value = scan_padded_copy(&memory, buffer_slice(&bytes))};
}

static record framed(int32_t id, const char *hex) {
    return record_of_hex(arena_printf(&memory, "00%08x%s", (unsigned)id, hex));
}

#define VALUES(...) with_registry(SOURCE("NONE", "AVRO", __VA_ARGS__))

static record_format with_registry(record_format format) {
    format.registry = &registry.base;
    return format;
}

static void check(const char *quoted, record_format format, const char *hex, const char *expected) {
    check_record(&format, framed(add_schema(quoted), hex), expected);
}

static void assert_message(oriel_status status, const char *part) {
    assert_int_equal(status, ORIEL_INVALID_SQL);
    if (!strstr(err.message, part)) assert_string_equal(err.message, part);
}

static void bad_frames_are_explained(UNUSED void **state) {
    record_format f = VALUES(COLUMN("N", TYPE(INT)));
    check_record(&f, record_of_hex(""),
                 "0 bytes are too few for AVRO, which starts with a schema's id");
    check_record(&f, record_of_hex("00000000"),
                 "4 bytes are too few for AVRO, which starts with a schema's id");
    check_record(&f, record_of_hex("7b226e223a317d"),
                 "the magic byte is 0x7B, but that of AVRO is 0");
    check_record(&f, record_of_hex("01aabbccddee"),
                 "the magic byte is 1: schemas named by GUID are not supported");
    check_record(&f, framed(77, "02"), "the registry has no schema 77");
    check_record(&f, framed(-1, "02"), "the registry has no schema -1");
    check("'int'", f, "02", "schema 1: it is a bare int, but the columns are wrapped in a record");
}

static void bad_lengths_and_counts_are_explained(UNUSED void **state) {
    record_format text = VALUES(COLUMN("V", TYPE(STRING)));
    const char *string = RECORD(FIELD("v", "['null','string']"));
    check(string, text, "", "column V: the data ends too soon");
    check(string, text, "04", "column V: the schema has no branch or symbol 2");
    check(string, text, "02 06 61", "column V: the data is too short for a length of 3");
    check(string, text, "02 01", "column V: the data is too short for a length of -1");
    check(string, text, "02 feffffffffffffffff01",
          "column V: the data is too short for a length of 9223372036854775807");
    check(string, text, "02 ffffffffffffffffffff01",
          "column V: an integer is longer than 10 bytes");
    check(string, text, "02 04 61ff", "a\xEF\xBF\xBD");
    check(RECORD(FIELD("v", "'int'")), text, "8080808010", "column V: an int cannot be 2147483648");

    record_format list = VALUES(COLUMN("V", ARRAY_OF(TYPE(INT))));
    const char *ints = RECORD(FIELD("v", ARRAY("'int'"))),
               *nulls = RECORD(FIELD("v", ARRAY("'null'")));
    check(ints, list, "02 02 03 04 04 06 02 08 00", "[1, 2, 3, 4]");
    check(ints, list, "feffffff0f 02", "column V: the data is too short for a count of 2147483647");
    check(ints, list, "ffffffffffffffffff01 00",
          "column V: the data is too short for a count of -9223372036854775808");
    check(nulls, list, "04 00", "[null, null]");
    check(nulls, list, "feffffffffffffffff01 00",
          "column V: the items that take no bytes number more than 1000");
    check(nulls, VALUES(COLUMN("W", TYPE(INT))), "e807 e807 02 00",
          "field v: the items that take no bytes number more than 1000");
}

static void recursion_is_bounded(UNUSED void **state) {
    record_format two = VALUES(COLUMN("N", TYPE(INT)), COLUMN("NEXT", STRUCT_OF({"N", TYPE(INT)})));
    check(LIST, two, "02 02 04 02 06 00", "1|Struct{N=2}");
    buffer deep = buffer_in(&memory);
    for (int i = 0; i < 20000; i++) buffer_append_text(&deep, "0202");
    check(LIST, two, buffer_text(&deep),
          "column NEXT: field next: the data is nested deeper than 500");
    check(RECORD(FIELD("r", "'R'")), two, "", "field r: the data is nested deeper than 500");

    buffer text = buffer_in(&memory);
    record endless = framed(add_schema(RECORD(FIELD("r", "'R'"))), "");
    record_append_json(&text, "t", &endless, &two);
    assert_non_null(strstr(buffer_text(&text), "\"value\":{\"base64\":"));
    const sql_type *type;
    assert_message(avro_language.infer(parse(LIST), &(schema_options){0}, &memory, &type, &err),
                   "it is recursive");
}

/* Each record holds the one before it twice, so there are 2^60 fields that take no bytes. */
static void a_short_schema_cannot_ask_for_endless_work(UNUSED void **state) {
    const char *s = "{'type':'record','name':'R0','fields':[]}";
    for (int i = 1; i <= 60; i++)
        s = arena_printf(&memory,
                         "{'type':'record','name':'R%d','fields':[" FIELD("a", "%s") "," FIELD(
                             "b", "'R%d'") "]}",
                         i, s, i - 1);
    check(s, VALUES(COLUMN("N", TYPE(INT))), "", "null");
    const sql_type *type;
    assert_message(avro_language.infer(parse(s), &(schema_options){0}, &memory, &type, &err),
                   "more than 100000 fields");
    buffer text = buffer_in(&memory);
    assert_int_equal(avro_language.to_json(parse(s), slice_of(""), &text, &err), ORIEL_BAD_DATA);
    assert_ok(avro_language.check_reads(parse(s), parse(s), &err));
}

static void types_convert_as_in_ksqldb(UNUSED void **state) {
#define CHECK(from, to, hex, expected) \
    check(RECORD(FIELD("v", from)), VALUES(COLUMN("V", to)), hex, expected)
#define DECIMAL_4_2 "{'type':'bytes','logicalType':'decimal','precision':4,'scale':2}"
    CHECK("'int'", TYPE(BIGINT), "03", "-2");
    CHECK("'long'", TYPE(INT), "02", "column V: cannot read an Avro long as INTEGER");
    CHECK("['null','int']", TYPE(DOUBLE), "00", "column V: cannot read an Avro int as DOUBLE");
    CHECK("'float'", TYPE(DOUBLE), "cdcc8c3f", "1.100000023841858");
    CHECK("'float'", TYPE(STRING), "cdcc8c3f", "1.1");
    CHECK("'boolean'", TYPE(STRING), "01", "true");
    CHECK("'bytes'", TYPE(STRING), "00", "column V: cannot read an Avro bytes as STRING");
    CHECK("'int'", TYPE(DATE), "02", "1970-01-02");
    CHECK("'int'", TYPE(TIME), "01", "column V: the time is not from 0 to 86400000 ms");
    CHECK("{'type':'long','logicalType':'timestamp-micros'}", TYPE(TIMESTAMP), "01",
          "1969-12-31T23:59:59.999");
    CHECK("{'type':'long','logicalType':'timestamp-micros'}", TYPE(BIGINT), "01", "-1");
    CHECK(DECIMAL_4_2, DECIMAL_OF(6, 3), "04 ff7f", "-1.290");
    CHECK(DECIMAL_4_2, DECIMAL_OF(4, 2), "00", "column V: the decimal has no bytes");
    CHECK(DECIMAL_4_2, TYPE(STRING), "02 05", "0.05");
    CHECK("['null','int','string']", STRUCT_OF({"INT", TYPE(INT)}, {"STRING", TYPE(STRING)}),
          "04 02 61", "Struct{STRING=a}");
    CHECK("['null','int','string']", STRUCT_OF({"INT", TYPE(INT)}), "00", "null");
    check(RECORD(FIELD("v", "'int'")), VALUES(COLUMN("v", TYPE(INT)), COLUMN("V", TYPE(STRING))),
          "02", "1|1");
    check("['null'," RECORD(FIELD("v", "'int'")) "]", VALUES(COLUMN("V", TYPE(INT))), "00",
          "null deleted");
}

static void a_registered_schema_may_have_any_names(UNUSED void **state) {
    schema_text text = text_of(RECORD(FIELD("user-id", "'int'")));
    const parsed_schema *parsed;
    assert_message(avro_language.parse(&text, &memory, &parsed, &err), "is not an Avro name");
    text.id = 5;
    const schema_text *added;
    assert_ok(memory_registry_import(registry.inner, "t-value", &text, &added, &err));
    record_format f = VALUES(COLUMN("USER-ID", TYPE(INT)));
    check_record(&f, framed(5, "02"), "1");
}

static void a_registry_that_is_down_spoils_no_record(UNUSED void **state) {
    record_format f = VALUES(COLUMN("N", TYPE(INT)));
    record records[] = {framed(add_schema(LIST), "02 00"), framed(2, "04")};
    record_decoder *decoder;
    decoded result;
    assert_ok(record_decoder_new(&f, NULL, CPU_BASELINE, &decoder, &err));
    registry.is_down = true;
    assert_int_equal(record_decode(decoder, records, 2, &memory, &result, &err), ORIEL_UNAVAILABLE);
    registry.is_down = false;
    assert_ok(record_decode(decoder, records, 2, &memory, &result, &err));
    assert_string_equal(result.problems[1], "the registry has no schema 2");

    assert_int_equal(add_schema(RECORD(FIELD("n", "'int'"))), 2);
    assert_ok(record_decode(decoder, records, 2, &memory, &result, &err));
    registry.is_down = true; /* Both are known by now. */
    assert_ok(record_decode(decoder, records, 2, &memory, &result, &err));
    assert_int_equal(result.rows.row_count, 2);
    assert_int_equal(result.rows.columns[0][1].integer, 2);
    record_decoder_free(decoder);
}

/* Their "doc" makes each schema take about a megabyte once it is parsed. */
static void only_so_many_schemas_are_kept(UNUSED void **state) {
    enum { SCHEMA_COUNT = 24, RECORD_COUNT = 2 * SCHEMA_COUNT };
    buffer doc = buffer_in(&memory);
    for (int i = 0; i < 14000; i++) buffer_append_text(&doc, "0,");
    record records[RECORD_COUNT];
    for (int i = 0; i < SCHEMA_COUNT; i++) {
        const char *s = arena_printf(
            &memory,
            RECORD("{'name':'n','type':{'type':'enum','name':'E','symbols':['S%d']},'doc':[%s0]}"),
            i, buffer_text(&doc));
        records[i] = records[SCHEMA_COUNT + i] = framed(add_schema(s), "00");
    }
    record_format f = VALUES(COLUMN("N", TYPE(STRING)));
    record_decoder *decoder;
    assert_ok(record_decoder_new(&f, NULL, CPU_BASELINE, &decoder, &err));
    for (int pass = 0; pass < 2; pass++) {
        decoded result;
        registry.look_ups = 0;
        assert_ok(record_decode(decoder, records, RECORD_COUNT, &memory, &result, &err));
        for (int i = 0; i < RECORD_COUNT; i++)
            assert_slice_equal(value_slice(result.rows.columns[0][i]),
                               arena_printf(&memory, "S%d", i % SCHEMA_COUNT));
    }
    assert_in_range(registry.look_ups, 1, SCHEMA_COUNT - 1);
    record_decoder_free(decoder);
}

static void spoiled_records_fare_alike_whatever_is_wanted(UNUSED void **state) {
    int32_t id = add_schema(RECORD(FIELD("t", "['null','string']") "," FIELD("d", DECIMAL_4_2) "," FIELD(
        "m",
        "{'type':'map','values':" ARRAY(
            "['long','null']") "}") "," FIELD("e",
                                              "{'type':'enum','name':'E','symbols':['A','B'"
                                              "]}") "," FIELD("u",
                                                              "['int','double',{'type':'"
                                                              "fixed','name':'F','size':2}"
                                                              "]") "," FIELD("w",
                                                                             "'int'") "," FIELD("ne"
                                                                                                "x"
                                                                                                "t",
                                                                                                "['"
                                                                                                "nu"
                                                                                                "ll"
                                                                                                "',"
                                                                                                "'R"
                                                                                                "'"
                                                                                                "]")));
    record_format f = VALUES(
        COLUMN("T", TYPE(STRING)), COLUMN("D", DECIMAL_OF(4, 2)),
        COLUMN("M", MAP_OF(TYPE(STRING), ARRAY_OF(TYPE(BIGINT)))), COLUMN("E", TYPE(STRING)),
        COLUMN("U", STRUCT_OF({"INT", TYPE(INT)}, {"F", TYPE(BYTES)})), COLUMN("W", TYPE(TIME)));
    static const bool none[6 + PSEUDO_COUNT];
    record_decoder *full, *pruned;
    assert_ok(record_decoder_new(&f, NULL, CPU_BASELINE, &full, &err));
    assert_ok(record_decoder_new(&f, none, CPU_BASELINE, &pruned, &err));
    slice good =
        framed(id, "02 0261 0205 02 026b 04 0002 02 00 00 02 04abcd 02 02 00 0201 00 00 0002 04 00")
            .value;
    uint64_t seed = 1;
    size_t readable = 0, trials = 20000;
    arena scratch = {0};
    for (size_t trial = 0; trial < trials; trial++) {
        arena_reset(&scratch);
        char bytes[128] = {0};
        for (size_t n = 0; n < good.size; n++) bytes[n] = good.data[n];
        for (size_t n = trial % 4; n > 0; n--)
            bytes[5 + random_below(&seed, 26)] = (char)random_below(&seed, trial % 3 ? 8 : 256);
        size_t size = good.size - (size_t)(trial % 8 ? 0 : random_below(&seed, 20));
        record r = {.value = scan_padded_copy(&scratch, (slice){bytes, size})};
        decoded all, nothing;
        assert_ok(record_decode(full, &r, 1, &scratch, &all, &err));
        assert_ok(record_decode(pruned, &r, 1, &scratch, &nothing, &err));
        assert_int_equal(all.rows.row_count, nothing.rows.row_count);
        readable += all.rows.row_count;
    }
    assert_in_range(readable, trials / 8, trials / 2);
    arena_release(&scratch);
    record_decoder_free(full);
    record_decoder_free(pruned);
}

/* A record in a union with null is never read in step with others, so it shows what is right. */
static void shortcuts_agree_with_the_plain_reader(UNUSED void **state) {
#define FLAT                                                                           \
    RECORD(FIELD("i", "['null','int']") "," FIELD("t", "['string','null']") "," FIELD( \
        "l", "'long'") "," FIELD("d", "['double']") "," FIELD("u", "'string'"))
    int32_t in_step = add_schema(FLAT), alone = add_schema("['null'," FLAT "]");
    record_format f =
        VALUES(COLUMN("I", TYPE(INT)), COLUMN("T", TYPE(STRING)), COLUMN("L", TYPE(BIGINT)),
               COLUMN("D", TYPE(DOUBLE)), COLUMN("U", TYPE(STRING)));
    static const char *const good[] = {
        "02 feffffff0f 00 04c3a9 ffffffffffffffffff01 00 000000000000f83f 00",
        "00 02 ffffffffffffff7f 00 0000000000000080 20 6162636465666768696a6b6c6d6e6f70",
        "02 03 00 0261 80a0b787e905 00 ffffffffffffffff 22 6162636465666768696a6b6c6d6e6f7071",
    };
    enum { PAIR_COUNT = 2000 };
    static record records[2 * PAIR_COUNT];
    uint64_t seed = 1;
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        slice body = record_of_hex(good[i % LENGTH(good)]).value;
        size_t spoiled = (size_t)random_below(&seed, 32), cut = (size_t)random_below(&seed, 200);
        buffer hex = buffer_in(&memory);
        for (size_t n = 0; n < MIN(body.size, cut); n++)
            buffer_printf(&hex, "%02x", (uint8_t)body.data[n] ^ (n == spoiled ? 1U << i % 8 : 0));
        records[2 * i] = framed(in_step, buffer_text(&hex));
        records[2 * i + 1] = framed(alone, arena_printf(&memory, "02%s", buffer_text(&hex)));
    }
    static const bool none[5 + PSEUDO_COUNT];
    for (int pass = 0; pass < 2; pass++) {
        record_decoder *decoder;
        decoded result;
        assert_ok(record_decoder_new(&f, pass ? none : NULL, CPU_BASELINE, &decoder, &err));
        assert_ok(record_decode(decoder, records, LENGTH(records), &memory, &result, &err));
        assert_in_range(result.rows.row_count, PAIR_COUNT / 2, 2 * PAIR_COUNT - PAIR_COUNT / 4);
        for (size_t i = 0; i < PAIR_COUNT; i++) {
            buffer quick = buffer_in(&memory), plain = buffer_in(&memory);
            show_place(&quick, &f.schema, &result, 2 * i);
            show_place(&plain, &f.schema, &result, 2 * i + 1);
            assert_true(slice_equal(buffer_slice(&quick), buffer_slice(&plain)));
        }
        record_decoder_free(decoder);
    }
}

static void decimals_take_the_fewest_bytes(UNUSED void **state) {
    static const char *const pairs[][2] = {
        {"0", "00"},
        {"127", "7f"},
        {"128", "0080"},
        {"-128", "80"},
        {"-129", "ff7f"},
        {"-32769", "ff7fff"},
        {"-256", "ff00"},
        {"-9223372036854775808", "8000000000000000"},
        {"9223372036854775808", "008000000000000000"},
        {"-18446744073709551616", "ff0000000000000000"},
        {"-170141183460469231731687303715884105728", "80000000000000000000000000000000"},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        value d = decimal_parse(&memory, slice_of(pairs[i][0]));
        buffer bytes = buffer_in(&memory), padded_bytes = buffer_in(&memory);
        decimal_append_bytes(&bytes, d, decimal_byte_count(d));
        decimal_append_bytes(&padded_bytes, d, 24);
        assert_true(slice_equal(buffer_slice(&bytes), record_of_hex(pairs[i][1]).value));
        assert_true(value_equal(decimal_from_bytes(&memory, buffer_slice(&bytes), 0), d));
        assert_true(value_equal(decimal_from_bytes(&memory, buffer_slice(&padded_bytes), 0), d));
    }
    buffer huge = buffer_in(&memory);
    buffer_repeat(&huge, 1, 4200);
    assert_true(value_is_error(decimal_from_bytes(&memory, buffer_slice(&huge), 0)));
}

static void invalid_schemas_are_refused(UNUSED void **state) {
    static const char *const pairs[][2] = {
        {"'integer'", "there is no type integer"},
        {"5", "5 is not a type"},
        {"{'type':'record','name':'R'}", "\"fields\" must be an array"},
        {"{'type':'fixed','name':'F','size':-1}", "F needs a \"size\""},
        {"{'type':'array'}", "needs \"items\""},
        {"['int',['null']]", "a union cannot hold a union"},
        {"['int','int']", "a union has int twice"},
        {RECORD(FIELD("a", "'int'") "," FIELD("a", "'int'")), "R has a twice"},
        {RECORD(FIELD("1a", "'int'")), "'1a' is not an Avro name"},
        {RECORD(FIELD("a", RECORD(""))), "R is defined twice"},
        {"{'type':'enum','name':'E','symbols':[true]}", "true is not a name"},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        schema_text text = text_of(pairs[i][0]);
        const parsed_schema *parsed;
        assert_message(avro_language.parse(&text, &memory, &parsed, &err), pairs[i][1]);
    }
}

static void schemas_resolve_by_avros_rules(UNUSED void **state) {
#define ENUM(rest) "{'type':'enum','name':'E','symbols':" rest "}"
    static const struct {
        const char *reader, *writer, *refusal;
    } cases[] = {
        {"'double'", "'int'", NULL},
        {"'bytes'", "'string'", NULL},
        {"'int'", "'long'", "long cannot be read as int"},
        {"['null','long']", "'int'", NULL},
        {"'int'", "['null','int']", "null cannot be read as int"},
        {LIST, LIST, NULL},
        {RECORD(""), LIST, NULL},
        {LIST, RECORD(""), "the field n has no default"},
        {RECORD("{'name':'m','type':'int','default':1}"), LIST, NULL},
        {RECORD("{'name':'m','type':'long','aliases':['n']}"), LIST, NULL},
        {"{'type':'record','name':'S','fields':[]}", LIST, "record R cannot be read as record S"},
        {"{'type':'record','name':'S','aliases':['x.R'],'fields':[]}", LIST, NULL},
        {ENUM("['A']"), ENUM("['A','B']"), "lacks the symbol B"},
        {ENUM("['A'],'default':'A'"), ENUM("['A','B']"), NULL},
        {ARRAY("'int'"), ARRAY("'string'"), "string cannot be read as int"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        oriel_status status =
            avro_language.check_reads(parse(cases[i].reader), parse(cases[i].writer), &err);
        if (cases[i].refusal)
            assert_message(status, cases[i].refusal);
        else
            assert_ok(status);
    }
}

static void a_sinks_schema_is_ksqldbs(UNUSED void **state) {
#define SPACE "io.confluent.ksql.avro_schemas"
#define NULLABLE(name, type) "{'name':'" name "','type':['null'," type "],'default':null}"
    record_format f = SOURCE("AVRO", "AVRO", KEY("K", STRUCT_OF({"D", TYPE(DATE)})),
                             COLUMN("P", DECIMAL_OF(4, 2)),
                             COLUMN("M", MAP_OF(TYPE(STRING), STRUCT_OF({"N", TYPE(INT)}))));
    f.key.options.key_of = "PAGE_VIEWS";
    assert_ok(topic_schema_derive(&f, COLUMN_KEY, "t", &memory, &err));
    assert_ok(topic_schema_derive(&f, COLUMN_VALUE, "t", &memory, &err));
    /* clang-format off */
    assert_slice_equal(f.key.schema.text->text, text_of(
        "{'type':'record','name':'PageViewsKey','namespace':'" SPACE "','fields':["
          NULLABLE("D", "{'type':'int','connect.version':1,"
                        "'connect.name':'org.apache.kafka.connect.data.Date','logicalType':'date'}")
        "],'connect.name':'" SPACE ".PageViewsKey'}").text.data);
    assert_slice_equal(f.value.schema.text->text, text_of(
        "{'type':'record','name':'KsqlDataSourceSchema','namespace':'" SPACE "','fields':["
          NULLABLE("P", "{'type':'bytes','scale':2,'precision':4,'connect.version':1,"
            "'connect.parameters':{'scale':'2','connect.decimal.precision':'4'},"
            "'connect.name':'org.apache.kafka.connect.data.Decimal','logicalType':'decimal'}") ","
          NULLABLE("M", "{'type':'array','items':"
            "{'type':'record','name':'KsqlDataSourceSchema_M','fields':["
              NULLABLE("key", "'string'") ","
              NULLABLE("value", "{'type':'record','name':'KsqlDataSourceSchema_M_MapValue',"
                "'fields':[" NULLABLE("N", "'int'") "],"
                "'connect.name':'" SPACE ".KsqlDataSourceSchema_M_MapValue'}")
            "],'connect.internal.type':'MapEntry'},"
            "'connect.name':'" SPACE ".KsqlDataSourceSchema_M'}")
        "],'connect.name':'" SPACE ".KsqlDataSourceSchema'}").text.data);
    /* clang-format on */
}

/* How many sides of a join on the key go through a repartition topic. */
static size_t count_exchanges(const char *left_format, const char *right_format) {
    const char *sql = arena_printf(
        &memory,
        "CREATE STREAM l (k INT KEY, a INT) WITH (kafka_topic='l', format='%s');"
        "CREATE TABLE r (k INT PRIMARY KEY, b INT) WITH (kafka_topic='r', format='%s');"
        "SELECT * FROM l JOIN r ON l.k = r.k EMIT CHANGES;",
        left_format, right_format);
    engine *e;
    assert_ok(engine_new(&(engine_options){.registry = registry.inner}, &e, &err));
    sql_script script = sql_script_of(slice_of(sql));
    outcome last;
    for (int i = 0; i < 3; i++) {
        const statement *s;
        assert_ok(engine_parse(e, &script, &s, &err));
        assert_ok(engine_execute(e, s, &last, &err));
    }
    staged_plan staged;
    assert_ok(plan_cut(query_describe(last.started).plan, &memory, &staged, &err));
    engine_free(e);
    return staged.stage_count - 1;
}

static void a_join_trusts_no_partition_of_a_key_with_a_schema(UNUSED void **state) {
    assert_int_equal(count_exchanges("JSON", "JSON"), 0);
    assert_int_equal(count_exchanges("AVRO", "JSON"), 1);
    assert_int_equal(count_exchanges("JSON", "AVRO"), 1);
    assert_int_equal(count_exchanges("AVRO", "AVRO"), 2);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bad_frames_are_explained),
        TEST(bad_lengths_and_counts_are_explained),
        TEST(recursion_is_bounded),
        TEST(a_short_schema_cannot_ask_for_endless_work),
        TEST(types_convert_as_in_ksqldb),
        TEST(a_registered_schema_may_have_any_names),
        TEST(a_registry_that_is_down_spoils_no_record),
        TEST(only_so_many_schemas_are_kept),
        TEST(spoiled_records_fare_alike_whatever_is_wanted),
        TEST(shortcuts_agree_with_the_plain_reader),
        TEST(decimals_take_the_fewest_bytes),
        TEST(invalid_schemas_are_refused),
        TEST(schemas_resolve_by_avros_rules),
        TEST(a_sinks_schema_is_ksqldbs),
        TEST(a_join_trusts_no_partition_of_a_key_with_a_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
