/* remote.c - Only the registry's own error codes say that something does not exist. A bare 404 may
 * come from a proxy or a wrong path, and must not make records count as unreadable. */
#include "io/registry/remote.h"

#include "base/json_out.h"
#include "base/text.h"
#include "base/utf8.h"
#include "format/registry_rules.h"
#include "io/registry/schema_json.h"

enum { MAX_REFERENCES = 1000, MAX_QUOTED_BYTES = 300 };
enum {
    HTTP_OK = 200,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_UNPROCESSABLE = 422,
};

typedef struct answer {
    long status;
    const json *body; /* NULL if it is not JSON. */
} answer;

static oriel_status ask(remote_visit *v, registry_request request, answer *out) {
    registry_reply reply;
    TRY(arena_check(&v->scratch, v->err));
    TRY(transport_ask(v->transport, request, &v->scratch, &reply, v->err));
    out->status = reply.status;
    if (json_parse(&v->scratch, buffer_slice(&reply.body), &out->body, v->err) != ORIEL_OK)
        out->body = NULL;
    return arena_check(&v->scratch, v->err);
}

static bool says_absent(const answer *a) {
    int32_t code;
    return a->status == HTTP_NOT_FOUND && json_member_int32(a->body, "error_code", &code) &&
           code >= REGISTRY_NO_SUBJECT && code <= REGISTRY_SUBJECT_DELETED;
}

static slice quoted(const json *message) {
    if (!message) return slice_of("the registry gives no reason");
    slice text = {message->text.data, MIN(message->text.size, MAX_QUOTED_BYTES)};
    while (!utf8_is_valid(text)) text.size--;
    return text;
}

/* What a server says of credentials is not quoted, as it may repeat them. */
static oriel_status check_success(remote_visit *v, const answer *a, const char *subject) {
    const char *url = transport_url(v->transport);
    if (a->status == HTTP_OK && a->body) return ORIEL_OK;
    if (a->status == HTTP_UNAUTHORIZED || a->status == HTTP_FORBIDDEN)
        return fail(v->err, ORIEL_MISUSE,
                    "the schema registry at %s denies access (HTTP %ld); see "
                    "ksql.schema.registry.basic.auth.user.info",
                    url, a->status);
    if (subject && (a->status == HTTP_CONFLICT || a->status == HTTP_UNPROCESSABLE))
        return fail(v->err, ORIEL_INVALID_SQL,
                    "the schema registry refuses %s for subject %s: %.*s",
                    a->status == HTTP_CONFLICT ? "an incompatible schema" : "a change", subject,
                    SLICE_ARGS(quoted(json_member(a->body, slice_of("message")))));
    return fail(v->err, ORIEL_MISUSE, "%s does not answer as a schema registry does (HTTP %ld)",
                url, a->status);
}

static oriel_status blame_registry(remote_visit *v, oriel_status status) {
    if (status != ORIEL_BAD_DATA) return status;
    error_prefix(v->err, "the schema registry at %s gives a schema that cannot be used",
                 transport_url(v->transport));
    return ORIEL_MISUSE;
}

/* A failure leaves the arena exhausted, as does one in the making of `ending`. */
static const char *subject_path(arena *a, const char *subject, const char *ending) {
    buffer path = buffer_in(a);
    buffer_append_text(&path, "/subjects/");
    for (const char *c = subject; *c; c++) {
        if (is_letter(*c) || is_digit(*c) || strchr("-._", *c))
            buffer_append_char(&path, *c);
        else
            buffer_printf(&path, "%%%02X", (unsigned char)*c);
    }
    if (ending) buffer_append_text(&path, ending);
    return buffer_text(&path);
}

static oriel_status read_id(remote_visit *v, const answer *a, int32_t *out) {
    if (json_member_int32(a->body, "id", out) && *out > 0) return ORIEL_OK;
    return fail(v->err, ORIEL_BAD_DATA, "it has no id");
}

static oriel_status keep(remote_visit *v, const schema_text *text, const schema_text **out) {
    schema_store *store = memory_registry_lock(v->cache);
    store_change change = {.kind = STORE_ADD, .subject = "", .schema = *text};
    oriel_status status = ORIEL_OK;
    if (!schema_store_find_id(store, text->id)) status = schema_store_apply(store, &change, v->err);
    *out = schema_store_find_id(store, text->id);
    memory_registry_unlock(v->cache);
    return status;
}

static oriel_status fetch(remote_visit *v, const char *path, int32_t id, int depth,
                          const schema_text **out);

static oriel_status resolve(remote_visit *v, schema_reference *reference, int depth) {
    for (size_t i = 0; i < v->resolved_count; i++) {
        const schema_reference *known = &v->resolved[i];
        if (known->version != reference->version || strcmp(known->subject, reference->subject) != 0)
            continue;
        reference->target = known->target;
        return ORIEL_OK;
    }
    if (depth > MAX_REFERENCE_DEPTH || v->resolved_count >= MAX_REFERENCES)
        return fail(v->err, ORIEL_BAD_DATA, "its references go in a circle, or on for too long");
    const char *ending = arena_printf(&v->scratch, "/versions/%d?deleted=true", reference->version);
    TRY(fetch(v, subject_path(&v->scratch, reference->subject, ending), 0, depth,
              &reference->target));
    if (!reference->target)
        return fail(v->err, ORIEL_BAD_DATA, "it refers to version %d of subject %s, which is gone",
                    reference->version, reference->subject);
    return APPEND(&v->scratch, v->resolved, v->resolved_count, *reference, v->err);
}

