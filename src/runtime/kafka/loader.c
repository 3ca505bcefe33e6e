/* loader.c - Files are read by an engine of the loader's own, which has no queries. */
#include "runtime/kafka/loader.h"

enum { QUEUE_BYTES = 16 << 20 };

typedef struct file_load {
    loader *loader;
    const file_feed_options *files;
    engine *reader;
} file_load;

static oriel_status connect_once(loader *l, oriel_error *err) {
    if (l->place.producer) return ORIEL_OK;
    kafka_options options =
        cluster_client_options(l->cluster, &l->cluster->engine->catalog.settings);
    return producer_open(&options, (producer_options){.queue_bytes = QUEUE_BYTES},
                         &l->place.producer, err);
}

static oriel_status find_outlet(loader *l, const char *name, outlet **out, oriel_error *err) {
    cluster *c = l->cluster;
    for (size_t i = 0; i < l->outlet_count; i++) {
        *out = l->outlets[i];
        if (strcmp((*out)->sink->topic, name) == 0) return ORIEL_OK;
    }
    const source_def *source = catalog_source_of_topic(&c->engine->catalog, name);
    if (!source)
        return fail(err, ORIEL_MISUSE, "topic %s is inserted into, but then dropped", name);
    TRY(connect_once(l, err));
    TRY(ALLOCATE(&c->arena, *out, 1, err));
    **out = (outlet){.place = &l->place,
                     .sink = source,
                     .partition_count = cluster_topic(c, name)->partition_count,
                     .keyless_partition = -1};
    TRY(APPEND(&c->arena, l->outlets, l->outlet_count, *out, err));
    return outlet_open(*out, err);
}

void loader_close(loader *l) {
    producer_close(l->place.producer);
    for (size_t i = 0; i < l->outlet_count; i++) outlet_release(l->outlets[i]);
    *l = (loader){.cluster = l->cluster};
}

oriel_status loader_send_queued(loader *l, oriel_error *err) {
    record_queue *inbox = &l->cluster->engine->inbox;
    for (size_t i = 0; i < inbox->count; i++) {
        outlet *o;
        TRY(find_outlet(l, inbox->records[i].topic->name, &o, err));
        TRY(outlet_send(o, &inbox->records[i].record, err));
    }
    record_queue_clear(inbox);
    return l->place.producer ? producer_poll(l->place.producer, err) : ORIEL_OK;
}

bool loader_has_room(const loader *l, size_t record_count, size_t byte_count) {
    return !l->place.producer || producer_has_room(l->place.producer, record_count, byte_count);
}

static void pass_on_sent(loader *l) {
    uint64_t *loaded_count = &l->cluster->engine->counts.records_loaded;
    *loaded_count += l->place.tally.rows_out - l->counted;
    l->counted = l->place.tally.rows_out;
}

oriel_status loader_flush(loader *l, oriel_error *err) {
    if (l->place.producer) TRY(producer_flush(l->place.producer, err));
    pass_on_sent(l);
    return ORIEL_OK;
}

static bool is_first_of_topic(const file_feed_options *files, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(files->inputs[i].topic, files->inputs[index].topic) == 0) return false;
    return true;
}

static oriel_status watch_inputs(file_load *f, oriel_error *err) {
    for (size_t i = 0; i < f->files->input_count; i++) {
        if (!is_first_of_topic(f->files, i)) continue;
        outlet *o;
        TRY(find_outlet(f->loader, f->files->inputs[i].topic, &o, err));
        TRY(engine_watch_source(f->reader, o->sink, (row_sink){outlet_write, o}, err));
    }
    return ORIEL_OK;
}

static void pass_on_skipped(file_load *f) {
    engine_counts *total = &f->loader->cluster->engine->counts;
    total->records_unreadable += f->reader->counts.records_unreadable;
    total->records_too_far_ahead += f->reader->counts.records_too_far_ahead;
    f->reader->counts = (engine_counts){0};
}

static oriel_status on_progress(void *context, const feed_progress *progress, bool *stop,
                                oriel_error *err) {
    file_load *f = context;
    TRY(producer_poll(f->loader->place.producer, err));
    if (progress->is_live) {
        pass_on_sent(f->loader);
        pass_on_skipped(f);
    }
    return f->files->on_progress(f->files->context, progress, stop, err);
}

static oriel_status read_files(file_load *f, oriel_error *err) {
    f->reader->catalog.settings = f->loader->cluster->engine->catalog.settings;
    TRY(watch_inputs(f, err));
    file_feed_options files = *f->files;
    files.on_progress = on_progress;
    files.context = f;
    file_feed *feed;
    oriel_status status = file_feed_open(f->reader, &files, &feed, err);
    if (status == ORIEL_OK) status = file_feed_read(feed, err);
    file_feed_close(feed);
    if (status == ORIEL_OK) pass_on_skipped(f);
    return status;
}

oriel_status loader_send_files(loader *l, const file_feed_options *files, oriel_error *err) {
    if (files->input_count == 0) return ORIEL_OK;
    file_load f = {.loader = l, .files = files};
    engine_options reading = l->cluster->engine->options;
    reading.storage = NULL;
    TRY(engine_new(&reading, &f.reader, err));
    oriel_status status = read_files(&f, err);
    engine_free(f.reader);
    return status;
}
