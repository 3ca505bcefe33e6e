/* type_match.c - Fits types to the patterns of a signature, and binds its variables. */
#include "func/type_match.h"

#include "data/cast.h"

static const sql_type narrowest_decimal = {.kind = TYPE_DECIMAL, .precision = 1};

static bool has_several(kind_set kinds) {
    return (kinds & (kinds - 1)) != 0;
}

static type_kind narrowest_kind(kind_set kinds) {
    return (type_kind)__builtin_ctz(kinds);
}

static bool is_exact_number(const sql_type *type) {
    return kind_is_integer(type->kind) || type->kind == TYPE_DECIMAL;
}

/* The kinds of parameter that take `type`. */
static kind_set kinds_taking(const type_match *m, const sql_type *type) {
    if (type->kind == TYPE_NULL) return ~(kind_set)0;
    kind_set kinds = KIND_BIT(type->kind);
    if (!m->allows_casts) return kinds;
    if (is_exact_number(type)) kinds |= KIND_BIT(TYPE_DECIMAL);
    for (type_kind kind = TYPE_BOOLEAN; kind <= TYPE_BYTES; kind++)
        if (kind != TYPE_DECIMAL && cast_is_implicit(type, type_of(kind))) kinds |= KIND_BIT(kind);
    return kinds;
}

type_match type_match_start(const fn_signature *signature, bool allows_casts, arena *a) {
    type_match m = {.arena = a, .allows_casts = allows_casts};
    for (size_t i = 0; i < SIGNATURE_VARIABLES; i++) m.variables[i].kinds = signature->limits[i];
    return m;
}

static bool fit_variable(type_match *m, type_variable *variable, const sql_type *type) {
    const sql_type *before = variable->type ? variable->type : type;
    variable->type = type;
    if (!variable->kinds) return type_equal(before, type);

    if (is_exact_number(before) && is_exact_number(type))
        variable->type = type_widen(m->arena, before, type);
    variable->kinds &= kinds_taking(m, type);
    return variable->kinds && (!kind_is_nested(type->kind) || type_equal(before, type));
}

static bool fit_fields(type_match *m, const type_pattern *pattern, const sql_type *type) {
    if (type->field_count != pattern->part_count) return false;
    for (size_t i = 0; i < type->field_count; i++) {
        if (strcmp(type->fields[i].name, pattern->parts[i].field_name) != 0) return false;
        if (!type_match_fit(m, &pattern->parts[i], type->fields[i].type)) return false;
    }
    return true;
}

bool type_match_fit(type_match *m, const type_pattern *pattern, const sql_type *type) {
    if (type->kind == TYPE_NULL) return true;
    switch (pattern->form) {
    case PATTERN_ANY: return true;
    case PATTERN_KINDS: return (pattern->kinds & kinds_taking(m, type)) != 0;
    case PATTERN_VARIABLE: return fit_variable(m, &m->variables[pattern->variable], type);
    case PATTERN_ARRAY:
        return type->kind == TYPE_ARRAY && type_match_fit(m, &pattern->parts[0], type->item);
    case PATTERN_MAP:
        return type->kind == TYPE_MAP && type_match_fit(m, &pattern->parts[0], type->key) &&
               type_match_fit(m, &pattern->parts[1], type->item);
    case PATTERN_STRUCT: return type->kind == TYPE_STRUCT && fit_fields(m, pattern, type);
    default: return false;
    }
}

bool type_match_is_tied(const type_match *m) {
    for (size_t i = 0; i < SIGNATURE_VARIABLES; i++)
        if (has_several(m->variables[i].kinds)) return true;
    return false;
}

/* The type that `given` has once it is passed as one of `kinds`. */
static const sql_type *convert(const type_match *m, const sql_type *given, kind_set kinds) {
    if (kinds & KIND_BIT(given->kind)) return given;
    type_kind kind = narrowest_kind(kinds & kinds_taking(m, given));
    if (kind_is_nested(kind)) return given;
    if (kind != TYPE_DECIMAL) return type_of(kind);
    return given->kind == TYPE_NULL ? &narrowest_decimal
                                    : type_widen(m->arena, given, &narrowest_decimal);
}

static const sql_type *apply_variable(const type_match *m, const type_variable *variable) {
    const sql_type *type = variable->type ? variable->type : type_of(TYPE_NULL);
    return variable->kinds ? convert(m, type, variable->kinds) : type;
}

static const sql_type *apply_fields(const type_match *m, const type_pattern *pattern,
                                    const sql_type *given) {
    field *fields = ARENA_ARRAY(m->arena, field, pattern->part_count);
    if (!fields) return NULL;
    for (size_t i = 0; i < pattern->part_count; i++) {
        const type_pattern *part = &pattern->parts[i];
        const sql_type *inner = given->fields ? given->fields[i].type : given;
        fields[i] = (field){part->field_name, type_match_apply(m, part, inner)};
        if (!fields[i].type) return NULL;
    }
    return type_struct(m->arena, fields, pattern->part_count);
}

const sql_type *type_match_apply(const type_match *m, const type_pattern *pattern,
                                 const sql_type *given) {
    /* The parts of a bare NULL are bare NULLs. */
    const sql_type *key = given->key ? given->key : given;
    const sql_type *item = given->item ? given->item : given;
    switch (pattern->form) {
    case PATTERN_KINDS: return convert(m, given, pattern->kinds);
    case PATTERN_VARIABLE: return apply_variable(m, &m->variables[pattern->variable]);
    case PATTERN_ARRAY: return type_array(m->arena, type_match_apply(m, &pattern->parts[0], item));
    case PATTERN_MAP:
        return type_map(m->arena, type_match_apply(m, &pattern->parts[0], key),
                        type_match_apply(m, &pattern->parts[1], item));
    case PATTERN_STRUCT: return apply_fields(m, pattern, given);
    default: return given;
    }
}
