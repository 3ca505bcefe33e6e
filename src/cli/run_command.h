/* run_command.h - oriel run: SQL over files and pipes. */
#pragma once

/* argv[0] is "run". Returns the exit code. */
int run_command(int argc, char **argv);
