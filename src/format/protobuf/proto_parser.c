/* proto_parser.c - Parses .proto text, of proto2 or proto3.
 *
 * Services, extensions and reservations say nothing about the fields of a record, and are skipped.
 * A map or a group declares a message beside its field, as it does for protoc. */
#include "base/text.h"
#include "format/protobuf/proto_options.h"

typedef struct parser {
    proto_lexer lexer;
    proto_file *file;
} parser;

static oriel_status parse_message_body(parser *p, const char *name, proto_scope *scope);

/* Skips up to a semicolon, or to the end of a block. */
static oriel_status skip_declaration(proto_lexer *l) {
    for (size_t depth = 0;; lex_advance(l)) {
        bool is_cut_short = l->kind == PROTO_TOKEN_END || l->kind == PROTO_TOKEN_UNCLOSED;
        if (is_cut_short || (depth == 0 && lex_is(l, "}")))
            return lex_unexpected(l, "the rest of the declaration");
        depth += lex_is(l, "{") || lex_is(l, "[");
        if (depth > 0 && (lex_is(l, "}") || lex_is(l, "]"))) depth--;
        if (depth == 0 && (lex_take(l, ";") || lex_take(l, "}"))) return ORIEL_OK;
    }
}

static oriel_status parse_constant(proto_lexer *l, proto_enum *e) {
    proto_constant constant;
    int64_t number;
    TRY(lex_name(l, &constant.name));
    TRY(lex_expect(l, "="));
    TRY(lex_integer(l, INT32_MIN, INT32_MAX, &number));
    TRY(proto_parse_bracketed_options(l, NULL));
    TRY(lex_expect(l, ";"));
    constant.number = (int32_t)number;
    return APPEND(l->arena, e->constants, e->constant_count, constant, l->err);
}

static oriel_status parse_enum(proto_lexer *l, proto_scope *scope) {
    proto_enum e = {0};
    TRY(lex_name(l, &e.name));
    TRY(lex_expect(l, "{"));
    while (!lex_take(l, "}")) {
        proto_option option;
        if (lex_take(l, "option")) {
            TRY(proto_parse_option(l, &option));
            e.allows_aliases |= proto_option_is_set(&option, "allow_alias");
        } else if (lex_is(l, "reserved") || lex_is(l, ";")) {
            TRY(skip_declaration(l));
        } else {
            TRY(parse_constant(l, &e));
        }
    }
    return APPEND(l->arena, scope->enums, scope->enum_count, e, l->err);
}

static oriel_status parse_type(proto_lexer *l, proto_field *f) {
    for (proto_type type = PROTO_DOUBLE; type < PROTO_TYPE_COUNT; type++) {
        if (!proto_types[type].keyword || !lex_take(l, proto_types[type].keyword)) continue;
        f->type = type;
        return ORIEL_OK;
    }
    return lex_dotted_name(l, &f->type_name);
}

/* name = number [options] */
static oriel_status parse_field_end(proto_lexer *l, proto_field *f) {
    int64_t number;
    TRY(lex_name(l, &f->name));
    TRY(lex_expect(l, "="));
    TRY(lex_integer(l, 1, PROTO_MAX_NUMBER, &number));
    f->number = (uint32_t)number;
    return proto_parse_bracketed_options(l, f);
}

/* The entries of the map `unit_price` are of the message UnitPriceEntry. */
static const char *entry_name(arena *a, const char *map_name) {
    buffer name = buffer_in(a);
    for (const char *c = map_name; *c; c++) {
        bool starts_word = c == map_name || c[-1] == '_';
        if (*c != '_') buffer_append_char(&name, (char)(starts_word ? to_upper(*c) : *c));
    }
    buffer_append_text(&name, "Entry");
    return buffer_text(&name);
}

static oriel_status parse_map(proto_lexer *l, proto_field *f, proto_scope *scope) {
    proto_message entry = {.field_count = 2, .is_map_entry = true};
    TRY(ALLOCATE(l->arena, entry.fields, entry.field_count, l->err));
    entry.fields[0] = (proto_field){.name = "key", .number = 1, .label = LABEL_OPTIONAL};
    entry.fields[1] = (proto_field){.name = "value", .number = 2, .label = LABEL_OPTIONAL};
    TRY(lex_expect(l, "<"));
    TRY(parse_type(l, &entry.fields[0]));
    type_kind key = proto_types[entry.fields[0].type].kind;
    if (!kind_is_integer(key) && key != TYPE_BOOLEAN && key != TYPE_STRING)
        return lex_fail(l, "the key of a map must be an integer, a bool or a string");
    TRY(lex_expect(l, ","));
    TRY(parse_type(l, &entry.fields[1]));
    TRY(lex_expect(l, ">"));
    TRY(parse_field_end(l, f));
    TRY(lex_expect(l, ";"));
    f->label = LABEL_REPEATED;
    f->type_name = entry.name = entry_name(l->arena, f->name);
    TRY(arena_check(l->arena, l->err));
    return APPEND(l->arena, scope->messages, scope->message_count, entry, l->err);
}

/* The message has the name as written, and the field has it in lower case. */
static oriel_status parse_group(parser *p, proto_field *f, proto_scope *scope) {
    TRY(parse_field_end(&p->lexer, f));
    char *lowered = arena_text(p->lexer.arena, slice_of(f->name));
    if (!lowered) return fail_nomem(p->lexer.err);
    for (char *c = lowered; *c; c++) *c = to_lower(*c);
    f->type = PROTO_GROUP;
    f->type_name = f->name;
    f->name = lowered;
    return parse_message_body(p, f->type_name, scope);
}

