/* run_options.h - The command line of the commands that run a script: run, trace, lateness,
 * server and shell; and of infer. Every text points into argv. */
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
    COMMAND_INFER = 32,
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

    /* For streams that are inferred. */
    text_list times; /* [NAME=]FIELD, as typed. */
    const char *time_format;
    size_t sample_mib;
    stated_header header;

    /* Of trace and lateness, as typed. */
    const char *query, *key, *from, *to, *limit, *svg_path;
    text_list graces;

    const char *url, *user, *ca_path; /* Of shell. */
} run_options;

#define INFERENCE_HELP                                                                             \
    "  --time [NAME=]FIELD       The field with each record's time, such as ts or meta.sent.\n"    \
    "  --time-format PATTERN     Its pattern, such as d/M/yyyy, if the sample leaves that open.\n" \
    "  --header-line N           The line of a CSV file's header, or 0 if it has none.\n"          \
    "  --sample MIB              How many MiB of text to infer from. The default is 1.\n"

const char *command_name(command_kind command);

/* argv[0] is the command's name. The lists live in `a`. Wrong usage is ORIEL_MISUSE. */
oriel_status run_options_parse(command_kind command, int argc, char **argv, arena *a,
                               run_options *out, oriel_error *err);
