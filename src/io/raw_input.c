/* raw_input.c - Reads without waiting, and follows a log through rotation.
 *
 * A log is rotated in one of two ways. If it is renamed and made anew, the path comes to name
 * another inode. If it is copied and truncated, the inode stays and may outgrow our place before
 * we look, so its size proves nothing: instead each read takes in again the last bytes that were
 * read, and they must not have changed. */
#include "io/raw_input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/calendar.h"

enum {
    FOLLOW_INTERVAL_MS = 25,
    OVERLAP_BYTES = 4096,
    PIPE_BYTES = 1 << 20,
    NS_PER_MS = 1000000,
};

struct raw_input {
    int fd;
    struct stat status; /* When `fd` was opened. */
    uint64_t read_bytes;
    bool is_standard_input;

    bool is_followed;
    bool was_truncated; /* And nothing but zero bytes has come since. */
    uint64_t hole_bytes;
    off_t offset;
    char overlap[OVERLAP_BYTES]; /* What lies just before `offset`. */
    size_t overlap_size;

    char name[];
};

static oriel_status fail_read(const raw_input *file, int cause, oriel_error *err) {
    return fail(err, ORIEL_IO, "cannot read %s: %s", file->name, strerror(cause));
}

static oriel_status open_descriptor(raw_input *file, oriel_error *err) {
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer. */
    file->fd = file->is_standard_input
                   ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                   : open(file->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file->fd < 0 || fstat(file->fd, &file->status) != 0)
        return fail(err, ORIEL_IO, "cannot open %s: %s", file->name, strerror(errno));
    if (S_ISDIR(file->status.st_mode)) return fail_read(file, EISDIR, err);
#ifdef F_SETPIPE_SZ
    /* A roomier pipe lets a fast writer fill whole blocks. A refusal costs only speed. */
    if (S_ISFIFO(file->status.st_mode)) fcntl(file->fd, F_SETPIPE_SZ, PIPE_BYTES);
#endif
    return ORIEL_OK;
}

static bool is_regular(const raw_input *file) {
    return S_ISREG(file->status.st_mode);
}

oriel_status raw_input_open(const char *path, bool follow, raw_input **out, oriel_error *err) {
    bool is_standard_input = strcmp(path, "-") == 0;
    slice name = slice_of(input_name(path));
    raw_input *file = calloc(1, sizeof *file + name.size + 1);
    if (!file) return fail_nomem(err);
    memcpy(file->name, name.data, name.size);
    file->is_standard_input = is_standard_input;
    oriel_status status = open_descriptor(file, err);
    if (status != ORIEL_OK) {
        raw_input_close(file);
        return status;
    }
    file->is_followed = follow && is_regular(file);
    if (file->is_followed) file->offset = lseek(file->fd, 0, SEEK_CUR);
    *out = file;
    return ORIEL_OK;
}

void raw_input_close(raw_input *file) {
    if (!file) return;
    if (file->fd >= 0) close(file->fd);
    free(file);
}

static bool becomes_readable(const raw_input *file, int timeout_ms) {
    return poll(&(struct pollfd){.fd = file->fd, .events = POLLIN}, 1, timeout_ms) > 0;
}

/* In this and the next functions, `out` has room for `size` more bytes. */
static oriel_status read_once(raw_input *file, size_t size, buffer *out, input_state *state,
                              oriel_error *err) {
    *state = INPUT_DRY;
    if (!is_regular(file) && !becomes_readable(file, 0)) return ORIEL_OK;
    ssize_t count = read(file->fd, out->data + out->size, size);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? ORIEL_OK : fail_read(file, errno, err);
    out->size += (size_t)count;
    file->read_bytes += (size_t)count;
    *state = count ? INPUT_FLOWING : INPUT_ENDED;
    return ORIEL_OK;
}

static void move_past(raw_input *file, slice bytes) {
    size_t added = MIN(bytes.size, OVERLAP_BYTES);
    size_t kept = MIN(file->overlap_size, OVERLAP_BYTES - added);
    memmove(file->overlap, file->overlap + file->overlap_size - kept, kept);
    memcpy(file->overlap + kept, bytes.data + bytes.size - added, added);
    file->overlap_size = kept + added;
    file->offset += (off_t)bytes.size;
    file->read_bytes += bytes.size;
}

