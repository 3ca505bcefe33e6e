/* entities.h - What /ksql answers to each statement, in the shapes that ksqlDB's clients decode. */
#pragma once

#include "server/rest/call.h"
#include "server/service/draft.h"

/* What an entity is made from. */
typedef struct answer {
    buffer *out;
    draft *draft;
    const statement *statement;
    const effect *effect;
    const query_status *queries;
    size_t query_count;
    oriel_error *err;
} answer;

/* entities.c */
/* Adds the entity of a statement that has been executed, if it has one. */
oriel_status put_entity(buffer *out, draft *from, const statement *s, const effect *e,
                        oriel_error *err);
/* Its first three members. The warnings are those of `p`, which may be NULL. */
void open_entity(buffer *out, const char *type, const statement *s, const plan *p);
void put_warnings(buffer *out, const plan *p);
const char *command_status_name(const command_status *status);
void put_command_status(buffer *out, const char *name, const command_status *status);
/* "host:port" */
const char *host_of_url(const char *url);

/* entity_schema.c */
void put_type(buffer *out, const char *name, const sql_type *type);
void put_fields(buffer *out, const char *name, const schema *s);
void put_window_type(buffer *out, const schema *s);

/* entity_sources.c */
oriel_status answer_sources(const answer *a, bool of_tables);
oriel_status answer_source(const answer *a);
oriel_status answer_topics(const answer *a);

/* entity_queries.c */
void put_running_query(const answer *a, const query_status *q);
oriel_status answer_queries(const answer *a);
oriel_status answer_explanation(const answer *a);

/* entity_functions.c */
oriel_status answer_functions(const answer *a);
oriel_status answer_function(const answer *a);

static inline arena *answer_arena(const answer *a) {
    return &a->draft->engine->arena;
}

/* A cell of the rows that the engine has reported, all of which are text. */
static inline value answer_cell(const answer *a, size_t row, size_t column) {
    return a->effect->outcome.report.rows.columns[column][row];
}
