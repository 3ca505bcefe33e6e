/* guard.c - Keeps out the pages of other sites, and then asks for a password.
 *
 * A browser can reach a server on loopback, and adds a password that it remembers to any page's
 * request. But it also says, in headers that no page can set, where each request comes from. */
#include "server/guard.h"

#include <stdlib.h>

#include "base/text.h"
#include "server/guard_passwords.h"

typedef struct name_list {
    const char **names;
    size_t count;
} name_list;

struct guard {
    guard_options options;
    arena arena;
    name_list origins, hosts;
    authenticator *authenticator; /* Or NULL. */
};

static const char *const open_paths[] = {"/healthcheck", "/v1/metadata", "/v1/metadata/id", NULL};
/* Where a link on any site may lead. They change nothing. */
static const char *const landing_paths[] = {"/", "/info", "/console", "/console/", NULL};

static bool is_among(const char *path, const char *const *paths) {
    while (*paths && strcmp(*paths, path) != 0) paths++;
    return *paths != NULL;
}

static bool is_listed(const name_list *list, slice name) {
    for (size_t i = 0; i < list->count; i++)
        if (text_is(name, list->names[i])) return true;
    return false;
}

static bool header_is(const http_exchange *x, const char *name, const char *expected) {
    const char *text = http_header(x, name);
    return text && strcmp(text, expected) == 0;
}

static bool is_address(int family, slice host) {
    char text[INET6_ADDRSTRLEN] = "";
    struct in6_addr address;
    if (host.size >= sizeof text) return false;
    memcpy(text, host.data, host.size);
    return uv_inet_pton(family, text, &address) == 0;
}

/* A site can point its own name at 127.0.0.1, and its pages then have this server's origin. */
static bool is_trusted_host(const guard *g, const char *authority) {
    if (*authority == '[')
        return is_address(AF_INET6, slice_between(authority + 1, strchrnul(authority, ']')));
    slice host = slice_between(authority, strchrnul(authority, ':'));
    return !*authority || is_address(AF_INET, host) || text_is(host, "localhost") ||
           is_listed(&g->hosts, host);
}

static bool is_own_origin(const http_request *request, slice origin) {
    const char *scheme = request->is_secure ? "https://" : "http://";
    return slice_starts_with(origin, scheme) &&
           text_is(slice_skip(origin, strlen(scheme)), request->authority);
}

static bool follows_link(const http_exchange *x) {
    const http_request *request = http_request_of(x);
    return strcmp(request->method, "GET") == 0 && is_among(request->path, landing_paths) &&
           header_is(x, "sec-fetch-mode", "navigate") && header_is(x, "sec-fetch-dest", "document");
}

static bool is_from_elsewhere(const http_exchange *x, const char *origin) {
    /* The browser knows best: a proxy may have changed the scheme and the host. */
    if (header_is(x, "sec-fetch-site", "same-origin")) return false;
    if (origin) return !is_own_origin(http_request_of(x), slice_of(origin));
    return http_header(x, "sec-fetch-site") && !header_is(x, "sec-fetch-site", "none") &&
           !follows_link(x);
}

static void share_with(http_exchange *x, const char *origin) {
    http_add_header(x, "access-control-allow-origin", origin);
    http_add_header(x, "access-control-allow-credentials", "true");
    http_add_header(x, "vary", "origin");
}

static bool is_preflight(const http_exchange *x) {
    return strcmp(http_request_of(x)->method, "OPTIONS") == 0 &&
           http_header(x, "access-control-request-method");
}

static void answer_preflight(http_exchange *x) {
    const char *headers = http_header(x, "access-control-request-headers");
    if (headers) http_add_header(x, "access-control-allow-headers", headers);
    http_add_header(x, "access-control-allow-methods", "GET, HEAD, POST, PUT, DELETE");
    http_add_header(x, "access-control-max-age", "600");
    http_reply(x, 204, NULL, slice_of(""));
}

void guard_check(guard *g, http_exchange *x) {
    const http_request *request = http_request_of(x);
    const char *origin = http_header(x, "origin");
    bool is_shared = origin && is_listed(&g->origins, slice_of(origin));
    if (is_shared) share_with(x, origin);
    http_add_header(x, "x-content-type-options", "nosniff");

    if (g->options.is_loopback && !g->authenticator && !is_trusted_host(g, request->authority))
        http_refuse(x, 40300, "The request's Host is not listed in access.control.allow.hosts");
    else if (!is_shared && is_from_elsewhere(x, origin))
        http_refuse(x, 40300,
                    "The request comes from a page whose origin is not listed in "
                    "access.control.allow.origin");
    else if (is_shared && is_preflight(x))
        answer_preflight(x);
    else if (g->authenticator && !is_among(request->path, open_paths))
        authenticator_check(g->authenticator, x);
    else
        g->options.on_admit(g->options.context, x);
}

static oriel_status read_list(arena *a, const char *text, name_list *out, oriel_error *err) {
    while (text && *text) {
        const char *end = strchrnul(text, ',');
        const char *name = arena_text(a, text_trim(slice_between(text, end)));
        if (!name) return fail_nomem(err);
        if (*name) TRY(APPEND(a, out->names, out->count, name, err));
        text = *end ? end + 1 : end;
    }
    return ORIEL_OK;
}

static oriel_status check_origin(const char *origin, oriel_error *err) {
    const char *scheme_end = strstr(origin, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : "";
    if (*host && !strpbrk(host, "/*")) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "access.control.allow.origin must name each origin in full, with no path or *, "
                "as in https://app.example.com:8443; found '%s'",
                origin);
}

static oriel_status check_host(const char *host, oriel_error *err) {
    if (!strpbrk(host, ":/*")) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "access.control.allow.hosts takes names with no scheme, port or *; found '%s'",
                host);
}

static oriel_status set_up(guard *g, uv_loop_t *loop, oriel_error *err) {
    TRY(read_list(&g->arena, g->options.allowed_origins, &g->origins, err));
    TRY(read_list(&g->arena, g->options.allowed_hosts, &g->hosts, err));
    for (size_t i = 0; i < g->origins.count; i++) TRY(check_origin(g->origins.names[i], err));
    for (size_t i = 0; i < g->hosts.count; i++) TRY(check_host(g->hosts.names[i], err));
    if (!g->options.password_path) return ORIEL_OK;
    return authenticator_open(loop, &g->options, &g->authenticator, err);
}

oriel_status guard_open(uv_loop_t *loop, const guard_options *options, guard **out,
                        oriel_error *err) {
    *out = NULL;
    guard *g = calloc(1, sizeof *g);
    if (!g) return fail_nomem(err);
    g->options = *options;
    oriel_status status = set_up(g, loop, err);
    if (status == ORIEL_OK)
        *out = g;
    else
        guard_close(g);
    return status;
}

void guard_close(guard *g) {
    if (!g) return;
    authenticator_close(g->authenticator);
    arena_release(&g->arena);
    free(g);
}
