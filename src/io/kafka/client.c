/* client.c - Makes handles, and sorts errors into those that may pass and those that will not. */
#include "io/kafka/client.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_VERSION_WITH_WORKING_SCRAM = 0x02060100 };

int kafka_partition_of(slice key, int partition_count) {
    return rd_kafka_msg_partitioner_murmur2(NULL, key.data, key.size, partition_count, NULL, NULL);
}

static bool is_denial(rd_kafka_resp_err_t code) {
    return code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
}

static bool is_permanent(rd_kafka_resp_err_t code) {
    switch (code) {
    case RD_KAFKA_RESP_ERR__BAD_COMPRESSION:
    case RD_KAFKA_RESP_ERR__INVALID_ARG:
    case RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED:
    case RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE:
    case RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL:
    case RD_KAFKA_RESP_ERR_INVALID_CONFIG:
    case RD_KAFKA_RESP_ERR_INVALID_PARTITIONS:
    case RD_KAFKA_RESP_ERR_INVALID_RECORD:
    case RD_KAFKA_RESP_ERR_INVALID_REPLICATION_FACTOR:
    case RD_KAFKA_RESP_ERR_INVALID_SESSION_TIMEOUT:
    case RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP:
    case RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT:
    case RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_NON_EMPTY_GROUP:
    case RD_KAFKA_RESP_ERR_POLICY_VIOLATION:
    case RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_TOPIC_DELETION_DISABLED:
    case RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION: return true;
    default: return is_denial(code);
    }
}

oriel_status client_fail(oriel_error *err, rd_kafka_resp_err_t code, const char *detail,
                         const char *what, ...) {
    char action[sizeof err->message];
    va_list args;
    va_start(args, what);
    vsnprintf(action, sizeof action, what, args);
    va_end(args);
    return fail(err, is_permanent(code) ? ORIEL_FAILED : ORIEL_UNAVAILABLE, "%s: %s%s", action,
                is_denial(code) ? "permission denied: " : "",
                detail && *detail ? detail : rd_kafka_err2str(code));
}

oriel_status client_check(rd_kafka_error_t *error, const char *what, oriel_error *err) {
    if (!error) return ORIEL_OK;
    oriel_status status =
        client_fail(err, rd_kafka_error_code(error), rd_kafka_error_string(error), "%s", what);
    rd_kafka_error_destroy(error);
    return status;
}

rd_kafka_topic_partition_list_t *partition_list_of(const char *topic, int partition,
                                                   int64_t offset) {
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(list, topic, partition)->offset = offset;
    return list;
}

static void keep_trouble(client *c, rd_kafka_resp_err_t code, const char *reason) {
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN || c->was_refused) return;
    c->was_refused = code == RD_KAFKA_RESP_ERR__AUTHENTICATION || code == RD_KAFKA_RESP_ERR__SSL;
    error_set(&c->trouble, NO_POS, "%s", reason);
    if (strstr(reason, "SCRAM") && rd_kafka_version() < FIRST_VERSION_WITH_WORKING_SCRAM)
        error_append(&c->trouble, ". SCRAM with Kafka 4 needs librdkafka 2.6.1, and this is %s",
                     rd_kafka_version_str());
}

/* Single connections come and go all the time, which is not worth a word. */
static void on_error(UNUSED rd_kafka_t *handle, int code, const char *reason, void *opaque) {
    client *c = opaque;
    if (c->is_connecting)
        keep_trouble(c, code, reason);
    else if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
        c->options.on_trouble(c->options.context, "no broker can be reached");
    else if (code == RD_KAFKA_RESP_ERR__AUTHENTICATION)
        c->options.on_trouble(c->options.context, reason);
}

static oriel_status set_all(rd_kafka_conf_t *conf, const property *list, oriel_error *err) {
    char cause[sizeof err->message];
    for (; list && list->name; list++)
        if (list->text && rd_kafka_conf_set(conf, list->name, list->text, cause, sizeof cause) !=
                              RD_KAFKA_CONF_OK)
            return fail(err, ORIEL_MISUSE, "%s", cause);
    return ORIEL_OK;
}

static oriel_status configure(client *c, const client_recipe *recipe, rd_kafka_conf_t *conf,
                              oriel_error *err) {
    static const property common[] = {
        {"client.id", "oriel"},
        {"reconnect.backoff.max.ms", "1000"},
        {"socket.nagle.disable", "true"},
        {"socket.keepalive.enable", "true"},
        {0},
    };
    TRY(set_all(conf, common, err));
    TRY(set_all(conf, recipe->defaults, err));
    TRY(kafka_config_apply(c->options.settings, recipe->role, conf, err));
    TRY(set_all(conf, recipe->fixed, err));
    TRY(set_all(conf, (const property[]){{"allow.auto.create.topics", "false"}, {0}}, err));
    rd_kafka_conf_set_opaque(conf, c);
    rd_kafka_conf_set_error_cb(conf, on_error);
    if (!settings_find(c->options.settings, "debug")) rd_kafka_conf_set_log_cb(conf, NULL);
    if (recipe->add_callbacks) recipe->add_callbacks(conf);
    return ORIEL_OK;
}

oriel_status client_open(client *c, const kafka_options *options, const client_recipe *recipe,
                         oriel_error *err) {
    c->options = *options;
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    oriel_status status = configure(c, recipe, conf, err);
    char cause[sizeof err->message];
    if (status == ORIEL_OK) {
        rd_kafka_type_t type =
            recipe->role == KAFKA_PRODUCER ? RD_KAFKA_PRODUCER : RD_KAFKA_CONSUMER;
        c->handle = rd_kafka_new(type, conf, cause, sizeof cause);
        if (c->handle) return ORIEL_OK;
        status = fail(err, ORIEL_MISUSE, "cannot set up a Kafka client: %s", cause);
    }
    rd_kafka_conf_destroy(conf);
    return status;
}

topic_look topic_look_of(const rd_kafka_metadata_topic_t *found) {
    if (found->partition_cnt == 0) return (topic_look){0};
    topic_look look = {found->partition_cnt, found->partitions->replica_cnt, true};
    for (int i = 0; i < found->partition_cnt; i++)
        look.has_leaders &= found->partitions[i].leader >= 0;
    return look;
}

oriel_status client_look_up(client *c, const char *topic, topic_look *out, oriel_error *err) {
    *out = (topic_look){0};
    rd_kafka_topic_t *handle = rd_kafka_topic_new(c->handle, topic, NULL);
    if (!handle) return client_fail(err, rd_kafka_last_error(), NULL, "cannot use topic %s", topic);
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(c->handle, false, handle, &metadata, CALL_TIMEOUT_MS);
    rd_kafka_topic_destroy(handle);
    if (!code) {
        code = metadata->topics->err;
        *out = topic_look_of(metadata->topics);
        rd_kafka_metadata_destroy(metadata);
    }
    if (!code || code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) return ORIEL_OK;
    return client_fail(err, code, NULL, "cannot look up topic %s", topic);
}
