/* chain.c - Makes the nodes that SQL's planner would, and knows where the value is among them. */
#include "plan/chain.h"

#include "format/format_class.h"
#include "plan/planner.h"

struct chain {
    planner *planner; /* Shared by the sides. */
    relation rows;
    size_t value_column;
};

static const sql_type bytes_type = {.kind = TYPE_BYTES};

static const column_def plain_columns[] = {
    [PLAIN_KEY] = {.name = "KEY", .type = &bytes_type, .role = COLUMN_KEY},
    [PLAIN_VALUE] = {.name = "VALUE", .type = &bytes_type, .role = COLUMN_VALUE},
};

source_def plain_source(schema shape) {
    shape.columns = plain_columns;
    shape.column_count = PLAIN_COLUMN_COUNT;
    return (source_def){
        .format = {.schema = shape, .key.format = &kafka_format, .value.format = &kafka_format},
        .time.index = -1,
        .is_plain = true};
}

static binder *binder_of(const chain *c) {
    return &c->planner->binder;
}

oriel_status chain_new(const catalog *c, chain **out, oriel_error *err) {
    TRY(ALLOCATE(c->arena, *out, 1, err));
    TRY(ALLOCATE(c->arena, (*out)->planner, 1, err));
    return planner_start((*out)->planner, c, true, err);
}

oriel_status chain_new_side(const chain *left, chain **out) {
    TRY(ALLOCATE(binder_of(left)->arena, *out, 1, binder_of(left)->err));
    (*out)->planner = left->planner;
    return ORIEL_OK;
}

oriel_status chain_read(chain *c, const source_def *source) {
    c->value_column = PLAIN_VALUE;
    return relation_of_source(c->planner, source, &c->rows);
}

bool chain_reads_topic(const chain *c, const char *topic) {
    return plan_reads_topic(binder_of(c)->plan, topic);
}

static size_t key_column(const chain *c) {
    return c->rows.key->column;
}

static oriel_status place_key(chain *c, size_t column) {
    c->rows.key->column = column;
    return bind_column_at(binder_of(c), column, &bytes_type, c->rows.key->forms);
}

/* What comes before any step with state: it moves the rows whose key has changed. */
static oriel_status settle_key(chain *c, column_list *out) {
    TRY(relation_rekey(c->planner, &c->rows, c->rows.key->forms, 1, REKEY_UNLESS_NULL));
    TRY(place_key(c, key_column(c)));
    return relation_key_columns(c->planner, &c->rows, false, out);
}

static oriel_status add_transform(chain *c, transform_step step, size_t other_column) {
    relation *rows = &c->rows;
    TRY(relation_add_node(c->planner, rows, NODE_TRANSFORM, rows->node->width));
    rows->node->transform =
        (transform_plan){step, key_column(c), c->value_column, other_column,
                         rows->window == WINDOW_NONE ? NO_COLUMN : rows->bounds_column};
    rows->may_delete = rows->is_table;
    rows->is_displaced |= step.changes_key;
    if (step.changes_key) rows->window = WINDOW_NONE;
    return ORIEL_OK;
}

oriel_status chain_transform(chain *c, transform_step step) {
    return add_transform(c, step, NO_COLUMN);
}

void chain_to_stream(chain *c) {
    c->rows.is_table = false;
}

static oriel_status bind_aggregate(chain *c, fn_binding binding, expr **out) {
    binder *b = binder_of(c);
    fn_binding *call;
    ast_expr *syntax;
    TRY(ALLOCATE(b->arena, call, 1, b->err));
    TRY(ALLOCATE(b->arena, syntax, 1, b->err));
    TRY(bind_new(b, AST_CALL, binding.arg_count, out));
    *call = binding;
    *syntax = (ast_expr){.kind = AST_CALL, .name = arena_text(b->arena, fn_name(binding.def))};
    (*out)->call = call;
    (*out)->type = binding.result;
    (*out)->syntax = syntax;
    if (binding.arg_count) TRY(bind_column_at(b, c->value_column, &bytes_type, (*out)->operands));
    return arena_check(b->arena, b->err);
}

oriel_status chain_aggregate(chain *c, const window_plan *window, const fn_def *def,
                             bool takes_value) {
    static const fn_argument argument = {.type = &bytes_type};
    fn_binding binding = {.def = def,
                          .args = &argument,
                          .arg_count = takes_value,
                          .input_count = takes_value,
                          .result = &bytes_type,
                          .limit = INT64_MAX,
                          .must_merge =
                              window->kind != WINDOW_NONE && !window_has_grid(window->kind)};
    aggregate_plan aggregate = {.window = *window, .marks_row_time = true};
    binder *b = binder_of(c);
    expr *call;
    TRY(settle_key(c, &aggregate.key));
    TRY(bind_aggregate(c, binding, &call));
    TRY(APPEND(b->arena, aggregate.calls, aggregate.call_count, call, b->err));
    TRY(relation_aggregate(c->planner, &c->rows, &aggregate));
    c->value_column = c->rows.node->width - 1;
    return place_key(c, key_column(c));
}

oriel_status chain_suppress(chain *c, const suppress_rule *rule) {
    relation *rows = &c->rows;
    TRY(relation_add_node(c->planner, rows, NODE_SUPPRESS, rows->node->width));
    rows->node->suppress = (suppress_plan){.rule = *rule, .value_column = c->value_column};
    return relation_key_columns(c->planner, rows, true, &rows->node->suppress.key);
}

oriel_status chain_join(chain *c, chain *right, node_kind kind, join_plan join,
                        transform_step combine) {
    relation *rows = &c->rows;
    join.compared_count = 1;
    join.settle_ms = -1;
    TRY(settle_key(c, &join.keys[SIDE_LEFT]));
    TRY(settle_key(right, &join.keys[SIDE_RIGHT]));
    size_t left_width = rows->node->width, both_widths = left_width + right->rows.node->width;
    TRY(relation_add_node(c->planner, rows, kind, both_widths + 1));
    rows->node->right = right->rows.node;
    rows->node->join = join;
    TRY(place_key(c, both_widths));
    return add_transform(c, combine, left_width + right->value_column);
}

oriel_status chain_end(chain *c, plan **out) {
    planner *p = c->planner;
    select_item items[] = {
        [PLAIN_KEY] = {.name = plain_columns[PLAIN_KEY].name, .expr = c->rows.key->forms[0]},
        [PLAIN_VALUE] = {.name = plain_columns[PLAIN_VALUE].name, .key_part = -1},
    };
    TRY(bind_column_at(&p->binder, c->value_column, &bytes_type, &items[PLAIN_VALUE].expr));
    p->rows = c->rows;
    p->items = items;
    p->item_count = LENGTH(items);
    return planner_finish(p, out);
}
