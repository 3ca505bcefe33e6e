/* line_split.c - Cuts a block of text at its newlines. */
#include "base/scan.h"
#include "format/line_decoder.h"

enum { TYPICAL_LINE_BYTES = 64 };

/* Each kernel appends a slice to `lines` for every newline, and sets only its `data`: to the
 * newline itself. */

static void find_newlines_portable(slice text, buffer *lines) {
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        slice line = {.data = at};
        buffer_append(lines, (slice){(const char *)&line, sizeof line});
    }
}

#if HAVE_VECTORS
/* Whether a chunk has no newline, one or two cannot be predicted. So two are always written, and
 * only the real ones are counted. */
TARGET_VECTORS static inline slice *list_marks(const char *chunk, uint64_t marks, slice *lines) {
    slice *end = lines + __builtin_popcountll(marks);
    do {
        lines[0].data = chunk + scan_first_mark(marks);
        marks &= marks - 1;
        lines[1].data = chunk + scan_first_mark(marks);
        marks &= marks - 1;
        lines += 2;
    } while (UNLIKELY(marks));
    return end;
}

TARGET_VECTORS static void find_newlines_vector(slice text, buffer *lines) {
    enum { STRETCH_BYTES = 16 * SCAN_CHUNK_BYTES }; /* Room is reserved for this much at a time. */
    for (; text.size >= STRETCH_BYTES; text = slice_skip(text, STRETCH_BYTES)) {
        slice *next = (void *)buffer_reserve(lines, (STRETCH_BYTES + 2) * sizeof(slice));
        if (!next) return;
        for (const char *chunk = text.data; chunk < text.data + STRETCH_BYTES;
             chunk += SCAN_CHUNK_BYTES)
            next = list_marks(chunk, scan_mark_newlines(chunk), next);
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
