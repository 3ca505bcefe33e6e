/* macros.h - Small helpers and compiler attributes that every layer uses. */
#pragma once

#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#ifndef MIN /* <sys/param.h>, which libuv includes, has the same two. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define ROUND_UP(size, unit) (((size) + (unit)-1) / (unit) * (unit))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define FLATTEN __attribute__((flatten)) /* Inlines all that the function calls. */
#define NEVER_INLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* For `extern` data that a hot loop reads. Without it, position-independent code must allow for the
 * data being in another library, and first loads its address. */
#define HIDDEN __attribute__((visibility("hidden")))
