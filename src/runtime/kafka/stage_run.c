/* stage_run.c - Steps a task, and keeps track of progress on both sides of it. */
#include "runtime/kafka/stage_run.h"

#include <inttypes.h>

#include "exec/event_time.h"
#include "io/clock.h"

/* How far the records of an input have got. */
typedef struct standing {
    int64_t time_ms;
    pace pace;
} standing;

typedef struct intake {
    batch rows;
    int64_t latest_ms; /* Of a source. */
    standing *senders; /* Of a repartition topic, one for each partition. */
} intake;

static void announce_row_error(void *context, const expr *where, const char *cause) {
    stage_run *s = context;
    const char *text = where->syntax ? ast_text(&s->scratch, where->syntax) : "an expression";
    cluster_notify(s->place->job->cluster, NOTICE_ROW_ERROR, expr_pos(where), ROW_ERROR_FORMAT,
                   text, cause);
}

static oriel_status skip_record(stage_run *s, const char *where, const char *problem,
                                oriel_error *err) {
    const job *j = s->place->job;
    if (!where) return fail_nomem(err);
    s->place->tally.records.records_unreadable++;
    if (engine_stops_at(j->cluster->engine, problem))
        return fail(err, ORIEL_BAD_DATA, "%s: %s", where, problem);
    cluster_notify(j->cluster, NOTICE_UNREADABLE, NO_POS, "%s: %s", where, problem);
    return ORIEL_OK;
}

