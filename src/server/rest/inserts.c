/* inserts.c - POST /inserts-stream. Rows are appended as their lines arrive, and acknowledged in
 * order once they are durable. The client is made to wait while the topic or the reply is full. */
#include "base/json_out.h"
#include "base/text.h"
#include "io/clock.h"
#include "server/rest/json_values.h"
#include "server/rest/routes.h"
#include "server/service/draft.h"
#include "server/service/topics.h"

enum { HTTP_OK = 200, ROWS_AT_ONCE = 1024, MOST_UNACKNOWLEDGED = 1 << 16, RETRY_MS = 10 };

typedef struct insertion {
    chore chore; /* Only while there are lines that it could not take. */
    waiter waiter;
    call *call;
    const source_def *target; /* NULL until the first line has come. */
    edition *definitions;     /* That have it. */
    record_encoder *encoder;
    bool is_array; /* The acknowledgements are one. */
    buffer lines;  /* Not yet taken. */
    arena scratch;
    int64_t appended, awaited, acknowledged; /* Counts of rows. */
    bool has_body_ended, has_reply_ended;
    oriel_status status; /* Of the row after those appended. */
    oriel_error error;
} insertion;

static void open_acknowledgement(const insertion *in, buffer *out, const char *status) {
    if (in->is_array && in->acknowledged > 0) buffer_append_char(out, ',');
    open_object(out, NULL);
    put_text(out, "status", status);
    put_number(out, "seq", in->acknowledged);
}

static void acknowledge(insertion *in, oriel_status status) {
    buffer text = buffer_in(&in->scratch);
    open_acknowledgement(in, &text, status == ORIEL_OK ? "ok" : "error");
    if (status != ORIEL_OK) {
        put_number(&text, "error_code", code_of(status));
        put_text(&text, "message", in->error.message);
    }
    buffer_append_text(&text, in->is_array ? "}" : "}\n");
    if (text.exhausted) http_abort(in->call->x);
    http_send(in->call->x, buffer_slice(&text));
    in->acknowledged++;
}

static void end_reply(insertion *in) {
    in->has_reply_ended = true;
    if (!in->target) {
        call_send_refusal(in->call, &(refusal){.code = code_of(in->status), .err = &in->error});
        return;
    }
    if (in->status != ORIEL_OK) acknowledge(in, in->status);
    if (in->is_array) http_send(in->call->x, slice_of("]"));
    http_finish(in->call->x);
}

/* The next line that is whole and not blank. */
static bool take_line(const insertion *in, slice *rest, slice *line) {
    while (rest->size > 0) {
        const char *end = memchr(rest->data, '\n', rest->size);
        if (!end && !in->has_body_ended) return false;
        size_t size = end ? (size_t)(end - rest->data) + 1 : rest->size;
        *line = text_trim((slice){rest->data, size});
        *rest = slice_skip(*rest, size);
        if (line->size > 0) return true;
    }
    return false;
}

static oriel_status find_target(const catalog *c, slice name, const source_def **out,
                                oriel_error *err) {
    *out = NULL;
    for (size_t i = 0; i < c->source_count; i++)
        if (name_matches(name, c->sources[i]->name)) *out = c->sources[i];
    if (*out) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL, "there is no stream or table named %.*s",
                SLICE_ARGS(text_excerpt(name)));
}

static oriel_status check_target(const source_def *target, oriel_error *err) {
    if (target->is_read_only || target->format.schema.window != WINDOW_NONE)
        return fail(err, ORIEL_INVALID_SQL, "%s is %s, so rows cannot be inserted into it",
                    target->name, target->is_read_only ? "read-only" : "windowed");
    return topic_check_writable(target, err);
}

static oriel_status aim_at(insertion *in, const source_def *target, oriel_error *err) {
    record_encoder *encoder;
    TRY(check_target(target, err));
    TRY(record_encoder_new(&target->format, &encoder, err));
    record_encoder_free(in->encoder);
    in->encoder = encoder;
    in->target = target;
    edition *before = in->definitions;
    in->definitions = edition_hold(in->call->service->definitions);
    edition_release(before);
    return ORIEL_OK;
}

