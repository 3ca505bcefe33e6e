/* signature.c - Parses the signature of a built-in function, by recursive descent. */
#include "func/signature.h"

#include "base/text.h"

/* Every scalar but BOOLEAN. */
#define ORDERED_KINDS (KIND_BIT(TYPE_BYTES + 1) - KIND_BIT(TYPE_INT))

typedef struct signature_parser {
    const fn_def *def;
    const char *next;
    fn_signature *signature;
    arena *arena;
    oriel_error *err;
} signature_parser;

static oriel_status malformed(const signature_parser *p, const char *expected) {
    return fail(p->err, ORIEL_FAILED, "malformed signature %s: expected %s at \"%s\"",
                p->def->signature, expected, p->next);
}

static slice peek_word(signature_parser *p) {
    while (*p->next == ' ') p->next++;
    const char *end = p->next;
    while (is_letter(*end) || is_digit(*end) || *end == '_') end++;
    return slice_between(p->next, end);
}

/* Takes a whole word, or punctuation. */
static bool accept(signature_parser *p, const char *token) {
    slice word = peek_word(p);
    size_t size = strlen(token);
    if (strncmp(p->next, token, size) != 0 || word.size > size) return false;
    p->next += size;
    return true;
}

static oriel_status expect(signature_parser *p, const char *token) {
    return accept(p, token) ? ORIEL_OK : malformed(p, token);
}

static oriel_status parse_name(signature_parser *p, slice *name) {
    *name = peek_word(p);
    if (name->size == 0) return malformed(p, "a name");
    p->next += name->size;
    return ORIEL_OK;
}

static kind_set accept_kind(signature_parser *p) {
    if (accept(p, "ORDERED")) return ORDERED_KINDS;
    if (accept(p, "INT")) return KIND_BIT(TYPE_INT);
    for (type_kind kind = TYPE_BOOLEAN; kind <= TYPE_STRUCT; kind++)
        if (accept(p, kind_name(kind))) return KIND_BIT(kind);
    return 0;
}

static oriel_status parse_kinds(signature_parser *p, kind_set *kinds) {
    do {
        kind_set more = accept_kind(p);
        if (!more) return malformed(p, "a type");
        *kinds |= more;
    } while (accept(p, "|"));
    return ORIEL_OK;
}

static oriel_status parse_type(signature_parser *p, type_pattern *out);

static oriel_status parse_part(signature_parser *p, type_pattern *whole) {
    type_pattern part = {0};
    if (whole->form == PATTERN_STRUCT) {
        slice name;
        TRY(parse_name(p, &name));
        part.field_name = arena_text(p->arena, name);
        if (!part.field_name) return fail_nomem(p->err);
    }
    TRY(parse_type(p, &part));
    return APPEND(p->arena, whole->parts, whole->part_count, part, p->err);
}

static oriel_status parse_parts(signature_parser *p, type_pattern *whole, const char *closer) {
    TRY(parse_part(p, whole));
    while (accept(p, ",")) TRY(parse_part(p, whole));
    return expect(p, closer);
}

static oriel_status parse_lambda(signature_parser *p, type_pattern *out) {
    out->form = PATTERN_LAMBDA;
    TRY(parse_parts(p, out, ")"));
    TRY(expect(p, "=>"));
    return parse_part(p, out);
}

static oriel_status parse_variable(signature_parser *p, type_pattern *out) {
    out->form = PATTERN_VARIABLE;
    out->variable = *p->next++ - 'A';
    return accept(p, ":") ? parse_kinds(p, &p->signature->limits[out->variable]) : ORIEL_OK;
}

