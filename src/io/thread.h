/* thread.h - Starts a thread that takes no signals, so that they stay with the main one. */
#pragma once

#include <pthread.h>
#include <signal.h>

/* Gives 0, or the cause as pthread_create does. */
static inline int thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    int cause = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return cause;
}
