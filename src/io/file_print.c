/* file_print.c - Works by path, so that a file which is replaced while it is open is noticed. */
#include "io/file_print.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

enum { SAMPLE_COUNT = 16, SAMPLE_BYTES = 4096 };

/* Leaves the cause of a failure in errno, as does sync_path. */
static bool sample(int fd, uint64_t size, file_print *out) {
    struct stat facts;
    if (fstat(fd, &facts) != 0) return false;
    out->size = MIN(size, (uint64_t)facts.st_size);
    size_t sample_size = MIN(out->size, SAMPLE_BYTES);
    for (uint64_t i = 0; sample_size && i < SAMPLE_COUNT; i++) {
        char bytes[SAMPLE_BYTES];
        uint64_t offset = (out->size - sample_size) * i / (SAMPLE_COUNT - 1);
        ssize_t count = pread(fd, bytes, sample_size, (off_t)offset);
        if (count < 0) return false;
        out->hash = hash_bytes((slice){bytes, (size_t)count}, out->hash);
    }
    return true;
}

static bool close_after(int fd, bool result) {
    int cause = errno;
    close(fd);
    errno = cause;
    return result;
}

oriel_status file_print_take(const char *path, uint64_t size, file_print *out, oriel_error *err) {
    *out = (file_print){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 ? errno == ENOENT : close_after(fd, sample(fd, size, out))) return ORIEL_OK;
    return fail(err, ORIEL_IO, "cannot read %s: %s", path, strerror(errno));
}

/* Some file systems cannot sync a directory, and say EINVAL. */
static bool sync_path(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && close_after(fd, fsync(fd) == 0 || errno == EINVAL);
}

oriel_status file_sync(const char *path, oriel_error *err) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (sync_path(path) && sync_path(dirname(copy))) return ORIEL_OK;
    return fail(err, ORIEL_IO, "cannot write %s: %s", path, strerror(errno));
}
