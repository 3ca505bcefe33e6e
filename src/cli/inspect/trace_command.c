/* trace_command.c - The course of oriel trace: gather the facts, lay them out, and draw them. */
#include "cli/inspect/trace_command.h"

#include "base/number.h"
#include "cli/inspect/picture.h"
#include "cli/script_command.h"

enum { DEFAULT_LIMIT = 30, MAX_LIMIT = 10000 };

static const char help[] =
    "Usage: oriel trace (SCRIPT.sql | -e SQL) [-i [NAME=]FILE]... [OPTION]...\n"
    "\n"
    "Draws a timeline of a query's windows: the records as they arrive, stream time, and each\n"
    "window with its grace. It says which windows took each record or why it was dropped, and\n"
    "what closed each window. The query always gets all the input, whichever records are shown.\n"
    "\n"
    "  --key KEY                 Show only records of this key. Commas go between its columns.\n"
    "  --from TIME               Show only records of this time or later.\n"
    "  --to TIME                 Show only records before this time.\n"
    "  --limit N                 Show the first N such records. The default is 30.\n"
    "  --query NAME              The query to draw. The default is the last with a window.\n"
    "  --svg FILE                Write the picture as SVG, in place of text. FILE may be -.\n"
    "\n"
    "TIME is milliseconds since 1970, or such as 2030-01-31, 2030-01-31T09:00 or\n"
    "2030-01-31T09:00:05Z. Without an offset it is in the window's TIME ZONE, or else in UTC.\n"
    "\n" INSPECTION_INPUT_HELP "\n"
    "Examples:\n"
    "  oriel trace revenue.sql -i orders.jsonl\n"
    "  oriel trace revenue.sql -i orders.jsonl --key 94110 --from 2030-01-31T09:00 --svg nine.svg\n"
    "\n"
    "Exit codes: 0 done, 1 failed, 2 wrong usage or invalid SQL, 3 bad data.\n";

/* Leaves *time_ms as it is if the option was not given. */
static oriel_status parse_time(const char *option, const char *text, const subject *s,
                               int64_t *time_ms, oriel_error *err) {
    if (!text || parse_time_option(text, s->zone, time_ms)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "%s takes a time such as 2030-01-31T09:00, or milliseconds since 1970, not %s",
                option, text);
}

static oriel_status parse_limit(const char *text, size_t *limit, oriel_error *err) {
    int64_t count = DEFAULT_LIMIT;
    if (text && (!parse_int64(slice_of(text), &count) || count < 1 || count > MAX_LIMIT))
        return fail(err, ORIEL_MISUSE, "--limit takes a number from 1 to %d, not %s", MAX_LIMIT,
                    text);
    *limit = (size_t)count;
    return ORIEL_OK;
}

static oriel_status make_filter(const run_options *options, const subject *s, trace_filter *out,
                                oriel_error *err) {
    *out = (trace_filter){.key = options->key, .from_ms = INT64_MIN, .to_ms = INT64_MAX};
    TRY(parse_time("--from", options->from, s, &out->from_ms, err));
    TRY(parse_time("--to", options->to, s, &out->to_ms, err));
    if (out->from_ms >= out->to_ms)
        return fail(err, ORIEL_MISUSE,
                    "--to is the first time left out, so it must be after --from");
    if (out->key && observed_key_columns(s->node).count == 0)
        return fail(err, ORIEL_MISUSE, "the query has no GROUP BY, so there is no key for --key");
    return parse_limit(options->limit, &out->limit, err);
}

static oriel_status proceed(run *r, oriel_error *err) {
    const char *svg_path = r->options.svg_path;
    inspection in;
    trace_filter filter;
    trace facts;
    picture composed;
    TRY(inspection_open(&in, r, svg_path ? svg_path : "-", err));
    TRY(make_filter(&r->options, in.subject, &filter, err));
    TRY(trace_gather(&in, &filter, &facts, err));
    TRY(picture_compose(&facts, &composed, err));

    page answer = page_for_standard_output(&r->arena);
    if (svg_path)
        picture_write_svg(&composed, &answer.text);
    else
        picture_write_text(&composed, &answer);
    return inspection_answer(&in, &answer, err);
}

int trace_command(int argc, char **argv) {
    static const script_command command = {COMMAND_TRACE, help, proceed};
    return script_command_main(&command, argc, argv);
}
