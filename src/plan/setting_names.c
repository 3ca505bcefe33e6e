/* setting_names.c - Lists of names. One that ends in a dot stands for all that begin so. */
#include "plan/setting_names.h"

/* clang-format off */

/* For every client. io/kafka_config.c translates those that only Java's clients know. */
static const char *const common_names[] = {
    "api.version.fallback.ms", "api.version.request", "api.version.request.timeout.ms",
    "bootstrap.servers", "broker.address.family", "broker.address.ttl", "broker.version.fallback",
    "client.id", "client.rack", "config.providers", "connections.max.idle.ms", "debug",
    "log.connection.close", "log.thread.name", "log_level", "max.in.flight",
    "max.in.flight.requests.per.connection", "message.copy.max.bytes", "message.max.bytes",
    "metadata.max.age.ms", "receive.buffer.bytes", "receive.message.max.bytes",
    "reconnect.backoff.max.ms", "reconnect.backoff.ms", "send.buffer.bytes",
    "socket.connection.setup.timeout.ms", "socket.keepalive.enable", "socket.max.fails",
    "socket.nagle.disable", "socket.receive.buffer.bytes", "socket.send.buffer.bytes",
    "socket.timeout.ms", "topic.metadata.propagation.max.ms",
    "topic.metadata.refresh.fast.interval.ms", "topic.metadata.refresh.interval.ms",
    "topic.metadata.refresh.sparse", NULL,
};

/* For every client too. */
static const char *const security_names[] = {
    "enable.sasl.oauthbearer.unsecure.jwt", "enable.ssl.certificate.verification",
    "sasl.client.callback.handler.class", "sasl.jaas.config", "sasl.kerberos.keytab",
    "sasl.kerberos.min.time.before.relogin", "sasl.kerberos.principal",
    "sasl.kerberos.service.name", "sasl.login.callback.handler.class", "sasl.login.class",
    "sasl.mechanism", "sasl.mechanisms", "sasl.oauthbearer.client.id",
    "sasl.oauthbearer.client.secret", "sasl.oauthbearer.config", "sasl.oauthbearer.extensions",
    "sasl.oauthbearer.method", "sasl.oauthbearer.scope", "sasl.oauthbearer.token.endpoint.url",
    "sasl.password", "sasl.username", "security.protocol", "ssl.ca.location", "ssl.ca.pem",
    "ssl.certificate.location", "ssl.certificate.pem", "ssl.cipher.suites", "ssl.crl.location",
    "ssl.curves.list", "ssl.endpoint.identification.algorithm", "ssl.engine.factory.class",
    "ssl.key.location", "ssl.key.password", "ssl.key.pem", "ssl.keystore.certificate.chain",
    "ssl.keystore.key", "ssl.keystore.location", "ssl.keystore.password", "ssl.sigalgs.list",
    "ssl.truststore.certificates", "ssl.truststore.location", "ssl.truststore.password", NULL,
};

static const char *const consumer_names[] = {
    "check.crcs", "coordinator.query.interval.ms", "fetch.error.backoff.ms", "fetch.max.bytes",
    "fetch.max.wait.ms", "fetch.message.max.bytes", "fetch.min.bytes", "fetch.wait.max.ms",
    "heartbeat.interval.ms", "max.partition.fetch.bytes", "max.poll.interval.ms",
    "queued.max.messages.kbytes", "queued.min.messages", "session.timeout.ms", NULL,
};

static const char *const producer_names[] = {
    "acks", "batch.num.messages", "batch.size", "buffer.memory", "compression.codec",
    "compression.level", "compression.type", "delivery.timeout.ms", "enable.gapless.guarantee",
    "enable.idempotence", "linger.ms", "max.request.size", "message.send.max.retries",
    "message.timeout.ms", "partitioner.class", "queue.buffering.backpressure.threshold",
    "queue.buffering.max.kbytes", "queue.buffering.max.messages", "queue.buffering.max.ms",
    "request.required.acks", "request.timeout.ms", "retries", "retry.backoff.ms",
    "sticky.partitioning.linger.ms", "transaction.timeout.ms", NULL,
};

