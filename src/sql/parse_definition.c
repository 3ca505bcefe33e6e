/* parse_definition.c - CREATE, ALTER and DROP, with their columns and WITH properties. */
#include "sql/grammar.h"

static oriel_status parse_column_role(parser *p, ast_column *column) {
    if (parser_accept(p, "KEY")) {
        column->def.role = COLUMN_KEY;
    } else if (parser_accept(p, "PRIMARY")) {
        column->def.role = COLUMN_KEY;
        column->is_primary = true;
        return parser_expect(p, "KEY");
    } else if (parser_accept_unlisted(p, "HEADERS")) {
        column->def.role = COLUMN_HEADERS;
    } else if (parser_accept_unlisted(p, "HEADER")) {
        column->def.role = COLUMN_HEADER;
        TRY(parser_expect(p, "("));
        TRY(parse_string(p, "the name of a header", &column->def.header_key));
        return parser_expect(p, ")");
    }
    return ORIEL_OK;
}

static oriel_status parse_column(parser *p, ast_column *column) {
    ast_name name;
    TRY(parse_name(p, "a column name", &name));
    *column = (ast_column){.def.name = name.text, .pos = name.pos};
    TRY(parse_type(p, &column->def.type));
    if (parser_at_pair(p, "NOT", "NULL"))
        return fail_sql(p->err, p->token.pos,
                        "NOT NULL is not supported: every column may be NULL");
    return ORIEL_OK;
}

oriel_status parse_columns(parser *p, statement *s) {
    if (!parser_accept(p, "(")) return ORIEL_OK;
    do {
        if (parser_at_pair(p, "PRIMARY", "KEY"))
            return fail_sql(
                p->err, p->token.pos,
                "PRIMARY KEY follows the type of each key column, as in (id INT PRIMARY KEY)");
        ast_column column;
        TRY(parse_column(p, &column));
        TRY(parse_column_role(p, &column));
        TRY(APPEND(p->arena, s->columns, s->column_count, column, p->err));
    } while (parser_accept(p, ","));
    return parser_expect(p, ")");
}

static oriel_status parse_property(parser *p, ast_property *property) {
    if (p->token.kind == TOKEN_STRING)
        TRY(take_text(p, true, &property->name));
    else
        TRY(parse_caseless_name(p, "the name of a property", &property->name));
    TRY(parser_expect(p, "="));
    return parse_literal(p, &property->value);
}

oriel_status parse_properties(parser *p, statement *s) {
    if (!parser_accept(p, "WITH")) return ORIEL_OK;
    TRY(parser_expect(p, "("));
    ast_name *names = NULL;
    size_t name_count = 0;
    do {
        ast_property property;
        TRY(parse_property(p, &property));
        TRY(APPEND(p->arena, s->properties, s->property_count, property, p->err));
        TRY(APPEND(p->arena, names, name_count, property.name, p->err));
    } while (parser_accept(p, ","));
    TRY(parser_expect(p, ")"));
    return check_distinct_names(p, "property", names, name_count);
}

oriel_status parse_source_kind(parser *p, statement *s) {
    if (parser_accept(p, "STREAM")) return ORIEL_OK;
    s->is_table = true;
    return parser_expect(p, "TABLE");
}

static oriel_status parse_if_not_exists(parser *p, statement *s) {
    s->has_condition = parser_accept_pair(p, "IF", "NOT");
    return s->has_condition ? parser_expect(p, "EXISTS") : ORIEL_OK;
}

static oriel_status parse_create_type(parser *p, statement *s) {
    s->kind = STATEMENT_CREATE_TYPE;
    TRY(parse_if_not_exists(p, s));
    TRY(parse_caseless_name(p, "a name for the type", &s->name));
    TRY(parser_expect(p, "AS"));
    return parse_type(p, &s->type);
}

/* From after AS. */
static oriel_status parse_create_as(parser *p, statement *s) {
    s->kind = STATEMENT_CREATE_AS;
    if (s->column_count)
        return fail_sql(
            p->err, s->columns[0].pos,
            "CREATE ... AS SELECT takes its columns from the query: leave out this list");
    if (s->is_read_only)
        return fail_sql(p->err, p->previous.pos,
                        "a SOURCE stream or table is read-only, so no query can fill it");
    return parse_query(p, &s->query);
}

oriel_status parse_create(parser *p, statement *s) {
    s->may_replace = parser_accept_unlisted(p, "OR");
    if (s->may_replace)
        TRY(parser_expect(p, "REPLACE"));
    else if (parser_accept(p, "TYPE"))
        return parse_create_type(p, s);
    s->kind = STATEMENT_CREATE;
    s->is_read_only = parser_accept_unlisted(p, "SOURCE");
    TRY(parse_source_kind(p, s));
    TRY(parse_if_not_exists(p, s));
    TRY(parse_source_name(p, &s->name));
    TRY(parse_columns(p, s));
    TRY(parse_properties(p, s));
    bool has_query = s->column_count ? parser_accept_unlisted(p, "AS") : parser_accept(p, "AS");
    return has_query ? parse_create_as(p, s) : ORIEL_OK;
}

oriel_status parse_drop(parser *p, statement *s) {
    s->kind = parser_accept(p, "TYPE") ? STATEMENT_DROP_TYPE : STATEMENT_DROP;
    if (s->kind == STATEMENT_DROP) TRY(parse_source_kind(p, s));
    s->has_condition = parser_accept_pair(p, "IF", "EXISTS");
    if (s->kind == STATEMENT_DROP_TYPE)
        return parse_caseless_name(p, "the name of a type", &s->name);
    TRY(parse_source_name(p, &s->name));
    s->deletes_topic = parser_accept(p, "DELETE");
    return s->deletes_topic ? parser_expect(p, "TOPIC") : ORIEL_OK;
}

oriel_status parse_alter(parser *p, statement *s) {
    s->kind = STATEMENT_ALTER;
    TRY(parse_source_kind(p, s));
    TRY(parse_source_name(p, &s->name));
    do {
        TRY(parser_expect(p, "ADD"));
        parser_accept(p, "COLUMN");
        ast_column column;
        TRY(parse_column(p, &column));
        TRY(APPEND(p->arena, s->columns, s->column_count, column, p->err));
    } while (parser_accept(p, ","));
    return ORIEL_OK;
}
