/* inlet.c - Fetches and decodes a partition's records, and merges partitions by time. */
#include "runtime/kafka/inlet.h"

#include <inttypes.h>

#include "exec/event_time.h"
#include "io/clock.h"

static oriel_status check_position(inlet *in, cluster *c, oriel_error *err) {
    offset_range range;
    TRY(admin_offsets(c->admin, in->topic->name, in->partition, &range, err));
    if (in->position > range.end)
        return fail(err, ORIEL_FAILED,
                    "partition %d of topic %s ends at offset %" PRId64
                    ", but has been read up to %" PRId64
                    "; if the topic was made anew, use --reset",
                    in->partition, in->topic->name, range.end, in->position);
    if (in->position != KAFKA_NO_OFFSET && in->position < range.start)
        cluster_notify(c, NOTICE_WARNING, NO_POS,
                       "offsets %" PRId64 " to %" PRId64
                       " of topic %s, partition %d, were deleted before they could be read",
                       in->position, range.start - 1, in->topic->name, in->partition);
    in->position = MAX(in->position, range.start);
    return ORIEL_OK;
}

oriel_status inlet_prepare(inlet *in, const bool *wanted, cpu_features cpu, arena *a,
                           oriel_error *err) {
    in->promised_ms = in->source ? INT64_MAX : INT64_MIN;
    return in->source ? record_decoder_new(&in->source->format, wanted, cpu, &in->decoder, err)
                      : row_shape_init(&in->shape, in->node, a, err);
}

oriel_status inlet_open(inlet *in, cluster *c, fetcher *f, const bool *wanted, arena *a,
                        oriel_error *err) {
    TRY(inlet_prepare(in, wanted, c->engine->options.cpu, a, err));
    TRY(check_position(in, c, err));
    if (inlet_has_ended(in)) return ORIEL_OK;
    return fetcher_read(f, in->topic->name, in->partition, in->position, &in->reader, err);
}

void inlet_close(inlet *in) {
    partition_reader_close(in->reader);
    record_decoder_free(in->decoder);
    arena_release(&in->arena);
}

static void fill_pseudocolumns(const inlet *in, batch *rows) {
    value **pseudo = &rows->columns[schema_pseudo(&in->source->format.schema, 0)];
    if (pseudo[PSEUDO_ROWTIME])
        FOR_EACH_ROW (rows, row) pseudo[PSEUDO_ROWTIME][row] = value_bigint(rows->times_ms[row]);
    if (pseudo[PSEUDO_ROWPARTITION])
        FOR_EACH_ROW (rows, row) pseudo[PSEUDO_ROWPARTITION][row] = value_int(in->partition);
    if (pseudo[PSEUDO_ROWOFFSET])
        FOR_EACH_ROW (rows, row)
            pseudo[PSEUDO_ROWOFFSET][row] = value_bigint(in->fetched.offsets[row]);
}

/* A record that cannot be read is in nobody's way: its time is the earliest. */
static oriel_status decode_source(inlet *in, oriel_error *err) {
    size_t count = in->fetched.count;
    decoded result;
    TRY(record_decode(in->decoder, in->fetched.records, count, &in->arena, &result, err));
    event_time_assign(in->source, wall_clock_ms(), &result, &in->arena);
    fill_pseudocolumns(in, &result.rows);
    in->problems = result.problems;
    in->decoded = (exchanged){.rows = result.rows,
                              .place_ends = ARENA_ARRAY(&in->arena, uint32_t, count),
                              .times_ms = result.rows.times_ms};
    TRY(arena_check(&in->arena, err));
    for (size_t i = 0; i < count; i++) {
        in->decoded.place_ends[i] = (uint32_t)i + 1;
        if (in->problems[i]) in->decoded.times_ms[i] = INT64_MIN;
    }
    return ORIEL_OK;
}

static oriel_status decode_exchanged(inlet *in, oriel_error *err) {
    oriel_status status =
        exchange_read(in->node, &in->shape, &in->fetched, &in->arena, &in->decoded, err);
    if (status != ORIEL_OK) error_prefix(err, "topic %s", in->topic->name);
    return status;
}

