/* inspection.c - Feeds a script's queries for the sake of an observer. */
#include "cli/inspect/inspection.h"

#include "base/wording.h"
#include "cli/file_check.h"
#include "plan/settings.h"

oriel_status inspection_open(inspection *in, run *r, const char *answer_path, oriel_error *err) {
    *in = (inspection){.run = r, .answer_path = answer_path};
    if (r->script.is_on_broker)
        return fail(err, ORIEL_MISUSE,
                    "oriel %s reads files, not Kafka, so leave out the setting " SETTING_BROKERS,
                    command_name(r->options.command));
    TRY(subjects_find(&r->script, &in->subjects, err));
    in->subject = in->subjects.chosen;
    TRY(bindings_make(&r->script, &r->bindings, err));

    bindings files = r->bindings;
    files.outputs = &(output_binding){.path = answer_path};
    files.output_count = 1;
    return check_files(&r->script, &files, err);
}

static oriel_status pass_on(void *context, const observation *o, oriel_error *err) {
    const inspection *in = context;
    return o->node == in->subject->node ? in->watcher.see(in->watcher.context, o, err) : ORIEL_OK;
}

static ending reason_to_end(const inspection *in) {
    run_notice_reasons_to_stop(in->run);
    if (in->run->state == RUN_INTERRUPTED) return ENDED_BY_SIGNAL;
    return query_describe(in->subject->query->query).is_running ? ENDED_WITH_INPUT : ENDED_BY_LIMIT;
}

static oriel_status on_progress(void *context, const feed_progress *feed, bool *stop,
                                UNUSED oriel_error *err) {
    const inspection *in = context;
    progress_update(&in->run->bar, feed, engine_count(in->run->engine).records_read);
    *stop = reason_to_end(in) != ENDED_WITH_INPUT;
    return ORIEL_OK;
}

static oriel_status feed_and_finish(inspection *in, oriel_error *err) {
    const run *r = in->run;
    file_feed_options options = {.inputs = r->bindings.inputs,
                                 .input_count = r->bindings.input_count,
                                 .thread_count = r->options.thread_count,
                                 .on_progress = on_progress,
                                 .context = in};
    TRY(file_feed_run(r->engine, &options, err));
    in->ending = reason_to_end(in);
    return in->ending == ENDED_WITH_INPUT ? engine_finish(r->engine, err) : ORIEL_OK;
}

oriel_status inspection_read(inspection *in, observer watcher, oriel_error *err) {
    in->watcher = watcher;
    TRY(engine_observe_query(in->subject->query->query, (observer){pass_on, in}, err));
    run_begin(in->run);
    oriel_status status = feed_and_finish(in, err);
    progress_clear(&in->run->bar);
    return status;
}

static void append_omission(buffer *out, uint64_t count, const char *reason) {
    if (count == 0) return;
    buffer_append_char(out, ' ');
    append_counted(out, count, "record");
    buffer_printf(out, " %s.", reason);
}

void inspection_append_omissions(buffer *out, const inspection *in) {
    append_omission(out, engine_count(in->run->engine).records_unreadable, "could not be read");
    append_omission(out, engine_count(in->run->engine).records_too_far_ahead,
                    "lay too far ahead of the clock");
    append_omission(out, query_describe(in->subject->query->query).keyless_records,
                    "had a NULL key, and so reached no window");
    if (in->ending == ENDED_BY_SIGNAL)
        buffer_append_text(out, " A signal stopped the reading before the input ended.");
    if (in->ending == ENDED_BY_LIMIT)
        buffer_append_text(out, " The query reached its LIMIT, and then read no further.");
}

oriel_status inspection_answer(const inspection *in, page *answer, oriel_error *err) {
    TRY(arena_check(answer->arena, err));
    TRY(buffer_check(&answer->text, err));
    output out = {.path = in->answer_path};
    return output_close(&out, buffer_text(&answer->text), err);
}
