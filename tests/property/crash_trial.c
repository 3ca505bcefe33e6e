/* crash_trial.c - Plays the part of the runtime for one task: feeds it, commits its state with the
 * positions of its input and output, and after a crash goes back to those. */
#include "crash_trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "data/decimal.h"
#include "exec/task.h"
#include "format/json_writer.h"
#include "test_disk.h"
#include "transcript.h"

#define PREFIX slice_of("task/")

enum { MOST_SOURCES = 4, ROWS_PER_TIME_LIMIT = 16, LARGEST_RECORD_BYTES = 256 << 10 };
enum { COLUMN_K, COLUMN_V, COLUMN_D, COLUMN_N, COLUMN_S, COLUMN_L, COLUMN_F, COLUMN_COUNT };

/* Keys on both sides of the task's, which it must leave alone. */
static const char *const neighbours[] = {"task", "task.", "task0"};

typedef struct input_row {
    size_t source;
    int64_t time_ms;
    uint8_t flags;
    value values[COLUMN_COUNT];
} input_row;

typedef struct position {
    size_t rows_taken, output_bytes;
    task_counts counts;
} position;

typedef struct rig {
    const crash_trial *trial;
    uint64_t seed;
    arena arena, scratch;
    engine *engine; /* Only for its catalog. */
    plan *plan;
    input_row *rows;
    task *task;
    test_disk disk;
    buffer output;
    position now, committed;
    crash_report report;
} rig;

static void plan_trial(rig *r) {
    oriel_error err;
    buffer sql = buffer_in(&r->arena);
    for (const char *name = "ABCTUW"; *name; name++)
        buffer_printf(
            &sql,
            "CREATE %s %c (K STRING %s KEY, V BIGINT, D DOUBLE, N DECIMAL(30, 2), "
            "S STRING, L ARRAY<BIGINT>, F STRING) WITH (kafka_topic='%c', format='JSON');",
            *name < 'T' ? "STREAM" : "TABLE", *name, *name < 'T' ? "" : "PRIMARY", *name);
    buffer_append_text(&sql, r->trial->sql);
    sql_script script = sql_script_of(buffer_slice(&sql));
    assert_ok(engine_new(&(engine_options){0}, &r->engine, &err));
    for (;;) {
        const statement *s;
        assert_ok(engine_parse(r->engine, &script, &s, &err));
        if (s->kind == STATEMENT_SELECT) {
            assert_ok(plan_query(engine_catalog(r->engine), s->query, false, &r->plan, &err));
            return;
        }
        assert_ok(engine_execute(r->engine, s, &(outcome){0}, &err));
    }
}

static value draw_key(rig *r, int key) {
    if (key == NO_KEY) return VALUE_NULL;
    int variant = (int)random_below(&r->seed, r->trial->key_variety);
    return value_string(slice_of(arena_printf(&r->arena, "%s%.0d", key_text(key), variant)));
}

/* Thirds and sevenths round, so a sum of doubles shows the order in which it was taken. */
static void draw_values(rig *r, int64_t number, value *out) {
    arena *a = &r->arena;
    int width = (int)random_below(&r->seed, r->trial->text_bytes);
    out[COLUMN_V] = value_bigint(number);
    out[COLUMN_D] = value_double((double)number / 3 + (double)random_below(&r->seed, 1000000) / 7);
    out[COLUMN_N] =
        decimal_parse(a, slice_of(arena_printf(a, "%d00000000000000000.25", (int)number)));
    out[COLUMN_S] = value_string(slice_of(arena_printf(a, "%*d", width, (int)number / 20)));
    out[COLUMN_L] = value_nested(TYPE_ARRAY, &out[COLUMN_V], (size_t)number & 1);
    out[COLUMN_F] = draw_key(r, (int)random_below(&r->seed, r->trial->traffic.key_count));
}

static void draw_rows(rig *r) {
    size_t count = r->trial->traffic.count;
    event *events = traffic_generate(&r->trial->traffic, &r->seed);
    r->rows = require_memory(arena_zeroed(&r->arena, count, sizeof *r->rows));
    for (size_t i = 0; i < count; i++) {
        input_row *row = &r->rows[i];
        row->source = (size_t)random_below(&r->seed, (int64_t)r->plan->source_count);
        row->time_ms = events[i].time_ms;
        row->values[COLUMN_K] = draw_key(r, events[i].key);
        if (events[i].key == NO_KEY) row->flags |= ROW_NO_KEY;
        if (random_chance(&r->seed, 8))
            row->flags |= ROW_DELETED;
        else if (events[i].has_value)
            draw_values(r, events[i].value, row->values);
    }
    free(events);
}

