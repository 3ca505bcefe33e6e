/* log.h - The embedded log: a server's topics and commands, in one session of its database.
 *
 * A topic has one partition, whatever number it states. What is in memory may run ahead of the
 * database until log_commit, so a write that fails leaves the whole log failed: from then on it
 * gives that failure to every reader and writer. docs/embedded-log.md has the format. */
#pragma once

#include "io/database.h"
#include "io/kafka/admin.h"
#include "server/local/log_block.h"

typedef struct log_reader log_reader;

/* How far compaction has got with a topic. */
typedef struct compacted {
    int64_t end;          /* Before it, no key is there twice. */
    int64_t kept_count;   /* Of the records before that. */
    int64_t tombstone_ms; /* When the first tombstone among them was appended, or INT64_MAX. */
} compacted;

typedef struct log_topic {
    struct log_topic *next; /* In the order of their ids. */
    uint64_t id;            /* No other topic has ever had it. */
    int partitions, replicas;
    bool expires, compacts;
    int64_t retention_ms; /* 0 for the server's default, -1 for ever. */
    int64_t start, end;
    int64_t appended_ms; /* Of its last block. It never goes back, though the clock may. */
    compacted compacted;

    log_draft unwritten;
    bool expects_more; /* A query that writes it is behind, so its readers are not at the end. */
    log_reader *readers;
    buffer tail; /* Its last records, for as long as readers that had caught up need them. */
    char name[];
} log_topic;

/* Start from the members up to `context`. */
typedef struct embedded_log {
    void (*on_growth)(void *context); /* A topic has more to read, or has gone. */
    void *context;

    database *db;
    session *session;
    state_store *store;
    uint64_t identity; /* Random, and drawn once. */
    uint64_t next_topic_id;
    int64_t command_count;
    log_topic *topics;
    size_t unwritten_bytes;
    bool has_grown; /* Since the last commit. */
    buffer scratch;
    oriel_status failure;
    oriel_error error;
} embedded_log;

/* With a NULL path nothing outlasts it. Close it whatever the status, after its readers. */
oriel_status log_open(embedded_log *log, const char *path, oriel_error *err);
void log_close(embedded_log *log);

/* Gives the log's failure, if it has one. */
oriel_status log_check(const embedded_log *log, oriel_error *err);
/* Makes `status` the log's failure, if it is the first. Returns it. */
oriel_status log_note(embedded_log *log, oriel_status status, const oriel_error *err);

/* Commands are numbered from 0. One is durable when it has been added. */
oriel_status log_add_command(embedded_log *log, slice command, oriel_error *err);
oriel_status log_get_command(embedded_log *log, int64_t number, buffer *out, oriel_error *err);

log_topic *log_find(const embedded_log *log, const char *name); /* Or NULL. */
oriel_status log_require(const embedded_log *log, const char *name, log_topic **out,
                         oriel_error *err);
/* Finds the topic, or creates it. */
oriel_status log_ensure(embedded_log *log, const topic_recipe *recipe, log_topic **out,
                        oriel_error *err);
oriel_status log_delete(embedded_log *log, log_topic *t, oriel_error *err);

/* Copies records, which can be read after the next log_flush at the latest. */
oriel_status log_append(embedded_log *log, log_topic *t, const record *records, size_t count,
                        oriel_error *err);
oriel_status log_flush(embedded_log *log, oriel_error *err);

/* These three are written by log_commit, which must come before any other use of the log. */

/* Empties the draft onto the end of the topic. */
oriel_status log_put_draft(embedded_log *log, log_topic *t, log_draft *draft, oriel_error *err);
/* Replaces the block with that end. One with no records is removed. */
oriel_status log_put_block(embedded_log *log, const log_topic *t, const log_block *block,
                           oriel_error *err);
/* Stores the members up to `compacted`. */
oriel_status log_put_topic(embedded_log *log, const log_topic *t, oriel_error *err);
/* `partner`, unless NULL, commits in the same atomic write. It is not synced. */
oriel_status log_commit(embedded_log *log, session *partner, oriel_error *err);

/* Removes the records before `start`, which is the end of a block. */
oriel_status log_cut_front(embedded_log *log, log_topic *t, int64_t start, oriel_error *err);

/* The block lasts for the call, which must not use the log. */
typedef oriel_status log_visit_fn(void *context, const log_block *block, bool *stop,
                                  oriel_error *err);
/* Visits in order the blocks that end after `offset`. */
oriel_status log_scan(embedded_log *log, const log_topic *t, int64_t offset, log_visit_fn *visit,
                      void *context, oriel_error *err);
