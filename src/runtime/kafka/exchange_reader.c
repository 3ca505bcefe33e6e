/* exchange_reader.c - Turns the records of a repartition topic back into a batch. */
#include "data/value_wire.h"
#include "runtime/kafka/exchange_format.h"

/* Reads as far as the rows, and gives how many places they take. */
static oriel_status read_head(wire_reader *in, progress_mark *mark, size_t *place_count,
                              oriel_error *err) {
    uint64_t version = wire_take_unsigned(in), kind = wire_take_unsigned(in);
    if (version > EXCHANGE_VERSION)
        return fail(err, ORIEL_IO, "a record is in a format that needs a newer Oriel");
    *mark = (progress_mark){.sender = -1};
    *place_count = kind == EXCHANGE_ROWS ? wire_take_count(in) : 0;
    if (kind == EXCHANGE_PROGRESS) {
        mark->sender = (int)(wire_take_unsigned(in) & INT32_MAX);
        mark->time_ms = wire_take_clock_time(in);
        uint64_t number = wire_take_unsigned(in);
        if (number > PACE_ENDED) wire_reject(in);
        mark->pace = (pace)number;
    } else if (kind != EXCHANGE_ROWS) {
        wire_reject(in);
    }
    return wire_check(in, err);
}

static value take_headers(wire_reader *in, arena *a) {
    value headers = wire_take_typed(in, &headers_type, a);
    for (size_t i = 0; i < headers.size; i++)
        if (value_is_null(headers.items[i])) wire_reject(in);
    return headers;
}

static oriel_status read_rows(const row_shape *shape, wire_reader *in, size_t index, arena *a,
                              exchanged *out, oriel_error *err) {
    batch *rows = &out->rows;
    out->times_ms[index] = INT64_MIN;
    for (size_t place = index ? out->place_ends[index - 1] : 0; place < out->place_ends[index];) {
        uint64_t flags = wire_take_unsigned(in);
        kept_row *row;
        TRY(row_load(shape, in, a, &row, err));
        for (size_t i = 0; i < shape->count; i++)
            rows->columns[shape->columns[i]][place] = row->values[i];
        rows->times_ms[place] = row->time_ms;
        rows->flags[place] = (uint8_t)(flags & (ROW_DELETED | ROW_NO_KEY | ROW_OLD));
        rows->headers[place] = take_headers(in, a);
        rows->rows[rows->row_count++] = (uint32_t)place;
        out->times_ms[index] = MAX(out->times_ms[index], row->time_ms);
        place += flags & EXCHANGE_GAP_FOLLOWS ? 2 : 1;
        if ((flags & ROW_OLD) && !(flags & EXCHANGE_GAP_FOLLOWS) && place == out->place_ends[index])
            wire_reject(in); /* Its replacement is missing. */
        if (place > out->place_ends[index]) wire_reject(in);
    }
    return wire_check_end(in, err);
}

oriel_status exchange_read(const plan_node *node, const row_shape *shape, const fetched *records,
                           arena *a, exchanged *out, oriel_error *err) {
    wire_reader *readers;
    TRY(ALLOCATE(a, readers, records->count, err));
    TRY(ALLOCATE(a, out->place_ends, records->count, err));
    TRY(ALLOCATE(a, out->times_ms, records->count, err));
    TRY(ALLOCATE(a, out->marks, records->count, err));
    size_t size = 0;
    for (size_t i = 0; i < records->count; i++) {
        size_t place_count;
        readers[i].rest = records->records[i].value;
        TRY(read_head(&readers[i], &out->marks[i], &place_count, err));
        size += place_count;
        out->place_ends[i] = (uint32_t)size;
    }
    TRY(batch_init(&out->rows, a, size, node->width, node->needed, err));
    TRY(ALLOCATE(a, out->rows.headers, size, err));
    for (size_t i = 0; i < records->count; i++) TRY(read_rows(shape, &readers[i], i, a, out, err));
    return arena_check(a, err);
}
