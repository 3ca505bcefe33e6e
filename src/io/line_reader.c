/* line_reader.c - Cuts text into blocks of whole records.
 *
 * Text is read straight into the caller's block, and only what follows the last whole record is
 * copied, to be carried into the next. A block with no whole record is doubled until it has one.
 * Whatever stops the text, be it the end, a rotation or a failure, is told only after every whole
 * record before it has been handed out. */
#include "io/line_reader.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "format/file_framing.h"
#include "format/record.h"
#include "io/input_text.h"

struct line_reader {
    input_text text;
    input_state state;
    oriel_status failure;
    oriel_error error;

    file_dialect dialect;
    buffer carry;
    size_t taken_bytes; /* So much of the carry has been handed out. */
    bool is_too_long;   /* The carry is a later part of a line that is being passed over. */
    bool is_past_mark;
    bool leaves_last_line;
    bool has_added_newline; /* After the text's last byte, and it is not yet handed out. */

    uint64_t carry_end; /* In the text, like the next two. */
    uint64_t block_start, block_end;
};

oriel_status line_reader_open(const char *path, bool follow, line_reader **out, oriel_error *err) {
    *out = NULL;
    line_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return fail_nomem(err);
    oriel_status status = raw_input_open(path, follow, &reader->text.bytes.file, err);
    if (status == ORIEL_OK)
        *out = reader;
    else
        free(reader);
    return status;
}

void line_reader_close(line_reader *reader) {
    if (!reader) return;
    input_text_release(&reader->text);
    raw_input_close(reader->text.bytes.file);
    buffer_release(&reader->carry);
    free(reader);
}

void line_reader_set_encoding(line_reader *reader, const char *encoding) {
    reader->text.encoding = encoding;
}

void line_reader_set_dialect(line_reader *reader, const file_dialect *dialect) {
    reader->dialect = *dialect;
}

/* After a move to `carry_end` in the text. */
static void forget_text(line_reader *reader) {
    reader->state = INPUT_FLOWING;
    reader->failure = ORIEL_OK;
    reader->carry.size = reader->taken_bytes = 0;
    reader->has_added_newline = false;
    reader->is_past_mark = reader->carry_end > 0;
}

oriel_status line_reader_go_to_top(line_reader *reader, const text_place *place, place_match *match,
                                   oriel_error *err) {
    TRY(text_place_find_top(place, &reader->text, match, err));
    reader->carry_end = place->head.offset;
    forget_text(reader);
    return ORIEL_OK;
}

oriel_status line_reader_resume(line_reader *reader, const text_place *place, place_match *match,
                                oriel_error *err) {
    bool is_between_lines = !framing_is_json(reader->dialect.framing);
    TRY(text_place_find(place, is_between_lines, &reader->text, match, &reader->carry_end, err));
    forget_text(reader);
    return ORIEL_OK;
}

void line_reader_leave_last_line(line_reader *reader) {
    reader->leaves_last_line = true;
}

static bool is_flowing(const line_reader *reader) {
    return reader->state == INPUT_FLOWING && reader->failure == ORIEL_OK;
}

/* Whether the text has stopped, and nothing can come to complete its last record. */
static bool is_complete(const line_reader *reader) {
    bool has_ended = reader->state == INPUT_ENDED && !reader->leaves_last_line;
    return reader->failure == ORIEL_OK && (has_ended || reader->state == INPUT_ROTATED);
}

/* Reads until `held`, which is all that has not been handed out, has `size` bytes or the text
 * stops. */
