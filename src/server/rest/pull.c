/* pull.c - A pull query on a table. It goes through the partitions that may have its keys: the rows
 * of one that is here come from the table's view, and another's owner is asked for its result. */
#include <inttypes.h>

#include "base/json_out.h"
#include "base/number.h"
#include "io/clock.h"
#include "server/rest/forward.h"
#include "server/rest/json_values.h"
#include "server/rest/query.h"
#include "server/service/duty.h"
#include "server/service/processing_log.h"

/* In requestProperties: this server is to answer for that partition alone, or not at all. */
#define ONLY_PARTITION "oriel.partition"

enum {
    OWNER_PATIENCE_MS = 30000, /* Long enough for a dead server's partitions to move. */
    RETRY_MS = 50,
    KEYS_AT_ONCE = 256,
    TASK_BATCH_ROWS = 64,
};

typedef struct pull {
    query_run *run;
    pull_plan plan;
    task *task;
    task_counts counts;
    arena scratch;

    int partition, partition_end;
    int *key_partitions;
    bool is_asked;       /* By another server. */
    int64_t deadline_ms; /* For the present partition to have an owner; 0 while it has. */

    size_t next_key;
    uint64_t cursor;
    uint64_t view_seed; /* Tells the view that has given some rows from one that has restarted. */

    forward *forward;
    int64_t next_ask_ms;
    oriel_status forward_status;
    oriel_error forward_error;
} pull;

/* The view's rows lack only ROWTIME. */
static oriel_status take_found(void *context, const batch *found, oriel_error *err) {
    pull *p = context;
    const schema *s = &p->plan.source->format.schema;
    batch rows = *found;
    value *times;
    arena_reset(&p->scratch);
    TRY(ALLOCATE(&p->scratch, rows.columns, schema_width(s), err));
    TRY(ALLOCATE(&p->scratch, times, rows.size, err));
    memcpy(rows.columns, found->columns, schema_width(s) * sizeof(value *));
    FOR_EACH_ROW (&rows, row) times[row] = value_bigint(rows.times_ms[row]);
    rows.columns[schema_pseudo(s, PSEUDO_ROWTIME)] = times;
    return task_step(p->task, (const batch *[]){&rows}, wall_clock_ms(), err);
}

static void next_partition(pull *p) {
    p->partition++;
    p->next_key = p->cursor = p->view_seed = 0;
    p->deadline_ms = 0;
}

static bool needs_key(const pull *p, size_t index) {
    return !p->key_partitions || p->key_partitions[index] == p->partition;
}

static bool needs_partition(const pull *p) {
    bool is_needed = p->plan.scope.is_scan;
    for (size_t i = 0; i < p->plan.scope.key_count; i++) is_needed |= needs_key(p, i);
    return is_needed;
}

static oriel_status search(pull *p, query *view, bool *is_done, oriel_error *err) {
    const pull_scope *scope = &p->plan.scope;
    row_search wanted = {.from_ms = scope->from_ms, .to_ms = scope->to_ms};
    if (scope->is_scan) {
        wanted.cursor = &p->cursor;
        TRY(query_look_up(view, &wanted, err));
        *is_done = p->cursor == 0;
        return ORIEL_OK;
    }
    for (size_t end = MIN(p->next_key + KEYS_AT_ONCE, scope->key_count); p->next_key < end;
         p->next_key++) {
        wanted.key = scope->keys[p->next_key];
        if (needs_key(p, p->next_key)) TRY(query_look_up(view, &wanted, err));
    }
    *is_done = p->next_key == scope->key_count;
    return ORIEL_OK;
}

static oriel_status read_here(pull *p, runner *view, oriel_error *err) {
    bool is_done = false;
    p->view_seed = view->engine->options.seed;
    view->rows = (row_sink){take_found, p};
    oriel_status status = search(p, view->query, &is_done, err);
    view->rows = (row_sink){0};
    if (is_done) next_partition(p);
    return status;
}

