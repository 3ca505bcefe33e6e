/* decode.c - How fast the workload's orders are decoded from each format, on one thread.
 *
 *     orders 200000 | decode JSON AVRO PROTOBUF JSON_SR
 *
 * Each order is encoded as a sink would encode it. It is then decoded in batches, once for the
 * three columns that the benchmark's queries use and once for all seven. The best pass is reported.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/scan.h"
#include "format/memory_registry.h"
#include "format/record_codec.h"
#include "runtime/engine.h"

enum { BATCH_RECORDS = 2048, PASSES = 15, LONGEST_LINE = 512 };

#define COLUMNS                                                                                   \
    "orderId BIGINT, ts BIGINT, order_zipcode STRING, item STRING, quantity INT, amount DOUBLE, " \
    "customer STRING"

static const bool queried[7 + PSEUDO_COUNT] = {[1] = true, [2] = true, [5] = true};

typedef struct records {
    record *items;
    size_t count;
} records;

static oriel_error err;

static void check(oriel_status status) {
    if (status == ORIEL_OK) return;
    fprintf(stderr, "decode: %s\n", err.message);
    exit(1);
}

static records read_orders(arena *a) {
    records r = {0};
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, stdin);) {
        record order = {.value = scan_padded_copy(a, (slice){line, strcspn(line, "\n")})};
        check(APPEND(a, r.items, r.count, order, &err));
    }
    check(r.count ? arena_check(a, &err) : fail(&err, ORIEL_MISUSE, "there are no orders"));
    return r;
}

static const record_format *declare(engine *e, const char *format, arena *a) {
    size_t number = engine_catalog(e)->source_count;
    const char *sql = arena_printf(
        a, "CREATE STREAM s%zu (" COLUMNS ") WITH (kafka_topic='t%zu', value_format='%s');", number,
        number, format);
    check(arena_check(a, &err));
    sql_script script = sql_script_of(slice_of(sql));
    const statement *s;
    outcome unused;
    check(engine_parse(e, &script, &s, &err));
    check(engine_execute(e, s, &unused, &err));
    return &engine_catalog(e)->sources[number]->format;
}

static void decode_batch(record_decoder *decoder, records r, size_t first, arena *scratch,
                         decoded *out) {
    size_t count = MIN(r.count - first, BATCH_RECORDS);
    arena_reset(scratch);
    check(record_decode(decoder, r.items + first, count, scratch, out, &err));
    if (out->rows.row_count < count) check(fail(&err, ORIEL_BAD_DATA, "an order is unreadable"));
}

static records convert(records r, const record_format *from, const record_format *to, arena *a) {
    records converted = {0};
    record_decoder *decoder;
    record_encoder *encoder;
    arena scratch = {0};
    check(ALLOCATE(a, converted.items, r.count, &err));
    check(record_decoder_new(from, NULL, cpu_detect(), &decoder, &err));
    check(record_encoder_new(to, &encoder, &err));
    while (converted.count < r.count) {
        decoded result;
        decode_batch(decoder, r, converted.count, &scratch, &result);
        FOR_EACH_ROW (&result.rows, row)
            check(record_encode(encoder, &result.rows, row, a, &converted.items[converted.count++],
                                &err));
    }
    record_decoder_free(decoder);
    record_encoder_free(encoder);
    arena_release(&scratch);
    return converted;
}

static double nanoseconds_per_record(records r, const record_format *format, const bool *wanted) {
    record_decoder *decoder;
    arena scratch = {0};
    check(record_decoder_new(format, wanted, cpu_detect(), &decoder, &err));
    clock_t best = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        clock_t start = clock();
        decoded result;
        for (size_t first = 0; first < r.count; first += BATCH_RECORDS)
            decode_batch(decoder, r, first, &scratch, &result);
        clock_t spent = clock() - start;
        if (pass == 0 || spent < best) best = spent;
    }
    record_decoder_free(decoder);
    arena_release(&scratch);
    return 1e9 * (double)best / CLOCKS_PER_SEC / (double)r.count;
}

int main(int argc, char **argv) {
    arena a = {0};
    engine_options options = {0};
    engine *e;
    check(memory_registry_new(&options.registry, &err));
    check(engine_new(&options, &e, &err));
    records orders = read_orders(&a);
    const record_format *json_orders = declare(e, "JSON", &a);

    printf("%-14s %20s %20s\n", "Format", "3 columns, ns/record", "7 columns, ns/record");
    for (int i = 1; i < argc; i++) {
        const record_format *format = declare(e, argv[i], &a);
        records r = convert(orders, json_orders, format, &a);
        printf("%-14s %20.1f %20.1f\n", argv[i], nanoseconds_per_record(r, format, queried),
               nanoseconds_per_record(r, format, NULL));
    }
    engine_free(e);
    memory_registry_free(options.registry);
    arena_release(&a);
    return 0;
}
