/* csv_quoting.c - Quoting a field where it lies, from its end backwards. */
#include "format/csv_quoting.h"

void csv_quote_from(buffer *out, size_t start) {
    size_t growth = 2;
    for (size_t i = start; i < out->size; i++) growth += out->data[i] == '"';
    if (!buffer_reserve(out, growth)) return;

    size_t from = out->size;
    out->size += growth;
    char *to = out->data + out->size;
    *--to = '"';
    while (from > start) {
        char c = out->data[--from];
        *--to = c;
        if (c == '"') *--to = c;
    }
    *--to = '"';
}
