/* loader.c - Files are read by an engine of the loader's own, which has no queries. */
#include "runtime/kafka/loader.h"

#include "runtime/kafka/outlet.h"

enum { QUEUE_BYTES = 16 << 20 };

typedef struct loader {
    cluster *cluster;
    const file_feed_options *files;
    workplace place;
    engine *reader;
    outlet **outlets;
    size_t outlet_count;
} loader;

static oriel_status find_outlet(loader *l, const char *name, outlet **out, bool *is_new,
                                oriel_error *err) {
    cluster *c = l->cluster;
    *is_new = false;
    for (size_t i = 0; i < l->outlet_count; i++) {
        *out = l->outlets[i];
        if (strcmp((*out)->sink->topic, name) == 0) return ORIEL_OK;
    }
    const source_def *source = catalog_source_of_topic(&c->engine->catalog, name);
    if (!source)
        return fail(err, ORIEL_MISUSE, "topic %s is inserted into, but then dropped", name);
    *is_new = true;
    TRY(ALLOCATE(&c->arena, *out, 1, err));
    **out = (outlet){.place = &l->place,
                     .sink = source,
                     .partition_count = cluster_topic(c, name)->partition_count,
                     .keyless_partition = -1};
    TRY(APPEND(&c->arena, l->outlets, l->outlet_count, *out, err));
    return outlet_open(*out, err);
}

static oriel_status send_inserts(loader *l, const record_queue *inserts, oriel_error *err) {
    for (const queued_record *q = inserts->records; q < inserts->records + inserts->count; q++) {
        outlet *o;
        bool is_new;
        TRY(find_outlet(l, q->topic->name, &o, &is_new, err));
        TRY(outlet_send(o, &q->record, err));
    }
    return ORIEL_OK;
}

static oriel_status watch_inputs(loader *l, oriel_error *err) {
    for (size_t i = 0; i < l->files->input_count; i++) {
        outlet *o;
        bool is_new;
        TRY(find_outlet(l, l->files->inputs[i].topic, &o, &is_new, err));
        if (is_new) TRY(engine_watch_source(l->reader, o->sink, (row_sink){outlet_write, o}, err));
    }
    return ORIEL_OK;
}

static void pass_on_counts(loader *l) {
    engine_counts *total = &l->cluster->engine->counts;
    total->records_loaded += l->place.tally.rows_out;
    total->records_unreadable += l->reader->counts.records_unreadable;
    total->records_too_far_ahead += l->reader->counts.records_too_far_ahead;
    l->reader->counts = (engine_counts){0};
    l->place.tally.rows_out = 0;
}

static oriel_status on_progress(void *context, const feed_progress *progress, bool *stop,
                                oriel_error *err) {
    loader *l = context;
    TRY(producer_poll(l->place.producer, err));
    if (progress->is_live) pass_on_counts(l);
    return l->files->on_progress(l->files->context, progress, stop, err);
}

static oriel_status read_files(loader *l, oriel_error *err) {
    file_feed_options files = *l->files;
    files.on_progress = on_progress;
    files.context = l;
    file_feed *feed;
    oriel_status status = file_feed_open(l->reader, &files, &feed, err);
    if (status == ORIEL_OK) status = file_feed_read(feed, err);
    file_feed_close(feed);
    return status;
}

static oriel_status load(loader *l, const record_queue *inserts, oriel_error *err) {
    const engine *e = l->cluster->engine;
    kafka_options options = cluster_client_options(l->cluster, &e->catalog.settings);
    TRY(producer_open(&options, (producer_options){.queue_bytes = QUEUE_BYTES}, &l->place.producer,
                      err));
    engine_options reading = e->options;
    reading.storage = NULL;
    TRY(engine_new(&reading, &l->reader, err));
    l->reader->catalog.settings = e->catalog.settings;
    TRY(watch_inputs(l, err));
    TRY(send_inserts(l, inserts, err));
    TRY(read_files(l, err));
    TRY(producer_flush(l->place.producer, err));
    pass_on_counts(l);
    return ORIEL_OK;
}

oriel_status loader_run(cluster *c, const file_feed_options *files, oriel_error *err) {
    record_queue inserts = c->engine->inbox;
    if (files->input_count == 0 && inserts.count == 0) return ORIEL_OK;
    c->engine->inbox = (record_queue){0};
    loader l = {.cluster = c, .files = files};
    oriel_status status = load(&l, &inserts, err);
    engine_free(l.reader);
    producer_close(l.place.producer);
    for (size_t i = 0; i < l.outlet_count; i++) outlet_release(l.outlets[i]);
    arena_release(&inserts.arena);
    return status;
}
