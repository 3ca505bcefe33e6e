/* record_list.h - The records of a block of a file, made ready for a line_decoder.
 *
 * Nearly every record of CSV is one line, and nearly every record is UTF-8. So a block is first
 * decoded as if all were, and only the records that fail are looked at for more. A clean file pays
 * nothing for the others. */
#pragma once

#include "base/cpu.h"
#include "base/json.h"
#include "format/file_framing.h"

typedef struct record_list {
    size_t count;
    const slice *sources; /* As they lie in the block. */
    slice *payloads;      /* Padded. */
    /* How many newlines come before each, and at [count] how many there are. NULL if each record is
     * a line. */
    const uint32_t *lines_before;
    bool *is_recoded; /* For each, or NULL if none is. */
} record_list;

/* `index` may be the count. */
static inline size_t record_list_lines_before(const record_list *list, size_t index) {
    return list->lines_before ? list->lines_before[index] : index;
}

/* `text` is whole records, and is padded. The list lives in `a`. */
oriel_status record_list_make(const file_dialect *dialect, slice text, cpu_features cpu, arena *a,
                              record_list *out, oriel_error *err);

/* Looks at the records that have a problem. Joins the lines of a quoted field or else, if it
 * `may_recode`, reads records as Windows-1252. A list that *is_changed must be decoded again. */
oriel_status record_list_mend(record_list *list, const file_dialect *dialect, slice text,
                              const char *const *problems, bool may_recode, arena *a,
                              bool *is_changed, oriel_error *err);

/* A padded copy of a record from the top of a file, in UTF-8 if it may be and can be recoded. */
oriel_status record_copy(slice source, bool may_recode, arena *a, slice *out, oriel_error *err);
/* Parses such a copy. Leaves *out NULL if the record is not JSON. */
oriel_status record_parse_json(slice source, bool may_recode, arena *a, const json **out,
                               oriel_error *err);
