/* infer_command.c - Prints the statement that a run would infer for a file. */
#include "cli/infer/infer_command.h"

#include "base/text.h"
#include "cli/cli.h"
#include "cli/infer/declaration.h"
#include "sql/parser.h"

static const char help[] =
    "Usage: oriel infer [NAME=]FILE [OPTION]...\n"
    "\n"
    "Prints a CREATE STREAM for a file of JSON or CSV, ready to edit. Its format, columns and\n"
    "types come from a sample. oriel run infers the same for a name that the SQL has not\n"
    "declared. NAME is the file's unless it is given. FILE may be -, and may end in .gz or .zst.\n"
    "\n" INFERENCE_HELP "  -h, --help                Show this.\n"
    "\n"
    "Examples:\n"
    "  oriel infer flights.csv.gz --time sched_ms > flights.sql\n"
    "  oriel infer quakes=week.jsonl --time properties.time\n"
    "\n"
    "Exit codes: 0 done, 1 failed, 2 wrong usage, 3 bad data.\n";

static oriel_status choose_name(named_path input, arena *a, const char **out, oriel_error *err) {
    const char *given = input.name ? input.name : stream_name_of_file(input.path, a);
    char *name = given ? arena_text(a, slice_of(*given ? given : "input")) : NULL;
    if (!name) return fail_nomem(err);
    for (char *c = name; *c; c++) *c = to_upper(*c);
    *out = name;
    return ORIEL_OK;
}

/* A NAME can be unfit. */
static oriel_status check_syntax(const char *sql, arena *a, oriel_error *err) {
    sql_script script = sql_script_of(slice_of(sql));
    statement *parsed;
    return sql_parse_next(&script, NULL, a, &parsed, err);
}

static oriel_status infer_file(const run_options *options, arena *a, declaration *out,
                               oriel_error *err) {
    named_path input;
    TRY(named_path_split(options->inputs.items[0], a, &input, err));
    declaration_request request = {.path = input.path, .options = options};
    TRY(choose_name(input, a, &request.name, err));
    request.time_path = time_path_for(options, request.name);
    if (options->times.count > 0 && !request.time_path)
        return fail(err, ORIEL_MISUSE, "--time %s is not for %s", options->times.items[0],
                    request.name);
    line_reader *reader;
    TRY(line_reader_open(input.path, false, &reader, err));
    oriel_status status = declaration_infer(&request, reader, a, out, err);
    line_reader_close(reader);
    TRY(status);
    return out->sql ? check_syntax(out->sql, a, err) : declaration_refuse_empty(input.path, err);
}

static int print_declaration(const declaration *inferred) {
    int code = print_answer(inferred->sql);
    if (!inferred->time_advice) return code;
    buffer note = {0};
    buffer_append_text(&note, "For windows, add --time FIELD. ");
    append_printable(&note, slice_of(inferred->time_advice));
    buffer_append_char(&note, '\n');
    print_and_release(&note);
    return code;
}

int infer_command(int argc, char **argv) {
    arena a = {0};
    run_options options;
    declaration inferred;
    oriel_error err;
    oriel_status status = run_options_parse(COMMAND_INFER, argc, argv, &a, &options, &err);
    if (status == ORIEL_OK && !options.wants_help)
        status = infer_file(&options, &a, &inferred, &err);
    int code = report_status(status, NULL, &err);
    if (status == ORIEL_OK)
        code = options.wants_help ? print_answer(help) : print_declaration(&inferred);
    arena_release(&a);
    return code;
}
