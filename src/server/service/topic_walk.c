/* topic_walk.c - Its inlets fetch, and never decode. */
#include "server/service/topic_walk.h"

enum { REGISTRY_POLL_MS = 50 };

oriel_status topic_walk_open(topic_walk *w, service *s, const char *name, reading how, arena *a,
                             oriel_error *err) {
    stretch_list list = {0};
    *w = (topic_walk){.definitions = edition_hold(s->definitions), .topic.name = name};
    TRY(topic_add_stretches(s, name, how, a, &list, err));
    TRY(ALLOCATE(a, w->inlets, list.count, err));
    const source_def *source = catalog_source_of_topic(service_catalog(s), name);
    for (const stretch *part = list.items; part < list.items + list.count; part++)
        w->inlets[w->inlet_count++] = (inlet){.topic = &w->topic,
                                              .partition = part->partition,
                                              .source = source,
                                              .position = part->start,
                                              .end_offset = part->end};
    return s->platform->class->open_readers(s->platform, w->inlets, w->inlet_count, err);
}

void topic_walk_close(topic_walk *w) {
    for (size_t i = 0; i < w->inlet_count; i++) inlet_close(&w->inlets[i]);
    edition_release(w->definitions);
    *w = (topic_walk){0};
}

oriel_status topic_walk_step(topic_walk *w, record_fn *take, void *context, int64_t *sleep_ms,
                             oriel_error *err) {
    for (inlet *in = w->inlets; in < w->inlets + w->inlet_count; in++) {
        int64_t before = in->position;
        TRY(inlet_fetch(in, err));
        for (size_t i = in->next; i < in->fetched.count; i++)
            TRY(take(context, &in->fetched.records[i], in->partition, err));
        inlet_pass_all(in);
        if (in->position != before && !inlet_is_caught_up(in)) *sleep_ms = 0;
        if (inlet_withholds(in)) *sleep_ms = MIN(*sleep_ms, REGISTRY_POLL_MS);
    }
    return ORIEL_OK;
}

bool topic_walk_has_ended(const topic_walk *w) {
    bool has_ended = true;
    for (size_t i = 0; i < w->inlet_count; i++) has_ended &= inlet_has_ended(&w->inlets[i]);
    return has_ended;
}
