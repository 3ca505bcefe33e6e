/* bind_list.c - Brings the items of IN, ARRAY[] and MAP() to one type.
 *
 * The first pass widens a common type from left to right. On the way a literal takes the kind of
 * what came before it, so '4.5' after an INT is a number and 7 after a STRING is text. The second
 * pass converts every item to the result. */
#include "base/text.h"
#include "data/cast.h"
#include "data/decimal.h"
#include "plan/binder.h"

static oriel_status widen_by_type(binder *b, const sql_type **common, const sql_type *type,
                                  const expr *item);

static oriel_status fail_mismatch(binder *b, const sql_type *common, const expr *item) {
    return fail_sql(b->err, expr_pos(item), "%s does not go with the %s before it in this list",
                    bind_describe(b, item), type_name(b->arena, common));
}

/* The union of the fields, in order of first appearance. */
static oriel_status widen_struct(binder *b, const sql_type **common, const sql_type *type,
                                 const expr *item) {
    field *fields;
    size_t count = (*common)->field_count;
    TRY(ALLOCATE(b->arena, fields, count + type->field_count, b->err));
    for (size_t i = 0; i < count; i++) fields[i] = (*common)->fields[i];
    for (size_t i = 0; i < type->field_count; i++) {
        int known = type_find_field(*common, type->fields[i].name);
        if (known < 0)
            fields[count++] = type->fields[i];
        else
            TRY(widen_by_type(b, &fields[known].type, type->fields[i].type, item));
    }
    return bind_set_type(b, common, type_struct(b->arena, fields, count));
}

static oriel_status widen_collection(binder *b, const sql_type **common, const sql_type *type,
                                     const expr *item) {
    const sql_type *key = (*common)->key, *element = (*common)->item;
    TRY(widen_by_type(b, &element, type->item, item));
    if (!key) return bind_set_type(b, common, type_array(b->arena, element));
    TRY(widen_by_type(b, &key, type->key, item));
    return bind_set_type(b, common, type_map(b->arena, key, element));
}

static oriel_status widen_by_type(binder *b, const sql_type **common, const sql_type *type,
                                  const expr *item) {
    type_kind kind = (*common)->kind;
    if (type->kind == TYPE_NULL || type_equal(*common, type)) return ORIEL_OK;
    if (kind == TYPE_NULL) return bind_set_type(b, common, type);
    if (kind_is_number(kind) && kind_is_number(type->kind))
        return bind_set_type(b, common, type_widen(b->arena, *common, type));
    if (cast_is_implicit(type, *common) && !kind_is_nested(kind)) return ORIEL_OK;
    if (kind != type->kind) return fail_mismatch(b, *common, item);
    if (kind == TYPE_STRUCT) return widen_struct(b, common, type, item);
    return widen_collection(b, common, type, item);
}

static oriel_status read_as_number(binder *b, expr *item, const sql_type *common) {
    value number = decimal_parse(b->arena, text_trim(value_slice(item->literal)));
    if (value_is_error(number)) return fail_mismatch(b, common, item);
    if (number.size == 0 && number.scale == 0) {
        bool is_int = number.integer >= INT32_MIN && number.integer <= INT32_MAX;
        item->literal = value_integer(is_int ? TYPE_INT : TYPE_BIGINT, number.integer);
        return bind_set_type(b, &item->type, type_of(item->literal.kind));
    }
    item->literal = number;
    return bind_set_type(b, &item->type, decimal_literal_type(b->arena, number));
}

static oriel_status read_as_boolean(binder *b, expr *item, const sql_type *common) {
    slice text = text_trim(value_slice(item->literal));
    bool truth = text_abbreviates(text, "true") || text_abbreviates(text, "yes");
    if (!truth && !text_abbreviates(text, "false") && !text_abbreviates(text, "no"))
        return fail_mismatch(b, common, item);
    item->literal = value_boolean(truth);
    return bind_set_type(b, &item->type, common);
}

static oriel_status adapt_literal(binder *b, expr *item, const sql_type *common) {
    type_kind kind = item->type->kind;
    if (kind == TYPE_STRING && kind_is_number(common->kind)) return read_as_number(b, item, common);
    if (kind == TYPE_STRING && common->kind == TYPE_BOOLEAN)
        return read_as_boolean(b, item, common);
    if (common->kind == TYPE_STRING && kind != TYPE_NULL) return bind_convert(b, &item, common);
    return ORIEL_OK;
}

static oriel_status adapt(binder *b, expr *item, const sql_type *common);

static oriel_status adapt_struct(binder *b, expr *item, const sql_type *common) {
    field *fields;
    TRY(ALLOCATE(b->arena, fields, item->operand_count, b->err));
    for (size_t i = 0; i < item->operand_count; i++) {
        const char *name = item->type->fields[i].name;
        int known = type_find_field(common, name);
        if (known >= 0) TRY(adapt(b, item->operands[i], common->fields[known].type));
        fields[i] = (field){name, item->operands[i]->type};
    }
    return bind_set_type(b, &item->type, type_struct(b->arena, fields, item->operand_count));
}

/* Gives literals, also those inside a constructor, the kinds that `common` has in their places. */
static oriel_status adapt(binder *b, expr *item, const sql_type *common) {
    if (item->kind == AST_LITERAL) return adapt_literal(b, item, common);
    if (item->type->kind != common->kind) return ORIEL_OK;
    if (item->kind == AST_STRUCT) return adapt_struct(b, item, common);
    if (item->kind != AST_ARRAY && item->kind != AST_MAP) return ORIEL_OK;
    for (size_t i = 0; i < item->operand_count; i++)
        TRY(adapt(b, item->operands[i], common->key && i % 2 == 0 ? common->key : common->item));
    return item->kind == AST_ARRAY ? bind_array(b, item) : bind_map(b, item);
}

/* Unifies the operands first, first + step, ... of `e`. */
static oriel_status unify(binder *b, expr *e, size_t first, size_t step, const sql_type **common) {
    *common = type_of(TYPE_NULL);
    for (size_t i = first; i < e->operand_count; i += step) {
        TRY(adapt(b, e->operands[i], *common));
        TRY(widen_by_type(b, common, e->operands[i]->type, e->operands[i]));
    }
    for (size_t i = first; i < e->operand_count; i += step)
        TRY(bind_convert(b, &e->operands[i], *common));
    return ORIEL_OK;
}

static oriel_status unify_elements(binder *b, expr *e, size_t first, size_t step,
                                   const sql_type **common) {
    TRY(unify(b, e, first, step, common));
    for (size_t i = first; i < e->operand_count; i += step) bind_catch(b, e->operands[i]);
    if ((*common)->kind != TYPE_NULL) return ORIEL_OK;
    return fail_sql(b->err, e->syntax->pos,
                    "these items are all NULL, so they have no type: write CAST(NULL AS type)");
}

oriel_status bind_in(binder *b, expr *e) {
    const sql_type *common;
    e->type = type_of(TYPE_BOOLEAN);
    return unify(b, e, 0, 1, &common);
}

oriel_status bind_array(binder *b, expr *e) {
    const sql_type *item;
    TRY(unify_elements(b, e, 0, 1, &item));
    return bind_set_type(b, &e->type, type_array(b->arena, item));
}

oriel_status bind_map(binder *b, expr *e) {
    const sql_type *key, *item;
    TRY(unify_elements(b, e, 0, 2, &key));
    TRY(unify_elements(b, e, 1, 2, &item));
    return bind_set_type(b, &e->type, type_map(b->arena, key, item));
}
