/* memory_limit.c - Sizes are in powers of two, however their unit is spelled. */
#include "runtime/memory_limit.h"

#include "base/number.h"
#include "base/text.h"

enum { MIN_MEMORY_LIMIT = 1 << 20 };

/* What follows the number in 512, 64k, 256M, 256MB or 2GiB. Returns 0 for anything else. */
static size_t size_of_unit(slice unit) {
    static const char *const spellings[][3] = {
        {"", "B", "bytes"}, {"K", "KB", "KiB"}, {"M", "MB", "MiB"}, {"G", "GB", "GiB"}};
    for (size_t power = 0; power < LENGTH(spellings); power++)
        for (size_t i = 0; i < LENGTH(spellings[power]); i++)
            if (text_is(unit, spellings[power][i])) return (size_t)1 << (10 * power);
    return 0;
}

oriel_status parse_memory_limit(const char *name, const char *text, size_t *out, oriel_error *err) {
    slice digits = {text, strspn(text, "0123456789")};
    size_t unit = size_of_unit(slice_of(text + digits.size));
    int64_t count;
    if (!parse_int64(digits, &count) || unit == 0 || (uint64_t)count > SIZE_MAX / 2 / unit)
        return fail(err, ORIEL_MISUSE, "%s takes a size such as 256M or 2G, not %s", name, text);
    *out = (size_t)count * unit;
    if (*out >= MIN_MEMORY_LIMIT) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s must be at least 1M, which %s is not", name, text);
}
