/* plan_constant.c - Plans one of the values of INSERT VALUES. */
#include "data/cast.h"
#include "plan/binder.h"

static bool is_assignable(const sql_type *from, const sql_type *to);

static bool fields_are_assignable(const sql_type *from, const sql_type *to) {
    for (size_t i = 0; i < from->field_count; i++) {
        int index = type_find_field(to, from->fields[i].name);
        if (index < 0 || !is_assignable(from->fields[i].type, to->fields[index].type)) return false;
    }
    return true;
}

/* Whether a number fits a DECIMAL depends on its value, which the caller checks. */
static bool is_assignable(const sql_type *from, const sql_type *to) {
    if (from->kind == TYPE_NULL) return true;
    if (kind_is_number(from->kind) && kind_is_number(to->kind)) return from->kind <= to->kind;
    if (from->kind != to->kind) return cast_is_implicit(from, to);
    if (from->key && !is_assignable(from->key, to->key)) return false;
    if (from->item && !is_assignable(from->item, to->item)) return false;
    return fields_are_assignable(from, to);
}

oriel_status plan_constant(const catalog *c, const ast_expr *syntax, const sql_type *type,
                           plan *owner, const expr **out, oriel_error *err) {
    /* As a predicate nothing catches, so that an error reaches the caller. */
    binder b = {.catalog = c,
                .arena = c->arena,
                .err = err,
                .plan = owner,
                .clause = {.name = "VALUES", .is_predicate = true}};
    expr *constant;
    TRY(bind_expr(&b, syntax, &constant));
    *out = constant;
    if (is_assignable(constant->type, type)) return ORIEL_OK;
    return fail_sql(err, ast_start(syntax), "%s does not fit a column of type %s",
                    bind_describe(&b, constant), type_name(c->arena, type));
}
