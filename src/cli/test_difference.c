/* test_difference.c - Printing the two sides of a failed comparison. */
#include "cli/test_difference.h"

#include <unistd.h>

#include "cli/cli.h"

static void append_side(buffer *out, text_style style, const char *label, const buffer *side) {
    append_styled(out, wants_colour(STDERR_FILENO), style, label);
    append_printable(out, buffer_slice(side));
    buffer_append_char(out, '\n');
}

void difference_print(const difference *d) {
    if (d->expected.size == 0 && d->actual.size == 0) return;
    buffer out = {0};
    append_side(&out, STYLE_GREEN, "  expected: ", &d->expected);
    append_side(&out, STYLE_RED, "  actual:   ", &d->actual);
    print_and_release(&out);
}

void difference_release(difference *d) {
    buffer_release(&d->expected);
    buffer_release(&d->actual);
}
