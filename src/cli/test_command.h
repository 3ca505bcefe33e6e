/* test_command.h - `oriel test`. */
#pragma once

/* argv[0] is "test". Returns the exit code. */
int test_command(int argc, char **argv);
