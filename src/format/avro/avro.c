/* avro.c - Avro as a schema_language, and the names of its types and their members. */
#include "format/avro/avro.h"

#include "base/text.h"
#include "format/coerce.h"

const schema_language avro_language = {
    .kind = SCHEMA_AVRO,
    .parse = avro_parse,
    .check_reads = avro_check_reads,
    .infer = avro_infer,
    .describe = avro_describe,
    .new_reader = avro_new_reader,
    .new_writer = avro_new_writer,
    .to_json = avro_to_json,
    .from_json = avro_from_json,
};

#define PLAIN(which, word)        \
    [which] = {.kind = (which),   \
               .name = (word),    \
               .units_per_ms = 1, \
               .null_branch = -1, \
               .item_branch = -1, \
               .is_empty = (which) == AVRO_NULL}

static const avro_type plain_types[] = {
    PLAIN(AVRO_NULL, "null"),     PLAIN(AVRO_BOOLEAN, "boolean"), PLAIN(AVRO_INT, "int"),
    PLAIN(AVRO_LONG, "long"),     PLAIN(AVRO_FLOAT, "float"),     PLAIN(AVRO_DOUBLE, "double"),
    PLAIN(AVRO_BYTES, "bytes"),   PLAIN(AVRO_STRING, "string"),   PLAIN(AVRO_FIXED, "fixed"),
    PLAIN(AVRO_ENUM, "enum"),     PLAIN(AVRO_ARRAY, "array"),     PLAIN(AVRO_MAP, "map"),
    PLAIN(AVRO_RECORD, "record"), PLAIN(AVRO_UNION, "union"),
};

const avro_type *avro_plain_type(avro_kind kind) {
    return &plain_types[kind];
}

const char *avro_type_name(arena *a, const avro_type *t) {
    const char *kind = plain_types[t->kind].name;
    if (t->meaning == TYPE_DECIMAL) return "decimal";
    if (t->meaning == TYPE_MAP) return "map";
    const char *named = t->name == kind ? NULL : arena_printf(a, "%s %s", kind, t->name);
    return named ? named : kind;
}

const char *avro_short_name(const char *full_name) {
    const char *dot = strrchr(full_name, '.');
    return dot ? dot + 1 : full_name;
}

/* Java takes the letters of any script. */
bool avro_is_valid_name(slice name) {
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (!is_letter(c) && c != '_' && !(c & 0x80) && !(is_digit(c) && i > 0)) return false;
    }
    return name.size > 0;
}

const char *avro_field_name(arena *a, const char *column_name) {
    if (!strpbrk(column_name, ".-")) return column_name;
    char *name = arena_text(a, slice_of(column_name));
    for (char *c = name; c && *c; c++)
        if (*c == '.' || *c == '-') *c = '_';
    return name;
}

static int find_in_either_case(const avro_type *t, const char *name) {
    int folded = -1;
    for (size_t i = 0; i < t->member_count; i++) {
        if (strcmp(t->members[i].name, name) == 0) return (int)i;
        if (coerce_folds_to(slice_of(t->members[i].name), name)) folded = (int)i;
    }
    return folded;
}

int avro_find_member(const avro_type *t, const char *column_name, arena *a) {
    int index = find_in_either_case(t, column_name);
    const char *name = avro_field_name(a, column_name);
    return index >= 0 || !name || name == column_name ? index : find_in_either_case(t, name);
}

int avro_find_symbol(const avro_type *t, slice symbol) {
    for (size_t i = 0; i < t->member_count; i++)
        if (slice_equal(slice_of(t->members[i].name), symbol)) return (int)i;
    return -1;
}

type_kind avro_scalar_kind(const avro_type *t) {
    static const type_kind kinds[] = {
        [AVRO_NULL] = TYPE_NULL,   [AVRO_BOOLEAN] = TYPE_BOOLEAN, [AVRO_INT] = TYPE_INT,
        [AVRO_LONG] = TYPE_BIGINT, [AVRO_FLOAT] = TYPE_DOUBLE,    [AVRO_DOUBLE] = TYPE_DOUBLE,
        [AVRO_BYTES] = TYPE_BYTES, [AVRO_STRING] = TYPE_STRING,   [AVRO_FIXED] = TYPE_BYTES,
        [AVRO_ENUM] = TYPE_STRING,
    };
    return t->meaning != TYPE_NULL && t->units_per_ms == 1 ? t->meaning : kinds[t->kind];
}
