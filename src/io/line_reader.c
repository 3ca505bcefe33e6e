/* line_reader.c - Cuts text into blocks of whole lines.
 *
 * Text is read straight into the caller's block, and only what follows the last newline is copied,
 * to be carried into the next. A line longer than a block grows in the carry instead, so it is
 * neither copied nor searched more than once or twice. Whatever stops the text, be it the end, a
 * rotation or a failure, is told only after every whole line before it has been handed out. */
#include "io/line_reader.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "format/record.h"
#include "io/input_text.h"

struct line_reader {
    input_text text;
    input_state state;
    oriel_status failure;
    oriel_error error;

    buffer carry;
    size_t searched_bytes; /* This much of the carry is known to hold no newline. */
    bool is_too_long;      /* The carry is a later part of a line that is being passed over. */
    bool is_past_first_line;
    bool leaves_last_line;

    uint64_t carry_end; /* In the text, like the next two. */
    uint64_t block_start, block_end;
};

oriel_status line_reader_open(const char *path, bool follow, line_reader **out, oriel_error *err) {
    *out = NULL;
    line_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return fail_nomem(err);
    oriel_status status = raw_input_open(path, follow, &reader->text.file, err);
    if (status == ORIEL_OK)
        *out = reader;
    else
        free(reader);
    return status;
}

void line_reader_close(line_reader *reader) {
    if (!reader) return;
    input_text_release(&reader->text);
    raw_input_close(reader->text.file);
    buffer_release(&reader->carry);
    free(reader);
}

oriel_status line_reader_resume(line_reader *reader, const text_place *place, place_match *match,
                                oriel_error *err) {
    TRY(text_place_find(place, &reader->text, match, &reader->carry_end, err));
    reader->is_past_first_line = reader->carry_end > 0;
    return ORIEL_OK;
}

void line_reader_leave_last_line(line_reader *reader) {
    reader->leaves_last_line = true;
}

static bool is_flowing(const line_reader *reader) {
    return reader->state == INPUT_FLOWING && reader->failure == ORIEL_OK;
}

/* Reads until `out` holds `size` bytes or the text stops. */
static void fill(line_reader *reader, buffer *out, size_t size) {
    uint64_t before = out->size + raw_input_hole_bytes(reader->text.file);
    while (is_flowing(reader) && out->size < size)
        reader->failure =
            input_text_read(&reader->text, size - out->size, out, &reader->state, &reader->error);
    reader->carry_end += out->size + raw_input_hole_bytes(reader->text.file) - before;
}

static read_outcome take_block(line_reader *reader, size_t size, buffer *block) {
    buffer_reserve(block, size + MAGIC_MAX_BYTES + PAYLOAD_PADDING);
    buffer_append(block, buffer_slice(&reader->carry));
    fill(reader, block, size);
    slice text = buffer_slice(block);
    const char *newline = memrchr(text.data, '\n', text.size);
    block->size = newline ? (size_t)(newline + 1 - text.data) : 0;
    reader->carry.size = 0;
    buffer_append(&reader->carry, slice_skip(text, block->size));
    reader->searched_bytes = reader->carry.size;
    return newline ? READ_LINES : READ_NOT_YET;
}

/* Hands out the line that is the first `length` bytes of the carry. */
static read_outcome take_carried_line(line_reader *reader, size_t length, buffer *block) {
    buffer *carry = &reader->carry;
    slice text = buffer_slice(carry);
    bool is_too_long = reader->is_too_long || length > LINE_MAX_BYTES;
    if (!is_too_long) {
        buffer_append(block, (slice){text.data, length});
        buffer_append_char(block, '\n');
    }
    slice rest = slice_skip(text, MIN(length + 1, text.size));
    if (carry->data) memmove(carry->data, rest.data, rest.size);
    carry->size = rest.size;
    reader->searched_bytes = 0;
    reader->is_too_long = false;
    return is_too_long ? READ_TOO_LONG : READ_LINES;
}

static read_outcome take_long_line(line_reader *reader, size_t size, buffer *block) {
    buffer *carry = &reader->carry;
    fill(reader, carry, reader->searched_bytes + size);
    slice fresh = slice_skip(buffer_slice(carry), reader->searched_bytes);
    const char *newline = memchr(fresh.data, '\n', fresh.size);
    if (newline) return take_carried_line(reader, (size_t)(newline - carry->data), block);
    if (carry->size > LINE_MAX_BYTES) reader->is_too_long = true;
    if (reader->is_too_long) carry->size = 0;
    reader->searched_bytes = carry->size;
    return READ_NOT_YET;
}

static bool has_partial_line(const line_reader *reader) {
    return reader->carry.size || reader->is_too_long;
}

static bool has_left_line(const line_reader *reader) {
    return reader->state == INPUT_ENDED && reader->leaves_last_line && has_partial_line(reader);
}

/* What there is to tell once the text has stopped and no whole line is left. */
static read_outcome conclude(line_reader *reader, buffer *block) {
    if (reader->state == INPUT_DRY) return READ_NOT_YET;
    if (has_partial_line(reader) && !has_left_line(reader))
        return take_carried_line(reader, reader->carry.size, block);
    if (reader->state == INPUT_ENDED) return READ_END;
    reader->state = INPUT_FLOWING;
    reader->carry_end = 0;
    return READ_ROTATED;
}

static read_outcome take_lines(line_reader *reader, size_t size, buffer *block) {
    read_outcome outcome;
    do {
        bool is_long = reader->carry.size >= size || reader->is_too_long;
        outcome = is_long ? take_long_line(reader, size, block) : take_block(reader, size, block);
    } while (outcome == READ_NOT_YET && is_flowing(reader) && !reader->carry.exhausted);
    return outcome;
}

oriel_status line_reader_next(line_reader *reader, size_t size, buffer *block,
                              read_outcome *outcome, oriel_error *err) {
    block->size = 0;
    if (reader->state == INPUT_DRY) reader->state = INPUT_FLOWING;
    *outcome = take_lines(reader, MAX(MIN(size, LINE_MAX_BYTES), 1), block);
    TRY(buffer_check(&reader->carry, err));
    bool has_stopped = *outcome == READ_NOT_YET;
    if (has_stopped) {
        if (reader->failure != ORIEL_OK) {
            *err = reader->error;
            return reader->failure;
        }
        *outcome = conclude(reader, block);
    }
    if (!reader->is_past_first_line) utf8_drop_byte_order_mark(block);
    if (*outcome != READ_NOT_YET) reader->is_past_first_line = *outcome != READ_ROTATED;
    bool has_added_newline = has_stopped && *outcome == READ_LINES;
    reader->block_end = reader->carry_end - reader->carry.size;
    reader->block_start = reader->block_end - (block->size - has_added_newline);

    char *padding = buffer_reserve(block, PAYLOAD_PADDING);
    if (padding) memset(padding, 0, PAYLOAD_PADDING);
    return buffer_check(block, err);
}

void line_reader_wait(line_reader *reader, int timeout_ms) {
    if (reader->state == INPUT_DRY) raw_input_wait(reader->text.file, timeout_ms);
}

line_reader_info line_reader_describe(const line_reader *reader) {
    line_reader_info info = raw_input_describe(reader->text.file);
    info.block_start = reader->block_start;
    info.block_end = reader->block_end;
    info.has_left_line = has_left_line(reader);
    return info;
}

slice path_without_compression(const char *path) {
    const compression *kind = compression_of_path(path);
    return (slice){path, strlen(path) - (kind ? strlen(kind->suffix) : 0)};
}
