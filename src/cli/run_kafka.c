/* run_kafka.c - A run whose topics are on a Kafka cluster. */
#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/run.h"
#include "runtime/kafka/kafka_run.h"

static oriel_status parse_start(const char *given, start_rule *out, oriel_error *err) {
    *out = (start_rule){.kind = START_AS_SET};
    if (!given) return ORIEL_OK;
    slice text = slice_of(given);
    if (text_is(text, "earliest"))
        out->kind = START_EARLIEST;
    else if (text_is(text, "latest"))
        out->kind = START_LATEST;
    else if (parse_int64(text, &out->time_ms) || parse_iso_timestamp(text, &out->time_ms))
        out->kind = START_AT_TIME;
    else
        return fail(err, ORIEL_MISUSE,
                    "--start takes earliest, latest, a time such as 2030-01-31T09:00:00Z, or "
                    "milliseconds since 1970, not %s",
                    given);
    return ORIEL_OK;
}

static oriel_status check_options(const run_options *options, oriel_error *err) {
    if (options->follow && options->until_end)
        return fail(err, ORIEL_MISUSE, "with --follow there is no end for --until-end to stop at");
    if (options->new_input)
        return fail(err, ORIEL_MISUSE, "--new-input is about files, so it cannot go with a broker");
    return ORIEL_OK;
}

static oriel_status on_progress(void *context, const feed_progress *feed, bool *stop,
                                oriel_error *err) {
    run *r = context;
    TRY(run_attend(r, feed, err));
    *stop = r->state != RUN_GOING;
    return ORIEL_OK;
}

oriel_status run_on_kafka(run *r, oriel_error *err) {
    const run_options *given = &r->options;
    kafka_run_options options = {
        .files = {.inputs = r->bindings.inputs,
                  .input_count = r->bindings.input_count,
                  .thread_count = given->thread_count,
                  .follow = given->follow,
                  .on_progress = on_progress,
                  .context = r},
        .data_dir = given->data_dir,
        .memory_limit = given->memory_limit,
        .resets = given->resets.items,
        .reset_count = given->resets.count,
        .until_end = given->until_end,
    };
    TRY(check_options(given, err));
    TRY(parse_start(given->start, &options.start, err));
    kafka_run *running;
    oriel_status status = kafka_run_open(r->engine, &options, &running, err);
    if (status == ORIEL_OK) {
        run_begin(r);
        status = kafka_run_work(running, err);
        if (status == ORIEL_OK) status = run_close_outputs(r, err);
        status = run_end(r, status, err);
    }
    kafka_run_close(running);
    return status;
}
