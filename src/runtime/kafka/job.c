/* job.c - Lays a query out on topics, and starts and stops its workers. */
#include "runtime/kafka/job.h"

#include "plan/state_terms.h"
#include "runtime/internal_name.h"
#include "runtime/kafka/handoff.h"
#include "runtime/kafka/worker.h"

enum { LEAST_QUEUE_BYTES = 2 << 20, MOST_QUEUE_BYTES = 32 << 20 };

oriel_status job_group_name(const settings *s, const char *query_name, arena *a, const char **out,
                            oriel_error *err) {
    buffer name = buffer_in(a);
    append_internal_name(&name, s, slice_of(query_name));
    *out = buffer_text(&name);
    return buffer_check(&name, err);
}

static const char *changelog_name(arena *a, const char *group) {
    return arena_printf(a, "%s-changelog", group);
}

static const char *exchange_name(arena *a, const char *group, size_t index) {
    return arena_printf(a, "%s-repartition-%zu", group, index + 1);
}

/* The last goes first, so that the rest are still found if this is cut off or another does it too.
 */
static oriel_status erase_exchanges(admin *client, const char *group, size_t index, arena *a,
                                    oriel_error *err) {
    const char *name = exchange_name(a, group, index);
    int count;
    TRY(name ? admin_count_partitions(client, name, &count, err) : fail_nomem(err));
    if (count == 0) return ORIEL_OK;
    TRY(erase_exchanges(client, group, index + 1, a, err));
    return admin_delete_topic(client, name, err);
}

oriel_status job_erase(admin *client, database *db, const char *group, arena *a, oriel_error *err) {
    const char *changelog = changelog_name(a, group);
    const char *sessions = arena_printf(a, "%s/", group);
    TRY(arena_check(a, err));
    TRY(admin_delete_group(client, group, err));
    TRY(admin_delete_topic(client, changelog, err));
    TRY(erase_exchanges(client, group, 0, a, err));
    return database_erase_sessions(db, sessions, err);
}

static oriel_status check_sources(job *j, oriel_error *err) {
    const plan *p = j->plan;
    const broker_topic *first = cluster_topic(j->cluster, p->sources[0]->source.def->topic);
    j->partition_count = first->partition_count;
    for (size_t i = 1; i < p->source_count; i++) {
        const broker_topic *other = cluster_topic(j->cluster, p->sources[i]->source.def->topic);
        if (other->partition_count != first->partition_count)
            return fail(err, ORIEL_FAILED,
                        "joined topics need the same number of partitions, but %s has %d and %s "
                        "has %d; copy one with CREATE ... WITH (PARTITIONS=%d) AS SELECT",
                        first->name, first->partition_count, other->name, other->partition_count,
                        first->partition_count);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(p->sources[earlier]->source.def->topic, other->name) == 0)
                return fail(err, ORIEL_FAILED,
                            "a query cannot read topic %s twice; copy it with CREATE ... AS SELECT",
                            other->name);
    }
    return ORIEL_OK;
}

static oriel_status ensure_internal(job *j, topic_recipe recipe, broker_topic **out,
                                    oriel_error *err) {
    if (!recipe.name) return fail_nomem(err);
    recipe.partitions = j->partition_count;
    recipe.replicas = (int)settings_number(&j->plan->settings, SETTING_REPLICATION);
    recipe.is_internal = true;
    TRY(topic_ensure(j->cluster, &recipe, out, err));
    if ((*out)->partition_count == j->partition_count) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "query %s has its state in %d partitions, but its source now has %d; start it "
                "afresh with --reset %s",
                j->query->info.name, (*out)->partition_count, j->partition_count,
                j->query->info.name);
}

/* Records leave a repartition topic when they have been read, never for their age. */
static oriel_status ensure_internal_topics(job *j, oriel_error *err) {
    cluster *c = j->cluster;
    TRY(ALLOCATE(&c->arena, j->exchange_topics, j->staged.stage_count, err));
    for (size_t i = 0; i + 1 < j->staged.stage_count; i++) {
        topic_recipe recipe = {
            .name = exchange_name(&c->arena, j->group, i), .cleanup = "delete", .retention_ms = -1};
        TRY(ensure_internal(j, recipe, &j->exchange_topics[i], err));
    }
    if (!plan_keeps_state(j->plan)) return ORIEL_OK;
    topic_recipe recipe = {.name = changelog_name(&c->arena, j->group), .cleanup = "compact"};
    return ensure_internal(j, recipe, &j->changelog, err);
}

static oriel_status add_input(job *j, const plan_node *node, oriel_error *err) {
    cluster *c = j->cluster;
    job_input input = {.node = node};
    for (size_t i = 0; i + 1 < j->staged.stage_count; i++)
        if (j->staged.exchanges[i].node == node) input.topic = j->exchange_topics[i];
    if (node->kind == NODE_SOURCE) {
        input.topic = cluster_topic(c, node->source.def->topic);
        TRY(topic_find_starts(c, node->source.def, &j->plan->settings, &input.starts, err));
    }
    return APPEND(&c->arena, j->inputs, j->input_count, input, err);
}

