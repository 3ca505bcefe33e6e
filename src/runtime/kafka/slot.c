/* slot.c - A slot first asks the group for its offsets, which the broker withholds until the last
 * owner's transaction has ended. Only then does it look where the changelog ends, and catch up. */
#include "runtime/kafka/slot.h"

#include <stdlib.h>

#include "io/clock.h"
#include "runtime/kafka/changelog.h"
#include "runtime/kafka/slot_bookmark.h"
#include "runtime/kafka/stage_run.h"

enum { PURGE_INTERVAL_MS = 30000 };

#define TASK_PREFIX slice_of("t")

typedef enum slot_phase { SLOT_LOOKING_UP, SLOT_REPLAYING, SLOT_RUNNING } slot_phase;

struct slot {
    workplace *place;
    const job *job;
    int partition;
    slot_phase phase;
    arena arena;
    changelog changelog;
    bookmark bookmark; /* As of the last commit. */
    inlet *inlets;     /* For each of the job's inputs. */
    stage_run *stages;
    outlet outlet, late_outlet;

    bool has_committed, is_committing;
    size_t ended_stage_count; /* As of the last commit. */
    int64_t next_purge_ms;
};

/* With no transaction, state must not say that a row has been given before the row has arrived. */
static oriel_status deliver_output(void *context, oriel_error *err) {
    slot *s = context;
    TRY(outlet_flush(&s->outlet, err));
    if (!s->place->has_output_in_flight) return ORIEL_OK;
    s->place->has_output_in_flight = false;
    return producer_flush(s->place->producer, err);
}

static oriel_status lay_out(slot *s, oriel_error *err) {
    const job *j = s->job;
    TRY(ALLOCATE(&s->arena, s->bookmark.positions, j->input_count, err));
    TRY(ALLOCATE(&s->arena, s->bookmark.highs_ms, j->staged.stage_count, err));
    TRY(ALLOCATE(&s->arena, s->inlets, j->input_count, err));
    TRY(ALLOCATE(&s->arena, s->stages, j->staged.stage_count, err));
    for (size_t i = 0; i < j->input_count; i++)
        s->bookmark.positions[i] =
            (position){.topic = j->inputs[i].topic->name, .partition = s->partition};
    s->changelog = (changelog){.place = s->place,
                               .partition = s->partition,
                               .before_write = j->is_exactly_once ? NULL : deliver_output,
                               .context = s};
    return ORIEL_OK;
}

oriel_status slot_open(workplace *place, int partition, slot **out, oriel_error *err) {
    slot *s = calloc(1, sizeof *s);
    if (!s) return fail_nomem(err);
    *s = (slot){.place = place, .job = place->job, .partition = partition};
    oriel_status status = lay_out(s, err);
    if (status == ORIEL_OK)
        *out = s;
    else
        slot_close(s, true);
    return status;
}

void slot_close(slot *s, bool is_committed) {
    for (size_t i = 0; s->stages && i < s->job->staged.stage_count; i++)
        stage_run_close(&s->stages[i]);
    for (size_t i = 0; s->inlets && i < s->job->input_count; i++) inlet_close(&s->inlets[i]);
    outlet_release(&s->outlet);
    outlet_release(&s->late_outlet);
    changelog_close(&s->changelog, is_committed || s->phase != SLOT_RUNNING);
    arena_release(&s->arena);
    free(s);
}

int slot_partition(const slot *s) {
    return s->partition;
}

static oriel_status look_up(slot *s, oriel_error *err) {
    const job *j = s->job;
    if (j->changelog && !s->changelog.session) TRY(changelog_open(&s->changelog, err));
    if (j->changelog && !s->changelog.session) return ORIEL_OK;
    oriel_status status =
        group_look_up(s->place->group, s->bookmark.positions, j->input_count, err);
    if (status != ORIEL_OK) return status == ORIEL_UNAVAILABLE ? ORIEL_OK : status;
    s->phase = SLOT_REPLAYING;
    return j->changelog ? changelog_begin_replay(&s->changelog, s->bookmark.positions[0].tag, err)
                        : ORIEL_OK;
}

static void place_inlet(slot *s, size_t index) {
    const job_input *input = &s->job->inputs[index];
    bool is_source = input->node->kind == NODE_SOURCE;
    s->inlets[index] = (inlet){
        .topic = input->topic,
        .partition = s->partition,
        .source = is_source ? input->node->source.def : NULL,
        .node = input->node,
        .position = s->bookmark.positions[index].offset,
        .end_offset =
            is_source && input->topic->ends ? input->topic->ends[s->partition] : INT64_MAX,
        .max_idle_ms = settings_number(&s->job->plan->settings, SETTING_MAX_IDLE),
    };
}

