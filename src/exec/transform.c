/* transform.c - Calls a program's function on each row of plain bytes, for any number of results.
 *
 * It gives one batch for each that it gets, however large, so it can be the right side of a join.
 */
#include "exec/op.h"

typedef struct result {
    size_t row; /* That it came of. */
    value key, bytes;
} result;

typedef struct gathering {
    plain_sink sink;
    size_t row;
    result *results;
    size_t count;
} gathering;

static oriel_status give(plain_sink *sink, slice key, slice bytes, oriel_error *err) {
    gathering *g = CONTAINER_OF(sink, gathering, sink);
    result made = {g->row, value_bytes_or_null(key), value_bytes_or_null(bytes)};
    return APPEND(sink->arena, g->results, g->count, made, err);
}

/* A deletion from a join of tables still has the side that is left. */
static plain_row read_row(const transform_plan *own, const batch *in, size_t row) {
    plain_row plain = {.key = value_slice_or_none(in->columns[own->key_column][row]),
                       .time_ms = in->times_ms[row]};
    bool has_values = !(in->flags[row] & ROW_DELETED);
    if (has_values) plain.value = value_slice_or_none(in->columns[own->value_column][row]);
    if (has_values && own->other_column != NO_COLUMN)
        plain.other = value_slice_or_none(in->columns[own->other_column][row]);
    if (own->start_column != NO_COLUMN)
        plain.bounds = (window_bounds){in->columns[own->start_column][row].integer,
                                       in->columns[own->start_column + 1][row].integer};
    return plain;
}

static oriel_status gather(const transform_plan *own, const batch *in, gathering *g,
                           oriel_error *err) {
    FOR_EACH_ROW (in, row) {
        g->row = row;
        if (in->flags[row] & ROW_TIME_MARK) {
            TRY(give(&g->sink, (slice){0}, (slice){0}, err));
            continue;
        }
        plain_row plain = read_row(own, in, row);
        TRY(own->step.apply(own->step.context, &plain, &g->sink, err));
    }
    return ORIEL_OK;
}

static unsigned flags_of(const result *made, const batch *in) {
    if (in->flags[made->row] & ROW_TIME_MARK) return in->flags[made->row];
    return (value_is_null(made->key) ? ROW_NO_KEY : 0) |
           (value_is_null(made->bytes) ? ROW_DELETED : 0);
}

static void add_row(const transform_plan *own, const batch *in, const result *made, batch *out) {
    size_t place = out->row_count++;
    for (size_t i = 0; i < out->column_count; i++) {
        if (!out->columns[i]) continue;
        out->columns[i][place] = i == own->key_column     ? made->key
                                 : i == own->value_column ? made->bytes
                                                          : in->columns[i][made->row];
    }
    out->rows[place] = (uint32_t)place;
    out->times_ms[place] = in->times_ms[made->row];
    out->causes[place] = in->causes[made->row];
    out->flags[place] = (uint8_t)flags_of(made, in);
    if (in->headers) out->headers[place] = in->headers[made->row];
}

static oriel_status transform_push(op *self, const batch *in, oriel_error *err) {
    const plan_node *node = self->node;
    gathering g = {.sink = {&self->scratch, give}};
    batch out;
    TRY(gather(&node->transform, in, &g, err));
    TRY(batch_init(&out, &self->scratch, g.count, node->width, node->needed, err));
    if (in->headers) TRY(ALLOCATE(&self->scratch, out.headers, g.count, err));
    for (size_t i = 0; i < g.count; i++) add_row(&node->transform, in, &g.results[i], &out);
    return op_push(self->next, &out, err);
}

const op_class transform_class = {.size = sizeof(op), .push = transform_push};
