/* admin.h - Asks a cluster about its topics, and changes them. Threads may share one. */
#pragma once

#include "io/kafka/position.h"

typedef struct admin admin;

/* Returns once a broker has answered, and else fails with what stood in the way. */
oriel_status admin_open(const kafka_options *options, admin **out, oriel_error *err);
void admin_close(admin *a); /* Accepts NULL. */

/* Passes on the client's trouble, from one thread only. */
void admin_poll(admin *a);

/* Whether any broker answers in that time. An admin that lives long needs this now and then, as it
 * also frees what is kept of topics that have gone. */
bool admin_probe(admin *a, int timeout_ms);

/* Empty if the cluster has none. */
oriel_status admin_cluster_id(admin *a, arena *memory, const char **out, oriel_error *err);

typedef struct topic_facts {
    const char *name;
    int partitions; /* As stated; 0 if there is no such topic. */
    int replicas;
} topic_facts;

oriel_status admin_list_topics(admin *a, arena *memory, topic_facts **out, size_t *count,
                               oriel_error *err);
oriel_status admin_find_topic(admin *a, const char *topic, topic_facts *out, oriel_error *err);
/* 0 if there is no such topic. */
oriel_status admin_count_partitions(admin *a, const char *topic, int *count, oriel_error *err);
/* The same, but that is ORIEL_FAILED. */
oriel_status admin_require_partitions(admin *a, const char *topic, int *count, oriel_error *err);

typedef struct topic_recipe {
    const char *name;
    int partitions;
    int replicas;         /* -1 for the broker's default. */
    const char *cleanup;  /* cleanup.policy */
    int64_t retention_ms; /* 0 for the broker's default. */
    bool is_internal;     /* It gets small segments, since only closed ones are cleaned. */
} topic_recipe;

/* Returns once the topic can be used. Another client may have made it meanwhile. */
oriel_status admin_create_topic(admin *a, const topic_recipe *recipe, oriel_error *err);

/* Neither need exist. A group that has members is not deleted. */
oriel_status admin_delete_topic(admin *a, const char *topic, oriel_error *err);
oriel_status admin_delete_group(admin *a, const char *group, oriel_error *err);

/* Lets the broker drop what lies before an offset. It does not wait, and failure does no harm. */
void admin_purge(admin *a, const char *topic, int partition, int64_t offset);

/* The end is that of all records, also those of open transactions. */
typedef struct offset_range {
    int64_t start, end;
} offset_range;

oriel_status admin_offsets(admin *a, const char *topic, int partition, offset_range *out,
                           oriel_error *err);

/* The same for partitions 0 and on. */
oriel_status admin_all_offsets(admin *a, const char *topic, int partition_count, offset_range *out,
                               oriel_error *err);

/* Of the first record whose timestamp is `time_ms` or later, or else the end. */
oriel_status admin_offset_at(admin *a, const char *topic, int partition, int64_t time_ms,
                             int64_t *out, oriel_error *err);

/* Fills in what any group has committed, without waiting for its open transactions. */
oriel_status admin_look_up(admin *a, const char *group, position *positions, size_t count,
                           oriel_error *err);

/* For a group that shares out one topic: the label of the member that has each partition, or NULL.
 * It is ORIEL_UNAVAILABLE while they are being shared out. */
oriel_status admin_find_owners(admin *a, const char *group, int partition_count, arena *memory,
                               const char ***out, oriel_error *err);
