/* command_log.h - The commands of all the servers of a service, in a topic of one partition that
 * never expires. A command's number is its offset. */
#pragma once

#include "server/kafka/broker_link.h"

/* Start from `link`. */
typedef struct command_log {
    broker_link *link;
    buffer topic;
    producer *producer; /* NULL after a failure, until it is next needed. Likewise `reader`. */
    fetcher *fetcher;
    partition_reader *reader;
    arena arena; /* Holds `fetched`. */
    fetched fetched;
    size_t given_count; /* Of those. */
    int64_t next_try_ms;
} command_log;

/* Creates the topic if need be. Close it whatever the status. */
oriel_status command_log_open(command_log *c, oriel_error *err);
void command_log_close(command_log *c);
void command_log_tick(command_log *c);

/* As add_command and read_commands of a platform. */
oriel_status command_log_add(command_log *c, slice command, int64_t *number, oriel_error *err);
oriel_status command_log_read(command_log *c, bool to_the_end, command_fn *take, void *context,
                              oriel_error *err);

/* All before this offset have been given. */
int64_t command_log_position(const command_log *c);
