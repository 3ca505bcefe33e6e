/* json_schema.c - The language of JSON_SR. */
#include "format/json_schema/schema_binding.h"
#include "format/json_schema/schema_mapping.h"

static oriel_status parse(const schema_text *text, arena *a, const parsed_schema **out,
                          oriel_error *err) {
    json_schema *s;
    TRY(ALLOCATE(a, s, 1, err));
    *out = (const parsed_schema *)s;
    return json_schema_parse(text, a, s, err);
}

static oriel_status check_reads(const parsed_schema *reader, const parsed_schema *writer,
                                oriel_error *err) {
    return json_schema_check_reads(json_schema_of(reader), json_schema_of(writer), err);
}

static oriel_status infer(const parsed_schema *s, UNUSED const schema_options *options, arena *a,
                          const sql_type **out, oriel_error *err) {
    return json_schema_infer(json_schema_of(s), a, out, err);
}

static oriel_status describe(const payload_shape *shape, const schema_options *options, buffer *out,
                             oriel_error *err) {
    json_schema_describe(shape, options->full_name, out);
    return buffer_check(out, err);
}

static oriel_status to_json(const parsed_schema *s, slice payload, buffer *out, oriel_error *err) {
    arena a = {0};
    const json *document;
    oriel_status status = json_parse(&a, payload, &document, err);
    if (status == ORIEL_OK) json_schema_show(json_schema_of(s)->root, document, out);
    arena_release(&a);
    return status == ORIEL_OK ? buffer_check(out, err) : status;
}

static oriel_status from_json(const parsed_schema *s, UNUSED const schema_options *options,
                              const json *document, buffer *out, oriel_error *err) {
    arena a = {0};
    oriel_status status = json_schema_fit(json_schema_of(s)->root, document, &a, out, err);
    arena_release(&a);
    return status == ORIEL_OK ? buffer_check(out, err) : status;
}

const schema_language json_schema_language = {
    .kind = SCHEMA_JSON,
    .parse = parse,
    .check_reads = check_reads,
    .infer = infer,
    .describe = describe,
    .new_reader = json_schema_new_reader,
    .new_writer = json_schema_new_writer,
    .to_json = to_json,
    .from_json = from_json,
};