static void fill(line_reader *reader, buffer *held, size_t size) {
    const raw_input *file = reader->text.bytes.file;
    while (is_flowing(reader) && held->size < size) {
        uint64_t before = held->size + raw_input_hole_bytes(file);
        reader->failure =
            input_text_read(&reader->text, size - held->size, held, &reader->state, &reader->error);
        reader->carry_end += held->size + raw_input_hole_bytes(file) - before;
        if (reader->is_past_mark) continue;
        size_t size_with_mark = held->size;
        utf8_drop_byte_order_mark(held);
        reader->is_past_mark = held->size < size_with_mark;
    }
    bool is_in_line = held->size ? held->data[held->size - 1] != '\n' : reader->is_too_long;
    if (!is_complete(reader) || !is_in_line) return;
    buffer_append_char(held, '\n');
    reader->has_added_newline = true;
}

static slice first_bytes(const buffer *held, size_t size) {
    return (slice){buffer_slice(held).data, MIN(held->size, size)};
}

static slice carried_text(const line_reader *reader) {
    return slice_skip(buffer_slice(&reader->carry), reader->taken_bytes);
}

static void drop_taken(line_reader *reader) {
    slice rest = carried_text(reader);
    if (reader->taken_bytes) memmove(reader->carry.data, rest.data, rest.size);
    reader->carry.size = rest.size;
    reader->taken_bytes = 0;
}

oriel_status line_reader_peek(line_reader *reader, size_t size, slice *text, peek_outcome *outcome,
                              oriel_error *err) {
    if (reader->state == INPUT_DRY) reader->state = INPUT_FLOWING;
    drop_taken(reader);
    size = reader->is_too_long ? 0 : MIN(size, LINE_MAX_BYTES + 1);
    if (size) fill(reader, &reader->carry, size);
    *text = first_bytes(&reader->carry, size);
    if (text->size > LINE_MAX_BYTES || reader->is_too_long)
        *outcome = PEEK_STUCK;
    else if (is_flowing(reader) || text->size < reader->carry.size)
        *outcome = PEEK_MORE;
    else if (reader->state == INPUT_DRY && reader->failure == ORIEL_OK)
        *outcome = PEEK_NOT_YET;
    else
        *outcome = is_complete(reader) ? PEEK_ALL : PEEK_STUCK;
    return buffer_check(&reader->carry, err);
}

oriel_status line_reader_check(const line_reader *reader, oriel_error *err) {
    if (reader->failure != ORIEL_OK) *err = reader->error;
    return reader->failure;
}

/* This and the next give, as *used, how much of `held` they have dealt with. */
static read_outcome pass_long_line(line_reader *reader, size_t size, buffer *held, size_t *used) {
    do {
        fill(reader, held, size);
        slice text = buffer_slice(held);
        const char *newline = memchr(text.data, '\n', text.size);
        if (newline) {
            *used = (size_t)(newline + 1 - text.data);
            reader->is_too_long = false;
            return READ_TOO_LONG;
        }
        held->size = 0;
    } while (is_flowing(reader));
    return READ_NOT_YET;
}

/* Only the end of a line can be found without reading the record. */
static read_outcome give_up_record(line_reader *reader, size_t size, buffer *held, size_t *used) {
    if (!framing_is_json(reader->dialect.framing) && !memchr(held->data, '\n', held->size)) {
        reader->is_too_long = true;
        return pass_long_line(reader, size, held, used);
    }
    reader->failure =
        fail(&reader->error, ORIEL_BAD_DATA,
             "cannot read %s: a record is over the limit of 64 MiB, or is never closed",
             raw_input_name(reader->text.bytes.file));
    held->size = 0;
    return READ_NOT_YET;
}

static read_outcome find_records(line_reader *reader, size_t size, buffer *held, size_t *used) {
    if (reader->is_too_long) return pass_long_line(reader, size, held, used);
    for (size_t window = size; !held->exhausted; window = MIN(2 * window, LINE_MAX_BYTES + 1)) {
        fill(reader, held, window);
        slice text = first_bytes(held, window);
        bool is_all = text.size == held->size && !is_flowing(reader);
        *used = records_whole_size(&reader->dialect, text, is_all && is_complete(reader));
        if (*used) return READ_LINES;
        if (text.size > LINE_MAX_BYTES) return give_up_record(reader, size, held, used);
        if (is_all) break;
    }
    return READ_NOT_YET;
}

