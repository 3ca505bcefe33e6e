/* engine.c - Opens and closes an engine, and takes in definitions and watchers. */
#include <stdlib.h>

#include "plan/settings.h"
#include "runtime/topology.h"

enum { DEFAULT_BATCH_ROWS = 2048 };

static _Thread_local const engine *thread_owner;

oriel_status engine_new(const engine_options *options, engine **out, oriel_error *err) {
    engine *e = *out = calloc(1, sizeof *e);
    if (!e) return fail_nomem(err);
    e->options = *options;
    if (e->options.batch_rows == 0) e->options.batch_rows = DEFAULT_BATCH_ROWS;
    e->catalog = (catalog){.arena = &e->arena,
                           .default_partitions = options->default_partitions,
                           .registry = options->registry};
    return ORIEL_OK;
}

void engine_free(engine *e) {
    if (!e) return;
    for (size_t i = 0; i < e->query_count; i++) query_release(e->queries[i]);
    for (size_t i = 0; i < e->topic_count; i++) topic_release(e->topics[i]);
    arena_release(&e->inbox.arena);
    arena_release(&e->arena);
    free(e);
}

const catalog *engine_catalog(const engine *e) {
    return &e->catalog;
}

oriel_status engine_configure(engine *e, const char *name, const char *text, oriel_error *err) {
    const char *own_name = arena_text(&e->arena, slice_of(name));
    const char *own_text = arena_text(&e->arena, slice_of(text));
    TRY(arena_check(&e->arena, err));
    return setting_put_default(&e->catalog, own_name, own_text, err);
}

void engine_use_storage(engine *e, const engine_storage *storage) {
    e->options.storage = storage;
}

bool engine_has_audience(const engine *e) {
    if (e->options.on_record) return true;
    bool is_watched = false;
    for (size_t i = 0; i < e->query_count; i++) {
        if (e->queries[i]->watchers.count == 0) continue;
        if (query_describe(e->queries[i]).is_running) return true;
        is_watched = true;
    }
    for (size_t i = 0; i < e->topic_count; i++)
        for (size_t n = 0; n < e->topics[i]->reader_count; n++)
            if (e->topics[i]->readers[n]->watchers.count > 0) return true;
    return !is_watched;
}

query *engine_query(const engine *e, size_t index) {
    return index < e->query_count ? e->queries[index] : NULL;
}

engine_counts engine_count(const engine *e) {
    return e->counts;
}

oriel_status engine_declare_topic(engine *e, const char *name, int partitions, oriel_error *err) {
    topic *t;
    TRY(topic_named(e, name, &t, err));
    return catalog_put_topic(&e->catalog, t->name, &(topic_def){t->name, partitions}, err);
}

oriel_status engine_define_function(engine *e, const fn_def *def, oriel_error *err) {
    return APPEND(&e->arena, e->catalog.functions.defs, e->catalog.functions.count, def, err);
}

oriel_status engine_define_source(engine *e, const source_def *source, oriel_error *err) {
    if (!catalog_find_topic(&e->catalog, source->topic))
        TRY(engine_declare_topic(e, source->topic, 0, err));
    return catalog_put_source(&e->catalog, source->name, source, err);
}

oriel_status engine_start_plan(engine *e, query_title title, const plan *p, const source_def *sink,
                               query **out, oriel_error *err) {
    if (sink) TRY(schedule_check(e, p, sink, err));
    return query_start(e, title, p, sink, out, err);
}

static topic_info describe_topic(const engine *e, const topic *t) {
    topic_info info = {.record_count = (uint64_t)t->next_offset,
                       .is_read = topic_is_read(t),
                       .only_reader = topic_only_reader(t),
                       .closed_reader = topic_closed_reader(e, t)};
    for (size_t i = 0; i < t->reader_count; i++) info.is_read |= t->readers[i]->watchers.count > 0;
    return info;
}

topic_info engine_describe_topic(const engine *e, const char *name) {
    for (size_t i = 0; i < e->topic_count; i++)
        if (strcmp(e->topics[i]->name, name) == 0) return describe_topic(e, e->topics[i]);
    return (topic_info){0};
}

void engine_adopt_thread(const engine *e) {
    thread_owner = e;
}

bool engine_owns_thread(const engine *e) {
    return thread_owner == e;
}

oriel_status engine_watch_source(engine *e, const source_def *source, row_sink sink,
                                 oriel_error *err) {
    reader *r;
    TRY(reader_for(e, source, &r, err));
    reader_want(r, NULL);
    return APPEND(&e->arena, r->watchers.sinks, r->watchers.count, sink, err);
}

oriel_status engine_watch_query(engine *e, query *q, row_sink sink, oriel_error *err) {
    return APPEND(&e->arena, q->watchers.sinks, q->watchers.count, sink, err);
}

oriel_status engine_observe_query(query *q, observer watcher, oriel_error *err) {
    q->observer = watcher;
    return query_renew_task(q, err);
}
