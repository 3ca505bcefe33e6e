/* metrics.c - The format wants each metric's samples together, so this goes metric by metric.
 *
 * Push queries are only counted: each has a new id, and would leave series of its own behind. */
#include "server/rest/metrics.h"

#include <inttypes.h>

#define MEDIA_PROMETHEUS "text/plain; version=0.0.4; charset=utf-8"

/* One whose name ends in _total is a counter, and any other a gauge. */
typedef struct metric {
    const char *name, *help;
} metric;

/* A figure that is a uint64_t of a query_status. */
typedef struct query_metric {
    metric metric;
    size_t offset;
} query_metric;

#define FROM(member) offsetof(query_status, member)

static const query_metric query_metrics[] = {
    {{"oriel_query_records_in_total", "Records read."}, FROM(figures.records.records_read)},
    {{"oriel_query_records_out_total", "Rows written."}, FROM(figures.rows_out)},
    {{"oriel_query_late_records_total", "Records dropped because their windows had closed."},
     FROM(figures.tasks.late_records)},
    {{"oriel_query_unreadable_records_total", "Records skipped because they could not be read."},
     FROM(figures.records.records_unreadable)},
    {{"oriel_query_keyless_records_total", "Records dropped for a NULL grouping or join key."},
     FROM(figures.tasks.keyless_records)},
    {{"oriel_query_too_far_ahead_records_total", "Records skipped for TIMESTAMP_MAX_AHEAD."},
     FROM(figures.records.records_too_far_ahead)},
    {{"oriel_query_row_errors_total", "Expressions that failed on a row and gave NULL."},
     FROM(figures.tasks.row_errors)},
    {{"oriel_query_restarts_total", "Restarts after a failure."}, FROM(restarts)},
    {{"oriel_query_open_windows", "Open windows, of all keys."}, FROM(figures.open_windows)},
    {{"oriel_query_state_bytes", "Size of the state that is in memory."},
     FROM(figures.state_bytes)},
};

/* A reply in the making. */
typedef struct page {
    buffer out;
    const char *name;            /* Of the metric being written. */
    const query_status *queries; /* The persistent ones. */
    size_t query_count;
} page;

static void begin_metric(page *p, metric m) {
    const char *suffix = strrchr(m.name, '_');
    const char *type = strcmp(suffix, "_total") == 0 ? "counter" : "gauge";
    buffer_printf(&p->out, "# HELP %s %s\n# TYPE %s %s\n", m.name, m.help, m.name, type);
    p->name = m.name;
}

static void append_label(buffer *out, const char *name, const char *text) {
    buffer_printf(out, "%s=\"", name);
    for (; *text; text++) {
        if (strchr("\\\"\n", *text)) buffer_append_char(out, '\\');
        buffer_append_char(out, (char)(*text == '\n' ? 'n' : *text));
    }
    buffer_append_char(out, '"');
}

/* Leaves the list of labels open. */
static void begin_sample(page *p, const query_status *q) {
    buffer_printf(&p->out, "%s{", p->name);
    append_label(&p->out, "query", q->id);
    buffer_append_char(&p->out, ',');
    append_label(&p->out, "sink", q->sink->name);
}

static void write_counts(page *p, const query_metric *m) {
    begin_metric(p, m->metric);
    for (size_t i = 0; i < p->query_count; i++) {
        const query_status *q = &p->queries[i];
        begin_sample(p, q);
        buffer_printf(&p->out, "} %" PRIu64 "\n", *(const uint64_t *)((const char *)q + m->offset));
    }
}

static void write_lags(page *p) {
    begin_metric(p, (metric){"oriel_query_lag_records", "Records that wait to be read."});
    for (size_t i = 0; i < p->query_count; i++) {
        const query_status *q = &p->queries[i];
        if (q->figures.lag < 0) continue;
        begin_sample(p, q);
        buffer_printf(&p->out, "} %" PRId64 "\n", q->figures.lag);
    }
}

static void write_stream_times(page *p) {
    begin_metric(p, (metric){"oriel_query_stream_time_seconds", "Stream time, since 1970."});
    for (size_t i = 0; i < p->query_count; i++) {
        const query_status *q = &p->queries[i];
        int64_t ms = q->figures.stream_time_ms;
        if (ms < 0) continue;
        begin_sample(p, q);
        buffer_printf(&p->out, "} %" PRId64 ".%03" PRId64 "\n", ms / 1000, ms % 1000);
    }
}

static void write_states(page *p) {
    begin_metric(p, (metric){"oriel_query_state", "1 for the state that a query is in, else 0."});
    for (size_t i = 0; i < p->query_count; i++) {
        const query_status *q = &p->queries[i];
        for (query_state state = QUERY_RUNNING; state <= QUERY_FAILED; state++) {
            begin_sample(p, q);
            buffer_printf(&p->out, ",state=\"%s\"} %d\n", query_state_name(state),
                          q->state == state);
        }
    }
}

static void write_single(page *p, metric m, size_t figure) {
    begin_metric(p, m);
    buffer_printf(&p->out, "%s %zu\n", m.name, figure);
}

/* What the system will not tell is left out. */
static void write_process(page *p) {
    size_t resident_bytes;
    if (uv_resident_set_memory(&resident_bytes) == 0)
        write_single(p, (metric){"process_resident_memory_bytes", "Memory in use."},
                     resident_bytes);
    uv_rusage_t usage;
    if (uv_getrusage(&usage) != 0) return;
    long microseconds = usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    long seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + microseconds / 1000000;
    begin_metric(p, (metric){"process_cpu_seconds_total", "Processor time, user and system."});
    buffer_printf(&p->out, "%s %ld.%06ld\n", p->name, seconds, microseconds % 1000000);
}

oriel_status serve_metrics(call *c, oriel_error *err) {
    query_status *queries;
    size_t count, persistent_count = 0;
    TRY(service_list_queries(c->service, &c->arena, &queries, &count, err));
    while (persistent_count < count && queries[persistent_count].sink) persistent_count++;

    page p = {.out = buffer_in(&c->arena), .queries = queries, .query_count = persistent_count};
    for (size_t i = 0; i < LENGTH(query_metrics); i++) write_counts(&p, &query_metrics[i]);
    write_lags(&p);
    write_stream_times(&p);
    write_states(&p);
    write_single(&p, (metric){"oriel_push_queries", "Push queries that are open."},
                 count - persistent_count);
    write_process(&p);
    TRY(buffer_check(&p.out, err));
    http_reply(c->x, 200, MEDIA_PROMETHEUS, buffer_slice(&p.out));
    return ORIEL_OK;
}