/* It may have been altered, or dropped and made again with another topic. */
static oriel_status follow_target(insertion *in, oriel_error *err) {
    const char *name = in->target->name;
    const source_def *now = catalog_find_source(service_catalog(in->call->service), name);
    if (!now) return fail(err, ORIEL_INVALID_SQL, "%s has been dropped", name);
    return now == in->target ? ORIEL_OK : aim_at(in, now, err);
}

static oriel_status check_properties(service *s, const json *arguments, oriel_error *err) {
    const json *properties;
    draft unused;
    TRY(request_member(arguments, "properties", JSON_OBJECT, &properties, err));
    oriel_status status = draft_open(&unused, s, properties, NULL, err);
    draft_close(&unused);
    return status;
}

static oriel_status take_arguments(insertion *in, slice line, oriel_error *err) {
    call *c = in->call;
    const json *arguments;
    const source_def *target;
    slice name;
    TRY(request_parse(&in->scratch, line, &arguments, err));
    TRY(request_text(arguments, "target", &name, err));
    TRY(check_properties(c->service, arguments, err));
    TRY(find_target(service_catalog(c->service), name, &target, err));
    TRY(aim_at(in, target, err));
    in->is_array = call_accepts(c, MEDIA_JSON) && !call_accepts(c, MEDIA_DELIMITED);
    http_allow_endless_body(c->x);
    http_begin(c->x, HTTP_OK, in->is_array ? MEDIA_JSON : MEDIA_DELIMITED);
    if (in->is_array) http_send(c->x, slice_of("["));
    return ORIEL_OK;
}

static oriel_status read_column(arena *a, const json *object, const column_def *column, value *out,
                                oriel_error *err) {
    const json *member = member_for(object, column->name);
    if (column->role == COLUMN_KEY && (!member || member->kind == JSON_NULL))
        return fail(err, ORIEL_BAD_DATA, "key column %s needs a value", column->name);
    if (column->role >= COLUMN_HEADERS && member)
        return fail(err, ORIEL_BAD_DATA, "%s is a header column, which cannot be written",
                    column->name);
    oriel_status status = value_from_json(a, member, column->type, out, err);
    if (status != ORIEL_OK) error_prefix(err, "column %s", column->name);
    return status;
}

static oriel_status encode_line(insertion *in, slice line, batch *row, record *out,
                                oriel_error *err) {
    const schema *s = &in->target->format.schema;
    const json *object;
    TRY(json_parse(&in->scratch, line, &object, err));
    if (object->kind != JSON_OBJECT)
        return fail(err, ORIEL_BAD_DATA, "a row must be a JSON object");
    for (size_t i = 0; i < s->column_count; i++)
        TRY(read_column(&in->scratch, object, &s->columns[i], row->columns[i], err));
    return record_encode(in->encoder, row, 0, &in->scratch, out, err);
}

/* Moves *rest past the rows that it appends. ORIEL_UNAVAILABLE means that it has taken none. */
static oriel_status take_rows(insertion *in, slice *rest, oriel_error *err) {
    service *s = in->call->service;
    TRY(follow_target(in, err));
    const schema *columns = &in->target->format.schema;
    batch row;
    record *records = ARENA_ARRAY(&in->scratch, record, ROWS_AT_ONCE);
    TRY(batch_init(&row, &in->scratch, 1, schema_width(columns), NULL, err));
    TRY(arena_check(&in->scratch, err));
    row.times_ms[0] = wall_clock_ms();
    row.flags[0] = schema_count_role(columns, COLUMN_KEY) ? 0 : ROW_NO_KEY;
    size_t count = 0;
    slice left = *rest, line;
    oriel_status status = ORIEL_OK;
    while (status == ORIEL_OK && count < ROWS_AT_ONCE && take_line(in, &left, &line))
        count += (status = encode_line(in, line, &row, &records[count], err)) == ORIEL_OK;
    if (status == ORIEL_UNAVAILABLE) return status;
    oriel_error of_row = *err;
    if (count > 0) TRY(topic_append(s, in->target, records, count, err));
    in->appended += (int64_t)count;
    *rest = left;
    *err = of_row;
    return status;
}

