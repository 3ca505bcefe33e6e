/* print.c - PRINT: a topic's records as lines of text. Their formats are those of the topic's
 * stream or table, and are guessed from the bytes if it has none. */
#include <inttypes.h>

#include "base/bytes.h"
#include "base/calendar.h"
#include "base/json_out.h"
#include "base/text.h"
#include "base/utf8.h"
#include "format/record_json.h"
#include "server/rest/query.h"
#include "server/service/topic_walk.h"

enum { HTTP_OK = 200 };

typedef struct printing {
    query_run *run;
    const source_def *source; /* Or NULL. */
    topic_walk walk;
    int64_t seen, printed;
    const char *key_format, *value_format; /* As last announced. */
    arena scratch;
} printing;

/* A key or a value. */
typedef struct shown {
    const char *format; /* NULL if there is nothing to tell it by. */
    buffer text;
} shown;

static void append_escaped(buffer *out, slice bytes) {
    bool is_text = utf8_is_valid(bytes);
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte < ' ' || byte == 0x7F || (byte > 0x7F && !is_text))
            buffer_printf(out, "\\x%02X", byte);
        else
            buffer_append_char(out, bytes.data[i]);
    }
}

static void guess(arena *a, slice bytes, shown *out) {
    const json *document;
    oriel_error unused;
    bool is_text = utf8_is_valid(bytes) && !memchr(bytes.data, '\0', bytes.size);
    if (!is_text && bytes.size == sizeof(int32_t)) {
        out->format = "KAFKA_INT";
        buffer_printf(&out->text, "%" PRId32, (int32_t)load_be32(bytes.data));
    } else if (!is_text && bytes.size == sizeof(int64_t)) {
        out->format = "KAFKA_BIGINT or KAFKA_DOUBLE";
        buffer_printf(&out->text, "%" PRId64, (int64_t)load_be64(bytes.data));
    } else {
        bool is_json = is_text && json_parse(a, bytes, &document, &unused) == ORIEL_OK;
        out->format = is_json ? "JSON or KAFKA_STRING" : is_text ? "KAFKA_STRING" : "unknown";
        append_escaped(&out->text, bytes);
    }
}

static const char *declared_format(const record_format *format, column_role role) {
    static const char *const kafka_names[TYPE_ERROR] = {
        [TYPE_INT] = "KAFKA_INT", [TYPE_BIGINT] = "KAFKA_BIGINT", [TYPE_DOUBLE] = "KAFKA_DOUBLE"};
    const char *name = format_name(role == COLUMN_KEY ? format->key.format : format->value.format);
    const schema *s = &format->schema;
    for (size_t i = 0; strcmp(name, "KAFKA") == 0 && i < s->column_count; i++) {
        const char *exact = kafka_names[s->columns[i].type->kind];
        if (s->columns[i].role == role) return exact ? exact : "KAFKA_STRING";
    }
    return name;
}

/* Whether the record's JSON form only has these bytes as {"base64":...}. */
static bool is_undecoded(const json *member, slice bytes) {
    return member->count == 1 && json_member(member, slice_of("base64")) &&
           !slice_equal(member->source, text_trim(bytes));
}

/* `object` is the record's JSON form, or NULL if it has none. */
static shown show(printing *p, slice bytes, const json *object, column_role role) {
    shown result = {.text = buffer_in(&p->scratch)};
    const json *member = json_member(object, slice_of(role == COLUMN_KEY ? "key" : "value"));
    const json *window = role == COLUMN_KEY ? json_member(object, slice_of("window")) : NULL;
    if (!bytes.data) {
        buffer_append_text(&result.text, "<null>");
    } else if (!member || (member->kind == JSON_NULL && !window) || is_undecoded(member, bytes)) {
        guess(&p->scratch, bytes, &result);
    } else {
        result.format = declared_format(&p->source->format, role);
        if (window) buffer_append_char(&result.text, '[');
        append_escaped(&result.text, member->kind == JSON_STRING ? member->text : member->source);
        if (window)
            buffer_printf(&result.text, "@%.*s/%.*s]", SLICE_ARGS(window->first->text),
                          SLICE_ARGS(window->first->next->text));
    }
    return result;
}

static const json *json_form(printing *p, const record *r) {
    if (!p->source) return NULL;
    buffer text = buffer_in(&p->scratch);
    const json *object;
    oriel_error unused;
    record_append_json(&text, p->source->topic, r, &p->source->format);
    return json_parse(&p->scratch, buffer_slice(&text), &object, &unused) == ORIEL_OK ? object
                                                                                      : NULL;
}

static oriel_status send_line(printing *p, buffer *line, oriel_error *err) {
    buffer quoted = buffer_in(&p->scratch);
    bool is_quoted = p->run->out.kind == FRAMING_WEBSOCKET;
    if (is_quoted)
        put_slice(&quoted, NULL, buffer_slice(line));
    else
        buffer_append_char(line, '\n');
    TRY(arena_check(&p->scratch, err));
    http_send(p->run->call->x, buffer_slice(is_quoted ? &quoted : line));
    return ORIEL_OK;
}

