/* own_server.h - The server that a shell without a URL runs for itself, on a thread. */
#pragma once

#include "cli/shell/signal_watch.h"
#include "plan/catalog.h"

typedef struct own_server own_server;

/* Returns once it listens. Without a `data_dir` its data is temporary. It borrows that and `given`.
 * Stop it whatever the status. */
oriel_status own_server_start(const settings *given, const char *data_dir, signal_watch *signals,
                              own_server **out, oriel_error *err);
/* Only this user can reach it. */
const char *own_server_socket_path(const own_server *s);

/* Prints the warnings that it has kept back, so as not to write into a prompt. Accepts NULL. */
void own_server_print_warnings(own_server *s);

/* Fails if the server did. Accepts NULL. */
oriel_status own_server_stop(own_server *s, oriel_error *err);