static bool has_line(const insertion *in, slice rest) {
    slice line;
    return take_line(in, &rest, &line);
}

static oriel_status take_lines(insertion *in, slice *rest, oriel_error *err) {
    slice line;
    if (!in->target && take_line(in, rest, &line)) TRY(take_arguments(in, line, err));
    if (!in->target && in->has_body_ended)
        return fail(err, ORIEL_MISUSE, "the first line must be like {\"target\":\"NAME\"}");
    while (has_line(in, *rest)) {
        bool is_full = in->appended - in->acknowledged > MOST_UNACKNOWLEDGED;
        if (is_full || !http_has_room(in->call->x)) return ORIEL_UNAVAILABLE;
        arena_reset(&in->scratch);
        TRY(take_rows(in, rest, err));
    }
    size_t most = in->call->router->max_body_bytes;
    if (rest->size <= most) return buffer_check(&in->lines, err);
    return fail(err, ORIEL_BAD_DATA, "a line can have at most %zu bytes", most);
}

/* Takes what it can, and sees to what follows: another try, acknowledgements or the end. */
static void advance(insertion *in) {
    service *s = in->call->service;
    if (in->has_reply_ended) return;
    slice rest = buffer_slice(&in->lines);
    if (in->status == ORIEL_OK) in->status = take_lines(in, &rest, &in->error);
    if (in->lines.size > rest.size) memmove(in->lines.data, rest.data, rest.size);
    in->lines.size = rest.size;
    bool is_blocked = in->status == ORIEL_UNAVAILABLE;
    if (is_blocked) in->status = ORIEL_OK;
    if (!is_blocked) service_remove_chore(s, &in->chore);
    if (is_blocked && !in->chore.link) service_add_chore(s, &in->chore);
    http_hold_body(in->call->x, is_blocked || in->status != ORIEL_OK);
    if (in->awaited > in->acknowledged) return;
    in->awaited = in->appended;
    if (in->awaited > in->acknowledged)
        service_await(s, &in->waiter);
    else if (in->status != ORIEL_OK || (in->has_body_ended && !is_blocked))
        end_reply(in);
}

static void on_settled(waiter *w, oriel_status status, const oriel_error *err) {
    insertion *in = CONTAINER_OF(w, insertion, waiter);
    arena_reset(&in->scratch);
    if (status == ORIEL_OK) {
        while (in->acknowledged < in->awaited) acknowledge(in, ORIEL_OK);
        advance(in);
        return;
    }
    in->status = status;
    in->error = *err;
    service_remove_chore(in->call->service, &in->chore);
    end_reply(in);
}

static void try_again(chore *self, int64_t *sleep_ms) {
    advance((insertion *)self);
    if (self->link) *sleep_ms = MIN(*sleep_ms, RETRY_MS);
}

static void on_piece(call *c, slice piece) {
    insertion *in = c->state;
    in->has_body_ended = !piece.data;
    if (piece.data) buffer_append(&in->lines, piece);
    bool may_have_line = !piece.data || memchr(piece.data, '\n', piece.size);
    if (may_have_line || in->lines.size > c->router->max_body_bytes) advance(in);
}

static void release(call *c) {
    insertion *in = c->state;
    service_remove_chore(c->service, &in->chore);
    service_withdraw(c->service, &in->waiter);
    record_encoder_free(in->encoder);
    edition_release(in->definitions);
    buffer_release(&in->lines);
    arena_release(&in->scratch);
}

oriel_status serve_inserts(call *c, oriel_error *err) {
    if (!http_request_of(c->x)->is_http2) {
        call_refuse(c, CODE_NEEDS_HTTP2,
                    "this endpoint needs HTTP/2; with curl, add --http2-prior-knowledge");
        return ORIEL_OK;
    }
    insertion *in;
    TRY(ALLOCATE(&c->arena, in, 1, err));
    *in = (insertion){.chore.step = try_again,
                      .waiter = {.until = UNTIL_DURABLE, .on_settled = on_settled},
                      .call = c};
    c->state = in;
    c->on_piece = on_piece;
    c->on_close = release;
    return ORIEL_OK;
}
