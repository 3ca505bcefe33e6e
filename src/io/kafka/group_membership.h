/* group_membership.h - What a producer needs of a group. For use inside this folder. */
#pragma once

#include "io/kafka/client.h"
#include "io/kafka/group.h"

/* As it was when the partitions were assigned, so that a commit of stale work is refused. */
const rd_kafka_consumer_group_metadata_t *group_membership(const group *g);

rd_kafka_topic_partition_list_t *position_list_of(const position *positions, size_t count);
