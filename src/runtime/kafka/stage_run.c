/* stage_run.c - Steps a task: with records, and with time alone. */
#include "runtime/kafka/stage_run.h"

#include <inttypes.h>

#include "exec/event_time.h"
#include "io/clock.h"
#include "runtime/kafka/handoff.h"

static oriel_status announce_row_error(void *context, const expr *where, const char *cause,
                                       oriel_error *err) {
    stage_run *s = context;
    const char *text = where->syntax ? ast_text(&s->scratch, where->syntax) : "an expression";
    TRY(arena_check(&s->scratch, err));
    cluster_notify(s->place->job->cluster, NOTICE_ROW_ERROR, expr_pos(where), ROW_ERROR_FORMAT,
                   text, cause);
    return ORIEL_OK;
}

static oriel_status skip_record(stage_run *s, const char *where, const char *problem,
                                oriel_error *err) {
    const job *j = s->place->job;
    if (!where) return fail_nomem(err);
    notice_kind kind = count_skipped(&s->place->tally.records, problem);
    if (engine_stops_at(j->cluster->engine, problem))
        return fail(err, ORIEL_BAD_DATA, "%s: %s", where, problem);
    cluster_notify(j->cluster, kind, NO_POS, "%s: %s", where, problem);
    return ORIEL_OK;
}

static oriel_status write_rows(void *context, const batch *in, oriel_error *err) {
    stage_run *s = context;
    if (!s->outlet) return exchange_write_rows(&s->writer, in, err);
    const job *j = s->place->job;
    if (!j->sink) return handoff_give(j->cluster, j->query, in, err);
    if (!query_has_time_column(j->query)) return outlet_write(s->outlet, in, err);
    const source_def *sink = s->outlet->sink;
    decoded timed;
    arena_reset(&s->scratch);
    TRY(event_time_reassign(sink, in, &s->scratch, &timed, err));
    FOR_EACH_ROW (in, row)
        if (timed.problems[row])
            TRY(skip_record(s, arena_printf(&s->scratch, "a row for %s", sink->name),
                            timed.problems[row], err));
    return outlet_write(s->outlet, &timed.rows, err);
}

/* A row that has come through a repartition topic no longer knows its place. */
static void describe_cause(void *context, uint64_t cause, buffer *out) {
    const stage_run *s = context;
    for (size_t i = 0, place; i < s->inlet_count; i++) {
        const inlet *in = &s->inlets[i];
        if (in->source && batch_find_cause(&s->intakes[i], cause, &place))
            buffer_printf(out, BROKER_PLACE_FORMAT, in->topic->name, in->partition,
                          in->fetched.offsets[place]);
    }
}

static oriel_status open_inlet(stage_run *s, inlet *in, arena *a, oriel_error *err) {
    bool *wanted;
    TRY(ALLOCATE(a, wanted, in->node->width, err));
    memcpy(wanted, in->node->needed, in->node->width);
    if (in->source) source_mark_time_columns(in->source, wanted);
    return inlet_open(in, s->place->job->cluster, s->place->fetcher, wanted, a, err);
}

static oriel_status open_task(stage_run *s, const task_storage *storage, oriel_error *err) {
    const job *j = s->place->job;
    task_options options = {.stage = &j->staged.stages[s->number],
                            .batch_rows = j->cluster->engine->options.batch_rows,
                            .seed = unique_number(),
                            .sink = {write_rows, s},
                            .late_sink = {outlet_write, s->late_outlet},
                            .counts = &s->place->tally.tasks,
                            .tracks_time = j->notes_progress || j->plan->follows_writers,
                            .weighs_state = j->cluster->engine->options.weighs_state,
                            .on_row_error = announce_row_error,
                            .describe_cause = describe_cause};
    TRY(task_new(j->plan, &options, &s->task, err));
    return storage ? task_restore(s->task, storage, err) : ORIEL_OK;
}

/* A step with no rows, which lets the task catch up with its limit. */
static oriel_status apply_limit(stage_run *s, oriel_error *err) {
    s->limit_ms = s->time.limit_ms;
    task_limit_time(s->task, s->limit_ms);
    return task_step(s->task, s->batches, wall_clock_ms(), err);
}

oriel_status stage_run_open(stage_run *s, const task_storage *storage, arena *a, oriel_error *err) {
    const job *j = s->place->job;
    TRY(open_task(s, storage, err));
    if (!s->outlet)
        TRY(exchange_writer_open(&s->writer, s->place, s->number, s->partition, a, err));
    s->inlet_count = j->staged.stages[s->number].input_count;
    TRY(ALLOCATE(a, s->intakes, s->inlet_count, err));
    TRY(ALLOCATE(a, s->batches, s->inlet_count, err));
    for (size_t i = 0; i < s->inlet_count; i++) {
        s->batches[i] = &s->intakes[i];
        TRY(open_inlet(s, &s->inlets[i], a, err));
    }
    s->time = (stage_time){
        .job = j, .inlets = s->inlets, .inlet_count = s->inlet_count, .high_ms = s->time.high_ms};
    s->advanced_ms = -1;
    TRY(stage_time_open(&s->time, a, err));
    return apply_limit(s, err);
}

