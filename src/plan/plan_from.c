/* plan_from.c - Plans FROM: one source, or a chain of joins that each add a source on the right. */
#include "base/calendar.h"
#include "plan/planner.h"

/* One join while it is planned. The ON clause's sides are in the order of the join's own. */
typedef struct joining {
    const ast_join *syntax;
    relation right;
    const scope_source *source;
    expr *on[2];
} joining;

static oriel_status add_to_scope(planner *p, const ast_source *from, size_t offset) {
    binder *b = &p->binder;
    scope *s = &b->scope;
    scope_source added = {.alias = from->alias.text ? from->alias.text : from->name.text,
                          .offset = offset};
    TRY(catalog_require_source(b->catalog, from->name.text, from->name.pos, &added.def, b->err));
    for (size_t i = 0; i < s->source_count; i++) {
        if (s->sources[i].def == added.def)
            return fail_sql(b->err, from->name.pos,
                            "%s cannot be joined with itself; copy it first with CREATE ... AS "
                            "SELECT",
                            added.def->name);
        if (strcmp(s->sources[i].alias, added.alias) == 0)
            return fail_sql(b->err, from->name.pos, "two sources are called %s", added.alias);
    }
    bool keeps_state = p->query->join_count > 0 || p->query->group_by.count > 0;
    if (keeps_state && strcmp(format_name(added.def->format.value.format), "KAFKA") == 0)
        return fail_sql(b->err, from->name.pos,
                        "%s has the value format KAFKA, which JOIN and GROUP BY do not take",
                        added.def->name);
    s->sources[s->source_count++] = added;
    return ORIEL_OK;
}

/* Notes the sources that `e` reads; `*mixed` is set if there is more than one. */
static void find_source(const scope *s, const expr *e, const scope_source **found, bool *mixed) {
    if (expr_is_column(e)) {
        const scope_source *source = scope_source_at(s, e->index);
        *mixed |= *found && *found != source;
        *found = source;
    }
    for (size_t i = 0; i < e->operand_count; i++) find_source(s, e->operands[i], found, mixed);
}

static oriel_status bind_on_side(binder *b, const joining *j, const ast_expr *syntax, expr **out,
                                 bool *is_right) {
    TRY(bind_clause(b, (clause){.name = "ON"}, syntax, out));
    const scope_source *source = NULL;
    bool mixed = false;
    find_source(&b->scope, *out, &source, &mixed);
    *is_right = source == j->source;
    if (source && !mixed) return ORIEL_OK;
    return fail_sql(b->err, ast_start(syntax),
                    "each side of ON must read columns of exactly one source");
}

static oriel_status bind_on(planner *p, joining *j) {
    binder *b = &p->binder;
    const ast_expr *on = j->syntax->on;
    if (on->kind != AST_EQUAL)
        return fail_sql(b->err, on->pos,
                        "ON takes exactly one '='; put any other condition in WHERE");
    expr *sides[2];
    bool is_right[2];
    for (size_t i = 0; i < 2; i++)
        TRY(bind_on_side(b, j, on->operands[i], &sides[i], &is_right[i]));
    if (is_right[0] == is_right[1])
        return fail_sql(b->err, on->pos,
                        "one side of ON must read %s, and the other an earlier source",
                        j->source->alias);
    if (!type_equal(sides[0]->type, sides[1]->type))
        return fail_sql(b->err, on->pos, "the sides of ON must have one type, but are %s and %s",
                        bind_describe(b, sides[0]), bind_describe(b, sides[1]));
    if (type_contains(sides[0]->type, TYPE_MAP))
        return fail_sql(b->err, on->pos, "a join's key cannot hold a MAP");
    j->on[SIDE_LEFT] = sides[is_right[0]];
    j->on[SIDE_RIGHT] = sides[is_right[1]];
    return ORIEL_OK;
}

/* Binds the right side of ON as the right source sees it, before the join moves its columns. */
static oriel_status bind_right_key(planner *p, const joining *j, expr **out) {
    binder alone = p->binder;
    scope_source source = *j->source;
    source.offset = 0;
    alone.scope = (scope){.sources = &source, .source_count = 1};
    return bind_clause(&alone, (clause){.name = "ON"}, j->on[SIDE_RIGHT]->syntax, out);
}

