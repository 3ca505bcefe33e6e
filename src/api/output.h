/* output.h - What a program's function gives its result to.
 *
 * Those who give cannot fail, so the first failure waits here until the function has returned. */
#pragma once

#include "api/values.h"

/* Start from `arena`, `err`, and at most one of `type` and `records`. With neither it takes bytes.
 */
struct oriel_output {
    arena *arena; /* For the copies. */
    oriel_error *err;
    const sql_type *type; /* It takes one SQL value, of this type. */
    plain_sink *records;  /* It takes records, and passes them on. */

    value result; /* NULL until one is given. */
    size_t given_count;
    oriel_status status;
};
