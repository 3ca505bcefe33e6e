/* settings.h - The names that SET takes, and the values of those that change a plan. */
#pragma once

#include "plan/catalog.h"

#define SETTING_KEY_FORMAT "ksql.persistence.default.format.key"
#define SETTING_VALUE_FORMAT "ksql.persistence.default.format.value"
#define SETTING_WRAP_SINGLE_VALUES "ksql.persistence.wrap.single.values"
#define SETTING_TOPIC_PREFIX "ksql.output.topic.name.prefix"
#define SETTING_EMIT_FINAL "ksql.suppress.enabled"
#define SETTING_NESTED_ERROR_IS_NULL "ksql.nested.error.set.null"
#define SETTING_FAIL_ON_UNREADABLE "ksql.fail.on.deserialization.error"
#define SETTING_FAIL_ON_BAD_TIME "ksql.timestamp.throw.on.invalid"

typedef enum setting_type { SETTING_TEXT, SETTING_FLAG, SETTING_NUMBER } setting_type;

typedef struct setting_def {
    const char *name;
    setting_type type;
    const char *default_text; /* NULL if it is unset by default. */
} setting_def;

/* The settings that have an effect. The list ends with {0}. */
extern const setting_def setting_defs[];

/* SET, or UNSET if `text` is NULL. An unknown name or an unfit value is ORIEL_INVALID_SQL. */
oriel_status setting_put(catalog *c, const char *name, const char *text, oriel_error *err);

/* The value in force, or NULL. `name` is one of setting_defs. */
const char *setting_text(const catalog *c, const char *name);
bool setting_flag(const catalog *c, const char *name);

/* ksql.functions.<name>.limit, or INT64_MAX. */
int64_t setting_function_limit(const catalog *c, const char *function_name);
