/* glyphs.h - Text as a terminal shows it: how wide it is, and what in it would steer the terminal.
 */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* The control characters, the line and paragraph separators, and those that reorder text. */
static inline bool steers_terminal(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x061C || c == 0x200E || c == 0x200F ||
           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

/* Takes from text that is not empty one character, with all that is drawn as part of it: accents,
 * the rest of a Hangul syllable or of an emoji. Returns how many columns that fills. */
size_t take_glyph(slice *rest);
size_t columns_of(slice text);

/* In what `out` holds from `start` on, writes each character that steers a terminal as JSON would:
 * \u001b. Line feeds and tabs stay. */
void escape_controls_from(buffer *out, size_t start);
