/* changelog.h - A slot's store: a session of the local database, with every write copied to the
 * slot's partition of the changelog topic.
 *
 * The topic is the truth and the session follows it. The session is committed after the broker's
 * transaction, with the offset that it reflects, so catching up takes only the records after that.
 */
#pragma once

#include "runtime/kafka/workplace.h"

/* Start from the members up to `context`. */
typedef struct changelog {
    state_store store;
    workplace *place;
    int partition;
    oriel_status (*before_write)(void *context, oriel_error *err); /* Optional. */
    void *context;

    session *session;
    producer_topic *topic;
    uint64_t history; /* Tells this state from that of before a reset. */
    int64_t offset;   /* Up to which the session reflects the topic. */
    int64_t end_offset;
    receipt written;
    partition_reader *reader; /* While it catches up. */
    arena scratch;
} changelog;

/* Leaves `session` NULL while another worker still has it. */
oriel_status changelog_open(changelog *c, oriel_error *err);
void changelog_close(changelog *c, bool is_committed);

/* `history` is the one that the group's offsets name. What the session has of another is erased. */
oriel_status changelog_begin_replay(changelog *c, uint64_t history, oriel_error *err);
/* Applies what has arrived, and sets *has_worked if anything had. */
oriel_status changelog_replay(changelog *c, bool *has_worked, oriel_error *err);

static inline bool changelog_is_replaying(const changelog *c) {
    return c->reader != NULL;
}

/* Commits the session. All that it wrote must be committed on the broker. */
oriel_status changelog_commit(changelog *c, oriel_error *err);
