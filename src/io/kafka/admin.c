/* admin.c - Lists, creates and deletes topics. */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>

#include "io/clock.h"
#include "io/kafka/admin_request.h"

enum { NUMBER_BYTES = 24 };

#define INTERNAL_SEGMENT_BYTES "52428800"

oriel_status admin_cluster_id(admin *a, arena *memory, const char **out, oriel_error *err) {
    rd_kafka_t *handle = admin_borrow(a)->client.handle;
    char *id = rd_kafka_clusterid(handle, CALL_TIMEOUT_MS);
    *out = arena_text(memory, slice_of(id ? id : ""));
    rd_kafka_mem_free(handle, id);
    admin_give_back(a);
    return arena_check(memory, err);
}

oriel_status admin_list_topics(admin *a, arena *memory, topic_facts **out, size_t *count,
                               oriel_error *err) {
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(admin_borrow(a)->client.handle, true, NULL, &metadata, CALL_TIMEOUT_MS);
    admin_give_back(a);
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

static oriel_status look_up(admin *a, const char *topic, topic_look *out, oriel_error *err) {
    oriel_status status = client_look_up(&admin_borrow(a)->client, topic, out, err);
    admin_give_back(a);
    return status;
}

oriel_status admin_find_topic(admin *a, const char *topic, topic_facts *out, oriel_error *err) {
    topic_look look;
    TRY(look_up(a, topic, &look, err));
    *out = (topic_facts){topic, look.partitions, look.replicas};
    return ORIEL_OK;
}

oriel_status admin_count_partitions(admin *a, const char *topic, int *count, oriel_error *err) {
    topic_look look;
    TRY(look_up(a, topic, &look, err));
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
        oriel_status status = look_up(a, topic, &look, err);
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
    rd_kafka_CreateTopics(r.handle, &topic, 1, r.options, r.queue);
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
    rd_kafka_DeleteTopics(r.handle, &doomed, 1, r.options, r.queue);
    rd_kafka_DeleteTopic_destroy(doomed);
    TRY(request_end(&r, err));
    return await_topic(a, topic, false, err);
}
