/* canonical.c - Turns a bound expression back into a syntax tree, and prints that. */
#include "plan/canonical.h"

#include "data/cast.h"
#include "func/registry.h"

plan_column canonical_origin(plan_column column) {
    const plan_node *node = column.node;
    if (node->kind == NODE_SOURCE || node->kind == NODE_AGGREGATE) return column;
    if (column.index < node->input->width)
        return canonical_origin((plan_column){node->input, column.index});
    size_t in_right = column.index - node->input->width;
    if (node_is_join(node) && in_right < node->right->width)
        return canonical_origin((plan_column){node->right, in_right});
    return column;
}

/* Which part of a join's key a column is. */
static size_t key_part_of(plan_column origin) {
    return origin.index - origin.node->input->width - origin.node->right->width;
}

static const sql_type *aggregated_type(const aggregate_plan *aggregate, size_t index) {
    if (index < aggregate->key.count) return aggregate->key.types[index];
    index -= aggregate->key.count;
    return index < 2 ? type_of(TYPE_BIGINT) : aggregate->calls[index - 2]->type;
}

/* A key's item may be a copy of a column, which does not know its type. */
static const sql_type *projected_type(const project_plan *project, size_t index) {
    for (size_t i = 0; i < project->key.count; i++)
        if (project->key.indexes[i] == index) return project->key.types[i];
    return project->items[index].expr->type;
}

const sql_type *canonical_type(plan_column column) {
    plan_column origin = canonical_origin(column);
    const plan_node *node = origin.node;
    if (node->kind == NODE_SOURCE)
        return schema_column(&node->source.def->format.schema, origin.index)->type;
    if (node_is_join(node)) return join_output_key(node)->types[key_part_of(origin)];
    if (node->kind == NODE_AGGREGATE) return aggregated_type(&node->aggregate, origin.index);
    return projected_type(&node->project, origin.index);
}

/* The functions below return NULL when out of memory. */
static ast_expr *new_tree(arena *a, ast_expr shape) {
    ast_expr *tree = ARENA_ARRAY(a, ast_expr, 1);
    shape.operands = ARENA_ARRAY(a, ast_expr *, shape.operand_count);
    if (!tree || !shape.operands) return NULL;
    *tree = shape;
    return tree;
}

static ast_expr *tree_of_expr(arena *a, const plan_node *input, const expr *e);
static ast_expr *tree_of_column(arena *a, plan_column column);

static ast_expr *tree_of_join_key(arena *a, const plan_node *join, size_t part) {
    plan_column left = {join->input, join_output_key(join)->indexes[part]};
    if (join->join.kind != JOIN_FULL) return tree_of_column(a, left);
    plan_column right = {join->right, join->join.keys[SIDE_RIGHT].indexes[part]};
    ast_expr *tree =
        new_tree(a, (ast_expr){.kind = AST_CALL, .name = "COALESCE", .operand_count = 2});
    if (!tree) return NULL;
    tree->operands[0] = tree_of_column(a, left);
    tree->operands[1] = tree_of_column(a, right);
    return tree;
}

static ast_expr *tree_of_aggregated(arena *a, const plan_node *node, size_t index) {
    const aggregate_plan *aggregate = &node->aggregate;
    if (index < aggregate->key.count)
        return tree_of_column(a, (plan_column){node->input, aggregate->key.indexes[index]});
    index -= aggregate->key.count;
    if (index >= 2) return tree_of_expr(a, node->input, aggregate->calls[index - 2]);
    return new_tree(a, (ast_expr){.kind = AST_COLUMN, .name = index ? "WINDOWEND" : "WINDOWSTART"});
}

static ast_expr *tree_of_column(arena *a, plan_column column) {
    plan_column origin = canonical_origin(column);
    const plan_node *node = origin.node;
    if (node->kind == NODE_AGGREGATE) return tree_of_aggregated(a, node, origin.index);
    if (node_is_join(node)) return tree_of_join_key(a, node, key_part_of(origin));
    if (node->kind == NODE_PROJECT)
        return tree_of_expr(a, node->input, node->project.items[origin.index].expr);
    const source_def *source = node->source.def;
    const char *name = schema_column(&source->format.schema, origin.index)->name;
    return new_tree(a, (ast_expr){.kind = AST_COLUMN, .qualifier = source->name, .name = name});
}

/* The binder converts literals, even to types that have none of their own. */
static ast_expr *tree_of_literal(arena *a, const expr *e) {
    if (e->literal.kind < TYPE_DATE || e->literal.kind == TYPE_STRING)
        return new_tree(a, (ast_expr){.kind = e->kind, .literal = e->literal});
    buffer text = buffer_in(a);
    cast_append_text(&text, e->literal, e->type);
    ast_expr *cast = new_tree(a, (ast_expr){.kind = AST_CAST, .type = e->type, .operand_count = 1});
    if (!cast) return NULL;
    cast->operands[0] =
        new_tree(a, (ast_expr){.kind = AST_LITERAL, .literal = value_string(buffer_slice(&text))});
    return cast;
}

static const char *parameter_name(arena *a, size_t index) {
    return arena_printf(a, "X%zu", index + 1);
}

static void give_names(arena *a, const expr *e, ast_expr *tree) {
    if (e->is_parameter) tree->name = parameter_name(a, e->index);
    if (e->kind == AST_CALL) tree->name = arena_text(a, fn_name(e->call->def));
    if (e->kind == AST_FIELD) tree->name = e->operands[0]->type->fields[e->index].name;
    if (e->kind == AST_STRUCT) tree->name_count = e->operand_count;
    if (e->kind == AST_LAMBDA) tree->name_count = e->syntax->name_count;
    tree->names = ARENA_ARRAY(a, const char *, tree->name_count);
    for (size_t i = 0; tree->names && i < tree->name_count; i++)
        tree->names[i] =
            e->kind == AST_STRUCT ? e->type->fields[i].name : parameter_name(a, e->index + i);
}

static ast_expr *tree_of_expr(arena *a, const plan_node *input, const expr *e) {
    if (expr_is_column(e)) return tree_of_column(a, (plan_column){input, e->index});
    if (e->kind == AST_LITERAL || e->kind == AST_UNIT) return tree_of_literal(a, e);
    ast_expr *tree = new_tree(
        a, (ast_expr){.kind = e->kind, .type = e->type, .operand_count = e->operand_count});
    if (!tree) return NULL;
    give_names(a, e, tree);
    tree->is_distinct = e->kind == AST_CALL && e->operand_count > 0 && e->call->args[0].is_distinct;
    for (size_t i = 0; i < e->operand_count; i++)
        tree->operands[i] = tree_of_expr(a, input, e->operands[i]);
    return tree;
}

static const char *text_of_tree(arena *a, const ast_expr *tree) {
    return a->exhausted ? "" : ast_text(a, tree);
}

const char *canonical_column(arena *a, plan_column column) {
    return text_of_tree(a, tree_of_column(a, column));
}

const char *canonical_expr(arena *a, const plan_node *input, const expr *e) {
    return text_of_tree(a, tree_of_expr(a, input, e));
}
