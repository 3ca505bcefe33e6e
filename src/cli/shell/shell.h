/* shell.h - What a shell remembers between statements, since a server remembers nothing of it. */
#pragma once

#include "cli/shell/own_server.h"
#include "cli/shell/rest_client.h"
#include "cli/shell/screen.h"
#include "sql/parser.h"

typedef struct named_texts {
    named_text *items;
    size_t count;
} named_texts;

typedef struct shell {
    arena arena;
    signal_watch signals;
    screen screen;
    own_server *own_server; /* NULL if it was given a URL. */
    rest_client *client;
    named_texts properties, variables; /* SET and DEFINE */
    int64_t sequence_number;           /* Of the latest command; -1 before the first. */
    bool is_interactive;
    bool has_exited;
    int script_depth; /* Of RUN SCRIPT. */
} shell;

/* One statement on its way. */
typedef struct turn {
    shell *shell;
    arena *arena;            /* Lives as long as it does. */
    const char *file_name;   /* NULL if it was typed at the prompt. */
    sql_script text;         /* And its place in the file. */
    sql_script surroundings; /* As much of the file as is at hand, for messages. */
} turn;

/* Sets a property or a variable to a copy of `text`, or removes it if that is NULL. */
oriel_status named_texts_put(named_texts *list, arena *a, const char *name, const char *text,
                             oriel_error *err);
const char *named_texts_find(const named_texts *list, const char *name); /* Or NULL. */

/* The body of a request to /ksql or /query, in `a`. */
oriel_status shell_request_body(const shell *sh, slice sql, bool is_query, arena *a,
                                const char **body, oriel_error *err);
/* Sends statements to /ksql, and gives the first entity of the reply, or NULL. */
oriel_status shell_send(shell *sh, slice sql, arena *a, const json **entities, oriel_error *err);

/* Prints a message whose place, if it has one, counts from the start of the statement. */
void turn_diagnose(const turn *t, severity level, const oriel_error *message);
/* Prints an object's `message` as a warning. */
void turn_warn_of(const turn *t, const json *warning);
/* Prints the `warnings` of an entity or a query's header. */
void turn_warn(const turn *t, const json *holder);
