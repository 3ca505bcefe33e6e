/* cluster_status.c - GET /clusterStatus: which server has which partitions of each table. */
#include "base/json_out.h"
#include "io/clock.h"
#include "server/rest/entities.h"
#include "server/rest/routes.h"
#include "server/service/duty.h"

/* NULL if nobody has the partition just now. */
static const char *owner_of(const duty *view, int partition) {
    platform *p = view->service->platform;
    shard found = p->class->find_shard(p, view->work, partition);
    return found.runner ? view->service->options.advertised_url : found.owner_url;
}

static int count_shards(const duty *d) {
    platform *p = d->service->platform;
    return d->table && d->work ? (int)p->class->count_shards(p, d->work) : 0;
}

static void put_share(buffer *out, const duty *view, const char *url) {
    const query *writer = query_that_makes(view->service->definitions->engine, view->table->name);
    open_object(out, writer ? writer->info.id : view->order.id);
    open_array(out, "activeStores");
    put_text(out, NULL, view->table->name);
    close_array(out);
    open_array(out, "activePartitions");
    for (int partition = 0; partition < count_shards(view); partition++) {
        const char *owner = owner_of(view, partition);
        if (!owner || strcmp(owner, url) != 0) continue;
        open_object(out, NULL);
        put_text(out, "topic", view->table->topic);
        put_number(out, "partition", partition);
        close_object(out);
    }
    close_array(out);
    put_json(out, "standByStores", "[]");
    put_json(out, "standByPartitions", "[]");
    close_object(out);
}

static void put_host(buffer *out, const service *s, const char *url) {
    open_object(out, host_of_url(url));
    put_flag(out, "hostAlive", true);
    put_number(out, "lastStatusUpdateMs", wall_clock_ms());
    open_object(out, "activeStandbyPerQuery");
    for (size_t i = 0; i < s->duty_count; i++)
        if (count_shards(s->duties[i]) > 0) put_share(out, s->duties[i], url);
    close_object(out);
    put_json(out, "hostStoreLags", "{\"stateStoreLags\":{},\"updateTimeMs\":0}");
    close_object(out);
}

typedef struct url_set {
    const char **urls;
    size_t count;
} url_set;

static oriel_status add_url(arena *a, url_set *set, const char *url, oriel_error *err) {
    for (size_t i = 0; url && i < set->count; i++)
        if (strcmp(set->urls[i], url) == 0) return ORIEL_OK;
    return url ? APPEND(a, set->urls, set->count, url, err) : ORIEL_OK;
}

/* The servers that this one knows are itself and the owners of tables' partitions. */
oriel_status serve_cluster_status(call *c, oriel_error *err) {
    const service *s = c->service;
    url_set hosts = {0};
    TRY(add_url(&c->arena, &hosts, s->options.advertised_url, err));
    for (size_t i = 0; i < s->duty_count; i++)
        for (int partition = 0; partition < count_shards(s->duties[i]); partition++)
            TRY(add_url(&c->arena, &hosts, owner_of(s->duties[i], partition), err));
    buffer out = buffer_in(&c->arena);
    open_object(&out, NULL);
    open_object(&out, "clusterStatus");
    for (size_t i = 0; i < hosts.count; i++) put_host(&out, s, hosts.urls[i]);
    close_object(&out);
    close_object(&out);
    return call_reply(c, &out, err);
}