static oriel_status write_rows(void *context, const batch *rows, oriel_error *err) {
    rig *r = context;
    const schema *s = &r->plan->schema;
    size_t width = s->column_count + (s->window == WINDOW_NONE ? 0 : 2);
    FOR_EACH_ROW (rows, row) {
        buffer_printf(&r->output, "cause %" PRIu64 ", time %" PRId64 ", flags %d:",
                      r->trial->limits_time ? 0 : rows->causes[row], rows->times_ms[row],
                      rows->flags[row]);
        for (size_t i = 0; i < width; i++) {
            buffer_append_char(&r->output, ' ');
            json_append_value(&r->output, rows->columns[i][row], schema_column(s, i)->type,
                              TIMES_AS_ISO);
        }
        buffer_append_char(&r->output, '\n');
    }
    return buffer_check(&r->output, err);
}

static oriel_status ignore_row_error(UNUSED void *context, UNUSED const expr *where,
                                     UNUSED const char *cause, UNUSED oriel_error *err) {
    return ORIEL_OK;
}

/* No two tasks have the same hash seed. */
static void start_task(rig *r) {
    static const size_t batch_sizes[] = {1, 3, 64};
    oriel_error err;
    task_options options = {
        .sink = {write_rows, r}, .counts = &r->now.counts, .on_row_error = ignore_row_error};
    options.batch_rows = RANDOM_PICK(&r->seed, batch_sizes);
    options.seed = random_next(&r->seed);
    task_free(r->task);
    assert_ok(task_new(r->plan, &options, &r->task, &err));
}

static void add_to_batch(batch *b, const input_row *row, uint64_t cause) {
    size_t place = b->row_count++;
    b->rows[place] = (uint32_t)place;
    b->times_ms[place] = row->time_ms;
    b->flags[place] = row->flags;
    b->causes[place] = cause;
    for (size_t i = 0; i < b->column_count; i++)
        if (b->columns[i]) b->columns[i][place] = i < COLUMN_COUNT ? row->values[i] : VALUE_NULL;
}

/* The limit changes at the same rows in every run, in a step of its own. No record causes that
 * step's rows, so causes are not compared. */
static oriel_status limit_time(rig *r, size_t *row_count, oriel_error *err) {
    static const batch *const no_inputs[MOST_SOURCES];
    size_t taken = r->now.rows_taken, past = taken % ROWS_PER_TIME_LIMIT;
    *row_count = MIN(*row_count, ROWS_PER_TIME_LIMIT - past);
    task_limit_time(r->task, r->rows[taken - past].time_ms);
    return past ? ORIEL_OK : task_step(r->task, no_inputs, 0, err);
}

static oriel_status step(rig *r, size_t most_rows, oriel_error *err) {
    size_t count = MIN(most_rows, r->trial->traffic.count - r->now.rows_taken);
    if (r->trial->limits_time) TRY(limit_time(r, &count, err));
    batch batches[MOST_SOURCES];
    const batch *inputs[MOST_SOURCES] = {0};
    arena_reset(&r->scratch);
    for (size_t i = 0; i < r->plan->source_count; i++) {
        const plan_node *source = r->plan->sources[i];
        TRY(batch_init(&batches[i], &r->scratch, count, source->width, source->needed, err));
    }
    for (; count > 0; count--) {
        const input_row *row = &r->rows[r->now.rows_taken++];
        add_to_batch(&batches[row->source], row, r->now.rows_taken);
        inputs[row->source] = &batches[row->source];
    }
    return task_step(r->task, inputs, 0, err);
}

static oriel_status finish(rig *r, oriel_error *err) {
    task_limit_time(r->task, INT64_MAX);
    return task_finish(r->task, r->trial->traffic.count + 1, err);
}

static slice transcript(rig *r) {
    transcript_append_counts(&r->output, r->now.counts.late_records, r->now.counts.keyless_records);
    return buffer_slice(&r->output);
}

static slice run_unbroken(rig *r) {
    oriel_error err;
    start_task(r);
    while (r->now.rows_taken < r->trial->traffic.count) assert_ok(step(r, SIZE_MAX, &err));
    assert_ok(finish(r, &err));
    slice text = transcript(r);
    return (slice){arena_text(&r->arena, text), text.size};
}

