/* run_files.c - A run whose topics are files: feeds the queries, closes the windows, and commits.
 *
 * A commit is the engine's state, the places in the inputs and the extents of the outputs, all at
 * once, after the outputs have been synced. Whatever a run did after its last commit, the next one
 * takes back and does again. That includes the closing of windows, which is one step. */
#include "cli/output_marks.h"
#include "io/clock.h"
#include "plan/settings.h"

typedef struct file_run {
    run *run;
    file_feed_options feed_options;
    file_feed *feed;

    bool commits;
    output_marks marks;
    int64_t commit_interval_ms, last_commit_ms;
    uint64_t committed_step_count;
} file_run;

static oriel_status check_options(const run_options *options, oriel_error *err) {
    if (options->start || options->until_end)
        return fail(err, ORIEL_MISUSE, "%s is about Kafka's topics, so it needs --broker",
                    options->start ? "--start" : "--until-end");
    if (options->data_dir || (options->resets.count == 0 && !options->new_input)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s is about stored state, so it needs --data-dir",
                options->new_input ? "--new-input" : "--reset");
}

/* SQL that only prints reports has no input whose end could close the stored windows. */
static oriel_status open_storage(file_run *f, oriel_error *err) {
    run *r = f->run;
    const run_options *options = &r->options;
    if (!options->data_dir && !options->memory_limit) return ORIEL_OK;
    f->commits = options->data_dir && has_any_input(&r->script);
    r->stored.storage =
        (engine_storage){.resets = options->resets.items, .reset_count = options->resets.count};
    TRY(stored_engine_open(&r->stored, r->engine, f->commits ? options->data_dir : NULL,
                           options->memory_limit, FILES_SESSION_NAME, err));
    f->commit_interval_ms =
        settings_number(&engine_catalog(r->engine)->settings, SETTING_COMMIT_INTERVAL);
    f->last_commit_ms = monotonic_ms();
    return ORIEL_OK;
}

/* The outputs' marks have been taken. */
static oriel_status commit(file_run *f, oriel_error *err) {
    TRY(output_marks_save(&f->marks, err));
    TRY(file_feed_mark(f->feed, err));
    return stored_engine_commit(&f->run->stored, f->run->engine, err);
}

static oriel_status commit_if_due(file_run *f, uint64_t step_count, oriel_error *err) {
    if (step_count == f->committed_step_count) return ORIEL_OK;
    if (monotonic_ms() - f->last_commit_ms < f->commit_interval_ms) return ORIEL_OK;
    TRY(output_marks_take(&f->marks, err));
    run_notice_reasons_to_stop(f->run);
    if (f->run->state == RUN_ABANDONED) return ORIEL_OK;
    TRY(commit(f, err));
    f->committed_step_count = step_count;
    f->last_commit_ms = monotonic_ms();
    return ORIEL_OK;
}

static oriel_status on_progress(void *context, const feed_progress *feed, bool *stop,
                                oriel_error *err) {
    file_run *f = context;
    TRY(run_attend(f->run, feed, err));
    *stop = f->run->state != RUN_GOING;
    return f->commits && !*stop ? commit_if_due(f, feed->step_count, err) : ORIEL_OK;
}

static oriel_status open_feed(file_run *f, oriel_error *err) {
    const run *r = f->run;
    f->feed_options = (file_feed_options){.inputs = r->bindings.inputs,
                                          .input_count = r->bindings.input_count,
                                          .thread_count = r->options.thread_count,
                                          .follow = r->options.follow,
                                          .leaves_last_line = f->commits && r->options.keep_open,
                                          .takes_new_input = r->options.new_input,
                                          .on_progress = on_progress,
                                          .context = f};
    return file_feed_open(r->engine, &f->feed_options, &f->feed, err);
}

/* Every check comes before the commit, which has to precede any change to an output: it records the
 * resets, the new outputs, and that the old ones are about to grow. */
static oriel_status prepare(file_run *f, oriel_error *err) {
    run *r = f->run;
    TRY(check_options(&r->options, err));
    TRY(open_storage(f, err));
    TRY(open_feed(f, err));
    if (!f->commits) return ORIEL_OK;
    TRY(kept_declarations_save(&r->script, r->stored.storage.store, err));
    TRY(output_marks_resume(&f->marks, r, err));
    r->resumed_count = engine_count(r->engine).records_read;
    if (!engine_is_resumed(r->engine)) return ORIEL_OK;
    TRY(output_marks_take(&f->marks, err));
    return commit(f, err);
}

/* The marks leave out what closing adds to a file, so that a later run can go on before it. Rows
 * that standard output's reader did not stay for are not committed. */
static oriel_status close_and_commit(file_run *f, oriel_error *err) {
    TRY(output_marks_take(&f->marks, err));
    TRY(run_close_outputs(f->run, err));
    if (f->run->state == RUN_ABANDONED) return ORIEL_OK;
    TRY(output_marks_seal(&f->marks, err));
    return commit(f, err);
}

static oriel_status process(file_run *f, oriel_error *err) {
    run *r = f->run;
    TRY(file_feed_read(f->feed, err));
    /* Ctrl-C also ends whatever feeds a pipe, and that end of input must not close windows. */
    run_notice_reasons_to_stop(r);
    if (r->state == RUN_GOING && !r->options.keep_open) TRY(engine_finish(r->engine, err));
    TRY(engine_let_go(r->engine, err));
    return f->commits ? close_and_commit(f, err) : run_close_outputs(r, err);
}

oriel_status run_on_files(run *r, oriel_error *err) {
    file_run f = {.run = r};
    run_begin(r);
    oriel_status status = prepare(&f, err);
    if (status == ORIEL_OK) status = run_end(r, process(&f, err), err);
    output_marks_release(&f.marks);
    file_feed_close(f.feed);
    stored_engine_close(&r->stored);
    return status;
}
