/* admin.c - The connection, and topics. It is a consumer that joins no group. */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/clock.h"
#include "io/kafka/admin_request.h"

enum { CONNECT_ATTEMPT_MS = 500, NUMBER_BYTES = 24 };

#define INTERNAL_SEGMENT_BYTES "52428800"

static rd_kafka_resp_err_t greet(const client *c, int timeout_ms) {
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code = rd_kafka_metadata(c->handle, false, NULL, &metadata, timeout_ms);
    if (!code) rd_kafka_metadata_destroy(metadata);
    return code;
}

static oriel_status wait_for_broker(client *c, oriel_error *err) {
    error_set(&c->trouble, NO_POS, "it does not answer");
    int64_t deadline_ms = monotonic_ms() + CALL_TIMEOUT_MS;
    while (!c->was_refused && monotonic_ms() < deadline_ms) {
        if (!greet(c, CONNECT_ATTEMPT_MS)) return ORIEL_OK;
        rd_kafka_poll(c->handle, SETTLE_PAUSE_MS);
    }
    return fail(err, ORIEL_UNAVAILABLE, "cannot %s broker %s: %s",
                c->was_refused ? "connect to" : "reach",
                settings_text(c->options.settings, SETTING_BROKERS), c->trouble.message);
}

oriel_status admin_open(const kafka_options *options, admin **out, oriel_error *err) {
    static const property fixed[] = {{"isolation.level", "read_uncommitted"}, {0}};
    admin *a = *out = calloc(1, sizeof *a);
    if (!a) return fail_nomem(err);
    a->client.is_connecting = true;
    TRY(client_open(&a->client, options, &(client_recipe){KAFKA_ADMIN, NULL, fixed, NULL}, err));
    a->ignored = rd_kafka_queue_new(a->client.handle);
    TRY(wait_for_broker(&a->client, err));
    rd_kafka_poll(a->client.handle, 0);
    a->client.is_connecting = false;
    return ORIEL_OK;
}

void admin_close(admin *a) {
    if (!a) return;
    if (a->ignored) rd_kafka_queue_destroy(a->ignored);
    if (a->client.handle) rd_kafka_destroy(a->client.handle);
    free(a);
}

void admin_poll(admin *a) {
    rd_kafka_poll(a->client.handle, 0);
    for (rd_kafka_event_t *answer; (answer = rd_kafka_queue_poll(a->ignored, 0));)
        rd_kafka_event_destroy(answer);
}

bool admin_is_answered(admin *a, int timeout_ms) {
    return !greet(&a->client, timeout_ms);
}

oriel_status admin_cluster_id(admin *a, arena *memory, const char **out, oriel_error *err) {
    char *id = rd_kafka_clusterid(a->client.handle, CALL_TIMEOUT_MS);
    *out = arena_text(memory, slice_of(id ? id : ""));
    rd_kafka_mem_free(a->client.handle, id);
    return arena_check(memory, err);
}

oriel_status admin_list_topics(admin *a, arena *memory, topic_facts **out, size_t *count,
                               oriel_error *err) {
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(a->client.handle, true, NULL, &metadata, CALL_TIMEOUT_MS);
    if (code) return client_fail(err, code, NULL, "cannot list the topics");
    *out = ARENA_ARRAY(memory, topic_facts, (size_t)metadata->topic_cnt);
    *count = 0;
    for (int i = 0; *out && i < metadata->topic_cnt; i++) {
        topic_look look = topic_look_of(&metadata->topics[i]);
        const char *name = arena_text(memory, slice_of(metadata->topics[i].topic));
        if (look.partitions)
            (*out)[(*count)++] = (topic_facts){name, look.partitions, look.replicas};
    }
    rd_kafka_metadata_destroy(metadata);
    return arena_check(memory, err);
}

oriel_status admin_find_topic(admin *a, const char *topic, topic_facts *out, oriel_error *err) {
    topic_look look;
    TRY(client_look_up(&a->client, topic, &look, err));
    *out = (topic_facts){topic, look.partitions, look.replicas};
    return ORIEL_OK;
}

