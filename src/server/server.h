/* server.h - ksqlDB's HTTP API in front of a service, on one thread. */
#pragma once

#include "plan/catalog.h"

typedef struct server server;

/* It borrows them all. */
typedef struct server_options {
    const settings *settings;
    const char *socket_path; /* A Unix socket, to listen on in place of `listeners`; or NULL. */
    const char *data_dir;
    const char *queries_name; /* Of a file of statements that are all there are to be; or NULL. */
    slice queries;
    const char *const *resets; /* Names of that file's queries whose state is to be dropped. */
    size_t reset_count;
    bool waives_authentication;
    void (*warn)(void *context, const char *message); /* On the thread that runs it. */
    void *context;
} server_options;

/* Takes up what is stored, and listens. Close it whatever the status. */
oriel_status server_open(const server_options *options, server **out, oriel_error *err);
const char *server_url(const server *s);
/* Serves until it is stopped, on any one thread. SIGPIPE must be ignored. */
oriel_status server_run(server *s, oriel_error *err);
/* For any thread, and for a signal handler. */
void server_stop(server *s);
/* Commits what the queries have done. Accepts NULL. */
void server_close(server *s);