static oriel_status choose_table_join(planner *p, const joining *j, node_kind *kind) {
    oriel_error *err = p->binder.err;
    *kind = relation_is_keyed_by(&p->rows, j->on, 1) ? NODE_TABLE_JOIN : NODE_FOREIGN_JOIN;
    if (*kind == NODE_TABLE_JOIN) return ORIEL_OK;
    if (p->rows.node->kind != NODE_SOURCE)
        return fail_sql(err, j->syntax->pos,
                        "%s is not the key of the joins before this one, and a foreign-key join "
                        "must come first; give them a table of their own",
                        ast_text(p->binder.arena, j->on[SIDE_LEFT]->syntax));
    if (join_pads(j->syntax->kind, SIDE_RIGHT))
        return fail_sql(err, j->syntax->pos, "a foreign-key join must be INNER or LEFT");
    if (p->rows.window != WINDOW_NONE)
        return fail_sql(err, j->syntax->pos, "a foreign-key join cannot read windowed tables");
    return ORIEL_OK;
}

/* A tombstone has only its key, and must find the partition that the row went to. */
static oriel_status check_lookup_by_table(planner *p, const joining *j) {
    bool *key_marks;
    TRY(relation_mark_key(p, &p->rows, &key_marks));
    if (!relation_changes(&p->rows) || expr_reads_only(j->on[SIDE_LEFT], key_marks))
        return ORIEL_OK;
    return fail_sql(p->binder.err, expr_pos(j->on[SIDE_LEFT]),
                    "a windowed table whose rows change can look up a table only by its key "
                    "columns; group by this, or make it with EMIT FINAL");
}

static oriel_status choose_kind(planner *p, const joining *j, expr *right_key, node_kind *kind) {
    oriel_error *err = p->binder.err;
    const ast_join *syntax = j->syntax;
    if (p->rows.is_table && !j->right.is_table)
        return fail_sql(err, syntax->pos,
                        "a table cannot be joined with a stream; put the stream first");
    if (!j->right.is_table) {
        *kind = NODE_STREAM_JOIN;
        if (syntax->before.is_given) return ORIEL_OK;
        return fail_sql(err, syntax->pos,
                        "a join of two streams needs a window, such as WITHIN 1 MINUTE GRACE "
                        "PERIOD 10 SECONDS, before ON");
    }
    if (syntax->before.is_given)
        return fail_sql(err, syntax->before.pos, "WITHIN is only for a join of two streams");
    if (!relation_is_keyed_by(&j->right, &right_key, 1))
        return fail_sql(err, expr_pos(right_key),
                        "table %s can be joined only on its PRIMARY KEY, which must be one column",
                        j->source->def->name);
    bool looks_up =
        !p->rows.is_table || (p->rows.window != WINDOW_NONE && j->right.window == WINDOW_NONE);
    if (!looks_up) return choose_table_join(p, j, kind);
    *kind = NODE_LOOKUP_JOIN;
    if (p->rows.is_table) TRY(check_lookup_by_table(p, j));
    if (!join_pads(syntax->kind, SIDE_RIGHT)) return ORIEL_OK;
    return fail_sql(err, syntax->pos, "a join of a %s with a table must be INNER or LEFT",
                    p->rows.is_table ? "windowed table" : "stream");
}

static bool keeps_left_key(const relation *left, node_kind kind) {
    return kind == NODE_FOREIGN_JOIN || (kind == NODE_LOOKUP_JOIN && left->is_table);
}

static int partitions_of(const planner *p, const scope_source *source) {
    const topic_def *topic = catalog_find_topic(p->binder.catalog, source->def->topic);
    return topic ? topic->partitions : 0;
}

static oriel_status check_compatible(planner *p, const joining *j, node_kind kind) {
    const scope_source *first = p->binder.scope.sources;
    window_kind left = p->rows.window, right = j->right.window;
    bool windows_differ = (left == WINDOW_NONE) != (right == WINDOW_NONE) ||
                          (left == WINDOW_SESSION) != (right == WINDOW_SESSION);
    if (windows_differ && !(kind == NODE_LOOKUP_JOIN && p->rows.is_table))
        return fail_sql(p->binder.err, j->syntax->pos,
                        "the keys of %s and %s cannot match: their windows are %s and %s",
                        first->alias, j->source->alias, window_kind_name(left),
                        window_kind_name(right));
    int left_count = partitions_of(p, first), right_count = partitions_of(p, j->source);
    if (kind == NODE_FOREIGN_JOIN || !left_count || !right_count || left_count == right_count)
        return ORIEL_OK;
    return fail_sql(p->binder.err, j->syntax->pos,
                    "joined topics need the same number of partitions, but %s has %d and %s has %d",
                    first->def->name, left_count, j->source->def->name, right_count);
}

