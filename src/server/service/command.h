/* command.h - A statement that changes the catalog, with all that fixes what it means, so that it
 * does the same on every server and at every start. docs/stored-state.md has its format. */
#pragma once

#include "server/registry/pins.h"
#include "server/service/service.h"

typedef struct command {
    const char *sql;
    settings properties; /* That the request gave. */
    settings defaults;   /* The server's. Only the defining properties are kept. */
    settings variables;  /* Only those that the SQL mentions are kept. */
    position *starts;
    size_t start_count;
    int partitions; /* Of the topic of what it creates, if a broker has that; else 0. */
    schema_pins schemas;
} command;

struct command_status {
    int64_t number;
    const char *id; /* Such as stream/`HOT`/create. */
    const char *message;
    const char *query_id; /* Of the query that it started, or NULL. */
    bool has_failed;
};

/* command_format.c */
void command_append(buffer *out, const command *c);
/* It lives in `a`. One that is damaged or of a later version is ORIEL_BAD_DATA. */
oriel_status command_read(slice text, arena *a, command *out, oriel_error *err);

/* command.c */
bool is_command(const statement *s);
/* It borrows the catalog's settings and variables. */
command command_of(const statement *s, const catalog *c);
/* As engine_execute, but with `schemas` as the registry. Of PAUSE and RESUME it checks that they
 * name a query. */
oriel_status command_execute(engine *e, schema_registry *schemas, const statement *s, outcome *out,
                             oriel_error *err);
oriel_status command_note_partitions(const command *made, catalog *c, const source_def *created,
                                     oriel_error *err);

/* Removes all that SET and DEFINE have given. */
oriel_status command_leave_context(catalog *c, oriel_error *err);

/* Logs it, and applies all up to it. Another server's may have come first and made it invalid. */
oriel_status command_submit(service *s, const command *c, const command_status **out,
                            oriel_error *err);
/* Applies those that are new: all there are if `to_the_end`, else those at hand. */
oriel_status commands_apply(service *s, bool to_the_end, oriel_error *err);

/* command_status.c */
/* For a statement that is about to be executed in `c`. The texts live in its arena. */
void command_describe(const statement *s, const catalog *c, command_status *out);
/* Adds a copy to those of the service. */
oriel_status command_keep_status(service *s, const command_status *status, oriel_error *err);
/* The latest of that id, or NULL. */
const command_status *command_find_status(const service *s, const char *id);
