/* file_cursor.c - Steps through the chunks of one topic's files. */
#include "runtime/file_cursor.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

enum { LONGEST_PLACE = 400 };

/* Whether a window gets the times of a reader's records, through any number of queries. */
static bool times_reach_window(const engine *e, const reader *r) {
    if (r->source->time.index >= 0 || r->source->format.schema.is_table) return false;
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        if (!query_reads(q, r->topic)) continue;
        if (query_has_windows(q)) return true;
        if (!q->output || q->output->source->time.index >= 0) continue;
        for (size_t n = 0; n < q->output->topic->reader_count; n++)
            if (times_reach_window(e, q->output->topic->readers[n])) return true;
    }
    return false;
}

static void warn_of_missing_time(file_cursor *cursor, const source_def *def) {
    const schema *s = &def->format.schema;
    const char *example = "column";
    for (size_t i = s->column_count; i-- > 0;)
        if (s->columns[i].type->kind == TYPE_TIMESTAMP) example = s->columns[i].name;
    const input_file *file = cursor->chunk->file;
    engine_notify(
        cursor->engine, NOTICE_WARNING, NO_POS,
        "%s has no TIMESTAMP column, so windows see every record of %s at the time %s. To use "
        "event time, add timestamp='%s' to its WITH clause",
        def->name, file->path, file->is_live ? "it is read" : "the file was last changed", example);
}

static void warn_of_mixed_topics(file_cursor *cursor) {
    slice other = cursor->chunk->results->other_topic;
    if (other.size == 0 || cursor->has_warned_of_topics) return;
    cursor->has_warned_of_topics = true;
    engine_notify(cursor->engine, NOTICE_WARNING, NO_POS,
                  "%s holds records of several topics, such as %.*s, and all of them go to %s. "
                  "Give each topic a file of its own",
                  cursor->chunk->file->path, SLICE_ARGS(text_excerpt(other)),
                  cursor->source->readers[0]->source->name);
}

static void begin_file(file_cursor *cursor) {
    cursor->has_warned_of_topics = false;
    const input_file *file = cursor->chunk->file;
    for (size_t i = 0; i < cursor->source->reader_count; i++) {
        const reader *r = cursor->source->readers[i];
        const char *warning = line_layout_warning(file->layouts[i]);
        if (warning)
            engine_notify(cursor->engine, NOTICE_WARNING, NO_POS, "%s: %s", file->path, warning);
        if (line_layout_has_times(file->layouts[i]) || cursor->has_warned_of_time ||
            !times_reach_window(cursor->engine, r))
            continue;
        warn_of_missing_time(cursor, r->source);
        cursor->has_warned_of_time = true;
    }
    const source_def *first = cursor->source->readers[0]->source;
    cursor->is_timeless_table = first->format.schema.is_table && first->time.index < 0 &&
                                !line_layout_has_times(file->layouts[0]);
}

/* A followed log may get a single bad line between two rotations, which must not end the run. */
static oriel_status end_file(file_cursor *cursor, oriel_error *err) {
    uint64_t unreadable = cursor->unreadable_count;
    bool is_hopeless =
        cursor->chunk->kind == CHUNK_FILE_END && unreadable > 0 && cursor->readable_count == 0;
    cursor->lines_before = cursor->readable_count = cursor->unreadable_count = 0;
    if (!is_hopeless) return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA,
                "%s has no record that can be read as %s (%" PRIu64 " unreadable)",
                cursor->chunk->file->path, cursor->source->readers[0]->source->name, unreadable);
}

static oriel_status skip_line(file_cursor *cursor, size_t line, const char *problem,
                              oriel_error *err) {
    char where[LONGEST_PLACE];
    snprintf(where, sizeof where, "%s:%" PRIu64, cursor->chunk->file->path,
             cursor->lines_before + line + 1);
    cursor->unreadable_count++;
    return engine_skip_record(cursor->engine, where, problem, err);
}

static const char *problem_at(const file_cursor *cursor, size_t line) {
    for (size_t i = 0; i < cursor->source->reader_count; i++)
        if (cursor->chunk->results[i].problems[line])
            return cursor->chunk->results[i].problems[line];
    return NULL;
}

