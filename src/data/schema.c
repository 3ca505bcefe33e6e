/* schema.c - Looking up a schema's columns. */
#include "data/schema.h"

static const sql_type int_type = {.kind = TYPE_INT}, bigint_type = {.kind = TYPE_BIGINT};

static const sql_type string_type = {.kind = TYPE_STRING}, bytes_type = {.kind = TYPE_BYTES};
static const field header_fields[] = {{"KEY", &string_type}, {"VALUE", &bytes_type}};
static const sql_type header_type = {
    .kind = TYPE_STRUCT, .fields = header_fields, .field_count = LENGTH(header_fields)};
const sql_type headers_type = {.kind = TYPE_ARRAY, .item = &header_type};

static const column_def pseudocolumns[PSEUDO_COUNT] = {
    [PSEUDO_WINDOWSTART] = {.name = "WINDOWSTART", .type = &bigint_type},
    [PSEUDO_WINDOWEND] = {.name = "WINDOWEND", .type = &bigint_type},
    [PSEUDO_ROWTIME] = {.name = "ROWTIME", .type = &bigint_type},
    [PSEUDO_ROWPARTITION] = {.name = "ROWPARTITION", .type = &int_type},
    [PSEUDO_ROWOFFSET] = {.name = "ROWOFFSET", .type = &bigint_type},
};

const column_def *schema_column(const schema *s, size_t index) {
    return index < s->column_count ? &s->columns[index] : &pseudocolumns[index - s->column_count];
}

int schema_find(const schema *s, const char *name) {
    for (size_t i = 0; i < s->column_count; i++)
        if (strcmp(s->columns[i].name, name) == 0) return (int)i;
    return -1;
}

size_t schema_count_role(const schema *s, column_role role) {
    size_t count = 0;
    for (size_t i = 0; i < s->column_count; i++) count += s->columns[i].role == role;
    return count;
}

size_t schema_star(const schema *s, bool with_bounds, size_t *indexes) {
    size_t count = 0;
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role == COLUMN_KEY) indexes[count++] = i;
    if (with_bounds && s->window != WINDOW_NONE) {
        indexes[count++] = schema_pseudo(s, PSEUDO_WINDOWSTART);
        indexes[count++] = schema_pseudo(s, PSEUDO_WINDOWEND);
    }
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role != COLUMN_KEY) indexes[count++] = i;
    return count;
}

bool is_pseudocolumn_name(const char *name) {
    for (size_t i = 0; i < PSEUDO_COUNT; i++)
        if (strcmp(pseudocolumns[i].name, name) == 0) return true;
    return false;
}

const char *window_kind_name(window_kind kind) {
    static const char *const names[] = {"NONE", "TUMBLING", "HOPPING", "SLIDING", "SESSION"};
    return names[kind];
}
