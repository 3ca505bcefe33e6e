/* output_file.c - Buffered and compressed writing that loses no error.
 *
 * A compressor's state cannot be saved. So a compressed file is a series of archives, each of
 * ARCHIVE_BYTES of text, which is held until it is whole. The bytes then depend on the text alone,
 * unless it is flushed, and writing can resume at the start of any archive. */
#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/compression.h"

enum { SPILL_BYTES = 128 << 10, ARCHIVE_BYTES = 1 << 20, CREATION_MODE = 0666 };

struct output_file {
    int fd;
    int cause; /* The errno of the write that failed, or 0. */
    buffer text;
    uint64_t size, settled_size;    /* They differ by the part of an archive that was flushed. */
    const compression *compression; /* NULL for a plain file. */
    void *packer;
    buffer packed;
    size_t flushed_bytes; /* Of `text`. */
    char name[];
};

static void output_file_free(output_file *file) {
    if (file->packer) file->compression->packer_free(file->packer);
    buffer_release(&file->text);
    buffer_release(&file->packed);
    free(file);
}

static oriel_status fail_write(const output_file *file, int cause, oriel_error *err) {
    return fail(err, ORIEL_IO, "cannot write %s: %s", file->name, strerror(cause));
}

static oriel_status go_back_to(output_file *file, output_extent extent, oriel_error *err) {
    file->size = file->settled_size = extent.size;
    buffer_append(&file->text, extent.unpacked);
    if (extent.size == 0) return ORIEL_OK;
    if (ftruncate(file->fd, (off_t)extent.size) != 0 || lseek(file->fd, 0, SEEK_END) < 0)
        return fail_write(file, errno, err);
    return ORIEL_OK;
}

static oriel_status start(output_file *file, bool is_standard_output, output_extent extent,
                          oriel_error *err) {
    file->compression = compression_of_path(file->name);
    if (file->compression) {
        file->packer = file->compression->packer_new();
        if (!file->packer) return fail_nomem(err);
    }
    int flags = O_WRONLY | O_CLOEXEC | (extent.size ? 0 : O_CREAT | O_TRUNC);
    file->fd = is_standard_output ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(file->name, flags, CREATION_MODE);
    if (file->fd < 0)
        return fail(err, ORIEL_IO, "cannot create %s: %s", file->name, strerror(errno));
    oriel_status status = go_back_to(file, extent, err);
    if (status != ORIEL_OK) close(file->fd);
    return status;
}

oriel_status output_file_open(const char *path, output_extent extent, output_file **out,
                              oriel_error *err) {
    *out = NULL;
    bool is_standard_output = strcmp(path, "-") == 0;
    slice name = slice_of(is_standard_output ? "standard output" : path);
    output_file *file = calloc(1, sizeof *file + name.size + 1);
    if (!file) return fail_nomem(err);
    memcpy(file->name, name.data, name.size);
    oriel_status status = start(file, is_standard_output, extent, err);
    if (status == ORIEL_OK)
        *out = file;
    else
        output_file_free(file);
    return status;
}

buffer *output_file_buffer(output_file *file) {
    return &file->text;
}

static oriel_status check_cause(const output_file *file, oriel_error *err) {
    return file->cause ? fail_write(file, file->cause, err) : ORIEL_OK;
}

static oriel_status write_and_empty(output_file *file, buffer *bytes, oriel_error *err) {
    slice rest = buffer_slice(bytes);
    while (rest.size && file->cause == 0) {
        ssize_t count = write(file->fd, rest.data, rest.size);
        if (count >= 0)
            rest = slice_skip(rest, (size_t)count);
        else if (errno == EAGAIN) /* Whoever shares standard output may have set O_NONBLOCK. */
            poll(&(struct pollfd){.fd = file->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            file->cause = errno;
    }
    file->size += bytes->size;
    bytes->size = 0;
    return check_cause(file, err);
}

/* `text` is all of an archive's so far. */
static oriel_status pack(output_file *file, slice text, pack_mode mode, oriel_error *err) {
    slice fresh = slice_skip(text, file->flushed_bytes);
    TRY(file->compression->pack(file->packer, fresh, mode, &file->packed, err));
    file->flushed_bytes = mode == PACK_FINISH ? 0 : text.size;
    return write_and_empty(file, &file->packed, err);
}

/* Keeps at least a byte, so that the last archive is not empty. */
static oriel_status pack_whole_archives(output_file *file, oriel_error *err) {
    buffer *text = &file->text;
    oriel_status status = ORIEL_OK;
    size_t start = 0;
    for (; status == ORIEL_OK && text->size - start > ARCHIVE_BYTES; start += ARCHIVE_BYTES)
        status = pack(file, (slice){text->data + start, ARCHIVE_BYTES}, PACK_FINISH, err);
    if (start == 0) return ORIEL_OK;
    text->size -= start;
    memmove(text->data, text->data + start, text->size);
    file->settled_size = file->size;
    return status;
}

static oriel_status write_text(output_file *file, pack_mode mode, oriel_error *err) {
    TRY(buffer_check(&file->text, err));
    if (!file->compression) return write_and_empty(file, &file->text, err);
    TRY(pack_whole_archives(file, err));
    return mode == PACK_MORE ? ORIEL_OK : pack(file, buffer_slice(&file->text), mode, err);
}

oriel_status output_file_spill(output_file *file, oriel_error *err) {
    if (file->text.size < SPILL_BYTES) return buffer_check(&file->text, err);
    return write_text(file, PACK_MORE, err);
}

oriel_status output_file_settle(output_file *file, output_extent *out, oriel_error *err) {
    TRY(write_text(file, PACK_MORE, err));
    *out = (output_extent){file->compression ? file->settled_size : file->size,
                           buffer_slice(&file->text)};
    return ORIEL_OK;
}

oriel_status output_file_flush(output_file *file, oriel_error *err) {
    if (file->text.size == file->flushed_bytes) return buffer_check(&file->text, err);
    return write_text(file, PACK_FLUSH, err);
}

oriel_status output_file_close(output_file *file, oriel_error *err) {
    if (!file) return ORIEL_OK;
    oriel_status status = write_text(file, PACK_FINISH, err);
    /* A network file system may report a failed write only now. */
    if (close(file->fd) != 0 && errno != EINTR && status == ORIEL_OK) {
        file->cause = errno;
        status = check_cause(file, err);
    }
    output_file_free(file);
    return status;
}

bool output_file_is_abandoned(const output_file *file) {
    return file->cause == EPIPE;
}
