/* group.c - Rebalancing is eager: every member gives up all its partitions before any gets one. */
#include <stdlib.h>

#include "io/kafka/group_membership.h"

enum { LOOK_UP_TIMEOUT_MS = 2000 };

struct group {
    client client;
    group_event event; /* That librdkafka waits for an answer to. */
    bool is_leaving;
    rd_kafka_topic_partition_list_t *assigned;
    rd_kafka_consumer_group_metadata_t *membership;
    char name[];
};

static void forget_assignment(group *g) {
    if (g->assigned) rd_kafka_topic_partition_list_destroy(g->assigned);
    if (g->membership) rd_kafka_consumer_group_metadata_destroy(g->membership);
    g->assigned = NULL;
    g->membership = NULL;
}

/* The partitions are the fetcher's to read, so this client takes none. */
static void answer_event(group *g) {
    if (g->event == GROUP_UNCHANGED) return;
    rd_kafka_topic_partition_list_t *none = rd_kafka_topic_partition_list_new(0);
    rd_kafka_assign(g->client.handle, g->event == GROUP_ASSIGNED ? none : NULL);
    rd_kafka_topic_partition_list_destroy(none);
    g->event = GROUP_UNCHANGED;
}

static void on_rebalance(rd_kafka_t *handle, rd_kafka_resp_err_t code,
                         rd_kafka_topic_partition_list_t *partitions, void *opaque) {
    group *g = opaque;
    if (code == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS) {
        forget_assignment(g);
        g->assigned = rd_kafka_topic_partition_list_copy(partitions);
        g->membership = rd_kafka_consumer_group_metadata(handle);
        g->event = GROUP_ASSIGNED;
    } else {
        g->event = rd_kafka_assignment_lost(handle) ? GROUP_LOST : GROUP_REVOKED;
    }
    if (g->is_leaving)
        answer_event(g);
    else
        rd_kafka_yield(handle);
}

static void add_callbacks(rd_kafka_conf_t *conf) {
    rd_kafka_conf_set_rebalance_cb(conf, on_rebalance);
}

oriel_status group_join(const kafka_options *options, group_options own, group **out,
                        oriel_error *err) {
    const char *name = own.name;
    const property defaults[] = {
        {"session.timeout.ms", own.is_impatient ? "6000" : "10000"},
        {"heartbeat.interval.ms", "500"},
        {0},
    };
    const property fixed[] = {
        {"group.id", name},
        {"client.id", own.label},
        {"partition.assignment.strategy", "range"},
        {"isolation.level", "read_committed"},
        {"enable.auto.commit", "false"},
        {0},
    };
    group *g = *out = calloc(1, sizeof *g + strlen(name) + 1);
    if (!g) return fail_nomem(err);
    memcpy(g->name, name, strlen(name) + 1);
    TRY(client_open(&g->client, options,
                    &(client_recipe){KAFKA_CONSUMER, defaults, fixed, add_callbacks}, err));
    rd_kafka_poll_set_consumer(g->client.handle);
    rd_kafka_topic_partition_list_t *topics =
        partition_list_of(own.topic, RD_KAFKA_PARTITION_UA, 0);
    rd_kafka_resp_err_t code = rd_kafka_subscribe(g->client.handle, topics);
    rd_kafka_topic_partition_list_destroy(topics);
    return code ? client_fail(err, code, NULL, "cannot join group %s", name) : ORIEL_OK;
}

void group_leave(group *g) {
    if (!g) return;
    if (g->client.handle) {
        g->is_leaving = true;
        answer_event(g);
        rd_kafka_consumer_close(g->client.handle);
        rd_kafka_destroy(g->client.handle);
    }
    forget_assignment(g);
    free(g);
}

oriel_status group_poll(group *g, group_event *out, oriel_error *err) {
    answer_event(g);
    rd_kafka_message_t *complaint = rd_kafka_consumer_poll(g->client.handle, 0);
    *out = g->event;
    if (!complaint) return ORIEL_OK;
    oriel_status status = client_fail(err, complaint->err, rd_kafka_message_errstr(complaint),
                                      "cannot take part in group %s", g->name);
    rd_kafka_message_destroy(complaint);
    if (status != ORIEL_UNAVAILABLE) return status;
    g->client.options.on_trouble(g->client.options.context, err->message);
    return ORIEL_OK;
}

size_t group_partition_count(const group *g) {
    return (size_t)g->assigned->cnt;
}

int group_partition(const group *g, size_t index) {
    return g->assigned->elems[index].partition;
}

const rd_kafka_consumer_group_metadata_t *group_membership(const group *g) {
    return g->membership;
}

oriel_status group_look_up(group *g, position *positions, size_t count, oriel_error *err) {
    rd_kafka_topic_partition_list_t *list = position_list_asking(positions, count);
    rd_kafka_resp_err_t code = rd_kafka_committed(g->client.handle, list, LOOK_UP_TIMEOUT_MS);
    if (!code) code = position_list_read(list, positions, count);
    rd_kafka_topic_partition_list_destroy(list);
    if (!code) return ORIEL_OK;
    return client_fail(err, code, NULL, "cannot look up the offsets of group %s", g->name);
}

oriel_status group_commit(group *g, const position *positions, size_t count, oriel_error *err) {
    rd_kafka_topic_partition_list_t *list = position_list_of(positions, count);
    rd_kafka_queue_t *queue = rd_kafka_queue_new(g->client.handle);
    rd_kafka_resp_err_t code = rd_kafka_commit_queue(g->client.handle, list, queue, NULL, NULL);
    rd_kafka_event_t *answer = code ? NULL : rd_kafka_queue_poll(queue, CALL_TIMEOUT_MS);
    if (!code) code = answer ? rd_kafka_event_error(answer) : RD_KAFKA_RESP_ERR__TIMED_OUT;
    if (!code) code = position_list_error(rd_kafka_event_topic_partition_list(answer));
    if (answer) rd_kafka_event_destroy(answer);
    rd_kafka_queue_destroy(queue);
    rd_kafka_topic_partition_list_destroy(list);
    if (!code) return ORIEL_OK;
    return client_fail(err, code, NULL, "cannot commit the offsets of group %s", g->name);
}
