/* zstd.c - Zstandard files, by libzstd. */
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "io/compression.h"

/* A call to libzstd that fails does not say what it wrote first. So that no good line is lost with
 * a bad one, each call gets one block at most, and none while the last is still coming out. */
typedef struct zstd_unpacker {
    ZSTD_DCtx *context;
    size_t wanted_bytes;
} zstd_unpacker;

static void *unpacker_new(void) {
    zstd_unpacker *u = calloc(1, sizeof *u);
    if (!u) return NULL;
    u->context = ZSTD_createDCtx();
    if (u->context) return u;
    free(u);
    return NULL;
}

static void unpacker_free(void *unpacker) {
    zstd_unpacker *u = unpacker;
    ZSTD_freeDCtx(u->context);
    free(u);
}

static oriel_status fail_zstd(size_t result, oriel_status status, oriel_error *err) {
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) return fail_nomem(err);
    return fail(err, status, "%s", ZSTD_getErrorName(result));
}

static oriel_status unpack(void *unpacker, unpack_step *step, oriel_error *err) {
    zstd_unpacker *u = unpacker;
    ZSTD_inBuffer in = {step->in.data, MIN(step->in.size, u->wanted_bytes), 0};
    ZSTD_outBuffer out = {step->out, step->room, 0};
    if (step->is_complete && step->in.size == 0) return ORIEL_OK;
    size_t result = ZSTD_decompressStream(u->context, &out, &in);
    if (ZSTD_isError(result)) return fail_zstd(result, ORIEL_BAD_DATA, err);
    u->wanted_bytes = out.pos == out.size ? 0 : result;
    step->in = slice_skip(step->in, in.pos);
    step->out += out.pos;
    step->room -= out.pos;
    step->is_complete = result == 0;
    return ORIEL_OK;
}

static void *packer_new(void) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (context) ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    return context;
}

static void packer_free(void *packer) {
    ZSTD_freeCCtx(packer);
}

static oriel_status pack(void *packer, slice bytes, pack_mode mode, buffer *out, oriel_error *err) {
    static const ZSTD_EndDirective directives[] = {
        [PACK_MORE] = ZSTD_e_continue, [PACK_FLUSH] = ZSTD_e_flush, [PACK_FINISH] = ZSTD_e_end};
    ZSTD_inBuffer in = {bytes.data, bytes.size, 0};
    for (;;) {
        ZSTD_outBuffer room = {buffer_reserve(out, ZSTD_CStreamOutSize()), ZSTD_CStreamOutSize(),
                               0};
        if (!room.dst) return fail_nomem(err);
        size_t held_back = ZSTD_compressStream2(packer, &room, &in, directives[mode]);
        if (ZSTD_isError(held_back)) return fail_zstd(held_back, ORIEL_FAILED, err);
        out->size += room.pos;
        if (in.pos == in.size && (mode == PACK_MORE || held_back == 0)) return ORIEL_OK;
    }
}

const compression zstd_compression = {
    .name = "Zstandard",
    .suffix = ".zst",
    .magics = {"\x28\xB5\x2F\xFD", "\x50\x2A\x4D\x18"}, /* pzstd starts with a skippable frame. */
    .unpacker_new = unpacker_new,
    .unpacker_free = unpacker_free,
    .unpack = unpack,
    .packer_new = packer_new,
    .packer_free = packer_free,
    .pack = pack,
};
