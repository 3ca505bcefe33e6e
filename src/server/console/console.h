/* console.h - The routes of the web console, which otherwise uses ksqlDB's API like any client. */
#pragma once

#include "server/rest/call.h"

route_fn serve_console;          /* The page. */
route_fn serve_console_asset;    /* A file that it loads. */
route_fn serve_console_overview; /* The catalog and the queries' figures, for that page alone. */