static input_state start_again(raw_input *file, bool was_truncated) {
    file->offset = 0;
    file->overlap_size = 0;
    file->was_truncated = was_truncated;
    return INPUT_ROTATED;
}

/* A writer that does not append carries on at its old place, which leaves a hole before it.
 * Returns how many bytes are left. */
static size_t drop_hole(raw_input *file, char *bytes, size_t size) {
    size_t hole = 0;
    while (hole < size && bytes[hole] == '\0') hole++;
    memmove(bytes, bytes + hole, size - hole);
    file->was_truncated = hole == size;
    file->hole_bytes += hole;
    return size - hole;
}

static oriel_status read_after_overlap(raw_input *file, size_t size, buffer *out,
                                       input_state *state, oriel_error *err) {
    char seen[OVERLAP_BYTES];
    size_t overlap = file->overlap_size;
    char *fresh = out->data + out->size;
    /* One call reads both, so that a truncation cannot come between the check and the read. */
    struct iovec parts[] = {{seen, overlap}, {fresh, size}};
    ssize_t count = preadv(file->fd, parts, LENGTH(parts), file->offset - (off_t)overlap);
    if (count < 0) return fail_read(file, errno, err);
    if ((size_t)count < overlap || memcmp(seen, file->overlap, overlap) != 0) {
        *state = start_again(file, true);
        return ORIEL_OK;
    }
    size_t fresh_size = (size_t)count - overlap;
    move_past(file, (slice){fresh, fresh_size});
    out->size += file->was_truncated ? drop_hole(file, fresh, fresh_size) : fresh_size;
    *state = fresh_size ? INPUT_FLOWING : INPUT_DRY;
    return ORIEL_OK;
}

/* While the new file is empty, its writer may still have the old one open. */
static bool has_successor(const raw_input *file) {
    struct stat now;
    if (file->is_standard_input || stat(file->name, &now) != 0) return false;
    bool is_same = now.st_dev == file->status.st_dev && now.st_ino == file->status.st_ino;
    return !is_same && S_ISREG(now.st_mode) && now.st_size > 0;
}

static oriel_status read_followed(raw_input *file, size_t size, buffer *out, input_state *state,
                                  oriel_error *err) {
    /* Asked first, so that the read below sees all that was written before the successor. */
    bool is_replaced = has_successor(file);
    TRY(read_after_overlap(file, size, out, state, err));
    if (*state != INPUT_DRY || !is_replaced) return ORIEL_OK;
    close(file->fd);
    *state = start_again(file, false);
    return open_descriptor(file, err);
}

oriel_status raw_input_read(raw_input *file, size_t size, buffer *out, input_state *state,
                            oriel_error *err) {
    if (!buffer_reserve(out, size)) return fail_nomem(err);
    return file->is_followed ? read_followed(file, size, out, state, err)
                             : read_once(file, size, out, state, err);
}

oriel_status raw_input_seek(raw_input *file, uint64_t offset, oriel_error *err) {
    file->read_bytes = offset;
    file->offset = (off_t)offset;
    file->overlap_size = 0;
    return lseek(file->fd, file->offset, SEEK_SET) < 0 ? fail_read(file, errno, err) : ORIEL_OK;
}

uint64_t raw_input_hole_bytes(const raw_input *file) {
    return file->hole_bytes;
}

void raw_input_wait(const raw_input *file, int timeout_ms) {
    if (file->is_followed)
        poll(NULL, 0, MIN(timeout_ms, FOLLOW_INTERVAL_MS));
    else
        becomes_readable(file, timeout_ms);
}

line_reader_info raw_input_describe(const raw_input *file) {
    line_reader_info info = {.is_live = file->is_followed || !is_regular(file),
                             .read_bytes = file->read_bytes};
    if (!info.is_live) info.size_bytes = (uint64_t)file->status.st_size;
    if (is_regular(file))
        info.modified_ms =
            file->status.st_mtim.tv_sec * MS_PER_SECOND + file->status.st_mtim.tv_nsec / NS_PER_MS;
    return info;
}

const char *raw_input_name(const raw_input *file) {
    return file->name;
}
