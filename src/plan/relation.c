/* relation.c - The steps that several clauses share: reading, rekeying, filtering, aggregating. */
#include "plan/planner.h"

oriel_status relation_add_node(planner *p, relation *rows, node_kind kind, size_t width) {
    plan_node *node;
    TRY(ALLOCATE(p->binder.arena, node, 1, p->binder.err));
    *node = (plan_node){.kind = kind, .input = rows->node, .width = width};
    rows->node = node;
    return ORIEL_OK;
}

static oriel_status add_key_part(binder *b, relation *rows, size_t column, expr *form) {
    key_part part = {.column = column, .type = form->type};
    TRY(APPEND(b->arena, part.forms, part.form_count, form, b->err));
    return APPEND(b->arena, rows->key, rows->key_count, part, b->err);
}

oriel_status relation_of_source(planner *p, const source_def *def, relation *out) {
    binder *b = &p->binder;
    const schema *s = &def->format.schema;
    *out = (relation){.is_table = s->is_table,
                      .may_delete = s->may_delete,
                      .window = s->window,
                      .window_size_ms = s->window_size_ms,
                      .calendar = s->calendar,
                      .bounds_column = schema_pseudo(s, PSEUDO_WINDOWSTART),
                      .timing = def->timing};
    TRY(relation_add_node(p, out, NODE_SOURCE, schema_width(s)));
    out->node->source = (source_plan){def, b->plan->source_count};
    TRY(APPEND(b->arena, b->plan->sources, b->plan->source_count, out->node, b->err));
    for (size_t i = 0; i < s->column_count; i++) {
        if (s->columns[i].role != COLUMN_KEY) continue;
        expr *form;
        TRY(bind_column_at(b, i, s->columns[i].type, &form));
        TRY(add_key_part(b, out, i, form));
    }
    return ORIEL_OK;
}

oriel_status relation_key_columns(planner *p, const relation *rows, bool with_bounds,
                                  column_list *out) {
    binder *b = &p->binder;
    out->count = rows->key_count + (with_bounds && rows->window != WINDOW_NONE ? 2 : 0);
    TRY(ALLOCATE(b->arena, out->indexes, out->count, b->err));
    TRY(ALLOCATE(b->arena, out->types, out->count, b->err));
    for (size_t i = 0; i < out->count; i++) {
        bool is_bound = i >= rows->key_count;
        out->indexes[i] =
            is_bound ? rows->bounds_column + i - rows->key_count : rows->key[i].column;
        out->types[i] = is_bound ? type_of(TYPE_BIGINT) : rows->key[i].type;
    }
    return ORIEL_OK;
}

oriel_status relation_mark_key(planner *p, const relation *rows, bool **marks) {
    column_list key;
    TRY(relation_key_columns(p, rows, true, &key));
    TRY(ALLOCATE(p->binder.arena, *marks, rows->node->width, p->binder.err));
    for (size_t i = 0; i < key.count; i++) (*marks)[key.indexes[i]] = true;
    return ORIEL_OK;
}

static bool has_form(const key_part *part, const expr *e) {
    for (size_t i = 0; i < part->form_count; i++)
        if (expr_equal(part->forms[i], e)) return true;
    return false;
}

