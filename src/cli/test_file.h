/* test_file.h - Cuts a self-checking SQL file into its cases, at the lines that start with --@. */
#pragma once

#include "base/arena.h"
#include "sql/parser.h"

typedef struct test_case {
    slice name;
    sql_script script; /* Starts at the --@test line. */
    bool must_fail;
    slice *messages; /* Each must be part of the failure's message. */
    size_t message_count;
} test_case;

typedef struct test_file {
    sql_script setup; /* What comes before the first --@test. It starts every case. */
    test_case *cases; /* A file with no --@test is one case, with an empty name. */
    size_t case_count;
} test_file;

/* The result lives in `a` and points into `text`. An unknown directive is ORIEL_INVALID_SQL. */
oriel_status test_file_parse(slice text, arena *a, test_file *out, oriel_error *err);
