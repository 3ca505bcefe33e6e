/* text_place.c - Finds a place again by reading its two spans. */
#include "io/text_place.h"

#include "base/hash.h"
#include "io/input_text.h"

enum { HEAD_BYTES = 128 << 10, TAIL_BYTES = 4 << 10 };

static text_span span_of(uint64_t offset, slice text) {
    return (text_span){offset, text.size, hash_bytes(text, 0)};
}

void text_place_pass(text_place *place, uint64_t offset, slice text) {
    if (place->head.size == 0)
        place->head = span_of(offset, (slice){text.data, MIN(text.size, HEAD_BYTES)});
    size_t skipped = text.size - MIN(text.size, TAIL_BYTES);
    place->tail = span_of(offset + skipped, slice_skip(text, skipped));
}

/* Replaces the contents of `out` with `size` bytes, or with what there is. */
static oriel_status read_up_to(input_text *text, size_t size, buffer *out, oriel_error *err) {
    out->size = 0;
    for (input_state state = INPUT_FLOWING; out->size < size && state == INPUT_FLOWING;)
        TRY(input_text_read(text, size - out->size, out, &state, err));
    return ORIEL_OK;
}

static oriel_status check_span(input_text *text, text_span span, buffer *bytes, place_match *match,
                               oriel_error *err) {
    TRY(input_text_seek(text, span.offset, err));
    TRY(read_up_to(text, span.size, bytes, err));
    if (bytes->size < span.size)
        *match = PLACE_CUT_OFF;
    else if (hash_bytes(buffer_slice(bytes), 0) != span.hash)
        *match = PLACE_REPLACED;
    return ORIEL_OK;
}

/* A line that was taken without its line break may get one, but nothing else. */
static oriel_status pass_line_break(input_text *text, buffer *bytes, place_match *match,
                                    uint64_t *offset, oriel_error *err) {
    do {
        TRY(read_up_to(text, 1, bytes, err));
        *offset += bytes->size;
    } while (bytes->size && bytes->data[0] == '\r');
    if (bytes->size && bytes->data[0] != '\n') *match = PLACE_MID_LINE;
    return ORIEL_OK;
}

static oriel_status find(const text_place *place, bool is_between_lines, input_text *text,
                         buffer *bytes, place_match *match, uint64_t *offset, oriel_error *err) {
    TRY(check_span(text, place->head, bytes, match, err));
    if (*match == PLACE_FOUND) TRY(check_span(text, place->tail, bytes, match, err));
    bool is_in_line = bytes->size > 0 && bytes->data[bytes->size - 1] != '\n';
    if (*match != PLACE_FOUND || !is_between_lines || !is_in_line) return ORIEL_OK;
    return pass_line_break(text, bytes, match, offset, err);
}

oriel_status text_place_find(const text_place *place, bool is_between_lines, input_text *text,
                             place_match *match, uint64_t *offset, oriel_error *err) {
    *match = PLACE_FOUND;
    *offset = text_place_offset(place);
    if (*offset == 0) return ORIEL_OK;
    buffer bytes = {0};
    oriel_status status = find(place, is_between_lines, text, &bytes, match, offset, err);
    buffer_release(&bytes);
    return status;
}

oriel_status text_place_find_top(const text_place *place, input_text *text, place_match *match,
                                 oriel_error *err) {
    *match = PLACE_FOUND;
    buffer bytes = {0};
    oriel_status status = check_span(text, place->head, &bytes, match, err);
    buffer_release(&bytes);
    TRY(status);
    return input_text_seek(text, place->head.offset, err);
}

static void put_span(buffer *out, text_span span) {
    wire_put_unsigned(out, span.offset);
    wire_put_unsigned(out, span.size);
    wire_put_word(out, span.hash);
}

static text_span take_span(wire_reader *in) {
    text_span span;
    span.offset = wire_take_unsigned(in);
    span.size = wire_take_unsigned(in);
    span.hash = wire_take_word(in);
    return span;
}

void text_place_put(buffer *out, const text_place *place) {
    put_span(out, place->head);
    put_span(out, place->tail);
}

text_place text_place_take(wire_reader *in) {
    text_place place;
    place.head = take_span(in);
    place.tail = take_span(in);
    return place;
}
