/* run_command.c - The course of oriel run: execute the SQL, bind and check the files, feed the
 * queries, close the windows, and give account. No file changes before the third step is done. */
#include "cli/run_command.h"

#include <unistd.h>

#include "cli/clock.h"
#include "cli/config.h"
#include "cli/file_check.h"
#include "cli/signals.h"
#include "cli/summary.h"

enum { UNREADABLE_SHOWN = 5, INTERIM_SUMMARY_MS = 60 * 1000 };

typedef struct run {
    arena arena;
    run_options options;
    engine *engine;
    script script;
    bindings bindings;
    output *outputs;
    size_t output_count;

    run_state state;
    progress bar;
    uint64_t unreadable_count;
    int64_t started_ms, next_interim_ms;
    run_counts interim_counts; /* As last reported. */
} run;

static void on_notice(void *context, const notice *n) {
    run *r = context;
    const char *message = n->message;
    if (n->kind == NOTICE_UNREADABLE && ++r->unreadable_count > UNREADABLE_SHOWN) {
        if (r->unreadable_count > UNREADABLE_SHOWN + 1) return;
        message = "more records are unreadable; from here on they are only counted";
    }
    progress_clear(&r->bar);
    script_diagnose(&r->script, SEVERITY_WARNING, n->pos, message);
}

static oriel_status start_engine(run *r, oriel_error *err) {
    engine_options options = {
        .cpu = cpu_detect(), .is_strict = r->options.strict, .context = r, .on_notice = on_notice};
    if (getentropy(&options.seed, sizeof options.seed) != 0) options.seed = (uint64_t)time(NULL);
    TRY(engine_new(&options, &r->engine, err));
    r->script = (script){.arena = &r->arena, .engine = r->engine, .options = &r->options};
    return ORIEL_OK;
}

static oriel_status attach_output(run *r, const output_binding *binding, oriel_error *err) {
    row_writer_options style = output_style(binding->path, &r->options);
    const record_format *format;
    if (binding->source) {
        format = &binding->source->format;
        style.topic = binding->source->topic;
    } else {
        query_info info = query_describe(binding->query);
        format = info.format;
        style.topic = info.sink ? info.sink->topic : info.id;
    }
    output *out = &r->outputs[r->output_count++];
    TRY(output_init(out, binding->path, format, &style, &r->bar, err));
    row_sink sink = {output_write, out};
    return binding->source ? engine_watch_source(r->engine, binding->source, sink, err)
                           : engine_watch_query(r->engine, binding->query, sink, err);
}

static void warn_if_format_is_overruled(const run *r) {
    if (!r->options.has_format || r->output_count == 0 || r->script.has_reported) return;
    for (size_t i = 0; i < r->output_count; i++)
        if (output_style(r->outputs[i].path, &r->options).format == r->options.format) return;
    print_diagnostic(SEVERITY_WARNING, NULL, NO_POS,
                     "--format has no effect, because the extension of an -o file decides first");
}

static oriel_status prepare(run *r, oriel_error *err) {
    TRY(start_engine(r, err));
    TRY(config_load(r->engine, &r->options, err));
    TRY(script_execute(&r->script, err));
    TRY(bindings_make(&r->script, &r->bindings, err));
    TRY(check_files(&r->script, &r->bindings, err));
    TRY(ALLOCATE(&r->arena, r->outputs, r->bindings.output_count, err));
    for (size_t i = 0; i < r->bindings.output_count; i++)
        TRY(attach_output(r, &r->bindings.outputs[i], err));
    warn_if_format_is_overruled(r);
    return ORIEL_OK;
}

static summary summary_of(const run *r) {
    return (summary){&r->script, r->outputs, r->output_count, r->state,
                     monotonic_ms() - r->started_ms};
}

static oriel_status give_account(run *r, oriel_error *err) {
    summary account = summary_of(r);
    progress_clear(&r->bar);
    if (r->state != RUN_ABANDONED && has_any_input(&r->script)) summary_print(&account);
    const char *path = r->options.summary_path;
    return path ? summary_write_json(&account, path, err) : ORIEL_OK;
}

