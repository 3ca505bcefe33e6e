/* doorbell.c - An epoll descriptor over an event and a timer. */
#include "io/doorbell.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

static oriel_status fail_to_make(oriel_error *err) {
    return fail(err, ORIEL_IO, "cannot make a descriptor to wait on: %s", strerror(errno));
}

oriel_status doorbell_open(doorbell *d, int interval_ms, oriel_error *err) {
    struct timespec interval = {interval_ms / 1000, interval_ms % 1000 * 1000000L};
    *d = DOORBELL_CLOSED;
    if ((d->fd = epoll_create1(EPOLL_CLOEXEC)) < 0) return fail_to_make(err);
    if ((d->ring_fd = eventfd(1, EFD_CLOEXEC | EFD_NONBLOCK)) < 0) return fail_to_make(err);
    d->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (d->timer_fd < 0 ||
        timerfd_settime(d->timer_fd, 0, &(struct itimerspec){interval, interval}, NULL) != 0)
        return fail_to_make(err);
    TRY(doorbell_watch(d, d->ring_fd, err));
    return doorbell_watch(d, d->timer_fd, err);
}

void doorbell_close(doorbell *d) {
    if (d->fd >= 0) close(d->fd);
    if (d->ring_fd >= 0) close(d->ring_fd);
    if (d->timer_fd >= 0) close(d->timer_fd);
    *d = DOORBELL_CLOSED;
}

oriel_status doorbell_watch(doorbell *d, int fd, oriel_error *err) {
    struct epoll_event event = {.events = EPOLLIN};
    return epoll_ctl(d->fd, EPOLL_CTL_ADD, fd, &event) == 0 ? ORIEL_OK : fail_to_make(err);
}

void doorbell_ring(const doorbell *d) {
    eventfd_write(d->ring_fd, 1);
}

/* A timer is read as an event is: one word, which is a count. */
void doorbell_wait(const doorbell *d, int timeout_ms) {
    eventfd_t count;
    poll(&(struct pollfd){.fd = d->fd, .events = POLLIN}, 1, timeout_ms);
    eventfd_read(d->ring_fd, &count);
    eventfd_read(d->timer_fd, &count);
}
