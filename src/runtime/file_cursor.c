/* file_cursor.c - Steps through the chunks of one topic's files. */
#include "runtime/file_cursor.h"

#include <inttypes.h>
#include <stdio.h>

#include "exec/event_time.h"

enum { LONGEST_PLACE = 400 };

static void begin_file(file_cursor *cursor) {
    const input_file *file = cursor->chunk->file;
    warn_of_layouts(&cursor->warnings, file);
    const source_def *first = cursor->source->readers[0]->source;
    cursor->is_timeless_table = first->format.schema.is_table && first->time.index < 0 &&
                                !line_layout_has_times(file->layouts[0]);
}

static void clear_place(file_cursor *cursor) {
    *cursor->place = (file_place){.path = cursor->source->paths[cursor->file->index]};
}

static void enter_file(file_cursor *cursor, const input_file *file) {
    cursor->file = file;
    cursor->place = &cursor->source->places[file->index];
    cursor->source->place_count = file->index + 1;
    if (!file->is_resumed) clear_place(cursor);
    cursor->place->size_bytes = file->size_bytes;
    cursor->place->time_ms = file->time_ms;
}

/* Not for a rotation: a followed log may get a single bad line between two of those, which must not
 * end the run. */
static oriel_status end_file(file_cursor *cursor, oriel_error *err) {
    TRY(warn_of_end(&cursor->warnings, cursor->chunk, err));
    uint64_t unreadable = cursor->place->unreadable_count;
    if (unreadable == 0 || cursor->place->readable_count > 0) return ORIEL_OK;
    const input_file *file = cursor->file;
    return fail(err, ORIEL_BAD_DATA,
                "%s has no record that can be read as %s (%" PRIu64 " unreadable)%s", file->path,
                cursor->source->readers[0]->source->name, unreadable,
                file->layouts ? line_layout_advice(file->layouts[0]) : "");
}

static round_origin origin_of_chunk(const file_cursor *cursor) {
    const chunk *c = cursor->chunk;
    return (round_origin){c->file->path, cursor->place->line_count + c->skipped_lines + 1,
                          c->records.lines_before};
}

static oriel_status skip_line(file_cursor *cursor, size_t line, const char *problem,
                              oriel_error *err) {
    char where[LONGEST_PLACE];
    round_origin origin = origin_of_chunk(cursor);
    snprintf(where, sizeof where, "%s:%" PRIu64, origin.path, origin_number(&origin, line));
    if (!is_ahead_problem(problem)) cursor->place->unreadable_count++;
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
        is_clean &= c->results[i].rows.row_count == c->records.count;
    while (!is_clean && from < c->records.count && !problem_at(cursor, from)) from++;
    return is_clean ? c->records.count : from;
}

/* A line with no row is in nobody's way: its time is the earliest. */
static void clear_times_of_gaps(chunk *c) {
    batch *rows = &c->results->rows;
    size_t at = 0;
    for (size_t line = 0; rows->row_count < c->records.count && line < c->records.count; line++) {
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
    if (c->file != cursor->file) enter_file(cursor, c->file);
    if (c->kind == CHUNK_FILE_END) return end_file(cursor, err);
    /* With more rotated files to come, only a place in this one leads to them. */
    if (c->kind == CHUNK_ROTATED && !c->file->is_rotated) clear_place(cursor);
    if (c->kind == CHUNK_TOO_LONG) {
        cursor->engine->counts.records_read++;
        TRY(skip_line(cursor, 0, "the line is over the limit of 64 MiB", err));
    }
    if (c->is_first) begin_file(cursor);
    round_origin origin = origin_of_chunk(cursor);
    if (c->kind == CHUNK_LINES) TRY(warn_of_records(&cursor->warnings, c, &origin, err));
    if (c->records.count == 0) return ORIEL_OK;
    TRY(topic_check_open(cursor->engine, cursor->source->topic, c->file->path, err));
    clear_times_of_gaps(c);
    memset(cursor->rows_before, 0, cursor->source->reader_count * sizeof *cursor->rows_before);
    cursor->stop = next_problem(cursor, cursor->place->is_next_skipped ? 1 : 0);
    return ORIEL_OK;
}

/* Moves a place that is just before a chunk to one of its lines, or to its end. */
static void pass_lines(file_place *place, const chunk *c, size_t count) {
    if (c->kind == CHUNK_TOO_LONG) {
        text_place_pass(&place->text, c->block_end, slice_of(""));
        place->line_count++;
    }
    if (c->kind != CHUNK_LINES) return;
    slice passed = {c->block.data, c->block_end - c->block_start};
    if (count < c->records.count)
        passed = slice_between(passed.data, c->records.sources[count].data);
    if (passed.size) text_place_pass(&place->text, c->block_start, passed);
    place->line_count += c->skipped_lines + record_list_lines_before(&c->records, count);
    place->is_next_skipped = false;
}

static void leave_chunk(file_cursor *cursor) {
    pass_lines(cursor->place, cursor->chunk, cursor->chunk->records.count);
    read_ahead_pop(cursor->ahead, cursor->number);
    cursor->chunk_count++;
}

oriel_status file_cursor_fill(file_cursor *cursor, oriel_error *err) {
    while (!cursor->chunk || cursor->next == cursor->chunk->records.count) {
        if (cursor->chunk) leave_chunk(cursor);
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
        cursor->place->readable_count += source->readers[i]->rows.row_count;
    }
    cursor->engine->counts.records_read += source->readers[0]->rows.row_count;
    source->topic->origin = origin_of_chunk(cursor);
    size_t first = cursor->first;
    cursor->first = cursor->next;
    return topic_publish(source->topic, first, cursor->next, err);
}

oriel_status file_cursor_mark(const file_cursor *cursor, oriel_error *err) {
    const file_source *source = cursor->source;
    buffer *position = &source->topic->position;
    position->size = 0;
    for (size_t i = 0; i < source->place_count; i++) {
        file_place place = source->places[i];
        if (cursor->chunk && i == cursor->file->index) {
            pass_lines(&place, cursor->chunk, cursor->next);
            place.is_next_skipped = cursor->next < cursor->stop && problem_at(cursor, cursor->next);
        }
        file_place_put(position, &place);
    }
    return buffer_check(position, err);
}