static void parse_label(parser *p, proto_field *f) {
    if (lex_take(&p->lexer, "repeated"))
        f->label = LABEL_REPEATED;
    else if (lex_take(&p->lexer, "required"))
        f->label = LABEL_REQUIRED;
    else if (lex_take(&p->lexer, "optional"))
        f->is_proto3_optional = p->file->is_proto3;
}

static oriel_status parse_field(parser *p, proto_message *m, bool is_in_oneof) {
    proto_lexer *l = &p->lexer;
    proto_field f = {.label = LABEL_OPTIONAL, .is_in_oneof = is_in_oneof, .oneof = m->oneof_count};
    if (!is_in_oneof) parse_label(p, &f);
    if (lex_is(l, "map") && lex_next_is(l, "<")) {
        lex_advance(l);
        TRY(parse_map(l, &f, &m->nested));
    } else if (!p->file->is_proto3 && lex_take(l, "group")) {
        TRY(parse_group(p, &f, &m->nested));
    } else {
        TRY(parse_type(l, &f));
        TRY(parse_field_end(l, &f));
        TRY(lex_expect(l, ";"));
    }
    return APPEND(l->arena, m->fields, m->field_count, f, l->err);
}

static oriel_status parse_oneof(parser *p, proto_message *m) {
    proto_lexer *l = &p->lexer;
    proto_oneof oneof = {0};
    TRY(lex_name(l, &oneof.name));
    TRY(lex_expect(l, "{"));
    while (!lex_take(l, "}")) {
        proto_option ignored;
        if (lex_take(l, "option"))
            TRY(proto_parse_option(l, &ignored));
        else if (!lex_take(l, ";"))
            TRY(parse_field(p, m, true));
    }
    return APPEND(l->arena, m->oneofs, m->oneof_count, oneof, l->err);
}

static oriel_status parse_message(parser *p, proto_scope *scope) {
    const char *name;
    TRY(lex_name(&p->lexer, &name));
    return parse_message_body(p, name, scope);
}

static oriel_status parse_message_item(parser *p, proto_message *m) {
    proto_lexer *l = &p->lexer;
    if (lex_take(l, "message")) return parse_message(p, &m->nested);
    if (lex_take(l, "enum")) return parse_enum(l, &m->nested);
    if (lex_take(l, "oneof")) return parse_oneof(p, m);
    if (lex_is(l, "reserved") || lex_is(l, "extensions") || lex_is(l, "extend") || lex_is(l, ";"))
        return skip_declaration(l);
    if (!lex_take(l, "option")) return parse_field(p, m, false);
    proto_option option;
    TRY(proto_parse_option(l, &option));
    m->is_map_entry |= proto_option_is_set(&option, "map_entry");
    return ORIEL_OK;
}

static oriel_status parse_message_body(parser *p, const char *name, proto_scope *scope) {
    proto_lexer *l = &p->lexer;
    proto_message m = {.name = name};
    TRY(lex_open(l, "{"));
    while (!lex_take(l, "}")) TRY(parse_message_item(p, &m));
    l->depth--;
    return APPEND(l->arena, scope->messages, scope->message_count, m, l->err);
}

static oriel_status parse_syntax(proto_lexer *l, proto_file *file) {
    slice syntax;
    TRY(lex_expect(l, "="));
    TRY(lex_string(l, &syntax));
    file->is_proto3 = slice_equal(syntax, slice_of("proto3"));
    if (!file->is_proto3 && !slice_equal(syntax, slice_of("proto2")))
        return lex_fail(l, "the syntax must be \"proto2\" or \"proto3\"");
    return lex_expect(l, ";");
}

static oriel_status parse_import(proto_lexer *l, proto_file *file) {
    proto_import import = {.is_public = lex_take(l, "public")};
    slice path;
    lex_take(l, "weak");
    TRY(lex_string(l, &path));
    TRY(lex_expect(l, ";"));
    import.path = path.data;
    return APPEND(l->arena, file->imports, file->import_count, import, l->err);
}

static oriel_status parse_file_item(parser *p) {
    proto_lexer *l = &p->lexer;
    proto_option ignored;
    if (lex_take(l, "message")) return parse_message(p, &p->file->scope);
    if (lex_take(l, "enum")) return parse_enum(l, &p->file->scope);
    if (lex_take(l, "import")) return parse_import(l, p->file);
    if (lex_take(l, "option")) return proto_parse_option(l, &ignored);
    if (lex_is(l, "service") || lex_is(l, "extend") || lex_is(l, ";")) return skip_declaration(l);
    if (!lex_take(l, "package")) return lex_unexpected(l, "a message or another declaration");
    TRY(lex_dotted_name(l, &p->file->package));
    return lex_expect(l, ";");
}

oriel_status proto_parse_text(slice text, arena *a, proto_file *out, oriel_error *err) {
    parser p = {lex_start(text, a, err), out};
    out->package = "";
    if (lex_is(&p.lexer, "edition"))
        return lex_fail(&p.lexer, "editions are not supported, only proto2 and proto3");
    if (lex_take(&p.lexer, "syntax")) TRY(parse_syntax(&p.lexer, out));
    while (p.lexer.kind != PROTO_TOKEN_END) TRY(parse_file_item(&p));
    return ORIEL_OK;
}
