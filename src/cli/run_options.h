/* run_options.h - The command line of the commands that run a script: run, trace, lateness,
 * server and shell. Every text points into argv. */
#pragma once

#include "format/row_writer.h"

typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

/* Bits, so that an option can belong to several. */
typedef enum command_kind {
    COMMAND_RUN = 1,
    COMMAND_TRACE = 2,
    COMMAND_LATENESS = 4,
    COMMAND_SERVER = 8,
    COMMAND_SHELL = 16,
} command_kind;

typedef struct run_options {
    command_kind command;
    const char *script_path;   /* NULL if the SQL comes from -e. */
    text_list sql;             /* -e */
    text_list inputs, outputs; /* [NAME=]FILE, as typed. */
    const char *summary_path;  /* Or NULL. */
    bool has_format;
    output_format format;
    size_t thread_count;
    const char *threads;     /* As typed, or NULL. */
    const char *config_path; /* Or NULL, like the other texts below. */
    text_list properties;    /* -X NAME=VALUE, and the options that stand for a setting. */
    const char *data_dir;
    size_t memory_limit; /* In bytes, or 0 for none. */
    text_list resets;
    const char *broker, *start;
    bool new_input, until_end, follow, keep_open, strict, exact_csv, no_auth, wants_help;

    /* Of trace and lateness, as typed. */
    const char *query, *key, *from, *to, *limit, *svg_path;
    text_list graces;

    const char *url, *user, *ca_path; /* Of shell. */
} run_options;

extern const char run_help[];

const char *command_name(command_kind command);

/* argv[0] is the command's name. The lists live in `a`. Wrong usage is ORIEL_MISUSE. */
oriel_status run_options_parse(command_kind command, int argc, char **argv, arena *a,
                               run_options *out, oriel_error *err);
