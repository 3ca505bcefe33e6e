/* settings.c - Checks and reads settings. */
#include "plan/settings.h"

#include "base/number.h"
#include "base/text.h"

#define COLLECT_LIST_LIMIT "ksql.functions.collect_list.limit"
#define COLLECT_SET_LIMIT "ksql.functions.collect_set.limit"

const setting_def setting_defs[] = {
    {SETTING_FAIL_ON_UNREADABLE, SETTING_FLAG, "false"},
    {COLLECT_LIST_LIMIT, SETTING_NUMBER, NULL},
    {COLLECT_SET_LIMIT, SETTING_NUMBER, NULL},
    {SETTING_NESTED_ERROR_IS_NULL, SETTING_FLAG, "true"},
    {SETTING_TOPIC_PREFIX, SETTING_TEXT, ""},
    {SETTING_KEY_FORMAT, SETTING_TEXT, "KAFKA"},
    {SETTING_VALUE_FORMAT, SETTING_TEXT, NULL},
    {SETTING_WRAP_SINGLE_VALUES, SETTING_FLAG, NULL},
    {SETTING_EMIT_FINAL, SETTING_FLAG, "true"},
    {SETTING_FAIL_ON_BAD_TIME, SETTING_FLAG, "false"},
    {0},
};

/* Settings that tune a broker's clients or ksqlDB's server. Scripts carry them, so they are taken,
 * but on files they change nothing. One that ends in a dot stands for all that begin so. */
static const char *const tuning_names[] = {
    "acks",
    "auto.offset.reset",
    "batch.size",
    "buffered.records.per.partition",
    "cache.max.bytes.buffering",
    "commit.interval.ms",
    "compression.type",
    "consumer.",
    "fetch.max.bytes",
    "isolation.level",
    "ksql.fail.on.production.error",
    "ksql.logging.",
    "ksql.query.",
    "ksql.schema.registry.",
    "ksql.service.id",
    "ksql.streams.",
    "linger.ms",
    "max.partition.fetch.bytes",
    "max.poll.interval.ms",
    "max.poll.records",
    "max.request.size",
    "max.task.idle.ms",
    "num.standby.replicas",
    "num.stream.threads",
    "processing.guarantee",
    "producer.",
    "replication.factor",
    "request.timeout.ms",
    "sasl.",
    "security.",
    "session.timeout.ms",
    "ssl.",
    "statestore.cache.max.bytes",
    "topology.optimization",
};

static const setting_def *find_def(const char *name) {
    for (const setting_def *def = setting_defs; def->name; def++)
        if (strcmp(def->name, name) == 0) return def;
    return NULL;
}

static oriel_status check_tuning_name(const char *name, oriel_error *err) {
    suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < LENGTH(tuning_names); i++) {
        const char *known = tuning_names[i];
        bool is_prefix = slice_ends_with(slice_of(known), ".");
        if (is_prefix ? slice_starts_with(slice_of(name), known) : strcmp(name, known) == 0)
            return ORIEL_OK;
        suggestion_offer(&nearest, known);
    }
    for (const setting_def *def = setting_defs; def->name; def++)
        suggestion_offer(&nearest, def->name);
    error_set(err, NO_POS, "there is no setting '%s'", name);
    suggestion_append(&nearest, err);
    return ORIEL_INVALID_SQL;
}

static oriel_status check_value(const setting_def *def, slice text, oriel_error *err) {
    int64_t number;
    if (def->type == SETTING_FLAG && !text_is(text, "true") && !text_is(text, "false"))
        return fail(err, ORIEL_INVALID_SQL, "%s must be 'true' or 'false'", def->name);
    if (def->type == SETTING_NUMBER && !parse_int64(text, &number))
        return fail(err, ORIEL_INVALID_SQL, "%s must be a whole number", def->name);
    return ORIEL_OK;
}

oriel_status setting_put(catalog *c, const char *name, const char *text, oriel_error *err) {
    const setting_def *def = find_def(name);
    if (!def)
        TRY(check_tuning_name(name, err));
    else if (text)
        TRY(check_value(def, slice_of(text), err));
    return catalog_put_setting(c, name, text, err);
}

const char *setting_text(const catalog *c, const char *name) {
    const char *text = catalog_find_setting(c, name);
    return text ? text : find_def(name)->default_text;
}

bool setting_flag(const catalog *c, const char *name) {
    const char *text = setting_text(c, name);
    return text && text_is(slice_of(text), "true");
}

int64_t setting_function_limit(const catalog *c, const char *function_name) {
    const char *text = NULL;
    if (strcmp(function_name, "COLLECT_LIST") == 0) text = setting_text(c, COLLECT_LIST_LIMIT);
    if (strcmp(function_name, "COLLECT_SET") == 0) text = setting_text(c, COLLECT_SET_LIMIT);
    int64_t limit;
    return text && parse_int64(slice_of(text), &limit) && limit >= 0 ? limit : INT64_MAX;
}
