/* guard_passwords.h - Basic authentication. */
#pragma once

#include "server/guard.h"

typedef struct authenticator authenticator;

/* Close *out whatever the status. */
oriel_status authenticator_open(uv_loop_t *loop, const guard_options *options, authenticator **out,
                                oriel_error *err);
void authenticator_close(authenticator *a); /* Accepts NULL. The loop must have run out. */

/* Admits the request or refuses it, at once or in a later turn of the loop. */
void authenticator_check(authenticator *a, http_exchange *x);
