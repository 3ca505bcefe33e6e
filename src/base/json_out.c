/* json_out.c - A comma is needed unless the last byte opens an object, an array or a line. */
#include "base/json_out.h"

#include "base/json.h"
#include "base/number.h"
#include "base/utf8.h"

static void append_any_text(buffer *out, slice text) {
    if (utf8_is_valid(text)) {
        json_append_string(out, text);
        return;
    }
    buffer repaired = {0};
    utf8_append_repaired(&repaired, text);
    json_append_string(out, buffer_slice(&repaired));
    out->exhausted |= repaired.exhausted;
    buffer_release(&repaired);
}

void put_name(buffer *out, const char *name) {
    if (out->size > 0 && !strchr("{[,\n", out->data[out->size - 1])) buffer_append_char(out, ',');
    if (!name) return;
    append_any_text(out, slice_of(name));
    buffer_append_char(out, ':');
}

void open_object(buffer *out, const char *name) {
    put_json(out, name, "{");
}

void close_object(buffer *out) {
    buffer_append_char(out, '}');
}

void open_array(buffer *out, const char *name) {
    put_json(out, name, "[");
}

void close_array(buffer *out) {
    buffer_append_char(out, ']');
}

void put_text(buffer *out, const char *name, const char *text) {
    if (text)
        put_slice(out, name, slice_of(text));
    else
        put_json(out, name, "null");
}

void put_slice(buffer *out, const char *name, slice text) {
    put_name(out, name);
    append_any_text(out, text);
}

void put_number(buffer *out, const char *name, int64_t number) {
    put_name(out, name);
    append_int64(out, number);
}

void put_flag(buffer *out, const char *name, bool truth) {
    put_json(out, name, truth ? "true" : "false");
}

void put_json(buffer *out, const char *name, const char *text) {
    put_name(out, name);
    buffer_append_text(out, text);
}
