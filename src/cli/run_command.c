/* run_command.c - The course of oriel run: execute the SQL, bind and check the files, and feed the
 * queries. No file changes before the last step. */
#include "cli/run_command.h"

#include <unistd.h>

#include "cli/config.h"
#include "cli/file_check.h"
#include "cli/run.h"
#include "cli/signals.h"
#include "io/clock.h"
#include "plan/settings.h"

static oriel_status start_engine(run *r, oriel_error *err) {
    engine_options options = {
        .cpu = cpu_detect(), .is_strict = r->options.strict, .context = r, .on_notice = run_notice};
    if (getentropy(&options.seed, sizeof options.seed) != 0) options.seed = (uint64_t)time(NULL);
    TRY(engine_new(&options, &r->engine, err));
    r->script = (script){.arena = &r->arena, .engine = r->engine, .options = &r->options};
    TRY(config_load(r->engine, &r->options, err));
    r->script.is_on_broker = settings_text(&engine_catalog(r->engine)->settings, SETTING_BROKERS);
    return ORIEL_OK;
}

static oriel_status take_course(run *r, oriel_error *err) {
    TRY(start_engine(r, err));
    TRY(script_execute(&r->script, err));
    TRY(bindings_make(&r->script, &r->bindings, err));
    TRY(check_files(&r->script, &r->bindings, err));
    TRY(run_attach_outputs(r, err));
    return r->script.is_on_broker ? run_on_kafka(r, err) : run_on_files(r, err);
}

int run_command(int argc, char **argv) {
    run r = {.started_ms = monotonic_ms()};
    oriel_error err;
    oriel_status status = run_options_parse(argc, argv, &r.arena, &r.options, &err);
    if (status == ORIEL_OK && r.options.wants_help) {
        arena_release(&r.arena);
        return print_answer(run_help);
    }
    signals_ignore_write_faults();
    if (status == ORIEL_OK) status = take_course(&r, &err);
    if (status != ORIEL_OK)
        script_diagnose(&r.script, SEVERITY_ERROR, (sql_pos){err.line, err.column}, err.message);
    run_abort_outputs(&r);
    engine_free(r.engine);
    arena_release(&r.arena);
    return exit_code_of(status);
}
