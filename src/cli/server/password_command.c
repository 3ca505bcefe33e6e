/* password_command.c - `oriel password` */
#include "cli/cli.h"
#include "cli/server/commands.h"

int password_command(UNUSED int argc, UNUSED char **argv) {
    print_diagnostic(SEVERITY_ERROR, NULL, NO_POS, "this command is not built yet");
    return EXIT_CODE_USAGE;
}
