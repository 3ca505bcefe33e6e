/* changelog.c - The records that a job keeps on Kafka beside its tasks' state, which state.c has.
 * The input is a changelog's bookmark, and then records of a repartition topic. */
#include "data/cast.h"
#include "data/value_wire.h"
#include "format/coerce.h"
#include "plan/canonical.h"
#include "runtime/kafka/exchange_format.h"
#include "runtime/kafka/slot_bookmark.h"
#include "script.h"
#include "state/memory_store.h"

#define BOOKMARK_KEY slice_of("p")

enum { INPUT_COUNT = 2, STAGE_COUNT = 2, MOST_RECORDS = 4 };

static const char script[] =
    "CREATE STREAM s (n INT, m DECIMAL(30, 2), a ARRAY<STRUCT<t STRING>>, p MAP<STRING, DOUBLE>)"
    "  WITH (kafka_topic='s', value_format='JSON');"
    "SELECT n, SUM(m), COUNT(a), COUNT(p) FROM s GROUP BY n EMIT CHANGES;";

static const job *sample_job(void) {
    static arena lasting;
    static engine *e;
    static broker_topic changelog = {.name = "changelog"};
    static job j = {.input_count = INPUT_COUNT, .changelog = &changelog};
    oriel_error err;
    if (e) return &j;
    REQUIRE_OK(engine_new(&(engine_options){.only_plans = true}, &e, &err));
    j.plan = query_describe(execute_script(e, slice_of(script))).plan;
    REQUIRE_OK(plan_cut(j.plan, &lasting, &j.staged, &err));
    REQUIRE(j.staged.stage_count == STAGE_COUNT);
    return &j;
}

static bookmark new_bookmark(arena *a) {
    oriel_error err;
    bookmark b = {0};
    REQUIRE_OK(ALLOCATE(a, b.positions, INPUT_COUNT, &err));
    REQUIRE_OK(ALLOCATE(a, b.highs_ms, STAGE_COUNT, &err));
    b.positions[0].topic = "s";
    b.positions[1].topic = "repartition";
    return b;
}

static void check_reads_back(const bookmark *b, state_store *store, arena *a) {
    oriel_error err;
    bookmark again = new_bookmark(a);
    REQUIRE_OK(bookmark_save(b, sample_job(), store, &err));
    REQUIRE_OK(bookmark_load(&again, sample_job(), store, a, &err));
    REQUIRE(again.history == b->history);
    for (size_t i = 0; i < INPUT_COUNT; i++)
        REQUIRE(again.positions[i].offset == b->positions[i].offset);
    for (size_t i = 0; i < STAGE_COUNT; i++) REQUIRE(again.highs_ms[i] == b->highs_ms[i]);
}

static void check_bookmark(slice bytes, arena *a) {
    oriel_error err;
    state_store *store = memory_store_new();
    bookmark b = new_bookmark(a);
    REQUIRE(store);
    REQUIRE_OK(store->put(store, BOOKMARK_KEY, bytes, &err));
    if (bookmark_load(&b, sample_job(), store, a, &err) == ORIEL_OK) check_reads_back(&b, store, a);
    memory_store_free(store);
}

static void check_value(value v, const sql_type *type, arena *a) {
    buffer bytes = buffer_in(a), text = buffer_in(a);
    wire_put_value(&bytes, value_copy(a, v));
    wire_reader in = {.rest = buffer_slice(&bytes)};
    value again = wire_take_typed(&in, type, a);
    REQUIRE(!in.is_damaged && in.rest.size == 0);
    REQUIRE(value_equal(v, again) && value_hash(v) == value_hash(again));
    cast_append_text(&text, v, type);
}

static void check_headers(value headers) {
    if (value_is_null(headers)) return;
    REQUIRE(headers.kind == TYPE_ARRAY);
    for (const value *pair = headers.items; pair < headers.items + headers.size; pair++)
        REQUIRE(pair->kind == TYPE_STRUCT && pair->size == 2);
}

