/* plan_materialize.c - Plans the query that keeps a table's rows, to be looked up by key. */
#include "plan/planner.h"

static oriel_status select_all(planner *p, const schema *s) {
    TRY(ALLOCATE(p->binder.arena, p->items, s->column_count, p->binder.err));
    p->item_count = s->column_count;
    for (size_t i = 0; i < s->column_count; i++) {
        p->items[i] = (select_item){.name = s->columns[i].name, .key_part = -1};
        TRY(bind_column_at(&p->binder, i, s->columns[i].type, &p->items[i].expr));
    }
    return ORIEL_OK;
}

oriel_status plan_materialize(const catalog *c, const source_def *table, int64_t retention_ms,
                              plan **out, oriel_error *err) {
    planner p;
    relation *rows = &p.rows;
    TRY(planner_start(&p, c, false, err));
    TRY(relation_of_source(&p, table, rows));
    TRY(relation_add_node(&p, rows, NODE_MATERIALIZE, rows->node->width));
    rows->node->materialize = (materialize_plan){
        .window = rows->window,
        .start_column = rows->window == WINDOW_NONE ? NO_COLUMN : rows->bounds_column,
        .retention_ms = retention_ms ? retention_ms : table->window_retention_ms};
    TRY(relation_key_columns(&p, rows, false, &rows->node->materialize.key));
    TRY(select_all(&p, &table->format.schema));
    return planner_finish(&p, out);
}
