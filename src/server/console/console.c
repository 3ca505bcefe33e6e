/* console.c - Serves the console's files, under a policy that lets it load and run nothing else. */
#include "server/console/console.h"

#include "server/console/assets.h"

#define PAGE "index.html"

/* With no trusted types, the browser refuses to make markup or code of any string. */
static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

static const asset *find_asset(const char *name) {
    for (const asset *a = console_assets; a->name; a++)
        if (strcmp(a->name, name) == 0) return a;
    return NULL;
}

static void send_asset(call *c, const asset *a) {
    http_add_header(c->x, "content-security-policy", policy);
    http_add_header(c->x, "x-frame-options", "DENY");
    http_add_header(c->x, "x-content-type-options", "nosniff");
    http_add_header(c->x, "cache-control", "no-cache");
    http_reply(c->x, 200, a->media_type, a->bytes);
}

oriel_status serve_console(call *c, UNUSED oriel_error *err) {
    send_asset(c, find_asset(PAGE));
    return ORIEL_OK;
}

/* The page's links are relative, for a proxy's sake, and hold only from its own address. */
static void redirect_to_page(call *c) {
    http_add_header(c->x, "location", "../console");
    http_reply(c->x, 307, NULL, (slice){0});
}

oriel_status serve_console_asset(call *c, UNUSED oriel_error *err) {
    const asset *found = find_asset(c->rest);
    if (c->rest[0] == '\0' || strcmp(c->rest, PAGE) == 0)
        redirect_to_page(c);
    else if (found)
        send_asset(c, found);
    else
        call_refuse(c, CODE_NOT_FOUND, "the console has no such file");
    return ORIEL_OK;
}
