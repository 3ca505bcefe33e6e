/* test_cases.c - Runs the cases of self-checking SQL files, and reports those that fail.
 *
 * No result may depend on batch size or on the processor, so a case has to pass several trials
 * that vary both. Each trial has a fresh engine. */
#include "cli/test_cases.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/test_definitions.h"
#include "cli/test_engine.h"
#include "cli/test_file.h"
#include "cli/test_rows.h"
#include "cli/test_script.h"

enum { SHOWN_NOTICES = 5 };

static const size_t batch_sizes[] = {0, 1, 3}; /* 0 is the default. */

/* One run of one case. */
typedef struct trial {
    engine_options options;
    engine_storage storage;
    engine *engine;
    row_log rows;
    difference difference;
    buffer notices; /* Shown only on failure, where they often give the cause. */
    size_t notice_count;
} trial;

typedef struct tally {
    size_t passed, failed;
} tally;

static void append_note(buffer *out, const char *text) {
    buffer_append_text(out, "  note: ");
    append_printable(out, slice_of(text));
    buffer_append_char(out, '\n');
}

static void keep_notice(void *context, const notice *n) {
    trial *t = context;
    if (t->notice_count++ < SHOWN_NOTICES) append_note(&t->notices, n->message);
}

static oriel_status execute(void *context, const statement *s, oriel_error *err) {
    trial *t = context;
    const catalog *names = engine_catalog(t->engine);
    outcome unused;
    switch (s->kind) {
    case STATEMENT_ASSERT_TOPIC: return assert_topic(names, s, &t->difference, err);
    case STATEMENT_ASSERT_SOURCE: return assert_source(names, s, &t->difference, err);
    case STATEMENT_ASSERT_VALUES:
    case STATEMENT_ASSERT_TOMBSTONE:
        TRY(engine_drain(t->engine, err));
        return row_log_assert(&t->rows, s, &t->difference, err);
    default: TRY(engine_execute(t->engine, s, &unused, err)); return row_log_watch(&t->rows, err);
    }
}

static oriel_status run_to_end(trial *t, script_runner *runner, sql_script script,
                               oriel_error *err) {
    TRY(test_script_run(runner, script, err));
    TRY(engine_drain(t->engine, err));
    return row_log_check_taken(&t->rows, &t->difference, err);
}

/* Turns how a case that must fail ended into its verdict. */
static oriel_status judge_failure(trial *t, const test_case *c, oriel_status ending,
                                  oriel_error *err) {
    if (ending == ORIEL_NOMEM) return ending;
    if (ending == ORIEL_OK) return fail(err, ORIEL_FAILED, "the case should have failed");
    for (size_t i = 0; i < c->message_count; i++) {
        slice wanted = c->messages[i];
        if (memmem(err->message, strlen(err->message), wanted.data, wanted.size)) continue;
        difference_release(&t->difference);
        buffer_append(&t->difference.expected, wanted);
        buffer_append_text(&t->difference.actual, err->message);
        error_set(err, (sql_pos){err->line, err->column}, "the case failed with another message");
        return ORIEL_FAILED;
    }
    return ORIEL_OK;
}

static oriel_status run_trial(trial *t, const test_file *file, const test_case *c,
                              oriel_error *err) {
    t->options.context = t;
    t->options.on_notice = keep_notice;
    TRY(test_engine_new(t->options, &t->storage, &t->engine, err));
    t->rows.engine = t->engine;
    script_runner runner = {.engine = t->engine, .execute = execute, .context = t};
    TRY(test_script_run(&runner, file->setup, err));

    runner.statement_count = 0;
    oriel_status status = run_to_end(t, &runner, c->script, err);
    if (status == ORIEL_OK && runner.statement_count == 0)
        return fail(err, ORIEL_FAILED, "there is no statement to test");
    return c->must_fail ? judge_failure(t, c, status, err) : status;
}

static void print_heading(const sql_file *sql, slice case_name) {
    buffer out = {0};
    append_styled(&out, wants_colour(STDERR_FILENO), STYLE_RED, "FAIL ");
    append_printable(&out, case_name.size > 0 ? case_name : slice_of(sql->name));
    buffer_append_char(&out, '\n');
    print_and_release(&out);
}

static void report_failure(trial *t, bool is_first, const sql_file *sql, const test_case *c,
                           const oriel_error *err) {
    print_heading(sql, c->name);
    report_status(ORIEL_FAILED, sql, err);
    difference_print(&t->difference);
    if (!is_first)
        buffer_printf(&t->notices,
                      "  note: it passed at first, then failed with batch size %zu (0 is the "
                      "default) and %s code\n",
                      t->options.batch_rows, t->options.cpu.has_vectors ? "vector" : "portable");
    buffer_append_char(&t->notices, '\n');
    print_and_release(&t->notices);
}

static void trial_release(trial *t) {
    test_engine_free(t->engine, &t->storage);
    row_log_release(&t->rows);
    difference_release(&t->difference);
    buffer_release(&t->notices);
}

static bool case_passes(const sql_file *sql, const test_file *file, const test_case *c,
                        bool restores_often) {
    const cpu_features cpus[] = {cpu_detect(), CPU_BASELINE};
    oriel_status status = ORIEL_OK;
    size_t trial_count = restores_often ? 1 : LENGTH(cpus) * LENGTH(batch_sizes);
    for (size_t i = 0; status == ORIEL_OK && i < trial_count; i++) {
        trial t = {.options = {.batch_rows = batch_sizes[i % LENGTH(batch_sizes)],
                               .cpu = cpus[i / LENGTH(batch_sizes)],
                               .seed = i},
                   .storage.restores_often = restores_often};
        oriel_error err;
        status = error_locate(run_trial(&t, file, c, &err), &err, c->script.pos);
        if (status != ORIEL_OK) report_failure(&t, i == 0, sql, c, &err);
        trial_release(&t);
    }
    return status == ORIEL_OK;
}

/* A file that cannot be read or cut into cases counts as one failure. */
static void run_file(const char *path, bool restores_often, tally *counts) {
    arena a = {0};
    buffer text = buffer_in(&a);
    test_file file = {0};
    oriel_error err;
    oriel_status status = read_whole_file(path, &text, &err);
    sql_file sql = {path, buffer_slice(&text)};
    if (status == ORIEL_OK) status = test_file_parse(sql.text, &a, &file, &err);
    if (status != ORIEL_OK) {
        print_heading(&sql, slice_of(path));
        report_status(status, &sql, &err);
        counts->failed++;
    }
    for (size_t i = 0; status == ORIEL_OK && i < file.case_count; i++) {
        if (case_passes(&sql, &file, &file.cases[i], restores_often))
            counts->passed++;
        else
            counts->failed++;
    }
    arena_release(&a);
}

int test_case_files(char *const *paths, size_t path_count, bool restores_often) {
    tally counts = {0};
    for (size_t i = 0; i < path_count; i++) run_file(paths[i], restores_often, &counts);
    printf("%zu passed, %zu failed\n", counts.passed, counts.failed);
    return counts.failed == 0 && counts.passed > 0 ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}