static void check_rows(const plan_node *node, const batch *rows, arena *a) {
    FOR_EACH_ROW (rows, row) {
        REQUIRE(row < rows->size);
        REQUIRE(!(rows->flags[row] & ROW_OLD) || row + 1 < rows->size);
        check_headers(rows->headers[row]);
        for (size_t i = 0; i < node->width; i++)
            if (node->needed[i])
                check_value(rows->columns[i][row], canonical_type((plan_column){node, i}), a);
    }
}

static void check_repartitioned(slice input, arena *a) {
    const plan_node *node = sample_job()->staged.exchanges[0].node;
    record records[MOST_RECORDS];
    fetched got = {.records = records};
    while (input.size > 0 && got.count < MOST_RECORDS)
        records[got.count++] = (record){.value = take_part(&input, a)};
    oriel_error err;
    row_shape shape;
    exchanged result;
    REQUIRE_OK(row_shape_init(&shape, node, a, &err));
    if (!ACCEPTS(exchange_read(node, &shape, &got, a, &result, &err), ORIEL_IO)) return;
    check_rows(node, &result.rows, a);
    for (size_t i = 0; i < got.count; i++) REQUIRE(result.marks[i].pace <= PACE_ENDED);
}

static void run(slice input, arena *a) {
    check_bookmark(take_part(&input, a), a);
    check_repartitioned(input, a);
}

static void append_bookmark(buffer *out) {
    oriel_error err;
    state_store *store = memory_store_new();
    bookmark b = new_bookmark(out->arena);
    bool found;
    REQUIRE(store);
    REQUIRE_OK(bookmark_save(&b, sample_job(), store, &err));
    REQUIRE_OK(store->get(store, BOOKMARK_KEY, out, &found, &err));
    memory_store_free(store);
}

static value sample_value(const sql_type *type, arena *a) {
    static const char *const documents[] = {[TYPE_INT] = "7",
                                            [TYPE_DECIMAL] = "123456789012345678901234.50",
                                            [TYPE_ARRAY] = "[{\"t\":\"text\"},null]",
                                            [TYPE_MAP] = "{\"x\":0.5,\"y\":null}"};
    oriel_error err;
    const json *root;
    REQUIRE_OK(json_parse(a, slice_of(documents[type->kind]), &root, &err));
    return coerce_json((coercion){.arena = a}, root, type);
}

static void begin_record(buffer *out, char kind) {
    buffer_printf(out, "%s%c%c", PART_BREAK, EXCHANGE_VERSION, kind);
}

static void append_rows(buffer *out) {
    const plan_node *node = sample_job()->staged.exchanges[0].node;
    const value pair[] = {value_string(slice_of("trace")), value_text(TYPE_BYTES, slice_of("1"))};
    const value header = value_nested(TYPE_STRUCT, pair, LENGTH(pair));
    oriel_error err;
    row_shape shape;
    REQUIRE_OK(row_shape_init(&shape, node, out->arena, &err));
    kept_row *row = row_buffer_new(&shape, out->arena);
    REQUIRE(row);
    row->time_ms = 1000;
    for (size_t i = 0; i < shape.count; i++)
        row->values[i] =
            sample_value(canonical_type((plan_column){node, shape.columns[i]}), out->arena);
    begin_record(out, EXCHANGE_ROWS);
    wire_put_unsigned(out, 2);
    wire_put_unsigned(out, ROW_OLD | EXCHANGE_GAP_FOLLOWS);
    row_save(&shape, row, out);
    wire_put_value(out, value_nested(TYPE_ARRAY, &header, 1));
}

static void make_seeds(arena *a) {
    buffer seed = buffer_in(a);
    append_bookmark(&seed);
    append_rows(&seed);
    begin_record(&seed, EXCHANGE_PROGRESS);
    wire_put_unsigned(&seed, 3);
    wire_put_signed(&seed, 2000);
    wire_put_unsigned(&seed, PACE_IDLE);
    add_seed(buffer_slice(&seed));
}

const fuzz_target changelog_target = {"changelog", run, make_seeds};
