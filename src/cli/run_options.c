/* run_options.c - Reads a script's command line. Options may come in any order, and a value may
 * follow its option or be joined to it: -i FILE, -iFILE, --threads 2, --threads=2. */
#include "cli/run_options.h"

#include <sched.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "plan/settings.h"
#include "runtime/memory_limit.h"

enum { DEFAULT_MAX_THREADS = 4, MAX_THREADS = 256, MAX_SAMPLE_MIB = 256 };

typedef enum option_id {
    OPTION_EXECUTE,
    OPTION_INPUT,
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_SUMMARY,
    OPTION_THREADS,
    OPTION_CONFIG,
    OPTION_PROPERTY,
    OPTION_DATA_DIR,
    OPTION_MEMORY_LIMIT,
    OPTION_RESET,
    OPTION_NEW_INPUT,
    OPTION_BROKER,
    OPTION_START,
    OPTION_UNTIL_END,
    OPTION_EXACT_CSV,
    OPTION_FOLLOW,
    OPTION_KEEP_OPEN,
    OPTION_STRICT,
    OPTION_TIME,
    OPTION_TIME_FORMAT,
    OPTION_HEADER_LINE,
    OPTION_SAMPLE,
    OPTION_HELP,
    OPTION_QUERY,
    OPTION_KEY,
    OPTION_FROM,
    OPTION_TO,
    OPTION_LIMIT,
    OPTION_SVG,
    OPTION_GRACE,
    OPTION_REPORT_FORMAT,
    OPTION_LISTEN,
    OPTION_QUERIES_FILE,
    OPTION_PASSWORD_FILE,
    OPTION_TLS_CERT,
    OPTION_TLS_KEY,
    OPTION_NO_AUTH,
    OPTION_FILE,
    OPTION_SHELL_FORMAT,
    OPTION_USER,
    OPTION_CA_CERT,
} option_id;

enum {
    INSPECTORS = COMMAND_TRACE | COMMAND_LATENESS,
    FILE_READERS = COMMAND_RUN | INSPECTORS,
    STATE_KEEPERS = COMMAND_RUN | COMMAND_SERVER,
    INFERRERS = FILE_READERS | COMMAND_INFER,
    SQL_RUNNERS = FILE_READERS | COMMAND_SERVER | COMMAND_SHELL,
    ALL_COMMANDS = SQL_RUNNERS | COMMAND_INFER,
};

typedef struct option_def {
    const char *name;
    const char *value_name; /* NULL if it takes no value. */
    option_id id;
    char letter;
    unsigned commands; /* Those that take it. */
} option_def;

