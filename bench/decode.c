/* decode.c - How fast the workload's orders are decoded from each format, on one thread.
 *
 *     orders 200000 | decode
 *
 * Each order is encoded as a sink would encode it. It is then decoded in batches, once for the
 * three columns that the benchmark's queries use and once for all seven. The formats take turns,
 * and the best pass of each is reported. The exit code is 1 unless all give JSON's values. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/hash.h"
#include "base/scan.h"
#include "data/value_wire.h"
#include "format/memory_registry.h"
#include "format/record_codec.h"
#include "runtime/engine.h"

enum { BATCH_RECORDS = 2048, PASSES = 15, LONGEST_LINE = 512, COLUMN_COUNT = 7 };

#define COLUMNS                                                                                   \
    "orderId BIGINT, ts BIGINT, order_zipcode STRING, item STRING, quantity INT, amount DOUBLE, " \
    "customer STRING"

static const char *const formats[] = {"JSON", "AVRO", "PROTOBUF", "JSON_SR"};
static const bool queried[COLUMN_COUNT + PSEUDO_COUNT] = {[1] = true, [2] = true, [5] = true};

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

/* One format, decoded for one choice of columns. */
typedef struct trial {
    records records;
    const bool *wanted;
    record_decoder *decoder;
    double best_seconds;
} trial;

static trial trial_of(records r, const record_format *format, const bool *wanted) {
    trial t = {.records = r, .wanted = wanted, .best_seconds = INFINITY};
    check(record_decoder_new(format, wanted, cpu_detect(), &t.decoder, &err));
    return t;
}

/* Of every value that it decodes, in order. */
static uint64_t checksum(const trial *t, arena *scratch) {
    uint64_t sum = 0;
    for (size_t first = 0; first < t->records.count; first += BATCH_RECORDS) {
        decoded result;
        decode_batch(t->decoder, t->records, first, scratch, &result);
        buffer values = buffer_in(scratch);
        FOR_EACH_ROW (&result.rows, row)
            for (size_t i = 0; i < COLUMN_COUNT; i++)
                if (!t->wanted || t->wanted[i])
                    wire_put_value(&values, result.rows.columns[i][row]);
        check(buffer_check(&values, &err));
        sum = hash_bytes(buffer_slice(&values), sum);
    }
    return sum;
}

static void time_pass(trial *t, arena *scratch) {
    clock_t start = clock();
    decoded result;
    for (size_t first = 0; first < t->records.count; first += BATCH_RECORDS)
        decode_batch(t->decoder, t->records, first, scratch, &result);
    t->best_seconds = fmin(t->best_seconds, (double)(clock() - start) / CLOCKS_PER_SEC);
}

/* The first trial is JSON's. Returns whether all give its values. */
static bool compare(trial *trials, const char *title) {
    arena scratch = {0};
    for (int pass = 0; pass < PASSES; pass++)
        for (size_t i = 0; i < LENGTH(formats); i++) time_pass(&trials[i], &scratch);
    uint64_t expected = checksum(trials, &scratch);
    bool all_agree = true;
    printf("\n%-10s %12s %14s %8s\n", title, "ns a record", "Against JSON", "Values");
    for (size_t i = 0; i < LENGTH(formats); i++) {
        const trial *t = &trials[i];
        bool agrees = checksum(t, &scratch) == expected;
        printf("%-10s %12.1f %14.2f %8s\n", formats[i],
               1e9 * t->best_seconds / (double)t->records.count,
               t->best_seconds / trials->best_seconds, agrees ? "agree" : "DIFFER");
        all_agree &= agrees;
        record_decoder_free(t->decoder);
    }
    arena_release(&scratch);
    return all_agree;
}

int main(void) {
    arena a = {0};
    engine_options options = {0};
    engine *e;
    check(memory_registry_new(&options.registry, &err));
    check(engine_new(&options, &e, &err));
    records orders = read_orders(&a);
    const record_format *json_orders = declare(e, "JSON", &a);

    trial some[LENGTH(formats)], all[LENGTH(formats)];
    for (size_t i = 0; i < LENGTH(formats); i++) {
        const record_format *format = declare(e, formats[i], &a);
        records r = convert(orders, json_orders, format, &a);
        some[i] = trial_of(r, format, queried);
        all[i] = trial_of(r, format, NULL);
    }
    bool all_agree = compare(some, "3 columns");
    all_agree &= compare(all, "7 columns");
    engine_free(e);
    memory_registry_free(options.registry);
    arena_release(&a);
    return all_agree ? 0 : 1;
}
