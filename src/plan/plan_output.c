/* plan_output.c - The last projection of a query, and the schema of its rows. */
#include "plan/planner.h"

static oriel_status check_names(const planner *p) {
    oriel_error *err = p->binder.err;
    for (const select_item *item = p->items; item < p->items + p->item_count; item++) {
        for (const select_item *earlier = p->items; earlier < item; earlier++)
            if (strcmp(earlier->name, item->name) == 0)
                return fail_sql(err, item->pos, "two columns are called %s; rename one with AS",
                                item->name);
    }
    if (!p->is_persistent || p->item_count > p->rows.key_count) return ORIEL_OK;
    return fail_sql(err, p->query->items->pos,
                    "the SELECT list needs a column beside the key; AS_VALUE(...) copies the key");
}

/* A stream or table has its key first, in the key's own order. */
static oriel_status put_key_first(planner *p) {
    select_item *sorted;
    TRY(ALLOCATE(p->binder.arena, sorted, p->item_count, p->binder.err));
    size_t next_value = p->rows.key_count;
    for (size_t i = 0; i < p->item_count; i++) {
        int part = p->items[i].key_part;
        sorted[part >= 0 ? (size_t)part : next_value++] = p->items[i];
    }
    p->items = sorted;
    return ORIEL_OK;
}

/* An item that names the key reads the key itself, which a padded or deleted row still has. A bare
 * SELECT over streams has no key to show, so there the item stays as it was written. */
static oriel_status project_item_of(planner *p, const select_item *item, const bool *key_marks,
                                    project_item *out) {
    expr *e = item->expr;
    if (item->key_part >= 0 && (p->is_persistent || p->rows.is_table))
        TRY(bind_replace_by_column(&p->binder, &e, p->rows.key[item->key_part].column));
    bool is_shown_when_deleted = item->key_part >= 0 || !p->is_persistent;
    *out = (project_item){e, is_shown_when_deleted && expr_reads_only(e, key_marks)};
    return ORIEL_OK;
}

static oriel_status project_bounds(planner *p, project_item *bounds) {
    for (size_t i = 0; p->rows.window != WINDOW_NONE && i < 2; i++) {
        expr *bound;
        TRY(bind_column_at(&p->binder, p->rows.bounds_column + i, type_of(TYPE_BIGINT), &bound));
        bounds[i] = (project_item){bound, true};
    }
    return ORIEL_OK;
}

oriel_status plan_output(planner *p) {
    binder *b = &p->binder;
    TRY(check_names(p));
    if (p->is_persistent) TRY(put_key_first(p));
    column_def *columns;
    TRY(ALLOCATE(b->arena, columns, p->item_count, b->err));
    schema *s = &b->plan->schema;
    *s = (schema){.columns = columns,
                  .column_count = p->item_count,
                  .window = p->rows.window,
                  .window_size_ms = p->rows.window_size_ms,
                  .calendar = p->rows.calendar,
                  .is_table = p->rows.is_table,
                  .may_delete = p->rows.may_delete,
                  .is_projection = !p->is_persistent};

    project_item *items;
    bool *key_marks;
    TRY(ALLOCATE(b->arena, items, schema_width(s), b->err));
    TRY(relation_mark_key(p, &p->rows, &key_marks));
    for (size_t i = 0; i < p->item_count; i++) {
        const select_item *item = &p->items[i];
        column_role role = item->key_part >= 0 ? COLUMN_KEY : COLUMN_VALUE;
        columns[i] = (column_def){.name = item->name, .type = item->expr->type, .role = role};
        TRY(project_item_of(p, item, key_marks, &items[i]));
    }
    TRY(project_bounds(p, &items[schema_pseudo(s, PSEUDO_WINDOWSTART)]));
    TRY(relation_add_node(p, &p->rows, NODE_PROJECT, schema_width(s)));
    p->rows.node->project.items = items;
    b->plan->root = p->rows.node;
    b->plan->timing = p->rows.timing;
    return ORIEL_OK;
}
