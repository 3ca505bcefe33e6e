/* gzip.c - Gzip files, by zlib. */
#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>

#include "io/compression.h"

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16, /* Adding 16 asks for a gzip header and trailer. */
    DEFAULT_MEMORY_LEVEL = 8,
    STEP_MAX_BYTES = 1 << 30, /* zlib counts in unsigned int. */
    PACK_ROOM_BYTES = 64 << 10,
};

static void *unpacker_new(void) {
    z_stream *z = calloc(1, sizeof *z);
    if (z && inflateInit2(z, GZIP_WINDOW_BITS) == Z_OK) return z;
    free(z);
    return NULL;
}

static void unpacker_free(void *unpacker) {
    inflateEnd(unpacker);
    free(unpacker);
}

static void offer(z_stream *z, slice in, char *out, size_t room) {
    z->next_in = (const Bytef *)in.data;
    z->avail_in = (uInt)MIN(in.size, STEP_MAX_BYTES);
    z->next_out = (Bytef *)out;
    z->avail_out = (uInt)MIN(room, STEP_MAX_BYTES);
}

static slice left_of(const z_stream *z, slice in) {
    return slice_between((const char *)z->next_in, in.data + in.size);
}

static oriel_status unpack(void *unpacker, unpack_step *step, oriel_error *err) {
    z_stream *z = unpacker;
    if (step->is_complete) {
        /* Like gzip itself, allow zero bytes of padding after a member. */
        while (step->in.size && step->in.data[0] == '\0') step->in = slice_skip(step->in, 1);
        if (step->in.size == 0) return ORIEL_OK;
        inflateReset(z);
    }
    offer(z, step->in, step->out, step->room);
    int result = inflate(z, Z_NO_FLUSH);
    step->in = left_of(z, step->in);
    step->room -= (size_t)((char *)z->next_out - step->out);
    step->out = (char *)z->next_out;
    step->is_complete = result == Z_STREAM_END;
    if (result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR) return ORIEL_OK;
    if (result == Z_MEM_ERROR) return fail_nomem(err);
    return fail(err, ORIEL_BAD_DATA, "%s", z->msg ? z->msg : zError(result));
}

static void *packer_new(void) {
    z_stream *z = calloc(1, sizeof *z);
    if (z && deflateInit2(z, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                          DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK)
        return z;
    free(z);
    return NULL;
}

static void packer_free(void *packer) {
    deflateEnd(packer);
    free(packer);
}

static oriel_status pack(void *packer, slice in, pack_mode mode, buffer *out, oriel_error *err) {
    static const int flushes[] = {
        [PACK_MORE] = Z_NO_FLUSH, [PACK_FLUSH] = Z_SYNC_FLUSH, [PACK_FINISH] = Z_FINISH};
    z_stream *z = packer;
    do {
        char *room = buffer_reserve(out, PACK_ROOM_BYTES);
        if (!room) return fail_nomem(err);
        offer(z, in, room, PACK_ROOM_BYTES);
        int result = deflate(z, z->avail_in == in.size ? flushes[mode] : Z_NO_FLUSH);
        if (result == Z_STREAM_ERROR) return fail(err, ORIEL_FAILED, "%s", zError(result));
        in = left_of(z, in);
        out->size += PACK_ROOM_BYTES - z->avail_out;
    } while (in.size || z->avail_out == 0);
    if (mode == PACK_FINISH) deflateReset(z);
    return ORIEL_OK;
}

const compression gzip_compression = {
    .name = "gzip",
    .suffix = ".gz",
    .magics = {"\x1F\x8B"},
    .unpacker_new = unpacker_new,
    .unpacker_free = unpacker_free,
    .unpack = unpack,
    .packer_new = packer_new,
    .packer_free = packer_free,
    .pack = pack,
};
