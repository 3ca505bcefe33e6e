/* parse_type.c - Types, as columns, casts and CREATE TYPE write them.
 *
 * A few named types that each use the last one twice can describe an enormous tree, so the limits
 * on depth and size apply to a type with all its names written out. */
#include "base/text.h"
#include "sql/grammar.h"

typedef struct type_spelling {
    const char *name;
    type_kind kind;
} type_spelling;

static const type_spelling plain_types[] = {
    {"BOOLEAN", TYPE_BOOLEAN},     {"INT", TYPE_INT},
    {"INTEGER", TYPE_INT},         {"BIGINT", TYPE_BIGINT},
    {"DOUBLE", TYPE_DOUBLE},       {"STRING", TYPE_STRING},
    {"VARCHAR", TYPE_STRING},      {"BYTES", TYPE_BYTES},
    {"DATE", TYPE_DATE},           {"TIME", TYPE_TIME},
    {"TIMESTAMP", TYPE_TIMESTAMP},
};

/* What other languages call our types. These only feed suggestions. */
static const type_spelling foreign_types[] = {
    {"BOOL", TYPE_BOOLEAN},       {"TINYINT", TYPE_INT},     {"SMALLINT", TYPE_INT},
    {"LONG", TYPE_BIGINT},        {"INT64", TYPE_BIGINT},    {"FLOAT", TYPE_DOUBLE},
    {"REAL", TYPE_DOUBLE},        {"NUMERIC", TYPE_DECIMAL}, {"NUMBER", TYPE_DECIMAL},
    {"TEXT", TYPE_STRING},        {"CHAR", TYPE_STRING},     {"UUID", TYPE_STRING},
    {"JSON", TYPE_STRING},        {"BINARY", TYPE_BYTES},    {"BLOB", TYPE_BYTES},
    {"DATETIME", TYPE_TIMESTAMP}, {"ROW", TYPE_STRUCT},
};

static oriel_status parse_inner_type(parser *p, const sql_type **out);

static oriel_status fail_too_deep(parser *p, sql_pos at) {
    return fail_sql(p->err, at, "a type cannot nest more than %d levels deep", SQL_MAX_DEPTH);
}

static oriel_status fail_unknown_type(parser *p, ast_name name) {
    suggestion closest = {.wanted = name.text};
    for (size_t i = 0; i < LENGTH(plain_types); i++)
        suggestion_offer(&closest, plain_types[i].name);
    for (type_kind kind = TYPE_BOOLEAN; kind <= TYPE_STRUCT; kind++)
        suggestion_offer(&closest, kind_name(kind));
    for (size_t i = 0; i < LENGTH(foreign_types); i++)
        suggestion_offer(&closest, foreign_types[i].name);
    for (size_t i = 0; i < LENGTH(foreign_types); i++)
        if (closest.best == foreign_types[i].name) closest.best = kind_name(foreign_types[i].kind);
    error_set(p->err, name.pos, "unknown type %s", name.text);
    suggestion_append(&closest, p->err);
    return ORIEL_INVALID_SQL;
}

static const sql_type *find_type(const sql_names *names, const char *name) {
    for (size_t i = 0; i < LENGTH(plain_types); i++)
        if (strcmp(name, plain_types[i].name) == 0) return type_of(plain_types[i].kind);
    return names && names->find_type ? names->find_type(names->context, name) : NULL;
}

/* As in VARCHAR(20). They mean nothing. */
static oriel_status skip_parameters(parser *p) {
    parser_advance(p);
    do {
        if (p->token.kind != TOKEN_INTEGER && !parser_at(p, "STRING"))
            return parser_missing(p, EXPECT_OTHER, "a length");
        parser_advance(p);
    } while (parser_accept(p, ","));
    return parser_expect(p, ")");
}

static oriel_status parse_named_type(parser *p, const sql_type **out) {
    if (!token_is_name(p->token)) return parser_missing(p, EXPECT_OTHER, "a type");
    ast_name name;
    TRY(take_text(p, true, &name));
    *out = find_type(p->lexer.names, name.text);
    if (!*out) return fail_unknown_type(p, name);
    return parser_at(p, "(") ? skip_parameters(p) : ORIEL_OK;
}

