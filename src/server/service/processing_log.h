/* processing_log.h - The stream KSQL_PROCESSING_LOG, which tells of records that queries could not
 * read, of expressions that failed, and of queries that did. */
#pragma once

#include "server/service/service.h"

/* Defines the stream, and makes its topic. */
oriel_status processing_log_open(service *s, oriel_error *err);

/* These only queue an entry, so the platform's callbacks may call them. */
void processing_log_notice(service *s, const char *query_id, const plan *p, const notice *n);
void processing_log_failure(service *s, const char *query_id, const char *message);

void processing_log_flush(service *s);
