/* compression.h - The kinds of compressed file: one source file and one table row each. */
#pragma once

#include "base/buffer.h"

enum { MAGIC_MAX_BYTES = 4 };

/* One step of decompression. The step moves `in`, `out` and `room` past what it used, and does so
 * even if it then fails. */
typedef struct unpack_step {
    slice in;
    char *out;
    size_t room;
    bool is_complete; /* The input so far is a whole archive. Carried from step to step. */
} unpack_step;

typedef enum pack_mode {
    PACK_MORE,
    PACK_FLUSH,  /* Everything so far can be read back. */
    PACK_FINISH, /* Ends an archive. The packer can then begin another. */
} pack_mode;

/* Each _new returns NULL when out of memory. */
typedef struct compression {
    const char *name, *suffix;
    const char *magics[2]; /* What a file can start with. */

    void *(*unpacker_new)(void);
    void (*unpacker_free)(void *unpacker);
    /* Damage is ORIEL_BAD_DATA. Archives that follow one another read as one. */
    oriel_status (*unpack)(void *unpacker, unpack_step *step, oriel_error *err);

    void *(*packer_new)(void);
    void (*packer_free)(void *packer);
    oriel_status (*pack)(void *packer, slice in, pack_mode mode, buffer *out, oriel_error *err);
} compression;

extern const compression gzip_compression, zstd_compression;

/* The kind that a path's suffix names, or NULL. */
const compression *compression_of_path(const char *path);

/* Sets *out to the kind of a file that starts with `start`, or to NULL if it is plain. Returns
 * false if only more bytes can tell. */
bool compression_recognise(slice start, const compression **out);
