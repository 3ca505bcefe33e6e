/* admin.c - It is a consumer that joins no group, since a producer's questions create topics. */
#include "io/kafka/admin.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/clock.h"
#include "io/kafka/position_list.h"

enum { CONNECT_ATTEMPT_MS = 500, SETTLE_PAUSE_MS = 50, NUMBER_BYTES = 24 };

#define INTERNAL_SEGMENT_BYTES "52428800"

struct admin {
    client client;
    rd_kafka_queue_t *ignored; /* Gets the answers that nobody waits for. */
};

static oriel_status wait_for_broker(client *c, oriel_error *err) {
    error_set(&c->trouble, NO_POS, "it does not answer");
    int64_t deadline_ms = monotonic_ms() + CALL_TIMEOUT_MS;
    while (!c->was_refused && monotonic_ms() < deadline_ms) {
        const rd_kafka_metadata_t *metadata;
        if (!rd_kafka_metadata(c->handle, false, NULL, &metadata, CONNECT_ATTEMPT_MS)) {
            rd_kafka_metadata_destroy(metadata);
            return ORIEL_OK;
        }
        rd_kafka_poll(c->handle, SETTLE_PAUSE_MS);
    }
    return fail(err, ORIEL_UNAVAILABLE, "cannot %s broker %s: %s",
                c->was_refused ? "connect to" : "reach",
                settings_text(c->options.settings, SETTING_BROKERS), c->trouble.message);
}

oriel_status admin_open(const kafka_options *options, admin **out, oriel_error *err) {
    static const property fixed[] = {
        {"isolation.level", "read_uncommitted"}, {"allow.auto.create.topics", "false"}, {0}};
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

typedef struct topic_look {
    int partitions;
    bool has_leaders;
} topic_look;

static oriel_status look_up(admin *a, const char *topic, topic_look *out, oriel_error *err) {
    *out = (topic_look){0};
    rd_kafka_topic_t *handle = rd_kafka_topic_new(a->client.handle, topic, NULL);
    if (!handle) return client_fail(err, rd_kafka_last_error(), NULL, "cannot use topic %s", topic);
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(a->client.handle, false, handle, &metadata, CALL_TIMEOUT_MS);
    rd_kafka_topic_destroy(handle);
    if (!code) {
        const rd_kafka_metadata_topic_t *found = metadata->topics;
        code = found->err;
        *out = (topic_look){found->partition_cnt, found->partition_cnt > 0};
        for (int i = 0; i < found->partition_cnt; i++)
            out->has_leaders &= found->partitions[i].leader >= 0;
        rd_kafka_metadata_destroy(metadata);
    }
    if (!code || code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) return ORIEL_OK;
    return client_fail(err, code, NULL, "cannot look up topic %s", topic);
}

oriel_status admin_count_partitions(admin *a, const char *topic, int *count, oriel_error *err) {
    topic_look look;
    TRY(look_up(a, topic, &look, err));
    *count = look.partitions;
    return ORIEL_OK;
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

/* One request about one topic or group. */
typedef struct request {
    const char *action, *name;
    rd_kafka_resp_err_t harmless;
    rd_kafka_queue_t *queue;
    rd_kafka_AdminOptions_t *options;
    position *positions; /* For the answer to a question about offsets. */
    size_t position_count;
} request;

static void request_begin(admin *a, request *r) {
    r->queue = rd_kafka_queue_new(a->client.handle);
    r->options = rd_kafka_AdminOptions_new(a->client.handle, RD_KAFKA_ADMIN_OP_ANY);
    rd_kafka_AdminOptions_set_request_timeout(r->options, CALL_TIMEOUT_MS, NULL, 0);
    rd_kafka_AdminOptions_set_operation_timeout(r->options, CALL_TIMEOUT_MS, NULL, 0);
}

static oriel_status judge(const request *r, rd_kafka_resp_err_t code, const char *detail,
                          oriel_error *err) {
    if (!code || code == r->harmless) return ORIEL_OK;
    if (code == RD_KAFKA_RESP_ERR_NON_EMPTY_GROUP)
        detail = "it still has members, so stop every instance that runs the query";
    return client_fail(err, code, detail, "cannot %s %s", r->action, r->name);
}

static oriel_status judge_offsets(const request *r, rd_kafka_event_t *answer, oriel_error *err) {
    size_t count;
    const rd_kafka_group_result_t *result =
        *rd_kafka_ListConsumerGroupOffsets_result_groups(answer, &count);
    rd_kafka_resp_err_t code = rd_kafka_error_code(rd_kafka_group_result_error(result));
    if (!code)
        code = position_list_read(rd_kafka_group_result_partitions(result), r->positions,
                                  r->position_count);
    return judge(r, code, NULL, err);
}

static oriel_status judge_answer(const request *r, rd_kafka_event_t *answer, oriel_error *err) {
    if (rd_kafka_event_error(answer))
        return judge(r, rd_kafka_event_error(answer), rd_kafka_event_error_string(answer), err);
    if (r->positions) return judge_offsets(r, answer, err);
    size_t count;
    if (rd_kafka_event_type(answer) == RD_KAFKA_EVENT_DELETEGROUPS_RESULT) {
        const rd_kafka_error_t *error =
            rd_kafka_group_result_error(*rd_kafka_DeleteGroups_result_groups(answer, &count));
        return judge(r, rd_kafka_error_code(error), NULL, err);
    }
    const rd_kafka_topic_result_t *result =
        rd_kafka_event_type(answer) == RD_KAFKA_EVENT_CREATETOPICS_RESULT
            ? *rd_kafka_CreateTopics_result_topics(answer, &count)
            : *rd_kafka_DeleteTopics_result_topics(answer, &count);
    return judge(r, rd_kafka_topic_result_error(result), rd_kafka_topic_result_error_string(result),
                 err);
}

static oriel_status request_end(request *r, oriel_error *err) {
    rd_kafka_event_t *answer = rd_kafka_queue_poll(r->queue, 2 * CALL_TIMEOUT_MS);
    oriel_status status =
        answer ? judge_answer(r, answer, err) : judge(r, RD_KAFKA_RESP_ERR__TIMED_OUT, NULL, err);
    if (answer) rd_kafka_event_destroy(answer);
    rd_kafka_AdminOptions_destroy(r->options);
    rd_kafka_queue_destroy(r->queue);
    return status;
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
                 .harmless = RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS};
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
                 .harmless = RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART};
    request_begin(a, &r);
    rd_kafka_DeleteTopics(a->client.handle, &doomed, 1, r.options, r.queue);
    rd_kafka_DeleteTopic_destroy(doomed);
    TRY(request_end(&r, err));
    return await_topic(a, topic, false, err);
}

