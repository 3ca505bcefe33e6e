/* admin_groups.c - Asks about consumer groups, and deletes them. */
#include "io/kafka/admin_request.h"

static oriel_status read_deletion(const request *r, rd_kafka_event_t *answer, oriel_error *err) {
    size_t count;
    rd_kafka_resp_err_t code = rd_kafka_error_code(
        rd_kafka_group_result_error(*rd_kafka_DeleteGroups_result_groups(answer, &count)));
    const char *advice = "it still has members, so stop every instance that runs the query";
    return request_judge(r, code, code == RD_KAFKA_RESP_ERR_NON_EMPTY_GROUP ? advice : NULL, err);
}

oriel_status admin_delete_group(admin *a, const char *group, oriel_error *err) {
    rd_kafka_DeleteGroup_t *doomed = rd_kafka_DeleteGroup_new(group);
    request r = {.action = "delete group",
                 .name = group,
                 .harmless = RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND,
                 .read = read_deletion};
    request_begin(a, &r);
    rd_kafka_DeleteGroups(r.handle, &doomed, 1, r.options, r.queue);
    rd_kafka_DeleteGroup_destroy(doomed);
    return request_end(&r, err);
}

typedef struct wanted_offsets {
    position *positions;
    size_t count;
} wanted_offsets;

static oriel_status read_offsets(const request *r, rd_kafka_event_t *answer, oriel_error *err) {
    const wanted_offsets *wanted = r->context;
    size_t count;
    const rd_kafka_group_result_t *result =
        *rd_kafka_ListConsumerGroupOffsets_result_groups(answer, &count);
    rd_kafka_resp_err_t code = rd_kafka_error_code(rd_kafka_group_result_error(result));
    if (!code)
        code = position_list_read(rd_kafka_group_result_partitions(result), wanted->positions,
                                  wanted->count);
    return request_judge(r, code, NULL, err);
}

oriel_status admin_look_up(admin *a, const char *group, position *positions, size_t count,
                           oriel_error *err) {
    rd_kafka_topic_partition_list_t *list = position_list_asking(positions, count);
    rd_kafka_ListConsumerGroupOffsets_t *question =
        rd_kafka_ListConsumerGroupOffsets_new(group, list);
    request r = {.action = "look up the offsets of group",
                 .name = group,
                 .read = read_offsets,
                 .context = &(wanted_offsets){positions, count}};
    request_begin(a, &r);
    rd_kafka_ListConsumerGroupOffsets(r.handle, &question, 1, r.options, r.queue);
    rd_kafka_ListConsumerGroupOffsets_destroy(question);
    rd_kafka_topic_partition_list_destroy(list);
    return request_end(&r, err);
}

typedef struct wanted_owners {
    const char **labels;
    int partition_count;
    arena *memory;
} wanted_owners;

static void note_owner(const wanted_owners *wanted, const rd_kafka_MemberDescription_t *member) {
    const rd_kafka_topic_partition_list_t *share =
        rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(member));
    const char *label =
        arena_text(wanted->memory, slice_of(rd_kafka_MemberDescription_client_id(member)));
    for (int i = 0; share && i < share->cnt; i++) {
        int partition = share->elems[i].partition;
        if (partition >= 0 && partition < wanted->partition_count)
            wanted->labels[partition] = label;
    }
}

static oriel_status read_owners(const request *r, rd_kafka_event_t *answer, oriel_error *err) {
    const wanted_owners *wanted = r->context;
    size_t count;
    const rd_kafka_ConsumerGroupDescription_t *found =
        *rd_kafka_DescribeConsumerGroups_result_groups(answer, &count);
    TRY(request_judge(r, rd_kafka_error_code(rd_kafka_ConsumerGroupDescription_error(found)), NULL,
                      err));
    if (rd_kafka_ConsumerGroupDescription_state(found) != RD_KAFKA_CONSUMER_GROUP_STATE_STABLE)
        return request_judge(r, RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS, NULL, err);
    for (size_t i = 0; i < rd_kafka_ConsumerGroupDescription_member_count(found); i++)
        note_owner(wanted, rd_kafka_ConsumerGroupDescription_member(found, i));
    return arena_check(wanted->memory, err);
}

oriel_status admin_find_owners(admin *a, const char *group, int partition_count, arena *memory,
                               const char ***out, oriel_error *err) {
    TRY(ALLOCATE(memory, *out, (size_t)partition_count, err));
    request r = {.action = "look up the members of group",
                 .name = group,
                 .read = read_owners,
                 .context = &(wanted_owners){*out, partition_count, memory}};
    request_begin(a, &r);
    rd_kafka_DescribeConsumerGroups(r.handle, &group, 1, r.options, r.queue);
    return request_end(&r, err);
}
