/* server.c - Puts the parts together: HTTP --> guard --> router --> service. */
#include "server/server.h"

#include <stdlib.h>

#include "base/calendar.h"
#include "base/text.h"
#include "server/address.h"
#include "server/guard.h"
#include "server/rest/routes.h"
#include "server/service/service.h"

#define DEFAULT_ADDRESS "127.0.0.1:8088"

struct server {
    server_options options;
    arena arena;
    uv_loop_t loop;
    uv_async_t stop;
    bool has_loop, has_service;
    address address;
    const char *url;
    http_server *http;
    guard *guard;
    router router;
    service service;
    oriel_status failure;
    oriel_error error;
};

static const char *setting(const server *s, const char *name) {
    return settings_text(s->options.settings, name);
}

static int64_t limit(const server *s, const char *name) {
    return settings_number(s->options.settings, name);
}

static void on_stop(uv_async_t *stop) {
    uv_stop(stop->loop);
}

static oriel_status open_loop(server *s, oriel_error *err) {
    int code = uv_loop_init(&s->loop);
    if (code == 0 && (code = uv_async_init(&s->loop, &s->stop, on_stop)) != 0)
        uv_loop_close(&s->loop);
    s->has_loop = code == 0;
    return code ? fail(err, ORIEL_IO, "cannot make an event loop: %s", uv_strerror(code))
                : ORIEL_OK;
}

static oriel_status choose_address(server *s, oriel_error *err) {
    if (s->options.socket_path) return address_of_path(s->options.socket_path, &s->address, err);
    const char *text = setting(s, SETTING_LISTENERS);
    TRY(address_parse(text ? text : DEFAULT_ADDRESS, &s->arena, &s->address, err));
    bool has_certificate = setting(s, SETTING_TLS_CERTIFICATE),
         has_key = setting(s, SETTING_TLS_KEY);
    if (has_certificate != has_key || (s->address.asks_for_tls && !has_key))
        return fail(err, ORIEL_MISUSE,
                    "TLS needs both --tls-cert and --tls-key, which are PEM files");
    return ORIEL_OK;
}

/* Settings that ksqlDB would have guarded the server by must not be passed over. */
static oriel_status check_protection(const server *s, oriel_error *err) {
    if (s->options.socket_path) return ORIEL_OK;
    const char *method = setting(s, "authentication.method"),
               *clients = setting(s, "ssl.client.authentication");
    if (clients && text_is(slice_of(clients), "REQUIRED"))
        return fail(err, ORIEL_MISUSE,
                    "ssl.client.authentication is not supported; use --password-file");
    if (setting(s, SETTING_PASSWORD_FILE) || s->options.waives_authentication) return ORIEL_OK;
    if (method && !text_is(slice_of(method), "NONE"))
        return fail(
            err, ORIEL_MISUSE,
            "authentication.method needs --password-file FILE, which `oriel password` writes");
    if (s->address.is_loopback) return ORIEL_OK;
    return fail(
        err, ORIEL_MISUSE,
        "other machines can reach %s, so the server needs passwords: write them with `oriel "
        "password FILE USER` and add --password-file FILE. To let anyone in, add --no-auth",
        s->address.host);
}

static oriel_status open_guard(server *s, oriel_error *err) {
    guard_options options = {.password_path =
                                 s->options.socket_path ? NULL : setting(s, SETTING_PASSWORD_FILE),
                             .allowed_origins = setting(s, SETTING_ALLOWED_ORIGINS),
                             .is_loopback = s->address.is_loopback,
                             .allowed_hosts = setting(s, SETTING_ALLOWED_HOSTS),
                             .on_admit = router_take,
                             .context = &s->router};
    s->router = (router){.service = &s->service,
                         .max_body_bytes = (size_t)limit(s, SETTING_MAX_BODY_BYTES)};
    return guard_open(&s->loop, &options, &s->guard, err);
}

static void on_request(void *context, http_exchange *x) {
    guard_check(((server *)context)->guard, x);
}

