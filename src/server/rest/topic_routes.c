/* topic_routes.c - /topics/NAME, whose records are the lines of format/record_json.h. */
#include "base/json_out.h"
#include "base/text.h"
#include "format/record_json.h"
#include "server/rest/routes.h"
#include "server/service/topic_walk.h"

enum { HTTP_OK = 200, LONGEST_TOPIC_NAME = 249, PROCESSING_PATIENCE_MS = 30000 };

/* That of its first stream or table. With none, the key is a STRING and the value JSON. */
static oriel_status find_source(call *c, const source_def **out, oriel_error *err) {
    static const sql_type text = {.kind = TYPE_STRING};
    static const column_def key = {.name = "KEY", .type = &text, .role = COLUMN_KEY};
    *out = catalog_source_of_topic(service_catalog(c->service), c->rest);
    if (*out) return ORIEL_OK;
    source_def *plain;
    TRY(ALLOCATE(&c->arena, plain, 1, err));
    *plain = (source_def){
        .name = c->rest, .topic = c->rest, .format.schema = {.columns = &key, .column_count = 1}};
    *out = plain;
    TRY(format_find("KAFKA", &plain->format.key.format, err));
    return format_find("JSON", &plain->format.value.format, err);
}

static oriel_status check_new_name(slice name, oriel_error *err) {
    bool is_valid = name.size <= LONGEST_TOPIC_NAME && strspn(name.data, ".") < name.size;
    for (size_t i = 0; i < name.size; i++)
        is_valid &=
            is_letter(name.data[i]) || is_digit(name.data[i]) || strchr("._-", name.data[i]);
    if (is_valid) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "a new topic's name must be 1 to %d letters, digits, '.', '_' or '-'",
                LONGEST_TOPIC_NAME);
}

static oriel_status topic_exists(const call *c, bool *exists, oriel_error *err) {
    platform *p = c->service->platform;
    topic_facts facts;
    TRY(p->class->find_topic(p, c->rest, &facts, err));
    *exists = facts.partitions > 0;
    return ORIEL_OK;
}

static oriel_status refuse_missing(call *c) {
    call_refuse(c, CODE_NOT_FOUND, "there is no topic %s; SHOW TOPICS lists them", c->rest);
    return ORIEL_OK;
}

typedef struct appending {
    waiter waiter;
    call *call;
    record *records;
    size_t count;
} appending;

static oriel_status read_line(appending *a, slice line, const record_format *format,
                              oriel_error *err) {
    arena *memory = &a->call->arena;
    const json *object;
    record r;
    TRY(json_parse(memory, line, &object, err));
    TRY(record_from_json(object, format, memory, &r, err));
    return APPEND(memory, a->records, a->count, r, err);
}

static oriel_status read_lines(appending *a, const record_format *format, oriel_error *err) {
    slice rest = a->call->body;
    for (size_t number = 1; rest.size > 0; number++) {
        const char *end = memchr(rest.data, '\n', rest.size);
        slice line = {rest.data, end ? (size_t)(end - rest.data) + 1 : rest.size};
        rest = slice_skip(rest, line.size);
        line = text_trim(line);
        oriel_status status = line.size ? read_line(a, line, format, err) : ORIEL_OK;
        if (status != ORIEL_OK)
            error_prefix(err, "nothing was appended, because of line %zu", number);
        TRY(status);
    }
    return ORIEL_OK;
}

static void on_settled(waiter *w, oriel_status status, const oriel_error *err) {
    appending *a = (appending *)w;
    if (status != ORIEL_OK) {
        call_send_refusal(a->call, &(refusal){.code = code_of(status), .err = err});
        return;
    }
    buffer text = buffer_in(&a->call->arena);
    oriel_error lack;
    open_object(&text, NULL);
    put_number(&text, "records", (int64_t)a->count);
    close_object(&text);
    if (call_reply(a->call, &text, &lack) != ORIEL_OK) http_abort(a->call->x);
}

static void stop_waiting(call *c) {
    service_withdraw(c->service, c->state);
}

oriel_status serve_topic_append(call *c, oriel_error *err) {
    const source_def *source;
    appending *a;
    bool exists;
    TRY(find_source(c, &source, err));
    TRY(topic_check_writable(source, err));
    TRY(topic_exists(c, &exists, err));
    if (!exists && c->service->platform->is_shared) return refuse_missing(c);
    if (!exists) TRY(check_new_name(slice_of(c->rest), err));
    TRY(ALLOCATE(&c->arena, a, 1, err));
    *a = (appending){.waiter = {.until = UNTIL_PROCESSED,
                                .patience_ms = PROCESSING_PATIENCE_MS,
                                .on_settled = on_settled},
                     .call = c};
    TRY(read_lines(a, &source->format, err));
    if (!exists) TRY(topic_provide(c->service, source, 1, err));
    if (a->count > 0) TRY(topic_append(c->service, source, a->records, a->count, err));
    c->state = a;
    c->on_close = stop_waiting;
    service_await(c->service, &a->waiter);
    return ORIEL_OK;
}

typedef struct listing {
    chore chore;
    call *call;
    const source_def *source; /* Among the walk's definitions. */
    topic_walk walk;
    buffer text;
} listing;

static oriel_status list_record(void *context, const record *r, UNUSED int partition,
                                oriel_error *err) {
    listing *l = context;
    record_append_json(&l->text, l->source->topic, r, &l->source->format);
    buffer_append_char(&l->text, '\n');
    return buffer_check(&l->text, err);
}

static void list_some(chore *self, int64_t *sleep_ms) {
    listing *l = (listing *)self;
    call *c = l->call;
    if (!http_has_room(c->x)) return;
    oriel_error err;
    l->text.size = 0;
    if (topic_walk_step(&l->walk, list_record, l, sleep_ms, &err) != ORIEL_OK) {
        service_warn(c->service, "topic %s could not be listed: %s", c->rest, err.message);
        service_remove_chore(c->service, self);
        http_abort(c->x);
        return;
    }
    if (l->text.size > 0) http_send(c->x, buffer_slice(&l->text));
    if (!topic_walk_has_ended(&l->walk)) return;
    service_remove_chore(c->service, self);
    http_finish(c->x);
}

static void on_room(call *c) {
    service_wake(c->service);
}

static void stop_listing(call *c) {
    listing *l = c->state;
    service_remove_chore(c->service, &l->chore);
    topic_walk_close(&l->walk);
    buffer_release(&l->text);
}

oriel_status serve_topic_read(call *c, oriel_error *err) {
    listing *l;
    bool exists;
    TRY(topic_exists(c, &exists, err));
    if (!exists) return refuse_missing(c);
    TRY(ALLOCATE(&c->arena, l, 1, err));
    *l = (listing){.chore.step = list_some, .call = c};
    c->state = l;
    c->on_room = on_room;
    c->on_close = stop_listing;
    TRY(find_source(c, &l->source, err));
    TRY(topic_walk_open(&l->walk, c->service, c->rest, READ_UP_TO_NOW, &c->arena, err));
    http_begin(c->x, HTTP_OK, "application/x-ndjson");
    service_add_chore(c->service, &l->chore);
    return ORIEL_OK;
}
