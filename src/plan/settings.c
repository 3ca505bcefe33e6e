/* settings.c - Checks and reads settings. Each is stored under one name, in one spelling. */
#include "plan/settings.h"

#include "base/number.h"
#include "plan/setting_names.h"

#define STREAMS_PREFIX "ksql.streams."

enum { MAX_SERVICE_ID_BYTES = 100, MAX_STREAM_THREADS = 1024 };

#define TEXT(name, default_text) \
    { name, default_text, SETTING_TEXT, 0, 0 }
#define FLAG(name, default_text) \
    { name, default_text, SETTING_FLAG, 0, 0 }
#define NUMBER(name, default_text, least, most) \
    { name, default_text, SETTING_NUMBER, least, most }

const setting_def setting_defs[] = {
    TEXT(SETTING_OFFSET_RESET, NULL),
    TEXT(SETTING_BROKERS, NULL),
    NUMBER(SETTING_CACHE_BYTES, "10000000", 0, INT64_MAX),
    NUMBER(SETTING_COMMIT_INTERVAL, "2000", 0, INT32_MAX),
    FLAG(SETTING_FAIL_ON_UNREADABLE, "false"),
    NUMBER(SETTING_COLLECT_LIST_LIMIT, NULL, INT64_MIN, INT64_MAX),
    NUMBER(SETTING_COLLECT_SET_LIMIT, NULL, INT64_MIN, INT64_MAX),
    NUMBER(SETTING_IDLE_SECONDS, "120", 1, INT32_MAX),
    NUMBER(SETTING_MAX_PUSH_QUERIES, "100", 0, INT32_MAX),
    FLAG(SETTING_NESTED_ERROR_IS_NULL, "true"),
    TEXT(SETTING_TOPIC_PREFIX, ""),
    TEXT(SETTING_KEY_FORMAT, "KAFKA"),
    TEXT(SETTING_VALUE_FORMAT, NULL),
    FLAG(SETTING_WRAP_SINGLE_VALUES, NULL),
    NUMBER(SETTING_MAX_BODY_BYTES, "16777216", 1, INT32_MAX),
    NUMBER(SETTING_MAX_CONNECTIONS, "1000", 1, INT32_MAX),
    NUMBER(SETTING_MAX_HEADER_BYTES, "65536", 1024, 1 << 20),
    TEXT(SETTING_REGISTRY_URL, NULL),
    TEXT(SETTING_SERVICE_ID, "default_"),
    FLAG(SETTING_EMIT_FINAL, "true"),
    FLAG(SETTING_FAIL_ON_BAD_TIME, "false"),
    NUMBER(SETTING_MAX_IDLE, "0", -1, INT32_MAX),
    NUMBER(SETTING_STREAM_THREADS, NULL, 1, MAX_STREAM_THREADS),
    TEXT(SETTING_GUARANTEE, GUARANTEE_EXACTLY_ONCE),
    NUMBER(SETTING_REPLICATION, "-1", -1, INT16_MAX),
    NUMBER(SETTING_TRANSACTION_TIMEOUT, NULL, 1000, INT32_MAX),
    {0},
};

static const struct {
    const char *alias, *name;
} aliases[] = {
    {"consumer.auto.offset.reset", SETTING_OFFSET_RESET},
    {"ksql.internal.topic.replicas", SETTING_REPLICATION},
    {"main.consumer.auto.offset.reset", SETTING_OFFSET_RESET},
    {"metadata.broker.list", SETTING_BROKERS},
    {"producer.transaction.timeout.ms", SETTING_TRANSACTION_TIMEOUT},
    {"statestore.cache.max.bytes", SETTING_CACHE_BYTES},
};

const setting_def *setting_find_def(const char *name) {
    for (const setting_def *def = setting_defs; def->name; def++)
        if (strcmp(def->name, name) == 0) return def;
    return NULL;
}

const char *setting_stored_name(const char *name) {
    if (slice_starts_with(slice_of(name), STREAMS_PREFIX)) name += strlen(STREAMS_PREFIX);
    for (size_t i = 0; i < LENGTH(aliases); i++)
        if (strcmp(name, aliases[i].alias) == 0) return aliases[i].name;
    return name;
}

bool setting_exists(const char *name) {
    name = setting_stored_name(name);
    return setting_find_def(name) || setting_is_foreign(name);
}

const char *setting_nearest(const char *name) {
    suggestion nearest = {.wanted = setting_bare_name(setting_stored_name(name))};
    for (const setting_def *def = setting_defs; def->name; def++)
        suggestion_offer(&nearest, def->name);
    for (size_t i = 0; i < LENGTH(aliases); i++) suggestion_offer(&nearest, aliases[i].alias);
    setting_offer_foreign(&nearest);
    return nearest.best;
}

static oriel_status fail_unknown(const char *name, oriel_error *err) {
    error_set(err, NO_POS, "there is no setting '%s'", name);
    const char *nearest = setting_nearest(name);
    if (!nearest) return ORIEL_INVALID_SQL;
    /* A client's prefix stays, unless it is what is wrong. */
    const char *stored = setting_stored_name(name), *bare = setting_bare_name(stored);
    bool keeps_prefix = setting_is_foreign(nearest);
    error_append(err, "; did you mean %.*s%s?", keeps_prefix ? (int)(bare - stored) : 0, stored,
                 nearest);
    return ORIEL_INVALID_SQL;
}

