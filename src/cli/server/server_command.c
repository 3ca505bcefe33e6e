/* server_command.c - `oriel server`: reads its options, and serves until a signal says to stop. */
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "cli/cli.h"
#include "cli/config.h"
#include "cli/server/commands.h"
#include "cli/signals.h"
#include "plan/settings.h"
#include "server/server.h"

#define DEFAULT_DATA_DIR "oriel-data"

static const char help[] =
    "Usage: oriel server [OPTION]...\n"
    "\n"
    "Serves ksqlDB's HTTP API, a console at /console and metrics at /metrics. With no broker it\n"
    "keeps its topics itself, and needs nothing else running.\n"
    "\n"
    "Options:\n"
    "  --listen HOST:PORT        Where to listen; 127.0.0.1:8088 by default.\n"
    "  --data-dir DIR            Where to keep topics and state; " DEFAULT_DATA_DIR " by default.\n"
    "  --broker HOST:PORT        Use a Kafka cluster, and share the work with other servers "
    "there.\n"
    "  --queries-file FILE       Run these statements, and let no request define others.\n"
    "  --reset NAME              Drop the stored state of one of that file's queries.\n"
    "  --config FILE             Read settings from a file of NAME=VALUE lines.\n"
    "  -X, --property NAME=VALUE Give one setting.\n"
    "  -h, --help                Print this.\n"
    "\n"
    "Security:\n"
    "  --password-file FILE      Ask for a password, of those that `oriel password` has written.\n"
    "  --no-auth                 Let anyone in, though other machines can reach the address.\n"
    "  --tls-cert FILE           Speak HTTPS, with this certificate chain in PEM.\n"
    "  --tls-key FILE            The private key of that certificate.\n"
    "\n"
    "Examples:\n"
    "  oriel server\n"
    "  oriel server --listen 0.0.0.0:8088 --password-file users --broker kafka:9092\n"
    "\n"
    "Exit codes: 0 stopped by a signal, 1 failed, 2 wrong usage or invalid SQL.\n";

static _Atomic(server *) running;

static void on_stop_signal(UNUSED int number) {
    server *s = atomic_exchange(&running, NULL);
    if (s) server_stop(s);
}

/* A second signal ends the process at once, which loses nothing that was acknowledged. */
static void stop_on_signals(server *s) {
    struct sigaction action = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
    running = s;
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void warn(UNUSED void *context, const char *message) {
    print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, message);
}

static void announce(const server *s, const server_options *options) {
    const char *url = server_url(s);
    buffer text = {0};
    buffer_printf(&text, "Oriel %s is listening on %s\n", ORIEL_VERSION, url);
    buffer_printf(&text, "  Console: %s/console\n  Shell:   oriel shell %s\n  Data:    ", url, url);
    append_printable(&text, slice_of(options->data_dir));
    buffer_append_char(&text, '\n');
    print_and_release(&text);
}

/* The usual 1,024 would let connections take the descriptors that the store needs. */
static void allow_many_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

static oriel_status serve(const server_options *options, oriel_error *err) {
    server *s;
    signals_ignore_write_faults();
    allow_many_files();
    oriel_status status = server_open(options, &s, err);
    if (status == ORIEL_OK) {
        stop_on_signals(s);
        announce(s, options);
        status = server_run(s, err);
    }
    running = NULL;
    server_close(s);
    return status;
}

static oriel_status read_queries(const char *path, arena *a, sql_file *out, oriel_error *err) {
    if (!path) return ORIEL_OK;
    buffer text = buffer_in(a);
    TRY(read_whole_file(path, &text, err));
    *out = (sql_file){path, buffer_slice(&text)};
    return ORIEL_OK;
}

static oriel_status configure_and_serve(const run_options *given, arena *a, sql_file *queries,
                                        oriel_error *err) {
    settings all;
    TRY(server_settings_load(given->config_path, &given->properties, given->broker, a, &all, err));
    TRY(read_queries(settings_text(&all, SETTING_QUERIES_FILE), a, queries, err));
    if (given->resets.count > 0 && !queries->name)
        return fail(err, ORIEL_MISUSE,
                    "--reset goes with --queries-file; else DROP the stream or table");
    server_options options = {.settings = &all,
                              .data_dir = given->data_dir ? given->data_dir : DEFAULT_DATA_DIR,
                              .queries_name = queries->name,
                              .queries = queries->text,
                              .resets = given->resets.items,
                              .reset_count = given->resets.count,
                              .waives_authentication = given->no_auth,
                              .warn = warn};
    return serve(&options, err);
}

int server_command(int argc, char **argv) {
    arena a = {0};
    run_options given;
    sql_file queries = {0};
    oriel_error err;
    oriel_status status = run_options_parse(COMMAND_SERVER, argc, argv, &a, &given, &err);
    if (status == ORIEL_OK && !given.wants_help)
        status = configure_and_serve(&given, &a, &queries, &err);
    int code = status == ORIEL_OK && given.wants_help
                   ? print_answer(help)
                   : report_status(status, queries.name ? &queries : NULL, &err);
    arena_release(&a);
    return code;
}
