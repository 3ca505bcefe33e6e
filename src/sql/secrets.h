/* secrets.h - Finds the passwords and keys in SQL, so that no message or report repeats them. */
#pragma once

#include "base/slice.h"

/* Whether a setting or variable of that name is likely to hold a secret. */
bool is_secret_name(slice name);
/* Whether the text is like scheme://user:password@host. */
bool is_url_with_user(slice text);

/* Finds the first secret in `*sql`, which need not be valid, and leaves `*sql` at what follows it.
 * Returns false if there is none. */
bool sql_next_secret(slice *sql, slice *secret);