static void plan_join_window(planner *p, const ast_join *syntax, join_plan *join) {
    join->before_ms = syntax->before.ms;
    join->after_ms = syntax->after.ms;
    join->grace_ms = syntax->grace.ms;
    join->pads_eagerly = !syntax->grace.is_given;
    if (syntax->grace.is_given) return;
    join->grace_ms = MAX(0, MS_PER_DAY - 2 * syntax->before.ms);
    p->binder.plan->default_grace_ms = join->grace_ms;
}

/* The key of a join's result can be named by either side of ON, and by the names of the earlier
 * key if that is what the left side is. After a FULL join none of them is sure to hold it. */
static oriel_status name_join_key(planner *p, const joining *j, const relation *left,
                                  key_part *key) {
    binder *b = &p->binder;
    if (j->syntax->kind == JOIN_FULL) return ORIEL_OK;
    if (relation_is_keyed_by(left, j->on, 1))
        for (size_t i = 0; i < left->key->form_count; i++)
            TRY(APPEND(b->arena, key->forms, key->form_count, left->key->forms[i], b->err));
    for (size_t side = 0; side < 2; side++)
        if (expr_is_column(j->on[side]))
            TRY(APPEND(b->arena, key->forms, key->form_count, j->on[side], b->err));
    return ORIEL_OK;
}

/* Points the rows' key at the columns that the join adds. */
static oriel_status set_joined_key(planner *p, const joining *j, const relation *left) {
    relation *rows = &p->rows;
    const plan_node *node = rows->node;
    size_t first = node->input->width + node->right->width;
    bool is_kept = node->join.keeps_left_key;
    rows->key_count = is_kept ? left->key_count : 1;
    rows->bounds_column = first + rows->key_count;
    TRY(ALLOCATE(p->binder.arena, rows->key, rows->key_count, p->binder.err));
    for (size_t i = 0; i < rows->key_count; i++) {
        rows->key[i] = is_kept ? left->key[i] : (key_part){.type = j->on[SIDE_LEFT]->type};
        rows->key[i].column = first + i;
    }
    return is_kept ? ORIEL_OK : name_join_key(p, j, left, rows->key);
}

/* A side that has the join's key already keeps it as it is: the expression in ON may read a column
 * that a padded or deleted row lacks. */
static oriel_status rekey_side(planner *p, relation *side, expr *key, column_list *out) {
    const key_part *old = side->key;
    bool has_key = relation_is_keyed_by(side, &key, 1);
    TRY(relation_rekey(p, side, &key, 1, REKEY_UNLESS_NULL));
    project_item *items = side->node->project.items;
    if (has_key) items[side->key->column] = items[old->column];
    return relation_key_columns(p, side, true, out);
}

static oriel_status check_windowed_side(planner *p, const relation *side, expr *key) {
    if (side->window == WINDOW_NONE || relation_is_keyed_by(side, &key, 1)) return ORIEL_OK;
    return fail_sql(p->binder.err, expr_pos(key),
                    "a windowed source can be joined only on its key");
}

/* An inner join of final rows gives each as its second side comes, and so in order. Otherwise a row
 * may change for as long as the slower side's can. */
static window_timing timing_of_join(const relation *left, const relation *right, join_kind kind) {
    const window_timing *l = &left->timing, *r = &right->timing;
    if (!l->is_known || !r->is_known) return (window_timing){0};
    window_timing both = {.is_known = true,
                          .is_final = l->is_final && r->is_final && kind == JOIN_INNER,
                          .settle_ms = MAX(l->settle_ms, r->settle_ms)};
    if (!both.is_final && left->window != WINDOW_SESSION)
        both.disorder_ms = MAX(left->window_size_ms, right->window_size_ms) + both.settle_ms;
    return both;
}

static oriel_status plan_join_keys(planner *p, joining *j, expr *right_key, join_plan *join) {
    const relation left = p->rows;
    if (!join->keeps_left_key) TRY(check_windowed_side(p, &left, j->on[SIDE_LEFT]));
    TRY(check_windowed_side(p, &j->right, right_key));
    TRY(rekey_side(p, &p->rows, j->on[SIDE_LEFT], &join->keys[SIDE_LEFT]));
    TRY(rekey_side(p, &j->right, right_key, &join->keys[SIDE_RIGHT]));
    window_kind window = j->right.window;
    join->compared_count = window == WINDOW_SESSION ? 3 : window == WINDOW_NONE ? 1 : 2;
    return join->keeps_left_key ? relation_key_columns(p, &left, true, &join->left_primary_key)
                                : ORIEL_OK;
}

