/* proto_options.c - Parses options, whose values are in Protobuf's text format. */
#include "format/protobuf/proto_options.h"

#include "base/utf8.h"

static oriel_status parse_value(proto_lexer *l, proto_option *out);

/* Dotted names, any of them in parentheses. */
static oriel_status parse_name(proto_lexer *l, const char **out) {
    buffer name = buffer_in(l->arena);
    do {
        const char *part;
        bool is_extension = lex_take(l, "(");
        TRY(is_extension ? lex_dotted_name(l, &part) : lex_name(l, &part));
        if (is_extension) TRY(lex_expect(l, ")"));
        buffer_printf(&name, "%s%s", name.size ? "." : "", part + (part[0] == '.'));
    } while (lex_take(l, "."));
    *out = buffer_text(&name);
    return buffer_check(&name, l->err);
}

/* A plain name, or that of an extension or a type in square brackets. */
static oriel_status parse_member_name(proto_lexer *l, const char **out) {
    if (!lex_take(l, "[")) return lex_name(l, out);
    do TRY(lex_dotted_name(l, out));
    while (lex_take(l, "/"));
    return lex_expect(l, "]");
}

static oriel_status add_member(proto_lexer *l, const char *name, proto_option *parent) {
    proto_option member = {.name = name};
    TRY(parse_value(l, &member));
    return APPEND(l->arena, parent->members, parent->member_count, member, l->err);
}

static oriel_status add_listed_members(proto_lexer *l, const char *name, proto_option *parent) {
    TRY(lex_expect(l, "["));
    while (!lex_is(l, "]")) {
        TRY(add_member(l, name, parent));
        if (!lex_take(l, ",")) break;
    }
    return lex_expect(l, "]");
}

static oriel_status parse_members(proto_lexer *l, const char *opener, const char *closer,
                                  proto_option *out) {
    TRY(lex_open(l, opener));
    while (!lex_take(l, closer)) {
        const char *name;
        TRY(parse_member_name(l, &name));
        lex_take(l, ":");
        TRY((lex_is(l, "[") ? add_listed_members : add_member)(l, name, out));
        if (!lex_take(l, ",")) lex_take(l, ";");
    }
    l->depth--;
    return ORIEL_OK;
}

/* A number or a name. An integer is put in decimal. */
static oriel_status parse_unquoted(proto_lexer *l, slice *out) {
    const char *sign = lex_take(l, "-") ? "-" : "", *text;
    lex_take(l, "+");
    if (l->kind != PROTO_TOKEN_NUMBER && l->kind != PROTO_TOKEN_WORD)
        return lex_unexpected(l, "a value");
    uint64_t integer;
    if (proto_parse_unsigned(l->token, &integer))
        text = arena_printf(l->arena, "%s%llu", sign, (unsigned long long)integer);
    else
        text = arena_printf(l->arena, "%s%.*s", sign, SLICE_ARGS(l->token));
    if (!text) return fail_nomem(l->err);
    *out = slice_of(text);
    lex_advance(l);
    return ORIEL_OK;
}

static oriel_status parse_value(proto_lexer *l, proto_option *out) {
    out->text = slice_of("");
    if (lex_is(l, "{")) return parse_members(l, "{", "}", out);
    if (lex_is(l, "<")) return parse_members(l, "<", ">", out);
    return l->kind == PROTO_TOKEN_STRING ? lex_string(l, &out->text)
                                         : parse_unquoted(l, &out->text);
}

static oriel_status parse_assignment(proto_lexer *l, proto_option *out) {
    *out = (proto_option){.text = slice_of("")};
    TRY(parse_name(l, &out->name));
    TRY(lex_expect(l, "="));
    /* protoc takes no list here, but the registry prints one. */
    return lex_is(l, "[") ? add_listed_members(l, out->name, out) : parse_value(l, out);
}

oriel_status proto_parse_option(proto_lexer *l, proto_option *out) {
    TRY(parse_assignment(l, out));
    return lex_expect(l, ";");
}

static bool is_named(const proto_option *option, const char *name) {
    return strcmp(option->name, name) == 0;
}

bool proto_option_is_set(const proto_option *option, const char *name) {
    return is_named(option, name) && slice_equal(option->text, slice_of("true"));
}

/* Keeps each key and value that is in `option`, at any depth. */
static oriel_status keep_params(proto_lexer *l, const proto_option *option, proto_field *f) {
    proto_param param = {.text = ""};
    for (size_t i = 0; i < option->member_count; i++) {
        const proto_option *member = &option->members[i];
        if (is_named(member, "key")) param.key = member->text.data;
        if (is_named(member, "value")) param.text = member->text.data;
        TRY(keep_params(l, member, f));
    }
    if (!param.key) return ORIEL_OK;
    if (!utf8_is_valid(slice_of(param.key)) || !utf8_is_valid(slice_of(param.text)))
        return lex_fail(l, "a parameter of field %s is not UTF-8", f->name);
    return APPEND(l->arena, f->params, f->param_count, param, l->err);
}

static oriel_status keep_field_option(proto_lexer *l, const proto_option *option, proto_field *f) {
    if (is_named(option, "default")) f->default_text = option->text;
    if (is_named(option, "json_name")) f->json_name = option->text.data;
    if (is_named(option, "packed"))
        f->packing = proto_option_is_set(option, "packed") ? PACKING_ON : PACKING_OFF;
    bool is_meta =
        is_named(option, "confluent.field_meta") || is_named(option, "confluent.field_meta.params");
    return is_meta ? keep_params(l, option, f) : ORIEL_OK;
}

oriel_status proto_parse_bracketed_options(proto_lexer *l, proto_field *f) {
    if (!lex_take(l, "[")) return ORIEL_OK;
    do {
        proto_option option;
        TRY(parse_assignment(l, &option));
        if (f) TRY(keep_field_option(l, &option, f));
    } while (lex_take(l, ","));
    return lex_expect(l, "]");
}
