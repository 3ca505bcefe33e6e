/* csv_quoting.h - What DELIMITED payloads and CSV files have in common: RFC 4180's quotes. */
#pragma once

#include "base/buffer.h"

/* Whether the text holds the delimiter, a quote or a line break. */
static inline bool csv_has_special(slice text, char delimiter) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == delimiter || c == '"' || c == '\n' || c == '\r') return true;
    }
    return false;
}

/* Puts quotes around what `out` holds from `start` on, and doubles the quotes within. */
void csv_quote_from(buffer *out, size_t start);
