/* infer_command.h - oriel infer. */
#pragma once

/* argv[0] is the command's name. Returns the exit code. */
int infer_command(int argc, char **argv);