void stage_run_close(stage_run *s) {
    task_free(s->task);
    exchange_writer_release(&s->writer);
    arena_release(&s->scratch);
}

/* Stops when an inlet runs empty, since its next record may be the earliest. */
static bool take_records(stage_run *s) {
    int64_t horizon_ms = inlets_horizon_ms(s->inlets, s->inlet_count);
    uint64_t first_cause = s->next_cause;
    if (s->inlet_count == 1) {
        while (!inlet_is_empty(s->inlets)) inlet_take(s->inlets, s->next_cause++);
    } else {
        for (inlet *in; (in = inlets_choose(s->inlets, s->inlet_count, horizon_ms));) {
            inlet_take(in, s->next_cause++);
            if (inlet_is_empty(in)) break;
        }
    }
    return s->next_cause > first_cause;
}

static oriel_status account_for_source(stage_run *s, const inlet *in, oriel_error *err) {
    s->place->tally.records.records_read += in->next - in->first;
    for (size_t i = in->first; i < in->next; i++) {
        if (LIKELY(!in->problems[i])) continue;
        arena_reset(&s->scratch);
        const char *where = arena_printf(&s->scratch, BROKER_PLACE_FORMAT, in->topic->name,
                                         in->partition, in->fetched.offsets[i]);
        TRY(skip_record(s, where, in->problems[i], err));
    }
    return ORIEL_OK;
}

static oriel_status step_with_records(stage_run *s, oriel_error *err) {
    stage_time_hear(&s->time);
    for (size_t i = 0; i < s->inlet_count; i++) {
        if (s->inlets[i].source) TRY(account_for_source(s, &s->inlets[i], err));
        s->intakes[i] = inlet_rows(&s->inlets[i]);
    }
    TRY(task_step(s->task, s->batches, wall_clock_ms(), err));
    for (size_t i = 0; i < s->inlet_count; i++) {
        inlet_pass(&s->inlets[i]);
        s->intakes[i].row_count = 0;
    }
    return ORIEL_OK;
}

/* A mark speaks of the records before it, so it takes effect only after their step. */
static oriel_status step_with_time(stage_run *s, oriel_error *err) {
    TRY(stage_time_update(&s->time, err));
    if (s->time.limit_ms != s->limit_ms) {
        s->has_acted = true;
        TRY(apply_limit(s, err));
    }
    int64_t reached_ms = MIN(s->time.lead_ms, s->limit_ms);
    if (reached_ms <= s->advanced_ms) return ORIEL_OK;
    s->advanced_ms = reached_ms;
    s->has_acted = true;
    return task_advance_time(s->task, reached_ms, s->next_cause++, err);
}

static oriel_status let_go_if_due(stage_run *s, oriel_error *err) {
    int64_t every_ms = s->place->job->plan->every_ms;
    if (!every_ms || !s->outlet) return ORIEL_OK;
    bool is_last = !s->has_let_go && stage_run_has_ended(s);
    if (!is_last && !pacer_is_due(&s->time.pacer, every_ms, monotonic_ms())) return ORIEL_OK;
    s->has_let_go |= is_last;
    s->has_acted = true;
    return task_let_go(s->task, s->next_cause++, err);
}

oriel_status stage_run_step(stage_run *s, bool *has_worked, oriel_error *err) {
    for (size_t i = 0; i < s->inlet_count; i++) TRY(inlet_fill(&s->inlets[i], err));
    const char *trouble = inlets_why_withheld(s->inlets, s->inlet_count);
    if (trouble) cluster_note_trouble(s->place->job->cluster, trouble);
    if (take_records(s)) {
        *has_worked = true;
        TRY(step_with_records(s, err));
    }
    TRY(step_with_time(s, err));
    return let_go_if_due(s, err);
}

bool stage_run_has_ended(const stage_run *s) {
    return s->place->job->cluster->options->until_end &&
           stage_time_standing(&s->time).pace == PACE_ENDED;
}

standing stage_run_given(const stage_run *s) {
    return (standing){MIN(task_given_ms(s->task), s->limit_ms), stage_time_standing(&s->time).pace};
}

/* Where its time moves the next stage's, that must be the time of its output, and not of records
 * that it has removed or still holds. */
static standing standing_to_send(const stage_run *s) {
    standing input = stage_time_standing(&s->time), output = stage_run_given(s);
    exchange_time rule = s->writer.exchange->time;
    if (rule == TIME_LIMITS) return input;
    if (rule == TIME_LEADS && input.pace == PACE_BEHIND)
        output.time_ms = MIN(output.time_ms, input.time_ms);
    return output;
}

oriel_status stage_run_flush(stage_run *s, oriel_error *err) {
    s->has_acted = false;
    if (s->outlet) return outlet_flush(s->outlet, err);
    standing own = standing_to_send(s);
    return exchange_write_progress(&s->writer, own.time_ms, own.pace, err);
}
