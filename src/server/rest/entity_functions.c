/* entity_functions.c - The entities that tell of functions, which are made of their signatures. */
#include "base/json_out.h"
#include "base/text.h"
#include "server/rest/entities.h"

enum { REPORTED_NAME, REPORTED_KIND, REPORTED_FAMILY };

static const char *kind_of(const answer *a, const char *name) {
    fn_kind kind = fn_kind_of(draft_catalog(a->draft)->functions, name);
    return kind == FN_KIND_AGGREGATE ? "AGGREGATE" : kind == FN_KIND_TABLE ? "TABLE" : "SCALAR";
}

oriel_status answer_functions(const answer *a) {
    open_entity(a->out, "function_names", a->statement, NULL);
    open_array(a->out, "functions");
    FOR_EACH_ROW (&a->effect->outcome.report.rows, row) {
        const char *name =
            arena_text(answer_arena(a), value_slice(answer_cell(a, row, REPORTED_NAME)));
        if (!name) return fail_nomem(a->err);
        open_object(a->out, NULL);
        put_text(a->out, "name", name);
        put_text(a->out, "type", kind_of(a, name));
        put_slice(a->out, "category", value_slice(answer_cell(a, row, REPORTED_FAMILY)));
        close_object(a->out);
    }
    close_array(a->out);
    close_object(a->out);
    return ORIEL_OK;
}

typedef struct parameter_text {
    slice name, type;
    bool is_variadic;
} parameter_text;

/* Up to the next comma that is outside a type. */
static slice take_item(slice *list) {
    size_t size = 0;
    for (int depth = 0; size < list->size && (depth > 0 || list->data[size] != ','); size++) {
        char c = list->data[size];
        bool is_arrow = c == '>' && list->data[size - 1] == '=';
        depth += (c == '(' || c == '<') - (c == ')' || (c == '>' && !is_arrow));
    }
    slice item = {list->data, size};
    *list = slice_skip(*list, MIN(size + 1, list->size));
    return item;
}

static parameter_text take_parameter(slice *list) {
    slice item = text_trim(take_item(list));
    if (slice_starts_with(item, "[")) item = slice_skip(item, 1);
    if (slice_starts_with(item, "DISTINCT ")) item = slice_skip(item, strlen("DISTINCT "));
    while (slice_ends_with(item, "]")) item.size--;
    parameter_text p = {.is_variadic = slice_ends_with(item, "...")};
    if (p.is_variadic) item.size -= strlen("...");
    p.name = (slice){item.data, MIN(strcspn(item.data, " "), item.size)};
    p.type = text_trim(slice_skip(item, p.name.size));
    return p;
}

static void put_parameters(buffer *out, slice list) {
    open_array(out, "arguments");
    for (slice rest = list; rest.size > 0;) {
        parameter_text p = take_parameter(&rest);
        open_object(out, NULL);
        put_slice(out, "name", p.name);
        put_slice(out, "type", p.type);
        put_text(out, "description", "");
        put_flag(out, "isVariadic", p.is_variadic);
        close_object(out);
    }
    close_array(out);
    open_array(out, "argumentTypes");
    for (slice rest = list; rest.size > 0;) put_slice(out, NULL, take_parameter(&rest).type);
    close_array(out);
}

static void put_overload(buffer *out, const fn_def *def) {
    static const char arrow[] = ") -> ";
    const char *list_end = strstr(def->signature, arrow);
    open_object(out, NULL);
    put_parameters(out, slice_between(strchr(def->signature, '(') + 1, list_end));
    put_text(out, "returnType", list_end + strlen(arrow));
    put_text(out, "description", def->description);
    close_object(out);
}

oriel_status answer_function(const answer *a) {
    buffer *out = a->out;
    const char *name = a->statement->name.text;
    fn_cursor rows = {.name = name, .added = draft_catalog(a->draft)->functions};
    const fn_def *first = fn_next(&rows);
    open_entity(out, "describe_function", a->statement, NULL);
    put_text(out, "name", name);
    put_text(out, "description", first->description);
    put_text(out, "author", "Oriel");
    put_text(out, "version", ORIEL_VERSION);
    put_text(out, "path", "internal");
    put_text(out, "type", kind_of(a, name));
    open_array(out, "functions");
    for (const fn_def *def = first; def; def = fn_next(&rows)) put_overload(out, def);
    close_array(out);
    close_object(out);
    return ORIEL_OK;
}
