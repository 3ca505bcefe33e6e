/* json_schema_test.c - JSON Schema: inference, odd and bad schemas, compatibility, and documents
 * whose schema differs from the columns. */
#include "schema_reading.h"

#define OF(type) "{'type':'" type "'}"
#define OBJECT(properties, more) "{'type':'object','properties':{" properties "}" more "}"
#define OPEN(properties) OBJECT(properties, "")
#define CLOSED(properties) OBJECT(properties, ",'additionalProperties':false")
#define LIST(type) OPEN("'n':" OF(type) ",'next':{'$ref':'#'}")
#define BRANCH "io.confluent.connect.json.OneOf.field."

#define EVERY_FORM                                                                                \
    "{'$defs':{'e':{'enum':['a',null]},'u':{'anyOf':[{'$ref':'#/$defs/e'},{'type':'integer'}]}}," \
    "'allOf':[{'required':['u'],'properties':{'u':{'$ref':'#/$defs/u'}}}],'properties':{"         \
    "'d':{'type':['number','null'],'default':1.5,'minimum':0},'m':{'type':'array',"               \
    "'connect.type':'map','items':{'properties':{'key':true,'value':{'type':'boolean'}}}}}}"
#define EVERY_COLUMN                                                                              \
    {"U", STRUCT_OF({BRANCH "0", TYPE(STRING)}, {BRANCH "1", TYPE(INT)})}, {"D", TYPE(DOUBLE)}, { \
        "M", MAP_OF(TYPE(STRING), TYPE(BOOLEAN))                                                  \
    }
#define EVERY_MEMBER "{'u':5,'m':[{'key':'k','value':true}]}"

static const char *read_json(const char *source, const payload_shape *shape, const char *document) {
    return read_by(parsed(source), shape, unquoted(document), true);
}