static oriel_status announce(printing *p, const char *label, const char *format,
                             const char **announced, oriel_error *err) {
    if (*announced && (!format || strcmp(format, *announced) == 0)) return ORIEL_OK;
    *announced = format ? format : "unknown, as there has been none";
    buffer line = buffer_in(&p->scratch);
    buffer_printf(&line, "%s format: %s", label, *announced);
    return send_line(p, &line, err);
}

static void append_time(buffer *out, int64_t time_ms) {
    civil_date date = civil_from_days(floor_div(time_ms, MS_PER_DAY));
    char text[TIME_TEXT_BYTES];
    slice time = slice_between(text, write_iso_time(text, floor_mod(time_ms, MS_PER_DAY)));
    buffer_printf(out, "%04" PRId64 "/%02d/%02d %.*s Z", date.year, date.month, date.day,
                  SLICE_ARGS(time));
}

static bool has_reached_limit(const printing *p) {
    return p->printed == p->run->statement->print.limit;
}

static oriel_status print_record(void *context, const record *r, int partition, oriel_error *err) {
    printing *p = context;
    if (has_reached_limit(p) || p->seen++ % p->run->statement->print.interval != 0) return ORIEL_OK;
    p->printed++;
    arena_reset(&p->scratch);
    const json *object = json_form(p, r);
    shown key = show(p, r->key, object, COLUMN_KEY),
          payload = show(p, r->value, object, COLUMN_VALUE);
    TRY(announce(p, "Key", key.format, &p->key_format, err));
    TRY(announce(p, "Value", payload.format, &p->value_format, err));
    buffer line = buffer_in(&p->scratch);
    buffer_append_text(&line, "rowtime: ");
    append_time(&line, r->time_ms);
    buffer_printf(&line, ", key: %s, value: %s, partition: %d", buffer_text(&key.text),
                  buffer_text(&payload.text), partition);
    return send_line(p, &line, err);
}

static oriel_status step(query_run *r, int64_t *sleep_ms, oriel_error *err) {
    printing *p = r->state;
    TRY(topic_walk_step(&p->walk, print_record, p, sleep_ms, err));
    if (has_reached_limit(p)) framing_end(&r->out, NULL);
    return ORIEL_OK;
}

static void release(query_run *r) {
    printing *p = r->state;
    topic_walk_close(&p->walk);
    arena_release(&p->scratch);
}

static oriel_status check_topic(const query_run *r, oriel_error *err) {
    const ast_name *name = &r->statement->name;
    const catalog *c = draft_catalog(&r->draft);
    platform *place = r->call->service->platform;
    topic_facts facts;
    TRY(place->class->find_topic(place, name->text, &facts, err));
    if (facts.partitions > 0) return ORIEL_OK;
    suggestion meant = {.wanted = name->text};
    for (size_t i = 0; i < c->source_count; i++) suggestion_offer(&meant, c->sources[i]->topic);
    error_set(err, name->pos, "there is no topic %s", name->text);
    suggestion_append(&meant, err);
    return ORIEL_INVALID_SQL;
}

/* Its lines are delimited whatever was asked for, but the header of a result is not among them. */
static oriel_status begin_lines(query_run *r, oriel_error *err) {
    if (r->is_query_stream && r->out.kind != FRAMING_DELIMITED) {
        r->code = CODE_NOT_ACCEPTABLE;
        return fail(err, ORIEL_MISUSE, "PRINT gives lines, so Accept must allow %s",
                    MEDIA_DELIMITED);
    }
    r->out.has_begun = true;
    if (r->out.kind == FRAMING_WEBSOCKET) {
        http_begin_websocket(r->call->x);
        return ORIEL_OK;
    }
    r->out.kind = FRAMING_DELIMITED;
    http_begin(r->call->x, HTTP_OK,
               r->is_query_stream ? MEDIA_DELIMITED : "text/plain; charset=utf-8");
    return ORIEL_OK;
}

oriel_status print_start(query_run *r, oriel_error *err) {
    static const query_class class = {step, release};
    const statement *s = r->statement;
    printing *p;
    TRY(check_topic(r, err));
    TRY(query_admit(r, QUOTA_PUSH, err));
    TRY(ALLOCATE(&r->call->arena, p, 1, err));
    *p = (printing){.run = r,
                    .source = catalog_source_of_topic(draft_catalog(&r->draft), s->name.text)};
    r->class = &class;
    r->state = p;
    TRY(topic_walk_open(&p->walk, r->call->service, s->name.text,
                        s->print.is_from_beginning ? READ_ALL : READ_NEW, &r->call->arena, err));
    return begin_lines(r, err);
}
