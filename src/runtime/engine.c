/* engine.c - Opens and closes an engine, and takes in records and watchers. */
#include <stdlib.h>

#include "base/scan.h"
#include "plan/settings.h"
#include "runtime/topology.h"

enum { DEFAULT_BATCH_ROWS = 2048 };

oriel_status engine_new(const engine_options *options, engine **out, oriel_error *err) {
    engine *e = *out = calloc(1, sizeof *e);
    if (!e) return fail_nomem(err);
    e->options = *options;
    if (e->options.batch_rows == 0) e->options.batch_rows = DEFAULT_BATCH_ROWS;
    e->catalog = (catalog){.arena = &e->arena, .default_partitions = options->default_partitions};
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

static slice copy_payload(arena *a, slice payload) {
    return payload.data ? scan_padded_copy(a, payload) : payload;
}

oriel_status engine_queue(engine *e, const char *name, const record *r, oriel_error *err) {
    arena *a = &e->inbox.arena;
    record_header *headers;
    TRY(ALLOCATE(a, headers, r->header_count, err));
    for (size_t i = 0; i < r->header_count; i++)
        headers[i] = (record_header){copy_payload(a, r->headers[i].key),
                                     copy_payload(a, r->headers[i].value)};
    queued_record entry = {.record = {copy_payload(a, r->key), copy_payload(a, r->value),
                                      r->time_ms, headers, r->header_count}};
    TRY(arena_check(a, err));
    TRY(topic_named(e, name, &entry.topic, err));
    entry.topic->has_input = true;
    return record_queue_add(&e->inbox, &entry, err);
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
