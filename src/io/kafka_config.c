/* kafka_config.c - Picks the settings for one client, and gives them librdkafka's names.
 *
 * plan/setting_names.c says which clients a name is for, and keeps out those that Oriel decides. */
#include "io/kafka_config.h"

#include "base/number.h"
#include "io/kafka_security.h"
#include "plan/setting_names.h"
#include "sql/secrets.h"

/* A number that librdkafka takes under another name, in another unit or in a narrower range. Java's
 * ways to say "no limit" and "the system's choice" become the nearest end of that range. */
typedef struct translation {
    const char *name, *property;
    int64_t divisor, least, most;
} translation;

static const translation translations[] = {
    {"batch.size", "batch.size", 1, 1, INT32_MAX},
    {"buffer.memory", "queue.buffering.max.kbytes", 1024, 1, INT32_MAX},
    {"connections.max.idle.ms", "connections.max.idle.ms", 1, 0, INT32_MAX},
    {"fetch.max.bytes", "fetch.max.bytes", 1, 0, INT32_MAX - 512},
    {"fetch.max.wait.ms", "fetch.wait.max.ms", 1, 0, 300000},
    {"fetch.min.bytes", "fetch.min.bytes", 1, 1, 100000000},
    {"max.partition.fetch.bytes", "max.partition.fetch.bytes", 1, 1, 1000000000},
    {"max.poll.interval.ms", "max.poll.interval.ms", 1, 1, 86400000},
    {"max.request.size", "message.max.bytes", 1, 1000, 1000000000},
    {"receive.buffer.bytes", "socket.receive.buffer.bytes", 1, 0, 100000000},
    {"request.timeout.ms", "request.timeout.ms", 1, 1, 900000},
    {"send.buffer.bytes", "socket.send.buffer.bytes", 1, 0, 100000000},
};

/* kafka_tls.c and kafka_jaas.c read these. */
static const char *const security_names[] = {"sasl.jaas.config",
                                             "ssl.endpoint.identification.algorithm",
                                             "ssl.keystore.", "ssl.truststore.", NULL};

/* A transaction fixes these, and librdkafka would refuse most other values. */
static const char *const transaction_names[] = {"acks",
                                                "delivery.timeout.ms",
                                                "enable.idempotence",
                                                "message.timeout.ms",
                                                "request.required.acks",
                                                NULL};

static bool begins_with_any(const char *name, const char *const *prefixes) {
    while (*prefixes && !slice_starts_with(slice_of(name), *prefixes)) prefixes++;
    return *prefixes != NULL;
}

static unsigned flag_of(kafka_role role) {
    if (role == KAFKA_ADMIN) return FOR_ADMIN;
    return role == KAFKA_CONSUMER ? FOR_CONSUMER : FOR_PRODUCER;
}

/* "main.consumer.X" beats "consumer.X", which beats "X". */
static bool is_outranked(const settings *s, const char *name, kafka_role role) {
    for (size_t i = 0; i < s->count; i++) {
        const char *other = s->items[i].name;
        if (strlen(other) > strlen(name) &&
            strcmp(setting_bare_name(other), setting_bare_name(name)) == 0 &&
            (setting_clients(other) & flag_of(role)))
            return true;
    }
    return false;
}

static oriel_status pick_settings(kafka_setup *k, const settings *s, kafka_role role) {
    bool has_transactions =
        strcmp(settings_text(s, SETTING_GUARANTEE), GUARANTEE_EXACTLY_ONCE) == 0;
    named_text *own;
    TRY(ALLOCATE(&k->arena, own, s->count, k->err));
    k->own.items = own;
    for (size_t i = 0; i < s->count; i++) {
        const char *name = s->items[i].name, *bare = setting_bare_name(name);
        if (!(setting_clients(name) & flag_of(role)) || is_outranked(s, name, role)) continue;
        if (has_transactions && begins_with_any(bare, transaction_names)) continue;
        own[k->own.count++] = (named_text){bare, s->items[i].text};
    }
    return ORIEL_OK;
}

oriel_status kafka_setup_put(kafka_setup *k, const char *property, const char *text) {
    char reason[256];
    if (rd_kafka_conf_set(k->conf, property, text, reason, sizeof reason) == RD_KAFKA_CONF_OK)
        return ORIEL_OK;
    if (is_secret_name(slice_of(property))) /* The reason may quote the value. */
        return fail(k->err, ORIEL_MISUSE, "librdkafka refuses the value of %s", property);
    return fail(k->err, ORIEL_MISUSE, "librdkafka refuses the value of %s: %s", property, reason);
}

static oriel_status put_translated(kafka_setup *k, const translation *t, const char *text) {
    int64_t number;
    if (!parse_int64(text_trim(slice_of(text)), &number) || number < -1)
        return fail(k->err, ORIEL_MISUSE, "%s must be a whole number, and at least -1", t->name);
    number = MIN(MAX(number / t->divisor, t->least), t->most);
    const char *digits = arena_printf(&k->arena, "%lld", (long long)number);
    return digits ? kafka_setup_put(k, t->property, digits) : fail_nomem(k->err);
}

static oriel_status put_setting(kafka_setup *k, named_text given) {
    if (begins_with_any(given.name, security_names)) return ORIEL_OK;
    for (size_t i = 0; i < LENGTH(translations); i++)
        if (strcmp(given.name, translations[i].name) == 0)
            return put_translated(k, &translations[i], given.text);
    return kafka_setup_put(k, given.name, given.text);
}

/* To ignore one would be to log in as nobody, or to put records in other partitions. */
static oriel_status refuse_java_code(const kafka_setup *k) {
    for (size_t i = 0; i < k->own.count; i++) {
        const char *name = k->own.items[i].name;
        if (slice_ends_with(slice_of(name), ".class") || strcmp(name, "config.providers") == 0)
            return fail(k->err, ORIEL_MISUSE,
                        "%s names Java code, which Oriel cannot run; remove it", name);
    }
    return ORIEL_OK;
}

/* A server's file may also name the stores of its own listener, so they count only under TLS. */
static oriel_status put_security(kafka_setup *k) {
    const char *given = settings_find(&k->own, "security.protocol");
    slice protocol = slice_of(given ? given : "PLAINTEXT");
    bool has_both = text_is(protocol, "SASL_SSL");
    if (has_both || text_is(protocol, "SSL")) TRY(kafka_setup_tls(k));
    return has_both || text_is(protocol, "SASL_PLAINTEXT") ? kafka_setup_jaas(k) : ORIEL_OK;
}

/* Security comes first, so that librdkafka's own names for the same things win. */
static oriel_status put_all(kafka_setup *k) {
    TRY(refuse_java_code(k));
    TRY(put_security(k));
    for (size_t i = 0; i < k->own.count; i++) TRY(put_setting(k, k->own.items[i]));
    return ORIEL_OK;
}

oriel_status kafka_config_apply(const settings *s, kafka_role role, rd_kafka_conf_t *conf,
                                oriel_error *err) {
    kafka_setup k = {.conf = conf, .err = err};
    oriel_status status = pick_settings(&k, s, role);
    if (status == ORIEL_OK) status = put_all(&k);
    arena_release(&k.arena);
    return status;
}
