/* row_writer.c - Chooses the output format and the columns that it shows. */
#include <stdlib.h>

#include "format/row_writer_class.h"

static const row_writer_class *const classes[] = {
    [OUTPUT_TABLE] = &table_output_class,
    [OUTPUT_JSON] = &json_output_class,
    [OUTPUT_CSV] = &csv_output_class,
    [OUTPUT_RECORDS] = &records_output_class,
};

static oriel_status open_writer(row_writer *w, oriel_error *err) {
    const schema *s = &w->format->schema;
    TRY(ALLOCATE(&w->arena, w->shown, schema_width(s), err));
    if (s->is_projection)
        for (size_t i = 0; i < s->column_count; i++) w->shown[w->shown_count++] = i;
    else
        w->shown_count = schema_star(s, true, w->shown);
    return w->kind->open(w, err);
}

oriel_status row_writer_new(const record_format *format, const row_writer_options *options,
                            row_writer **out, oriel_error *err) {
    *out = NULL;
    const row_writer_class *kind = classes[options->format];
    row_writer *w = calloc(1, kind->size);
    if (!w) return fail_nomem(err);
    *w = (row_writer){.kind = kind, .format = format, .options = *options};
    oriel_status status = open_writer(w, err);
    if (status == ORIEL_OK)
        *out = w;
    else
        row_writer_free(w);
    return status;
}

void row_writer_free(row_writer *writer) {
    if (!writer) return;
    if (writer->kind->release) writer->kind->release(writer);
    arena_release(&writer->arena);
    free(writer);
}

oriel_status row_writer_write(row_writer *writer, const batch *rows, buffer *out,
                              oriel_error *err) {
    TRY(writer->kind->write(writer, rows, out, err));
    return buffer_check(out, err);
}

oriel_status row_writer_flush(row_writer *writer, buffer *out, oriel_error *err) {
    if (writer->kind->flush) writer->kind->flush(writer, out);
    return buffer_check(out, err);
}

oriel_status row_writer_finish(row_writer *writer, buffer *out, oriel_error *err) {
    TRY(row_writer_flush(writer, out, err));
    if (writer->kind->finish) writer->kind->finish(writer, out);
    return buffer_check(out, err);
}
