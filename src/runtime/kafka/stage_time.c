/* stage_time.c - Keeps track of the progress of a stage's inputs. */
#include "runtime/kafka/stage_time.h"

#include "io/clock.h"

static oriel_status open_senders(stage_time *t, const inlet *in, input_time *own, arena *a,
                                 oriel_error *err) {
    const job *j = t->job;
    for (size_t i = 0; i + 1 < j->staged.stage_count; i++)
        if (j->staged.exchanges[i].node == in->node) own->rule = j->staged.exchanges[i].time;
    TRY(ALLOCATE(a, own->senders, (size_t)j->partition_count, err));
    for (int p = 0; p < j->partition_count; p++) own->senders[p].time_ms = -1;
    return ORIEL_OK;
}

/* The rows of a windowed table come from all the partitions of its writer, each at its own pace. */
static int64_t limit_of_source(const inlet *in, const input_time *own) {
    bool is_bound = writer_watch_is_open(&own->watch) && in->source && in->source->timing.is_known;
    return is_bound ? own->watch.promise.kept_ms : INT64_MAX;
}

/* A run that has an end is never quiet, however long it waits for other partitions. */
oriel_status stage_time_open(stage_time *t, arena *a, oriel_error *err) {
    const plan *p = t->job->plan;
    const cluster *c = t->job->cluster;
    t->pacer = (pacer){.heard_ms = t->high_ms};
    t->limit_ms = INT64_MAX;
    t->lead_ms = -1;
    TRY(ALLOCATE(a, t->inputs, t->inlet_count, err));
    for (size_t i = 0; i < t->inlet_count; i++) {
        const inlet *in = &t->inlets[i];
        input_time *own = &t->inputs[i];
        own->latest_ms = -1;
        if (!in->source) TRY(open_senders(t, in, own, a, err));
        if (p->follows_writers) TRY(writer_watch_open(&own->watch, c, in->source, a, err));
        t->limit_ms = MIN(t->limit_ms, in->source ? limit_of_source(in, own) : -1);
        t->can_idle |= in->source && source_has_time(in->source);
    }
    t->can_idle &= p->idle_timeout_ms && !p->follows_writers && !c->options->until_end;
    return ORIEL_OK;
}

/* An end counts only if this run has one too, and the mark was written since it began. */
static standing standing_of_mark(const stage_time *t, const inlet *in, exchange_time rule,
                                 size_t index) {
    const progress_mark *mark = &in->decoded.marks[index];
    if (mark->pace == PACE_BEHIND) return (standing){mark->time_ms, PACE_BEHIND};
    bool has_ended = mark->pace == PACE_ENDED && in->topic->ends &&
                     in->fetched.offsets[index] >= in->topic->ends[in->partition];
    standing unbound =
        has_ended ? (standing){INT64_MAX, PACE_ENDED} : (standing){t->high_ms, PACE_IDLE};
    return rule == TIME_BINDS ? (standing){mark->time_ms, unbound.pace} : unbound;
}

static void hear_senders(stage_time *t, const inlet *in, input_time *own) {
    for (size_t i = in->first; i < in->next; i++) {
        const progress_mark *mark = &in->decoded.marks[i];
        bool is_mark = mark->sender >= 0 && mark->sender < t->job->partition_count;
        own->latest_ms = MAX(own->latest_ms, is_mark ? mark->time_ms : in->decoded.times_ms[i]);
        t->high_ms = MAX(t->high_ms, own->latest_ms);
        if (is_mark) own->senders[mark->sender] = standing_of_mark(t, in, own->rule, i);
    }
}

static void hear_source(stage_time *t, const inlet *in, input_time *own) {
    int64_t latest_ms = own->latest_ms;
    for (size_t i = in->first; i < in->next; i++)
        latest_ms = MAX(latest_ms, in->decoded.times_ms[i]);
    own->latest_ms = latest_ms;
    t->high_ms = MAX(t->high_ms, latest_ms);
}

