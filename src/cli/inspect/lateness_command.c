/* lateness_command.c - The course of oriel lateness: measure the input, and print the report. */
#include "cli/inspect/lateness_command.h"

#include "cli/inspect/lateness.h"
#include "cli/inspect/spans.h"
#include "cli/script_command.h"

static const char help[] =
    "Usage: oriel lateness (SCRIPT.sql | -e SQL) [-i [NAME=]FILE]... [OPTION]...\n"
    "\n"
    "Shows how far out of order the records reach a query's windows, how many of them each grace\n"
    "period would lose, and the smallest grace that keeps 99%, 99.9% and all of them. The counts\n"
    "are exact for tumbling, hopping and sliding windows. For sessions and joins they are upper\n"
    "bounds.\n"
    "\n"
    "  --grace SPAN              Add a grace period to the table, such as 500ms, 90s, 20min, 2h\n"
    "                            or 3d. May be repeated.\n"
    "  --query NAME              The query to measure. The default is the last with a window.\n"
    "  --format table|json       The default is table.\n"
    "\n" INSPECTION_INPUT_HELP "\n"
    "Examples:\n"
    "  oriel lateness revenue.sql -i orders.jsonl.gz\n"
    "  oriel lateness revenue.sql -i orders.jsonl.gz --grace 2min --grace 90s --format json\n"
    "\n"
    "Exit codes: 0 done, 1 failed, 2 wrong usage or invalid SQL, 3 bad data.\n";

static oriel_status parse_graces(const text_list *given, arena *a, int64_t **out,
                                 oriel_error *err) {
    TRY(ALLOCATE(a, *out, given->count, err));
    for (size_t i = 0; i < given->count; i++)
        if (!parse_short_span(slice_of(given->items[i]), &(*out)[i]))
            return fail(err, ORIEL_MISUSE,
                        "--grace takes a whole number and a unit, such as 500ms, 90s, 20min, 2h or "
                        "3d, not %s",
                        given->items[i]);
    return ORIEL_OK;
}

static oriel_status proceed(run *r, oriel_error *err) {
    const run_options *options = &r->options;
    int64_t *graces_ms;
    inspection in;
    lateness measured;
    TRY(parse_graces(&options->graces, &r->arena, &graces_ms, err));
    TRY(inspection_open(&in, r, "-", err));
    TRY(lateness_measure(&in, graces_ms, options->graces.count, &measured, err));

    page answer = page_for_standard_output(&r->arena);
    if (options->has_format && options->format == OUTPUT_JSON)
        lateness_write_json(&measured, &answer.text);
    else
        lateness_write_text(&measured, &answer);
    return inspection_answer(&in, &answer, err);
}

int lateness_command(int argc, char **argv) {
    static const script_command command = {COMMAND_LATENESS, help, proceed};
    return script_command_main(&command, argc, argv);
}
