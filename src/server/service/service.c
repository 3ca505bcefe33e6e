/* service.c - Opens a service, and gives each of its parts a turn whenever it has been woken. */
#include "server/service/service.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "server/rest/forward.h"
#include "server/service/command.h"
#include "server/service/duty.h"
#include "server/service/headless.h"
#include "server/service/processing_log.h"

enum { LONGEST_WARNING = 1024 };

void service_warn(const service *s, const char *format, ...) {
    char message[LONGEST_WARNING];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    s->options.warn(s->options.context, message);
}

void service_tidy(service *s) {
    edition *old = s->definitions;
    if (old->memory_count == old->inherited_count || s->platform->leaving_count > 0) return;
    for (size_t i = 0; i < s->duty_count; i++) edition_keep(old, s->duties[i]);
    oriel_error err;
    if (edition_renew(&s->definitions, &err) != ORIEL_OK)
        service_warn(s, "dropped definitions are kept for now: %s", err.message);
}

/* A file of queries takes the place of the commands. */
static oriel_status step_platform(service *s, int64_t *sleep_ms, oriel_error *err) {
    TRY(s->platform->class->step(s->platform, sleep_ms, err));
    if (!s->options.queries_name) TRY(commands_apply(s, false, err));
    duties_step(s, sleep_ms);
    service_tidy(s);
    return ORIEL_OK;
}

static void on_later(uv_timer_t *timer) {
    service_wake(timer->data);
}

static void take_turn(uv_idle_t *soon) {
    service *s = soon->data;
    uv_idle_stop(soon);
    int64_t sleep_ms = INT64_MAX;
    oriel_error err;
    oriel_status status = step_platform(s, &sleep_ms, &err);
    if (status != ORIEL_OK) {
        s->options.on_failure(s->options.context, status, &err);
        return;
    }
    for (chore *c = s->chores, *next; c; c = next) {
        next = c->next;
        c->step(c, &sleep_ms);
    }
    processing_log_flush(s);
    if (sleep_ms <= 0)
        service_wake(s);
    else if (sleep_ms == INT64_MAX)
        uv_timer_stop(&s->later);
    else
        uv_timer_start(&s->later, on_later, (uint64_t)sleep_ms, 0);
}

void service_wake(service *s) {
    if (!uv_is_closing((uv_handle_t *)&s->soon)) uv_idle_start(&s->soon, take_turn);
}

static void wake_for_platform(void *context) {
    service_wake(context);
}

static void warn_for_platform(void *context, const char *message) {
    service_warn(context, "%s", message);
}

static oriel_status open_definitions(service *s, oriel_error *err) {
    const settings *given = s->options.settings;
    engine_options options = {
        .batch_rows = 1, .cpu = cpu_detect(), .only_plans = true, .registry = &s->registry.base};
    TRY(edition_new(&options, &s->built_in, err));
    s->definitions = edition_hold(s->built_in);
    for (size_t i = 0; i < given->count; i++)
        TRY(engine_configure(s->built_in->engine, given->items[i].name, given->items[i].text, err));
    return ORIEL_OK;
}

static oriel_status open_platform(service *s, oriel_error *err) {
    platform_options options = {.loop = s->options.loop,
                                .settings = s->options.settings,
                                .data_dir = s->options.data_dir,
                                .advertised_url = s->options.advertised_url,
                                .wake = wake_for_platform,
                                .warn = warn_for_platform,
                                .context = s};
    return settings_text(options.settings, SETTING_BROKERS)
               ? kafka_platform_open(&options, &s->platform, err)
               : local_platform_open(&options, &s->platform, err);
}

/* With a broker, and nowhere to keep schemas, only what needs one is refused. */
static oriel_status open_registry(service *s, oriel_error *err) {
    const service_options *given = &s->options;
    slice own = slice_of(given->advertised_url);
    if (slice_ends_with(own, "/")) own.size--;
    const char *url = arena_printf(&s->arena, "%.*s" REGISTRY_PATH, SLICE_ARGS(own));
    if (!url) return fail_nomem(err);
    service_registry_init(&s->registry, (link_options){.settings = given->settings,
                                                       .data_dir = given->data_dir,
                                                       .is_directory_open = true,
                                                       .served_at = url,
                                                       .warn = warn_for_platform,
                                                       .context = s});
    bool has_place = given->data_dir || !s->platform->is_shared ||
                     settings_text(given->settings, SETTING_REGISTRY_URL);
    return has_place ? registry_link_open(&s->registry.link, err) : ORIEL_OK;
}

/* They get an edition of their own, which nothing holds for good. */
static oriel_status replay_commands(service *s, oriel_error *err) {
    TRY(edition_renew(&s->definitions, err));
    return commands_apply(s, true, err);
}

oriel_status service_open(service *s, const service_options *options, oriel_error *err) {
    *s =
        (service){.options = *options,
                  .last_command = -1,
                  .chores_end = &s->chores,
                  .max_push_queries = settings_number(options->settings, SETTING_MAX_PUSH_QUERIES)};
    uv_idle_init(options->loop, &s->soon);
    uv_timer_init(options->loop, &s->later);
    s->soon.data = s->later.data = s;
    TRY(open_definitions(s, err));
    TRY(open_platform(s, err));
    TRY(open_registry(s, err));
    TRY(processing_log_open(s, err));
    TRY(options->queries_name ? headless_load(s, err) : replay_commands(s, err));
    duties_reconcile(s);
    service_wake(s);
    return ORIEL_OK;
}

void service_close(service *s) {
    uv_close((uv_handle_t *)&s->soon, NULL);
    uv_close((uv_handle_t *)&s->later, NULL);
    forward_pool_close(s->forwards);
    duties_stop(s);
    if (s->platform) s->platform->class->close(s->platform);
    arena_release(&s->log.arena);
    edition_release(s->definitions);
    edition_release(s->built_in);
    registry_link_close(&s->registry.link);
    arena_release(&s->arena);
}

void service_add_chore(service *s, chore *c) {
    c->next = NULL;
    c->link = s->chores_end;
    *c->link = c;
    s->chores_end = &c->next;
    service_wake(s);
}

void service_remove_chore(service *s, chore *c) {
    if (!c->link) return;
    *c->link = c->next;
    if (c->next)
        c->next->link = c->link;
    else
        s->chores_end = c->link;
    c->link = NULL;
}

bool service_has_room(const service *s, quota kind) {
    int64_t count = 0;
    for (const chore *c = s->chores; c; c = c->next) count += c->quota == kind;
    return count < s->max_push_queries;
}

chore *service_find_push(const service *s, const char *id) {
    for (chore *c = s->chores; c; c = c->next)
        if (c->push && !c->is_terminated && text_is(slice_of(id), c->push->query->info.id))
            return c;
    return NULL;
}
