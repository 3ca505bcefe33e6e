/* select_list.c - Expands the stars of a SELECT list, and names its items as ksqlDB does. */
#include "base/text.h"
#include "plan/planner.h"

static const clause in_select = {
    .name = "SELECT", .takes_aggregates = true, .takes_table_functions = true};

static oriel_status add_item(planner *p, const char *name, expr *e, sql_pos pos) {
    binder *b = &p->binder;
    if (!name) return fail_nomem(b->err);
    if (p->item_count == MAX_COLUMNS)
        return fail_sql(b->err, pos, "there can be at most %d columns", MAX_COLUMNS);
    return APPEND(b->arena, p->items, p->item_count, ((select_item){name, e, pos, -1}), b->err);
}

static bool is_item_name(const planner *p, const char *name) {
    for (size_t i = 0; i < p->item_count; i++)
        if (strcmp(p->items[i].name, name) == 0) return true;
    return false;
}

/* NULL when out of memory. */
static name_series *series_of(planner *p, slice stem) {
    binder *b = &p->binder;
    for (size_t i = 0; i < p->series_count; i++)
        if (slice_equal(p->series[i].stem, stem)) return &p->series[i];
    if (APPEND(b->arena, p->series, p->series_count, ((name_series){stem, 0}), b->err) != ORIEL_OK)
        return NULL;
    return &p->series[p->series_count - 1];
}

/* The next STEM_n that neither a source nor an earlier item has. */
static const char *next_free_name(planner *p, slice stem, bool zero_is_bare) {
    name_series *series = series_of(p, stem);
    if (!series) return NULL;
    for (;;) {
        int number = series->next++;
        arena *a = p->binder.arena;
        const char *name = number == 0 && zero_is_bare
                               ? arena_text(a, stem)
                               : arena_printf(a, "%.*s_%d", SLICE_ARGS(stem), number);
        if (!name || (scope_count_name(&p->binder.scope, name) == 0 && !is_item_name(p, name)))
            return name;
    }
}

static slice without_number(slice name) {
    size_t size = name.size;
    while (size > 0 && is_digit(name.data[size - 1])) size--;
    bool is_numbered = size < name.size && size > 1 && name.data[size - 1] == '_';
    return is_numbered ? (slice){name.data, size - 1} : name;
}

static const char *prefixed_name(planner *p, const scope_source *source, const char *name) {
    return arena_printf(p->binder.arena, "%s_%s", source->alias, name);
}

static const char *field_name(planner *p, const char *name) {
    return next_free_name(p, without_number(slice_of(name)), true);
}

/* The name of an item that has no alias. */
static const char *default_name(planner *p, const expr *e) {
    const scope *s = &p->binder.scope;
    if (e->kind == AST_FIELD) return field_name(p, e->syntax->name);
    if (e->kind != AST_COLUMN) return next_free_name(p, slice_of("KSQL_COL"), false);
    const char *name = e->syntax->name;
    const scope_source *source = scope_source_at(s, e->index);
    bool clashes = scope_count_name(s, name) > 1 || is_pseudocolumn_name(name);
    return source && scope_is_join(s) && clashes ? prefixed_name(p, source, name) : name;
}

static oriel_status add_expr_item(planner *p, const ast_item *item) {
    binder *b = &p->binder;
    expr *e;
    TRY(bind_clause(b, in_select, item->expr, &e));
    if (e->type->kind == TYPE_NULL)
        return fail_sql(b->err, item->pos, "a bare NULL has no type: write CAST(NULL AS type)");
    const char *alias = item->alias.text;
    bool is_own_name = alias && e->kind == AST_COLUMN && strcmp(alias, e->syntax->name) == 0;
    if (alias && is_pseudocolumn_name(alias) && !is_own_name)
        return fail_sql(b->err, item->alias.pos, "%s is a reserved column name; choose another",
                        alias);
    const char *name = alias ? alias : default_name(p, e);
    if (name && p->is_persistent && is_pseudocolumn_name(name))
        return fail_sql(b->err, item->pos, "%s is a reserved column name; give it another with AS",
                        name);
    return add_item(p, name, e, item->pos);
}

static oriel_status add_field_items(planner *p, const ast_item *item) {
    binder *b = &p->binder;
    expr *structure;
    TRY(bind_clause(b, in_select, item->expr, &structure));
    if (structure->type->kind != TYPE_STRUCT)
        return fail_sql(b->err, item->pos, "->* needs a STRUCT, not %s",
                        bind_describe(b, structure));
    for (size_t i = 0; i < structure->type->field_count; i++) {
        expr *e;
        TRY(bind_field_at(b, structure, i, &e));
        TRY(add_item(p, structure->type->fields[i].name, e, item->pos));
    }
    return ORIEL_OK;
}

static bool is_partition_key(const planner *p, size_t index) {
    for (size_t i = 0; p->query->partition_by.count && i < p->rows.key_count; i++) {
        const expr *form = p->rows.key[i].forms[0];
        if (expr_is_column(form) && form->index == index) return true;
    }
    return false;
}

static oriel_status add_star_column(planner *p, scope_column column, sql_pos pos) {
    expr *e;
    TRY(bind_column_at(&p->binder, column.index, column.type, &e));
    bool is_prefixed = column.source && scope_is_join(&p->binder.scope);
    return add_item(p, is_prefixed ? prefixed_name(p, column.source, column.name) : column.name, e,
                    pos);
}

