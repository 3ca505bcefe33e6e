/* processing_log.c - The entries have ksqlDB's layout. What Oriel does not know is left out. */
#include "server/service/processing_log.h"

#include <inttypes.h>

#include "base/json_out.h"
#include "io/clock.h"
#include "server/service/topics.h"

enum { MOST_ENTRIES_IN_A_TURN = 10000 };

typedef enum entry_type { ENTRY_UNREADABLE = 0, ENTRY_ROW_ERROR = 1, ENTRY_FAILURE = 4 } entry_type;

static const char *const entry_fields[] = {[ENTRY_UNREADABLE] = "deserializationError",
                                           [ENTRY_ROW_ERROR] = "recordProcessingError",
                                           [ENTRY_FAILURE] = "kafkaStreamsThreadError"};

#define DEFINITION                                                                              \
    "CREATE STREAM KSQL_PROCESSING_LOG (logger STRING, level STRING, time BIGINT, "             \
    "message STRUCT<type INT, deserializationError STRUCT<target STRING, errorMessage STRING, " \
    "recordB64 STRING, cause ARRAY<STRING>, `topic` STRING>, "                                  \
    "recordProcessingError STRUCT<errorMessage STRING, record STRING, cause ARRAY<STRING>>, "   \
    "productionError STRUCT<errorMessage STRING>, serializationError STRUCT<target STRING, "    \
    "errorMessage STRING, record STRING, cause ARRAY<STRING>, `topic` STRING>, "                \
    "kafkaStreamsThreadError STRUCT<errorMessage STRING, threadName STRING, "                   \
    "cause ARRAY<STRING>>>) WITH (KAFKA_TOPIC='%sksql_processing_log', KEY_FORMAT='KAFKA', "    \
    "VALUE_FORMAT='JSON');"

oriel_status processing_log_open(service *s, oriel_error *err) {
    engine *e = s->built_in->engine;
    const char *sql =
        arena_printf(&e->arena, DEFINITION, settings_text(s->options.settings, SETTING_SERVICE_ID));
    if (!sql) return fail_nomem(err);
    sql_script script = sql_script_of(slice_of(sql));
    const statement *create;
    outcome unused;
    TRY(engine_parse(e, &script, &create, err));
    TRY(engine_execute(e, create, &unused, err));
    const source_def *stream = catalog_find_source(&e->catalog, create->name.text);
    if (topic_provide(s, stream, 1, err) == ORIEL_OK)
        s->log.stream = stream;
    else
        service_warn(s, "there will be no processing log: %s", err->message);
    return ORIEL_OK;
}

static void queue_entry(service *s, const char *query_id, entry_type type, const char *message,
                        const char *topic_name) {
    log_queue *log = &s->log;
    if (!log->stream) return;
    service_wake(s);
    if (log->count == MOST_ENTRIES_IN_A_TURN) {
        log->left_out++;
        return;
    }
    int64_t now_ms = wall_clock_ms();
    buffer text = buffer_in(&log->arena);
    open_object(&text, NULL);
    put_text(&text, "logger", arena_printf(&log->arena, "processing.%s", query_id));
    put_text(&text, "level", "ERROR");
    put_number(&text, "time", now_ms);
    open_object(&text, "message");
    put_number(&text, "type", type);
    open_object(&text, entry_fields[type]);
    put_text(&text, "errorMessage", message);
    if (topic_name) put_text(&text, "topic", topic_name);
    buffer_append_text(&text, "}}}");
    record entry = {.value = buffer_slice(&text), .time_ms = now_ms};
    oriel_error err;
    log->left_out +=
        text.exhausted || APPEND(&log->arena, log->records, log->count, entry, &err) != ORIEL_OK;
}

/* A warning with a place in the SQL was given when the statement was. An entry about a reader of
 * the log might cause the next. */
void processing_log_notice(service *s, const char *query_id, const plan *p, const notice *n) {
    if (n->kind == NOTICE_WARNING) {
        if (n->pos.line == 0) service_warn(s, "%s: %s", query_id, n->message);
        return;
    }
    if (s->log.stream && plan_reads_topic(p, s->log.stream->topic)) return;
    if (n->kind != NOTICE_UNREADABLE) {
        queue_entry(s, query_id, ENTRY_ROW_ERROR, n->message, NULL);
        return;
    }
    const char *only_topic = p->source_count == 1 ? p->sources[0]->source.def->topic : NULL;
    queue_entry(s, query_id, ENTRY_UNREADABLE, n->message, only_topic);
}

void processing_log_failure(service *s, const char *query_id, const char *message) {
    queue_entry(s, query_id, ENTRY_FAILURE, message, NULL);
}

void processing_log_flush(service *s) {
    log_queue *log = &s->log;
    if (log->count == 0) return;
    oriel_error err;
    if (topic_append(s, log->stream, log->records, log->count, &err) != ORIEL_OK)
        service_warn(s, "%zu entries are missing from the processing log: %s", log->count,
                     err.message);
    if (log->left_out > 0)
        service_warn(s, "%" PRIu64 " entries came too fast for the processing log", log->left_out);
    arena_reset(&log->arena);
    *log = (log_queue){.stream = log->stream, .arena = log->arena};
}
