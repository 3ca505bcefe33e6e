/* topics.c - Finds and creates topics, as ksqlDB does, and looks up where to read them. */
#include "base/calendar.h"
#include "runtime/kafka/cluster.h"

#define BROKER_DEFAULT_RETENTION_MS (7 * MS_PER_DAY)

broker_topic *cluster_topic(const cluster *c, const char *name) {
    for (size_t i = 0; i < c->topic_count; i++)
        if (strcmp(c->topics[i]->name, name) == 0) return c->topics[i];
    return NULL;
}

/* With no partitions in the recipe, a topic that is missing stays so, and *out is NULL. */
oriel_status topic_ensure(cluster *c, const topic_recipe *recipe, broker_topic **out,
                          oriel_error *err) {
    *out = cluster_topic(c, recipe->name);
    if (*out) return ORIEL_OK;
    int count;
    TRY(admin_count_partitions(c->admin, recipe->name, &count, err));
    if (count == 0 && recipe->partitions == 0) return ORIEL_OK;
    if (count == 0) {
        TRY(admin_create_topic(c->admin, recipe, err));
        TRY(admin_count_partitions(c->admin, recipe->name, &count, err));
    }
    if (count == 0) return fail(err, ORIEL_UNAVAILABLE, "topic %s has gone again", recipe->name);
    TRY(ALLOCATE(&c->arena, *out, 1, err));
    **out = (broker_topic){.name = recipe->name, .partition_count = count};
    return APPEND(&c->arena, c->topics, c->topic_count, *out, err);
}

topic_recipe topic_recipe_for(const source_def *source, int default_partitions) {
    const schema *s = &source->format.schema;
    const topic_request *stated = &source->stated;
    topic_recipe recipe = {
        .name = source->topic,
        .partitions = stated->partitions ? stated->partitions : default_partitions,
        .replicas = stated->replicas ? stated->replicas : -1,
        .cleanup = !s->is_table               ? "delete"
                   : s->window == WINDOW_NONE ? "compact"
                                              : "compact,delete",
        .retention_ms = stated->retention_ms,
    };
    if (!recipe.retention_ms && source->window_retention_ms > BROKER_DEFAULT_RETENTION_MS)
        recipe.retention_ms = source->window_retention_ms;
    return recipe;
}

static oriel_status prepare(cluster *c, const source_def *source, int default_partitions,
                            oriel_error *err) {
    topic_recipe recipe = topic_recipe_for(source, default_partitions);
    broker_topic *t;
    TRY(topic_ensure(c, &recipe, &t, err));
    if (!t && source->is_plain)
        return fail(err, ORIEL_FAILED, "topic %s does not exist", source->topic);
    if (!t)
        return fail(err, ORIEL_FAILED,
                    "topic %s of %s %s does not exist; to create it, add PARTITIONS=N to the WITH "
                    "clause",
                    source->topic, source_kind_name(source), source->name);
    if (!source->stated.partitions || source->stated.partitions == t->partition_count)
        return ORIEL_OK;
    return fail(err, ORIEL_FAILED, "%s %s says PARTITIONS=%d, but topic %s has %d partitions",
                source_kind_name(source), source->name, source->stated.partitions, t->name,
                t->partition_count);
}

/* A query's topic gets as many partitions as its first source has. A query that has been
 * terminated or replaced still made its topic. */
static oriel_status prepare_result(cluster *c, const query *q, oriel_error *err) {
    const broker_topic *first = cluster_topic(c, q->plan->sources[0]->source.def->topic);
    FOR_EACH_OUTPUT (q, out)
        TRY(prepare(c, out->reader->source, first ? first->partition_count : 1, err));
    return ORIEL_OK;
}

static bool is_result(const engine *e, const char *topic_name) {
    for (size_t i = 0; i < e->query_count; i++) {
        FOR_EACH_OUTPUT (e->queries[i], out) {
            const source_def *sink = out->reader->source;
            if (sink->is_derived && strcmp(sink->topic, topic_name) == 0) return true;
        }
    }
    return false;
}

static oriel_status prepare_declared(cluster *c, const source_def *source, oriel_error *err) {
    return is_result(c->engine, source->topic) ? ORIEL_OK : prepare(c, source, 0, err);
}

oriel_status topics_prepare(cluster *c, oriel_error *err) {
    const engine *e = c->engine;
    for (size_t i = 0; i < e->catalog.source_count; i++)
        TRY(prepare_declared(c, e->catalog.sources[i], err));
    for (size_t i = 0; i < e->topic_count; i++)
        for (size_t n = 0; n < e->topics[i]->reader_count; n++)
            if (reader_is_used(e->topics[i]->readers[n]))
                TRY(prepare_declared(c, e->topics[i]->readers[n]->source, err));
    for (size_t i = 0; i < e->query_count; i++) {
        const query *q = e->queries[i];
        if (q->info.sink && catalog_source_of_topic(&e->catalog, q->info.sink->topic))
            TRY(prepare_result(c, q, err));
    }
    for (size_t i = 0; i < e->schedule_count; i++)
        for (size_t n = 0; n < e->schedule[i]->plan->source_count; n++)
            TRY(prepare(c, e->schedule[i]->plan->sources[n]->source.def, 0, err));
    return ORIEL_OK;
}

oriel_status topic_mark_ends(cluster *c, broker_topic *t, oriel_error *err) {
    TRY(ALLOCATE(&c->arena, t->ends, (size_t)t->partition_count, err));
    for (int p = 0; p < t->partition_count; p++) {
        offset_range range;
        TRY(admin_offsets(c->admin, t->name, p, &range, err));
        t->ends[p] = range.end;
    }
    return ORIEL_OK;
}

/* A table is no use without its earlier rows, unless it is only being watched. */
static start_rule rule_for(const cluster *c, const source_def *source, const settings *s) {
    start_rule earliest = {.kind = START_EARLIEST};
    if (c->options->start.kind == START_AT_POSITIONS) return c->options->start;
    if (s && source->format.schema.is_table) return earliest;
    if (c->options->start.kind != START_AS_SET) return c->options->start;
    const char *reset = s ? settings_text(s, SETTING_OFFSET_RESET) : "earliest";
    bool is_earliest = c->options->until_end || (reset && strcmp(reset, "earliest") == 0);
    return is_earliest ? earliest : (start_rule){.kind = START_LATEST};
}

static oriel_status find_start(cluster *c, const start_rule *rule, const char *topic_name,
                               int partition, int64_t *out, oriel_error *err) {
    if (rule->kind == START_AT_POSITIONS) {
        *out = offset_among(rule->positions, rule->position_count, topic_name, partition);
        return ORIEL_OK;
    }
    if (rule->kind == START_AT_TIME)
        return admin_offset_at(c->admin, topic_name, partition, rule->time_ms, out, err);
    offset_range range;
    TRY(admin_offsets(c->admin, topic_name, partition, &range, err));
    *out = rule->kind == START_LATEST ? range.end : range.start;
    return ORIEL_OK;
}

oriel_status topic_find_starts(cluster *c, const source_def *source, const settings *s,
                               int64_t **out, oriel_error *err) {
    const broker_topic *t = cluster_topic(c, source->topic);
    start_rule rule = rule_for(c, source, s);
    TRY(ALLOCATE(&c->arena, *out, (size_t)t->partition_count, err));
    for (int p = 0; p < t->partition_count; p++)
        TRY(find_start(c, &rule, t->name, p, &(*out)[p], err));
    return ORIEL_OK;
}
