/* input_bytes.c - Past its first bytes, a plain file is read straight into the caller's buffer. */
#include "io/input_bytes.h"

enum { STORED_BLOCK_BYTES = 128 << 10 };

void input_bytes_release(input_bytes *in) {
    if (in->compression && in->unpacker) in->compression->unpacker_free(in->unpacker);
    buffer_release(&in->stored);
    *in = (input_bytes){.file = in->file};
}

static slice unused_bytes(const input_bytes *in) {
    return slice_skip(buffer_slice(&in->stored), in->used_bytes);
}

/* Reads until the kind of file is known. If the file stops first, it is plain. */
static oriel_status recognise(input_bytes *in, buffer *out, input_state *state, oriel_error *err) {
    while (!compression_recognise(unused_bytes(in), &in->compression)) {
        TRY(raw_input_read(in->file, MAGIC_MAX_BYTES, &in->stored, state, err));
        if (*state == INPUT_DRY) return ORIEL_OK;
        if (*state != INPUT_FLOWING) break;
    }
    in->is_recognised = true;
    if (!in->compression) {
        buffer_append(out, unused_bytes(in));
        return buffer_check(out, err);
    }
    in->unpacker = in->compression->unpacker_new();
    return in->unpacker ? ORIEL_OK : fail_nomem(err);
}

static oriel_status unpack(input_bytes *in, size_t size, buffer *out, oriel_error *err) {
    unpack_step step = {unused_bytes(in), buffer_reserve(out, size), size, in->is_complete};
    if (!step.out) return fail_nomem(err);
    oriel_status status = in->compression->unpack(in->unpacker, &step, err);
    out->size += size - step.room;
    in->unpacked_bytes += size - step.room;
    in->used_bytes = in->stored.size - step.in.size;
    in->is_complete = step.is_complete;
    if (status == ORIEL_BAD_DATA)
        error_prefix(err, "cannot read %s: its %s data is damaged", raw_input_name(in->file),
                     in->compression->name);
    return status;
}

static oriel_status read_compressed(input_bytes *in, size_t size, buffer *out, input_state *state,
                                    oriel_error *err) {
    size_t start = out->size;
    TRY(unpack(in, size, out, err));
    if (out->size > start || unused_bytes(in).size) return ORIEL_OK;
    in->stored.size = in->used_bytes = 0;
    TRY(raw_input_read(in->file, STORED_BLOCK_BYTES, &in->stored, state, err));
    if (*state == INPUT_ENDED && !in->is_complete)
        return fail(err, ORIEL_BAD_DATA, "cannot read %s: its %s data is cut short",
                    raw_input_name(in->file), in->compression->name);
    return ORIEL_OK;
}

oriel_status input_bytes_read(input_bytes *in, size_t size, buffer *out, input_state *state,
                              oriel_error *err) {
    *state = INPUT_FLOWING;
    if (!in->is_recognised)
        TRY(recognise(in, out, state, err));
    else if (in->compression)
        TRY(read_compressed(in, size, out, state, err));
    else
        TRY(raw_input_read(in->file, size, out, state, err));
    if (*state == INPUT_ROTATED) input_bytes_release(in);
    return ORIEL_OK;
}

static oriel_status seek(input_bytes *in, uint64_t offset, buffer *passed, oriel_error *err) {
    input_state state = INPUT_FLOWING;
    if (!in->compression || offset < in->unpacked_bytes) {
        input_bytes_release(in);
        TRY(raw_input_seek(in->file, 0, err));
        TRY(recognise(in, passed, &state, err));
        in->is_recognised = true;
    }
    if (!in->compression) return raw_input_seek(in->file, offset, err);
    while (in->unpacked_bytes < offset && state == INPUT_FLOWING) {
        size_t size = MIN(offset - in->unpacked_bytes, STORED_BLOCK_BYTES);
        passed->size = 0;
        TRY(read_compressed(in, size, passed, &state, err));
    }
    return ORIEL_OK;
}

oriel_status input_bytes_seek(input_bytes *in, uint64_t offset, oriel_error *err) {
    buffer passed = {0};
    oriel_status status = seek(in, offset, &passed, err);
    buffer_release(&passed);
    return status;
}
