/* info.c - The small endpoints, which tell of the server itself. */
#include "base/json_out.h"
#include "io/clock.h"
#include "server/rest/entities.h"
#include "server/rest/routes.h"
#include "server/service/duty.h"
#include "server/service/properties.h"

/* The release whose API this is. Clients choose what to send by it. */
#define KSQLDB_VERSION "8.5.0"

oriel_status serve_root(call *c, UNUSED oriel_error *err) {
    enum { HTTP_TEMPORARY_REDIRECT = 307 };
    http_add_header(c->x, "location", call_accepts(c, "text/html") ? "/console" : "/info");
    http_reply(c->x, HTTP_TEMPORARY_REDIRECT, NULL, (slice){0});
    return ORIEL_OK;
}

static const char *service_id(const service *s) {
    return settings_text(s->options.settings, SETTING_SERVICE_ID);
}

oriel_status serve_info(call *c, oriel_error *err) {
    const platform *p = c->service->platform;
    buffer out = buffer_in(&c->arena);
    open_object(&out, NULL);
    open_object(&out, "KsqlServerInfo");
    put_text(&out, "version", KSQLDB_VERSION);
    put_text(&out, "kafkaClusterId", p->cluster_id);
    put_text(&out, "ksqlServiceId", service_id(c->service));
    put_text(&out, "serverStatus", p->is_healthy ? "RUNNING" : "DEGRADED");
    put_text(&out, "orielVersion", ORIEL_VERSION);
    close_object(&out);
    close_object(&out);
    return call_reply(c, &out, err);
}

static void put_health(buffer *out, const char *name, bool is_healthy) {
    open_object(out, name);
    put_flag(out, "isHealthy", is_healthy);
    close_object(out);
}

/* The catalog is in memory, and the commands come by way of the platform. */
oriel_status serve_health(call *c, oriel_error *err) {
    bool is_healthy = c->service->platform->is_healthy;
    buffer out = buffer_in(&c->arena);
    open_object(&out, NULL);
    put_flag(&out, "isHealthy", is_healthy);
    open_object(&out, "details");
    put_health(&out, "metastore", true);
    put_health(&out, "kafka", is_healthy);
    put_health(&out, "commandRunner", is_healthy);
    close_object(&out);
    put_text(&out, "serverState", "READY");
    close_object(&out);
    return call_reply(c, &out, err);
}

static void put_cluster_id(buffer *out, const char *name, const service *s) {
    open_object(out, name);
    put_text(out, "id", "");
    open_object(out, "scope");
    put_json(out, "path", "[]");
    open_object(out, "clusters");
    put_text(out, "kafka-cluster", s->platform->cluster_id);
    put_text(out, "ksql-cluster", service_id(s));
    buffer_append_text(out, "}}}");
}

oriel_status serve_metadata(call *c, oriel_error *err) {
    buffer out = buffer_in(&c->arena);
    open_object(&out, NULL);
    put_text(&out, "version", KSQLDB_VERSION);
    put_cluster_id(&out, "clusterId", c->service);
    close_object(&out);
    return call_reply(c, &out, err);
}

oriel_status serve_cluster_id(call *c, oriel_error *err) {
    buffer out = buffer_in(&c->arena);
    put_cluster_id(&out, NULL, c->service);
    return call_reply(c, &out, err);
}

oriel_status serve_statuses(call *c, oriel_error *err) {
    const service *s = c->service;
    buffer out = buffer_in(&c->arena);
    open_object(&out, NULL);
    open_object(&out, "commandStatuses");
    for (size_t i = 0; i < s->status_count; i++) {
        const command_status *status = s->statuses[i];
        if (command_find_status(s, status->id) == status)
            put_text(&out, status->id, command_status_name(status));
    }
    close_object(&out);
    close_object(&out);
    return call_reply(c, &out, err);
}

oriel_status serve_status(call *c, oriel_error *err) {
    const command_status *status = command_find_status(c->service, c->rest);
    if (!status) {
        call_refuse(c, CODE_NOT_FOUND, "there is no command %s; /status lists them", c->rest);
        return ORIEL_OK;
    }
    buffer out = buffer_in(&c->arena);
    put_command_status(&out, NULL, status);
    return call_reply(c, &out, err);
}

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
    const query *writer = query_that_makes(view->service->definitions, view->table->name);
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

oriel_status serve_property_check(call *c, oriel_error *err) {
    TRY(property_check(c->rest, err));
    buffer out = buffer_in(&c->arena);
    put_flag(&out, NULL, true);
    return call_reply(c, &out, err);
}

oriel_status serve_terminate(call *c, UNUSED oriel_error *err) {
    call_refuse(c, CODE_FORBIDDEN,
                "no request can end the service for good; use TERMINATE ALL, or DROP with DELETE "
                "TOPIC, and stop each server with a signal");
    return ORIEL_OK;
}
