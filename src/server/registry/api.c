/* api.c - Schema Registry's REST API in front of the embedded registry: its routes and its errors.
 */
#include "server/registry/api.h"

#include "base/number.h"
#include "base/text.h"
#include "format/memory_registry.h"
#include "io/registry/schema_json.h"
#include "server/rest/routes.h"
#include "server/service/service.h"

enum { HTTP_OK = 200, HTTP_BAD_REQUEST = 400, HTTP_NOT_FOUND = 404, HTTP_WRONG_METHOD = 405 };
enum { HTTP_UNAVAILABLE = 503, CODE_STORE_ERROR = 50001, CODES_PER_STATUS = 100 };

static oriel_status greet(api_call *c) {
    buffer_append_text(&c->reply, "{}");
    return ORIEL_OK;
}

/* In a path, * stands for a subject and # for a number. */
static const struct api_route {
    const char *method, *path;
    api_fn *serve;
} api_routes[] = {
    {"GET", "", greet},
    {"GET", "/schemas", api_list_schemas},
    {"GET", "/schemas/types", api_list_types},
    {"GET", "/schemas/ids/#", api_get_schema},
    {"GET", "/schemas/ids/#/schema", api_get_schema_text},
    {"GET", "/schemas/ids/#/subjects", api_list_schema_subjects},
    {"GET", "/schemas/ids/#/versions", api_list_schema_versions},
    {"GET", "/subjects", api_list_subjects},
    {"POST", "/subjects/*", api_look_up},
    {"DELETE", "/subjects/*", api_delete_subject},
    {"GET", "/subjects/*/versions", api_list_versions},
    {"POST", "/subjects/*/versions", api_register},
    {"GET", "/subjects/*/versions/#", api_get_version},
    {"DELETE", "/subjects/*/versions/#", api_delete_version},
    {"GET", "/subjects/*/versions/#/schema", api_get_version_text},
    {"GET", "/subjects/*/versions/#/referencedby", api_list_referrers},
    {"POST", "/compatibility/subjects/*/versions", api_check},
    {"POST", "/compatibility/subjects/*/versions/#", api_check},
    {"GET", "/config", api_get_level},
    {"PUT", "/config", api_put_level},
    {"DELETE", "/config", api_delete_level},
    {"GET", "/config/*", api_get_level},
    {"PUT", "/config/*", api_put_level},
    {"DELETE", "/config/*", api_delete_level},
    {"GET", "/mode", api_get_mode},
    {"GET", "/mode/*", api_get_mode},
};

slice api_parameter(api_call *c, const char *name) {
    buffer text = buffer_in(c->visit.scratch);
    http_find_parameter(http_request_of(c->call->x)->query, name, &text);
    return buffer_slice(&text);
}

bool api_flag(api_call *c, const char *name) {
    return text_is(api_parameter(c, name), "true");
}

oriel_status api_version(api_call *c, int32_t *out) {
    int64_t number = VERSION_LATEST;
    bool is_read =
        text_is(slice_of(c->number), "latest") || parse_int64(slice_of(c->number), &number);
    *out = (int32_t)number;
    if (is_read && *out == number && (number > 0 || number == VERSION_LATEST)) return ORIEL_OK;
    return registry_refuse(&c->visit, REGISTRY_INVALID_VERSION,
                           "a version is a number from 1, or latest");
}

oriel_status api_body(api_call *c, const json **out) {
    oriel_status status = request_parse(c->visit.scratch, c->call->body, out, c->visit.err);
    if (status != ORIEL_OK && status != ORIEL_NOMEM) c->visit.code = HTTP_BAD_REQUEST;
    return status;
}

oriel_status api_schema(api_call *c, schema_text *out) {
    const json *body;
    TRY(api_body(c, &body));
    oriel_status status = schema_json_read(body, c->visit.scratch, out, c->visit.err);
    if (status == ORIEL_BAD_DATA) c->visit.code = REGISTRY_INVALID_SCHEMA;
    return status;
}

/* The path is still encoded, since a subject may have a slash in it. */
static bool match_path(api_call *c, const char *pattern, const char *path) {
    c->subject = c->number = "";
    for (; *pattern; pattern++) {
        if (*pattern != '*' && *pattern != '#') {
            if (*path++ != *pattern) return false;
            continue;
        }
        const char *end = strchrnul(path, '/');
        if (end == path) return false;
        buffer part = buffer_in(c->visit.scratch);
        http_append_decoded(&part, slice_between(path, end), false);
        *(*pattern == '*' ? &c->subject : &c->number) = buffer_text(&part);
        path = end;
    }
    return !*path || strcmp(path, "/") == 0;
}

static oriel_status find_route(api_call *c, api_fn **out) {
    const http_request *request = http_request_of(c->call->x);
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    buffer allowed = buffer_in(c->visit.scratch);
    for (size_t i = 0; i < LENGTH(api_routes); i++) {
        if (!match_path(c, api_routes[i].path, request->path + strlen(REGISTRY_PATH))) continue;
        *out = api_routes[i].serve;
        if (strcmp(method, api_routes[i].method) == 0)
            return arena_check(c->visit.scratch, c->visit.err);
        buffer_printf(&allowed, "%s%s", allowed.size ? ", " : "", api_routes[i].method);
    }
    if (allowed.size == 0)
        return registry_refuse(&c->visit, HTTP_NOT_FOUND, "the registry has no such path");
    http_add_header(c->call->x, "allow", buffer_text(&allowed));
    return registry_refuse(&c->visit, HTTP_WRONG_METHOD, "this path takes %s",
                           buffer_text(&allowed));
}

static oriel_status run(api_call *c) {
    registry_link *link = &c->call->service->registry.link;
    oriel_status status = registry_link_open(link, c->visit.err);
    if (status != ORIEL_OK) c->visit.code = HTTP_UNAVAILABLE;
    TRY(status);
    if (!link->embedded)
        return registry_refuse(&c->visit, HTTP_NOT_FOUND,
                               "this server uses the registry at " SETTING_REGISTRY_URL
                               ", and has none of its own");
    api_fn *serve;
    TRY(find_route(c, &serve));
    c->visit.store = memory_registry_lock(link->embedded);
    status = serve(c);
    memory_registry_unlock(link->embedded);
    return status;
}

/* A code is an HTTP status, or one with two more digits. */
static int put_error(api_call *c) {
    int code = c->visit.code ? c->visit.code : CODE_STORE_ERROR;
    c->reply.size = 0;
    open_object(&c->reply, NULL);
    put_number(&c->reply, "error_code", code);
    put_text(&c->reply, "message", c->visit.err->message);
    close_object(&c->reply);
    return code > HTTP_UNAVAILABLE ? code / CODES_PER_STATUS : code;
}

oriel_status serve_registry(call *c, oriel_error *err) {
    api_call api = {
        .visit = {.scratch = &c->arena, .err = err}, .call = c, .reply = buffer_in(&c->arena)};
    int status = run(&api) == ORIEL_OK ? HTTP_OK : put_error(&api);
    TRY(arena_check(&c->arena, err));
    http_reply(c->x, status, MEDIA_REGISTRY, buffer_slice(&api.reply));
    return ORIEL_OK;
}
