/* config.c - Gathers settings from a file, the environment and the command line.
 *
 * The file and the environment are shared with other programs, so a name that is unknown there
 * only gets a warning. */
#include "cli/config.h"

#include <unistd.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cli/cli.h"
#include "cli/properties_file.h"
#include "plan/settings.h"

#define VARIABLE_PREFIX "ORIEL_"

typedef struct loader {
    catalog *catalog;
    arena *arena; /* The catalog's. */
    oriel_error *err;
} loader;

/* `origin` says where the setting was written. */
static oriel_status put(loader *l, const char *origin, named_text given) {
    bool is_text = utf8_is_valid(slice_of(given.name)) && utf8_is_valid(slice_of(given.text));
    oriel_status status = is_text ? setting_put_default(l->catalog, given.name, given.text, l->err)
                                  : fail(l->err, ORIEL_MISUSE, "a setting must be UTF-8");
    if (status != ORIEL_OK) error_prefix(l->err, "%s", origin);
    return status == ORIEL_INVALID_SQL ? ORIEL_MISUSE : status;
}

static oriel_status put_or_warn(loader *l, const char *origin, named_text given) {
    oriel_status status = put(l, origin, given);
    if (status != ORIEL_MISUSE || setting_exists(given.name)) return status;
    print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, l->err->message);
    return ORIEL_OK;
}

/* What is not like a name may be part of a secret, whose line lost the backslash before it. */
static bool can_be_quoted(named_text entry) {
    size_t plain = strspn(entry.name, "abcdefghijklmnopqrstuvwxyz0123456789._-");
    bool is_like_name = !entry.name[plain] && strchr(entry.name, '.') && *entry.text;
    return is_like_name || setting_exists(entry.name) || setting_nearest(entry.name);
}

static oriel_status put_entry(loader *l, const char *origin, named_text entry) {
    if (can_be_quoted(entry)) return put_or_warn(l, origin, entry);
    error_set(l->err, NO_POS, "%s: this line is no setting; does the one before lack a final \\?",
              origin);
    print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, l->err->message);
    return ORIEL_OK;
}

static oriel_status load_file(loader *l, const char *path) {
    buffer text = buffer_in(l->arena);
    TRY(read_whole_file(path, &text, l->err));
    properties_file file = {.rest = buffer_slice(&text), .arena = l->arena};
    for (;;) {
        named_text entry;
        oriel_status status = properties_file_next(&file, &entry, l->err);
        const char *origin = arena_printf(l->arena, "%s:%zu", path, file.line);
        if (!origin) return fail_nomem(l->err);
        if (status != ORIEL_OK) error_prefix(l->err, "%s", origin);
        if (status != ORIEL_OK || !entry.name) return status;
        TRY(put_entry(l, origin, entry));
    }
}

static oriel_status split(loader *l, const char *assignment, named_text *out) {
    const char *equals = strchr(assignment, '=');
    if (!equals) return fail(l->err, ORIEL_MISUSE, "a setting must be given as NAME=VALUE");
    *out = (named_text){arena_text(l->arena, slice_between(assignment, equals)), equals + 1};
    return arena_check(l->arena, l->err);
}

/* Whether a variable's name spells a setting's, in which '_' may stand for itself. */
static bool spells(const char *spelling, const char *name) {
    while (*name && *spelling == (*name == '.' ? '_' : to_upper(*name))) spelling++, name++;
    return !*name && !*spelling;
}

static const char *name_of_variable(arena *a, const char *variable) {
    const char *spelling = variable + strlen(VARIABLE_PREFIX);
    for (const setting_def *def = setting_defs; def->name; def++)
        if (spells(spelling, def->name)) return def->name;
    char *name = arena_text(a, slice_of(spelling));
    for (char *c = name; c && *c; c++) *c = (char)(*c == '_' ? '.' : to_lower(*c));
    return name;
}

/* A variable that is nothing like a setting is someone else's, as ORIEL_PORT is Kubernetes'. */
static oriel_status load_variable(loader *l, const char *assignment) {
    named_text variable;
    TRY(split(l, assignment, &variable));
    const char *name = name_of_variable(l->arena, variable.name);
    if (!name) return fail_nomem(l->err);
    bool is_ours =
        setting_exists(name) || setting_nearest(name) || slice_starts_with(slice_of(name), "ksql.");
    return is_ours ? put_or_warn(l, variable.name, (named_text){name, variable.text}) : ORIEL_OK;
}

static oriel_status load_all(loader *l, const char *config_path, const text_list *properties,
                             const char *broker) {
    if (config_path) TRY(load_file(l, config_path));
    for (char **variable = environ; *variable; variable++)
        if (slice_starts_with(slice_of(*variable), VARIABLE_PREFIX))
            TRY(load_variable(l, *variable));
    for (size_t i = 0; i < properties->count; i++) {
        named_text given;
        TRY(split(l, properties->items[i], &given));
        TRY(put(l, "-X", given));
    }
    return broker ? put(l, "--broker", (named_text){SETTING_BROKERS, broker}) : ORIEL_OK;
}

static oriel_status configure(loader *l, engine *e, const run_options *options) {
    const settings *all = &l->catalog->settings;
    TRY(load_all(l, options->config_path, &options->properties, options->broker));
    if (options->threads && settings_text(all, SETTING_BROKERS))
        TRY(put(l, "--threads", (named_text){SETTING_STREAM_THREADS, options->threads}));
    for (size_t i = 0; i < all->count; i++)
        TRY(engine_configure(e, all->items[i].name, all->items[i].text, l->err));
    return ORIEL_OK;
}

oriel_status config_load(engine *e, const run_options *options, oriel_error *err) {
    arena scratch = {0};
    loader l = {&(catalog){.arena = &scratch}, &scratch, err};
    oriel_status status = configure(&l, e, options);
    arena_release(&scratch);
    return status;
}

oriel_status server_settings_load(const char *config_path, const text_list *properties,
                                  const char *broker, arena *a, settings *out, oriel_error *err) {
    loader l = {&(catalog){.arena = a}, a, err};
    TRY(load_all(&l, config_path, properties, broker));
    *out = l.catalog->settings;
    return ORIEL_OK;
}
