/* compression.c - Tells compressed files by their names and by their first bytes. */
#include "io/compression.h"

#include "base/text.h"

static const compression *const kinds[] = {&gzip_compression, &zstd_compression};

const compression *compression_of_path(const char *path) {
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < LENGTH(kinds); i++)
        if (text_is(slice_of(suffix), kinds[i]->suffix)) return kinds[i];
    return NULL;
}

bool compression_recognise(slice start, const compression **out) {
    bool is_certain = true;
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        for (size_t j = 0; j < LENGTH(kinds[i]->magics) && kinds[i]->magics[j]; j++) {
            const char *magic = kinds[i]->magics[j];
            if (slice_starts_with(start, magic)) {
                *out = kinds[i];
                return true;
            }
            if (start.size < strlen(magic) && slice_equal(start, (slice){magic, start.size}))
                is_certain = false;
        }
    }
    *out = NULL;
    return is_certain;
}