static void update_position(inlet *in) {
    in->position = inlet_is_empty(in) ? MIN(in->fetched.next_offset, in->end_offset)
                                      : in->fetched.offsets[in->next];
}

/* The reader is not asked again while it has records withheld, so they stay where they are. */
static oriel_status take_decodable(inlet *in, oriel_error *err) {
    fetched *got = &in->withheld;
    if (!inlet_withholds(in)) {
        arena_reset(&in->arena);
        TRY(partition_reader_take(in->reader, &in->arena, got, err));
        while (got->count > 0 && got->offsets[got->count - 1] >= in->end_offset) got->count--;
    }
    oriel_status status =
        in->source ? record_find_schemas(&in->source->format, got->records, got->count, err)
                   : ORIEL_OK;
    if (status == ORIEL_UNAVAILABLE) {
        in->why_withheld = *err;
        in->fetched = (fetched){got->records, got->offsets, .next_offset = got->offsets[0]};
        return ORIEL_OK;
    }
    in->fetched = *got;
    got->count = 0;
    return status;
}

oriel_status inlet_fetch(inlet *in, oriel_error *err) {
    if (!inlet_is_empty(in) || inlet_has_ended(in)) return ORIEL_OK;
    const fetched *got = &in->fetched;
    in->first = in->next = in->rows_passed = 0;
    TRY(take_decodable(in, err));
    update_position(in);
    if (got->count > 0 || !got->is_at_end)
        in->idle_since_ms = 0;
    else if (in->idle_since_ms == 0)
        in->idle_since_ms = monotonic_ms();
    return ORIEL_OK;
}

oriel_status inlet_fill(inlet *in, oriel_error *err) {
    if (!inlet_is_empty(in)) return ORIEL_OK;
    TRY(inlet_fetch(in, err));
    if (inlet_is_empty(in)) return ORIEL_OK;
    return in->source ? decode_source(in, err) : decode_exchanged(in, err);
}

const char *inlets_why_withheld(const inlet *inlets, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (inlet_withholds(&inlets[i])) return inlets[i].why_withheld.message;
    return NULL;
}

static int64_t horizon_of(const inlet *in) {
    if (!inlet_is_empty(in) || inlet_has_ended(in) || in->max_idle_ms < 0) return INT64_MAX;
    if (!in->idle_since_ms || monotonic_ms() - in->idle_since_ms < in->max_idle_ms)
        return INT64_MIN;
    return in->promised_ms;
}

int64_t inlets_horizon_ms(const inlet *inlets, size_t count) {
    int64_t least_ms = INT64_MAX;
    for (size_t i = 0; i < count; i++) least_ms = MIN(least_ms, horizon_of(&inlets[i]));
    return least_ms;
}

inlet *inlets_choose(inlet *inlets, size_t count, int64_t horizon_ms) {
    inlet *best = NULL;
    for (inlet *in = inlets; in < inlets + count; in++) {
        if (inlet_is_empty(in) || in->decoded.times_ms[in->next] > horizon_ms) continue;
        best = in;
        horizon_ms = in->decoded.times_ms[in->next];
    }
    return best;
}

batch inlet_rows(const inlet *in) {
    if (in->first == in->next) return (batch){0};
    batch rows = in->decoded.rows;
    size_t end_place = in->decoded.place_ends[in->next - 1];
    size_t count = MIN(rows.row_count - in->rows_passed, end_place);
    rows.rows += in->rows_passed;
    while (count > 0 && rows.rows[count - 1] >= end_place) count--;
    rows.row_count = count;
    return rows;
}

void inlet_pass(inlet *in) {
    if (in->first == in->next) return;
    in->rows_passed += inlet_rows(in).row_count;
    in->first = in->next;
    update_position(in);
}

void inlet_skip(inlet *in, size_t count) {
    if (count == 0) return;
    in->first = in->next += count;
    update_position(in);
}
