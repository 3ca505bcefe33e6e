/* schemas.c - The targets for the languages of schemas, and for the payloads of two of them.
 *
 * Each file under samples/ is a schema and then JSON documents that fit it, from which the payloads
 * of the seeds are made. */
#include "format/protobuf/protobuf.h"
#include "payloads.h"

enum { SAMPLE_COUNT = 2 };

static bool parse_schema(const schema_language *language, slice text, arena *a,
                         const parsed_schema **out) {
    oriel_error err;
    schema_text *source;
    REQUIRE_OK(ALLOCATE(a, source, 1, &err));
    *source = (schema_text){.kind = language->kind, .text = text};
    return ACCEPTS(language->parse(source, a, out, &err), ORIEL_INVALID_SQL);
}

/* Returns the sample's schema, and leaves its documents in `rest`. */
static slice load_sample(const schema_language *language, size_t number, arena *a, schema_use *use,
                         slice *rest) {
    static const char *const shapes[SAMPLE_COUNT] = {"flat", "nested"};
    static const char *const endings[] = {
        [SCHEMA_AVRO] = "avro", [SCHEMA_JSON] = "json_schema", [SCHEMA_PROTOBUF] = "protobuf"};
    *rest = read_whole_file(
        arena_printf(a, "tests/fuzz/samples/%s_%s.txt", shapes[number], endings[language->kind]),
        a);
    slice text = take_part(rest, a);
    use->language = language;
    REQUIRE(parse_schema(language, text, a, &use->schema));
    REQUIRE(infer_shape(language, use->schema, a, &use->shape));
    return text;
}

static void append_payloads(const schema_use *use, slice documents, buffer *out) {
    while (documents.size > 0) REQUIRE(append_payload(use, take_part(&documents, out->arena), out));
}

/* The input is a byte that chooses a sample's schema, and payloads. */
static void run_payloads(const schema_language *language, slice input, arena *a) {
    static arena lasting; /* A process runs only one target. */
    static schema_use uses[SAMPLE_COUNT];
    size_t number = take_byte(&input) % SAMPLE_COUNT;
    if (!uses[number].schema) load_sample(language, number, &lasting, &uses[number], &(slice){0});
    check_payloads(&uses[number], input, a);
}

static void seed_payloads(const schema_language *language, arena *a) {
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        schema_use use;
        slice documents;
        buffer payloads = buffer_in(a), seed = buffer_in(a);
        load_sample(language, i, a, &use, &documents);
        append_payloads(&use, documents, &payloads);
        buffer_append_char(&seed, (char)i);
        buffer_append(&seed, slice_skip(buffer_slice(&payloads), strlen(PART_BREAK)));
        add_seed(buffer_slice(&seed));
    }
}

/* The schema that would be registered for the columns must parse, unless it is past a limit. */
static void check_description(const schema_use *use, arena *a) {
    oriel_error err;
    buffer text = buffer_in(a);
    const parsed_schema *s;
    if (!ACCEPTS(use->language->describe(&use->shape, &(schema_options){0}, &text, &err),
                 ORIEL_INVALID_SQL))
        return;
    schema_text source = {.kind = use->language->kind, .text = buffer_slice(&text)};
    if (use->language->parse(&source, a, &s, &err) == ORIEL_OK) return;
    if (!strstr(err.message, "longer than") && !strstr(err.message, "levels deep"))
        report_finding(__FILE__, __LINE__, err.message);
}

static void check_descriptor(const parsed_schema *s, arena *a) {
    oriel_error err;
    buffer text = buffer_in(a);
    const parsed_schema *again;
    REQUIRE_OK(protobuf_append_serialized(s, &text, &err));
    schema_text source = {.kind = SCHEMA_PROTOBUF, .text = buffer_slice(&text)};
    REQUIRE_OK(protobuf_language.parse(&source, a, &again, &err));
}

/* The input is the schema that gives the columns, the writer's if it differs, and payloads. */
static void run_schema(const schema_language *language, slice input, arena *a) {
    oriel_error err;
    schema_use use = {.language = language};
    const parsed_schema *reader;
    if (!parse_schema(language, take_part(&input, a), a, &reader)) return;
    if (!parse_schema(language, take_part(&input, a), a, &use.schema)) use.schema = reader;
    if (language == &protobuf_language) check_descriptor(reader, a);
    ACCEPTS(language->check_reads(reader, use.schema, &err), ORIEL_INVALID_SQL);
    if (!infer_shape(language, reader, a, &use.shape)) return;
    check_description(&use, a);
    check_payloads(&use, input, a);
}

static void add_schema_seed(slice reader, slice writer, const buffer *payloads) {
    buffer seed = buffer_in(payloads->arena);
    buffer_printf(&seed, "%.*s%s%.*s", SLICE_ARGS(reader), PART_BREAK, SLICE_ARGS(writer));
    buffer_append(&seed, buffer_slice(payloads));
    add_seed(buffer_slice(&seed));
}

static void seed_schemas(const schema_language *language, arena *a) {
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        oriel_error err;
        schema_use use;
        slice documents, text = load_sample(language, i, a, &use, &documents);
        buffer payloads = buffer_in(a), descriptor = buffer_in(a);
        append_payloads(&use, documents, &payloads);
        add_schema_seed(text, slice_of("-"), &payloads);
        add_schema_seed(text, text, &payloads);
        if (language != &protobuf_language) continue;
        REQUIRE_OK(protobuf_append_serialized(use.schema, &descriptor, &err));
        add_schema_seed(buffer_slice(&descriptor), slice_of("-"), &payloads);
    }
}

#define TARGET(name, language, run, seed)           \
    static void run_##name(slice input, arena *a) { \
        run(&(language), input, a);                 \
    }                                               \
    static void seed_##name(arena *a) {             \
        seed(&(language), a);                       \
    }                                               \
    const fuzz_target name##_target = {#name, run_##name, seed_##name}

TARGET(avro, avro_language, run_payloads, seed_payloads);
TARGET(protobuf, protobuf_language, run_payloads, seed_payloads);
TARGET(avro_schema, avro_language, run_schema, seed_schemas);
TARGET(proto_text, protobuf_language, run_schema, seed_schemas);
TARGET(json_schema, json_schema_language, run_schema, seed_schemas);
