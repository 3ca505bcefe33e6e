/* writer_watch.c - Turns the progress notes of a job's slots into one promise. */
#include "runtime/kafka/writer_watch.h"

#include "io/clock.h"

enum { LEAST_INTERVAL_MS = 200, INTERVAL_MS_PER_SLOT = 10 };

oriel_status writer_survey_open(writer_survey *s, arena *a, oriel_error *err) {
    s->least_before_ms = -1;
    TRY(ALLOCATE(a, s->positions, (size_t)s->writer->partition_count, err));
    TRY(ALLOCATE(a, s->stamps, (size_t)s->writer->partition_count, err));
    for (int p = 0; p < s->writer->partition_count; p++)
        s->positions[p] = (position){.topic = s->writer->topic, .partition = p};
    return ORIEL_OK;
}

static bool has_ended(const writer_survey *s, const progress_note *note) {
    return note->is_given && note->pace == PACE_ENDED && s->has_end;
}

/* A slot that has had no record has no time. If it has caught up since the last look, it vouches
 * for what the others had reached by then: records may be on their way to it still. */
static int64_t least_time_ms(writer_survey *s) {
    int64_t timed_ms = INT64_MAX, vouched_ms = INT64_MAX;
    for (int p = 0; p < s->writer->partition_count; p++) {
        const progress_note *note = &s->positions[p].note;
        bool is_fresh = note->is_given && note->pace == PACE_IDLE && note->stamp != s->stamps[p];
        if (note->is_given && note->time_ms >= 0)
            timed_ms = MIN(timed_ms, note->time_ms);
        else if (!has_ended(s, note))
            vouched_ms = MIN(vouched_ms, is_fresh ? s->least_before_ms : -1);
        s->stamps[p] = note->stamp;
    }
    s->least_before_ms = timed_ms == INT64_MAX ? -1 : timed_ms;
    return MIN(s->least_before_ms, vouched_ms);
}

oriel_status writer_survey_take(writer_survey *s, int64_t *least_ms, oriel_error *err) {
    size_t count = (size_t)s->writer->partition_count;
    TRY(admin_look_up(s->admin, s->writer->group, s->positions, count, err));
    *least_ms = least_time_ms(s);
    return ORIEL_OK;
}

int64_t writer_survey_interval_ms(const writer_survey *s) {
    return MAX(LEAST_INTERVAL_MS, INTERVAL_MS_PER_SLOT * (int64_t)s->writer->partition_count);
}

static const writer_def *writer_of(const cluster *c, const source_def *source) {
    for (size_t i = 0; source && source->follows_writer && i < c->writer_count; i++)
        if (strcmp(c->writers[i].sink_name, source->name) == 0) return &c->writers[i];
    return NULL;
}

oriel_status writer_watch_open(writer_watch *w, const cluster *c, const source_def *source,
                               arena *a, oriel_error *err) {
    *w = (writer_watch){.survey = {.writer = writer_of(c, source),
                                   .admin = c->admin,
                                   .has_end = c->options->until_end},
                        .promise = NO_PROMISE};
    return writer_watch_is_open(w) ? writer_survey_open(&w->survey, a, err) : ORIEL_OK;
}

static bool have_all_ended(const writer_survey *s) {
    for (int p = 0; p < s->writer->partition_count; p++)
        if (!has_ended(s, &s->positions[p].note)) return false;
    return true;
}

/* Past the end that a run has marked, a writer that has ended leaves only its commits' markers. */
static oriel_status look(writer_watch *w, const inlet *in, oriel_error *err) {
    int64_t least_ms;
    TRY(writer_survey_take(&w->survey, &least_ms, err));
    if (least_ms > w->promise.kept_ms) {
        offset_range range;
        TRY(admin_offsets(w->survey.admin, in->topic->name, in->partition, &range, err));
        w->promise.next_offset =
            have_all_ended(&w->survey) ? MIN(range.end, in->end_offset) : range.end;
        w->promise.next_ms = least_ms;
    }
    w->has_looked = true;
    return ORIEL_OK;
}

/* A look that fails for now costs only time. */
oriel_status writer_watch_poll(writer_watch *w, const inlet *in, oriel_error *err) {
    if (!writer_watch_is_open(w)) return ORIEL_OK;
    if (promise_is_settled(&w->promise) && monotonic_ms() >= w->next_look_ms) {
        oriel_status status = look(w, in, err);
        if (status != ORIEL_OK && status != ORIEL_UNAVAILABLE) return status;
        w->next_look_ms = monotonic_ms() + writer_survey_interval_ms(&w->survey);
    }
    promise_update(&w->promise, in);
    return ORIEL_OK;
}
