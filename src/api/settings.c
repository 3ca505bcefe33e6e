/* settings.c - Reads the settings that are the library's own, and gives the engine the others. */
#include "plan/settings.h"

#include <unistd.h>

#include "api/handle.h"
#include "base/text.h"
#include "base/utf8.h"
#include "io/clock.h"
#include "runtime/memory_limit.h"

enum { REGISTRY_PATIENCE_MS = 60000 }; /* A call to the engine cannot be interrupted. */

typedef oriel_status setter(oriel_engine *h, const char *text, oriel_error *err);

static oriel_status set_data_dir(oriel_engine *h, const char *text, oriel_error *err) {
    h->data_dir = arena_text(&h->arena, slice_of(text));
    return *text ? arena_check(&h->arena, err) : fail(err, ORIEL_MISUSE, "data.dir is empty");
}

static oriel_status set_memory_limit(oriel_engine *h, const char *text, oriel_error *err) {
    return parse_memory_limit("memory.limit", text, &h->memory_limit, err);
}

static oriel_status add_reset(oriel_engine *h, const char *text, oriel_error *err) {
    const char *name = arena_text(&h->arena, slice_of(text));
    return name ? APPEND(&h->arena, h->resets, h->reset_count, name, err) : fail_nomem(err);
}

static oriel_status set_clock(oriel_engine *h, const char *text, oriel_error *err) {
    h->has_manual_clock = text_is(slice_of(text), "manual");
    if (h->has_manual_clock || text_is(slice_of(text), "system")) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "clock is system or manual, not %s", text);
}

static const struct {
    const char *name;
    setter *set;
} own_settings[] = {
    {"data.dir", set_data_dir},
    {"memory.limit", set_memory_limit},
    {"reset", add_reset},
    {"clock", set_clock},
};

static setter *find_own(const char *name) {
    for (size_t i = 0; i < LENGTH(own_settings); i++)
        if (strcmp(name, own_settings[i].name) == 0) return own_settings[i].set;
    return NULL;
}

static void pass_on_notice(void *context, const notice *n) {
    const oriel_engine *h = context;
    if (h->on_notice) h->on_notice(h->notice_context, n->message);
}

/* Once a broker's records flow, their inlets do the waiting, and no call to the engine does. */
static bool is_hurried(void *context) {
    return ((oriel_engine *)context)->has_workers;
}

static bool keeps_waiting(UNUSED void *context, int64_t waited_ms) {
    return waited_ms < REGISTRY_PATIENCE_MS;
}

static void warn_of_registry(void *context, const char *message) {
    pass_on_notice(context, &(notice){.kind = NOTICE_WARNING, .message = message});
}

static void link_registry(oriel_engine *h) {
    registry_link_init(&h->registry,
                       &(link_options){.settings = &engine_catalog(h->engine)->settings,
                                       .data_dir = h->data_dir,
                                       .is_directory_open = !h->is_on_broker,
                                       .is_hurried = is_hurried,
                                       .keeps_waiting = keeps_waiting,
                                       .warn = warn_of_registry,
                                       .context = h});
}

/* As in Kafka Streams, a new query reads its topics from their start. */
static oriel_status make_engine(oriel_engine *h, oriel_error *err) {
    engine_options options = {.cpu = cpu_detect(),
                              .has_manual_clock = h->has_manual_clock,
                              .starts_clock_at_zero = h->has_manual_clock,
                              .takes_time = true,
                              .registry = &h->registry.base,
                              .context = h,
                              .on_notice = pass_on_notice};
    if (getentropy(&options.seed, sizeof options.seed) != 0)
        options.seed = (uint64_t)wall_clock_ms();
    TRY(engine_new(&options, &h->engine, err));
    return engine_configure(h->engine, SETTING_OFFSET_RESET, "earliest", err);
}

static oriel_status configure(oriel_engine *h, const oriel_setting *s, oriel_error *err) {
    if (!utf8_is_valid(slice_of(s->name)) || !utf8_is_valid(slice_of(s->value)))
        return fail(err, ORIEL_MISUSE, "a setting must be UTF-8");
    oriel_status status = engine_configure(h->engine, s->name, s->value, err);
    if (status != ORIEL_INVALID_SQL) return status;
    suggestion meant = {.wanted = s->name};
    for (size_t i = 0; i < LENGTH(own_settings); i++)
        suggestion_offer(&meant, own_settings[i].name);
    if (!setting_exists(s->name) && !setting_nearest(s->name)) suggestion_append(&meant, err);
    return ORIEL_MISUSE;
}

static oriel_status check_combination(const oriel_engine *h, oriel_error *err) {
    if (h->is_on_broker && h->has_manual_clock)
        return fail(err, ORIEL_MISUSE, "with a broker the clock cannot be manual");
    if (h->reset_count > 0 && !h->is_on_broker && !h->data_dir)
        return fail(err, ORIEL_MISUSE, "reset is about stored state, so it needs data.dir");
    return ORIEL_OK;
}

oriel_status settings_apply(oriel_engine *h, const oriel_setting *given, oriel_error *err) {
    for (const oriel_setting *s = given; s && s->name; s++) {
        setter *set = find_own(s->name);
        if (set && s->value) TRY(set(h, s->value, err));
    }
    TRY(make_engine(h, err));
    for (const oriel_setting *s = given; s && s->name; s++)
        if (!find_own(s->name) && s->value) TRY(configure(h, s, err));
    h->is_on_broker = settings_text(&engine_catalog(h->engine)->settings, SETTING_BROKERS) != NULL;
    link_registry(h);
    return check_combination(h, err);
}
