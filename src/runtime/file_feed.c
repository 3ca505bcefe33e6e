/* file_feed.c - Makes rounds of the lines of several topics' files.
 *
 * Among the topics' next lines the one with the smallest timestamp goes first; on a tie a table's,
 * and then that of the topic named first. A pipe with nothing to read is waited for, as its next
 * line may be the earliest, but no longer than its IDLE_TIMEOUT. A followed file that is at its end
 * is not waited for. */
#include "runtime/file_feed.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "io/clock.h"
#include "runtime/file_cursor.h"

enum {
    DEFAULT_BLOCK_BYTES = 128 << 10, /* With its columns, a block should stay in the L2 cache. */
    WAIT_MS = 100,
    SHARED_WAIT_MS = 20, /* While waiting on one live input, others may get lines. */
};

struct file_feed {
    engine *engine;
    const file_feed_options *options;
    arena arena;
    file_source *sources;
    file_cursor *cursors;
    size_t count;
    read_ahead *ahead;
    size_t round_lines;
    uint64_t total_bytes;
};

static oriel_status add_source(file_feed *f, topic *t, const char *first_path, oriel_error *err) {
    const file_feed_options *options = f->options;
    file_source source = {.topic = t,
                          .block_bytes =
                              options->block_bytes ? options->block_bytes : DEFAULT_BLOCK_BYTES,
                          .cpu = f->engine->options.cpu,
                          .follow = options->follow,
                          .leaves_last_line = options->leaves_last_line,
                          .takes_new_input = options->takes_new_input};
    for (size_t i = 0; i < t->reader_count; i++)
        if (reader_is_used(t->readers[i]))
            TRY(APPEND(&f->arena, source.readers, source.reader_count, t->readers[i], err));
    TRY(ALLOCATE(&f->arena, source.opened, options->input_count, err));
    for (size_t i = 0; i < options->input_count; i++) {
        if (strcmp(options->inputs[i].topic, t->name) != 0) continue;
        source.opened[source.path_count] = options->inputs[i].opened;
        TRY(APPEND(&f->arena, source.paths, source.path_count, options->inputs[i].path, err));
    }
    if (source.reader_count > 0) return APPEND(&f->arena, f->sources, f->count, source, err);
    engine_notify(f->engine, NOTICE_WARNING, NO_POS, "no query reads topic %s, so %s is not read",
                  t->name, first_path);
    return ORIEL_OK;
}

static bool is_first_of_its_topic(const file_input *inputs, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(inputs[i].topic, inputs[index].topic) == 0) return false;
    return true;
}

static oriel_status add_sources(file_feed *f, oriel_error *err) {
    const file_input *inputs = f->options->inputs;
    for (size_t i = 0; i < f->options->input_count; i++) {
        if (!is_first_of_its_topic(inputs, i)) continue;
        topic *t;
        TRY(topic_named(f->engine, inputs[i].topic, &t, err));
        t->has_input = true;
        TRY(add_source(f, t, inputs[i].path, err));
        /* Lines and a query's records cannot share a batch, so they must not share a round. */
        if (t->writer_count > 0) f->round_lines = 1;
    }
    return ORIEL_OK;
}

/* 0 if the size of any is unknown. */
static uint64_t total_bytes(const file_feed_options *options) {
    uint64_t total = 0;
    for (size_t i = 0; i < options->input_count; i++) {
        const char *path = options->inputs[i].path;
        struct stat info;
        if ((strcmp(path, "-") == 0 ? fstat(0, &info) : stat(path, &info)) != 0 ||
            !S_ISREG(info.st_mode))
            return 0;
        total += (uint64_t)info.st_size;
    }
    return options->follow ? 0 : total;
}

/* Tables come first, so that the first of the earliest is the one to take. */
static oriel_status open_cursors(file_feed *f, oriel_error *err) {
    TRY(ALLOCATE(&f->arena, f->cursors, f->count, err));
    file_cursor *cursor = f->cursors;
    for (int wants_table = 1; wants_table >= 0; wants_table--) {
        for (size_t i = 0; i < f->count; i++) {
            file_source *source = &f->sources[i];
            if (source->readers[0]->source->format.schema.is_table != wants_table) continue;
            *cursor = (file_cursor){
                .engine = f->engine, .source = source, .ahead = f->ahead, .number = i};
            TRY(ALLOCATE(&f->arena, cursor->rows_before, source->reader_count, err));
            TRY(file_warnings_init(&cursor->warnings, f->engine, source, &f->arena, err));
            cursor++;
        }
    }
    return ORIEL_OK;
}

static file_cursor *earliest(const file_feed *f) {
    file_cursor *best = NULL;
    for (file_cursor *c = f->cursors; c < f->cursors + f->count; c++)
        if (c->chunk && (!best || file_cursor_time_ms(c) < file_cursor_time_ms(best))) best = c;
    return best;
}