/* What follows the `<` after the name of a kind. */
static oriel_status parse_nested(signature_parser *p, type_pattern *out) {
    if (out->kinds == KIND_BIT(TYPE_STRUCT)) {
        out->form = PATTERN_STRUCT;
        return parse_parts(p, out, ">");
    }
    if (out->kinds == KIND_BIT(TYPE_MAP)) {
        out->form = PATTERN_MAP;
        TRY(parse_part(p, out));
        TRY(expect(p, ","));
    } else if (out->kinds == KIND_BIT(TYPE_ARRAY)) {
        out->form = PATTERN_ARRAY;
    } else {
        return malformed(p, "ARRAY, MAP or STRUCT before <");
    }
    TRY(parse_part(p, out));
    return expect(p, ">");
}

static oriel_status parse_type(signature_parser *p, type_pattern *out) {
    if (accept(p, "(")) return parse_lambda(p, out);
    if (peek_word(p).size == 1 && *p->next >= 'A' && *p->next <= 'Z') return parse_variable(p, out);
    if (accept(p, "ANY")) {
        out->form = PATTERN_ANY;
        return ORIEL_OK;
    }
    if (accept(p, "UNIT")) {
        out->form = PATTERN_UNIT;
        return ORIEL_OK;
    }
    out->form = PATTERN_KINDS;
    TRY(parse_kinds(p, &out->kinds));
    return accept(p, "<") ? parse_nested(p, out) : ORIEL_OK;
}

static oriel_status parse_parameter(signature_parser *p, bool opens_bracket) {
    fn_signature *s = p->signature;
    fn_parameter parameter = {.opens_bracket = opens_bracket};
    parameter.is_distinct = accept(p, "DISTINCT");
    TRY(parse_name(p, &parameter.name));
    parameter.is_const = accept(p, "const");
    TRY(parse_type(p, &parameter.type));
    parameter.is_variadic = !s->is_variadic && accept(p, "...");
    if (parameter.is_variadic) s->is_variadic = true;
    return APPEND(p->arena, s->parameters, s->parameter_count, parameter, p->err);
}

static oriel_status parse_parameters(signature_parser *p) {
    TRY(expect(p, "("));
    if (accept(p, ")")) return ORIEL_OK;
    int open_brackets = 0;
    do {
        bool opens_bracket = accept(p, "[");
        open_brackets += opens_bracket;
        TRY(parse_parameter(p, opens_bracket));
        while (open_brackets > 0 && accept(p, "]")) open_brackets--;
    } while (accept(p, ","));
    return open_brackets > 0 ? malformed(p, "]") : expect(p, ")");
}

static oriel_status parse_result(signature_parser *p) {
    TRY(expect(p, "->"));
    if (p->def->result_type && accept(p, "?")) return ORIEL_OK;
    type_pattern *result;
    TRY(ALLOCATE(p->arena, result, 1, p->err));
    p->signature->result = result;
    return parse_type(p, result);
}

oriel_status signature_parse(const fn_def *def, arena *a, fn_signature *out, oriel_error *err) {
    *out = (fn_signature){0};
    signature_parser p = {def, def->signature, out, a, err};
    slice name;
    TRY(parse_name(&p, &name));
    TRY(parse_parameters(&p));
    TRY(parse_result(&p));
    return *p.next ? malformed(&p, "the end") : ORIEL_OK;
}

bool signature_takes(const fn_signature *signature, size_t arg_count) {
    if (arg_count < signature->parameter_count && signature->parameters[arg_count].opens_bracket)
        return true;
    if (signature->is_variadic) return arg_count + 1 >= signature->parameter_count;
    return arg_count == signature->parameter_count;
}

const fn_parameter *signature_parameter(const fn_signature *signature, size_t index,
                                        size_t arg_count) {
    const fn_parameter *parameters = signature->parameters;
    size_t before = 0;
    while (before < index && !parameters[before].is_variadic) before++;
    if (!parameters[before].is_variadic) return &parameters[index];

    /* The parameters after a variadic one count from the end of the call. */
    size_t after = signature->parameter_count - 1 - before;
    size_t from_end = arg_count - 1 - index;
    return &parameters[from_end < after ? signature->parameter_count - 1 - from_end : before];
}
