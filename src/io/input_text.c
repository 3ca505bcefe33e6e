/* input_text.c - Past its first few bytes, a plain file is read straight into the caller's buffer.
 */
#include "io/input_text.h"

enum { STORED_BLOCK_BYTES = 128 << 10 };

void input_text_release(input_text *text) {
    if (text->compression && text->unpacker) text->compression->unpacker_free(text->unpacker);
    buffer_release(&text->stored);
    *text = (input_text){.file = text->file};
}

static slice unused_bytes(const input_text *text) {
    return slice_skip(buffer_slice(&text->stored), text->used_bytes);
}

/* Reads until the kind of file is known. If the file stops first, its bytes are plain text. */
static oriel_status recognise(input_text *text, buffer *out, input_state *state, oriel_error *err) {
    while (!compression_recognise(unused_bytes(text), &text->compression)) {
        TRY(raw_input_read(text->file, MAGIC_MAX_BYTES, &text->stored, state, err));
        if (*state == INPUT_DRY) return ORIEL_OK;
        if (*state != INPUT_FLOWING) break;
    }
    text->is_recognised = true;
    if (!text->compression) {
        buffer_append(out, unused_bytes(text));
        return buffer_check(out, err);
    }
    text->unpacker = text->compression->unpacker_new();
    return text->unpacker ? ORIEL_OK : fail_nomem(err);
}

static oriel_status unpack(input_text *text, size_t size, buffer *out, oriel_error *err) {
    unpack_step step = {unused_bytes(text), buffer_reserve(out, size), size, text->is_complete};
    if (!step.out) return fail_nomem(err);
    oriel_status status = text->compression->unpack(text->unpacker, &step, err);
    out->size += size - step.room;
    text->unpacked_bytes += size - step.room;
    text->used_bytes = text->stored.size - step.in.size;
    text->is_complete = step.is_complete;
    if (status == ORIEL_BAD_DATA)
        error_prefix(err, "cannot read %s: its %s data is damaged", raw_input_name(text->file),
                     text->compression->name);
    return status;
}

static oriel_status read_compressed(input_text *text, size_t size, buffer *out, input_state *state,
                                    oriel_error *err) {
    size_t start = out->size;
    TRY(unpack(text, size, out, err));
    if (out->size > start || unused_bytes(text).size) return ORIEL_OK;
    text->stored.size = text->used_bytes = 0;
    TRY(raw_input_read(text->file, STORED_BLOCK_BYTES, &text->stored, state, err));
    if (*state == INPUT_ENDED && !text->is_complete)
        return fail(err, ORIEL_BAD_DATA, "cannot read %s: its %s data is cut short",
                    raw_input_name(text->file), text->compression->name);
    return ORIEL_OK;
}

oriel_status input_text_read(input_text *text, size_t size, buffer *out, input_state *state,
                             oriel_error *err) {
    *state = INPUT_FLOWING;
    if (!text->is_recognised)
        TRY(recognise(text, out, state, err));
    else if (text->compression)
        TRY(read_compressed(text, size, out, state, err));
    else
        TRY(raw_input_read(text->file, size, out, state, err));
    if (*state == INPUT_ROTATED) input_text_release(text);
    return ORIEL_OK;
}

static oriel_status seek(input_text *text, uint64_t offset, buffer *passed, oriel_error *err) {
    input_state state = INPUT_FLOWING;
    if (!text->compression || offset < text->unpacked_bytes) {
        input_text_release(text);
        TRY(raw_input_seek(text->file, 0, err));
        TRY(recognise(text, passed, &state, err));
        text->is_recognised = true;
    }
    if (!text->compression) return raw_input_seek(text->file, offset, err);
    while (text->unpacked_bytes < offset && state == INPUT_FLOWING) {
        size_t size = MIN(offset - text->unpacked_bytes, STORED_BLOCK_BYTES);
        passed->size = 0;
        TRY(read_compressed(text, size, passed, &state, err));
    }
    return ORIEL_OK;
}

oriel_status input_text_seek(input_text *text, uint64_t offset, oriel_error *err) {
    buffer passed = {0};
    oriel_status status = seek(text, offset, &passed, err);
    buffer_release(&passed);
    return status;
}
