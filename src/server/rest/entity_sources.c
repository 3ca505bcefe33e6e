/* entity_sources.c - The entities that tell of streams, tables and topics. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json_out.h"
#include "server/rest/entities.h"
#include "server/service/topics.h"

static void put_identity(buffer *out, const source_def *source) {
    put_text(out, "type", source->format.schema.is_table ? "TABLE" : "STREAM");
    put_text(out, "name", source->name);
    put_text(out, "topic", source->topic);
    put_text(out, "keyFormat", format_name(source->format.key.format));
    put_text(out, "valueFormat", format_name(source->format.value.format));
}

static bool reads(const query_status *q, const source_def *source) {
    for (size_t i = 0; q->sink && i < q->plan->source_count; i++)
        if (strcmp(q->plan->sources[i]->source.def->name, source->name) == 0) return true;
    return false;
}

static bool writes(const query_status *q, const source_def *source) {
    return q->sink && strcmp(q->sink->name, source->late_of ? source->late_of : source->name) == 0;
}

static void put_users(const answer *a, const char *name, const source_def *source,
                      bool (*uses)(const query_status *, const source_def *)) {
    open_array(a->out, name);
    for (size_t i = 0; i < a->query_count; i++)
        if (uses(&a->queries[i], source)) put_running_query(a, &a->queries[i]);
    close_array(a->out);
}

static void put_constraints(const answer *a, const source_def *source) {
    open_array(a->out, "sourceConstraints");
    for (size_t i = 0; i < a->query_count; i++)
        if (reads(&a->queries[i], source)) put_text(a->out, NULL, a->queries[i].sink->name);
    close_array(a->out);
}

static void put_statistics(const answer *a, const source_def *source) {
    buffer counts = buffer_in(answer_arena(a)), errors = buffer_in(answer_arena(a));
    for (size_t i = 0; a->statement->is_extended && i < a->query_count; i++) {
        const query_status *q = &a->queries[i];
        const query_figures *f = &q->figures;
        if (!reads(q, source) && !writes(q, source)) continue;
        buffer_printf(&counts, "%s: %" PRIu64 " records in, %" PRIu64 " out", q->id,
                      f->records.records_read, f->rows_out);
        if (f->lag >= 0) buffer_printf(&counts, ", lag %" PRId64, f->lag);
        buffer_append_char(&counts, '\n');
        buffer_printf(
            &errors, "%s: %" PRIu64 " unreadable, %" PRIu64 " late, %" PRIu64 " row errors\n",
            q->id, f->records.records_unreadable, f->tasks.late_records, f->tasks.row_errors);
    }
    put_slice(a->out, "statistics", buffer_slice(&counts));
    put_slice(a->out, "errorStats", buffer_slice(&errors));
}

static oriel_status put_description(const answer *a, const char *name, const source_def *source) {
    buffer *out = a->out;
    const schema *s = &source->format.schema;
    platform *p = a->draft->service->platform;
    topic_facts facts;
    TRY(p->class->find_topic(p, source->topic, &facts, a->err));
    open_object(out, name);
    put_identity(out, source);
    put_window_type(out, s);
    put_fields(out, "fields", s);
    put_users(a, "readQueries", source, reads);
    put_users(a, "writeQueries", source, writes);
    put_text(out, "timestamp", source->time.index < 0 ? "" : source->time.name);
    put_sql(out, "statement", slice_of(source->sql));
    put_flag(out, "extended", a->statement->is_extended);
    put_number(out, "partitions", facts.partitions);
    put_number(out, "replication", facts.replicas);
    put_statistics(a, source);
    put_constraints(a, source);
    put_json(out, "queryOffsetSummaries", "[]");
    put_json(out, "clusterStatistics", "[]");
    put_json(out, "clusterErrorStats", "[]");
    close_object(out);
    return ORIEL_OK;
}

oriel_status answer_source(const answer *a) {
    open_entity(a->out, "sourceDescription", a->statement, NULL);
    TRY(put_description(a, "sourceDescription",
                        catalog_find_source(draft_catalog(a->draft), a->statement->name.text)));
    close_object(a->out);
    return ORIEL_OK;
}

static oriel_status put_summary(buffer *out, const source_def *source) {
    open_object(out, NULL);
    put_identity(out, source);
    put_flag(out, "isWindowed", source->format.schema.window != WINDOW_NONE);
    close_object(out);
    return ORIEL_OK;
}

oriel_status answer_sources(const answer *a, bool of_tables) {
    const catalog *c = draft_catalog(a->draft);
    const char *kind = of_tables ? "tables" : "streams";
    bool is_extended = a->statement->is_extended;
    open_entity(a->out, is_extended ? "source_descriptions" : kind, a->statement, NULL);
    open_array(a->out, is_extended ? "sourceDescriptions" : kind);
    for (size_t i = 0; i < c->source_count; i++) {
        const source_def *source = c->sources[i];
        if (source->format.schema.is_table == of_tables)
            TRY(is_extended ? put_description(a, NULL, source) : put_summary(a->out, source));
    }
    close_array(a->out);
    close_object(a->out);
    return ORIEL_OK;
}

/* The consumers that are counted are this service's queries. */
static void put_topic(const answer *a, const topic_facts *facts) {
    open_object(a->out, NULL);
    put_text(a->out, "name", facts->name);
    open_array(a->out, "replicaInfo");
    for (int i = 0; i < facts->partitions; i++) put_number(a->out, NULL, facts->replicas);
    close_array(a->out);
    if (a->statement->is_extended) {
        int64_t count = 0;
        for (size_t i = 0; i < a->query_count; i++)
            count += plan_reads_topic(a->queries[i].plan, facts->name);
        put_number(a->out, "consumerCount", count);
        put_number(a->out, "consumerGroupCount", count);
    }
    close_object(a->out);
}

static int compare_topics(const void *left, const void *right) {
    return strcmp(((const topic_facts *)left)->name, ((const topic_facts *)right)->name);
}

oriel_status answer_topics(const answer *a) {
    const statement *s = a->statement;
    platform *p = a->draft->service->platform;
    topic_facts *topics;
    size_t count;
    TRY(p->class->list_topics(p, answer_arena(a), &topics, &count, a->err));
    if (count > 0) qsort(topics, count, sizeof *topics, compare_topics);
    open_entity(a->out, s->is_extended ? "kafka_topics_extended" : "kafka_topics", s, NULL);
    open_array(a->out, "topics");
    for (size_t i = 0; i < count; i++)
        if (s->shows_all || !topic_is_internal(topics[i].name)) put_topic(a, &topics[i]);
    close_array(a->out);
    close_object(a->out);
    return ORIEL_OK;
}
