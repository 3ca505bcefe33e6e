/* planner.h - The state of planning one query, clause by clause. For use inside this folder. */
#pragma once

#include "plan/binder.h"

/* One column of the rows' key. */
typedef struct key_part {
    size_t column; /* Where it is in the top node's batches. */
    const sql_type *type;
    expr **forms; /* The ways in which a SELECT item can name it, the preferred first. */
    size_t form_count;
    const char *name; /* What `*` calls it if it is no source's column, else NULL. */
} key_part;

/* The rows that the nodes planned so far give. */
typedef struct relation {
    plan_node *node;
    bool is_table, may_delete;
    bool is_displaced; /* The rows do not lie in the partitions of their key. */
    key_part *key;
    size_t key_count;
    window_kind window;
    int64_t window_size_ms;
    const window_calendar *calendar;
    size_t bounds_column; /* WINDOWSTART; WINDOWEND follows it. */
    window_timing timing;
} relation;

static inline bool relation_is_windowed_table(const relation *rows) {
    return rows->is_table && rows->window != WINDOW_NONE;
}

/* Whether a row can replace or delete an earlier one. */
static inline bool relation_changes(const relation *rows) {
    return rows->is_table && !rows->timing.is_final;
}

typedef struct select_item {
    const char *name;
    expr *expr;
    sql_pos pos;
    int key_part; /* Which part of the key it is, or -1. */
} select_item;

/* Numbers the generated names that share a stem. */
typedef struct name_series {
    slice stem;
    int next;
} name_series;

typedef struct planner {
    binder binder;
    const ast_query *query; /* NULL if no SQL is being planned. */
    bool is_persistent;
    relation rows;
    column_list member_key; /* For the aggregate_plan. */
    select_item *items;
    size_t item_count;
    name_series *series;
    size_t series_count;
} planner;

/* plan_query.c: the first step, and the last, which takes the rows and the items. */
oriel_status planner_start(planner *p, const catalog *c, bool is_persistent, oriel_error *err);
oriel_status planner_finish(planner *p, plan **out);

/* relation.c */
/* Puts a new node of `width` columns on top of `rows`. */
oriel_status relation_add_node(planner *p, relation *rows, node_kind kind, size_t width);
oriel_status relation_of_source(planner *p, const source_def *def, relation *out);
/* The key's columns, followed by the bounds if `with_bounds` and the rows are windowed. */
oriel_status relation_key_columns(planner *p, const relation *rows, bool with_bounds,
                                  column_list *out);
/* Marks the columns that a deleted row still has. */
oriel_status relation_mark_key(planner *p, const relation *rows, bool **marks);
/* Whether the rows' key is exactly these expressions already. */
bool relation_is_keyed_by(const relation *rows, expr *const *exprs, size_t count);
/* Adds a projection that appends the expressions as columns, and lists those. */
oriel_status relation_append(planner *p, relation *rows, expr **exprs, size_t count,
                             column_list *out);
/* Appends the expressions as columns, and makes them the key. */
oriel_status relation_rekey(planner *p, relation *rows, expr **exprs, size_t count,
                            rekey_rule rule);
/* Has each change to a table come with the row that it replaces. */
oriel_status relation_remember(planner *p, relation *rows);
oriel_status relation_filter(planner *p, relation *rows, filter_plan filter);
oriel_status relation_aggregate(planner *p, relation *rows, const aggregate_plan *aggregate);

/* plan_from.c: sets the scope and the rows. */
oriel_status plan_from(planner *p);

/* select_list.c */
/* Expands stars, then binds and names the items. */
oriel_status select_list_bind(planner *p);
/* Finds the item that stands for each part of the key. */
oriel_status select_list_find_key(planner *p);

/* plan_window.c */
oriel_status plan_window(planner *p, window_plan *out);

/* plan_calendar.c: sets *out to NULL if the WINDOW clause needs none. */
oriel_status plan_calendar(planner *p, const window_calendar **out);

/* plan_deduplicate.c */
oriel_status plan_deduplicate(planner *p);

/* plan_emit.c: each adds its node if the query has the clause. */
oriel_status plan_fill(planner *p);
/* `orders` are the expressions of ORDER BY, over the rows' columns. */
oriel_status plan_top(planner *p, expr **orders);
oriel_status plan_throttle(planner *p);

/* plan_aggregate.c and plan_explode.c: each adds its node if the items call for it, and rewrites
 * them to read that node's columns. */
oriel_status plan_group_by(planner *p);
oriel_status plan_aggregate(planner *p);
oriel_status plan_explode(planner *p);

/* plan_aggregate.c: refuses a persistent query that selects an aggregate without GROUP BY. */
oriel_status plan_require_grouping(const planner *p);

/* plan_output.c: adds the root, and sets the plan's schema. */
oriel_status plan_output(planner *p);

/* plan_prune.c: sets every node's `needed`. */
oriel_status plan_prune(arena *a, plan_node *root, oriel_error *err);

/* The first part of any item that passes `test`, or NULL. */
const expr *select_list_find(const planner *p, bool (*test)(const expr *));

/* Binds the expressions of GROUP BY or PARTITION BY. */
oriel_status plan_keys(planner *p, const char *clause_name, const ast_keys *keys, expr ***out);
