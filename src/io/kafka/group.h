/* group.h - One member of a consumer group, which is told its partitions and keeps their offsets.
 * It reads no records: a fetcher does. It belongs to one thread. */
#pragma once

#include "io/kafka/position.h"

typedef struct group group;

typedef struct group_options {
    const char *name;
    const char *topic; /* Whose partitions the group shares out. */
    const char *label; /* By which admin_find_owners names this member, or NULL. */
    bool is_impatient; /* It is given up for dead as early as a broker allows by default. */
} group_options;

oriel_status group_join(const kafka_options *options, group_options own, group **out,
                        oriel_error *err);
void group_leave(group *g); /* Accepts NULL. */

typedef enum group_event {
    GROUP_UNCHANGED,
    GROUP_ASSIGNED,
    GROUP_REVOKED, /* A last commit can still be made. */
    GROUP_LOST,    /* Others may have the partitions already. */
} group_event;

/* Does not wait. The group is held up from any event until the next call. */
oriel_status group_poll(group *g, group_event *out, oriel_error *err);

/* The partitions of the last GROUP_ASSIGNED. */
size_t group_partition_count(const group *g);
int group_partition(const group *g, size_t index);

/* Fills in what is committed. It is ORIEL_UNAVAILABLE while a transaction has that in doubt. */
oriel_status group_look_up(group *g, position *positions, size_t count, oriel_error *err);

/* Commits outside any transaction. */
oriel_status group_commit(group *g, const position *positions, size_t count, oriel_error *err);