static oriel_status write_rows(void *context, const batch *in, oriel_error *err) {
    stage_run *s = context;
    if (!s->outlet) return exchange_write_rows(&s->writer, in, err);
    if (!query_has_time_column(s->place->job->query)) return outlet_write(s->outlet, in, err);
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

static oriel_status open_input(stage_run *s, size_t index, arena *a, oriel_error *err) {
    const job *j = s->place->job;
    inlet *in = &s->inlets[index];
    intake *own = &s->intakes[index];
    s->batches[index] = &own->rows;
    own->latest_ms = -1;
    bool *wanted;
    TRY(ALLOCATE(a, wanted, in->node->width, err));
    memcpy(wanted, in->node->needed, in->node->width);
    if (in->source && in->source->time.index >= 0) wanted[in->source->time.index] = true;
    if (!in->source) {
        TRY(ALLOCATE(a, own->senders, (size_t)j->partition_count, err));
        for (int p = 0; p < j->partition_count; p++) own->senders[p].time_ms = -1;
        s->limit_ms = -1;
    }
    return inlet_open(in, j->cluster, s->place->fetcher, wanted, a, err);
}

oriel_status stage_run_open(stage_run *s, const task_storage *storage, arena *a, oriel_error *err) {
    const job *j = s->place->job;
    const plan_stage *stage = &j->staged.stages[s->number];
    task_options options = {.stage = stage,
                            .batch_rows = j->cluster->engine->options.batch_rows,
                            .seed = unique_number(),
                            .sink = {write_rows, s},
                            .counts = &s->place->tally.tasks,
                            .on_row_error = announce_row_error};
    TRY(task_new(j->plan, &options, &s->task, err));
    if (storage) TRY(task_restore(s->task, storage, err));
    if (!s->outlet)
        TRY(exchange_writer_open(&s->writer, s->place, s->number, s->partition, a, err));
    s->inlet_count = stage->input_count;
    s->limit_ms = INT64_MAX;
    TRY(ALLOCATE(a, s->intakes, s->inlet_count, err));
    TRY(ALLOCATE(a, s->batches, s->inlet_count, err));
    for (size_t i = 0; i < s->inlet_count; i++) TRY(open_input(s, i, a, err));
    task_limit_time(s->task, s->limit_ms);
    return ORIEL_OK;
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

static oriel_status account_for_source(stage_run *s, const inlet *in, intake *own,
                                       oriel_error *err) {
    s->place->tally.records.records_read += in->next - in->first;
    for (size_t i = in->first; i < in->next; i++) {
        own->latest_ms = MAX(own->latest_ms, in->decoded.times_ms[i]);
        if (LIKELY(!in->problems[i])) continue;
        arena_reset(&s->scratch);
        const char *where = arena_printf(&s->scratch, BROKER_PLACE_FORMAT, in->topic->name,
                                         in->partition, in->fetched.offsets[i]);
        TRY(skip_record(s, where, in->problems[i], err));
    }
    s->high_ms = MAX(s->high_ms, own->latest_ms);
    return ORIEL_OK;
}

/* An end counts only if this run has one too, and the mark was written since it began. */
static standing standing_of_mark(const stage_run *s, const inlet *in, size_t index) {
    const progress_mark *mark = &in->decoded.marks[index];
    if (mark->pace == PACE_BEHIND) return (standing){mark->time_ms, PACE_BEHIND};
    bool has_ended = mark->pace == PACE_ENDED && in->topic->ends &&
                     in->fetched.offsets[index] >= in->topic->ends[in->partition];
    return has_ended ? (standing){INT64_MAX, PACE_ENDED} : (standing){s->high_ms, PACE_IDLE};
}

static void account_for_senders(stage_run *s, const inlet *in, intake *own) {
    for (size_t i = in->first; i < in->next; i++) {
        const progress_mark *mark = &in->decoded.marks[i];
        bool is_mark = mark->sender >= 0 && mark->sender < s->place->job->partition_count;
        s->high_ms = MAX(s->high_ms, is_mark ? mark->time_ms : in->decoded.times_ms[i]);
        if (is_mark) own->senders[mark->sender] = standing_of_mark(s, in, i);
    }
}

static standing slower(standing a, standing b) {
    return (standing){MIN(a.time_ms, b.time_ms), MIN(a.pace, b.pace)};
}

static standing standing_of_senders(const stage_run *s, const intake *own) {
    standing least = {INT64_MAX, PACE_ENDED};
    for (int p = 0; p < s->place->job->partition_count; p++) least = slower(least, own->senders[p]);
    return least;
}

/* A mark speaks of the records before it, so it takes effect only after their step. */
static oriel_status follow_senders(stage_run *s, oriel_error *err) {
    int64_t limit_ms = INT64_MAX;
    for (size_t i = 0; i < s->inlet_count; i++) {
        s->intakes[i].rows.row_count = 0;
        if (s->inlets[i].source) continue;
        standing senders = standing_of_senders(s, &s->intakes[i]);
        s->inlets[i].promised_ms = senders.pace == PACE_BEHIND ? senders.time_ms : INT64_MAX;
        limit_ms = MIN(limit_ms, senders.time_ms);
    }
    if (limit_ms == s->limit_ms) return ORIEL_OK;
    s->limit_ms = limit_ms;
    task_limit_time(s->task, limit_ms);
    return task_step(s->task, s->batches, wall_clock_ms(), err);
}

oriel_status stage_run_step(stage_run *s, bool *has_worked, oriel_error *err) {
    for (size_t i = 0; i < s->inlet_count; i++) TRY(inlet_fill(&s->inlets[i], err));
    if (!take_records(s)) return ORIEL_OK;
    *has_worked = true;
    for (size_t i = 0; i < s->inlet_count; i++)
        if (!s->inlets[i].source) account_for_senders(s, &s->inlets[i], &s->intakes[i]);
    for (size_t i = 0; i < s->inlet_count; i++) {
        if (s->inlets[i].source) TRY(account_for_source(s, &s->inlets[i], &s->intakes[i], err));
        s->intakes[i].rows = inlet_rows(&s->inlets[i]);
    }
    TRY(task_step(s->task, s->batches, wall_clock_ms(), err));
    for (size_t i = 0; i < s->inlet_count; i++) inlet_pass(&s->inlets[i]);
    return follow_senders(s, err);
}

static standing standing_of_input(const stage_run *s, size_t index) {
    const inlet *in = &s->inlets[index];
    standing own = {s->intakes[index].latest_ms, inlet_has_ended(in) ? PACE_ENDED : PACE_IDLE};
    if (!in->source) own = standing_of_senders(s, &s->intakes[index]);
    if (own.pace == PACE_IDLE && !inlet_is_caught_up(in)) own.pace = PACE_BEHIND;
    return own;
}

/* Only the inputs that are behind hold time back. */
static standing own_standing(const stage_run *s) {
    standing least = {s->high_ms, PACE_ENDED};
    for (size_t i = 0; i < s->inlet_count; i++) {
        standing input = standing_of_input(s, i);
        if (input.pace != PACE_BEHIND) input.time_ms = INT64_MAX;
        least = slower(least, input);
    }
    return least;
}

bool stage_run_has_ended(const stage_run *s) {
    return s->place->job->cluster->options->until_end && own_standing(s).pace == PACE_ENDED;
}

oriel_status stage_run_flush(stage_run *s, oriel_error *err) {
    if (s->outlet) return outlet_flush(s->outlet, err);
    standing own = own_standing(s);
    return exchange_write_progress(&s->writer, own.time_ms, own.pace, err);
}
