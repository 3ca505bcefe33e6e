/* cpu.h - What the processor can do. A kernel is chosen once, when its user is opened. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct cpu_features {
    bool has_vectors; /* AVX2 with BMI1 and BMI2, or NEON. */
} cpu_features;

#define CPU_BASELINE ((cpu_features){0})
#define CPU_VECTORS ((cpu_features){.has_vectors = true})

enum { CACHE_LINE_BYTES = 64 };

/* Starts to load some cache lines. Accepts NULL. */
static inline void prefetch_span(const void *start, size_t line_count) {
    for (size_t i = 0; start && i < line_count; i++)
        __builtin_prefetch((const char *)start + i * CACHE_LINE_BYTES);
    __asm__(
        ""); /* Or GCC finds that a function which only prefetches has no effect, and drops it. */
}

#if defined(__x86_64__)
#define HAVE_VECTORS 1
#define TARGET_VECTORS __attribute__((target("avx2,bmi,bmi2")))

static inline cpu_features cpu_detect(void) {
    bool has_bmi = __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    return (cpu_features){.has_vectors = has_bmi && __builtin_cpu_supports("avx2")};
}
#elif defined(__AARCH64EL__)
#define HAVE_VECTORS 1
#define TARGET_VECTORS

static inline cpu_features cpu_detect(void) {
    return CPU_VECTORS; /* NEON is part of arm64. */
}
#else
#define HAVE_VECTORS 0

static inline cpu_features cpu_detect(void) {
    return CPU_BASELINE;
}
#endif
