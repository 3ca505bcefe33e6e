/* data_directory.c - Decides what a directory is before anything is written to it. */
#include "io/data_directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/hash.h"

#define FORMAT_FILE "FORMAT"
#define NEW_FORMAT_FILE "FORMAT.new"
#define MARK_FILE "LAST_COMMIT"
#define REGISTRY_FOLDER "registry"

static const struct {
    const char *format_prefix, *maker;
} kinds[] = {
    [DIRECTORY_OF_STATE] = {"Oriel data directory, format ",
                            "`oriel run`, the library or a server with a broker"},
    [DIRECTORY_OF_LOG] = {"Oriel server directory, format ", "`oriel server` with no broker"},
};

enum { DIRECTORY_MODE = 0777, FILE_MODE = 0666, MARK_BYTES = 24, OPEN_DIRECTORIES = 4 };

static oriel_status fail_system(const data_directory *d, const char *verb, oriel_error *err) {
    return fail(err, ORIEL_IO, "cannot %s the data directory %s: %s", verb, d->path,
                strerror(errno));
}

oriel_status data_directory_fail_damaged(const data_directory *d, const char *cause,
                                         oriel_error *err) {
    return fail(err, ORIEL_BAD_DATA,
                "the data directory %s is damaged (%.200s); restore it from a copy, or remove it "
                "to start again",
                d->path, cause);
}

static bool has_file(const data_directory *d, const char *name) {
    return faccessat(d->fd, name, F_OK, 0) == 0;
}

static int remove_entry(const char *path, UNUSED const struct stat *facts, UNUSED int kind,
                        UNUSED struct FTW *walk) {
    return remove(path);
}

static void remove_tree(const char *path) {
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

/* /tmp is often kept in memory, which is what this directory is meant to relieve. */
static oriel_status make_temporary(data_directory *d, oriel_error *err) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
    snprintf(d->path, sizeof d->path, "%s/oriel-XXXXXX", parent);
    if (!mkdtemp(d->path))
        return fail(err, ORIEL_IO, "cannot create a temporary directory in %s: %s", parent,
                    strerror(errno));
    d->is_temporary = d->is_new = true;
    return ORIEL_OK;
}

