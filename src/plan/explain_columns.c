/* explain_columns.c - A schema as aligned lines of name, type and role. */
#include "base/glyphs.h"
#include "plan/explain.h"

/* A longer name or type sticks out, and does not push every other line to the right. */
enum { WIDEST_ALIGNED = 30 };

const char *explain_role(arena *a, const schema *s, size_t index) {
    if (index >= s->column_count) return "window bound";
    const column_def *column = &s->columns[index];
    switch (column->role) {
    case COLUMN_KEY: return s->is_table ? "primary key" : "key";
    case COLUMN_HEADERS: return "headers";
    case COLUMN_HEADER: return arena_printf(a, "header '%s'", column->header_key);
    default: return NULL;
    }
}

/* The columns in the order in which they are written out. */
static size_t order_columns(const schema *s, size_t *indexes) {
    if (!s->is_projection) return schema_star(s, true, indexes);
    for (size_t i = 0; i < s->column_count; i++) indexes[i] = i;
    return s->column_count;
}

static size_t widened(size_t width, const char *text) {
    size_t columns = columns_of(slice_of(text));
    return columns > WIDEST_ALIGNED ? width : MAX(width, columns);
}

static void append_padded(buffer *out, const char *text, size_t width) {
    buffer_printf(out, "%s  ", text);
    buffer_repeat(out, ' ', width - MIN(width, columns_of(slice_of(text))));
}

oriel_status explain_columns(const schema *s, buffer *out, oriel_error *err) {
    arena *a = out->arena;
    size_t *order;
    TRY(ALLOCATE(a, order, schema_width(s), err));
    size_t count = order_columns(s, order);
    size_t name_width = 0, type_width = 0;
    for (size_t i = 0; i < count; i++) {
        const column_def *column = schema_column(s, order[i]);
        name_width = widened(name_width, column->name);
        type_width = widened(type_width, type_name(a, column->type));
    }
    for (size_t i = 0; i < count; i++) {
        const column_def *column = schema_column(s, order[i]);
        const char *type = type_name(a, column->type), *role = explain_role(a, s, order[i]);
        buffer_append_text(out, "  ");
        append_padded(out, column->name, name_width);
        if (role) append_padded(out, type, type_width);
        buffer_printf(out, "%s\n", role ? role : type);
    }
    return arena_check(a, err);
}