/* After PARTITION BY the old key comes last, and a join shows its pseudocolumns too. */
static size_t repartitioned_star(const planner *p, const schema *s, size_t *indexes) {
    size_t count = 0;
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role != COLUMN_KEY) indexes[count++] = i;
    for (int i = PSEUDO_ROWTIME; scope_is_join(&p->binder.scope) && i < PSEUDO_COUNT; i++)
        indexes[count++] = schema_pseudo(s, (pseudocolumn)i);
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role == COLUMN_KEY) indexes[count++] = i;
    return count;
}

static oriel_status add_source_columns(planner *p, const scope_source *source, sql_pos pos) {
    const schema *s = scope_schema(source);
    size_t *indexes;
    TRY(ALLOCATE(p->binder.arena, indexes, schema_width(s), p->binder.err));
    bool with_bounds = !p->is_persistent || scope_is_join(&p->binder.scope);
    size_t count = p->query->partition_by.count ? repartitioned_star(p, s, indexes)
                                                : schema_star(s, with_bounds, indexes);
    for (size_t i = 0; i < count; i++) {
        scope_column column = scope_column_of(source, indexes[i]);
        if (!is_partition_key(p, column.index)) TRY(add_star_column(p, column, pos));
    }
    return ORIEL_OK;
}

/* A key that the query makes comes first in a star. */
static oriel_status add_new_key(planner *p, const key_part *part, const scope_source *only,
                                sql_pos pos) {
    expr *form = part->forms[0];
    const scope *s = &p->binder.scope;
    const scope_source *source = expr_is_column(form) ? scope_source_at(s, form->index) : NULL;
    if (only && source != only && scope_is_join(s)) return ORIEL_OK;
    if (part->name) return add_item(p, part->name, form, pos);
    if (!p->query->partition_by.count) return ORIEL_OK;
    if (!source) return add_item(p, default_name(p, form), form, pos);
    return add_star_column(p, scope_column_of(source, form->index - source->offset), pos);
}

static oriel_status add_star_items(planner *p, const ast_item *item) {
    binder *b = &p->binder;
    const scope_source *only = NULL;
    if (item->qualifier)
        TRY(scope_find_source(&b->scope, item->qualifier, item->pos, &only, b->err));
    for (size_t i = 0; i < p->rows.key_count; i++)
        TRY(add_new_key(p, &p->rows.key[i], only, item->pos));
    for (size_t i = 0; i < b->scope.source_count; i++)
        if (!only || only == &b->scope.sources[i])
            TRY(add_source_columns(p, &b->scope.sources[i], item->pos));
    return ORIEL_OK;
}

oriel_status select_list_bind(planner *p) {
    for (size_t i = 0; i < p->query->item_count; i++) {
        const ast_item *item = &p->query->items[i];
        switch (item->kind) {
        case ITEM_EXPR: TRY(add_expr_item(p, item)); break;
        case ITEM_STAR: TRY(add_star_items(p, item)); break;
        case ITEM_FIELDS: TRY(add_field_items(p, item)); break;
        }
    }
    return ORIEL_OK;
}

const expr *select_list_find(const planner *p, bool (*test)(const expr *)) {
    const expr *found = NULL;
    for (size_t i = 0; !found && i < p->item_count; i++) found = expr_find(p->items[i].expr, test);
    return found;
}

static const char *describe_key(planner *p, const key_part *part) {
    const expr *form = part->forms[0];
    if (part->name) return part->name;
    if (form->syntax) return ast_text(p->binder.arena, form->syntax);
    const scope_source *source = scope_source_at(&p->binder.scope, form->index);
    const char *name = scope_column_of(source, form->index - source->offset).name;
    if (!scope_is_join(&p->binder.scope)) return name;
    const char *qualified = arena_printf(p->binder.arena, "%s.%s", source->alias, name);
    return qualified ? qualified : name;
}

static oriel_status find_key_part(planner *p, size_t index) {
    const key_part *part = &p->rows.key[index];
    bool is_found = false;
    for (size_t f = 0; !is_found && f < part->form_count; f++) {
        for (select_item *item = p->items; item < p->items + p->item_count; item++) {
            if (item->key_part >= 0 || !expr_equal(item->expr, part->forms[f])) continue;
            if (is_found && p->is_persistent)
                return fail_sql(p->binder.err, item->pos,
                                "the key %s is selected twice; AS_VALUE(...) copies it into the "
                                "value",
                                describe_key(p, part));
            if (!is_found) item->key_part = (int)index;
            is_found = true;
        }
    }
    if (is_found || !p->is_persistent) return ORIEL_OK;
    return fail_sql(p->binder.err, p->query->items->pos,
                    "the SELECT list must include %s, which is the key of the result",
                    describe_key(p, part));
}

oriel_status select_list_find_key(planner *p) {
    if (p->query->window.kind != WINDOW_NONE && p->query->group_by.count == 0) return ORIEL_OK;
    for (size_t i = 0; i < p->rows.key_count; i++) TRY(find_key_part(p, i));
    return ORIEL_OK;
}