static const option_def option_defs[] = {
    {"--execute", "SQL", OPTION_EXECUTE, 'e', FILE_READERS | COMMAND_SHELL},
    {"--input", "[NAME=]FILE", OPTION_INPUT, 'i', FILE_READERS},
    {"--output", "[NAME=]FILE", OPTION_OUTPUT, 'o', COMMAND_RUN},
    {"--format", "table, json, csv or records", OPTION_FORMAT, 0, COMMAND_RUN},
    {"--summary", "FILE", OPTION_SUMMARY, 0, COMMAND_RUN},
    {"--threads", "N", OPTION_THREADS, 0, FILE_READERS},
    {"--config", "FILE", OPTION_CONFIG, 0, SQL_RUNNERS},
    {"--property", "NAME=VALUE", OPTION_PROPERTY, 'X', SQL_RUNNERS},
    {"--data-dir", "DIR", OPTION_DATA_DIR, 0, STATE_KEEPERS | COMMAND_SHELL},
    {"--memory-limit", "SIZE", OPTION_MEMORY_LIMIT, 0, COMMAND_RUN},
    {"--reset", "NAME", OPTION_RESET, 0, STATE_KEEPERS},
    {"--new-input", NULL, OPTION_NEW_INPUT, 0, COMMAND_RUN},
    {"--broker", "HOST:PORT", OPTION_BROKER, 0, STATE_KEEPERS | COMMAND_SHELL},
    {"--start", "earliest, latest or a time", OPTION_START, 0, COMMAND_RUN},
    {"--until-end", NULL, OPTION_UNTIL_END, 0, COMMAND_RUN},
    {"--exact-csv", NULL, OPTION_EXACT_CSV, 0, COMMAND_RUN | COMMAND_SHELL},
    {"--follow", NULL, OPTION_FOLLOW, 0, COMMAND_RUN},
    {"--keep-open", NULL, OPTION_KEEP_OPEN, 0, COMMAND_RUN},
    {"--strict", NULL, OPTION_STRICT, 0, FILE_READERS},
    {"--time", "[NAME=]FIELD", OPTION_TIME, 0, INFERRERS},
    {"--time-format", "PATTERN", OPTION_TIME_FORMAT, 0, INFERRERS},
    {"--header-line", "N", OPTION_HEADER_LINE, 0, INFERRERS},
    {"--sample", "MIB", OPTION_SAMPLE, 0, INFERRERS},
    {"--help", NULL, OPTION_HELP, 'h', ALL_COMMANDS},
    {"--query", "NAME", OPTION_QUERY, 0, INSPECTORS},
    {"--key", "KEY", OPTION_KEY, 0, COMMAND_TRACE},
    {"--from", "TIME", OPTION_FROM, 0, COMMAND_TRACE},
    {"--to", "TIME", OPTION_TO, 0, COMMAND_TRACE},
    {"--limit", "N", OPTION_LIMIT, 0, COMMAND_TRACE},
    {"--svg", "FILE", OPTION_SVG, 0, COMMAND_TRACE},
    {"--grace", "SPAN", OPTION_GRACE, 0, COMMAND_LATENESS},
    {"--format", "table or json", OPTION_REPORT_FORMAT, 0, COMMAND_LATENESS},
    {"--listen", "HOST:PORT", OPTION_LISTEN, 0, COMMAND_SERVER},
    {"--queries-file", "FILE", OPTION_QUERIES_FILE, 0, COMMAND_SERVER},
    {"--password-file", "FILE", OPTION_PASSWORD_FILE, 0, COMMAND_SERVER},
    {"--tls-cert", "FILE", OPTION_TLS_CERT, 0, COMMAND_SERVER},
    {"--tls-key", "FILE", OPTION_TLS_KEY, 0, COMMAND_SERVER},
    {"--no-auth", NULL, OPTION_NO_AUTH, 0, COMMAND_SERVER},
    {"--file", "FILE", OPTION_FILE, 'f', COMMAND_SHELL},
    {"--format", "table, json or csv", OPTION_SHELL_FORMAT, 0, COMMAND_SHELL},
    {"--user", "NAME", OPTION_USER, 0, COMMAND_SHELL},
    {"--ca-cert", "FILE", OPTION_CA_CERT, 0, COMMAND_SHELL},
};

const char *command_name(command_kind command) {
    if (command == COMMAND_RUN) return "run";
    if (command == COMMAND_SERVER) return "server";
    if (command == COMMAND_SHELL) return "shell";
    if (command == COMMAND_INFER) return "infer";
    return command == COMMAND_TRACE ? "trace" : "lateness";
}

static size_t usable_core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static oriel_status set_format(run_options *options, const char *text, oriel_error *err) {
    static const char *const names[] = {[OUTPUT_TABLE] = "table",
                                        [OUTPUT_JSON] = "json",
                                        [OUTPUT_CSV] = "csv",
                                        [OUTPUT_RECORDS] = "records"};
    suggestion meant = {.wanted = text};
    for (size_t i = 0; i < LENGTH(names); i++) {
        if (text_is(slice_of(text), names[i])) {
            options->format = (output_format)i;
            options->has_format = true;
            return ORIEL_OK;
        }
        suggestion_offer(&meant, names[i]);
    }
    error_set(err, NO_POS, "--format takes table, json, csv or records, not %s", text);
    suggestion_append(&meant, err);
    return ORIEL_MISUSE;
}

static oriel_status set_report_format(run_options *options, const char *text, oriel_error *err) {
    if (text_is(slice_of(text), "table") || text_is(slice_of(text), "json"))
        return set_format(options, text, err);
    return fail(err, ORIEL_MISUSE, "--format takes table or json, not %s", text);
}

