/* signals.c - The program's only signal handler, and its only mutable global. */
#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>

#include "io/clock.h"

/* timeout(1) sends its signal twice at once, which must not count as insisting. */
enum { INSISTS_AFTER_MS = 1000 };

static atomic_llong first_signal_ms; /* 0 until there is one. */

static void on_stop_signal(int number) {
    long long now_ms = monotonic_ms(), first_ms = 0;
    if (atomic_compare_exchange_strong(&first_signal_ms, &first_ms, now_ms)) return;
    if (now_ms - first_ms < INSISTS_AFTER_MS) return;
    signal(number, SIG_DFL);
    raise(number);
}

void signals_ignore_write_faults(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void signals_catch_stop(void) {
    /* A wait for input is a poll, which SA_RESTART does not restart. */
    struct sigaction action = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool signals_ask_to_stop(void) {
    return atomic_load(&first_signal_ms) != 0;
}