static oriel_status run_round(file_feed *f, oriel_error *err) {
    if (f->count == 1)
        file_cursor_take_many(f->cursors, f->round_lines);
    else
        for (size_t taken = 1; file_cursor_take(earliest(f)) && taken < f->round_lines;) taken++;
    for (size_t i = 0; i < f->count; i++) TRY(file_cursor_publish(&f->cursors[i], err));
    return round_run(f->engine, err);
}

/* What the cursors have at hand. */
typedef struct survey {
    feed_progress progress;
    file_cursor *starved; /* The one to wait on, or NULL. */
    size_t starved_count;
    bool has_lines;
} survey;

/* Whether a cursor that has no line has had none for its topic's IDLE_TIMEOUT. */
static bool has_timed_out(file_cursor *c) {
    int64_t timeout_ms = 0, now_ms = monotonic_ms();
    for (size_t i = 0; i < c->source->reader_count; i++)
        timeout_ms = MAX(timeout_ms, c->source->readers[i]->source->idle_timeout_ms);
    if (c->starved_since_ms == 0) c->starved_since_ms = now_ms;
    return timeout_ms && now_ms - c->starved_since_ms >= timeout_ms;
}

static oriel_status fill_cursors(file_feed *f, survey *out, oriel_error *err) {
    *out = (survey){.progress = {.total_bytes = f->total_bytes}};
    bool is_held_up = false;
    for (file_cursor *c = f->cursors; c < f->cursors + f->count; c++) {
        TRY(file_cursor_fill(c, err));
        out->progress.read_bytes += c->read_bytes;
        out->progress.step_count += c->chunk_count;
        out->progress.is_live |= c->is_live;
        out->has_lines |= c->chunk != NULL;
        c->source->topic->is_behind = c->chunk != NULL;
        if (c->chunk) c->starved_since_ms = 0;
        if (c->chunk || c->has_ended) continue;
        is_held_up |= !f->options->follow && !has_timed_out(c);
        if (!out->starved) out->starved = c;
        out->starved_count++;
    }
    out->progress.is_idle = out->starved && (!out->has_lines || is_held_up);
    return ORIEL_OK;
}

oriel_status file_feed_read(file_feed *f, oriel_error *err) {
    const file_feed_options *options = f->options;
    TRY(engine_drain(f->engine, err));
    while (engine_has_audience(f->engine)) {
        survey now;
        bool stop = false;
        TRY(fill_cursors(f, &now, err));
        if (now.has_lines || now.starved) TRY(engine_tick(f->engine, err));
        now.progress.step_count += f->engine->next_cause;
        if (options->on_progress)
            TRY(options->on_progress(options->context, &now.progress, &stop, err));
        if (stop || (!now.has_lines && !now.starved)) break;
        if (now.progress.is_idle)
            line_reader_wait(now.starved->source->lines,
                             now.starved_count > 1 ? SHARED_WAIT_MS : WAIT_MS);
        else
            TRY(run_round(f, err));
    }
    return ORIEL_OK;
}

oriel_status file_feed_mark(const file_feed *f, oriel_error *err) {
    for (size_t i = 0; i < f->count; i++) TRY(file_cursor_mark(&f->cursors[i], err));
    return ORIEL_OK;
}

static oriel_status start(file_feed *f, oriel_error *err) {
    TRY(engine_restore(f->engine, err));
    TRY(add_sources(f, err));
    for (size_t i = 0; i < f->count; i++) TRY(file_source_resume(&f->sources[i], err));
    TRY(read_ahead_new(f->sources, f->count, f->options->thread_count, &f->ahead, err));
    return open_cursors(f, err);
}

oriel_status file_feed_open(engine *e, const file_feed_options *options, file_feed **out,
                            oriel_error *err) {
    file_feed *f = *out = malloc(sizeof *f);
    if (!f) return fail_nomem(err);
    *f = (file_feed){.engine = e,
                     .options = options,
                     .round_lines = e->options.batch_rows,
                     .total_bytes = total_bytes(options)};
    oriel_status status = start(f, err);
    if (status == ORIEL_OK) return ORIEL_OK;
    file_feed_close(f);
    *out = NULL;
    return status;
}

void file_feed_close(file_feed *f) {
    if (!f) return;
    read_ahead_free(f->ahead);
    for (size_t i = 0; i < f->count; i++) file_source_release(&f->sources[i]);
    arena_release(&f->arena);
    free(f);
}

oriel_status file_feed_run(engine *e, const file_feed_options *options, oriel_error *err) {
    file_feed *f;
    TRY(file_feed_open(e, options, &f, err));
    oriel_status status = file_feed_read(f, err);
    file_feed_close(f);
    return status;
}
