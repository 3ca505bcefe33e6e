/* run_command.c - The course of oriel run: execute the SQL, bind and check the files, and feed the
 * queries. No file changes before the last step. */
#include "cli/run_command.h"

#include "cli/file_check.h"
#include "cli/script_command.h"

static oriel_status proceed(run *r, oriel_error *err) {
    TRY(bindings_make(&r->script, &r->bindings, err));
    TRY(check_files(&r->script, &r->bindings, err));
    TRY(run_attach_outputs(r, err));
    return r->script.is_on_broker ? run_on_kafka(r, err) : run_on_files(r, err);
}

int run_command(int argc, char **argv) {
    static const script_command command = {COMMAND_RUN, run_help, proceed};
    return script_command_main(&command, argc, argv);
}
