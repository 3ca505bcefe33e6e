/* exchange_writer.c - Sends each row to the partition of its key. */
#include "data/value_wire.h"
#include "io/clock.h"
#include "runtime/kafka/exchange_format.h"
#include "state/key.h"

enum { MOST_PLACES = 64, PARCEL_BYTES = 32 << 10 };

/* A join takes its sides' records in order of time, which it can only do for whole records. */
static bool feeds_join(const staged_plan *staged, const plan_node *node) {
    for (const plan_stage *s = staged->stages; s < staged->stages + staged->stage_count; s++)
        for (size_t i = 0; i < s->input_count; i++)
            if (s->inputs[i] == node) return s->input_count > 1;
    return false;
}

oriel_status exchange_writer_open(exchange_writer *w, workplace *place, size_t index, int partition,
                                  arena *a, oriel_error *err) {
    const job *j = place->job;
    const plan_exchange *exchange = &j->staged.exchanges[index];
    *w = (exchange_writer){.place = place,
                           .exchange = exchange,
                           .partition = partition,
                           .most_places = feeds_join(&j->staged, exchange->node) ? 1 : MOST_PLACES};
    TRY(producer_find_topic(place->producer, j->exchange_topics[index]->name, &w->topic, err));
    TRY(ALLOCATE(a, w->parcels, (size_t)j->partition_count, err));
    TRY(row_shape_init(&w->shape, exchange->node, a, err));
    w->row = row_buffer_new(&w->shape, a);
    if (!w->row) return fail_nomem(err);
    if (!exchange->partner || exchange->is_broadcast) return ORIEL_OK;
    w->partner_format = exchange->partner->format;
    w->partner_format.schema.window = WINDOW_NONE;
    TRY(format_find("NONE", &w->partner_format.value.format, err));
    return record_encoder_new(&w->partner_format, &w->partner_encoder, err);
}

void exchange_writer_release(exchange_writer *w) {
    for (int p = 0; w->parcels && p < w->place->job->partition_count; p++)
        buffer_release(&w->parcels[p].rows);
    record_encoder_free(w->partner_encoder);
    buffer_release(&w->record);
    arena_release(&w->scratch);
}

static void begin_record(exchange_writer *w, char kind) {
    w->record.size = 0;
    wire_put_unsigned(&w->record, EXCHANGE_VERSION);
    buffer_append_char(&w->record, kind);
}

/* A time of its own could be one that the broker refuses. */
static oriel_status send_record(exchange_writer *w, int partition, oriel_error *err) {
    TRY(buffer_check(&w->record, err));
    record r = {.value = buffer_slice(&w->record), .time_ms = wall_clock_ms()};
    return workplace_send(w->place, w->topic, partition, &r, err);
}

oriel_status exchange_write_progress(exchange_writer *w, int64_t time_ms, pace now,
                                     oriel_error *err) {
    begin_record(w, EXCHANGE_PROGRESS);
    wire_put_unsigned(&w->record, (uint64_t)w->partition);
    wire_put_signed(&w->record, time_ms);
    wire_put_unsigned(&w->record, now);
    for (int p = 0; p < w->place->job->partition_count; p++) TRY(send_record(w, p, err));
    return ORIEL_OK;
}

static oriel_status send_parcel(exchange_writer *w, int partition, oriel_error *err) {
    parcel *p = &w->parcels[partition];
    if (p->place_count == 0) return ORIEL_OK;
    TRY(buffer_check(&p->rows, err));
    begin_record(w, EXCHANGE_ROWS);
    wire_put_unsigned(&w->record, p->place_count);
    buffer_append(&w->record, buffer_slice(&p->rows));
    p->rows.size = p->place_count = 0;
    return send_record(w, partition, err);
}

