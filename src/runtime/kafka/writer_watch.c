/* writer_watch.c - Turns the progress notes of a job's slots into one promise. */
#include "runtime/kafka/writer_watch.h"

#include "io/clock.h"

enum { LEAST_INTERVAL_MS = 200, INTERVAL_MS_PER_SLOT = 10 };

oriel_status writer_watch_open(writer_watch *w, const cluster *c, const source_def *source,
                               arena *a, oriel_error *err) {
    const job *writer = source && source->follows_writer ? job_that_makes(c, source->name) : NULL;
    *w = (writer_watch){
        .writer = writer, .promised_ms = -1, .least_before_ms = -1, .pending_ms = -1};
    if (!writer) return ORIEL_OK;
    TRY(ALLOCATE(a, w->positions, (size_t)writer->partition_count, err));
    TRY(ALLOCATE(a, w->stamps, (size_t)writer->partition_count, err));
    for (int p = 0; p < writer->partition_count; p++)
        w->positions[p] = (position){.topic = writer->inputs[0].topic->name, .partition = p};
    return ORIEL_OK;
}

static bool has_ended(const writer_watch *w, const progress_note *note) {
    return note->is_given && note->pace == PACE_ENDED && w->writer->cluster->options->until_end;
}

/* A slot that has had no record has no time. If it has caught up since the last look, it vouches
 * for what the others had reached by then: records may be on their way to it still. */
static int64_t least_time_ms(writer_watch *w) {
    int64_t timed_ms = INT64_MAX, vouched_ms = INT64_MAX;
    for (int p = 0; p < w->writer->partition_count; p++) {
        const progress_note *note = &w->positions[p].note;
        bool is_fresh = note->is_given && note->pace == PACE_IDLE && note->stamp != w->stamps[p];
        if (note->is_given && note->time_ms >= 0)
            timed_ms = MIN(timed_ms, note->time_ms);
        else if (!has_ended(w, note))
            vouched_ms = MIN(vouched_ms, is_fresh ? w->least_before_ms : -1);
        w->stamps[p] = note->stamp;
    }
    w->least_before_ms = timed_ms == INT64_MAX ? -1 : timed_ms;
    return MIN(w->least_before_ms, vouched_ms);
}

static bool have_all_ended(const writer_watch *w) {
    for (int p = 0; p < w->writer->partition_count; p++)
        if (!has_ended(w, &w->positions[p].note)) return false;
    return true;
}

/* Past the end that a run has marked, a writer that has ended leaves only its commits' markers. */
static oriel_status look(writer_watch *w, const inlet *in, oriel_error *err) {
    admin *client = w->writer->cluster->admin;
    TRY(admin_look_up(client, w->writer->group, w->positions, (size_t)w->writer->partition_count,
                      err));
    int64_t least_ms = least_time_ms(w);
    if (least_ms > w->promised_ms) {
        offset_range range;
        TRY(admin_offsets(client, in->topic->name, in->partition, &range, err));
        w->pending_offset = have_all_ended(w) ? MIN(range.end, in->end_offset) : range.end;
        w->pending_ms = least_ms;
    }
    w->has_looked = true;
    return ORIEL_OK;
}

/* A look that fails for now costs only time. */
oriel_status writer_watch_poll(writer_watch *w, const inlet *in, oriel_error *err) {
    if (!w->writer) return ORIEL_OK;
    if (w->pending_ms == w->promised_ms && monotonic_ms() >= w->next_look_ms) {
        oriel_status status = look(w, in, err);
        if (status != ORIEL_OK && status != ORIEL_UNAVAILABLE) return status;
        int64_t interval_ms = INTERVAL_MS_PER_SLOT * (int64_t)w->writer->partition_count;
        w->next_look_ms = monotonic_ms() + MAX(LEAST_INTERVAL_MS, interval_ms);
    }
    if (in->position >= w->pending_offset) w->promised_ms = w->pending_ms;
    return ORIEL_OK;
}
