/* service.h - All of a server but HTTP: the catalog, and the queries that run from it.
 *
 *     request --> draft ----> command --> platform --> definitions --> duties --> work
 *                (a scratch               (its log)    (an engine that
 *                 copy of them)                         only plans)
 *
 * A statement that changes the catalog is tried in a draft and then logged as a command. Every
 * server applies the commands in order, and starts and stops work until that matches the catalog.
 * Starting up is the same thing, from the first command. It all runs on the thread of the loop. */
#pragma once

#include "server/registry/service_registry.h"
#include "server/service/edition.h"
#include "server/service/query_status.h"
#include "server/service/runner.h"

typedef struct duty duty;
typedef struct command_status command_status;

/* Queries that read topics. There can be ksql.max.push.queries of each kind at once. */
typedef enum quota { QUOTA_NONE, QUOTA_PUSH, QUOTA_STREAM_PULL } quota;

/* What a request goes on doing over many turns. It stays where it is until it is removed. */
typedef struct chore {
    /* Does a bounded share, and lowers *sleep_ms. It may remove this chore, but no other. */
    void (*step)(struct chore *self, int64_t *sleep_ms);
    const runner *push; /* If it is a push query. */
    quota quota;
    bool is_terminated; /* It has been told to end. */
    struct chore *next, **link;
} chore;

/* Entries on their way to the processing log. */
typedef struct log_queue {
    const source_def *stream; /* As it was built in. */
    arena arena;
    record *records;
    size_t count;
    uint64_t left_out;
} log_queue;

typedef struct service_options {
    uv_loop_t *loop;
    const settings *settings;
    const char *data_dir, *advertised_url;
    const char *queries_name; /* As in server_options, like the next three. */
    slice queries;
    const char *const *resets;
    size_t reset_count;
    void (*warn)(void *context, const char *message);
    void (*on_failure)(void *context, oriel_status status, const oriel_error *err); /* Fatal. */
    void *context;
} service_options;

struct service {
    service_options options;
    platform *platform;
    service_registry registry;
    arena arena;
    edition *built_in; /* The first, with the settings and what no command has defined. */
    edition *definitions;
    duty **duties; /* In the order of their commands, on the heap. */
    size_t duty_count;
    bool are_duties_stale; /* Some work may have to start or stop. */
    command_status **statuses;
    size_t status_count;
    int64_t last_command; /* Or -1. */
    chore *chores, **chores_end;
    log_queue log;
    struct forward_pool *forwards;
    int64_t max_push_queries;
    uv_idle_t soon;
    uv_timer_t later;
};

/* `s` must not move. Close it whatever the status; the loop must then run out before `s` goes. */
oriel_status service_open(service *s, const service_options *options, oriel_error *err);
/* Its chores must have been removed. */
void service_close(service *s);

/* Has the platform and the chores take a step before the loop next sleeps. */
void service_wake(service *s);
void service_warn(const service *s, const char *format, ...) PRINTF_LIKE(2);

void service_add_chore(service *s, chore *c);
void service_remove_chore(service *s, chore *c); /* It need not have been added. */
bool service_has_room(const service *s, quota kind);
/* The push query of that id, in any letter case, or NULL. */
chore *service_find_push(const service *s, const char *id);

/* Frees what the latest commands have left unused, unless stopped work may still be using it. */
void service_tidy(service *s);

static inline const catalog *service_catalog(const service *s) {
    return engine_catalog(s->definitions->engine);
}

/* As the platform's `await` and `withdraw`. */
static inline void service_await(service *s, waiter *w) {
    s->platform->class->await(s->platform, w);
    service_wake(s);
}

static inline void service_withdraw(service *s, waiter *w) {
    s->platform->class->withdraw(s->platform, w);
}
