/* admin_offsets.c - Where partitions begin and end. */
#include <poll.h>

#include "io/clock.h"
#include "io/kafka/admin_request.h"

void admin_purge(admin *a, const char *topic, int partition, int64_t offset) {
    rd_kafka_topic_partition_list_t *list = partition_list_of(topic, partition, offset);
    rd_kafka_DeleteRecords_t *purge = rd_kafka_DeleteRecords_new(list);
    const admin_connection *c = admin_borrow(a);
    rd_kafka_DeleteRecords(c->client.handle, &purge, 1, NULL, c->ignored);
    admin_give_back(a);
    rd_kafka_DeleteRecords_destroy(purge);
    rd_kafka_topic_partition_list_destroy(list);
}

/* Fills in the offsets of a list of one topic's partitions. `time_ms` may be librdkafka's name for
 * a beginning or an end. A partition that has just been made or moved has no leader for a moment.
 */
static oriel_status ask(admin *a, rd_kafka_topic_partition_list_t *list, int64_t time_ms,
                        oriel_error *err) {
    int64_t deadline_ms = monotonic_ms() + CALL_TIMEOUT_MS;
    for (;;) {
        for (int i = 0; i < list->cnt; i++) list->elems[i].offset = time_ms;
        rd_kafka_resp_err_t code =
            rd_kafka_offsets_for_times(admin_borrow(a)->client.handle, list, CALL_TIMEOUT_MS);
        admin_give_back(a);
        if (!code) code = position_list_error(list);
        if (!code) return ORIEL_OK;
        oriel_status status = client_fail(err, code, NULL, "cannot look up the offsets of topic %s",
                                          list->elems->topic);
        if (status != ORIEL_UNAVAILABLE || monotonic_ms() >= deadline_ms) return status;
        poll(NULL, 0, SETTLE_PAUSE_MS);
    }
}

static oriel_status find_ranges(admin *a, const char *topic, int first, int count,
                                offset_range *out, oriel_error *err) {
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(count);
    rd_kafka_topic_partition_list_add_range(list, topic, first, first + count - 1);
    oriel_status status = ask(a, list, RD_KAFKA_OFFSET_BEGINNING, err);
    for (int i = 0; i < count; i++) out[i].start = list->elems[i].offset;
    if (status == ORIEL_OK) status = ask(a, list, RD_KAFKA_OFFSET_END, err);
    for (int i = 0; i < count; i++) out[i].end = list->elems[i].offset;
    rd_kafka_topic_partition_list_destroy(list);
    return status;
}

oriel_status admin_offsets(admin *a, const char *topic, int partition, offset_range *out,
                           oriel_error *err) {
    return find_ranges(a, topic, partition, 1, out, err);
}

oriel_status admin_all_offsets(admin *a, const char *topic, int partition_count, offset_range *out,
                               oriel_error *err) {
    return find_ranges(a, topic, 0, partition_count, out, err);
}

static oriel_status find_offset(admin *a, const char *topic, int partition, int64_t time_ms,
                                int64_t *out, oriel_error *err) {
    rd_kafka_topic_partition_list_t *list = partition_list_of(topic, partition, time_ms);
    oriel_status status = ask(a, list, time_ms, err);
    *out = list->elems->offset;
    rd_kafka_topic_partition_list_destroy(list);
    return status;
}

oriel_status admin_offset_at(admin *a, const char *topic, int partition, int64_t time_ms,
                             int64_t *out, oriel_error *err) {
    int64_t end; /* Asked first, so that a record that comes in between is not passed over. */
    TRY(find_offset(a, topic, partition, RD_KAFKA_OFFSET_END, &end, err));
    TRY(find_offset(a, topic, partition, MAX(time_ms, 0), out, err));
    if (*out < 0) *out = end;
    return ORIEL_OK;
}