static oriel_status set_shell_format(run_options *options, const char *text, oriel_error *err) {
    if (set_format(options, text, err) == ORIEL_OK && options->format != OUTPUT_RECORDS)
        return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "--format takes table, json or csv, not %s", text);
}

static oriel_status set_file(run_options *options, const char *path, oriel_error *err) {
    if (options->script_path)
        return fail(err, ORIEL_MISUSE, "-f takes one file; RUN SCRIPT in it can run others");
    options->script_path = path;
    return ORIEL_OK;
}

static oriel_status set_threads(run_options *options, const char *text, oriel_error *err) {
    int64_t count;
    if (!parse_int64(slice_of(text), &count) || count < 1 || count > MAX_THREADS)
        return fail(err, ORIEL_MISUSE, "--threads takes a number from 1 to %d, not %s", MAX_THREADS,
                    text);
    options->thread_count = (size_t)count;
    options->threads = text;
    return ORIEL_OK;
}

static oriel_status set_sample(run_options *options, const char *text, oriel_error *err) {
    int64_t mib;
    if (!parse_int64(slice_of(text), &mib) || mib < 1 || mib > MAX_SAMPLE_MIB)
        return fail(err, ORIEL_MISUSE, "--sample takes a number of MiB from 1 to %d, not %s",
                    MAX_SAMPLE_MIB, text);
    options->sample_mib = (size_t)mib;
    return ORIEL_OK;
}

static oriel_status set_header_line(run_options *options, const char *text, oriel_error *err) {
    int64_t line;
    if (!parse_int64(slice_of(text), &line) || line < 0)
        return fail(err, ORIEL_MISUSE, "--header-line takes a line's number, or 0 for none, not %s",
                    text);
    options->header = (stated_header){true, (size_t)line};
    return ORIEL_OK;
}

static oriel_status add_text(arena *a, text_list *list, const char *text, oriel_error *err) {
    return APPEND(a, list->items, list->count, text, err);
}

static oriel_status add_setting(run_options *options, const char *name, const char *text, arena *a,
                                oriel_error *err) {
    const char *assignment = arena_printf(a, "%s=%s", name, text);
    return assignment ? add_text(a, &options->properties, assignment, err) : fail_nomem(err);
}

static oriel_status apply(run_options *options, option_id id, const char *text, arena *a,
                          oriel_error *err) {
    switch (id) {
    case OPTION_EXECUTE: return add_text(a, &options->sql, text, err);
    case OPTION_INPUT: return add_text(a, &options->inputs, text, err);
    case OPTION_OUTPUT: return add_text(a, &options->outputs, text, err);
    case OPTION_FORMAT: return set_format(options, text, err);
    case OPTION_THREADS: return set_threads(options, text, err);
    case OPTION_PROPERTY: return add_text(a, &options->properties, text, err);
    case OPTION_RESET: return add_text(a, &options->resets, text, err);
    case OPTION_MEMORY_LIMIT:
        return parse_memory_limit("--memory-limit", text, &options->memory_limit, err);
    case OPTION_GRACE: return add_text(a, &options->graces, text, err);
    case OPTION_REPORT_FORMAT: return set_report_format(options, text, err);
    case OPTION_LISTEN: return add_setting(options, SETTING_LISTENERS, text, a, err);
    case OPTION_QUERIES_FILE: return add_setting(options, SETTING_QUERIES_FILE, text, a, err);
    case OPTION_PASSWORD_FILE: return add_setting(options, SETTING_PASSWORD_FILE, text, a, err);
    case OPTION_TLS_CERT: return add_setting(options, SETTING_TLS_CERTIFICATE, text, a, err);
    case OPTION_TLS_KEY: return add_setting(options, SETTING_TLS_KEY, text, a, err);
    case OPTION_FILE: return set_file(options, text, err);
    case OPTION_SHELL_FORMAT: return set_shell_format(options, text, err);
    case OPTION_TIME: return add_text(a, &options->times, text, err);
    case OPTION_HEADER_LINE: return set_header_line(options, text, err);
    case OPTION_SAMPLE: return set_sample(options, text, err);
    case OPTION_TIME_FORMAT: options->time_format = text; break;
    case OPTION_USER: options->user = text; break;
    case OPTION_CA_CERT: options->ca_path = text; break;
    case OPTION_NO_AUTH: options->no_auth = true; break;
    case OPTION_CONFIG: options->config_path = text; break;
    case OPTION_DATA_DIR: options->data_dir = text; break;
    case OPTION_NEW_INPUT: options->new_input = true; break;
    case OPTION_BROKER: options->broker = text; break;
    case OPTION_START: options->start = text; break;
    case OPTION_UNTIL_END: options->until_end = true; break;
    case OPTION_SUMMARY: options->summary_path = text; break;
    case OPTION_EXACT_CSV: options->exact_csv = true; break;
    case OPTION_FOLLOW: options->follow = true; break;
    case OPTION_KEEP_OPEN: options->keep_open = true; break;
    case OPTION_STRICT: options->strict = true; break;
    case OPTION_HELP: options->wants_help = true; break;
    case OPTION_QUERY: options->query = text; break;
    case OPTION_KEY: options->key = text; break;
    case OPTION_FROM: options->from = text; break;
    case OPTION_TO: options->to = text; break;
    case OPTION_LIMIT: options->limit = text; break;
    case OPTION_SVG: options->svg_path = text; break;
    }
    return ORIEL_OK;
}

