/* main.c - The oriel program: finds the command that is asked for, and runs it. */
#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/infer/infer_command.h"
#include "cli/inspect/lateness_command.h"
#include "cli/inspect/trace_command.h"
#include "cli/run_command.h"
#include "cli/server/commands.h"
#include "cli/test_command.h"

static const char help[] =
    "Oriel runs windowed SQL, in ksqlDB's dialect, over files, pipes and Kafka topics.\n"
    "\n"
    "Usage:\n"
    "  oriel run (SCRIPT.sql | -e SQL) [-i [NAME=]FILE]... [-o [NAME=]FILE]... [OPTION]...\n"
    "  oriel trace (SCRIPT.sql | -e SQL) [-i [NAME=]FILE]... [--key KEY] [--svg FILE] [OPTION]...\n"
    "  oriel lateness (SCRIPT.sql | -e SQL) [-i [NAME=]FILE]... [--grace SPAN]... [OPTION]...\n"
    "  oriel infer [NAME=]FILE [--time FIELD] [OPTION]...\n"
    "  oriel server [--listen HOST:PORT] [--data-dir DIR] [--broker HOST:PORT] [OPTION]...\n"
    "  oriel shell [URL] [-e SQL | -f FILE]\n"
    "  oriel password FILE USER\n"
    "  oriel test FILE.sql...\n"
    "  oriel test -s script.sql -i input.json [-o expected.json]\n"
    "  oriel --version\n"
    "\n"
    "Try this, which counts the views of each page in each minute:\n"
    "\n"
    "  oriel run -i views=- --time ts -e \"\n"
    "    SELECT page, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS views\n"
    "      FROM views WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 10 SECONDS)\n"
    "      GROUP BY page EMIT FINAL;\" <<'END'\n"
    "  {\"page\": \"/home\", \"ts\": \"2030-01-01T09:00:05Z\"}\n"
    "  {\"page\": \"/home\", \"ts\": \"2030-01-01T09:00:40Z\"}\n"
    "  {\"page\": \"/shop\", \"ts\": \"2030-01-01T09:01:15Z\"}\n"
    "END\n"
    "\n"
    "In place of run, trace draws what the windows do with each record, and lateness measures\n"
    "how much grace the input needs. infer prints the CREATE STREAM that a file gets if the SQL\n"
    "has none. server offers ksqlDB's HTTP API and a console, and shell is a prompt for SQL.\n"
    "`oriel COMMAND --help` lists a command's options.\n";

typedef struct command {
    const char *name;
    int (*run)(int argc, char **argv); /* argv[0] is the command's name. */
} command;

static int help_command(int argc, char **argv);

static int version_command(UNUSED int argc, UNUSED char **argv) {
    return print_answer("oriel " ORIEL_VERSION "\n");
}

#ifndef ORIEL_WITH_SERVER
static int refuse_left_out(UNUSED int argc, char **argv) {
    oriel_error err;
    error_set(&err, NO_POS, "this build has no %s; build it with -DORIEL_WITH_SERVER=ON", argv[0]);
    return report_status(ORIEL_MISUSE, NULL, &err);
}
#define server_command refuse_left_out
#define shell_command refuse_left_out
#define password_command refuse_left_out
#endif

static const command commands[] = {
    {"server", server_command},     {"shell", shell_command}, {"password", password_command},
    {"run", run_command},           {"trace", trace_command}, {"lateness", lateness_command},
    {"infer", infer_command},       {"test", test_command},   {"help", help_command},
    {"--help", help_command},       {"-h", help_command},     {"version", version_command},
    {"--version", version_command}, {"-V", version_command},
};

static int refuse_command(const char *name) {
    oriel_error err;
    error_set(&err, NO_POS, "unknown %s %s", name[0] == '-' ? "option" : "command", name);
    suggestion meant = {.wanted = name};
    for (size_t i = 0; i < LENGTH(commands); i++) suggestion_offer(&meant, commands[i].name);
    if (meant.best)
        suggestion_append(&meant, &err);
    else if (name[0] == '-' || slice_ends_with(slice_of(name), ".sql"))
        error_append(&err, "; did you mean `oriel run %s`?", name);
    else
        error_append(&err, "; `oriel --help` lists the commands");
    return report_status(ORIEL_MISUSE, NULL, &err);
}

static int dispatch(int argc, char **argv) {
    for (size_t i = 0; i < LENGTH(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0) return commands[i].run(argc, argv);
    return refuse_command(argv[0]);
}

static int help_command(int argc, char **argv) {
    if (argc == 1 || argv[1][0] == '-') return print_answer(help);
    return dispatch(2, (char *[]){argv[1], "--help", NULL});
}

/* A file that took the number of a closed standard stream would get what was meant for that. The
 * stand-ins are opened the wrong way round, so that using one still fails. */
static void occupy_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    occupy_standard_streams();
    if (argc > 1) return dispatch(argc - 1, argv + 1);
    buffer text = {0};
    buffer_append_text(&text, help);
    print_and_release(&text);
    return EXIT_CODE_USAGE;
}
