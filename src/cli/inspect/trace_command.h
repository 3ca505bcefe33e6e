/* trace_command.h - oriel trace. */
#pragma once

/* argv[0] is "trace". Returns the exit code. */
int trace_command(int argc, char **argv);