static oriel_status check_number(const setting_def *def, slice text, oriel_error *err) {
    int64_t number;
    if (!parse_int64(text, &number))
        return fail(err, ORIEL_INVALID_SQL, "%s must be a whole number", def->name);
    if (number < def->least || number > def->most)
        return fail(err, ORIEL_INVALID_SQL, "%s must be at %s %lld", def->name,
                    number < def->least ? "least" : "most",
                    (long long)(number < def->least ? def->least : def->most));
    if (number != 0 || strcmp(def->name, SETTING_REPLICATION) != 0) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL, "%s must be positive, or -1 for the broker's default",
                def->name);
}

static oriel_status check_service_id(slice id, oriel_error *err) {
    bool fits = id.size > 0 && id.size <= MAX_SERVICE_ID_BYTES;
    for (size_t i = 0; fits && i < id.size; i++)
        fits = is_letter(id.data[i]) || is_digit(id.data[i]) || strchr("._-", id.data[i]);
    if (fits) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL,
                "%s goes into the names of topics, so it must be 1 to %d letters, digits, '.', '_' "
                "or '-'",
                SETTING_SERVICE_ID, MAX_SERVICE_ID_BYTES);
}

static oriel_status choose(named_text *entry, const char *first, const char *second,
                           oriel_error *err) {
    slice text = slice_of(entry->text);
    if (!text_is(text, first) && !text_is(text, second))
        return fail(err, ORIEL_INVALID_SQL, "%s must be '%s' or '%s'", entry->name, first, second);
    entry->text = text_is(text, first) ? first : second;
    return ORIEL_OK;
}

static oriel_status choose_guarantee(named_text *entry, oriel_error *err) {
    slice text = slice_of(entry->text);
    if (text_is(text, "exactly_once") || text_is(text, "exactly_once_beta"))
        entry->text = GUARANTEE_EXACTLY_ONCE;
    return choose(entry, GUARANTEE_EXACTLY_ONCE, GUARANTEE_AT_LEAST_ONCE, err);
}

static oriel_status settle_value(const setting_def *def, named_text *entry, oriel_error *err) {
    slice text = slice_of(entry->text);
    if (def->type == SETTING_FLAG) return choose(entry, "true", "false", err);
    if (def->type == SETTING_NUMBER) return check_number(def, text, err);
    if (strcmp(def->name, SETTING_GUARANTEE) == 0) return choose_guarantee(entry, err);
    if (strcmp(def->name, SETTING_SERVICE_ID) == 0) return check_service_id(text, err);
    if (strcmp(def->name, SETTING_OFFSET_RESET) == 0)
        return choose(entry, "earliest", "latest", err);
    return ORIEL_OK;
}

/* Checks a name and its value, and gives both the form in which they are stored. */
static oriel_status settle(named_text *entry, oriel_error *err) {
    if (!setting_exists(entry->name)) return fail_unknown(entry->name, err);
    entry->name = setting_stored_name(entry->name);
    const setting_def *def = setting_find_def(entry->name);
    return def && entry->text ? settle_value(def, entry, err) : ORIEL_OK;
}

oriel_status setting_put(catalog *c, const char *name, const char *text, oriel_error *err) {
    named_text entry = {name, text};
    TRY(settle(&entry, err));
    TRY(catalog_put_setting(c, &c->overrides, entry, err));
    if (!entry.text) entry.text = settings_find(&c->configured, entry.name);
    return catalog_put_setting(c, &c->settings, entry, err);
}

oriel_status setting_put_default(catalog *c, const char *name, const char *text, oriel_error *err) {
    named_text entry = {name, text};
    TRY(settle(&entry, err));
    TRY(catalog_put_setting(c, &c->configured, entry, err));
    if (settings_find(&c->overrides, entry.name)) return ORIEL_OK;
    return catalog_put_setting(c, &c->settings, entry, err);
}

oriel_status settings_snapshot(const catalog *c, settings *out, oriel_error *err) {
    named_text *items;
    TRY(ALLOCATE(c->arena, items, c->settings.count, err));
    for (size_t i = 0; i < c->settings.count; i++) items[i] = c->settings.items[i];
    *out = (settings){items, c->settings.count};
    return ORIEL_OK;
}

const char *settings_text(const settings *s, const char *name) {
    const char *text = settings_find(s, name);
    const setting_def *def = text ? NULL : setting_find_def(name);
    return def ? def->default_text : text;
}

bool settings_flag(const settings *s, const char *name) {
    const char *text = settings_text(s, name);
    return text && strcmp(text, "true") == 0;
}

int64_t settings_number(const settings *s, const char *name) {
    const char *text = settings_text(s, name);
    int64_t number;
    return text && parse_int64(slice_of(text), &number) ? number : 0;
}

int64_t settings_function_limit(const settings *s, const char *function_name) {
    const char *name = NULL;
    if (strcmp(function_name, "COLLECT_LIST") == 0) name = SETTING_COLLECT_LIST_LIMIT;
    if (strcmp(function_name, "COLLECT_SET") == 0) name = SETTING_COLLECT_SET_LIMIT;
    int64_t limit = name && settings_text(s, name) ? settings_number(s, name) : -1;
    return limit >= 0 ? limit : INT64_MAX;
}
