/* group_membership.h - What a producer needs of a group. For use inside this folder. */
#pragma once

#include "io/kafka/group.h"
#include "io/kafka/position_list.h"

/* As it was when the partitions were assigned, so that a commit of stale work is refused. */
const rd_kafka_consumer_group_metadata_t *group_membership(const group *g);