/* Final rows have nothing to be merged with, and what a program has made of rows may be no table.
 */
static bool updates_rows(const plan_node *node) {
    if (node->kind == NODE_SOURCE || node->kind == NODE_SUPPRESS) return false;
    if (node->kind == NODE_TRANSFORM) return node->input->kind == NODE_TABLE_JOIN;
    if (node->kind == NODE_AGGREGATE) return !node->aggregate.window.is_final;
    return node->kind == NODE_TABLE_JOIN || node->kind == NODE_FOREIGN_JOIN ||
           updates_rows(node->input);
}

static oriel_status open_outlet(slot *s, oriel_error *err) {
    const job *j = s->job;
    if (!j->sink) return ORIEL_OK;
    size_t cache_bytes = (size_t)settings_number(&j->plan->settings, SETTING_CACHE_BYTES);
    s->outlet = (outlet){
        .place = s->place,
        .sink = j->query->info.sink,
        .partition_count = j->sink->partition_count,
        .keyless_partition = s->partition,
        .cache_limit = updates_rows(j->plan->root) ? cache_bytes / (size_t)j->partition_count : 0,
    };
    return outlet_open(&s->outlet, err);
}

static oriel_status open_late_outlet(slot *s, oriel_error *err) {
    const job *j = s->job;
    if (!j->late_topic) return ORIEL_OK;
    s->late_outlet = (outlet){.place = s->place,
                              .sink = j->query->info.sink->late,
                              .partition_count = j->late_topic->partition_count,
                              .keyless_partition = s->partition,
                              .is_uncounted = true};
    return outlet_open(&s->late_outlet, err);
}

/* A job with no state remembers its time only in the note that goes with its offsets. */
static int64_t stored_high_ms(const slot *s, size_t stage) {
    const progress_note *note = &s->bookmark.positions[0].note;
    return !s->job->changelog && note->is_given ? note->time_ms : s->bookmark.highs_ms[stage];
}

static oriel_status open_stages(slot *s, oriel_error *err) {
    const job *j = s->job;
    task_storage storage = {.store = &s->changelog.store, .prefix = TASK_PREFIX};
    if (j->changelog) storage.notes = session_notes(s->changelog.session);
    inlet *inlets = s->inlets;
    for (size_t i = 0; i < j->staged.stage_count; i++) {
        s->stages[i] = (stage_run){.place = s->place,
                                   .number = i,
                                   .partition = s->partition,
                                   .inlets = inlets,
                                   .outlet = i + 1 == j->staged.stage_count ? &s->outlet : NULL,
                                   .late_outlet = &s->late_outlet,
                                   .time.high_ms = stored_high_ms(s, i)};
        storage.memory_limit = j->keeper_bytes * stage_count_stateful(&j->staged.stages[i]);
        TRY(stage_run_open(&s->stages[i], j->changelog ? &storage : NULL, &s->arena, err));
        inlets += j->staged.stages[i].input_count;
    }
    return ORIEL_OK;
}

/* A difference in the plan says more than one in the topics, which often follows from it. */
static oriel_status start_running(slot *s, oriel_error *err) {
    const job *j = s->job;
    state_store *store = j->changelog ? &s->changelog.store : NULL;
    if (store)
        TRY(task_check_stored(j->plan, &(task_storage){.store = store, .prefix = TASK_PREFIX},
                              err));
    TRY(bookmark_load(&s->bookmark, j, store, &s->arena, err));
    s->changelog.history = s->bookmark.history;
    for (size_t i = 0; i < j->input_count; i++) place_inlet(s, i);
    TRY(open_outlet(s, err));
    TRY(open_late_outlet(s, err));
    TRY(open_stages(s, err));
    s->phase = SLOT_RUNNING;
    return ORIEL_OK;
}

oriel_status slot_advance(slot *s, bool *has_worked, oriel_error *err) {
    if (s->phase == SLOT_LOOKING_UP) TRY(look_up(s, err));
    if (changelog_is_replaying(&s->changelog))
        return changelog_replay(&s->changelog, has_worked, err);
    if (s->phase == SLOT_REPLAYING) {
        oriel_status status = start_running(s, err);
        TRY(status == ORIEL_MISUSE ? query_refuse_change(s->job->query, err) : status);
    }
    for (size_t i = 0; s->phase == SLOT_RUNNING && i < s->job->staged.stage_count; i++)
        TRY(stage_run_step(&s->stages[i], has_worked, err));
    return ORIEL_OK;
}

