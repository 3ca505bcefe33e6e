/* missing_columns.c - Words the warning. */
#include "format/missing_columns.h"

#include "base/text.h"
#include "base/utf8.h"

enum { MOST_SPARE_FIELDS = 200, MOST_LISTED = 8 };

oriel_status missing_columns_offer(missing_columns *m, slice field, arena *a, oriel_error *err) {
    field = text_excerpt(field);
    if (field.size == 0 || !utf8_is_valid(field) || m->spare_count == MOST_SPARE_FIELDS)
        return ORIEL_OK;
    for (size_t i = 0; i < m->spare_count; i++)
        if (slice_equal(field, slice_of(m->spare_fields[i]))) return ORIEL_OK;
    const char *name = arena_text(a, field);
    if (!name) return fail_nomem(err);
    for (missing_column *c = m->columns; c < m->columns + m->count; c++) {
        suggestion nearest = {.wanted = c->name};
        if (c->nearest) suggestion_offer(&nearest, c->nearest);
        suggestion_offer(&nearest, name);
        c->nearest = nearest.best;
    }
    return APPEND(a, m->spare_fields, m->spare_count, name, err);
}

static void append_spare_fields(buffer *out, const missing_columns *m) {
    for (size_t i = 0; i < MIN(m->spare_count, MOST_LISTED); i++)
        buffer_printf(out, "%s%s", i ? ", " : ". No column takes ", m->spare_fields[i]);
    if (m->spare_count > MOST_LISTED) buffer_append_text(out, " and others");
}

bool missing_columns_append(buffer *out, const missing_columns *m, const bool *is_found) {
    size_t count = 0, guessed_count = 0;
    for (size_t i = 0; i < m->count; i++) {
        const missing_column *c = &m->columns[i];
        if (is_found && is_found[i]) continue;
        buffer_printf(out, "%s%s", count++ ? ", " : "", c->name);
        if (c->nearest) buffer_printf(out, " (did you mean %s?)", c->nearest);
        guessed_count += c->nearest != NULL;
    }
    buffer_printf(out, ", so %s NULL in every row", count == 1 ? "it is" : "they are");
    if (guessed_count < count) append_spare_fields(out, m);
    return count > 0;
}
