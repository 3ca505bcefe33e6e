/* shell_command.c - `oriel shell`: finds or starts a server, and feeds it a script or a prompt. */
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/config.h"
#include "cli/output.h"
#include "cli/server/commands.h"
#include "cli/shell/editor.h"
#include "cli/shell/scripts.h"
#include "cli/signals.h"
#include "plan/settings.h"

static const char help[] =
    "Usage: oriel shell [URL] [-e SQL]... [-f FILE] [OPTION]...\n"
    "\n"
    "A prompt for SQL, on the server at URL: Oriel's or ksqlDB's. With no URL it runs a server of\n"
    "its own. With -e, -f or piped input it runs those statements, up to the first error.\n"
    "\n"
    "  -e, --execute SQL         Statements to run. May be repeated.\n"
    "  -f, --file FILE           A file of statements to run; - is standard input.\n"
    "  --format FORMAT           table, json or csv. The default is table on a terminal, else "
    "json.\n"
    "  --exact-csv               Do not disarm strings that a spreadsheet would run as formulas.\n"
    "  -h, --help                Show this.\n"
    "\n"
    "With a URL:\n"
    "  --user NAME               Asks for the password, unless ORIEL_PASSWORD holds it.\n"
    "  --ca-cert FILE            Trust these certificates, in PEM, and not the system's.\n"
    "\n"
    "With no URL:\n"
    "  --data-dir DIR            Keep streams, tables and topics there, for the next time.\n"
    "  --broker HOST:PORT        Use the topics of a Kafka cluster.\n"
    "  --config FILE             Read settings from a file of NAME=VALUE lines.\n"
    "  -X, --property NAME=VALUE Give one setting. May be repeated.\n"
    "\n"
    "Examples:\n"
    "  oriel shell\n"
    "  oriel shell http://localhost:8088\n"
    "  oriel shell http://localhost:8088 -e 'SELECT * FROM totals' --format csv\n"
    "\n"
    "Exit codes: 0 done, 1 failed, 2 wrong usage or invalid SQL, 3 bad data.\n";

static oriel_status check_options(const run_options *given, oriel_error *err) {
    if (given->script_path && given->sql.count > 0)
        return fail(err, ORIEL_MISUSE,
                    "give either -f or -e; -e \"RUN SCRIPT 'FILE'\" runs a file");
    if (!given->url && (given->user || given->ca_path))
        return fail(err, ORIEL_MISUSE, "%s needs the URL of a server",
                    given->user ? "--user" : "--ca-cert");
    if (given->url &&
        (given->data_dir || given->broker || given->config_path || given->properties.count > 0))
        return fail(err, ORIEL_MISUSE,
                    "--data-dir, --broker, --config and -X are for the shell's own server, and "
                    "with a URL it has none; SET changes a setting for this shell's statements");
    return ORIEL_OK;
}

/* Someone who has just inserted a row expects the next query to show it. */
static oriel_status start_at_earliest(settings *all, arena *a, oriel_error *err) {
    if (settings_text(all, SETTING_OFFSET_RESET)) return ORIEL_OK;
    named_text *items;
    TRY(ALLOCATE(a, items, all->count + 1, err));
    for (size_t i = 0; i < all->count; i++) items[i] = all->items[i];
    items[all->count] = (named_text){SETTING_OFFSET_RESET, "earliest"};
    *all = (settings){items, all->count + 1};
    return ORIEL_OK;
}

static oriel_status aim_at_own_server(shell *sh, const run_options *given, rest_target *target,
                                      oriel_error *err) {
    settings *all;
    TRY(ALLOCATE(&sh->arena, all, 1, err));
    TRY(server_settings_load(given->config_path, &given->properties, given->broker, &sh->arena, all,
                             err));
    if (settings_text(all, SETTING_QUERIES_FILE))
        return fail(err, ORIEL_MISUSE, "%s is for oriel server; the shell runs a file with -f",
                    SETTING_QUERIES_FILE);
    TRY(start_at_earliest(all, &sh->arena, err));
    TRY(own_server_start(all, given->data_dir, &sh->signals, &sh->own_server, err));
    *target = (rest_target){.url = "http://localhost",
                            .socket_path = own_server_socket_path(sh->own_server)};
    return ORIEL_OK;
}

static oriel_status aim_at_url(shell *sh, const run_options *given, rest_target *target,
                               oriel_error *err) {
    *target = (rest_target){.user = given->user, .ca_path = given->ca_path};
    TRY(rest_url_parse(given->url, &sh->arena, &target->url, err));
    if (!given->user) return ORIEL_OK;
    target->password = getenv("ORIEL_PASSWORD");
    if (target->password) return ORIEL_OK;
    buffer password = buffer_in(&sh->arena);
    TRY(ask_password(&sh->signals, given->user, &password, err));
    target->password = buffer_text(&password);
    return buffer_check(&password, err);
}