/* With an id of 0, the answer must name one. */
static oriel_status fetch(remote_visit *v, const char *path, int32_t id, int depth,
                          const schema_text **out) {
    answer a;
    *out = NULL;
    TRY(ask(v, (registry_request){"GET", path, NULL}, &a));
    if (says_absent(&a)) return ORIEL_OK;
    TRY(check_success(v, &a, NULL));
    if (id == 0) TRY(read_id(v, &a, &id));
    TRY(v->cache->find_id(v->cache, id, out, v->err));
    if (*out) return ORIEL_OK;
    schema_text text;
    TRY(schema_json_read(a.body, &v->scratch, &text, v->err));
    text.id = id;
    for (size_t i = 0; i < text.reference_count; i++)
        TRY(resolve(v, (schema_reference *)&text.references[i], depth + 1));
    return keep(v, &text, out);
}

oriel_status remote_find_id(remote_visit *v, int32_t id, const schema_text **out) {
    TRY(v->cache->find_id(v->cache, id, out, v->err));
    if (*out) return ORIEL_OK;
    const char *path = arena_printf(&v->scratch, "/schemas/ids/%d", id);
    return blame_registry(v, fetch(v, path, id, 0, out));
}

oriel_status remote_find_latest(remote_visit *v, const char *subject, const schema_text **out) {
    const char *path = subject_path(&v->scratch, subject, "/versions/latest");
    return blame_registry(v, fetch(v, path, 0, 0, out));
}

static oriel_status post_schema(remote_visit *v, const char *path, const schema_text *text,
                                answer *out) {
    buffer body = buffer_in(&v->scratch);
    open_object(&body, NULL);
    put_schema_members(&body, text);
    close_object(&body);
    return ask(v, (registry_request){"POST", path, buffer_text(&body)}, out);
}

/* A version that the subject has already is accepted, however unlike the latest. */
oriel_status remote_check(remote_visit *v, const char *subject, const schema_text *proposed) {
    const char *path = subject_path(&v->scratch, subject, "");
    answer verdict, lookup;
    TRY(post_schema(
        v, arena_printf(&v->scratch, "/compatibility%s/versions/latest?verbose=true", path),
        proposed, &verdict));
    const json *is_compatible = json_member(verdict.body, slice_of("is_compatible"));
    if (!is_compatible || is_compatible->kind != JSON_FALSE) return ORIEL_OK;
    TRY(post_schema(v, path, proposed, &lookup));
    if (lookup.status == HTTP_OK) return ORIEL_OK;
    const json *reasons = json_member(verdict.body, slice_of("messages"));
    return fail(v->err, ORIEL_INVALID_SQL, "the schema is incompatible with subject %s: %.*s",
                subject, SLICE_ARGS(quoted(reasons ? reasons->first : NULL)));
}

oriel_status remote_add(remote_visit *v, const char *subject, const schema_text *proposed,
                        const schema_text **out) {
    answer a;
    int32_t id;
    TRY(post_schema(v, subject_path(&v->scratch, subject, "/versions"), proposed, &a));
    TRY(check_success(v, &a, subject));
    TRY(blame_registry(v, read_id(v, &a, &id)));
    TRY(remote_find_id(v, id, out));
    if (*out) return ORIEL_OK;
    return fail(v->err, ORIEL_UNAVAILABLE, "the schema registry at %s has yet to hear of id %d",
                transport_url(v->transport), id);
}

oriel_status remote_delete_subject(remote_visit *v, const char *subject) {
    answer a;
    TRY(ask(v, (registry_request){"DELETE", subject_path(&v->scratch, subject, ""), NULL}, &a));
    return says_absent(&a) ? ORIEL_OK : check_success(v, &a, subject);
}

oriel_status remote_has(remote_visit *v, const char *subject, int32_t id, bool *out) {
    const char *path = id ? arena_printf(&v->scratch, "/schemas/ids/%d/versions", id)
                          : subject_path(&v->scratch, subject, "/versions");
    answer a;
    *out = false;
    TRY(ask(v, (registry_request){"GET", path, NULL}, &a));
    if (says_absent(&a)) return ORIEL_OK;
    TRY(check_success(v, &a, NULL));
    for (const json *use = a.body->first; use; use = use->next) {
        const json *name = json_member(use, slice_of("subject"));
        *out |= !id || !subject || (name && slice_equal(name->text, slice_of(subject)));
    }
    return ORIEL_OK;
}

oriel_status remote_probe(remote_visit *v) {
    answer a;
    return ask(v, (registry_request){"GET", "/schemas/types", NULL}, &a);
}
