/* file_decoding.c - Takes a file from bytes to text, to records and to rows, each in two ways. */
#include "base/scan.h"
#include "decoding.h"
#include "format/line_decoder.h"
#include "format/record_list.h"
#include "io/text_decoder.h"

enum { SMALL_PIECE_BYTES = 3 };

static bool decode_text(const char *stated, slice bytes, size_t piece_size, buffer *out) {
    oriel_error err;
    text_decoder decoder = {0};
    bool is_valid;
    do {
        slice piece = {bytes.data, MIN(bytes.size, piece_size)};
        bytes = slice_skip(bytes, piece.size);
        buffer_append(&decoder.bytes, piece);
        is_valid =
            ACCEPTS(text_decode(&decoder, stated, bytes.size == 0, out, &err), ORIEL_BAD_DATA);
    } while (is_valid && bytes.size > 0);
    text_decoder_release(&decoder);
    return is_valid;
}

/* It is padded, and ends in a newline. */
static slice text_of(const record_format *format, slice bytes, arena *a) {
    buffer whole = buffer_in(a), pieced = buffer_in(a);
    bool is_valid = decode_text(format->file.encoding, bytes, SIZE_MAX, &whole);
    REQUIRE(is_valid == decode_text(format->file.encoding, bytes, SMALL_PIECE_BYTES, &pieced));
    REQUIRE(slice_equal(buffer_slice(&whole), buffer_slice(&pieced)));
    if (!slice_ends_with(buffer_slice(&whole), "\n")) buffer_append_char(&whole, '\n');
    return scan_padded_copy(a, buffer_slice(&whole));
}

/* A block that is cut from the start of the text must hold the text's first records. */
static void check_cut(const file_dialect *dialect, slice text, size_t size) {
    slice block = {text.data, records_whole_size(dialect, (slice){text.data, size}, false)};
    REQUIRE(block.size <= size);
    slice after = slice_skip(text, block.size), taken, expected;
    while (record_take(dialect, &block, true, &taken) ||
           record_take(dialect, &after, true, &taken)) {
        REQUIRE(record_take(dialect, &text, true, &expected));
        REQUIRE(taken.data == expected.data && taken.size == expected.size);
    }
    REQUIRE(!record_take(dialect, &text, true, &expected));
}

typedef struct file_reading {
    const record_format *format;
    const line_layout *layout;
    file_dialect dialect;
    slice text; /* From the first record on. */
} file_reading;

typedef struct file_rows {
    line_decoder *decoder;
    record_list records;
    decoded result;
} file_rows;

static file_rows read_rows(const file_reading *f, const bool *wanted, cpu_features cpu, arena *a) {
    oriel_error err;
    file_rows rows;
    record_list *list = &rows.records;
    REQUIRE_OK(line_decoder_new(f->layout, wanted, cpu, &rows.decoder, &err));
    REQUIRE_OK(record_list_make(&f->dialect, f->text, cpu, a, list, &err));
    for (bool is_changed = list->count > 0; is_changed;) {
        REQUIRE_OK(line_decode(rows.decoder, list->payloads, list->count, a, &rows.result, &err));
        REQUIRE_OK(record_list_mend(list, &f->dialect, f->text, rows.result.problems,
                                    may_recode(f->format), a, &is_changed, &err));
    }
    return rows;
}

static void check_same_rows(const file_rows *one, file_rows other) {
    REQUIRE(one->records.count == other.records.count);
    for (size_t i = 0; i < one->records.count; i++)
        check_same_place(&one->result, i, &other.result, i);
    line_decoder_free(other.decoder);
}

static bool find_top(const record_format *format, const file_start *start, arena *a,
                     file_top *top) {
    oriel_error err;
    return ACCEPTS(file_top_find(format, start, a, top, &err), ORIEL_BAD_DATA) && top->is_found;
}

void check_file(const record_format *format, slice name, slice bytes, arena *a) {
    oriel_error err;
    slice text = text_of(format, bytes, a);
    file_top top;
    file_start whole = {name, text, true, format->file.header};
    find_top(NULL, &whole, a, &top);
    find_top(format, &(file_start){.name = name, .text = {text.data, text.size / 2}}, a, &top);
    if (!find_top(format, &whole, a, &top)) return;

    file_reading f = {format, .dialect = top.dialect, .text = slice_skip(text, top.size)};
    check_cut(&f.dialect, f.text, f.text.size / 2);
    check_cut(&f.dialect, f.text, f.text.size);
    if (!ACCEPTS(line_layout_new(format, name, &top, a, &f.layout, &err), ORIEL_BAD_DATA)) return;
    file_rows portable = read_rows(&f, NULL, CPU_BASELINE, a);
    check_same_rows(&portable, read_rows(&f, NULL, cpu_detect(), a));
    check_same_rows(&portable, read_rows(&f, every_other_column(format, a), cpu_detect(), a));
    line_decoder_free(portable.decoder);
}
