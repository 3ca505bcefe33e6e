/* proto_json.c - A payload as JSON and back, by way of the same reader and writer as a query's. */
#include "format/json_fit.h"
#include "format/json_writer.h"
#include "format/protobuf/proto_payload.h"

oriel_status proto_to_json(proto_payload payload, slice bytes, arena *a, buffer *out,
                           oriel_error *err) {
    const bool wanted = true;
    const uint32_t row = 0;
    const char *problem = NULL;
    value whole = VALUE_NULL, *column = &whole;
    payload_reader *reader;
    TRY(proto_new_reader(payload, &wanted, a, &reader, err));
    payload_batch b = {
        .payloads = &bytes,
        .rows = &row,
        .row_count = 1,
        .columns = &column,
        .problems = &problem,
        .scratch = a,
        .err = err,
    };
    reader->read(reader, &b);
    TRY(b.status);
    TRY(arena_check(a, err));
    if (problem) return fail(err, ORIEL_BAD_DATA, "%s", problem);
    json_append_value(out, whole, payload.columns[0].type, TIMES_AS_NUMBERS);
    return buffer_check(out, err);
}

oriel_status proto_from_json(proto_payload payload, const json *document, arena *a, buffer *out,
                             oriel_error *err) {
    value whole = json_fit(a, document, payload.columns[0].type), *column = &whole;
    TRY(arena_check(a, err));
    if (value_is_error(whole)) return fail(err, ORIEL_BAD_DATA, "%s", whole.bytes);
    payload_writer *writer;
    TRY(proto_new_writer(payload, a, &writer, err));
    TRY(writer->write(writer, &column, 0, out, err));
    return buffer_check(out, err);
}
