/* signal_watch.c - Reads signals from a descriptor, so that none slips in before a wait. */
#include "cli/shell/signal_watch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* A blocked signal would come even if it is ignored, as SIGHUP is under nohup. */
static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

oriel_status signal_watch_open(signal_watch *w, oriel_error *err) {
    static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGCONT};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < LENGTH(watched); i++)
        if (!is_ignored(watched[i])) sigaddset(&set, watched[i]);
    *w = (signal_watch){.fd = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC)};
    if (w->fd < 0) return fail(err, ORIEL_IO, "cannot watch for signals: %s", strerror(errno));
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    return ORIEL_OK;
}

void signal_watch_close(signal_watch *w) {
    close(w->fd);
}

void signal_watch_update(signal_watch *w) {
    struct signalfd_siginfo info;
    while (read(w->fd, &info, sizeof info) == sizeof info) {
        switch (info.ssi_signo) {
        case SIGINT: w->is_interrupted = true; break;
        case SIGWINCH: w->was_resized = true; break;
        case SIGCONT: w->was_resumed = true; break;
        default: w->is_terminated = true;
        }
    }
}

bool signal_watch_wait(signal_watch *w, int fd, short events, int timeout_ms) {
    struct pollfd waits[] = {{.fd = fd, .events = events}, {.fd = w->fd, .events = POLLIN}};
    poll(waits, LENGTH(waits), timeout_ms);
    if (waits[1].revents) signal_watch_update(w);
    return waits[0].revents != 0;
}

oriel_status signal_watch_await_input(signal_watch *w, int fd, oriel_error *err) {
    while (!signal_watch_asks_to_stop(w) && !signal_watch_wait(w, fd, POLLIN, -1)) continue;
    return signal_watch_check(w, err);
}
