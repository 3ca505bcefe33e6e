/* line_split.c - Cuts a block of text at its newlines. */
#include "base/scan.h"
#include "format/line_decoder.h"

enum { CHUNK_BYTES = 64, TYPICAL_LINE_BYTES = 64 };

/* Each kernel appends a slice to `lines` for every newline, and sets only its `data`: to the
 * newline itself. */

static void find_newlines_portable(slice text, buffer *lines) {
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        slice line = {.data = at};
        buffer_append(lines, (slice){(const char *)&line, sizeof line});
    }
}

#if HAVE_AVX2
TARGET_AVX2 static inline uint64_t mark_newlines_avx2(const char *chunk) {
    __m256i newline = _mm256_set1_epi8('\n');
    uint64_t low = vector_marks(_mm256_cmpeq_epi8(vector_load(chunk), newline));
    uint64_t high = vector_marks(_mm256_cmpeq_epi8(vector_load(chunk + sizeof newline), newline));
    return low | high << sizeof newline;
}

/* Whether a chunk has no newline, one or two cannot be predicted. So two are always written, and
 * only the real ones are counted. */
TARGET_AVX2 static inline slice *list_marks_avx2(const char *chunk, uint64_t marks, slice *lines) {
    slice *end = lines + _mm_popcnt_u64(marks);
    do {
        lines[0].data = chunk + _tzcnt_u64(marks);
        marks = _blsr_u64(marks);
        lines[1].data = chunk + _tzcnt_u64(marks);
        marks = _blsr_u64(marks);
        lines += 2;
    } while (UNLIKELY(marks));
    return end;
}

TARGET_AVX2 static void find_newlines_avx2(slice text, buffer *lines) {
    enum { STRETCH_BYTES = 16 * CHUNK_BYTES }; /* Room is reserved for this much at a time. */
    for (; text.size >= STRETCH_BYTES; text = slice_skip(text, STRETCH_BYTES)) {
        slice *next = (void *)buffer_reserve(lines, (STRETCH_BYTES + 2) * sizeof(slice));
        if (!next) return;
        for (const char *chunk = text.data; chunk < text.data + STRETCH_BYTES; chunk += CHUNK_BYTES)
            next = list_marks_avx2(chunk, mark_newlines_avx2(chunk), next);
        lines->size = (size_t)((char *)next - lines->data);
    }
    find_newlines_portable(text, lines);
}
#endif

oriel_status lines_split(slice text, cpu_features cpu, arena *a, slice **lines, size_t *count,
                         oriel_error *err) {
    buffer found = buffer_in(a);
    buffer_reserve(&found, text.size / TYPICAL_LINE_BYTES * sizeof(slice));
    SCAN_KERNEL(cpu, find_newlines)(text, &found);
    TRY(buffer_check(&found, err));
    *lines = (void *)found.data;
    *count = found.size / sizeof(slice);
    const char *start = text.data;
    for (slice *line = *lines, *end = line + *count; line < end; line++) {
        *line = slice_between(start, line->data);
        start += line->size + 1;
    }
    return ORIEL_OK;
}

bool line_is_empty_row(slice line, char delimiter) {
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (c != ' ' && c != '\t' && c != '\r' && c != delimiter) return false;
    }
    return true;
}

bool line_is_blank(slice line) {
    return line_is_empty_row(line, ' ');
}
