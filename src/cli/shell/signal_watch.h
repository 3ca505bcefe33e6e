/* signal_watch.h - Signals as things that a wait returns for, and never as handlers. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

/* A flag stays set until whoever deals with it clears it. */
typedef struct signal_watch {
    int fd;
    bool is_interrupted; /* Ctrl-C */
    bool is_terminated;  /* SIGTERM, or the terminal has gone. */
    bool was_resized;
    bool was_resumed; /* After Ctrl-Z. Other programs have had the terminal. */
} signal_watch;

/* Blocks those signals for good, so it must come before any thread starts. */
oriel_status signal_watch_open(signal_watch *w, oriel_error *err);
void signal_watch_close(signal_watch *w);

/* Sets the flags for the signals that have come. */
void signal_watch_update(signal_watch *w);
/* Waits for poll's `events` on `fd`, for a signal, or for `timeout_ms` unless that is negative.
 * Returns whether `fd` is ready. */
bool signal_watch_wait(signal_watch *w, int fd, short events, int timeout_ms);
/* Waits until `fd` can be read, unless it is asked to stop, which is a failure. */
oriel_status signal_watch_await_input(signal_watch *w, int fd, oriel_error *err);

static inline bool signal_watch_asks_to_stop(const signal_watch *w) {
    return w->is_interrupted || w->is_terminated;
}

static inline oriel_status signal_watch_check(const signal_watch *w, oriel_error *err) {
    return signal_watch_asks_to_stop(w) ? fail(err, ORIEL_FAILED, "interrupted") : ORIEL_OK;
}
