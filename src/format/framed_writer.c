/* framed_writer.c - Chooses the schema to write with, and puts its id before each payload. */
#include <inttypes.h>

#include "format/framed.h"

typedef struct framed_writer {
    payload_writer base;
    payload_writer *body;
    topic_schema schema;
} framed_writer;

static void blame_schema(const topic_schema *s, oriel_error *err) {
    error_prefix(err, "cannot write with schema %" PRId32 " of %s", s->text->id, s->subject);
}

static oriel_status write_payload(const payload_writer *base, value *const *columns, size_t row,
                                  buffer *out, oriel_error *err) {
    const framed_writer *w = (const framed_writer *)base;
    frame_append(out, w->schema.text->id);
    oriel_status status = w->body->write(w->body, columns, row, out, err);
    if (UNLIKELY(status == ORIEL_BAD_DATA)) blame_schema(&w->schema, err);
    return status;
}

static oriel_status compile(framed_writer *w, const payload_shape *shape, arena *a,
                            oriel_error *err) {
    return framed_language(shape)->new_writer(w->schema.parsed, shape, &shape->options, a, &w->body,
                                              err);
}

/* Values that the subject's schema cannot hold get a new version. Keys never do: the id is part of
 * their bytes, so equal keys would part. */
static oriel_status choose_schema(framed_writer *w, const payload_shape *shape, arena *a,
                                  oriel_error *err) {
    w->schema = shape->schema;
    oriel_status status = compile(w, shape, a, err);
    if (status != ORIEL_INVALID_SQL) return status;
    if (w->schema.origin != SCHEMA_OF_SUBJECT || shape->options.key_of) {
        blame_schema(&w->schema, err);
        return status;
    }
    TRY(framed_derive_schema(shape, a, &w->schema, err));
    return compile(w, shape, a, err);
}

oriel_status framed_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                               oriel_error *err) {
    framed_writer *w;
    TRY(ALLOCATE(a, w, 1, err));
    w->base.write = write_payload;
    *out = &w->base;
    TRY(choose_schema(w, shape, a, err));
    return w->schema.text->id ? ORIEL_OK : framed_register_schema(shape->registry, &w->schema, err);
}
