/* records_output.c - Rows as the records that a topic would hold, each a line of JSON. */
#include "format/record_codec.h"
#include "format/record_json.h"
#include "format/row_writer_class.h"

typedef struct records_output {
    row_writer base;
    const char *topic;
    record_encoder *encoder;
    arena scratch;
} records_output;

static oriel_status records_open(row_writer *base, oriel_error *err) {
    records_output *w = (records_output *)base;
    w->topic = arena_text(&base->arena, slice_of(base->options.topic ? base->options.topic : ""));
    if (!w->topic) return fail_nomem(err);
    return record_encoder_new(base->format, &w->encoder, err);
}

static oriel_status records_write(row_writer *base, const batch *rows, buffer *out,
                                  oriel_error *err) {
    records_output *w = (records_output *)base;
    arena_reset(&w->scratch);
    FOR_EACH_ROW (rows, row) {
        record r;
        TRY(record_encode(w->encoder, rows, row, &w->scratch, &r, err));
        record_append_json(out, w->topic, &r, base->format);
        buffer_append_char(out, '\n');
    }
    return ORIEL_OK;
}

static void records_release(row_writer *base) {
    records_output *w = (records_output *)base;
    record_encoder_free(w->encoder);
    arena_release(&w->scratch);
}

const row_writer_class records_output_class = {
    .size = sizeof(records_output),
    .open = records_open,
    .write = records_write,
    .release = records_release,
};
