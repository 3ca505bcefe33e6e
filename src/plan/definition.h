/* definition.h - Works out the stream or table that a statement defines. Nothing here changes the
 * catalog or the registry, so a statement that is refused or only explained leaves no trace. */
#pragma once

#include "plan/plan.h"

typedef struct definition {
    source_def *source;
    topic_def topic;
    source_def *late; /* The source's stream of late records, or NULL. */
    topic_def late_topic;
} definition;

/* CREATE STREAM or TABLE with a list of columns. */
oriel_status define_source(const catalog *c, const statement *s, definition *out, oriel_error *err);
/* CREATE ... AS SELECT, whose query has the plan `query`. A LATE_TOPIC adds to that plan. */
oriel_status define_sink(const catalog *c, const statement *s, plan *query, definition *out,
                         oriel_error *err);
/* ALTER: `old` with the statement's columns added. */
oriel_status define_altered(const catalog *c, const statement *s, const source_def *old,
                            source_def **out, oriel_error *err);

/* Checks that INSERT INTO may put the rows of `query` in `sink`, and has the query give its columns
 * in the sink's order and types. *query_id is NULL unless the statement gives one. */
oriel_status fit_insert(const catalog *c, const statement *s, const source_def *sink, plan *query,
                        const char **query_id, oriel_error *err);
/* Checks that CREATE OR REPLACE changes no more than to append columns. */
oriel_status check_replacement(const source_def *old, const source_def *new, oriel_error *err);

/* How the rows of a bare SELECT are encoded, if they are asked for as records. */
oriel_status define_projection(const plan *query, record_format *out, oriel_error *err);