static oriel_status commit(rig *r, oriel_error *err) {
    TRY(task_save(r->task, err));
    test_disk_commit(&r->disk);
    r->now.output_bytes = r->output.size;
    r->committed = r->now;
    store_census census = census_of(r->disk.store, PREFIX);
    r->report.most_stored_bytes = MAX(r->report.most_stored_bytes, census.total_bytes);
    if (census.largest_bytes < LARGEST_RECORD_BYTES) return ORIEL_OK;
    return fail(err, ORIEL_FAILED, "a record has %zu bytes", census.largest_bytes);
}

/* The limit may be another than that under which the state was saved. */
static oriel_status restart(rig *r, oriel_error *err) {
    static const size_t other_limits[] = {0, 1, 3000};
    r->now = r->committed;
    r->output.size = r->committed.output_bytes;
    start_task(r);
    test_disk_crash(&r->disk);
    task_storage storage = {r->disk.store, r->disk.notes, PREFIX, r->trial->memory_limit};
    if (random_chance(&r->seed, 15)) storage.memory_limit = RANDOM_PICK(&r->seed, other_limits);
    return task_restore(r->task, &storage, err);
}

/* A save that is not committed must be as if it had never been. */
static oriel_status meddle(rig *r, oriel_error *err) {
    if (random_chance(&r->seed, 50)) TRY(commit(r, err));
    if (random_chance(&r->seed, 10)) TRY(task_save(r->task, err));
    if (!random_chance(&r->seed, 30)) return ORIEL_OK;
    r->report.crash_count++;
    return restart(r, err);
}

static oriel_status run_to_end(rig *r, oriel_error *err) {
    do {
        while (r->now.rows_taken < r->trial->traffic.count) {
            TRY(step(r, (size_t)random_between(&r->seed, 1, r->trial->step_rows), err));
            TRY(meddle(r, err));
        }
        TRY(finish(r, err));
        TRY(meddle(r, err));
    } while (r->now.rows_taken < r->trial->traffic.count);
    TRY(finish(r, err)); /* It gives nothing, unless a crash has undone the last. */
    return commit(r, err);
}

static oriel_status check_leftovers(rig *r, size_t idle_count, oriel_error *err) {
    size_t own_count = census_of(r->disk.store, PREFIX).record_count;
    if (census_of(r->disk.store, slice_of("")).record_count != own_count + LENGTH(neighbours))
        return fail(err, ORIEL_FAILED, "the task strayed from its prefix");
    if (!r->trial->state_runs_out || own_count <= idle_count) return ORIEL_OK;
    return fail(err, ORIEL_FAILED, "%zu records outlast the last window", own_count - idle_count);
}

static oriel_status run_with_crashes(rig *r, oriel_error *err) {
    state_store *store = r->disk.store;
    for (size_t i = 0; i < LENGTH(neighbours); i++)
        TRY(store->put(store, slice_of(neighbours[i]), slice_of("not the task's"), err));
    test_disk_commit(&r->disk);
    TRY(restart(r, err));
    TRY(commit(r, err));
    size_t idle_count = census_of(r->disk.store, PREFIX).record_count;
    TRY(run_to_end(r, err));
    return check_leftovers(r, idle_count, err);
}

bool crash_trial_passes(const crash_trial *t, uint64_t seed, crash_report *out) {
    rig r = {.trial = t, .seed = seed, .disk = test_disk_open(t->uses_database)};
    plan_trial(&r);
    draw_rows(&r);
    slice expected = run_unbroken(&r);
    oriel_error err;
    oriel_status status = run_with_crashes(&r, &err);
    slice actual = transcript(&r);
    bool passes = status == ORIEL_OK && slice_equal(actual, expected);
    if (!passes)
        fprintf(stderr, "%s\nover %zu records, with a limit of %zu bytes, stored in %s:\n%s\n",
                t->sql, t->traffic.count, t->memory_limit,
                t->uses_database ? "the database" : "memory",
                status == ORIEL_OK ? "crashes change the result" : err.message);
    if (!passes && status == ORIEL_OK) transcript_print_difference(expected, actual);

    *out = r.report;
    out->output_bytes = r.committed.output_bytes;
    task_free(r.task);
    test_disk_close(&r.disk);
    engine_free(r.engine);
    buffer_release(&r.output);
    arena_release(&r.scratch);
    arena_release(&r.arena);
    return passes;
}
