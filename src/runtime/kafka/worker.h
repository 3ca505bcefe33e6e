/* worker.h - A thread that is one member of a job's group, and runs the slots that it is given. */
#pragma once

#include "runtime/kafka/job.h"

oriel_status worker_start(job *j, size_t number, worker **out, oriel_error *err);

/* Whether it has an assignment, and has committed all of it up to the end. Hold the lock. */
bool worker_has_finished(const worker *w);
/* Hold the lock for this too. */
const gauges *worker_gauges(const worker *w);

/* Waits for it to end, once its job is stopping. Accepts NULL. */
void worker_join(worker *w);
