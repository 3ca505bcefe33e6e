/* call.c - Replies and refusals. */
#include "server/rest/call.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/json_out.h"
#include "base/text.h"
#include "sql/secrets.h"

enum { HTTP_OK = 200, CODES_PER_STATUS = 100 };

error_code code_of(oriel_status status) {
    switch (status) {
    case ORIEL_INVALID_SQL: return CODE_BAD_STATEMENT;
    case ORIEL_MISUSE:
    case ORIEL_BAD_DATA: return CODE_BAD_REQUEST;
    case ORIEL_UNAVAILABLE: return CODE_UNAVAILABLE;
    default: return CODE_INTERNAL;
    }
}

oriel_status call_reply(call *c, const buffer *text, oriel_error *err) {
    TRY(buffer_check(text, err));
    http_reply(c->x, HTTP_OK, MEDIA_JSON, buffer_slice(text));
    return ORIEL_OK;
}

void put_sql(buffer *out, const char *name, slice sql) {
    buffer shown = {0};
    const char *done = sql.data;
    for (slice rest = sql, secret; sql_next_secret(&rest, &secret);) {
        buffer_append(&shown, slice_between(done, secret.data));
        buffer_append_text(&shown, "[hidden]");
        done = secret.data + secret.size;
    }
    buffer_append(&shown, slice_between(done, sql.data + sql.size));
    put_slice(out, name, buffer_slice(&shown));
    out->exhausted |= shown.exhausted;
    buffer_release(&shown);
}

void refusal_append_message(buffer *out, const refusal *r) {
    if (r->err->line > 0) buffer_printf(out, "line %d:%d: ", r->err->line, r->err->column);
    buffer_append_text(out, r->err->message);
}

void put_refusal(buffer *out, const char *name, const refusal *r) {
    buffer message = {0};
    refusal_append_message(&message, r);
    open_object(out, name);
    put_text(out, "@type", r->sql.data ? "statement_error" : "generic_error");
    put_number(out, "error_code", r->code);
    put_slice(out, "message", buffer_slice(&message));
    if (r->sql.data) {
        put_sql(out, "statementText", r->sql);
        open_array(out, "entities");
        buffer_append(out, r->entities);
        close_array(out);
    }
    close_object(out);
    buffer_release(&message);
}

void call_send_refusal(call *c, const refusal *r) {
    buffer text = buffer_in(&c->arena);
    put_refusal(&text, NULL, r);
    if (text.exhausted)
        http_abort(c->x);
    else
        http_reply(c->x, (int)r->code / CODES_PER_STATUS, MEDIA_JSON, buffer_slice(&text));
}

void call_refuse(call *c, error_code code, const char *format, ...) {
    oriel_error err = {0};
    va_list args;
    va_start(args, format);
    vsnprintf(err.message, sizeof err.message, format, args);
    va_end(args);
    call_send_refusal(c, &(refusal){.code = code, .err = &err});
}

bool call_accepts(const call *c, const char *media_type) {
    const char *accept = http_header(c->x, "accept");
    for (const char *at = accept; at && (at = strcasestr(at, media_type));) {
        at += strlen(media_type);
        if (!*at || strchr(",; \t", *at)) return true;
    }
    return false;
}

oriel_status request_parse(arena *a, slice text, const json **out, oriel_error *err) {
    oriel_status status = json_parse(a, text, out, err);
    if (status == ORIEL_BAD_DATA) error_prefix(err, "the request is not JSON");
    TRY(status);
    return (*out)->kind == JSON_OBJECT
               ? ORIEL_OK
               : fail(err, ORIEL_MISUSE, "the request must be a JSON object");
}

oriel_status request_member(const json *request, const char *name, json_kind kind, const json **out,
                            oriel_error *err) {
    static const char *const kinds[] = {
        [JSON_NUMBER] = "a number", [JSON_STRING] = "a string", [JSON_OBJECT] = "an object"};
    *out = json_member(request, slice_of(name));
    if (*out && (*out)->kind == JSON_NULL) *out = NULL;
    if (!*out || (*out)->kind == kind) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "\"%s\" must be %s", name, kinds[kind]);
}

oriel_status request_text(const json *request, const char *name, slice *out, oriel_error *err) {
    const json *member;
    TRY(request_member(request, name, JSON_STRING, &member, err));
    if (!member) return fail(err, ORIEL_MISUSE, "the request needs \"%s\"", name);
    *out = member->text;
    if (!memchr(out->data, '\0', out->size)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "\"%s\" cannot hold a NUL character", name);
}
