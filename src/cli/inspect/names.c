/* names.c - Names a record by its file and line, and a key by its values. */
#include "cli/inspect/names.h"

#include "format/json_writer.h"
#include "format/scalar_text.h"
#include "state/key.h"

static const char *without_folders(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The inputs, and then the texts of SQL. */
static const char *path_at(const run *r, size_t index) {
    size_t input_count = r->bindings.input_count;
    if (index < input_count) return r->bindings.inputs[index].path;
    return r->script.texts[index - input_count].file.name;
}

static bool are_namesakes(const char *a, const char *b) {
    return strcmp(a, b) != 0 && strcmp(without_folders(a), without_folders(b)) == 0;
}

void namer_open(namer *n) {
    const run *r = n->run;
    for (size_t i = 0; i < r->bindings.input_count + r->script.text_count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            n->needs_folders |= are_namesakes(path_at(r, earlier), path_at(r, i));
}

void namer_release(namer *n) {
    arena_release(&n->scratch);
}

/* The records of INSERT VALUES are the first that an engine takes, and so the first it numbers. */
static void append_place(buffer *out, const script *s, uint64_t cause) {
    if (cause >= s->insert_count) {
        engine_describe_cause(s->engine, cause, out);
        return;
    }
    sql_pos at = s->inserts[cause];
    const sql_file *file = script_locate(s, &at);
    buffer_printf(out, "%s:%d", file->name, at.line);
}

void append_record_name(buffer *out, const namer *n, uint64_t cause) {
    size_t start = out->size;
    append_place(out, &n->run->script, cause);
    if (n->needs_folders || out->size == start) return;
    const char *name = without_folders(buffer_text(out) + start);
    size_t size = strlen(name);
    memmove(out->data + start, name, size);
    out->size = start + size;
}

static void append_key_value(buffer *out, value v, const sql_type *type) {
    bool is_empty_string = v.kind == TYPE_STRING && v.size == 0;
    if (value_is_null(v) || kind_is_nested(v.kind) || is_empty_string)
        json_append_value(out, v, type, TIMES_AS_ISO);
    else
        append_scalar(out, v, TIMES_AS_ISO);
}

oriel_status name_key(namer *n, const plan_node *node, slice key, slice *out, oriel_error *err) {
    column_list columns = observed_key_columns(node);
    value *values;
    arena_reset(&n->scratch);
    TRY(ALLOCATE(&n->scratch, values, columns.count, err));
    TRY(key_decode(&columns, key, &n->scratch, values, err));
    TRY(arena_check(&n->scratch, err));
    buffer text = buffer_in(&n->scratch);
    for (size_t i = 0; i < columns.count; i++) {
        if (i) buffer_append_char(&text, ',');
        append_key_value(&text, values[i], columns.types[i]);
    }
    *out = buffer_slice(&text);
    return buffer_check(&text, err);
}
