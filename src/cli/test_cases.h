/* test_cases.h - `oriel test FILE.sql...`: SQL files that check themselves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Runs every case of every file. Returns the exit code. */
int test_case_files(char *const *paths, size_t path_count, bool restores_often);
