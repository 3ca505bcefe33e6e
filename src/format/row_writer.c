/* row_writer.c - Chooses the output format and the columns that it shows. */
#include <stdlib.h>

#include "base/glyphs.h"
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

static void put_header(const row_writer *w, buffer *out) {
    wire_put_unsigned(out, w->format->schema.may_delete);
    wire_put_unsigned(out, w->shown_count);
    for (size_t i = 0; i < w->shown_count; i++)
        wire_put_bytes(out, slice_of(shown_column(w, i)->name));
}

void row_writer_save(const row_writer *writer, buffer *out) {
    wire_put_unsigned(out, writer->options.format);
    if (!writer->kind->save) return;
    put_header(writer, out);
    writer->kind->save(writer, out);
}

oriel_status row_writer_load(row_writer *writer, slice saved, oriel_error *err) {
    wire_reader in = {.rest = saved};
    if (wire_take_unsigned(&in) != writer->options.format)
        return fail(err, ORIEL_MISUSE, "it is in another format");
    if (!writer->kind->load) return wire_check_end(&in, err);
    buffer header = buffer_in(&writer->arena);
    put_header(writer, &header);
    TRY(buffer_check(&header, err));
    if (!slice_equal(wire_take_exactly(&in, header.size), buffer_slice(&header)))
        return fail(err, ORIEL_MISUSE, "its header has other columns");
    TRY(writer->kind->load(writer, &in, err));
    return wire_check_end(&in, err);
}

/* A table has escapes of its own, and may have colours. */
static oriel_status complete(const row_writer *w, buffer *out, size_t start, oriel_error *err) {
    if (w->options.is_for_terminal && w->options.format != OUTPUT_TABLE)
        escape_controls_from(out, start);
    return buffer_check(out, err);
}

oriel_status row_writer_write(row_writer *writer, const batch *rows, buffer *out,
                              oriel_error *err) {
    size_t start = out->size;
    TRY(writer->kind->write(writer, rows, out, err));
    return complete(writer, out, start, err);
}

oriel_status row_writer_flush(row_writer *writer, buffer *out, oriel_error *err) {
    if (writer->kind->flush) writer->kind->flush(writer, out);
    return buffer_check(out, err);
}

oriel_status row_writer_finish(row_writer *writer, buffer *out, oriel_error *err) {
    TRY(row_writer_flush(writer, out, err));
    size_t start = out->size;
    if (writer->kind->finish) writer->kind->finish(writer, out);
    return complete(writer, out, start, err);
}