static const char *url_with_host(server *s, const char *host) {
    if (s->options.socket_path) return "http://localhost";
    return arena_printf(&s->arena, "%s://%s:%d", setting(s, SETTING_TLS_KEY) ? "https" : "http",
                        host, http_server_port(s->http));
}

static oriel_status open_http(server *s, oriel_error *err) {
    bool may_use_tls = !s->options.socket_path;
    http_options options = {.address = (const struct sockaddr *)&s->address.socket,
                            .certificate_path =
                                may_use_tls ? setting(s, SETTING_TLS_CERTIFICATE) : NULL,
                            .key_path = may_use_tls ? setting(s, SETTING_TLS_KEY) : NULL,
                            .limits = {.header_bytes = (size_t)limit(s, SETTING_MAX_HEADER_BYTES),
                                       .connections = (size_t)limit(s, SETTING_MAX_CONNECTIONS),
                                       .idle_ms = limit(s, SETTING_IDLE_SECONDS) * MS_PER_SECOND},
                            .on_request = on_request,
                            .context = s};
    TRY(http_server_open(&s->loop, &options, &s->http, err));
    s->url = url_with_host(s, s->address.host);
    return arena_check(&s->arena, err);
}

static const char *advertised_url(server *s) {
    const char *stated = setting(s, SETTING_ADVERTISED_LISTENER);
    char name[UV_MAXHOSTNAMESIZE];
    size_t size = sizeof name;
    if (stated) return stated;
    return s->address.is_any && uv_os_gethostname(name, &size) == 0 ? url_with_host(s, name)
                                                                    : s->url;
}

static void warn(void *context, const char *message) {
    const server_options *options = &((server *)context)->options;
    if (options->warn) options->warn(options->context, message);
}

static void on_failure(void *context, oriel_status status, const oriel_error *err) {
    server *s = context;
    if (s->failure == ORIEL_OK) s->error = *err;
    s->failure = status;
    uv_stop(&s->loop);
}

static oriel_status open_service(server *s, oriel_error *err) {
    const server_options *given = &s->options;
    service_options options = {.loop = &s->loop,
                               .settings = given->settings,
                               .data_dir = given->data_dir,
                               .advertised_url = advertised_url(s),
                               .queries_name = given->queries_name,
                               .queries = given->queries,
                               .resets = given->resets,
                               .reset_count = given->reset_count,
                               .warn = warn,
                               .on_failure = on_failure,
                               .context = s};
    TRY(arena_check(&s->arena, err));
    s->has_service = true;
    return service_open(&s->service, &options, err);
}

oriel_status server_open(const server_options *options, server **out, oriel_error *err) {
    server *s = *out = calloc(1, sizeof *s);
    if (!s) return fail_nomem(err);
    s->options = *options;
    TRY(choose_address(s, err));
    TRY(check_protection(s, err));
    TRY(open_loop(s, err));
    TRY(open_guard(s, err));
    TRY(open_http(s, err));
    return open_service(s, err);
}

const char *server_url(const server *s) {
    return s->url;
}

oriel_status server_run(server *s, oriel_error *err) {
    uv_run(&s->loop, UV_RUN_DEFAULT);
    if (s->failure != ORIEL_OK) *err = s->error;
    return s->failure;
}

void server_stop(server *s) {
    uv_async_send(&s->stop);
}

/* The calls go first, since they read from the service. */
static void close_loop(server *s) {
    uv_close((uv_handle_t *)&s->stop, NULL);
    http_server_close(s->http);
    while (s->router.call_count > 0) uv_run(&s->loop, UV_RUN_NOWAIT);
    if (s->has_service) service_close(&s->service);
    while (uv_run(&s->loop, UV_RUN_DEFAULT)) continue;
    guard_close(s->guard);
    uv_loop_close(&s->loop);
}

void server_close(server *s) {
    if (!s) return;
    if (s->has_loop) close_loop(s);
    arena_release(&s->arena);
    free(s);
}
