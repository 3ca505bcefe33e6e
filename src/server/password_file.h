/* password_file.h - Users and the hashes of their passwords, as lines of "user:hash". */
#pragma once

#include "base/buffer.h"

enum { LONGEST_PASSWORD_BYTES = 511 }; /* libcrypt's limit. */

typedef struct account {
    const char *user, *hash;
} account;

typedef struct password_file {
    account *accounts;
    size_t count;
} password_file;

/* Fails, naming the line but quoting no hash, unless each is of a strong kind. */
oriel_status password_file_read(const char *path, arena *a, password_file *out, oriel_error *err);
/* Adds the user or changes the password, in a file that need not exist, all or nothing. */
oriel_status password_file_set(const char *path, const char *user, const char *password,
                               bool *was_there, oriel_error *err);

oriel_status password_check_user_name(slice user, oriel_error *err);
/* Slow on purpose. For any thread. */
bool password_matches(const char *password, const char *hash);
