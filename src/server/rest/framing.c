/* framing.c - Some clients take each chunk or frame for one value, and some tell lines apart by
 * their first bytes. So each value is sent by itself, and the order of members matters. */
#include "server/rest/framing.h"

#include "base/base64.h"
#include "base/json_out.h"
#include "format/json_writer.h"
#include "format/protobuf/protobuf.h"

enum { HTTP_OK = 200, GATHERED_BYTES = 16 << 10 };

enum { CLOSE_DONE = 1000, CLOSE_BAD_REQUEST = 1003, CLOSE_FAILED = 1011, CLOSE_TIMED_OUT = 1013 };

oriel_status framing_choose(framing *f, bool is_query_stream, oriel_error *err) {
    const call *c = f->call;
    const char *accept = http_header(c->x, "accept");
    f->kind = FRAMING_DELIMITED;
    if (call_accepts(c, MEDIA_DELIMITED)) return ORIEL_OK;
    f->is_protobuf = call_accepts(c, MEDIA_PROTOBUF);
    if (f->is_protobuf || call_accepts(c, MEDIA_V1))
        f->kind = FRAMING_V1;
    else if (call_accepts(c, MEDIA_JSON))
        f->kind = is_query_stream ? FRAMING_ARRAY : FRAMING_V1;
    else if (!accept || !*accept)
        f->kind = is_query_stream ? FRAMING_DELIMITED : FRAMING_V1;
    else if (!call_accepts(c, "*/*") && !call_accepts(c, "application/*"))
        return fail(err, ORIEL_MISUSE, "Accept must allow %s, %s, %s or %s", MEDIA_DELIMITED,
                    MEDIA_V1, MEDIA_JSON, MEDIA_PROTOBUF);
    return ORIEL_OK;
}

oriel_status framing_take_plan(framing *f, const plan *p, oriel_error *err) {
    f->plan = p;
    if (!f->is_protobuf) return ORIEL_OK;
    arena *a = &f->call->arena;
    const schema *s = &p->schema;
    field *columns;
    TRY(ALLOCATE(a, columns, s->column_count, err));
    for (size_t i = 0; i < s->column_count; i++)
        columns[i] = (field){s->columns[i].name, s->columns[i].type};
    buffer text = buffer_in(a);
    TRY(protobuf_append_row_schema(columns, s->column_count, &text, err));
    f->proto_schema = buffer_slice(&text);
    return protobuf_new_row_writer(columns, s->column_count, a, &f->proto_writer, err);
}

static oriel_status send_text(framing *f, oriel_error *err) {
    TRY(buffer_check(&f->text, err));
    if (f->text.size > 0) http_send(f->call->x, buffer_slice(&f->text));
    f->text.size = 0;
    return ORIEL_OK;
}

/* The last row of a pull on a table has no comma, so there each comma waits for the next row. */
static bool gathers_rows(const framing *f) {
    return f->kind == FRAMING_V1 && f->pulled_table;
}

static void start_value(framing *f) {
    if (gathers_rows(f)) buffer_append_text(&f->text, ",\n");
    if (f->kind == FRAMING_ARRAY) buffer_append_char(&f->text, ',');
}

static oriel_status finish_value(framing *f, oriel_error *err) {
    if (gathers_rows(f)) return f->text.size < GATHERED_BYTES ? ORIEL_OK : send_text(f, err);
    if (f->kind == FRAMING_V1) buffer_append_text(&f->text, ",\n");
    if (f->kind == FRAMING_DELIMITED) buffer_append_char(&f->text, '\n');
    return send_text(f, err);
}

oriel_status framing_begin(framing *f, oriel_error *err) {
    static const char *const media[] = {[FRAMING_V1] = MEDIA_V1,
                                        [FRAMING_DELIMITED] = MEDIA_DELIMITED,
                                        [FRAMING_ARRAY] = MEDIA_JSON};
    if (f->has_begun) return ORIEL_OK;
    f->has_begun = true;
    if (f->kind == FRAMING_WEBSOCKET)
        http_begin_websocket(f->call->x);
    else
        http_begin(f->call->x, HTTP_OK, media[f->kind]);
    framing_put_header(f);
    TRY(arena_check(&f->call->arena, err));
    return finish_value(f, err);
}

static void append_columns(buffer *out, const schema *s, const batch *rows, size_t row) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < s->column_count; i++) {
        if (i > 0) buffer_append_char(out, ',');
        json_append_value(out, rows->columns[i][row], s->columns[i].type, TIMES_AS_IN_REST);
    }
    buffer_append_char(out, ']');
}