static const char *const registry_names[] = {
    "ksql.schema.registry.basic.auth.credentials.source",
    "ksql.schema.registry.basic.auth.user.info",
    "ksql.schema.registry.bearer.auth.identity.pool.id",
    "ksql.schema.registry.bearer.auth.logical.cluster", "ksql.schema.registry.bearer.auth.token",
    "ksql.schema.registry.http.connect.timeout.ms", "ksql.schema.registry.http.read.timeout.ms",
    "ksql.schema.registry.ssl.endpoint.identification.algorithm",
    "ksql.schema.registry.ssl.key.password", "ksql.schema.registry.ssl.keystore.certificate.chain",
    "ksql.schema.registry.ssl.keystore.key", "ksql.schema.registry.ssl.keystore.location",
    "ksql.schema.registry.ssl.keystore.password",
    "ksql.schema.registry.ssl.truststore.certificates",
    "ksql.schema.registry.ssl.truststore.location", NULL,
};

/* Results would be lost, doubled or misplaced unless Oriel decided these. */
static const char *const reserved_names[] = {
    "allow.auto.create.topics", "auto.commit.enable", "auto.commit.interval.ms",
    "auto.offset.reset", "delivery.report.only.error", "enable.auto.commit",
    "enable.auto.offset.store", "enable.partition.eof", "group.id", "group.instance.id",
    "group.protocol", "isolation.level", "partition.assignment.strategy", "partitioner",
    "statistics.interval.ms", "transactional.id", NULL,
};

/* Java's clients have these, and librdkafka does without. A store's type shows in its bytes. */
static const char *const java_client_names[] = {
    "client.dns.lookup", "compression.gzip.level", "compression.lz4.level",
    "compression.zstd.level", "config.providers.", "confluent.", "default.api.timeout.ms",
    "enable.metrics.push", "exclude.internal.topics", "interceptor.classes", "max.block.ms",
    "max.poll.records", "metadata.max.idle.ms", "metadata.recovery.", "metric.reporters",
    "metrics.", "partitioner.adaptive.partitioning.enable", "partitioner.availability.timeout.ms",
    "retry.backoff.max.ms", "sasl.kerberos.kinit.cmd", "sasl.kerberos.ticket.", "sasl.login.",
    "security.providers", "socket.connection.setup.timeout.max.ms", "ssl.enabled.protocols",
    "ssl.keymanager.algorithm", "ssl.keystore.type", "ssl.protocol", "ssl.provider",
    "ssl.secure.random.implementation", "ssl.trustmanager.algorithm", "ssl.truststore.type", NULL,
};

static const char *const streams_names[] = {
    "acceptable.recovery.lag", "application.id", "application.server",
    "buffered.records.per.partition", "built.in.metrics.version", "client.tag.",
    "default.deserialization.exception.handler", "default.dsl.store", "default.key.serde",
    "default.production.exception.handler", "default.timestamp.extractor", "default.value.serde",
    "deserialization.exception.handler", "dsl.store.suppliers.class", "log.summary.interval.ms",
    "max.warmup.replicas", "num.standby.replicas", "poll.ms", "probing.rebalance.interval.ms",
    "processing.exception.handler", "production.exception.handler", "rack.aware.",
    "repartition.purge.interval.ms", "rocksdb.", "state.cleanup.delay.ms", "state.dir",
    "task.assignor.class", "task.timeout.ms", "topic.", "topology.optimization", "upgrade.from",
    "windowstore.changelog.additional.retention.ms", NULL,
};

