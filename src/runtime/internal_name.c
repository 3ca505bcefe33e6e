/* internal_name.c - What a topic's name cannot hold is left out, and a hash then keeps the names
 * apart. */
#include "runtime/internal_name.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/text.h"
#include "plan/settings.h"

enum { LONGEST_NAME = 120 };

void append_internal_name(buffer *out, const settings *s, slice name) {
    buffer_printf(out, "_oriel-%s-", settings_text(s, SETTING_SERVICE_ID));
    size_t before = out->size;
    for (size_t i = 0; i < MIN(name.size, (size_t)LONGEST_NAME); i++) {
        char c = name.data[i];
        if (is_letter(c) || is_digit(c) || c == '_' || c == '-') buffer_append_char(out, c);
    }
    if (out->size - before < name.size) buffer_printf(out, "-%016" PRIx64, hash_bytes(name, 0));
}