oriel_status admin_count_partitions(admin *a, const char *topic, int *count, oriel_error *err) {
    topic_look look;
    TRY(client_look_up(&a->client, topic, &look, err));
    *count = look.partitions;
    return ORIEL_OK;
}

oriel_status admin_require_partitions(admin *a, const char *topic, int *count, oriel_error *err) {
    TRY(admin_count_partitions(a, topic, count, err));
    return *count ? ORIEL_OK : fail(err, ORIEL_FAILED, "topic %s does not exist", topic);
}

/* A change reaches the brokers a little after the controller has made it. */
static oriel_status await_topic(admin *a, const char *topic, bool should_exist, oriel_error *err) {
    for (int64_t deadline_ms = monotonic_ms() + CALL_TIMEOUT_MS; monotonic_ms() < deadline_ms;) {
        topic_look look;
        oriel_status status = client_look_up(&a->client, topic, &look, err);
        if (status != ORIEL_OK && status != ORIEL_UNAVAILABLE) return status;
        if (status == ORIEL_OK && (should_exist ? look.has_leaders : look.partitions == 0))
            return ORIEL_OK;
        poll(NULL, 0, SETTLE_PAUSE_MS);
    }
    return fail(err, ORIEL_UNAVAILABLE, "topic %s has not %s in time", topic,
                should_exist ? "come up" : "gone");
}

static oriel_status read_result(const request *r, rd_kafka_event_t *answer, oriel_error *err) {
    size_t count;
    const rd_kafka_topic_result_t *result =
        rd_kafka_event_type(answer) == RD_KAFKA_EVENT_CREATETOPICS_RESULT
            ? *rd_kafka_CreateTopics_result_topics(answer, &count)
            : *rd_kafka_DeleteTopics_result_topics(answer, &count);
    return request_judge(r, rd_kafka_topic_result_error(result),
                         rd_kafka_topic_result_error_string(result), err);
}

static void configure_topic(rd_kafka_NewTopic_t *topic, const topic_recipe *recipe) {
    char retention[NUMBER_BYTES];
    snprintf(retention, sizeof retention, "%" PRId64, recipe->retention_ms);
    rd_kafka_NewTopic_set_config(topic, "cleanup.policy", recipe->cleanup);
    if (recipe->retention_ms) rd_kafka_NewTopic_set_config(topic, "retention.ms", retention);
    if (recipe->is_internal)
        rd_kafka_NewTopic_set_config(topic, "segment.bytes", INTERNAL_SEGMENT_BYTES);
}

oriel_status admin_create_topic(admin *a, const topic_recipe *recipe, oriel_error *err) {
    char cause[sizeof err->message];
    rd_kafka_NewTopic_t *topic = rd_kafka_NewTopic_new(recipe->name, recipe->partitions,
                                                       recipe->replicas, cause, sizeof cause);
    if (!topic) return fail(err, ORIEL_MISUSE, "cannot create topic %s: %s", recipe->name, cause);
    configure_topic(topic, recipe);
    request r = {.action = "create topic",
                 .name = recipe->name,
                 .harmless = RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS,
                 .read = read_result};
    request_begin(a, &r);
    rd_kafka_CreateTopics(a->client.handle, &topic, 1, r.options, r.queue);
    rd_kafka_NewTopic_destroy(topic);
    TRY(request_end(&r, err));
    return await_topic(a, recipe->name, true, err);
}

oriel_status admin_delete_topic(admin *a, const char *topic, oriel_error *err) {
    rd_kafka_DeleteTopic_t *doomed = rd_kafka_DeleteTopic_new(topic);
    request r = {.action = "delete topic",
                 .name = topic,
                 .harmless = RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART,
                 .read = read_result};
    request_begin(a, &r);
    rd_kafka_DeleteTopics(a->client.handle, &doomed, 1, r.options, r.queue);
    rd_kafka_DeleteTopic_destroy(doomed);
    TRY(request_end(&r, err));
    return await_topic(a, topic, false, err);
}
