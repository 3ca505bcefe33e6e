/* password_file.c - Reads and rewrites the file of passwords. The one user of libcrypt. */
#include "server/password_file.h"

#include <crypt.h>
#include <errno.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "io/file_print.h"

#define HASH_ALPHABET "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static const struct {
    const char *prefix;
    size_t last_field_size;
} strong_hashes[] = {
    {"$y$", 43},                              /* yescrypt, which new hashes use */
    {"$2b$", 53}, {"$2y$", 53}, {"$2a$", 53}, /* bcrypt */
    {"$6$", 86},                              /* sha512crypt */
};

static bool is_strong_hash(const char *hash) {
    for (size_t i = 0; i < LENGTH(strong_hashes); i++) {
        if (!slice_starts_with(slice_of(hash), strong_hashes[i].prefix)) continue;
        const char *last_field = strrchr(hash, '$') + 1;
        size_t size = strspn(last_field, HASH_ALPHABET);
        return size == strong_hashes[i].last_field_size && !last_field[size] &&
               crypt_checksalt(hash) != CRYPT_SALT_INVALID;
    }
    return false;
}

bool password_matches(const char *password, const char *hash) {
    struct crypt_data work = {0};
    const char *result = crypt_rn(password, hash, &work, sizeof work);
    size_t size = strlen(hash);
    return result && strlen(result) == size && CRYPTO_memcmp(result, hash, size) == 0;
}

static oriel_status append_account(buffer *out, const char *user, const char *password,
                                   oriel_error *err) {
    char salt[CRYPT_GENSALT_OUTPUT_SIZE];
    struct crypt_data work = {0};
    const char *hash = crypt_gensalt_rn(strong_hashes[0].prefix, 0, NULL, 0, salt, sizeof salt)
                           ? crypt_rn(password, salt, &work, sizeof work)
                           : NULL;
    if (!hash) return fail(err, ORIEL_FAILED, "cannot hash the password: %s", strerror(errno));
    buffer_printf(out, "%s:%s\n", user, hash);
    return ORIEL_OK;
}

oriel_status password_check_user_name(slice user, oriel_error *err) {
    bool is_valid = user.size > 0 && user.data[0] != '#';
    for (size_t i = 0; i < user.size; i++)
        is_valid &= (unsigned char)user.data[i] > ' ' && user.data[i] != ':';
    if (is_valid) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "a user's name cannot be empty, start with #, or hold a colon or a space");
}

static oriel_status read_text(const char *path, buffer *out, oriel_error *err) {
    FILE *file = fopen(path, "re");
    if (!file) return fail(err, ORIEL_IO, "cannot open %s: %s", path, strerror(errno));
    char block[BUFSIZ];
    for (size_t size; !out->exhausted && (size = fread(block, 1, sizeof block, file)) > 0;)
        buffer_append(out, (slice){block, size});
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return fail(err, ORIEL_IO, "cannot read %s: %s", path, strerror(cause));
    return buffer_check(out, err);
}

/* Takes what comes before the next `separator`, or else everything. */
static slice take_until(slice *rest, char separator) {
    const char *end = memchr(rest->data, separator, rest->size);
    slice taken = end ? slice_between(rest->data, end) : *rest;
    *rest = slice_skip(*rest, taken.size + (end != NULL));
    return taken;
}

static oriel_status add_account(password_file *f, arena *a, slice line, oriel_error *err) {
    if (!memchr(line.data, ':', line.size)) return fail(err, ORIEL_MISUSE, "expected user:hash");
    slice user = take_until(&line, ':');
    TRY(password_check_user_name(user, err));
    account entry = {arena_text(a, user), arena_text(a, line)};
    if (!entry.user || !entry.hash) return fail_nomem(err);
    if (!is_strong_hash(entry.hash))
        return fail(err, ORIEL_MISUSE,
                    "the password of %s is not a yescrypt, bcrypt or sha512crypt hash; "
                    "set it with `oriel password`",
                    entry.user);
    for (size_t i = 0; i < f->count; i++)
        if (strcmp(f->accounts[i].user, entry.user) == 0)
            return fail(err, ORIEL_MISUSE, "%s is listed twice", entry.user);
    return APPEND(a, f->accounts, f->count, entry, err);
}

oriel_status password_file_read(const char *path, arena *a, password_file *out, oriel_error *err) {
    *out = (password_file){0};
    buffer text = buffer_in(a);
    TRY(read_text(path, &text, err));
    slice rest = buffer_slice(&text);
    for (size_t number = 1; rest.size; number++) {
        slice line = text_trim(take_until(&rest, '\n'));
        if (line.size == 0 || line.data[0] == '#') continue;
        oriel_status status = add_account(out, a, line, err);
        if (status == ORIEL_OK) continue;
        error_prefix(err, "%s:%zu", path, number);
        return status;
    }
    if (out->count) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s has no users; add one with `oriel password`", path);
}

/* mkstemp gives the mode 0600. The owner stays, or a server might lose the right to read it. */
static oriel_status replace_file(const char *path, char *draft_path, slice text, oriel_error *err) {
    int fd = mkstemp(draft_path);
    if (fd < 0) return fail(err, ORIEL_IO, "cannot write %s: %s", path, strerror(errno));
    struct stat old;
    bool keeps_owner =
        stat(path, &old) != 0 || old.st_uid == geteuid() || fchown(fd, old.st_uid, old.st_gid) == 0;
    errno = keeps_owner ? ENOSPC : errno; /* A short write sets none. */
    bool is_replaced = keeps_owner && write(fd, text.data, text.size) == (ssize_t)text.size &&
                       fsync(fd) == 0 && rename(draft_path, path) == 0;
    int cause = errno;
    close(fd);
    if (is_replaced) return file_sync(path, err);
    unlink(draft_path);
    return fail(err, ORIEL_IO, "cannot write %s: %s", path, strerror(cause));
}

static oriel_status rewrite(arena *a, const char *path, const char *user, const char *password,
                            bool *was_there, oriel_error *err) {
    buffer old = buffer_in(a), text = buffer_in(a);
    if (access(path, F_OK) == 0) TRY(read_text(path, &old, err));
    for (slice rest = buffer_slice(&old); rest.size;) {
        slice line = take_until(&rest, '\n'), fields = text_trim(line);
        if (!slice_equal(take_until(&fields, ':'), slice_of(user))) {
            buffer_append(&text, line);
            buffer_append_char(&text, '\n');
        } else if (!*was_there) {
            *was_there = true;
            TRY(append_account(&text, user, password, err));
        }
    }
    if (!*was_there) TRY(append_account(&text, user, password, err));
    char *draft_path = arena_printf(a, "%s.XXXXXX", path);
    TRY(arena_check(a, err));
    return replace_file(path, draft_path, buffer_slice(&text), err);
}

oriel_status password_file_set(const char *path, const char *user, const char *password,
                               bool *was_there, oriel_error *err) {
    *was_there = false;
    TRY(password_check_user_name(slice_of(user), err));
    char *target = realpath(path, NULL); /* So that a link stays a link. */
    arena a = {0};
    oriel_status status = rewrite(&a, target ? target : path, user, password, was_there, err);
    arena_release(&a);
    free(target);
    return status;
}