static const char *describe_server(shell *sh, const run_options *given, const char *url) {
    if (given->url) return arena_printf(&sh->arena, "connected to %s", url);
    if (given->broker) return arena_printf(&sh->arena, "on the Kafka cluster at %s", given->broker);
    if (given->data_dir) return arena_printf(&sh->arena, "with its data in %s", given->data_dir);
    return "with a temporary server; --data-dir DIR keeps your work";
}

static oriel_status connect_to_server(shell *sh, const run_options *given, oriel_error *err) {
    rest_target *target;
    TRY(ALLOCATE(&sh->arena, target, 1, err));
    TRY((given->url ? aim_at_url : aim_at_own_server)(sh, given, target, err));
    TRY(rest_client_new(target, &sh->signals, &sh->client, err));
    const json *info;
    TRY(rest_fetch(sh->client, "/info", NULL, &sh->arena, &info, err));
    if (!json_given(info, "KsqlServerInfo"))
        return fail(err, ORIEL_FAILED, "%s does not answer as ksqlDB would", target->url);
    if (!sh->is_interactive) return ORIEL_OK;

    const char *where = describe_server(sh, given, target->url);
    const char *greeting =
        where ? arena_printf(&sh->arena, "Oriel " ORIEL_VERSION ", %s.", where) : NULL;
    if (!greeting) return fail_nomem(err);
    screen_remark(STYLE_PLAIN, slice_of(greeting));
    screen_remark(STYLE_DIM, slice_of("End a statement with a semicolon. Type help for more."));
    fputc('\n', stderr);
    return ORIEL_OK;
}

static oriel_status read_and_run(shell *sh, editor *prompt, oriel_error *err) {
    while (!sh->has_exited && !sh->signals.is_terminated) {
        own_server_print_warnings(sh->own_server);
        slice text;
        TRY(editor_read(prompt, &text, err));
        if (!text.data) break;
        shell_run_text(sh, NULL, text);
        if (text_trim(text).size > 0 && !sh->has_exited) fputc('\n', stderr);
        /* What was typed or pasted ahead counted on the statement that Ctrl-C has ended. */
        if (sh->signals.is_interrupted) tcflush(STDIN_FILENO, TCIFLUSH);
        sh->signals.is_interrupted = false;
    }
    return ORIEL_OK;
}

static int run_prompt(shell *sh) {
    editor *prompt;
    oriel_error err;
    oriel_status status = editor_new(sh, &prompt, &err);
    if (status == ORIEL_OK) status = read_and_run(sh, prompt, &err);
    editor_free(prompt);
    return report_status(status, NULL, &err);
}

static oriel_status run_scripts(shell *sh, const run_options *given) {
    const text_list *sql = &given->sql;
    if (sql->count == 0) return shell_run_file(sh, given->script_path ? given->script_path : "-");
    for (size_t i = 0; i < sql->count; i++) {
        char name[32] = "-e";
        if (sql->count > 1) snprintf(name, sizeof name, "-e#%zu", i + 1);
        TRY(shell_run_text(sh, name, slice_of(sql->items[i])));
    }
    return ORIEL_OK;
}

static int run(shell *sh, const run_options *given) {
    oriel_error err;
    int code = report_status(connect_to_server(sh, given, &err), NULL, &err);
    if (code == EXIT_CODE_OK)
        code = sh->is_interactive ? run_prompt(sh) : exit_code_of(run_scripts(sh, given));
    rest_client_free(sh->client);
    int ending = report_status(own_server_stop(sh->own_server, &err), NULL, &err);
    return code == EXIT_CODE_OK ? ending : code;
}

/* All that is process-wide is settled here, before there is a second thread. */
static int prepare_and_run(shell *sh, const run_options *given) {
    sh->is_interactive = !given->script_path && given->sql.count == 0 && isatty(STDIN_FILENO) &&
                         isatty(STDERR_FILENO);
    sh->screen = (screen){.signals = &sh->signals,
                          .style = output_style("-", given),
                          .is_terminal = isatty(STDOUT_FILENO)};
    if (sh->is_interactive) editor_choose_locale();
    signals_ignore_write_faults();
    oriel_error err;
    oriel_status status = signal_watch_open(&sh->signals, &err);
    if (status == ORIEL_OK && curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        status = fail(&err, ORIEL_FAILED, "cannot start libcurl");
    int code = status == ORIEL_OK ? run(sh, given) : report_status(status, NULL, &err);
    signal_watch_close(&sh->signals);
    return code;
}

int shell_command(int argc, char **argv) {
    shell sh = {.sequence_number = -1};
    run_options given;
    oriel_error err;
    oriel_status status = run_options_parse(COMMAND_SHELL, argc, argv, &sh.arena, &given, &err);
    if (status == ORIEL_OK && !given.wants_help) status = check_options(&given, &err);
    int code = report_status(status, NULL, &err);
    if (status == ORIEL_OK)
        code = given.wants_help ? print_answer(help) : prepare_and_run(&sh, &given);
    arena_release(&sh.arena);
    return code;
}