/* WINDOWSTART and WINDOWEND are then the join's own, which a padded row has too. */
static void name_joined_bounds(planner *p) {
    static const char *const names[] = {"WINDOWSTART", "WINDOWEND"};
    for (size_t i = 0; p->rows.window != WINDOW_NONE && i < LENGTH(names); i++)
        p->binder.scope.joined_bounds[i] =
            (scope_column){names[i], type_of(TYPE_BIGINT), p->rows.bounds_column + i, NULL};
}

static oriel_status add_join_node(planner *p, joining *j, expr *right_key, node_kind kind) {
    relation *rows = &p->rows, left = *rows;
    join_plan join = {.kind = j->syntax->kind, .keeps_left_key = keeps_left_key(&left, kind)};
    TRY(plan_join_keys(p, j, right_key, &join));
    if (kind == NODE_STREAM_JOIN) plan_join_window(p, j->syntax, &join);
    if (kind == NODE_FOREIGN_JOIN) rows->node->project.rekey = REKEY_NEVER; /* It stays put. */
    if (kind == NODE_TABLE_JOIN) rows->timing = timing_of_join(&left, &j->right, join.kind);
    join.settle_ms = rows->timing.is_known ? rows->timing.settle_ms : -1;
    rows->is_displaced =
        kind == NODE_LOOKUP_JOIN && join.keeps_left_key && rows->node->project.repartitions;
    rows->may_delete = relation_changes(rows);

    TRY(relation_add_node(p, rows, kind, rows->node->width + j->right.node->width));
    rows->node->right = j->right.node;
    rows->node->join = join;
    rows->node->width += join_output_key(rows->node)->count;
    TRY(set_joined_key(p, j, &left));
    name_joined_bounds(p);
    return ORIEL_OK;
}

static oriel_status plan_join(planner *p, const ast_join *syntax) {
    const scope *s = &p->binder.scope;
    TRY(add_to_scope(p, &syntax->source, p->rows.node->width + 1)); /* After the left's new key. */
    joining j = {.syntax = syntax, .source = &s->sources[s->source_count - 1]};
    TRY(relation_of_source(p, j.source->def, &j.right));
    expr *right_key;
    node_kind kind;
    TRY(bind_on(p, &j));
    TRY(bind_right_key(p, &j, &right_key));
    TRY(choose_kind(p, &j, right_key, &kind));
    TRY(check_compatible(p, &j, kind));
    return add_join_node(p, &j, right_key, kind);
}

/* Gives a join's key that no column holds the first free name of ROWKEY, ROWKEY_1, ... */
static oriel_status add_synthetic_key(planner *p) {
    binder *b = &p->binder;
    key_part *key = p->rows.key;
    key->name = "ROWKEY";
    for (int n = 1; key->name && scope_count_name(&b->scope, key->name) > 0; n++)
        key->name = arena_printf(b->arena, "ROWKEY_%d", n);
    if (!key->name) return fail_nomem(b->err);
    b->scope.join_key = (scope_column){key->name, key->type, key->column, NULL};
    expr *form;
    TRY(bind_column_at(b, key->column, key->type, &form));
    return APPEND(b->arena, key->forms, key->form_count, form, b->err);
}

oriel_status plan_from(planner *p) {
    binder *b = &p->binder;
    const ast_query *query = p->query;
    if (query->join_count > MAX_JOINS)
        return fail_sql(b->err, query->joins[MAX_JOINS].pos, "a query can have at most %d joins",
                        MAX_JOINS);
    TRY(ALLOCATE(b->arena, b->scope.sources, 1 + query->join_count, b->err));
    TRY(add_to_scope(p, &query->from, 0));
    TRY(relation_of_source(p, b->scope.sources->def, &p->rows));
    for (size_t i = 0; i < query->join_count; i++) TRY(plan_join(p, &query->joins[i]));
    bool has_nameless_key = query->join_count && p->rows.key_count && p->rows.key->form_count == 0;
    return has_nameless_key ? add_synthetic_key(p) : ORIEL_OK;
}
