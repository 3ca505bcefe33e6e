/* cli.c - Exit codes, and the small texts that commands read or print whole. */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/utf8.h"

enum { READ_BYTES = 64 << 10 };

int exit_code_of(oriel_status status) {
    switch (status) {
    case ORIEL_OK: return EXIT_CODE_OK;
    case ORIEL_INVALID_SQL:
    case ORIEL_MISUSE: return EXIT_CODE_USAGE;
    case ORIEL_BAD_DATA: return EXIT_CODE_BAD_DATA;
    default: return EXIT_CODE_FAILED;
    }
}

static oriel_status read_to_end(int fd, const char *path, buffer *out, oriel_error *err) {
    for (;;) {
        char *room = buffer_reserve(out, READ_BYTES);
        if (!room) return fail_nomem(err);
        ssize_t size = read(fd, room, READ_BYTES);
        if (size == 0) return ORIEL_OK;
        if (size < 0) return fail(err, ORIEL_IO, "cannot read %s: %s", path, strerror(errno));
        out->size += (size_t)size;
    }
}

oriel_status read_whole_file(const char *path, buffer *out, oriel_error *err) {
    bool is_standard_input = is_standard_stream(path);
    int fd = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return fail(err, ORIEL_IO, "cannot open %s: %s", path, strerror(errno));

    oriel_status status = read_to_end(fd, path, out, err);
    if (!is_standard_input) close(fd);
    if (status == ORIEL_OK) utf8_drop_byte_order_mark(out);
    return status;
}

int print_answer(const char *text) {
    if (fputs(text, stdout) != EOF && fflush(stdout) == 0) return EXIT_CODE_OK;
    oriel_error err;
    error_set(&err, NO_POS, "cannot write standard output: %s", strerror(errno));
    return report_status(ORIEL_IO, NULL, &err);
}
