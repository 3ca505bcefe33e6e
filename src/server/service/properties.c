/* properties.c - Lists of names. One that ends in a dot stands for all that begin so. */
#include "server/service/properties.h"

#include "base/text.h"

const char *const defining_properties[] = {
    SETTING_COLLECT_LIST_LIMIT, SETTING_COLLECT_SET_LIMIT,    SETTING_EMIT_FINAL,
    SETTING_KEY_FORMAT,         SETTING_NESTED_ERROR_IS_NULL, SETTING_TOPIC_PREFIX,
    SETTING_VALUE_FORMAT,       SETTING_WRAP_SINGLE_VALUES,   NULL,
};

static const char *const running_properties[] = {
    SETTING_CACHE_BYTES,      SETTING_COMMIT_INTERVAL,
    SETTING_FAIL_ON_BAD_TIME, SETTING_FAIL_ON_UNREADABLE,
    SETTING_GUARANTEE,        SETTING_MAX_IDLE,
    SETTING_OFFSET_RESET,     NULL,
};

static const char *const ignored_properties[] = {
    "ksql.cast.strings.preserve.nulls",
    "ksql.create.or.replace.enabled",
    "ksql.fail.on.production.error",
    "ksql.headers.columns.enabled",
    "ksql.lambdas.enabled",
    "ksql.query.pull.",
    "ksql.query.push.",
    "ksql.sink.",
    "ksql.source.table.materialization.enabled",
    "ksql.variable.substitution.enable",
    "num.standby.replicas",
    SETTING_STREAM_THREADS,
    NULL,
};

static bool is_listed(const char *const *list, const char *name) {
    for (; *list; list++) {
        bool is_family = slice_ends_with(slice_of(*list), ".");
        if (is_family ? slice_starts_with(slice_of(name), *list) : strcmp(name, *list) == 0)
            return true;
    }
    return false;
}

property_use property_use_of(const char *name) {
    name = setting_stored_name(name);
    if (is_listed(defining_properties, name) || is_listed(running_properties, name))
        return PROPERTY_OF_QUERY;
    return is_listed(ignored_properties, name) ? PROPERTY_IGNORED : PROPERTY_OF_SERVER;
}

oriel_status property_check(const char *name, oriel_error *err) {
    if (property_use_of(name) != PROPERTY_OF_SERVER) return ORIEL_OK;
    slice quoted = text_excerpt(slice_of(name));
    if (setting_exists(name))
        return fail(err, ORIEL_MISUSE,
                    "%.*s is a setting of the server, which no request can change",
                    SLICE_ARGS(quoted));
    error_set(err, NO_POS, "there is no setting '%.*s'", SLICE_ARGS(quoted));
    suggestion_append(&(suggestion){.wanted = name, .best = setting_nearest(name)}, err);
    return ORIEL_MISUSE;
}

oriel_status property_put(catalog *c, const char *name, const char *text, oriel_error *err) {
    TRY(property_check(name, err));
    if (property_use_of(name) == PROPERTY_IGNORED) return ORIEL_OK;
    oriel_status status = setting_put(c, name, text, err);
    return status == ORIEL_INVALID_SQL ? ORIEL_MISUSE : status;
}
