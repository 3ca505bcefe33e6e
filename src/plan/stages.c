/* stages.c - Walks down from the root. A new key that only the sink sees needs no exchange, since
 * writing to the sink places each row anyway. */
#include "plan/stages.h"

#include "format/format_class.h"

typedef struct cutter {
    const plan *plan;
    arena *arena;
    staged_plan *out;
    size_t exchange_count;
    oriel_error *err;
} cutter;

/* One stage while it is gathered. */
typedef struct draft {
    plan_stage stage;
    const source_def *partner; /* The first source that it reads. */
    size_t *exchanges;         /* Those that it reads. */
    size_t exchange_count;
} draft;

static oriel_status cut_stage(cutter *c, const plan_node *root);

/* Windows are ranked only when every sender has closed them. The senders of a windowed table that
 * follow its writer all get the same time from that, so none holds the others back for long. */
static exchange_time time_between(const plan *p, const plan_node *sender, const plan_node *taker) {
    const source_def *source = node_find(sender, NODE_SOURCE)->source.def;
    if (!source_has_time(source)) return TIME_LIMITS;
    if (taker->kind == NODE_TOP || (p->follows_writers && source->timing.is_known))
        return TIME_BINDS;
    bool leads = p->idle_timeout_ms || (p->needs_closings && taker->kind == NODE_AGGREGATE);
    return leads ? TIME_LEADS : TIME_LIMITS;
}

static oriel_status read_exchange(cutter *c, draft *d, plan_exchange exchange) {
    TRY(cut_stage(c, exchange.node));
    TRY(APPEND(c->arena, d->exchanges, d->exchange_count, c->exchange_count, c->err));
    TRY(APPEND(c->arena, c->out->exchanges, c->exchange_count, exchange, c->err));
    return APPEND(c->arena, d->stage.inputs, d->stage.input_count, exchange.node, c->err);
}

/* Equal keys in different formats have different bytes, and so lie in different partitions. */
static bool is_placed_alike(const source_def *partner, const plan_node *keyed_source) {
    const payload_format *own = &node_find(keyed_source, NODE_SOURCE)->source.def->format.key;
    return !partner || (own->format == partner->format.key.format &&
                        own->delimiter == partner->format.key.delimiter &&
                        own->options.nulls == partner->format.key.options.nulls);
}

/* A schema's id is part of a key's bytes, so there is no telling where such a key lies. A join has
 * placed its rows anew, unless it is by foreign key. */
static bool is_placed_by_schema(const plan_node *node) {
    while (node->kind != NODE_SOURCE && (!node->right || node->kind == NODE_FOREIGN_JOIN))
        node = node->input;
    return node->kind == NODE_SOURCE && node->source.def->format.key.format->is_framed;
}

static oriel_status gather(cutter *c, draft *d, const plan_node *node);

static oriel_status gather_or_cut(cutter *c, draft *d, const plan_node *taker,
                                  const plan_node *node, bool cuts) {
    if (!cuts) return gather(c, d, node);
    return read_exchange(c, d,
                         (plan_exchange){.node = node, .time = time_between(c->plan, node, taker)});
}

static oriel_status gather(cutter *c, draft *d, const plan_node *node) {
    if (node->kind == NODE_SOURCE) {
        if (!d->partner) d->partner = node->source.def;
        return APPEND(c->arena, d->stage.inputs, d->stage.input_count, node, c->err);
    }
    const plan_node *input = node->input, *right = node->right;
    if (node->kind == NODE_FOREIGN_JOIN) {
        TRY(gather(c, d, input));
        return read_exchange(c, d, (plan_exchange){.node = right, .is_broadcast = true});
    }
    bool has_new_key = input->kind == NODE_PROJECT && input->project.repartitions;
    if (!right) return gather_or_cut(c, d, node, input, has_new_key && node_keeps_state(node));
    TRY(gather_or_cut(c, d, node, input, has_new_key || is_placed_by_schema(input)));
    return gather_or_cut(c, d, node, right,
                         right->project.repartitions || is_placed_by_schema(right) ||
                             !is_placed_alike(d->partner, right));
}

static oriel_status cut_stage(cutter *c, const plan_node *root) {
    draft d = {.stage.root = root};
    TRY(gather(c, &d, root));
    for (size_t i = 0; i < d.exchange_count; i++)
        c->out->exchanges[d.exchanges[i]].partner = d.partner;
    return APPEND(c->arena, c->out->stages, c->out->stage_count, d.stage, c->err);
}

oriel_status plan_cut(const plan *p, arena *a, staged_plan *out, oriel_error *err) {
    *out = (staged_plan){0};
    return cut_stage(&(cutter){.plan = p, .arena = a, .out = out, .err = err}, p->root);
}

static size_t count_stateful(const plan_stage *stage, const plan_node *node) {
    for (size_t i = 0; i < stage->input_count; i++)
        if (stage->inputs[i] == node) return 0;
    return node_keeps_state(node) + count_stateful(stage, node->input);
}

size_t stage_count_stateful(const plan_stage *stage) {
    return count_stateful(stage, stage->root);
}