static size_t count_ended_stages(const slot *s) {
    size_t count = 0;
    for (size_t i = 0; i < s->job->staged.stage_count; i++)
        count += stage_run_has_ended(&s->stages[i]);
    return count;
}

/* The first commit fixes where it started, which "latest" would otherwise answer anew. */
bool slot_wants_commit(const slot *s) {
    return s->phase == SLOT_RUNNING &&
           (!s->has_committed || count_ended_stages(s) > s->ended_stage_count);
}

/* What it has promised stays promised after a restart. */
static progress_note note_of_progress(const slot *s) {
    if (!s->job->notes_progress) return (progress_note){0};
    const progress_note *last = &s->bookmark.positions[0].note;
    standing given = stage_run_given(&s->stages[s->job->staged.stage_count - 1]);
    return (progress_note){true, MAX(given.time_ms, last->is_given ? last->time_ms : -1),
                           (int)given.pace, last->stamp + 1};
}

/* One that has had no record keeps saying so, for those that follow it. */
static bool has_news_for_followers(const slot *s) {
    progress_note now = note_of_progress(s), last = s->bookmark.positions[0].note;
    return now.is_given &&
           (now.time_ms < 0 || now.time_ms != last.time_ms || now.pace != last.pace);
}

/* A slot that sends progress always has something to commit. */
static bool has_anything_to_commit(const slot *s) {
    if (s->phase != SLOT_RUNNING) return false;
    bool has_moved = s->stages[0].has_acted;
    for (size_t i = 0; i < s->job->input_count; i++)
        has_moved |= s->inlets[i].position != s->bookmark.positions[i].offset;
    return has_moved || slot_wants_commit(s) || s->job->staged.stage_count > 1 ||
           has_news_for_followers(s);
}

oriel_status slot_prepare_commit(slot *s, position *positions, size_t *count, oriel_error *err) {
    const job *j = s->job;
    s->is_committing = has_anything_to_commit(s);
    if (!s->is_committing) return ORIEL_OK;
    s->bookmark.positions[0].note = note_of_progress(s);
    for (size_t i = 0; i < j->input_count; i++) {
        s->bookmark.positions[i].offset = s->inlets[i].position;
        s->bookmark.positions[i].tag = s->bookmark.history;
        positions[(*count)++] = s->bookmark.positions[i];
    }
    for (size_t i = 0; i < j->staged.stage_count; i++) {
        s->bookmark.highs_ms[i] = s->stages[i].time.high_ms;
        s->place->tally.jump =
            *worse_jump(&s->place->tally.jump, task_worst_jump(s->stages[i].task));
        TRY(stage_run_flush(&s->stages[i], err));
    }
    if (!j->changelog) return ORIEL_OK;
    for (size_t i = 0; i < j->staged.stage_count; i++) TRY(task_save(s->stages[i].task, err));
    return bookmark_save(&s->bookmark, j, &s->changelog.store, err);
}

static void purge_repartition_topics(slot *s) {
    if (monotonic_ms() < s->next_purge_ms) return;
    s->next_purge_ms = monotonic_ms() + PURGE_INTERVAL_MS;
    for (const inlet *in = s->inlets; in < s->inlets + s->job->input_count; in++)
        if (!in->source && in->position > 0)
            admin_purge(s->job->cluster->admin, in->topic->name, s->partition, in->position);
}

oriel_status slot_complete_commit(slot *s, oriel_error *err) {
    if (!s->is_committing) return ORIEL_OK;
    s->has_committed = true;
    s->ended_stage_count = count_ended_stages(s);
    purge_repartition_topics(s);
    return s->job->changelog ? changelog_commit(&s->changelog, err) : ORIEL_OK;
}

bool slot_has_finished(const slot *s) {
    return s->ended_stage_count == s->job->staged.stage_count;
}

static int64_t lag_of(const slot *s, const inlet *in) {
    if (!in->source || inlet_is_caught_up(in)) return 0;
    return MAX(fetcher_known_end(s->place->fetcher, in->topic->name, s->partition) - in->position,
               0);
}

void slot_measure(const slot *s, gauges *total) {
    if (s->phase != SLOT_RUNNING) return;
    for (size_t i = 0; i < s->job->input_count; i++) total->lag += lag_of(s, &s->inlets[i]);
    for (const stage_run *r = s->stages; r < s->stages + s->job->staged.stage_count; r++)
        gauges_add(total, &(gauges){.stream_time_ms = task_latest_ms(r->task),
                                    .size = task_measure(r->task)});
}
