/* row_template.c - Preparing a template. */
#include "format/row_template.h"

oriel_status row_template_add(row_template *t, arena *a, slice prefix, size_t column,
                              const sql_type *type, oriel_error *err) {
    size_t padded_size = ROUND_UP(prefix.size + 1, PREFIX_CHUNK_BYTES);
    char *padded;
    TRY(ALLOCATE(a, padded, padded_size, err));
    write_text(padded, prefix);
    t->room += padded_size + SHORT_VALUE_BYTES;
    template_slot slot = {.prefix = {padded, prefix.size}, .column = column, .type = type};
    return APPEND(a, t->slots, t->slot_count, slot, err);
}