oriel_status admin_delete_group(admin *a, const char *group, oriel_error *err) {
    rd_kafka_DeleteGroup_t *doomed = rd_kafka_DeleteGroup_new(group);
    request r = {
        .action = "delete group", .name = group, .harmless = RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND};
    request_begin(a, &r);
    rd_kafka_DeleteGroups(a->client.handle, &doomed, 1, r.options, r.queue);
    rd_kafka_DeleteGroup_destroy(doomed);
    return request_end(&r, err);
}

void admin_purge(admin *a, const char *topic, int partition, int64_t offset) {
    rd_kafka_topic_partition_list_t *list = partition_list_of(topic, partition, offset);
    rd_kafka_DeleteRecords_t *purge = rd_kafka_DeleteRecords_new(list);
    rd_kafka_DeleteRecords(a->client.handle, &purge, 1, NULL, a->ignored);
    rd_kafka_DeleteRecords_destroy(purge);
    rd_kafka_topic_partition_list_destroy(list);
}

static rd_kafka_resp_err_t ask_offset(admin *a, const char *topic, int partition, int64_t time_ms,
                                      int64_t *out) {
    rd_kafka_topic_partition_list_t *list = partition_list_of(topic, partition, time_ms);
    rd_kafka_resp_err_t code = rd_kafka_offsets_for_times(a->client.handle, list, CALL_TIMEOUT_MS);
    if (!code) code = list->elems->err;
    *out = list->elems->offset;
    rd_kafka_topic_partition_list_destroy(list);
    return code;
}

/* A partition that has just been made or moved has no leader for a moment. */
static oriel_status find_offset(admin *a, const char *topic, int partition, int64_t time_ms,
                                int64_t *out, oriel_error *err) {
    int64_t deadline_ms = monotonic_ms() + CALL_TIMEOUT_MS;
    for (;;) {
        rd_kafka_resp_err_t code = ask_offset(a, topic, partition, time_ms, out);
        if (!code) return ORIEL_OK;
        oriel_status status =
            client_fail(err, code, NULL, "cannot look up the offsets of topic %s", topic);
        if (status != ORIEL_UNAVAILABLE || monotonic_ms() >= deadline_ms) return status;
        poll(NULL, 0, SETTLE_PAUSE_MS);
    }
}

oriel_status admin_offsets(admin *a, const char *topic, int partition, offset_range *out,
                           oriel_error *err) {
    TRY(find_offset(a, topic, partition, RD_KAFKA_OFFSET_BEGINNING, &out->start, err));
    return find_offset(a, topic, partition, RD_KAFKA_OFFSET_END, &out->end, err);
}

oriel_status admin_offset_at(admin *a, const char *topic, int partition, int64_t time_ms,
                             int64_t *out, oriel_error *err) {
    int64_t end; /* Asked first, so that a record that comes in between is not passed over. */
    TRY(find_offset(a, topic, partition, RD_KAFKA_OFFSET_END, &end, err));
    TRY(find_offset(a, topic, partition, MAX(time_ms, 0), out, err));
    if (*out < 0) *out = end;
    return ORIEL_OK;
}

oriel_status admin_look_up(admin *a, const char *group, position *positions, size_t count,
                           oriel_error *err) {
    rd_kafka_topic_partition_list_t *list = position_list_asking(positions, count);
    rd_kafka_ListConsumerGroupOffsets_t *question =
        rd_kafka_ListConsumerGroupOffsets_new(group, list);
    request r = {.action = "look up the offsets of group",
                 .name = group,
                 .positions = positions,
                 .position_count = count};
    request_begin(a, &r);
    rd_kafka_ListConsumerGroupOffsets(a->client.handle, &question, 1, r.options, r.queue);
    rd_kafka_ListConsumerGroupOffsets_destroy(question);
    rd_kafka_topic_partition_list_destroy(list);
    return request_end(&r, err);
}
