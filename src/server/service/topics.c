/* topics.c - On a broker, topics are made as ksqlDB makes them. The embedded log makes any. */
#include "server/service/topics.h"

bool topic_is_internal(const char *name) {
    static const char *const prefixes[] = {"_oriel-", "_confluent", "__confluent"};
    static const char *const names[] = {
        "_schemas",        "__consumer_offsets", "__transaction_state", "__share_group_state",
        "connect-configs", "connect-offsets",    "connect-status",      "connect-statuses"};
    bool is_internal = false;
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        is_internal |= slice_starts_with(slice_of(name), prefixes[i]);
    for (size_t i = 0; i < LENGTH(names); i++) is_internal |= strcmp(name, names[i]) == 0;
    return is_internal;
}

oriel_status topic_provide(service *s, const source_def *source, int partitions, oriel_error *err) {
    platform *p = s->platform;
    topic_facts facts;
    TRY(p->class->find_topic(p, source->topic, &facts, err));
    if (facts.partitions > 0) return ORIEL_OK;
    topic_recipe recipe = topic_recipe_for(source, partitions);
    return p->class->create_topic(p, &recipe, err);
}

static oriel_status check_on_broker(const source_def *source, const topic_facts *facts,
                                    int partitions, oriel_error *err) {
    if (partitions == 0)
        return fail(err, ORIEL_INVALID_SQL,
                    "topic %s does not exist; to create it, add PARTITIONS=N to the WITH clause",
                    source->topic);
    int stated = source->stated.partitions;
    if (!stated || !facts->partitions || stated == facts->partitions) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL, "%s %s says PARTITIONS=%d, but topic %s has %d partitions",
                source_kind_name(source), source->name, stated, source->topic, facts->partitions);
}

oriel_status topic_check(service *s, const catalog *c, const source_def *source,
                         topic_intent intent, int *partitions, oriel_error *err) {
    platform *p = s->platform;
    bool is_result = source->is_derived || source->late_of;
    int planned = catalog_find_topic(c, source->topic)->partitions;
    topic_facts facts = {0};
    if (intent != CHECK_AS_DELETED) TRY(p->class->find_topic(p, source->topic, &facts, err));
    if (is_result || facts.partitions == 0) TRY(topic_check_writable(source, err));
    *partitions = facts.partitions ? facts.partitions : MAX(planned, is_result);
    if (p->is_shared) TRY(check_on_broker(source, &facts, *partitions, err));
    if (intent == CHECK_AND_MAKE) TRY(topic_provide(s, source, MAX(*partitions, 1), err));
    if (!p->is_shared) *partitions = 0;
    return ORIEL_OK;
}

oriel_status topic_check_writable(const source_def *source, oriel_error *err) {
    if (!topic_is_internal(source->topic)) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL, "%s is the name of an internal topic, which is only read",
                source->topic);
}

oriel_status topic_append(service *s, const source_def *source, const record *records, size_t count,
                          oriel_error *err) {
    TRY(topic_check_writable(source, err));
    service_wake(s);
    return s->platform->class->append(s->platform, source, records, count, err);
}

oriel_status topic_add_stretches(service *s, const char *name, reading how, arena *a,
                                 stretch_list *list, oriel_error *err) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].topic, name) == 0) return ORIEL_OK;
    offset_range *ranges;
    size_t count;
    TRY(s->platform->class->find_offsets(s->platform, name, a, &ranges, &count, err));
    for (size_t i = 0; i < count; i++) {
        stretch part = {.topic = name,
                        .partition = (int)i,
                        .start = how == READ_NEW ? ranges[i].end : ranges[i].start,
                        .end = how == READ_UP_TO_NOW ? ranges[i].end : INT64_MAX};
        TRY(APPEND(a, list->items, list->count, part, err));
    }
    return ORIEL_OK;
}

/* A table is no use without its earlier rows, unless it is only being watched. */
static reading reading_of(const plan *p, const source_def *source) {
    const char *reset = settings_text(&p->settings, SETTING_OFFSET_RESET);
    bool is_watched = p->schema.is_projection && p->source_count == 1;
    if (source->format.schema.is_table && !(is_watched && reset)) return READ_ALL;
    return reset && strcmp(reset, "earliest") == 0 ? READ_ALL : READ_NEW;
}

oriel_status topic_find_starts_of(service *s, const plan *p, arena *a, stretch_list *list,
                                  oriel_error *err) {
    for (size_t i = 0; i < p->source_count; i++) {
        const source_def *source = p->sources[i]->source.def;
        TRY(topic_add_stretches(s, source->topic, reading_of(p, source), a, list, err));
    }
    return ORIEL_OK;
}
