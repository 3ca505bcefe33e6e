/* output_file.c - Buffered and compressed writing that loses no error. */
#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/compression.h"

enum { SPILL_BYTES = 128 << 10, CREATION_MODE = 0666 };

struct output_file {
    int fd;
    int cause; /* The errno of the write that failed, or 0. */
    buffer text;
    const compression *compression; /* NULL for a plain file. */
    void *packer;
    buffer packed;
    bool packer_holds_text;
    char name[];
};

static void output_file_free(output_file *file) {
    if (file->packer) file->compression->packer_free(file->packer);
    buffer_release(&file->text);
    buffer_release(&file->packed);
    free(file);
}

static oriel_status start(output_file *file, bool is_standard_output, oriel_error *err) {
    file->compression = compression_of_path(file->name);
    if (file->compression) {
        file->packer = file->compression->packer_new();
        if (!file->packer) return fail_nomem(err);
    }
    file->fd = is_standard_output
                   ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                   : open(file->name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, CREATION_MODE);
    if (file->fd < 0)
        return fail(err, ORIEL_IO, "cannot create %s: %s", file->name, strerror(errno));
    return ORIEL_OK;
}

oriel_status output_file_open(const char *path, output_file **out, oriel_error *err) {
    *out = NULL;
    bool is_standard_output = strcmp(path, "-") == 0;
    slice name = slice_of(is_standard_output ? "standard output" : path);
    output_file *file = calloc(1, sizeof *file + name.size + 1);
    if (!file) return fail_nomem(err);
    memcpy(file->name, name.data, name.size);
    oriel_status status = start(file, is_standard_output, err);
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
    if (file->cause == 0) return ORIEL_OK;
    return fail(err, ORIEL_IO, "cannot write %s: %s", file->name, strerror(file->cause));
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
    bytes->size = 0;
    return check_cause(file, err);
}

static oriel_status write_text(output_file *file, pack_mode mode, oriel_error *err) {
    TRY(buffer_check(&file->text, err));
    if (!file->compression) return write_and_empty(file, &file->text, err);
    TRY(file->compression->pack(file->packer, buffer_slice(&file->text), mode, &file->packed, err));
    file->text.size = 0;
    file->packer_holds_text = mode == PACK_MORE;
    return write_and_empty(file, &file->packed, err);
}

oriel_status output_file_spill(output_file *file, oriel_error *err) {
    if (file->text.size < SPILL_BYTES) return buffer_check(&file->text, err);
    return write_text(file, PACK_MORE, err);
}

oriel_status output_file_flush(output_file *file, oriel_error *err) {
    if (file->text.size == 0 && !file->packer_holds_text) return buffer_check(&file->text, err);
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