void stage_time_hear(stage_time *t) {
    for (size_t i = 0; i < t->inlet_count; i++)
        if (!t->inlets[i].source) hear_senders(t, &t->inlets[i], &t->inputs[i]);
    for (size_t i = 0; i < t->inlet_count; i++) {
        const inlet *in = &t->inlets[i];
        if (in->source) hear_source(t, in, &t->inputs[i]);
        if (!t->can_idle || (!in->source && t->inputs[i].rule == TIME_LIMITS)) continue;
        batch rows = inlet_rows(in);
        pacer_hear(&t->pacer, in->source, &rows);
    }
}

static standing slower(standing a, standing b) {
    return (standing){MIN(a.time_ms, b.time_ms), MIN(a.pace, b.pace)};
}

static standing standing_of_senders(const stage_time *t, const input_time *own) {
    standing least = {INT64_MAX, PACE_ENDED};
    for (int p = 0; p < t->job->partition_count; p++) least = slower(least, own->senders[p]);
    return least;
}

static standing standing_of_input(const stage_time *t, size_t index) {
    const inlet *in = &t->inlets[index];
    const input_time *input = &t->inputs[index];
    standing own = {input->latest_ms, inlet_has_ended(in) ? PACE_ENDED : PACE_IDLE};
    if (!in->source) own = standing_of_senders(t, input);
    if (own.pace == PACE_IDLE && !inlet_is_caught_up(in)) own.pace = PACE_BEHIND;
    if (writer_watch_is_waiting(&input->watch)) own.pace = PACE_BEHIND;
    return own;
}

standing stage_time_standing(const stage_time *t) {
    standing least = {t->high_ms, PACE_ENDED};
    for (size_t i = 0; i < t->inlet_count; i++) {
        standing input = standing_of_input(t, i);
        if (input.pace != PACE_BEHIND) input.time_ms = INT64_MAX;
        least = slower(least, input);
    }
    return least;
}

static void follow_senders(stage_time *t, inlet *in, const input_time *own) {
    standing senders = standing_of_senders(t, own);
    in->promised_ms = senders.pace == PACE_BEHIND ? senders.time_ms : INT64_MAX;
    t->limit_ms = MIN(t->limit_ms, senders.time_ms);
    if (own->rule != TIME_LIMITS) t->lead_ms = MAX(t->lead_ms, own->latest_ms);
}

static oriel_status follow_writers(stage_time *t, oriel_error *err) {
    int64_t least_ms = INT64_MAX;
    for (size_t i = 0; i < t->inlet_count; i++) {
        input_time *own = &t->inputs[i];
        if (!writer_watch_is_open(&own->watch)) continue;
        TRY(writer_watch_poll(&own->watch, &t->inlets[i], err));
        t->limit_ms = MIN(t->limit_ms, limit_of_source(&t->inlets[i], own));
        least_ms = MIN(least_ms, own->watch.promise.kept_ms);
    }
    if (least_ms < INT64_MAX) t->lead_ms = MAX(t->lead_ms, least_ms);
    return ORIEL_OK;
}

static void follow_clock(stage_time *t) {
    bool is_caught_up = stage_time_standing(t).pace != PACE_BEHIND;
    if (pacer_is_idle(&t->pacer, t->job->plan->idle_timeout_ms, is_caught_up, monotonic_ms()))
        t->lead_ms = MAX(t->lead_ms, t->pacer.heard_ms);
}

oriel_status stage_time_update(stage_time *t, oriel_error *err) {
    t->limit_ms = INT64_MAX;
    for (size_t i = 0; i < t->inlet_count; i++)
        if (!t->inlets[i].source) follow_senders(t, &t->inlets[i], &t->inputs[i]);
    TRY(follow_writers(t, err));
    if (t->can_idle) follow_clock(t);
    t->high_ms = MAX(t->high_ms, t->lead_ms);
    return ORIEL_OK;
}
