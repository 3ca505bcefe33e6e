/* broker_link.c - The admin hears at once of connections that break. A probe finds out about
 * brokers that hang, and about those that are back. */
#include "server/kafka/broker_link.h"

#include <stdarg.h>
#include <stdio.h>

#include "io/clock.h"

enum {
    PROBE_INTERVAL_MS = 2000,
    PROBE_TIMEOUT_MS = 2500,
    MOST_MISSES = 2,
    LONGEST_WARNING = 1024,
};

void link_warn(const broker_link *l, const char *format, ...) {
    char message[LONGEST_WARNING];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    l->platform->options.warn(l->platform->options.context, message);
}

static void set_health(broker_link *l, bool is_healthy) {
    l->platform->is_healthy = is_healthy;
    atomic_store(&l->is_cut_off, !is_healthy);
}

static void lose_touch(void *context, const char *cause) {
    broker_link *l = context;
    if (l->platform->is_healthy) link_warn(l, "%s; waiting, and trying again", cause);
    set_health(l, false);
    l->is_probe_stale = true;
    l->next_probe_ms = 0;
}

static void run_probe(errand *self) {
    broker_link *l = CONTAINER_OF(self, broker_link, probe);
    l->was_answered = admin_probe(l->admin, PROBE_TIMEOUT_MS);
}

static void finish_probe(errand *self) {
    broker_link *l = CONTAINER_OF(self, broker_link, probe);
    l->miss_count = l->was_answered ? 0 : MIN(l->miss_count + 1, MOST_MISSES);
    if (l->miss_count == MOST_MISSES) lose_touch(l, "no broker answers");
    if (!l->was_answered || l->is_probe_stale) return;
    if (!l->platform->is_healthy) link_warn(l, "a broker can be reached again");
    set_health(l, true);
    l->next_probe_ms = monotonic_ms() + PROBE_INTERVAL_MS;
}

void link_tick(broker_link *l) {
    admin_poll(l->admin);
    if (l->probe.is_out || monotonic_ms() < l->next_probe_ms) return;
    l->is_probe_stale = false;
    errand_send(&l->errands, &l->probe);
}

oriel_status link_require(broker_link *l, oriel_error *err) {
    admin_poll(l->admin);
    if (l->platform->is_healthy) return ORIEL_OK;
    return fail(err, ORIEL_UNAVAILABLE, "cannot reach broker %s just now",
                settings_text(l->platform->options.settings, SETTING_BROKERS));
}

static void on_bell(uv_async_t *bell) {
    const platform_options *options = &CONTAINER_OF(bell, broker_link, bell)->platform->options;
    options->wake(options->context);
}

void link_ring(broker_link *l) {
    uv_async_send(&l->bell);
}

static void on_news(void *context) {
    link_ring(context);
}

/* The admin speaks for them all. */
static void ignore_trouble(UNUSED void *context, UNUSED const char *message) {
}

kafka_options link_client_options(broker_link *l) {
    return (kafka_options){.settings = l->platform->options.settings,
                           .on_trouble = ignore_trouble,
                           .context = l,
                           .on_news = on_news};
}

oriel_status link_open(broker_link *l, oriel_error *err) {
    int code = uv_async_init(l->platform->options.loop, &l->bell, on_bell);
    if (code) return fail(err, ORIEL_IO, "cannot set up the loop: %s", uv_strerror(code));
    l->errands.bell = &l->bell;
    l->probe = (errand){.run = run_probe, .finish = finish_probe};
    kafka_options options = {
        .settings = l->platform->options.settings, .on_trouble = lose_touch, .context = l};
    TRY(admin_open(&options, &l->admin, err));
    set_health(l, true);
    return ORIEL_OK;
}

void link_close(broker_link *l, uv_close_cb on_closed) {
    errands_await(&l->errands);
    admin_close(l->admin);
    if (l->errands.bell)
        uv_close((uv_handle_t *)&l->bell, on_closed);
    else
        on_closed((uv_handle_t *)&l->bell);
}

static void dispose_of_producer(void *object) {
    producer_close(object);
}

static void dispose_of_fetcher(void *object) {
    fetcher_close(object);
}

static void dispose_of_group(void *object) {
    group_leave(object);
}

void link_drop_producer(broker_link *l, producer *p) {
    errand_dispose(&l->errands, dispose_of_producer, p);
}

void link_drop_fetcher(broker_link *l, fetcher *f) {
    errand_dispose(&l->errands, dispose_of_fetcher, f);
}

void link_drop_group(broker_link *l, group *g) {
    errand_dispose(&l->errands, dispose_of_group, g);
}
