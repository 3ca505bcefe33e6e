/* http2.h - HTTP/2, to which a connection turns from HTTP/1.1. */
#pragma once

#include "server/http/exchange.h"

/* What a client sends first. */
slice http2_preface(void);
void http2_start(connection *c);

/* Whether an HTTP/1.1 request asks to be answered in HTTP/2. */
bool http2_is_requested(const http_exchange *x);
/* Makes a whole request the first stream. If that cannot be done, it changes nothing. */
bool http2_start_by_upgrade(http_exchange *x);