static oriel_status parse_decimal_type(parser *p, const sql_type **out) {
    if (!parser_accept(p, "("))
        return fail_sql(p->err, p->previous.pos,
                        "DECIMAL needs a precision and a scale, as in DECIMAL(10, 2)");
    int64_t precision, scale;
    TRY(parse_bounded_integer(p, "the precision of a DECIMAL", 1, DECIMAL_MAX_PRECISION,
                              &precision));
    TRY(parser_expect(p, ","));
    TRY(parse_bounded_integer(p, "the scale of this DECIMAL", 0, precision, &scale));
    *out = type_decimal(p->arena, (int)precision, (int)scale);
    return parser_expect(p, ")");
}

static oriel_status parse_array_type(parser *p, const sql_type **out) {
    const sql_type *item;
    TRY(parser_expect(p, "<"));
    TRY(parse_inner_type(p, &item));
    *out = type_array(p->arena, item);
    return parser_expect(p, ">");
}

static oriel_status parse_map_type(parser *p, const sql_type **out) {
    const sql_type *key, *item;
    TRY(parser_expect(p, "<"));
    TRY(parse_inner_type(p, &key));
    TRY(parser_expect(p, ","));
    TRY(parse_inner_type(p, &item));
    *out = type_map(p->arena, key, item);
    return parser_expect(p, ">");
}

static oriel_status parse_fields(parser *p, field **fields, size_t *field_count) {
    ast_name *names = NULL;
    size_t name_count = 0;
    do {
        ast_name name;
        TRY(parse_name(p, "a field name", &name));
        field next = {.name = name.text};
        TRY(parse_inner_type(p, &next.type));
        TRY(APPEND(p->arena, names, name_count, name, p->err));
        TRY(APPEND(p->arena, *fields, *field_count, next, p->err));
    } while (parser_accept(p, ","));
    return check_distinct_names(p, "field", names, name_count);
}

static oriel_status parse_struct_type(parser *p, const sql_type **out) {
    field *fields = NULL;
    size_t field_count = 0;
    if (!parser_accept_unlisted(p, "<>")) {
        TRY(parser_expect(p, "<"));
        if (!parser_at(p, ">")) TRY(parse_fields(p, &fields, &field_count));
        TRY(parser_expect(p, ">"));
    }
    *out = type_struct(p->arena, fields, field_count);
    return ORIEL_OK;
}

static oriel_status parse_base_type(parser *p, const sql_type **out) {
    if (parser_accept_unlisted(p, "DECIMAL")) return parse_decimal_type(p, out);
    if (parser_accept_unlisted(p, "ARRAY")) return parse_array_type(p, out);
    if (parser_accept_unlisted(p, "MAP")) return parse_map_type(p, out);
    if (parser_accept_unlisted(p, "STRUCT")) return parse_struct_type(p, out);
    return parse_named_type(p, out);
}

static oriel_status parse_inner_type(parser *p, const sql_type **out) {
    if (p->depth >= SQL_MAX_DEPTH) return fail_too_deep(p, p->token.pos);
    p->depth++;
    TRY(parse_base_type(p, out));
    p->depth--;
    while (*out && parser_accept_unlisted(p, "ARRAY")) *out = type_array(p->arena, *out);
    return *out ? ORIEL_OK : fail_nomem(p->err);
}

static oriel_status check_limits(parser *p, const sql_type *type, int depth, sql_pos at) {
    if (depth > SQL_MAX_DEPTH) return fail_too_deep(p, at);
    if (++p->type_parts > SQL_MAX_TYPE_PARTS)
        return fail_sql(p->err, at, "the types of this statement have more than %d parts",
                        SQL_MAX_TYPE_PARTS);
    if (type->key) TRY(check_limits(p, type->key, depth + 1, at));
    if (type->item) TRY(check_limits(p, type->item, depth + 1, at));
    for (size_t i = 0; i < type->field_count; i++)
        TRY(check_limits(p, type->fields[i].type, depth + 1, at));
    return ORIEL_OK;
}

oriel_status parse_type(parser *p, const sql_type **out) {
    sql_pos at = p->token.pos;
    TRY(parse_inner_type(p, out));
    return check_limits(p, *out, 1, at);
}
