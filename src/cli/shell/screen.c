/* screen.c - Output that a signal can cut short, and the terminal's modes. */
#include "cli/shell/screen.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* How long a reader that does not read can delay a stop. */
enum { STUCK_AFTER_MS = 1000 };

row_writer_options screen_style(const screen *s) {
    row_writer_options style = s->style;
    style.screen_width = terminal_width(STDOUT_FILENO);
    return style;
}

size_t screen_height(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_row : 0;
}

static oriel_status await_room(screen *s, oriel_error *err) {
    for (;;) {
        bool is_stopping = signal_watch_asks_to_stop(s->signals);
        if (signal_watch_wait(s->signals, STDOUT_FILENO, POLLOUT,
                              is_stopping ? STUCK_AFTER_MS : -1))
            return ORIEL_OK;
        if (is_stopping) return signal_watch_check(s->signals, err);
    }
}

/* A pipe with any room takes PIPE_BUF without blocking. A terminal flickers unless it gets all at
 * once. */
static oriel_status write_some(screen *s, slice *rest, oriel_error *err) {
    TRY(await_room(s, err));
    size_t wanted = s->is_terminal ? rest->size : MIN(rest->size, PIPE_BUF);
    ssize_t size = write(STDOUT_FILENO, rest->data, wanted);
    if (size >= 0)
        *rest = slice_skip(*rest, (size_t)size);
    else if (errno == EPIPE)
        s->is_abandoned = true;
    else if (errno != EAGAIN && errno != EINTR)
        return fail(err, ORIEL_IO, "cannot write standard output: %s", strerror(errno));
    return ORIEL_OK;
}

oriel_status screen_write(screen *s, buffer *text, oriel_error *err) {
    TRY(buffer_check(text, err));
    slice rest = buffer_slice(text);
    text->size = 0;
    while (rest.size > 0 && !s->is_abandoned) TRY(write_some(s, &rest, err));
    return ORIEL_OK;
}

void screen_remark(text_style style, slice line) {
    buffer safe = {0}, out = {0};
    append_printable(&safe, line);
    append_styled(&out, wants_colour(STDERR_FILENO), style, buffer_text(&safe));
    buffer_append_char(&out, '\n');
    print_and_release(&out);
    buffer_release(&safe);
}

void append_printable_lines(buffer *out, size_t indent, slice text) {
    while (text.size > 0) {
        const char *end = memchr(text.data, '\n', text.size);
        slice line = end ? slice_between(text.data, end) : text;
        text = slice_skip(text, line.size + (end != NULL));
        if (slice_ends_with(line, "\r")) line.size--;
        if (line.size > 0) buffer_repeat(out, ' ', indent);
        for (; slice_starts_with(line, "\t"); line = slice_skip(line, 1))
            buffer_append_text(out, "    ");
        append_printable(out, line);
        buffer_append_char(out, '\n');
    }
}

muted_terminal terminal_mute(int fd) {
    muted_terminal t = {.fd = fd};
    bool is_in_background = tcgetpgrp(fd) != getpgrp(); /* A change would stop the process. */
    if (is_in_background || tcgetattr(fd, &t.before) != 0) return t;
    struct termios muted = t.before;
    muted.c_lflag &= ~(tcflag_t)ECHO;
    muted.c_lflag |= NOFLSH; /* Or Ctrl-C would discard output that is on its way. */
    t.is_muted = tcsetattr(fd, TCSADRAIN, &muted) == 0;
    return t;
}

void terminal_unmute(const muted_terminal *t) {
    if (t->is_muted) tcsetattr(t->fd, TCSADRAIN, &t->before);
}

static oriel_status read_line(signal_watch *signals, int fd, buffer *line, oriel_error *err) {
    for (;;) {
        TRY(signal_watch_await_input(signals, fd, err));
        char c;
        if (read(fd, &c, 1) != 1) return fail(err, ORIEL_IO, "no password was given");
        if (c == '\n') return buffer_check(line, err);
        buffer_append_char(line, c);
    }
}

oriel_status ask_password(signal_watch *signals, const char *user, buffer *password,
                          oriel_error *err) {
    int fd = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fail(err, ORIEL_MISUSE,
                    "there is no terminal to ask for the password on; set ORIEL_PASSWORD");
    muted_terminal muted = terminal_mute(fd);
    dprintf(fd, "Password for %s: ", user);
    oriel_status status = read_line(signals, fd, password, err);
    if (status != ORIEL_OK) tcflush(fd, TCIFLUSH); /* Half a password is not for the next reader. */
    dprintf(fd, "\n");
    terminal_unmute(&muted);
    close(fd);
    return status;
}
