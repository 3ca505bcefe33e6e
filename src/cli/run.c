/* run.c - What a run says and writes while it goes, and when it ends. */
#include "cli/run.h"

#include <unistd.h>

#include "cli/signals.h"
#include "io/clock.h"

enum { SKIPPED_SHOWN = 5, INTERIM_SUMMARY_MS = 60 * 1000 };

void run_notice(void *context, const notice *n) {
    run *r = context;
    const char *message = n->message;
    bool is_ahead = n->kind == NOTICE_TOO_FAR_AHEAD;
    uint64_t *count = is_ahead ? &r->ahead_count : &r->unreadable_count;
    if ((is_ahead || n->kind == NOTICE_UNREADABLE) && ++*count > SKIPPED_SHOWN) {
        if (*count > SKIPPED_SHOWN + 1) return;
        message = is_ahead ? "more records are too far ahead; from here on they are only counted"
                           : "more records are unreadable; from here on they are only counted";
    }
    progress_clear(&r->bar);
    script_diagnose(&r->script, SEVERITY_WARNING, n->pos, message);
    if (n->kind != NOTICE_UNREADABLE || r->has_advised_on_types) return;
    const char *advice = inferred_streams_advise_on(&r->script, n->message);
    if (advice) script_diagnose(&r->script, SEVERITY_WARNING, NO_POS, advice);
    r->has_advised_on_types = advice != NULL;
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

oriel_status run_attach_outputs(run *r, oriel_error *err) {
    TRY(ALLOCATE(&r->arena, r->outputs, r->bindings.output_count, err));
    for (size_t i = 0; i < r->bindings.output_count; i++)
        TRY(attach_output(r, &r->bindings.outputs[i], err));
    warn_if_format_is_overruled(r);
    return ORIEL_OK;
}

static bool reads_keyboard(const bindings *b) {
    for (size_t i = 0; i < b->input_count; i++)
        if (is_standard_stream(b->inputs[i].path)) return isatty(STDIN_FILENO);
    return false;
}

void run_begin(run *r) {
    signals_catch_stop();
    if (!reads_keyboard(&r->bindings)) progress_start(&r->bar);
    r->next_interim_ms = monotonic_ms() + INTERIM_SUMMARY_MS;
}

static summary summary_of(const run *r) {
    return (summary){
        &r->script,      r->outputs, r->output_count, r->state, monotonic_ms() - r->started_ms,
        r->resumed_count};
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

void run_notice_reasons_to_stop(run *r) {
    if (r->state != RUN_GOING) return;
    if (signals_ask_to_stop())
        r->state = RUN_INTERRUPTED;
    else if (is_abandoned(r))
        r->state = RUN_ABANDONED;
}

oriel_status run_attend(run *r, const feed_progress *feed, oriel_error *err) {
    if (feed->is_live) {
        for (size_t i = 0; i < r->output_count; i++) TRY(output_flush(&r->outputs[i], err));
        TRY(give_interim_account(r, err));
    }
    progress_update(&r->bar, feed, engine_count(r->engine).records_read);
    run_notice_reasons_to_stop(r);
    return ORIEL_OK;
}

oriel_status run_close_outputs(run *r, oriel_error *err) {
    for (size_t i = 0; i < r->output_count; i++) TRY(output_close(&r->outputs[i], NULL, err));
    if (r->state == RUN_GOING) r->state = is_abandoned(r) ? RUN_ABANDONED : RUN_FINISHED;
    return ORIEL_OK;
}

void run_abort_outputs(run *r) {
    for (size_t i = 0; i < r->output_count; i++) output_abort(&r->outputs[i]);
}

oriel_status run_end(run *r, oriel_status status, oriel_error *err) {
    if (status == ORIEL_OK) return give_account(r, err);
    if (status == ORIEL_UNAVAILABLE && signals_ask_to_stop()) error_prefix(err, "interrupted");
    run_abort_outputs(r);
    r->state = RUN_FAILED;
    oriel_error second_failure;
    report_status(give_account(r, &second_failure), NULL, &second_failure);
    return status;
}
