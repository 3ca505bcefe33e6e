/* access_log.h - Cuts a line of nginx's or Apache's access log into its parts.
 *
 *     client ident user [time] "request" status bytes "referer" "agent" extra
 *
 * The common format ends after the bytes. */
#pragma once

#include "base/arena.h"

typedef enum access_part {
    ACCESS_CLIENT,
    ACCESS_IDENT,
    ACCESS_USER,
    ACCESS_TIME,
    ACCESS_REQUEST,
    ACCESS_METHOD, /* This and the next three are parts of a well-formed request. */
    ACCESS_PATH,
    ACCESS_QUERY,
    ACCESS_PROTOCOL,
    ACCESS_STATUS,
    ACCESS_BYTES,
    ACCESS_REFERER,
    ACCESS_AGENT,
    ACCESS_EXTRA,
    ACCESS_PART_COUNT,
} access_part;

/* Fills `parts` with pieces of the line. One that is missing or "-" has NULL `data`. Returns NULL,
 * or what is wrong with the line. */
const char *access_log_cut(slice line, slice parts[ACCESS_PART_COUNT]);

/* A part as valid UTF-8, with its escapes undone. If they stand for bytes that are no text, they
 * stay. The caller checks whether `a` ran out. */
slice access_log_text(slice part, arena *a);