/* After a peek or a long record, the carry can hold many blocks. */
static bool take_from_carry(line_reader *reader, size_t size, buffer *block) {
    slice text = carried_text(reader);
    for (size_t window = size; window < text.size; window *= 2) {
        size_t used = records_whole_size(&reader->dialect, (slice){text.data, window}, false);
        if (used == 0) continue;
        buffer_append(block, (slice){text.data, used});
        reader->taken_bytes += used;
        return true;
    }
    return false;
}

static void swap_buffers(buffer *a, buffer *b) {
    buffer old = *a;
    *a = *b;
    *b = old;
}

static read_outcome take_block(line_reader *reader, size_t size, buffer *block) {
    buffer *carry = &reader->carry;
    block->size = 0;
    if (take_from_carry(reader, size, block)) return READ_LINES;
    drop_taken(reader);
    if (carry->size > size) {
        swap_buffers(block, carry);
    } else {
        buffer_reserve(block, size + PAYLOAD_PADDING);
        buffer_append(block, buffer_slice(carry));
        carry->size = 0;
    }
    size_t used = 0;
    read_outcome outcome = find_records(reader, size, block, &used);
    if (used == 0 && block->size > size) {
        swap_buffers(block, carry);
        return outcome;
    }
    buffer_append(carry, slice_skip(buffer_slice(block), used));
    block->size = outcome == READ_LINES ? used : 0;
    return outcome;
}

/* What there is to tell once the text has stopped and no whole record is left. */
static read_outcome conclude(line_reader *reader) {
    if (reader->state == INPUT_DRY) return READ_NOT_YET;
    if (reader->state == INPUT_ENDED) return READ_END;
    reader->dialect = (file_dialect){0};
    reader->carry_end = 0;
    forget_text(reader);
    return READ_ROTATED;
}

static void place_block(line_reader *reader, const buffer *block) {
    uint64_t end = reader->carry_end + reader->has_added_newline - carried_text(reader).size;
    reader->block_end = MIN(end, reader->carry_end);
    reader->block_start = MIN(end - block->size, reader->block_end);
    if (carried_text(reader).size == 0) reader->has_added_newline = false;
}

oriel_status line_reader_next(line_reader *reader, size_t size, buffer *block,
                              read_outcome *outcome, oriel_error *err) {
    if (reader->state == INPUT_DRY) reader->state = INPUT_FLOWING;
    *outcome = take_block(reader, MAX(MIN(size, LINE_MAX_BYTES), 1), block);
    TRY(buffer_check(&reader->carry, err));
    TRY(buffer_check(block, err));
    if (*outcome != READ_NOT_YET) {
        reader->is_past_mark = true;
    } else {
        TRY(line_reader_check(reader, err));
        *outcome = conclude(reader);
    }
    place_block(reader, block);

    char *padding = buffer_reserve(block, PAYLOAD_PADDING);
    if (padding) memset(padding, 0, PAYLOAD_PADDING);
    return buffer_check(block, err);
}

void line_reader_wait(line_reader *reader, int timeout_ms) {
    if (reader->state == INPUT_DRY) raw_input_wait(reader->text.bytes.file, timeout_ms);
}

line_reader_info line_reader_describe(const line_reader *reader) {
    line_reader_info info = raw_input_describe(reader->text.bytes.file);
    info.block_start = reader->block_start;
    info.block_end = reader->block_end;
    info.has_left_line = reader->state == INPUT_ENDED && reader->leaves_last_line &&
                         (carried_text(reader).size || reader->is_too_long);
    return info;
}

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

slice path_without_compression(const char *path) {
    const compression *kind = compression_of_path(path);
    return (slice){path, strlen(path) - (kind ? strlen(kind->suffix) : 0)};
}
