/* http1_parser.h - Reads one HTTP/1 request after another into exchanges. */
#pragma once

#include "server/http/exchange.h"

typedef struct http1_parser http1_parser;

typedef struct http1_terms {
    bool is_http10, keeps_alive;
} http1_terms;

http1_parser *http1_parser_new(connection *c); /* NULL for lack of memory. */
void http1_parser_free(http1_parser *p);

/* Takes input as far as the end of a request, and makes the exchange at its start. Returns what is
 * wrong, or NULL; after a fault it must not be called again. */
const refusal *http1_parse(http1_parser *p);
/* Of the latest head. */
http1_terms http1_parser_terms(const http1_parser *p);

const char *http1_status_text(int status);