static oriel_status take_line(pull *p, slice line, oriel_error *err) {
    const schema *s = &p->plan.plan->schema;
    const json *item;
    arena_reset(&p->scratch);
    TRY(json_parse(&p->scratch, line, &item, err));
    const json *message = json_member(item, slice_of("message"));
    if (message) return fail(err, ORIEL_FAILED, "%.*s", SLICE_ARGS(message->text));
    if (item->kind != JSON_ARRAY) return ORIEL_OK;
    if (item->count != s->column_count)
        return fail(err, ORIEL_FAILED, "another server has other columns");
    batch row;
    TRY(batch_init(&row, &p->scratch, 1, s->column_count, NULL, err));
    row.rows[row.row_count++] = 0;
    item = item->first;
    for (size_t i = 0; i < s->column_count; i++, item = item->next)
        TRY(value_from_json(&p->scratch, item, s->columns[i].type, row.columns[i], err));
    return framing_write(&p->run->out, &row, err);
}

static void on_line(void *context, slice line) {
    pull *p = context;
    p->forward_status = take_line(p, line, &p->forward_error);
    if (p->forward_status == ORIEL_OK && p->run->out.rows_left > 0) {
        if (!http_has_room(p->run->call->x)) forward_hold(p->forward, true);
        return;
    }
    forward_cancel(p->forward);
    p->forward = NULL;
    service_wake(p->run->call->service);
}

static void on_forward_end(void *context, oriel_status status, const oriel_error *err) {
    pull *p = context;
    p->forward = NULL;
    service_wake(p->run->call->service);
    if (status == ORIEL_OK) {
        next_partition(p);
    } else if (status == ORIEL_UNAVAILABLE) {
        p->next_ask_ms = monotonic_ms() + RETRY_MS;
    } else {
        p->forward_status = status;
        p->forward_error = *err;
    }
}

static void put_object(buffer *out, const char *name, const json *object) {
    if (!object) return;
    put_name(out, name);
    json_append(out, object);
}

static oriel_status ask_owner(pull *p, const char *url, oriel_error *err) {
    const query_run *r = p->run;
    service *s = r->call->service;
    arena_reset(&p->scratch);
    buffer body = buffer_in(&p->scratch);
    open_object(&body, NULL);
    put_slice(&body, "ksql", r->request.sql);
    put_object(&body, "streamsProperties", r->request.properties);
    put_object(&body, "sessionVariables", r->request.variables);
    put_number(&body, "commandSequenceNumber", s->last_command);
    open_object(&body, "requestProperties");
    put_number(&body, ONLY_PARTITION, p->partition);
    buffer_append_text(&body, "}}");
    TRY(buffer_check(&body, err));
    forward_request request = {.pool = &s->forwards,
                               .url = url,
                               .authorization = http_header(r->call->x, "authorization"),
                               .ca_path = settings_text(s->options.settings, SETTING_TLS_CA),
                               .body = buffer_slice(&body),
                               .on_line = on_line,
                               .on_end = on_forward_end,
                               .context = p};
    return forward_start(s->options.loop, &request, &p->forward, err);
}

static oriel_status seek_owner(pull *p, const char *url, int64_t *sleep_ms, oriel_error *err) {
    int64_t now_ms = monotonic_ms();
    if (p->deadline_ms == 0) p->deadline_ms = now_ms + OWNER_PATIENCE_MS;
    if (p->is_asked || now_ms > p->deadline_ms)
        return fail(err, ORIEL_UNAVAILABLE,
                    "partition %d of table %s is being restored or moved; try again", p->partition,
                    p->plan.source->name);
    if (url && now_ms >= p->next_ask_ms) return ask_owner(p, url, err);
    *sleep_ms = MIN(*sleep_ms, RETRY_MS);
    return ORIEL_OK;
}

static oriel_status find_view(const pull *p, work **out, oriel_error *err) {
    const char *name = p->plan.source->name;
    const duty *view = duty_of_table(p->run->call->service, name);
    if (!view || view->table != p->plan.source)
        return fail(err, ORIEL_UNAVAILABLE, "table %s has been dropped or replaced meanwhile",
                    name);
    *out = view->work;
    if (*out) return ORIEL_OK;
    const char *cause = view->failure_count ? view->failures[view->failure_count - 1].message
                                            : "it has not started";
    return fail(err, ORIEL_UNAVAILABLE, "table %s cannot be read just now: %.400s", name, cause);
}