static size_t next_problem(const file_cursor *cursor, size_t from) {
    const chunk *c = cursor->chunk;
    bool is_clean = true;
    for (size_t i = 0; i < cursor->source->reader_count; i++)
        is_clean &= c->results[i].rows.row_count == c->line_count;
    while (!is_clean && from < c->line_count && !problem_at(cursor, from)) from++;
    return is_clean ? c->line_count : from;
}

/* A line with no row is in nobody's way: its time is the earliest. */
static void clear_times_of_gaps(chunk *c) {
    batch *rows = &c->results->rows;
    size_t at = 0;
    for (size_t line = 0; rows->row_count < c->line_count && line < c->line_count; line++) {
        if (at < rows->row_count && rows->rows[at] == line)
            at++;
        else
            rows->times_ms[line] = INT64_MIN;
    }
}

static oriel_status begin_chunk(file_cursor *cursor, oriel_error *err) {
    chunk *c = cursor->chunk;
    cursor->first = cursor->next = cursor->stop = 0;
    if (c->kind == CHUNK_FAILED) {
        *err = c->error;
        return c->status;
    }
    cursor->has_ended = c->kind == CHUNK_END;
    if (cursor->has_ended) return ORIEL_OK;
    cursor->is_live = c->file->is_live;
    cursor->read_bytes = c->read_bytes;
    cursor->lines_before += c->skipped_lines;
    if (c->kind == CHUNK_FILE_END || c->kind == CHUNK_ROTATED) return end_file(cursor, err);
    if (c->kind == CHUNK_TOO_LONG) {
        cursor->engine->counts.records_read++;
        TRY(skip_line(cursor, 0, "the line is over the limit of 64 MiB", err));
        cursor->lines_before++;
    }
    if (c->is_first) begin_file(cursor);
    if (c->line_count == 0) return ORIEL_OK;
    warn_of_mixed_topics(cursor);
    clear_times_of_gaps(c);
    memset(cursor->rows_before, 0, cursor->source->reader_count * sizeof *cursor->rows_before);
    cursor->stop = next_problem(cursor, 0);
    return ORIEL_OK;
}

oriel_status file_cursor_fill(file_cursor *cursor, oriel_error *err) {
    while (!cursor->chunk || cursor->next == cursor->chunk->line_count) {
        if (cursor->chunk) {
            cursor->lines_before += cursor->chunk->line_count;
            read_ahead_pop(cursor->ahead, cursor->number);
        }
        cursor->chunk = cursor->has_ended ? NULL : read_ahead_peek(cursor->ahead, cursor->number);
        cursor->is_live |= !cursor->chunk && !cursor->has_ended;
        if (!cursor->chunk) return ORIEL_OK;
        TRY(begin_chunk(cursor, err));
    }
    if (cursor->next < cursor->stop) return ORIEL_OK;
    cursor->stop = next_problem(cursor, cursor->next + 1);
    cursor->engine->counts.records_read += cursor->chunk->results->problems[cursor->next] != NULL;
    return skip_line(cursor, cursor->next, problem_at(cursor, cursor->next), err);
}

/* The part of a reader's rows that lies in the lines taken. */
static batch rows_taken(file_cursor *cursor, size_t reader_index) {
    batch rows = cursor->chunk->results[reader_index].rows;
    size_t *before = &cursor->rows_before[reader_index];
    size_t count = MIN(rows.row_count - *before, cursor->next - cursor->first);
    rows.rows += *before;
    while (count > 0 && rows.rows[count - 1] >= cursor->next) count--;
    rows.row_count = count;
    *before += count;
    return rows;
}

oriel_status file_cursor_publish(file_cursor *cursor, oriel_error *err) {
    if (!cursor->chunk || cursor->first == cursor->next) return ORIEL_OK;
    file_source *source = cursor->source;
    for (size_t i = 0; i < source->reader_count; i++) {
        source->readers[i]->rows = rows_taken(cursor, i);
        cursor->readable_count += source->readers[i]->rows.row_count;
    }
    cursor->engine->counts.records_read += source->readers[0]->rows.row_count;
    size_t first = cursor->first;
    cursor->first = cursor->next;
    return topic_publish(source->topic, first, cursor->next, err);
}
