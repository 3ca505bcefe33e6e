/* topic_decoding.c - Decodes records in several ways, encodes them again, and compares. */
#include "base/scan.h"
#include "decoding.h"
#include "format/record_codec.h"

enum { MOST_RECORDS = 12 };

static bool has_row(const batch *b, size_t place) {
    FOR_EACH_ROW (b, row)
        if (row == place) return true;
    return false;
}

void check_same_place(const decoded *one, size_t place, const decoded *other, size_t other_place) {
    const batch *a = &one->rows, *b = &other->rows;
    REQUIRE(has_row(a, place) == has_row(b, other_place));
    REQUIRE(!one->problems[place] == !other->problems[other_place]);
    if (!has_row(a, place)) return;
    REQUIRE(a->flags[place] == b->flags[other_place]);
    for (size_t i = 0; i + PSEUDO_COUNT < MIN(a->column_count, b->column_count); i++)
        if (a->columns[i] && b->columns[i])
            REQUIRE(value_equal(a->columns[i][place], b->columns[i][other_place]));
}

const bool *every_other_column(const record_format *format, arena *a) {
    oriel_error err;
    bool *wanted;
    REQUIRE_OK(ALLOCATE(a, wanted, schema_width(&format->schema), &err));
    for (size_t i = 0; i < schema_width(&format->schema); i += 2) wanted[i] = true;
    return wanted;
}

static record_decoder *new_decoder(const record_format *format, const bool *wanted,
                                   cpu_features cpu) {
    oriel_error err;
    record_decoder *decoder;
    REQUIRE_OK(record_decoder_new(format, wanted, cpu, &decoder, &err));
    return decoder;
}

static decoded decode(record_decoder *decoder, const record *records, size_t count, arena *a) {
    oriel_error err;
    decoded result;
    REQUIRE_OK(record_decode(decoder, records, count, a, &result, &err));
    return result;
}

static void check_reads_back(const record_format *format, record_decoder *decoder, decoded *first,
                             arena *a) {
    oriel_error err;
    record_encoder *encoder;
    record written;
    first->rows.times_ms[0] = 0;
    REQUIRE_OK(record_encoder_new(format, &encoder, &err));
    bool is_written =
        ACCEPTS(record_encode(encoder, &first->rows, 0, a, &written, &err), ORIEL_BAD_DATA);
    if (is_written && written.value.data) { /* A bare NULL is written as no value at all. */
        decoded again = decode(decoder, &written, 1, a);
        check_same_place(first, 0, &again, 0);
    }
    record_encoder_free(encoder);
}

static size_t take_records(slice text, arena *a, record *records) {
    size_t count = 0;
    while (text.size > 0 && count < MOST_RECORDS) {
        const char *end = memchr(text.data, '\n', text.size);
        slice line = end ? slice_between(text.data, end) : text;
        records[count++] = (record){.value = scan_padded_copy(a, line)};
        text = slice_skip(text, line.size + (end != NULL));
    }
    return count;
}

void check_topic(const record_format *format, slice text, arena *a) {
    record records[MOST_RECORDS];
    size_t count = take_records(text, a, records);
    if (count == 0) return;
    record_decoder *portable = new_decoder(format, NULL, CPU_BASELINE);
    record_decoder *full = new_decoder(format, NULL, cpu_detect());
    record_decoder *partial = new_decoder(format, every_other_column(format, a), cpu_detect());
    decode(full, records, 1, a); /* It then reads the others in step, as far as they are alike. */
    decoded all = decode(full, records, count, a), some = decode(partial, records, count, a);
    for (size_t i = 0; i < count; i++) {
        decoded alone = decode(portable, &records[i], 1, a);
        check_same_place(&alone, 0, &all, i);
        check_same_place(&alone, 0, &some, i);
        if (i == 0 && alone.rows.row_count && !format_is_log(format->value.format))
            check_reads_back(format, portable, &alone, a);
    }
    record_decoder_free(portable);
    record_decoder_free(full);
    record_decoder_free(partial);
}
