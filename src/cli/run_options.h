/* run_options.h - The command line of oriel run. Every text points into argv. */
#pragma once

#include "format/row_writer.h"

typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

typedef struct run_options {
    const char *script_path;   /* NULL if the SQL comes from -e. */
    text_list sql;             /* -e */
    text_list inputs, outputs; /* [NAME=]FILE, as typed. */
    const char *summary_path;  /* Or NULL. */
    bool has_format;
    output_format format;
    size_t thread_count;
    const char *threads;     /* As typed, or NULL. */
    const char *config_path; /* Or NULL, like the other texts below. */
    text_list properties;    /* -X NAME=VALUE, as typed. */
    const char *data_dir;
    size_t memory_limit; /* In bytes, or 0 for none. */
    text_list resets;
    const char *broker, *start;
    bool new_input, until_end, follow, keep_open, strict, exact_csv, wants_help;
} run_options;

extern const char run_help[];

/* argv[0] is "run". The lists live in `a`. Wrong usage is ORIEL_MISUSE. */
oriel_status run_options_parse(int argc, char **argv, arena *a, run_options *out, oriel_error *err);
