/* metrics.h - GET /metrics: the server's figures in Prometheus's text format. */
#pragma once

#include "server/rest/call.h"

route_fn serve_metrics;
