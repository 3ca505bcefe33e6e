/* handoff.h - Carries the rows of a job that has no sink from its workers to its watchers, which
 * run on the main thread. A worker waits until its rows have been taken, so they are never copied,
 * and never committed before they are seen. */
#pragma once

#include "runtime/kafka/cluster.h"

/* For a worker. */
oriel_status handoff_give(cluster *c, const query *q, const batch *rows, oriel_error *err);

/* For the main thread. A watcher's failure becomes the run's. */
void handoff_take_all(cluster *c);
/* The same, until a count that is kept under the cluster's lock is down to 0. */
void handoff_take_until_none(cluster *c, const size_t *worker_count);
/* For a worker that ends: lowers such a count. */
void handoff_leave(cluster *c, size_t *worker_count);
