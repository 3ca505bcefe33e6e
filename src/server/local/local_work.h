/* local_work.h - A persistent query, or a table kept for pull queries, on the embedded log.
 *
 * It has a session of its own. Its state, its positions and its output are committed in one atomic
 * write, and nobody can read the output before that. So each record has its effect exactly once. */
#pragma once

#include "server/local/log.h"
#include "server/service/runner.h"

/* What is kept beside each of the runner's inlets. */
typedef struct work_input {
    uint64_t topic_id;
    int64_t committed; /* Its position at the last commit. */
    int64_t first_end; /* Where the topic ended when the work started. */
    int64_t goal;      /* And where at local_work_set_goal. */
} work_input;

typedef struct work_output {
    const source_def *sink;
    log_draft draft;
} work_output;

typedef struct local_work {
    work base;
    struct local_work *next; /* The platform's. */
    embedded_log *log;
    session *session;
    engine_storage storage;
    runner runner;
    arena arena;
    work_input *inputs;
    work_output outputs[MOST_OUTPUTS];
    size_t output_count;

    int64_t given_ms; /* query_given_ms at the last commit. */
    int64_t commit_interval_ms, last_commit_ms, commit_cost_us;
    bool has_caught_up; /* With `first_end`. */
    oriel_status failure;
    oriel_error error;
} local_work;

oriel_status local_work_start(platform *p, embedded_log *log, const work_order *order,
                              local_work **out, oriel_error *err);
/* Commits unless it has failed, and frees it. */
void local_work_stop(local_work *w);
oriel_status local_work_forget(embedded_log *log, const char *state_name, oriel_error *err);

/* Does a bounded share, and commits if that is due. A failure is kept in `failure`. */
void local_work_step(local_work *w, int64_t *sleep_ms);
/* Sets `expects_more` of the topics that it writes, if it is behind or has output to commit. A join
 * then waits for that side, and no reader takes the gap for a quiet stream. */
void local_work_announce_more(const local_work *w);

/* Its goal is to have taken and committed all that its topics hold now. */
void local_work_set_goal(local_work *w);
/* Whether it has, or has failed. It commits if only that is lacking. */
bool local_work_reach_goal(local_work *w);

bool local_work_writes(const local_work *w, const char *topic_name);
/* Whether `writer` writes a topic that `w` reads. */
bool local_work_follows(const local_work *w, const local_work *writer);
int64_t local_work_lag(const local_work *w);
/* The same for work that is not running, from its stored positions; -1 if they cannot be read. */
int64_t local_work_backlog(embedded_log *log, const work_order *order);
