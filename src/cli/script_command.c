/* script_command.c - Reads the options, starts an engine and executes the SQL. */
#include "cli/script_command.h"

#include <unistd.h>

#include "cli/config.h"
#include "cli/signals.h"
#include "io/clock.h"
#include "plan/settings.h"

static bool is_worker(void *context) {
    return engine_owns_thread(((run *)context)->engine);
}

static bool keeps_waiting(UNUSED void *context, UNUSED int64_t waited_ms) {
    return !signals_ask_to_stop();
}

/* The threads that decode files may wait for the registry too, but the bar is not theirs. */
static void warn_of_registry(void *context, const char *message) {
    run *r = context;
    if (pthread_equal(pthread_self(), r->thread)) progress_clear(&r->bar);
    print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, message);
}

static void link_registry(run *r) {
    r->thread = pthread_self();
    registry_link_init(&r->registry,
                       &(link_options){.settings = &engine_catalog(r->engine)->settings,
                                       .data_dir = r->options.data_dir,
                                       .is_hurried = is_worker,
                                       .keeps_waiting = keeps_waiting,
                                       .warn = warn_of_registry,
                                       .context = r});
    trial_registry_init(&r->trial, &r->registry, &r->arena);
}

static oriel_status start_engine(run *r, oriel_error *err) {
    engine_options options = {
        .cpu = cpu_detect(), .is_strict = r->options.strict, .context = r, .on_notice = run_notice};
    options.registry = r->options.command == COMMAND_RUN ? &r->registry.base : &r->trial.base;
    if (getentropy(&options.seed, sizeof options.seed) != 0) options.seed = (uint64_t)time(NULL);
    TRY(engine_new(&options, &r->engine, err));
    link_registry(r);
    r->script = (script){.arena = &r->arena, .engine = r->engine, .options = &r->options};
    TRY(config_load(r->engine, &r->options, err));
    r->script.is_on_broker = settings_text(&engine_catalog(r->engine)->settings, SETTING_BROKERS);
    return ORIEL_OK;
}

static oriel_status take_course(const script_command *command, run *r, oriel_error *err) {
    TRY(start_engine(r, err));
    TRY(script_execute(&r->script, err));
    TRY(inferred_streams_check_options(&r->script, err));
    return command->proceed(r, err);
}

int script_command_main(const script_command *command, int argc, char **argv) {
    run r = {.started_ms = monotonic_ms()};
    oriel_error err;
    oriel_status status = run_options_parse(command->kind, argc, argv, &r.arena, &r.options, &err);
    if (status == ORIEL_OK && r.options.wants_help) {
        arena_release(&r.arena);
        return print_answer(command->help);
    }
    signals_ignore_write_faults();
    if (status == ORIEL_OK) status = take_course(command, &r, &err);
    if (status != ORIEL_OK)
        script_diagnose(&r.script, SEVERITY_ERROR, (sql_pos){err.line, err.column}, err.message);
    run_abort_outputs(&r);
    inferred_streams_release(&r.script.inferred);
    engine_free(r.engine);
    registry_link_close(&r.registry);
    arena_release(&r.arena);
    return exit_code_of(status);
}