/* The option in an argument that starts with a dash, without any value that is joined to it. */
static slice option_name(const char *argument) {
    bool is_long = argument[1] == '-';
    return (slice){argument, is_long ? strcspn(argument, "=") : strlen("-x")};
}

static const option_def *find_option(slice name, unsigned commands) {
    for (const option_def *def = option_defs; def < option_defs + LENGTH(option_defs); def++) {
        bool is_named = slice_equal(name, slice_of(def->name)) || name.data[1] == def->letter;
        if (is_named && (def->commands & commands)) return def;
    }
    return NULL;
}

/* Why an option makes no sense for a command that does not have it. */
static const char *reason_against(const option_def *def, command_kind command) {
    if (def->commands == COMMAND_SERVER) return "that is an option of oriel server";
    if (command == COMMAND_SERVER) return "`oriel server --help` lists its options";
    if (def->commands == COMMAND_SHELL) return "that is an option of oriel shell";
    if (command == COMMAND_SHELL) return "`oriel shell --help` lists its options";
    if (command == COMMAND_INFER) return "`oriel infer --help` lists its options";
    switch (def->id) {
    case OPTION_OUTPUT:
    case OPTION_EXACT_CSV: return "it writes none of the query's rows";
    case OPTION_FORMAT: return "it draws a picture, as text or with --svg FILE";
    case OPTION_SUMMARY: return "its counts are part of what it prints";
    case OPTION_DATA_DIR:
    case OPTION_MEMORY_LIMIT:
    case OPTION_RESET:
    case OPTION_NEW_INPUT: return "it starts afresh, and keeps no state on disk";
    case OPTION_BROKER:
    case OPTION_START:
    case OPTION_UNTIL_END: return "it reads files, not Kafka; save the topic with oriel run -o";
    case OPTION_FOLLOW:
    case OPTION_KEEP_OPEN: return "it reports once the input has ended and closed every window";
    case OPTION_QUERY: return "that is an option of oriel trace and oriel lateness";
    case OPTION_GRACE: return "that is an option of oriel lateness";
    default: return "that is an option of oriel trace";
    }
}

static oriel_status refuse_option(const char *argument, command_kind command, arena *a,
                                  oriel_error *err) {
    slice name = option_name(argument);
    const option_def *foreign = find_option(name, ALL_COMMANDS);
    if (foreign)
        return fail(err, ORIEL_MISUSE, "oriel %s takes no %.*s: %s", command_name(command),
                    SLICE_ARGS(name), reason_against(foreign, command));

    suggestion meant = {.wanted = arena_text(a, (slice){argument, strcspn(argument, "=")})};
    if (!meant.wanted) return fail_nomem(err);
    for (size_t i = 0; i < LENGTH(option_defs); i++)
        if (option_defs[i].commands & command) suggestion_offer(&meant, option_defs[i].name);
    error_set(err, NO_POS, "unknown option %s", meant.wanted);
    suggestion_append(&meant, err);
    if (!meant.best)
        error_append(err, "; `oriel %s --help` lists the options", command_name(command));
    return ORIEL_MISUSE;
}

