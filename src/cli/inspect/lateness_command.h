/* lateness_command.h - oriel lateness. */
#pragma once

/* argv[0] is "lateness". Returns the exit code. */
int lateness_command(int argc, char **argv);
