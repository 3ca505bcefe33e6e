/* test_script.c - The loop over a test's statements. */
#include "cli/test_script.h"

#include "cli/cli.h"

enum { MAX_SCRIPT_DEPTH = 16 };

static oriel_status run_other_file(script_runner *runner, const statement *s, oriel_error *err) {
    if (runner->depth == MAX_SCRIPT_DEPTH)
        return fail_sql(err, s->pos, "RUN SCRIPT is nested more than %d deep", MAX_SCRIPT_DEPTH);
    buffer text = {0};
    oriel_status status = read_whole_file(s->text, &text, err);
    if (status == ORIEL_OK) {
        runner->depth++;
        status = test_script_run(runner, sql_script_of(buffer_slice(&text)), err);
        runner->depth--;
    }
    buffer_release(&text);
    if (status != ORIEL_OK && err->line > 0) {
        error_prefix(err, "%s:%d:%d", s->text, err->line, err->column);
        err->line = 0;
    }
    return status;
}

oriel_status test_script_run(script_runner *runner, sql_script script, oriel_error *err) {
    for (;;) {
        const statement *s;
        TRY(engine_parse(runner->engine, &script, &s, err));
        if (!s) return ORIEL_OK;
        runner->statement_count++;
        oriel_status status = s->kind == STATEMENT_RUN_SCRIPT
                                  ? run_other_file(runner, s, err)
                                  : runner->execute(runner->context, s, err);
        TRY(error_locate(status, err, s->pos));
    }
}
