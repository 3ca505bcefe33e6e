/* transport.h - HTTP to a schema registry, with libcurl, as ksql.schema.registry.* says. */
#pragma once

#include <curl/curl.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "plan/catalog.h"

typedef struct registry_address {
    const char *url;             /* With no user, and no slash at its end. */
    const char *user, *password; /* Or NULL. */
} registry_address;

/* Start from `is_closing`. It is for one thread at a time. */
typedef struct transport {
    const atomic_bool *is_closing; /* Cuts a request short. */
    CURL *curl;
    struct curl_slist *headers;
    arena arena;
    registry_address *addresses;
    size_t address_count;
    size_t current; /* The one that was asked last. */
} transport;

typedef struct registry_request {
    const char *method, *path;
    const char *body; /* Or NULL. */
} registry_request;

typedef struct registry_reply {
    long status;
    buffer body;
} registry_reply;

/* transport_settings.c: an unfit setting is ORIEL_MISUSE. Close it whatever the status. */
oriel_status transport_open(transport *t, const settings *s, oriel_error *err);
void transport_close(transport *t);

/* Tries each address in turn until one answers. If none does, that is ORIEL_UNAVAILABLE, or
 * ORIEL_MISUSE if the settings seem to be at fault. The reply lives in `a`. */
oriel_status transport_ask(transport *t, registry_request request, arena *a, registry_reply *out,
                           oriel_error *err);

/* For messages. */
static inline const char *transport_url(const transport *t) {
    return t->addresses[t->current].url;
}

/* Sets an option of libcurl, and gives a status. */
#define TRANSPORT_SET(t, option, value, err) \
    transport_check(curl_easy_setopt((t)->curl, option, value), #option, err)
oriel_status transport_check(CURLcode result, const char *option, oriel_error *err);