static const char *const server_names[] = {
    "access.control.", "authentication.", "ksql.access.", "ksql.advertised.listener",
    "ksql.assert.", "ksql.authentication.", "ksql.authorization.",
    "ksql.cast.strings.preserve.nulls", "ksql.connect.", "ksql.create.or.replace.enabled",
    "ksql.endpoint.", "ksql.error.", "ksql.extension.dir", "ksql.fail.on.production.error",
    "ksql.functions._global_.", "ksql.headers.columns.enabled", "ksql.healthcheck.",
    "ksql.heartbeat.", "ksql.hidden.topics", "ksql.idle.connection.timeout.seconds",
    "ksql.insert.into.values.enabled", "ksql.internal.", "ksql.lag.", "ksql.lambdas.enabled",
    "ksql.local.commands.location", "ksql.logging.", "ksql.max.push.queries", "ksql.metastore.",
    "ksql.metric.reporters", "ksql.metrics.", "ksql.plugins.", "ksql.properties.overrides.denylist",
    "ksql.pull.queries.enable", "ksql.queries.file", "ksql.query.", "ksql.readonly.topics",
    "ksql.runtime.", "ksql.schema.registry.", "ksql.security.", "ksql.server.", "ksql.sink.",
    "ksql.source.table.materialization.enabled", "ksql.ssl.", "ksql.transient.", "ksql.udf.",
    "ksql.udfs.enabled", "ksql.variable.substitution.enable", "ksql.verticle.instances",
    "ksql.worker.pool.size", "listeners", "query.stream.disconnect.check", "shutdown.timeout.ms",
    "ssl.client.auth", "ssl.client.authentication", "ssl.keystore.reload",
    "ssl.keystore.watch.location", NULL,
};

/* clang-format on */

typedef struct name_list {
    const char *const *names;
    unsigned clients;
} name_list;

/* The first list to hold a name decides. */
static const name_list lists[] = {
    {registry_names, FOR_REGISTRY},     {common_names, FOR_EVERY_CLIENT},
    {security_names, FOR_EVERY_CLIENT}, {consumer_names, FOR_CONSUMER},
    {producer_names, FOR_PRODUCER},     {reserved_names, FOR_NO_CLIENT},
    {java_client_names, FOR_NO_CLIENT}, {streams_names, FOR_NO_CLIENT},
    {server_names, FOR_NO_CLIENT},
};

typedef struct client_prefix {
    const char *text;
    unsigned clients;
} client_prefix;

static const client_prefix prefixes[] = {
    {"admin.", FOR_ADMIN},
    {"consumer.", FOR_CONSUMER},
    {"main.consumer.", FOR_CONSUMER},
    {"producer.", FOR_PRODUCER},
    {"global.consumer.", FOR_NO_CLIENT},
    {"restore.consumer.", FOR_NO_CLIENT},
    {"", FOR_EVERY_CLIENT | FOR_REGISTRY},
};

static const client_prefix *prefix_of(const char *name) {
    const client_prefix *prefix = prefixes;
    while (!slice_starts_with(slice_of(name), prefix->text)) prefix++;
    return prefix;
}

const char *setting_bare_name(const char *name) {
    return name + strlen(prefix_of(name)->text);
}

static bool is_family(const char *listed) {
    return slice_ends_with(slice_of(listed), ".");
}

static const name_list *list_of(const char *name) {
    const char *bare = setting_bare_name(name);
    for (size_t i = 0; i < LENGTH(lists); i++)
        for (const char *const *listed = lists[i].names; *listed; listed++)
            if (is_family(*listed) ? slice_starts_with(slice_of(bare), *listed)
                                   : strcmp(bare, *listed) == 0)
                return &lists[i];
    return NULL;
}

bool setting_is_foreign(const char *name) {
    return list_of(name) != NULL;
}

unsigned setting_clients(const char *name) {
    const name_list *list = list_of(name);
    return list ? list->clients & prefix_of(name)->clients : FOR_NO_CLIENT;
}

void setting_offer_foreign(suggestion *nearest) {
    for (size_t i = 0; i < LENGTH(lists); i++)
        for (const char *const *listed = lists[i].names; *listed; listed++)
            if (!is_family(*listed)) suggestion_offer(nearest, *listed);
}
