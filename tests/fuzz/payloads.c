/* payloads.c - Reads payloads in several ways, writes them again, and compares. */
#include "payloads.h"

#include "base/scan.h"

enum { MOST_PAYLOADS = 12 };

bool infer_shape(const schema_language *language, const parsed_schema *s, arena *a,
                 payload_shape *out) {
    oriel_error err;
    field *only;
    REQUIRE_OK(ALLOCATE(a, only, 1, &err));
    only->name = "ONLY";
    if (!ACCEPTS(language->infer(s, &(schema_options){0}, a, &only->type, &err), ORIEL_INVALID_SQL))
        return false;
    *out = (payload_shape){.fields = only, .field_count = 1};
    if (only->type->kind != TYPE_STRUCT) return true;
    *out = (payload_shape){
        .fields = only->type->fields, .field_count = only->type->field_count, .is_wrapped = true};
    return true;
}

/* NULL if the schema does not suit the columns. It wants the first of every `stride` columns. */
static payload_reader *new_reader(const schema_use *use, size_t stride, cpu_features cpu,
                                  arena *a) {
    oriel_error err;
    payload_reader *reader;
    bool *wanted;
    REQUIRE_OK(ALLOCATE(a, wanted, use->shape.field_count, &err));
    for (size_t i = 0; i < use->shape.field_count; i += stride) wanted[i] = true;
    return ACCEPTS(
               use->language->new_reader(use->schema, &use->shape, wanted, cpu, a, &reader, &err),
               ORIEL_INVALID_SQL)
               ? reader
               : NULL;
}

static void release_reader(payload_reader *reader) {
    if (reader && reader->release) reader->release(reader);
}

static payload_batch read_payloads(const schema_use *use, payload_reader *reader,
                                   const slice *payloads, size_t count, arena *a) {
    oriel_error err;
    uint32_t *rows;
    value **columns;
    REQUIRE_OK(ALLOCATE(a, rows, count, &err));
    REQUIRE_OK(ALLOCATE(a, columns, use->shape.field_count, &err));
    for (uint32_t i = 0; i < count; i++) rows[i] = i;
    for (size_t i = 0; i < use->shape.field_count; i++)
        REQUIRE_OK(ALLOCATE(a, columns[i], count, &err));
    payload_batch b = {payloads, rows, count, columns, .scratch = a, .err = &err};
    REQUIRE_OK(ALLOCATE(a, b.flags, count, &err));
    REQUIRE_OK(ALLOCATE(a, b.problems, count, &err));
    reader->read(reader, &b);
    REQUIRE_OK(b.status);
    b.err = NULL;
    return b;
}

static void check_same_row(const schema_use *use, const payload_batch *alone,
                           const payload_batch *together, size_t row, size_t stride) {
    for (size_t i = 0; i < use->shape.field_count; i += stride)
        REQUIRE(value_equal(alone->columns[i][0], together->columns[i][row]));
}

static void check_written(const schema_use *use, payload_reader *reader, const payload_batch *row,
                          arena *a) {
    oriel_error err;
    payload_writer *writer;
    buffer bytes = buffer_in(a);
    if (!ACCEPTS(use->language->new_writer(use->schema, &use->shape, &(schema_options){0}, a,
                                           &writer, &err),
                 ORIEL_INVALID_SQL) ||
        !ACCEPTS(writer->write(writer, row->columns, 0, &bytes, &err), ORIEL_BAD_DATA))
        return;
    slice payload = scan_padded_copy(a, buffer_slice(&bytes));
    const char *problem = read_payloads(use, reader, &payload, 1, a).problems[0];
    if (problem) report_finding(__FILE__, __LINE__, problem);
}

static void check_json(const schema_use *use, slice payload, arena *a) {
    oriel_error err;
    buffer text = buffer_in(a), again = buffer_in(a);
    const json *document;
    if (!ACCEPTS(use->language->to_json(use->schema, payload, &text, &err), ORIEL_BAD_DATA)) return;
    REQUIRE_OK(json_parse(a, buffer_slice(&text), &document, &err));
    append_payload(use, buffer_slice(&text), &again);
}

static void compare_readers(const schema_use *use, payload_reader *portable, const slice *payloads,
                            size_t count, arena *a) {
    payload_reader *full = new_reader(use, 1, cpu_detect(), a);
    payload_reader *partial = new_reader(use, 2, cpu_detect(), a);
    REQUIRE(full && partial);
    payload_batch all = read_payloads(use, full, payloads, count, a);
    payload_batch some = read_payloads(use, partial, payloads, count, a);
    for (size_t i = 0; i < count; i++) {
        payload_batch alone = read_payloads(use, portable, &payloads[i], 1, a);
        REQUIRE(!alone.problems[0] == !all.problems[i]);
        REQUIRE(!alone.problems[0] == !some.problems[i]);
        if (alone.problems[0]) continue;
        check_same_row(use, &alone, &all, i, 1);
        check_same_row(use, &alone, &some, i, 2);
        if (i == 0) check_written(use, portable, &alone, a);
    }
    release_reader(full);
    release_reader(partial);
}

void check_payloads(const schema_use *use, slice input, arena *a) {
    slice payloads[MOST_PAYLOADS];
    size_t count = 0;
    do payloads[count++] = scan_padded_copy(a, take_part(&input, a));
    while (input.size > 0 && count < MOST_PAYLOADS);
    check_json(use, payloads[0], a);
    payload_reader *portable = new_reader(use, 1, CPU_BASELINE, a);
    if (portable) compare_readers(use, portable, payloads, count, a);
    release_reader(portable);
}

bool append_payload(const schema_use *use, slice document, buffer *out) {
    oriel_error err;
    const json *root;
    if (json_parse(out->arena, document, &root, &err) != ORIEL_OK) return false;
    buffer_append_text(out, PART_BREAK);
    return ACCEPTS(use->language->from_json(use->schema, &(schema_options){0}, root, out, &err),
                   ORIEL_BAD_DATA);
}
