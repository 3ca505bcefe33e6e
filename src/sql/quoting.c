/* quoting.c - A quote inside quotes is doubled, and nothing else is escaped. */
#include "sql/quoting.h"

#include "base/text.h"
#include "sql/keywords.h"

bool sql_name_needs_quotes(const char *name) {
    for (const char *c = name; *c; c++)
        if (!(*c >= 'A' && *c <= 'Z') && *c != '_' && !(c > name && is_digit(*c))) return true;
    return is_reserved_word(slice_of(name));
}

void sql_append_quoted(buffer *out, slice text, char quote) {
    buffer_append_char(out, quote);
    for (size_t i = 0; i < text.size; i++)
        buffer_repeat(out, text.data[i], text.data[i] == quote ? 2 : 1);
    buffer_append_char(out, quote);
}

void sql_append_name(buffer *out, const char *name) {
    if (sql_name_needs_quotes(name))
        sql_append_quoted(out, slice_of(name), '`');
    else
        buffer_append_text(out, name);
}
