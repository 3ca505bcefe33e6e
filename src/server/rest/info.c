/* info.c - The small endpoints, which tell of the server itself. */
#include "base/json_out.h"
#include "server/rest/entities.h"
#include "server/rest/routes.h"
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
