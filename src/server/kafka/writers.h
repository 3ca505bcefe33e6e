/* writers.h - The persistent queries whose time others may follow, and what they have promised.
 *
 * One is known from when it is first started or expected until it is forgotten. The
 * loop's readers of its sink share one survey, which runs only while they ask. */
#pragma once

#include "runtime/kafka/writer_watch.h"
#include "server/kafka/broker_link.h"

typedef struct known_writer known_writer;

/* Start from `link`. */
typedef struct writer_list {
    broker_link *link;
    known_writer *first;
} writer_list;

/* Does nothing unless the order's query makes its sink, and can be followed. It asks no broker. */
oriel_status writers_add(writer_list *list, const work_order *order, const char *group_name,
                         oriel_error *err);
/* Forgets the one of that group, or all if that is NULL. */
void writers_forget(writer_list *list, const char *group_name);

/* Gives a cluster its own copies of those that a plan follows. */
oriel_status writers_introduce(writer_list *list, const plan *p, cluster *c, oriel_error *err);

/* As promised_ms of a platform. `own` is that inlet's. */
int64_t writers_promised_ms(writer_list *list, const inlet *in, promise *own);
/* Several times a second. */
void writers_tick(writer_list *list);
