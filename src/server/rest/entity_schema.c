/* entity_schema.c - Types and columns as JSON. */
#include "base/json_out.h"
#include "server/rest/entities.h"

static void open_field(buffer *out, const char *name, const sql_type *type) {
    open_object(out, NULL);
    put_text(out, "name", name);
    put_type(out, "schema", type);
}

static void put_struct_fields(buffer *out, const sql_type *type) {
    open_array(out, "fields");
    for (size_t i = 0; i < type->field_count; i++) {
        open_field(out, type->fields[i].name, type->fields[i].type);
        close_object(out);
    }
    close_array(out);
}

void put_type(buffer *out, const char *name, const sql_type *type) {
    open_object(out, name);
    put_text(out, "type", type->kind == TYPE_INT ? "INTEGER" : kind_name(type->kind));
    if (type->kind == TYPE_STRUCT)
        put_struct_fields(out, type);
    else
        put_json(out, "fields", "null");
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_MAP)
        put_type(out, "memberSchema", type->item);
    else
        put_json(out, "memberSchema", "null");
    if (type->kind == TYPE_DECIMAL) {
        open_object(out, "parameters");
        put_number(out, "precision", type->precision);
        put_number(out, "scale", type->scale);
        close_object(out);
    }
    close_object(out);
}

/* The result of a bare SELECT has no key. */
void put_fields(buffer *out, const char *name, const schema *s) {
    open_array(out, name);
    for (const column_def *column = s->columns; column < s->columns + s->column_count; column++) {
        open_field(out, column->name, column->type);
        if (column->role != COLUMN_VALUE && !s->is_projection)
            put_text(out, "type", column->role == COLUMN_KEY ? "KEY" : "HEADER");
        if (column->header_key) put_text(out, "headerKey", column->header_key);
        close_object(out);
    }
    close_array(out);
}

/* Clients know three kinds. A sliding window's key is that of a hopping one. */
void put_window_type(buffer *out, const schema *s) {
    window_kind kind = s->window == WINDOW_SLIDING ? WINDOW_HOPPING : s->window;
    static const char *const names[] = {
        [WINDOW_TUMBLING] = "TUMBLING", [WINDOW_HOPPING] = "HOPPING", [WINDOW_SESSION] = "SESSION"};
    put_text(out, "windowType", names[kind]);
}
