/* rest_client.h - Requests to a server of ksqlDB's HTTP API, one at a time. A signal that asks to
 * stop ends any wait. */
#pragma once

#include "cli/shell/reply.h"
#include "cli/shell/signal_watch.h"

typedef struct rest_client rest_client;

/* All but `url` may be NULL. */
typedef struct rest_target {
    const char *url;
    const char *socket_path; /* A Unix socket, to connect to in place of the URL's host. */
    const char *user, *password;
    const char *ca_path;
} rest_target;

/* Checks a URL as typed, and gives it whole and with no slash at its end. */
oriel_status rest_url_parse(const char *typed, arena *a, const char **url, oriel_error *err);

/* It borrows both. Free it whatever the status. */
oriel_status rest_client_new(const rest_target *target, signal_watch *signals, rest_client **out,
                             oriel_error *err);
void rest_client_free(rest_client *c); /* Accepts NULL. */

/* POSTs `body`, or GETs if that is NULL, and parses the whole reply into `a`. If the server refuses
 * a statement, that is ORIEL_INVALID_SQL, with any place in it that the server named. */
oriel_status rest_fetch(rest_client *c, const char *path, const char *body, arena *a,
                        const json **reply, oriel_error *err);

/* The same, but returns once the reply has begun well. Hang up whatever the status. */
oriel_status rest_send(rest_client *c, const char *path, const char *body, oriel_error *err);
/* Takes the next line that has come, if there is one. It lasts until the next wait. */
bool rest_take_line(rest_client *c, slice *line);
/* Waits for more of the reply, for a signal, or for `timeout_ms`. Fails if the reply breaks off. */
oriel_status rest_wait(rest_client *c, int timeout_ms, oriel_error *err);
/* Whether the reply is whole, and all of it was taken. */
bool rest_is_at_end(const rest_client *c);
/* Ends a request, and with it any push query. */
void rest_hang_up(rest_client *c);
