/* position_list.h - Positions as librdkafka's lists of offsets. For use inside this folder. */
#pragma once

#include "io/kafka/client.h"
#include "io/kafka/position.h"

/* To be committed. */
rd_kafka_topic_partition_list_t *position_list_of(const position *positions, size_t count);
/* To be filled in: it has only the topics and partitions. */
rd_kafka_topic_partition_list_t *position_list_asking(const position *positions, size_t count);

/* The first of any entry. Accepts NULL. */
rd_kafka_resp_err_t position_list_error(const rd_kafka_topic_partition_list_t *list);
/* Fills the positions from the answer, unless it has an error. */
rd_kafka_resp_err_t position_list_read(const rd_kafka_topic_partition_list_t *list,
                                       position *positions, size_t count);
