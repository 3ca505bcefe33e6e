/* terminal.c - Colour, and text from outside made safe to show. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/glyphs.h"
#include "base/utf8.h"
#include "cli/cli.h"

size_t terminal_width(int fd) {
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool is_smart_terminal(int fd) {
    const char *kind = getenv("TERM");
    return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

bool wants_colour(int fd) {
    const char *objection = getenv("NO_COLOR");
    return is_smart_terminal(fd) && !(objection && *objection);
}

void append_styled(buffer *out, bool colour, text_style style, const char *text) {
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",     [STYLE_DIM] = "2",       [STYLE_RED] = "1;31",
        [STYLE_GREEN] = "1;32", [STYLE_YELLOW] = "1;33", [STYLE_BLUE] = "1;34",
    };
    if (colour && style != STYLE_PLAIN)
        buffer_printf(out, "\033[%sm%s\033[0m", codes[style], text);
    else
        buffer_append_text(out, text);
}

static void append_byte_escape(buffer *out, char byte) {
    switch (byte) {
    case '\n': buffer_append_text(out, "\\n"); break;
    case '\r': buffer_append_text(out, "\\r"); break;
    case '\t': buffer_append_text(out, "\\t"); break;
    default: buffer_printf(out, "\\x%02x", (unsigned char)byte);
    }
}

size_t append_printable(buffer *out, slice text) {
    size_t start = out->size;
    while (text.size) {
        uint32_t c;
        size_t size = utf8_decode(text, &c);
        if (size && !steers_terminal(c))
            buffer_append(out, (slice){text.data, size});
        else if (size > 1)
            buffer_printf(out, "\\u%04x", c);
        else
            append_byte_escape(out, text.data[0]);
        text = slice_skip(text, MAX(size, 1));
    }
    return columns_of(slice_skip(buffer_slice(out), start));
}

void print_and_release(buffer *text) {
    fputs(buffer_text(text), stderr);
    if (text->exhausted) fputs("... (out of memory)\n", stderr);
    buffer_release(text);
}
