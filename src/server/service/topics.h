/* topics.h - What statements and requests do with the platform's topics. */
#pragma once

#include "server/service/service.h"

/* Whether it is Kafka's own, a server's or a registry's. No request may write to one. */
bool topic_is_internal(const char *name);

/* Makes the topic of a stream or table, unless it is there. */
oriel_status topic_provide(service *s, const source_def *source, int partitions, oriel_error *err);

typedef enum topic_intent { CHECK_ONLY, CHECK_AS_DELETED, CHECK_AND_MAKE } topic_intent;

/* Checks that the topic of what has just been defined in `c` suits it, or can be made.
 * *partitions is what plans are to go by, or 0 for no particular number. */
oriel_status topic_check(service *s, const catalog *c, const source_def *source,
                         topic_intent intent, int *partitions, oriel_error *err);

oriel_status topic_check_writable(const source_def *source, oriel_error *err);
/* As the platform's `append`. */
oriel_status topic_append(service *s, const source_def *source, const record *records, size_t count,
                          oriel_error *err);

typedef enum reading { READ_ALL, READ_NEW, READ_UP_TO_NOW } reading;

typedef struct stretch_list {
    stretch *items;
    size_t count;
} stretch_list;

/* Adds a stretch for each partition of a topic, unless the list has that topic. */
oriel_status topic_add_stretches(service *s, const char *name, reading how, arena *a,
                                 stretch_list *list, oriel_error *err);
/* The same for all that a query reads, from where auto.offset.reset says. */
oriel_status topic_find_starts_of(service *s, const plan *p, arena *a, stretch_list *list,
                                  oriel_error *err);