static oriel_status create_and_lock(data_directory *d, oriel_error *err) {
    if (mkdir(d->path, DIRECTORY_MODE) != 0 && errno != EEXIST)
        return fail_system(d, "create", err);
    d->fd = open(d->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (d->fd < 0) return fail_system(d, "open", err);
    if (flock(d->fd, LOCK_EX | LOCK_NB) == 0) return ORIEL_OK;
    if (errno != EWOULDBLOCK) return fail_system(d, "lock", err);
    return fail(err, ORIEL_MISUSE, "the data directory %s is in use by another process", d->path);
}

static oriel_status fail_foreign(const data_directory *d, oriel_error *err) {
    return fail(err, ORIEL_MISUSE,
                "%s is not empty, and is not a data directory of Oriel's; name a new or an empty "
                "directory",
                d->path);
}

/* The root of a file system counts as empty. */
static bool is_harmless(const data_directory *d, const char *name) {
    if (d->kind == DIRECTORY_OF_LOG && !strcmp(name, REGISTRY_FOLDER)) return true;
    return !strcmp(name, ".") || !strcmp(name, "..") || !strcmp(name, "lost+found");
}

static oriel_status check_empty(const data_directory *d, oriel_error *err) {
    DIR *listing = opendir(d->path);
    if (!listing) return fail_system(d, "read", err);
    bool is_empty = true;
    for (const struct dirent *entry; is_empty && (entry = readdir(listing));)
        is_empty = is_harmless(d, entry->d_name);
    closedir(listing);
    return is_empty ? ORIEL_OK : fail_foreign(d, err);
}

static oriel_status write_new_format(const data_directory *d, oriel_error *err) {
    int fd = openat(d->fd, NEW_FORMAT_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, FILE_MODE);
    if (fd < 0) return fail_system(d, "write to", err);
    bool is_written =
        dprintf(fd, "%s%d\n", kinds[d->kind].format_prefix, DATA_DIRECTORY_FORMAT) > 0 &&
        fsync(fd) == 0 && fsync(d->fd) == 0;
    oriel_status status = is_written ? ORIEL_OK : fail_system(d, "write to", err);
    close(fd);
    return status;
}

static oriel_status begin_creation(data_directory *d, oriel_error *err) {
    if (has_file(d, NEW_FORMAT_FILE))
        remove_tree(d->state_path);
    else if (has_file(d, MARK_FILE))
        return data_directory_fail_damaged(d, FORMAT_FILE " is missing", err);
    else
        TRY(check_empty(d, err));
    d->is_new = true;
    TRY(write_new_format(d, err));
    d->mark_fd = openat(d->fd, MARK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);
    return d->mark_fd < 0 ? fail_system(d, "write to", err) : ORIEL_OK;
}

/* Sets *format to 0 if the file says something else. */
static oriel_status read_format(const data_directory *d, directory_kind *kind, long *format,
                                oriel_error *err) {
    char text[64] = "", *end = text;
    int fd = openat(d->fd, FORMAT_FILE, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return fail_system(d, "read", err);
    oriel_status status = read(fd, text, sizeof text - 1) < 0 ? fail_system(d, "read", err) : 0;
    close(fd);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        if (!slice_starts_with(slice_of(text), kinds[i].format_prefix)) continue;
        *kind = (directory_kind)i;
        *format = strtol(text + strlen(kinds[i].format_prefix), &end, 10);
    }
    if (*end != '\n') *format = 0;
    return status;
}

static oriel_status check_format(const data_directory *d, oriel_error *err) {
    long format = 0;
    directory_kind kind = d->kind;
    TRY(read_format(d, &kind, &format, err));
    if (format > 0 && kind != d->kind)
        return fail(err, ORIEL_MISUSE,
                    "the data directory %s was made by %s, and is of no use to %s; name another",
                    d->path, kinds[kind].maker, kinds[d->kind].maker);
    if (format > DATA_DIRECTORY_FORMAT)
        return fail(err, ORIEL_BAD_DATA,
                    "the data directory %s has format %ld, which is newer than the format %d of "
                    "Oriel " ORIEL_VERSION "; use the version that wrote it",
                    d->path, format, DATA_DIRECTORY_FORMAT);
    if (format > 0) return ORIEL_OK;
    if (!has_file(d, MARK_FILE)) return fail_foreign(d, err);
    return data_directory_fail_damaged(d, FORMAT_FILE " names no format", err);
}

static uint64_t mark_checksum(const char bytes[MARK_BYTES]) {
    return hash_bytes((slice){bytes, sizeof(commit_mark)}, 0);
}

static oriel_status read_mark(data_directory *d, oriel_error *err) {
    d->mark_fd = openat(d->fd, MARK_FILE, O_RDWR | O_CLOEXEC);
    if (d->mark_fd < 0 && errno == ENOENT)
        return data_directory_fail_damaged(d, MARK_FILE " is missing", err);
    if (d->mark_fd < 0) return fail_system(d, "write to", err);
    char bytes[MARK_BYTES];
    ssize_t size = read(d->mark_fd, bytes, sizeof bytes);
    if (size < 0) return fail_system(d, "read", err);
    if (size != MARK_BYTES || load_be64(bytes + 16) != mark_checksum(bytes))
        return data_directory_fail_damaged(d, MARK_FILE " fails its checksum", err);
    d->mark = (commit_mark){load_be64(bytes), load_be64(bytes + 8)};
    return ORIEL_OK;
}

/* A mark is not synced: one that lags is still true. */
oriel_status data_directory_set_mark(data_directory *d, commit_mark mark, oriel_error *err) {
    char bytes[MARK_BYTES];
    store_be64(bytes, mark.sequence);
    store_be64(bytes + 8, mark.oldest_log);
    store_be64(bytes + 16, mark_checksum(bytes));
    if (pwrite(d->mark_fd, bytes, sizeof bytes, 0) != MARK_BYTES)
        return fail_system(d, "write to", err);
    d->mark = mark;
    return ORIEL_OK;
}

oriel_status data_directory_establish(data_directory *d, oriel_error *err) {
    d->is_new = false;
    if (d->is_temporary) return ORIEL_OK;
    TRY(data_directory_set_mark(d, (commit_mark){0}, err));
    if (fsync(d->mark_fd) != 0 || renameat(d->fd, NEW_FORMAT_FILE, d->fd, FORMAT_FILE) != 0 ||
        fsync(d->fd) != 0)
        return fail_system(d, "write to", err);
    return ORIEL_OK;
}

oriel_status data_directory_open(data_directory *d, const char *path, directory_kind kind,
                                 oriel_error *err) {
    *d = (data_directory){.kind = kind, .fd = -1, .mark_fd = -1};
    if (!path)
        TRY(make_temporary(d, err));
    else if (snprintf(d->path, sizeof d->path, "%s", path) >= PATH_MAX)
        return fail(err, ORIEL_MISUSE, "the path of the data directory is too long");
    snprintf(d->state_path, sizeof d->state_path, "%s/state", d->path);
    if (d->is_temporary) return ORIEL_OK;
    TRY(create_and_lock(d, err));
    if (!has_file(d, FORMAT_FILE)) return begin_creation(d, err);
    TRY(check_format(d, err));
    return read_mark(d, err);
}

void data_directory_close(data_directory *d) {
    if (d->is_temporary) remove_tree(d->path);
    if (d->mark_fd >= 0) close(d->mark_fd);
    if (d->fd >= 0) close(d->fd);
}