static oriel_status append_row(framing *f, const batch *rows, size_t row, oriel_error *err) {
    if (!f->is_protobuf) {
        append_columns(&f->text, &f->plan->schema, rows, row);
        return ORIEL_OK;
    }
    f->message.size = 0;
    TRY(f->proto_writer->write(f->proto_writer, rows->columns, row, &f->message, err));
    buffer_append_char(&f->text, '"');
    base64_encode(&f->text, buffer_slice(&f->message));
    buffer_append_char(&f->text, '"');
    return buffer_check(&f->message, err);
}

/* A stream's record with no value is no row. Where a row is a bare array, nothing can say that it
 * has been deleted. */
oriel_status framing_write(void *context, const batch *rows, oriel_error *err) {
    framing *f = context;
    bool is_wrapped = f->kind == FRAMING_V1 || f->kind == FRAMING_WEBSOCKET;
    const char *opening =
        f->is_protobuf ? "{\"row\":{\"protobufBytes\":" : "{\"row\":{\"columns\":";
    TRY(framing_begin(f, err));
    FOR_EACH_ROW (rows, row) {
        bool is_tombstone = rows->flags[row] & ROW_DELETED;
        if (f->rows_left == 0 || (is_tombstone && !f->plan->schema.is_table)) continue;
        f->rows_left--;
        if (is_tombstone && !is_wrapped) continue;
        start_value(f);
        if (is_wrapped) buffer_append_text(&f->text, opening);
        TRY(append_row(f, rows, row, err));
        if (is_wrapped) buffer_append_text(&f->text, is_tombstone ? ",\"tombstone\":true}}" : "}}");
        TRY(finish_value(f, err));
    }
    return ORIEL_OK;
}

static void close_websocket(framing *f, int code, const char *reason) {
    oriel_error unused;
    if (!f->has_begun) http_begin_websocket(f->call->x);
    open_object(&f->text, NULL);
    put_text(&f->text, "error", reason);
    close_object(&f->text);
    send_text(f, &unused);
    http_close_websocket(f->call->x, code, reason);
    f->has_ended = true;
}

static void close_reply(framing *f) {
    oriel_error unused;
    if (f->kind != FRAMING_DELIMITED)
        buffer_append_text(&f->text, f->kind == FRAMING_V1 ? "]\n" : "]");
    (send_text(f, &unused) == ORIEL_OK ? http_finish : http_abort)(f->call->x);
    f->has_ended = true;
}

void framing_end(framing *f, const char *final_message) {
    oriel_error unused;
    f->text.exhausted |= framing_begin(f, &unused) != ORIEL_OK;
    if (f->kind == FRAMING_WEBSOCKET) {
        close_websocket(f, CLOSE_DONE, "done");
        return;
    }
    if (f->kind == FRAMING_V1 && final_message) {
        open_object(&f->text, NULL);
        put_text(&f->text, "finalMessage", final_message);
        close_object(&f->text);
    }
    close_reply(f);
}

static void fail_websocket(framing *f, const refusal *r) {
    buffer reason = buffer_in(&f->call->arena);
    refusal_append_message(&reason, r);
    int code = r->code == CODE_COMMAND_TIMEOUT ? CLOSE_TIMED_OUT
               : f->has_begun                  ? CLOSE_FAILED
                                               : CLOSE_BAD_REQUEST;
    close_websocket(f, code, buffer_text(&reason));
}

void framing_fail(framing *f, const refusal *r) {
    if (f->kind == FRAMING_WEBSOCKET) {
        fail_websocket(f, r);
    } else if (!f->has_begun) {
        call_send_refusal(f->call, r);
        f->has_ended = true;
    } else {
        refusal in_band = {.code = CODE_INTERNAL, .err = r->err};
        bool is_wrapped = f->kind == FRAMING_V1;
        start_value(f);
        if (is_wrapped) open_object(&f->text, NULL);
        put_refusal(&f->text, is_wrapped ? "errorMessage" : NULL, &in_band);
        if (is_wrapped) close_object(&f->text);
        if (f->kind == FRAMING_DELIMITED) buffer_append_char(&f->text, '\n');
        close_reply(f);
    }
}

void framing_release(framing *f) {
    buffer_release(&f->message);
    buffer_release(&f->text);
}
