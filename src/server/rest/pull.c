/* pull.c - A pull query on a table. It goes through the partitions that may have its keys: the rows
 * of one that is here come from the table's view, and another's owner is asked for its result. */
#include <inttypes.h>

#include "base/number.h"
#include "io/clock.h"
#include "server/rest/pull_remote.h"
#include "server/service/duty.h"
#include "server/service/processing_log.h"
#include "server/service/table_search.h"

enum {
    OWNER_PATIENCE_MS = 30000, /* Long enough for a dead server's partitions to move. */
    RETRY_MS = 50,
    WORK_IN_A_TURN = 2048,
    TASK_BATCH_ROWS = 64,
};

typedef struct pull {
    query_run *run;
    pull_plan plan;
    task *task;
    task_counts counts;

    pull_scope *scopes; /* What is wanted of each partition. */
    int partition, partition_end;
    bool is_asked; /* By another server. */

    /* Of the present partition. */
    table_search search;
    size_t turn_work;   /* Look-ups, and the rows that they have found. */
    uint64_t view_seed; /* Tells the view that has given some rows from one that has restarted. */
    remote_pull remote;
    int64_t deadline_ms; /* For it to have an owner; 0 until that is sought. */
    int64_t next_ask_ms;
} pull;

static oriel_status take_found(void *context, const batch *rows, oriel_error *err) {
    pull *p = context;
    p->turn_work += rows->row_count;
    return task_step(p->task, &rows, wall_clock_ms(), err);
}

static void enter_partition(pull *p, int partition) {
    p->partition = partition;
    p->view_seed = 0;
    p->deadline_ms = p->next_ask_ms = 0;
    p->remote.is_answered = false;
    table_search_release(&p->search);
    if (partition == p->partition_end) return;
    p->search = (table_search){.table = &p->plan.source->format.schema,
                               .scope = p->scopes[partition],
                               .sink = {take_found, p}};
}

static bool is_partition_done(const pull *p) {
    return p->remote.is_answered || table_search_is_done(&p->search) || p->run->out.rows_left == 0;
}

static oriel_status read_here(pull *p, runner *view, int64_t *sleep_ms, oriel_error *err) {
    p->view_seed = view->engine->options.seed;
    for (p->turn_work = 0; p->turn_work < WORK_IN_A_TURN; p->turn_work++) {
        if (is_partition_done(p) || !http_has_room(p->run->call->x)) return ORIEL_OK;
        TRY(table_search_step(&p->search, view, err));
    }
    *sleep_ms = 0;
    return ORIEL_OK;
}

static oriel_status seek_owner(pull *p, const char *url, int64_t *sleep_ms, oriel_error *err) {
    int64_t now_ms = monotonic_ms();
    if (p->deadline_ms == 0) p->deadline_ms = now_ms + OWNER_PATIENCE_MS;
    if (p->is_asked || now_ms > p->deadline_ms)
        return fail(err, ORIEL_UNAVAILABLE,
                    "partition %d of table %s is being restored or moved; try again", p->partition,
                    p->plan.source->name);
    *sleep_ms = MIN(*sleep_ms, RETRY_MS);
    if (!url || now_ms < p->next_ask_ms) return ORIEL_OK;
    p->next_ask_ms = now_ms + RETRY_MS;
    return remote_pull_ask(&p->remote, url, p->partition, err);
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

static oriel_status read_partition(pull *p, int64_t *sleep_ms, oriel_error *err) {
    platform *place = p->run->call->service->platform;
    work *view;
    TRY(find_view(p, &view, err));
    shard found = place->class->find_shard(place, view, p->partition);
    if (p->view_seed && !(found.runner && found.runner->engine->options.seed == p->view_seed))
        return fail(err, ORIEL_FAILED, "the table's rows have moved meanwhile; try again");
    return found.runner ? read_here(p, found.runner, sleep_ms, err)
                        : seek_owner(p, found.owner_url, sleep_ms, err);
}

static oriel_status step(query_run *r, int64_t *sleep_ms, oriel_error *err) {
    pull *p = r->state;
    if (p->remote.status != ORIEL_OK) return fail(err, ORIEL_FAILED, "%s", p->remote.error.message);
    if (p->remote.forward) {
        forward_hold(p->remote.forward, false);
        return ORIEL_OK;
    }
    for (; p->partition < p->partition_end; enter_partition(p, p->partition + 1)) {
        if (!is_partition_done(p)) TRY(read_partition(p, sleep_ms, err));
        if (!is_partition_done(p)) return ORIEL_OK;
    }
    framing_end(&r->out, NULL);
    return ORIEL_OK;
}

static void release(query_run *r) {
    pull *p = r->state;
    remote_pull_release(&p->remote);
    table_search_release(&p->search);
    task_free(p->task);
}

/* As the table's writer does it, which leaves out the window. */
static oriel_status place_keys(pull *p, record_encoder *encoder, int count, oriel_error *err) {
    const schema *s = &p->plan.source->format.schema;
    arena *a = &p->run->call->arena;
    batch row;
    TRY(batch_init(&row, a, 1, schema_width(s), NULL, err));
    row.flags[0] = ROW_DELETED;
    row.times_ms[0] = 0;
    for (size_t n = 0; n < p->plan.scope.key_count; n++) {
        const value *part = p->plan.scope.keys[n];
        for (size_t i = 0; i < s->column_count; i++)
            row.columns[i][0] = s->columns[i].role == COLUMN_KEY ? *part++ : VALUE_NULL;
        record encoded;
        TRY(record_encode(encoder, &row, 0, a, &encoded, err));
        pull_scope *own = &p->scopes[kafka_partition_of(encoded.key, count)];
        TRY(APPEND(a, own->keys, own->key_count, p->plan.scope.keys[n], err));
    }
    return ORIEL_OK;
}

static oriel_status divide_scope(pull *p, int count, oriel_error *err) {
    TRY(ALLOCATE(&p->run->call->arena, p->scopes, (size_t)count, err));
    const pull_scope *whole = &p->plan.scope;
    pull_scope keyless = {
        .is_scan = whole->is_scan, .from_ms = whole->from_ms, .to_ms = whole->to_ms};
    for (int i = 0; i < count; i++) p->scopes[i] = count == 1 ? *whole : keyless;
    if (count <= 1 || whole->is_scan) return ORIEL_OK;
    record_format unwindowed = p->plan.source->format;
    unwindowed.schema.window = WINDOW_NONE;
    record_encoder *encoder;
    TRY(record_encoder_new(&unwindowed, &encoder, err));
    oriel_status status = place_keys(p, encoder, count, err);
    record_encoder_free(encoder);
    return status;
}

static oriel_status choose_partitions(pull *p, oriel_error *err) {
    platform *place = p->run->call->service->platform;
    work *view;
    TRY(find_view(p, &view, err));
    int count = (int)place->class->count_shards(place, view);
    TRY(divide_scope(p, count, err));
    const json *only = json_member(p->run->request.extras, slice_of(ONLY_PARTITION));
    int64_t number;
    p->is_asked = only && parse_int64(only->text, &number) && number >= 0 && number < count;
    p->partition_end = p->is_asked ? (int)number + 1 : count;
    enter_partition(p, p->is_asked ? (int)number : 0);
    return ORIEL_OK;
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
    *p = (pull){.run = r, .plan = *planned, .remote.run = r};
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