static oriel_status step(query_run *r, int64_t *sleep_ms, oriel_error *err) {
    pull *p = r->state;
    platform *place = r->call->service->platform;
    if (p->forward_status != ORIEL_OK)
        return fail(err, ORIEL_FAILED, "%s", p->forward_error.message);
    if (p->forward) {
        forward_hold(p->forward, false);
        return ORIEL_OK;
    }
    while (p->partition < p->partition_end && r->out.rows_left > 0) {
        if (!needs_partition(p)) {
            next_partition(p);
            continue;
        }
        work *view;
        TRY(find_view(p, &view, err));
        shard found = place->class->find_shard(place, view, p->partition);
        if (p->view_seed && !(found.runner && found.runner->engine->options.seed == p->view_seed))
            return fail(err, ORIEL_FAILED, "the table's rows have moved meanwhile; try again");
        if (!found.runner) return seek_owner(p, found.owner_url, sleep_ms, err);
        TRY(read_here(p, found.runner, err));
        if (!p->view_seed) continue;
        *sleep_ms = 0;
        return ORIEL_OK;
    }
    framing_end(&r->out, NULL);
    return ORIEL_OK;
}

static void release(query_run *r) {
    pull *p = r->state;
    forward_cancel(p->forward);
    task_free(p->task);
    arena_release(&p->scratch);
}

/* As the table's writer does it, which leaves out the window. */
static oriel_status place_keys(pull *p, record_encoder *encoder, int count, oriel_error *err) {
    const schema *s = &p->plan.source->format.schema;
    arena *a = &p->run->call->arena;
    batch row;
    TRY(ALLOCATE(a, p->key_partitions, p->plan.scope.key_count, err));
    TRY(batch_init(&row, a, 1, schema_width(s), NULL, err));
    row.flags[0] = ROW_DELETED;
    row.times_ms[0] = 0;
    for (size_t n = 0; n < p->plan.scope.key_count; n++) {
        const value *part = p->plan.scope.keys[n];
        for (size_t i = 0; i < s->column_count; i++)
            row.columns[i][0] = s->columns[i].role == COLUMN_KEY ? *part++ : VALUE_NULL;
        record encoded;
        TRY(record_encode(encoder, &row, 0, a, &encoded, err));
        p->key_partitions[n] = kafka_partition_of(encoded.key, count);
    }
    return ORIEL_OK;
}

static oriel_status choose_partitions(pull *p, oriel_error *err) {
    platform *place = p->run->call->service->platform;
    work *view;
    TRY(find_view(p, &view, err));
    int count = p->partition_end = (int)place->class->count_shards(place, view);
    const json *only = json_member(p->run->request.extras, slice_of(ONLY_PARTITION));
    int64_t number;
    p->is_asked = only && parse_int64(only->text, &number) && number >= 0 && number < count;
    if (p->is_asked) p->partition_end = (p->partition = (int)number) + 1;
    if (count == 1 || p->plan.scope.is_scan) return ORIEL_OK;
    record_format unwindowed = p->plan.source->format;
    unwindowed.schema.window = WINDOW_NONE;
    record_encoder *encoder;
    TRY(record_encoder_new(&unwindowed, &encoder, err));
    oriel_status status = place_keys(p, encoder, count, err);
    record_encoder_free(encoder);
    return status;
}

static oriel_status log_row_error(void *context, UNUSED const expr *where, const char *cause,
                                  UNUSED oriel_error *err) {
    const query_run *r = ((const pull *)context)->run;
    notice n = {.kind = NOTICE_ROW_ERROR, .message = cause};
    processing_log_notice(r->call->service, r->out.query_id, r->out.plan, &n);
    return ORIEL_OK;
}

oriel_status pull_start(query_run *r, const pull_plan *planned, oriel_error *err) {
    static const query_class class = {step, release};
    arena *a = &r->call->arena;
    pull *p;
    TRY(framing_take_plan(&r->out, planned->plan, err));
    r->out.pulled_table = &planned->source->format.schema;
    r->out.query_id = arena_printf(a, "query_%" PRId64, wall_clock_ms());
    TRY(ALLOCATE(a, p, 1, err));
    *p = (pull){.run = r, .plan = *planned};
    r->class = &class;
    r->state = p;
    TRY(choose_partitions(p, err));
    task_options options = {.batch_rows = TASK_BATCH_ROWS,
                            .seed = r->draft.engine->options.seed,
                            .sink = {framing_write, &r->out},
                            .counts = &p->counts,
                            .on_row_error = log_row_error};
    return task_new(planned->plan, &options, &p->task, err);
}