bool relation_is_keyed_by(const relation *rows, expr *const *exprs, size_t count) {
    if (rows->key_count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (!has_form(&rows->key[i], exprs[i])) return false;
    return true;
}

oriel_status relation_append(planner *p, relation *rows, expr **exprs, size_t count,
                             column_list *out) {
    binder *b = &p->binder;
    size_t width = rows->node->width;
    project_item *items;
    bool *key_marks;
    TRY(relation_mark_key(p, rows, &key_marks));
    TRY(ALLOCATE(b->arena, items, width + count, b->err));
    for (size_t i = 0; i < width; i++) {
        expr *same; /* Its type is never asked for. */
        TRY(bind_column_at(b, i, type_of(TYPE_NULL), &same));
        items[i] = (project_item){same, true};
    }
    out->count = count;
    TRY(ALLOCATE(b->arena, out->indexes, count, b->err));
    TRY(ALLOCATE(b->arena, out->types, count, b->err));
    for (size_t i = 0; i < count; i++) {
        items[width + i] = (project_item){exprs[i], expr_reads_only(exprs[i], key_marks)};
        out->indexes[i] = width + i;
        out->types[i] = exprs[i]->type;
    }
    TRY(relation_add_node(p, rows, NODE_PROJECT, width + count));
    rows->node->project.items = items;
    return ORIEL_OK;
}

oriel_status relation_rekey(planner *p, relation *rows, expr **exprs, size_t count,
                            rekey_rule rule) {
    column_list key;
    TRY(relation_append(p, rows, exprs, count, &key));
    project_plan *project = &rows->node->project;
    project->rekey = rule;
    project->key = key;
    project->repartitions =
        count == 0 || rows->is_displaced || !relation_is_keyed_by(rows, exprs, count);
    rows->is_displaced = false;
    rows->key = NULL;
    rows->key_count = 0;
    for (size_t i = 0; i < count; i++)
        TRY(add_key_part(&p->binder, rows, key.indexes[i], exprs[i]));
    return ORIEL_OK;
}

oriel_status relation_remember(planner *p, relation *rows) {
    if (rows->node->kind == NODE_FILTER && !rows->node->filter.is_by_key) {
        rows->node->filter.gives_old = true;
        return ORIEL_OK;
    }
    if (rows->node->kind == NODE_AGGREGATE) {
        rows->node->aggregate.gives_old = true;
        return ORIEL_OK;
    }
    TRY(relation_add_node(p, rows, NODE_REMEMBER, rows->node->width));
    rows->node->remember.settle_ms = rows->timing.is_known ? rows->timing.settle_ms : -1;
    return relation_key_columns(p, rows, true, &rows->node->remember.key);
}

static oriel_status add_filter(planner *p, relation *rows, filter_plan filter) {
    TRY(relation_add_node(p, rows, NODE_FILTER, rows->node->width));
    rows->node->filter = filter;
    return ORIEL_OK;
}

/* A key that can never match need not be remembered, so a SELECT that watches one key does not copy
 * the whole table. A persistent query does, because CREATE OR REPLACE can change its condition. */
static oriel_status narrow_to_keys(planner *p, relation *rows, filter_plan filter) {
    if (p->is_persistent || rows->node->kind != NODE_SOURCE) return ORIEL_OK;
    bool *key_marks;
    TRY(relation_mark_key(p, rows, &key_marks));
    const expr *test = filter.predicate;
    if (!expr_reads_only(test, key_marks) || expr_find(test, expr_is_volatile)) return ORIEL_OK;
    filter.is_table = false;
    filter.is_by_key = true;
    return add_filter(p, rows, filter);
}

oriel_status relation_filter(planner *p, relation *rows, filter_plan filter) {
    rows->may_delete = filter.is_table;
    if (filter.is_table) {
        TRY(narrow_to_keys(p, rows, filter));
        TRY(relation_remember(p, rows));
    }
    return add_filter(p, rows, filter);
}

oriel_status relation_aggregate(planner *p, relation *rows, const aggregate_plan *aggregate) {
    size_t width = aggregate->key.count + 2 + aggregate->call_count;
    TRY(relation_add_node(p, rows, NODE_AGGREGATE, width));
    rows->node->aggregate = *aggregate;
    for (size_t i = 0; i < rows->key_count; i++) rows->key[i].column = i;
    rows->is_table = true;
    rows->window = aggregate->window.kind;
    rows->window_size_ms = rows->window == WINDOW_SESSION ? 0 : aggregate->window.size_ms;
    rows->calendar = aggregate->window.calendar;
    rows->bounds_column = rows->key_count;
    rows->timing = window_timing_of(&aggregate->window);
    bool can_vanish = rows->window == WINDOW_SESSION || aggregate->member_key.count > 0;
    rows->may_delete = can_vanish && !aggregate->window.is_final;
    return ORIEL_OK;
}
