/* test_records.h - `oriel test -s`: a script, the records to feed it, and those it must write. */
#pragma once

#include <stdbool.h>

typedef struct record_test_paths {
    const char *script;
    const char *inputs;   /* Or NULL. */
    const char *expected; /* Or NULL, to print the records instead. */
} record_test_paths;

/* Returns the exit code. */
int test_records(const record_test_paths *paths, bool restores_often);