static oriel_status give_interim_account(run *r, oriel_error *err) {
    int64_t now_ms = monotonic_ms();
    if (now_ms < r->next_interim_ms) return ORIEL_OK;
    r->next_interim_ms = now_ms + INTERIM_SUMMARY_MS;
    summary account = summary_of(r);
    run_counts counts = summary_count(&account);
    if (memcmp(&counts, &r->interim_counts, sizeof counts) == 0) return ORIEL_OK;
    r->interim_counts = counts;
    return give_account(r, err);
}

/* A reader that leaves standard output does not cut short the files of other -o. */
static bool is_abandoned(const run *r) {
    return r->output_count == 1 && r->outputs[0].is_abandoned;
}

static void notice_reasons_to_stop(run *r) {
    if (r->state != RUN_GOING) return;
    if (signals_ask_to_stop())
        r->state = RUN_INTERRUPTED;
    else if (is_abandoned(r))
        r->state = RUN_ABANDONED;
}

static oriel_status on_progress(void *context, const feed_progress *feed, bool *stop,
                                oriel_error *err) {
    run *r = context;
    if (feed->is_live) {
        for (size_t i = 0; i < r->output_count; i++) TRY(output_flush(&r->outputs[i], err));
        TRY(give_interim_account(r, err));
    }
    progress_update(&r->bar, feed, engine_count(r->engine).records_read);
    notice_reasons_to_stop(r);
    *stop = r->state != RUN_GOING;
    return ORIEL_OK;
}

static bool reads_keyboard(const bindings *b) {
    for (size_t i = 0; i < b->input_count; i++)
        if (is_standard_stream(b->inputs[i].path)) return isatty(STDIN_FILENO);
    return false;
}

static oriel_status process(run *r, oriel_error *err) {
    file_feed_options feed = {.inputs = r->bindings.inputs,
                              .input_count = r->bindings.input_count,
                              .thread_count = r->options.thread_count,
                              .follow = r->options.follow,
                              .on_progress = on_progress,
                              .context = r};
    signals_catch_stop();
    if (!reads_keyboard(&r->bindings)) progress_start(&r->bar);
    r->next_interim_ms = monotonic_ms() + INTERIM_SUMMARY_MS;
    TRY(file_feed_run(r->engine, &feed, err));

    /* Ctrl-C also ends whatever feeds a pipe, and that end of input must not close windows. */
    notice_reasons_to_stop(r);
    if (r->state == RUN_GOING && !r->options.keep_open) TRY(engine_finish(r->engine, err));
    for (size_t i = 0; i < r->output_count; i++) TRY(output_close(&r->outputs[i], NULL, err));
    if (r->state == RUN_GOING) r->state = is_abandoned(r) ? RUN_ABANDONED : RUN_FINISHED;
    return ORIEL_OK;
}

static void abort_outputs(run *r) {
    for (size_t i = 0; i < r->output_count; i++) output_abort(&r->outputs[i]);
}

static oriel_status process_and_account(run *r, oriel_error *err) {
    oriel_status status = process(r, err);
    if (status == ORIEL_OK) return give_account(r, err);
    abort_outputs(r);
    r->state = RUN_FAILED;
    oriel_error second_failure;
    report_status(give_account(r, &second_failure), NULL, &second_failure);
    return status;
}

int run_command(int argc, char **argv) {
    run r = {.started_ms = monotonic_ms()};
    oriel_error err;
    oriel_status status = run_options_parse(argc, argv, &r.arena, &r.options, &err);
    if (status == ORIEL_OK && r.options.wants_help) {
        arena_release(&r.arena);
        return print_answer(run_help);
    }
    signals_ignore_write_faults();
    if (status == ORIEL_OK) status = prepare(&r, &err);
    if (status == ORIEL_OK) status = process_and_account(&r, &err);
    if (status != ORIEL_OK)
        script_diagnose(&r.script, SEVERITY_ERROR, (sql_pos){err.line, err.column}, err.message);
    abort_outputs(&r);
    engine_free(r.engine);
    arena_release(&r.arena);
    return exit_code_of(status);
}