/* Takes the option at **rest, and moves *rest on to its value if that is a separate argument. */
static oriel_status take_option(char ***rest, run_options *options, arena *a, oriel_error *err) {
    const char *argument = **rest;
    slice name = option_name(argument);
    const option_def *def = find_option(name, options->command);
    if (!def) return refuse_option(argument, options->command, a, err);
    const char *text = argument + name.size;
    if (!def->value_name) {
        if (*text) return fail(err, ORIEL_MISUSE, "%.*s takes no value", SLICE_ARGS(name));
        return apply(options, def->id, text, a, err);
    }
    if (*text == '=')
        text++;
    else if (*text == '\0' && (*rest)[1])
        text = *++*rest;
    if (*text == '\0')
        return fail(err, ORIEL_MISUSE, "%.*s must be followed by %s", SLICE_ARGS(name),
                    def->value_name);
    return apply(options, def->id, text, a, err);
}

static oriel_status take_url(const char *url, run_options *options, oriel_error *err) {
    if (slice_ends_with(slice_of(url), ".sql"))
        return fail(err, ORIEL_MISUSE, "oriel shell takes a URL; did you mean -f %s?", url);
    if (options->url) return fail(err, ORIEL_MISUSE, "oriel shell takes only one URL");
    options->url = url;
    return ORIEL_OK;
}

static oriel_status take_script(const char *path, run_options *options, arena *a,
                                oriel_error *err) {
    if (options->command == COMMAND_INFER) return add_text(a, &options->inputs, path, err);
    if (options->command == COMMAND_SHELL) return take_url(path, options, err);
    if (options->command == COMMAND_SERVER)
        return fail(err, ORIEL_MISUSE,
                    "oriel server takes only options; did you mean --queries-file %s?", path);
    if (options->script_path)
        return fail(err, ORIEL_MISUSE, "%s is a second script after %s; for an input, use -i %s",
                    path, options->script_path, path);
    options->script_path = path;
    return ORIEL_OK;
}

static oriel_status check_together(const run_options *options, oriel_error *err) {
    if (options->wants_help || options->command & (COMMAND_SERVER | COMMAND_SHELL)) return ORIEL_OK;
    if (options->time_format && options->times.count == 0)
        return fail(err, ORIEL_MISUSE, "--time-format needs --time to name its field");
    if (options->command == COMMAND_INFER && options->inputs.count != 1)
        return fail(err, ORIEL_MISUSE, "oriel infer takes one file; see `oriel infer --help`");
    if (options->command == COMMAND_INFER) return ORIEL_OK;
    if (!options->script_path && options->sql.count == 0)
        return fail(err, ORIEL_MISUSE,
                    "there is no SQL to run: give a script or -e SQL; see `oriel %s --help`",
                    command_name(options->command));
    if (options->script_path && options->sql.count)
        return fail(err, ORIEL_MISUSE,
                    "give either a script or -e, not both; if %s is an input, put -i before it",
                    options->script_path);
    if (options->follow && options->inputs.count == 0)
        return fail(err, ORIEL_MISUSE, "--follow needs a file to follow: add -i FILE");
    return ORIEL_OK;
}

oriel_status run_options_parse(command_kind command, int argc, char **argv, arena *a,
                               run_options *out, oriel_error *err) {
    size_t core_count = usable_core_count();
    *out = (run_options){
        .command = command, .thread_count = MIN(core_count, DEFAULT_MAX_THREADS), .sample_mib = 1};
    bool takes_options = true;
    for (char **rest = argv + 1; rest < argv + argc; rest++) {
        const char *argument = *rest;
        if (!takes_options || argument[0] != '-' || argument[1] == '\0')
            TRY(take_script(argument, out, a, err));
        else if (strcmp(argument, "--") == 0)
            takes_options = false;
        else
            TRY(take_option(&rest, out, a, err));
    }
    return check_together(out, err);
}