/* An old row stays in one record with its replacement, if that goes to the same partition. */
static oriel_status add_row(exchange_writer *w, int partition, const batch *rows, size_t row,
                            bool is_followed, oriel_error *err) {
    parcel *p = &w->parcels[partition];
    bool is_old = rows->flags[row] & ROW_OLD, is_alone = is_old && !is_followed;
    wire_put_unsigned(&p->rows, rows->flags[row] | (is_alone ? EXCHANGE_GAP_FOLLOWS : 0));
    row_gather(&w->shape, rows, row, w->row);
    row_save(&w->shape, w->row, &p->rows);
    wire_put_value(&p->rows, rows->headers ? rows->headers[row] : VALUE_NULL);
    p->place_count += 1 + is_alone;
    bool is_full = p->place_count >= w->most_places || p->rows.size >= PARCEL_BYTES;
    return is_full && !(is_old && is_followed) ? send_parcel(w, partition, err) : ORIEL_OK;
}

/* Encodes the keys as records of the partner with no value would have them. */
static oriel_status encode_like_partner(exchange_writer *w, const batch *rows, hashed_key **out,
                                        oriel_error *err) {
    const schema *s = &w->partner_format.schema;
    batch keyed = {.size = rows->size, .times_ms = rows->times_ms};
    TRY(ALLOCATE(&w->scratch, *out, rows->size, err));
    TRY(ALLOCATE(&w->scratch, keyed.columns, schema_width(s), err));
    TRY(ALLOCATE(&w->scratch, keyed.flags, rows->size, err));
    memset(keyed.flags, ROW_DELETED, rows->size);
    for (size_t i = 0; i < s->column_count; i++)
        keyed.columns[i] = rows->columns[w->exchange->node->project.key.indexes[0]];
    FOR_EACH_ROW (rows, row) {
        record encoded;
        TRY(record_encode(w->partner_encoder, &keyed, row, &w->scratch, &encoded, err));
        (*out)[row].bytes = encoded.key;
    }
    return ORIEL_OK;
}

/* A row whose new key is NULL meets no state, so it may as well stay. */
static oriel_status choose_partitions(exchange_writer *w, const batch *rows, int **out,
                                      oriel_error *err) {
    hashed_key *keys;
    TRY(w->partner_encoder
            ? encode_like_partner(w, rows, &keys, err)
            : keys_encode(&w->exchange->node->project.key, rows, 0, &w->scratch, &keys, err));
    TRY(ALLOCATE(&w->scratch, *out, rows->size, err));
    bool has_new_key = w->exchange->node->project.rekey != REKEY_NEVER;
    FOR_EACH_ROW (rows, row)
        (*out)[row] = has_new_key && (rows->flags[row] & ROW_NO_KEY)
                          ? w->partition
                          : kafka_partition_of(keys[row].bytes, w->place->job->partition_count);
    return ORIEL_OK;
}

static oriel_status scatter(exchange_writer *w, const batch *rows, oriel_error *err) {
    int *partitions;
    arena_reset(&w->scratch);
    TRY(choose_partitions(w, rows, &partitions, err));
    for (size_t i = 0; i < rows->row_count; i++) {
        size_t row = rows->rows[i];
        bool is_followed = i + 1 < rows->row_count && rows->rows[i + 1] == row + 1 &&
                           partitions[row + 1] == partitions[row];
        TRY(add_row(w, partitions[row], rows, row, is_followed, err));
    }
    return ORIEL_OK;
}

static oriel_status broadcast(exchange_writer *w, const batch *rows, oriel_error *err) {
    for (int p = 0; p < w->place->job->partition_count; p++)
        FOR_EACH_ROW (rows, row) TRY(add_row(w, p, rows, row, false, err));
    return ORIEL_OK;
}

oriel_status exchange_write_rows(exchange_writer *w, const batch *rows, oriel_error *err) {
    TRY(w->exchange->is_broadcast ? broadcast(w, rows, err) : scatter(w, rows, err));
    for (int p = 0; p < w->place->job->partition_count; p++) TRY(send_parcel(w, p, err));
    return ORIEL_OK;
}
