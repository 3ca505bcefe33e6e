/* http1.h - HTTP/1.1 and 1.0, with which every connection starts. */
#pragma once

#include "server/http/exchange.h"

bool http1_start(connection *c); /* False for lack of memory. */

/* Agrees to a request's Upgrade, with the reply's headers so far. */
void http1_send_switch(http_exchange *x, const char *protocol_name);
