/* script_command.h - How every command that runs a script begins and ends. */
#pragma once

#include "cli/run.h"

typedef struct script_command {
    command_kind kind;
    const char *help;
    /* All that follows once the SQL has been executed, and before any record has moved. */
    oriel_status (*proceed)(run *r, oriel_error *err);
} script_command;

/* argv[0] is the command's name. Reports any failure, and returns the exit code. */
int script_command_main(const script_command *command, int argc, char **argv);
