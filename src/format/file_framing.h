/* file_framing.h - Cuts a file's text into records.
 *
 * Where a record ends depends only on the text from its start. So any run of whole records can be
 * cut on its own, on any thread, and the records never depend on the size of a block. */
#pragma once

#include "base/buffer.h"
#include "format/file_dialect.h"

static inline bool framing_is_json(file_framing f) {
    return f == FRAME_JSON_VALUES || f == FRAME_JSON_ARRAY;
}

/* In both of these, `is_last` says that no more text follows. */

/* How much of the start of `text` is whole records. */
size_t records_whole_size(const file_dialect *dialect, slice text, bool is_last);

/* Takes the next record, if it is whole. A line stops before its newline, and may be blank. What
 * stands between JSON values is passed over in any case. */
bool record_take(const file_dialect *dialect, slice *rest, bool is_last, slice *record);