static size_t choose_worker_count(const job *j) {
    int64_t stated = settings_number(&j->plan->settings, SETTING_STREAM_THREADS);
    size_t count = stated > 0 ? (size_t)stated : j->cluster->options->files.thread_count;
    return MIN(count, (size_t)j->partition_count);
}

oriel_status job_prepare(job *j, cluster *c, query *q, bool is_followed, oriel_error *err) {
    const char *guarantee = settings_text(&q->plan->settings, SETTING_GUARANTEE);
    *j = (job){.cluster = c,
               .query = q,
               .plan = q->plan,
               .sink = q->info.sink ? cluster_topic(c, q->info.sink->topic) : NULL,
               .late_topic = q->info.sink && q->plan->late
                                 ? cluster_topic(c, q->info.sink->late->topic)
                                 : NULL,
               .notes_progress = is_followed || q->plan->idle_timeout_ms > 0,
               .is_exactly_once = strcmp(guarantee, GUARANTEE_EXACTLY_ONCE) == 0};
    TRY(job_group_name(&q->plan->settings, q->info.name, &c->arena, &j->group, err));
    TRY(check_sources(j, err));
    TRY(plan_cut(j->plan, &c->arena, &j->staged, err));
    TRY(ensure_internal_topics(j, err));
    for (const plan_stage *s = j->staged.stages; s < j->staged.stages + j->staged.stage_count; s++)
        for (size_t i = 0; i < s->input_count; i++) TRY(add_input(j, s->inputs[i], err));
    j->worker_count = choose_worker_count(j);
    return ALLOCATE(&c->arena, j->has_finished, (size_t)j->partition_count, err);
}

size_t job_count_keepers(const job *j) {
    size_t count = 0;
    for (size_t i = 0; i < j->staged.stage_count; i++)
        count += stage_count_stateful(&j->staged.stages[i]);
    return count;
}

size_t queue_share_bytes(size_t total_bytes, size_t queue_count) {
    return MIN(MAX(total_bytes / MAX(queue_count, 1), LEAST_QUEUE_BYTES), MOST_QUEUE_BYTES);
}

oriel_status job_start(job *j, oriel_error *err) {
    TRY(ALLOCATE(&j->cluster->arena, j->workers, j->worker_count, err));
    for (size_t i = 0; i < j->worker_count; i++) TRY(worker_start(j, i, &j->workers[i], err));
    return ORIEL_OK;
}

/* Partitions that have not finished here are then the business of other instances. */
bool job_has_finished(job *j) {
    bool all_partitions = true, all_workers = true;
    pthread_mutex_lock(&j->cluster->lock);
    for (int p = 0; p < j->partition_count; p++) all_partitions &= j->has_finished[p];
    for (size_t i = 0; i < j->worker_count; i++) all_workers &= worker_has_finished(j->workers[i]);
    pthread_mutex_unlock(&j->cluster->lock);
    return all_partitions || all_workers;
}

bool job_is_at_work(job *j) {
    pthread_mutex_lock(&j->cluster->lock);
    bool is_at_work = j->live_worker_count > 0;
    pthread_mutex_unlock(&j->cluster->lock);
    return is_at_work;
}

void job_stop(job *j) {
    atomic_store(&j->is_stopping, true);
    handoff_take_until_none(j->cluster, &j->live_worker_count);
    for (size_t i = 0; j->workers && i < j->worker_count; i++) worker_join(j->workers[i]);
    j->workers = NULL;
}

void tally_add(tally *total, const tally *more) {
    total->records.records_read += more->records.records_read;
    total->records.records_unreadable += more->records.records_unreadable;
    total->records.records_too_far_ahead += more->records.records_too_far_ahead;
    total->jump = *worse_jump(&total->jump, &more->jump);
    total->tasks.late_records += more->tasks.late_records;
    total->tasks.keyless_records += more->tasks.keyless_records;
    total->tasks.row_errors += more->tasks.row_errors;
    total->rows_out += more->rows_out;
    total->changelog_records_replayed += more->changelog_records_replayed;
}

void gauges_add(gauges *total, const gauges *more) {
    total->lag += more->lag;
    total->stream_time_ms = MAX(total->stream_time_ms, more->stream_time_ms);
    total->size.open_windows += more->size.open_windows;
    total->size.state_bytes += more->size.state_bytes;
}

gauges job_measure(job *j) {
    gauges total = NO_GAUGES;
    pthread_mutex_lock(&j->cluster->lock);
    for (size_t i = 0; j->workers && i < j->worker_count; i++)
        gauges_add(&total, worker_gauges(j->workers[i]));
    pthread_mutex_unlock(&j->cluster->lock);
    return total;
}

void job_report(job *j) {
    engine *e = j->cluster->engine;
    query *q = j->query;
    tally total = {e->counts, q->counts, q->info.rows_out, q->info.changelog_records_replayed,
                   q->info.jump};
    pthread_mutex_lock(&j->cluster->lock);
    tally_add(&total, &j->committed);
    j->committed = (tally){0};
    pthread_mutex_unlock(&j->cluster->lock);
    e->counts = total.records;
    q->counts = total.tasks;
    q->info.jump = total.jump;
    q->info.rows_out = total.rows_out;
    q->info.changelog_records_replayed = total.changelog_records_replayed;
}
