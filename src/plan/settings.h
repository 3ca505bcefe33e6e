/* settings.h - The names that SET takes, and their values. ksql.streams.X is another name for X. */
#pragma once

#include "plan/catalog.h"

#define SETTING_KEY_FORMAT "ksql.persistence.default.format.key"
#define SETTING_VALUE_FORMAT "ksql.persistence.default.format.value"
#define SETTING_WRAP_SINGLE_VALUES "ksql.persistence.wrap.single.values"
#define SETTING_TOPIC_PREFIX "ksql.output.topic.name.prefix"
#define SETTING_EMIT_FINAL "ksql.suppress.enabled"
#define SETTING_NESTED_ERROR_IS_NULL "ksql.nested.error.set.null"
#define SETTING_COLLECT_LIST_LIMIT "ksql.functions.collect_list.limit"
#define SETTING_COLLECT_SET_LIMIT "ksql.functions.collect_set.limit"
#define SETTING_FAIL_ON_UNREADABLE "ksql.fail.on.deserialization.error"
#define SETTING_FAIL_ON_BAD_TIME "ksql.timestamp.throw.on.invalid"

#define SETTING_BROKERS "bootstrap.servers"
#define SETTING_REGISTRY_URL "ksql.schema.registry.url"
#define SETTING_SERVICE_ID "ksql.service.id"
#define SETTING_COMMIT_INTERVAL "commit.interval.ms"
#define SETTING_GUARANTEE "processing.guarantee" /* Reads as one of the two below. */
#define SETTING_OFFSET_RESET "auto.offset.reset" /* Reads as "earliest", "latest" or NULL. */
#define SETTING_MAX_IDLE "max.task.idle.ms"
#define SETTING_CACHE_BYTES "cache.max.bytes.buffering"
#define SETTING_STREAM_THREADS "num.stream.threads"
#define SETTING_REPLICATION "replication.factor"
#define SETTING_TRANSACTION_TIMEOUT "transaction.timeout.ms"

#define SETTING_LISTENERS "listeners"
#define SETTING_ADVERTISED_LISTENER "ksql.advertised.listener"
#define SETTING_QUERIES_FILE "ksql.queries.file"
#define SETTING_PASSWORD_FILE "authentication.password.file"
#define SETTING_ALLOWED_ORIGINS "access.control.allow.origin"
#define SETTING_ALLOWED_HOSTS "access.control.allow.hosts"
#define SETTING_TLS_CERTIFICATE "ksql.server.tls.certificate.location"
#define SETTING_TLS_KEY "ksql.server.tls.key.location"
#define SETTING_TLS_CA "ksql.server.tls.ca.location"
#define SETTING_MAX_BODY_BYTES "ksql.server.max.body.bytes"
#define SETTING_MAX_HEADER_BYTES "ksql.server.max.header.bytes"
#define SETTING_MAX_CONNECTIONS "ksql.server.max.connections"
#define SETTING_MAX_PUSH_QUERIES "ksql.max.push.queries"
#define SETTING_IDLE_SECONDS "ksql.idle.connection.timeout.seconds"

#define GUARANTEE_EXACTLY_ONCE "exactly_once_v2"
#define GUARANTEE_AT_LEAST_ONCE "at_least_once"

typedef enum setting_type { SETTING_TEXT, SETTING_FLAG, SETTING_NUMBER } setting_type;

typedef struct setting_def {
    const char *name;
    const char *default_text; /* NULL if it is unset by default. */
    setting_type type;
    int64_t least, most; /* Of a number. */
} setting_def;

/* The settings that Oriel itself reads. The list ends with {0}. */
extern const setting_def setting_defs[];
const setting_def *setting_find_def(const char *name); /* Or NULL. */

/* The one of its spellings under which a setting is kept. */
const char *setting_stored_name(const char *name);
/* Whether SET takes the name. */
bool setting_exists(const char *name);
/* The name, less any prefix, that was probably meant. Or NULL. */
const char *setting_nearest(const char *name);

/* SET, or UNSET if `text` is NULL. An unknown name or an unfit value is ORIEL_INVALID_SQL. Both
 * are borrowed. */
oriel_status setting_put(catalog *c, const char *name, const char *text, oriel_error *err);
/* The same, for the value that SET overrides and UNSET falls back to. */
oriel_status setting_put_default(catalog *c, const char *name, const char *text, oriel_error *err);

/* The settings now in force, in the catalog's arena. They never change, so any thread may read. */
oriel_status settings_snapshot(const catalog *c, settings *out, oriel_error *err);

/* The value that was given, or else the default. With neither they give NULL, false and 0. */
const char *settings_text(const settings *s, const char *name);
bool settings_flag(const settings *s, const char *name);
int64_t settings_number(const settings *s, const char *name);

/* ksql.functions.<name>.limit, or INT64_MAX. */
int64_t settings_function_limit(const settings *s, const char *function_name);
