/* table_share.h - Which partitions of a table are this server's, and whose the others are.
 *
 * The servers form a consumer group that reads and commits nothing, and each goes by its URL there.
 * Whenever the group has shared the partitions out, each asks the broker who has got what. Until it
 * hears, it goes by what it knew. */
#pragma once

#include "server/kafka/broker_link.h"

/* One way that the partitions have been shared out. */
typedef struct allotment {
    bool *is_own;         /* Like the next two, it has an item for each partition. */
    const char **urls;    /* Of the other servers; or NULL. */
    offset_range *ranges; /* At that time. */
} allotment;

typedef struct inquiry inquiry;

/* Start from the members up to `partition_count`. */
typedef struct table_share {
    broker_link *link;
    const char *topic;
    int partition_count;

    arena arena;
    const char *group_name, *label;
    group *group;
    bool is_in_doubt;
    int64_t next_try_ms;
    inquiry *asked, *answered; /* Either may be NULL. */
} table_share;

/* Close it whatever the status. */
oriel_status table_share_open(table_share *s, const char *state_name, oriel_error *err);
void table_share_close(table_share *s);

/* Several times a second. It sets *has_changed if there is a new allotment. */
oriel_status table_share_poll(table_share *s, bool *has_changed, oriel_error *err);
/* NULL at first. It is good until the next poll. */
const allotment *table_share_allotment(const table_share *s);