static void types_are_inferred(UNUSED void **state) {
    const char *const cases[][2] = {
        {OF("integer"), "BIGINT"},
        {"{'type':'integer','connect.type':'int16'}", "INTEGER"},
        {"{'type':['null','number']}", "DOUBLE"},
        {"{'const':true}", "BOOLEAN"},
        {"{'enum':[1,2]}", "BIGINT"},
        {"{}", "STRING"},
        {OF("array"), "ARRAY<STRING>"},
        {"{'type':'number','title':'org.apache.kafka.connect.data.Decimal'}", "DECIMAL(64, 0)"},
        {OPEN("'b':{'connect.index':1},'c':true,'a':{'connect.index':0}"),
         "STRUCT<`a` STRING, `b` STRING, `c` STRING>"},
        {"{'items':{'$ref':'#n'},'$defs':{'x':{'$anchor':'n','type':'boolean'}}}",
         "ARRAY<BOOLEAN>"},
        {"{'$ref':'#/a%20b/1','a b':[false," OF("number") "]}", "DOUBLE"},
        {EVERY_FORM, "STRUCT<`u` STRUCT<`" BRANCH "0` STRING, `" BRANCH
                     "1` BIGINT>, `d` DOUBLE, `m` MAP<STRING, BOOLEAN>>"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(inferred(cases[i][0]), cases[i][1]);
}

/* Each definition uses the next one twice. */
static const char *doubling(const char *before, const char *between, const char *after, int count) {
    buffer text = buffer_in(&memory);
    buffer_append_text(&text, "{'$ref':'#/d0'");
    for (int i = 0; i < count; i++)
        buffer_printf(&text, ",'d%d':{%s{'$ref':'#/d%d'}%s{'$ref':'#/d%d'}%s}", i, before, i + 1,
                      between, i + 1, after);
    buffer_printf(&text, ",'d%d':true}", count);
    return buffer_text(&text);
}

static void bad_schemas_are_explained(UNUSED void **state) {
    const char *const cases[][2] = {
        {"{", "JSON"},
        {"5", "a schema must be an object, true or false, not 5"},
        {OF("int"), "\"int\" is not a type"},
        {"{'properties':[]}", "\"properties\" must be an object"},
        {"{'oneOf':{}}", "oneOf and anyOf must be arrays"},
        {"{'$ref':'#/a'}", "the $ref \"#/a\" points to nothing"},
        {"{'$ref':'http://localhost/a'}", "is not among its references"},
        {"{'$ref':'#'}", "a $ref leads only to more of them"},
        {"{'oneOf':[{'$ref':'#'}]}", "a union or allOf holds itself"},
        {"{'allOf':[{'$ref':'#'}]}", "a union or allOf holds itself"},
        {LIST("integer"), "holds itself, which no SQL type can"},
        {repeated("{'items':", 100000), "deep"},
        {doubling("'oneOf':[", ",", "]", 60), "over 20000 parts"},
        {doubling("'allOf':[", ",", "]", 60), "over 20000 parts"},
        {doubling("'properties':{'a':", ",'b':", "}", 60), "unfolds into more than 20000 fields"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) assert_holds(inferred(cases[i][0]), cases[i][1]);
}

static void damaged_schemas_do_no_harm(UNUSED void **state) {
    check_mutants_of(unquoted(EVERY_FORM), SHAPE(EVERY_COLUMN), unquoted(EVERY_MEMBER), NULL);
}

static void the_writers_schema_directs_reading(UNUSED void **state) {
    assert_string_equal(read_json(EVERY_FORM, SHAPE(EVERY_COLUMN), EVERY_MEMBER),
                        "Struct{" BRANCH "1=5}|1.5|{k=true}");
    assert_string_equal(read_json(EVERY_FORM, SHAPE(EVERY_COLUMN), "{'u':'b'}"),
                        "column U: \"b\" fits no branch of the union");
    assert_holds(read_json(EVERY_FORM, SHAPE(EVERY_COLUMN), "{'m':[1]}"),
                 "entry 1 is not an object");
    assert_holds(read_json(EVERY_FORM, SHAPE(EVERY_COLUMN), "{'u':"), "JSON");

    const char *wide = OPEN("'n':" OF("integer"));
    const payload_shape *narrow = SHAPE({"N", TYPE(INT)});
    assert_string_equal(read_json(wide, narrow, "{'n':5}"), "5");
    assert_holds(read_json(wide, narrow, "{'n':2147483648}"), "out of the range of INTEGER");
    assert_holds(read_json(OPEN("'n':" OF("string")), narrow, "{'n':'5'}"),
                 "the schema has string there, which is not INTEGER");
    assert_string_equal(
        read_json(wide, SHAPE({"M", TYPE(INT)}, {"N", TYPE(DOUBLE)}), "{'m':1,'n':2}"), "null|2.0");
    assert_string_equal(read_json(LIST("integer"), SHAPE({"NEXT", STRUCT_OF({"N", TYPE(BIGINT)})}),
                                  "{'next':{'n':1,'next':{'n':2}}}"),
                        "Struct{N=1}");
}

static void a_union_of_objects_takes_the_best_branch(UNUSED void **state) {
    const char *source = OPEN("'u':{'oneOf':[" OPEN("'kind':{'const':'cat'}") "," OPEN(
        "'kind':{'const':'dog'}") "," OPEN("'kind':true,'fins':true") "]}");
    const sql_type *pet = STRUCT_OF({"KIND", TYPE(STRING)});
    const payload_shape *shape =
        SHAPE({"U", STRUCT_OF({BRANCH "0", pet}, {BRANCH "1", pet}, {BRANCH "2", pet})});
    assert_holds(read_json(source, shape, "{'u':{'kind':'dog'}}"), BRANCH "1=Struct{KIND=dog}}");
    assert_holds(read_json(source, shape, "{'u':{'kind':'cat','fins':2}}"), BRANCH "2=");
}

static void what_a_schema_cannot_hold_is_refused(UNUSED void **state) {
    const payload_shape *text = SHAPE({"S", TYPE(STRING)});
    assert_string_equal(written(OPEN("'s':" OF("string")), text, VALUE_NULL), "{}");
    assert_string_equal(written(OPEN("'s':{'type':['string','null']}"), text, VALUE_NULL),
                        "{\"s\":null}");
    assert_string_equal(written(OBJECT("'s':" OF("string"), ",'required':['s']"), text, VALUE_NULL),
                        "column S: the schema allows no NULL there");
    assert_string_equal(written(OPEN(""), text, VALUE_NULL),
                        "column S: the schema has no such property");
    assert_holds(written(OPEN("'s':" OF("integer")), text, VALUE_NULL), "has integer there");
    assert_holds(written(OBJECT("'s':true,'t':true", ",'required':['t']"), text, VALUE_NULL),
                 "nothing fills the required property t");
    assert_holds(written(OPEN("'s':{'enum':['a']}"), text, value_string(slice_of("b"))),
                 "\"b\" is not among the values that the schema lists");
}

static void columns_are_described_as_ksqldb_registers_them(UNUSED void **state) {
    assert_slice_equal(unquoted(OPEN("'QTY':{'connect.index':0,'oneOf':[" OF(
                           "null") ",{'type':'integer','connect.type':'int32'}]}")),
                       described(SHAPE({"QTY", TYPE(INT)}), (schema_options){0}));
    const payload_shape *shape =
        SHAPE({"A", ARRAY_OF(STRUCT_OF({"D", TYPE(DATE)}, {"T", TYPE(TIME)}, {"B", TYPE(BYTES)}))},
              {"M", MAP_OF(TYPE(STRING), DECIMAL_OF(4, 2))}, {"S", TYPE(TIMESTAMP)});
    assert_string_equal(inferred(described(shape, (schema_options){0})),
                        "STRUCT<`A` ARRAY<STRUCT<`D` DATE, `T` TIME, `B` BYTES>>, "
                        "`M` MAP<STRING, DECIMAL(4, 2)>, `S` TIMESTAMP>");
}

static void compatibility_follows_the_registrys_rules(UNUSED void **state) {
    const char *nested = doubling("'properties':{'a':", ",'b':", "}", 60);
    const char *const cases[][3] = {
        {OF("number"), OF("integer"), ""},
        {"{'type':['string','null','boolean']}", OF("string"), ""},
        {"{'enum':['a','b']}", "{'const':'b'}", ""},
        {OPEN(""), OPEN("'a':" OF("string")), ""},
        {CLOSED("'a':" OF("string")), CLOSED(""), ""},
        {OBJECT("'a':{'default':1}", ",'required':['a']"), OPEN(""), ""},
        {LIST("number"), LIST("integer"), ""},
        {nested, nested, ""},
        {LIST("integer"), LIST("number"), "property n: the type changed from number to integer"},
        {OF("string"), "{'type':['string','null']}", "null is no longer allowed"},
        {"{'enum':['a']}", "{'enum':['a','b']}", "\"b\" is no longer allowed"},
        {"{'type':'string','maxLength':3}", OF("string"), "\"maxLength\" was added or lowered"},
        {"{'type':'string','pattern':'a'}", OF("string"), "\"pattern\" was added or changed"},
        {"{'items':" OF("string") "}", OF("array"), "items: null is no longer allowed"},
        {OPEN("'a':" OF("string")), OPEN(""),
         "property a was added to an object that allowed anything under that name"},
        {CLOSED(""), CLOSED("'a':true"),
         "property a was removed from an object that allows no others"},
        {OBJECT("'a':true", ",'required':['a']"), OPEN("'a':true"),
         "property a has become required, and has no default"},
        {CLOSED(""), OPEN(""), "other properties are no longer allowed"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(difference(cases[i][0], cases[i][1]), cases[i][2]);
}

int main(void) {
    language = &json_schema_language;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_are_inferred),
        cmocka_unit_test(bad_schemas_are_explained),
        cmocka_unit_test(damaged_schemas_do_no_harm),
        cmocka_unit_test(the_writers_schema_directs_reading),
        cmocka_unit_test(a_union_of_objects_takes_the_best_branch),
        cmocka_unit_test(what_a_schema_cannot_hold_is_refused),
        cmocka_unit_test(columns_are_described_as_ksqldb_registers_them),
        cmocka_unit_test(compatibility_follows_the_registrys_rules),
    };
    return cmocka_run_group_tests(tests, NULL, release_memory);
}
