/* input_text.c - Past its first line, a file of UTF-8 is read straight into the caller's buffer. */
#include "io/input_text.h"

enum { PIECE_BYTES = 16 << 10 };

void input_text_release(input_text *text) {
    input_bytes_release(&text->bytes);
    text_decoder_release(&text->decoder);
    buffer_release(&text->decoded);
    *text = (input_text){.bytes = text->bytes, .encoding = text->encoding};
}

static bool has_nothing_held(const input_text *text) {
    return text->given_bytes == text->decoded.size && text->failure == ORIEL_OK;
}

static void decode_piece(input_text *text) {
    text_decoder *d = &text->decoder;
    text->decoded.size = text->given_bytes = 0;
    text->failure =
        input_bytes_read(&text->bytes, PIECE_BYTES, &d->bytes, &text->state, &text->error);
    bool is_last = text->state == INPUT_ENDED || text->state == INPUT_ROTATED;
    oriel_error error;
    oriel_status status = text_decode(d, text->encoding, is_last, &text->decoded, &error);
    if (status == ORIEL_OK || text->failure != ORIEL_OK) return;
    text->failure = status;
    text->error = error;
    if (status == ORIEL_BAD_DATA)
        error_prefix(&text->error, "cannot read %s", raw_input_name(text->bytes.file));
}

static oriel_status read_decoded(input_text *text, size_t size, buffer *out, input_state *state,
                                 oriel_error *err) {
    if (has_nothing_held(text)) decode_piece(text);
    slice held = slice_skip(buffer_slice(&text->decoded), text->given_bytes);
    buffer_append(out, (slice){held.data, MIN(held.size, size)});
    text->given_bytes += MIN(held.size, size);
    *state = held.size > size ? INPUT_FLOWING : text->state;
    if (held.size > size || text->failure == ORIEL_OK) return buffer_check(out, err);
    *err = text->error;
    return text->failure;
}

oriel_status input_text_read(input_text *text, size_t size, buffer *out, input_state *state,
                             oriel_error *err) {
    size_t start = out->size;
    bool is_direct = text_decoder_is_needless(&text->decoder) && has_nothing_held(text);
    oriel_status status = is_direct ? input_bytes_read(&text->bytes, size, out, state, err)
                                    : read_decoded(text, size, out, state, err);
    text->offset += out->size - start;
    if (status == ORIEL_OK && *state == INPUT_ROTATED) input_text_release(text);
    return status;
}

static oriel_status seek(input_text *text, uint64_t offset, buffer *passed, oriel_error *err) {
    if (offset < text->offset || text->offset == 0) {
        input_text_release(text);
        TRY(input_bytes_seek(&text->bytes, 0, err));
    }
    for (input_state state = INPUT_FLOWING; text->offset < offset && state == INPUT_FLOWING;) {
        if (text_decoder_is_needless(&text->decoder) && has_nothing_held(text)) {
            text->offset = offset;
            return input_bytes_seek(&text->bytes, offset, err);
        }
        passed->size = 0;
        TRY(input_text_read(text, MIN(offset - text->offset, PIECE_BYTES), passed, &state, err));
    }
    return ORIEL_OK;
}

oriel_status input_text_seek(input_text *text, uint64_t offset, oriel_error *err) {
    buffer passed = {0};
    oriel_status status = seek(text, offset, &passed, err);
    buffer_release(&passed);
    return status;
}
