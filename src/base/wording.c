/* wording.c - Counts, lengths of time and lines in English, whatever the locale. */
#include "base/wording.h"

#include <inttypes.h>

#include "base/calendar.h"

enum { GROUP = 1000, LINE_WIDTH = 79 };

void append_grouped(buffer *out, uint64_t number) {
    uint64_t unit = 1;
    while (number / unit >= GROUP) unit *= GROUP;
    buffer_printf(out, "%" PRIu64, number / unit);
    for (unit /= GROUP; unit; unit /= GROUP)
        buffer_printf(out, ",%03" PRIu64, number / unit % GROUP);
}

void append_counted(buffer *out, uint64_t count, const char *noun) {
    append_grouped(out, count);
    buffer_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

void append_span(buffer *out, int64_t ms) {
    static const struct {
        int64_t ms;
        const char *name;
    } units[] = {{MS_PER_DAY, "day"},
                 {MS_PER_HOUR, "hour"},
                 {MS_PER_MINUTE, "minute"},
                 {MS_PER_SECOND, "second"},
                 {1, "millisecond"}};
    if (ms == 0) append_counted(out, 0, "second");
    for (size_t i = 0; i < LENGTH(units); i++) {
        if (ms < units[i].ms) continue;
        append_counted(out, (uint64_t)(ms / units[i].ms), units[i].name);
        ms %= units[i].ms;
        if (ms) buffer_append_char(out, ' ');
    }
}

void append_elapsed(buffer *out, int64_t ms) {
    if (ms < MS_PER_MINUTE)
        buffer_printf(out, "%.2f s", (double)ms / MS_PER_SECOND);
    else if (ms < MS_PER_HOUR)
        buffer_printf(out, "%" PRId64 " min %" PRId64 " s", ms / MS_PER_MINUTE,
                      ms % MS_PER_MINUTE / MS_PER_SECOND);
    else
        buffer_printf(out, "%" PRId64 " h %" PRId64 " min", ms / MS_PER_HOUR,
                      ms % MS_PER_HOUR / MS_PER_MINUTE);
}

/* As many words as fit in `room` bytes, but at least one. */
static size_t line_size(slice text, size_t room) {
    if (text.size <= room) return text.size;
    const char *space = memrchr(text.data, ' ', room + 1);
    if (!space) space = memchr(text.data, ' ', text.size);
    return space ? (size_t)(space - text.data) : text.size;
}

void append_wrapped(buffer *out, size_t indent, size_t hanging, slice text) {
    for (; text.size > 0; indent = hanging) {
        size_t size = line_size(text, LINE_WIDTH - indent);
        buffer_repeat(out, ' ', indent);
        buffer_append(out, (slice){text.data, size});
        buffer_append_char(out, '\n');
        text = slice_skip(text, MIN(size + 1, text.size));
    }
}
