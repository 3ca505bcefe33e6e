/* plan_late.c - Lays out the stream of a query's late records: the columns of its sources as they
 * reach the aggregate, and three that say how late each was. */
#include "plan/canonical.h"
#include "plan/planner.h"

static const char *const added_names[LATE_ADDED_COUNT] = {
    [LATE_STREAM_TIME] = "STREAM_TIME", [LATE_BY] = "LATE_BY_MS", [LATE_CLOSED_AT] = "CLOSED_AT"};

typedef struct late_draft {
    arena *arena;
    late_plan *late;
    column_def *columns;
    size_t bounds[2];
    oriel_error *err;
} late_draft;

/* A name that is taken gets a number. */
static oriel_status add_column(late_draft *d, column_def column, size_t origin) {
    schema *s = &d->late->schema;
    const char *stem = column.name;
    for (int n = 1; column.name && schema_find(s, column.name) >= 0; n++)
        column.name = arena_printf(d->arena, "%s_%d", stem, n);
    if (!column.name) return fail_nomem(d->err);
    d->late->origins[s->column_count] = origin;
    d->columns[s->column_count++] = column;
    return ORIEL_OK;
}

/* The rows of a join have no key here, and their columns are named as a star names them. Headers
 * need no column, since they stay with the record. */
static oriel_status add_source_column(late_draft *d, plan_column origin, size_t place,
                                      bool is_joined) {
    const source_def *source = origin.node->source.def;
    const schema *s = &source->format.schema;
    if (origin.index >= s->column_count) {
        size_t pseudo = origin.index - s->column_count;
        if (pseudo <= PSEUDO_WINDOWEND) d->bounds[pseudo] = place;
        return ORIEL_OK;
    }
    column_def column = s->columns[origin.index];
    if (column.role >= COLUMN_HEADERS) return ORIEL_OK;
    if (is_joined) {
        column.name = arena_printf(d->arena, "%s_%s", source->name, column.name);
        column.role = COLUMN_VALUE;
    }
    return add_column(d, column, place);
}

static void finish_schema(late_draft *d, const plan *p) {
    schema *s = &d->late->schema;
    const schema *first = &p->sources[0]->source.def->format.schema;
    size_t *pseudo = &d->late->origins[s->column_count];
    for (size_t i = 0; i < PSEUDO_COUNT; i++) pseudo[i] = NO_COLUMN;
    if (p->source_count > 1 || first->window == WINDOW_NONE) return;
    s->window = first->window;
    s->window_size_ms = first->window_size_ms;
    s->calendar = first->calendar;
    memcpy(pseudo, d->bounds, sizeof d->bounds);
}

static oriel_status lay_out(late_draft *d, const plan *p, const plan_node *input) {
    size_t room = input->width + LATE_ADDED_COUNT + PSEUDO_COUNT;
    TRY(ALLOCATE(d->arena, d->late, 1, d->err));
    TRY(ALLOCATE(d->arena, d->late->origins, room, d->err));
    TRY(ALLOCATE(d->arena, d->columns, room, d->err));
    d->late->schema.columns = d->columns;
    for (size_t i = 0; i < input->width; i++) {
        plan_column origin = canonical_origin((plan_column){input, i});
        if (origin.node->kind == NODE_SOURCE)
            TRY(add_source_column(d, origin, i, p->source_count > 1));
    }
    for (size_t i = 0; i < LATE_ADDED_COUNT; i++)
        TRY(add_column(d, (column_def){.name = added_names[i], .type = type_of(TYPE_BIGINT)},
                       NO_COLUMN));
    finish_schema(d, p);
    return ORIEL_OK;
}

oriel_status plan_late_records(arena *a, plan *p, oriel_error *err) {
    plan_node *node = node_find(p->root, NODE_AGGREGATE);
    if (!node || node->aggregate.window.kind == WINDOW_NONE)
        return fail(err, ORIEL_INVALID_SQL, "LATE_TOPIC needs a WINDOW clause: %s",
                    node_find(p->root, NODE_STREAM_JOIN)
                        ? "a join refuses no record, and an outer one gives those with no match"
                        : "without one no record is late");
    late_draft draft = {.arena = a, .err = err};
    TRY(lay_out(&draft, p, node->input));
    p->late = node->aggregate.late = draft.late;
    return plan_prune(a, p->root, err);
}
