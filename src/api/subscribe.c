/* subscribe.c - Gives a program the records of a topic. */
#include "api/consumers.h"
#include "api/handle.h"
#include "plan/chain.h"

/* The one that a builder writes to the topic, if no other stream or table is written there. */
static const source_def *find_only_sink(const catalog *c, const char *topic) {
    const source_def *only = NULL;
    for (size_t i = 0; i < c->source_count; i++) {
        if (!c->sources[i]->is_derived || strcmp(c->sources[i]->topic, topic) != 0) continue;
        if (only || !c->sources[i]->is_plain) return NULL;
        only = c->sources[i];
    }
    return only;
}

/* That sink's keys keep their windows. Any other key is given as its bytes. */
static oriel_status view_as_plain(oriel_engine *h, const char *topic, const source_def **out,
                                  oriel_error *err) {
    const catalog *c = engine_catalog(h->engine);
    *out = find_only_sink(c, topic);
    if (*out) return ORIEL_OK;
    source_def *view;
    TRY(ALLOCATE(&h->arena, view, 1, err));
    *view = plain_source((schema){0});
    view->name = view->topic = catalog_source_of_topic(c, topic)->topic;
    *out = view;
    return ORIEL_OK;
}

static oriel_status subscribe(oriel_engine *h, const char *topic, oriel_record_consumer *consume,
                              void *context, oriel_error *err) {
    TRY(REQUIRE(consume, err));
    TRY(check_topic_is_known(h, topic, err));
    if (h->is_on_broker) TRY(life_check_definable(h, err));
    const source_def *source;
    record_consumer *c;
    TRY(view_as_plain(h, topic, &source, err));
    TRY(ALLOCATE(&h->arena, c, 1, err));
    *c = (record_consumer){consume, context, &source->format.schema};
    return engine_watch_source(h->engine, source, (row_sink){record_consumer_write, c}, err);
}

oriel_status oriel_subscribe(oriel_engine *h, const char *topic, oriel_record_consumer *consume,
                             void *context, oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, subscribe(h, topic, consume, context, &h->error), err);
}
