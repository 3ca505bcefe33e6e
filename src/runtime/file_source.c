/* file_source.c - Goes through a topic's files, and decodes their records. */
#include "runtime/file_source.h"

#include <stdlib.h>

#include "base/text.h"
#include "exec/event_time.h"
#include "io/clock.h"

static oriel_status begin_file(file_source *source, const char *rotated_path, oriel_error *err) {
    const char *path = rotated_path ? rotated_path : source->paths[source->path_index];
    line_reader_info info = line_reader_describe(source->lines);
    TRY(ALLOCATE(&source->arena, source->file, 1, err));
    *source->file = (input_file){.path = input_name(path),
                                 .index = source->path_index,
                                 .is_live = info.is_live,
                                 .is_rotated = rotated_path != NULL,
                                 .size_bytes = info.size_bytes,
                                 .time_ms = MAX(info.modified_ms, 0)};
    source->has_given_lines = false;
    source->top_bytes = 0;
    return ORIEL_OK;
}

static const char *stated_encoding(const file_source *source) {
    for (size_t i = 0; i < source->reader_count; i++) {
        const char *encoding = source->readers[i]->source->format.file.encoding;
        if (encoding) return encoding;
    }
    return NULL;
}

oriel_status file_source_open(file_source *source, const char *rotated_path, oriel_error *err) {
    const char *path = rotated_path ? rotated_path : source->paths[source->path_index];
    bool is_last = !rotated_path && source->path_index + 1 == source->path_count;
    source->lines = source->opened[source->path_index];
    if (!source->lines) TRY(line_reader_open(path, is_last && source->follow, &source->lines, err));
    line_reader_set_encoding(source->lines, stated_encoding(source));
    if (is_last && source->leaves_last_line) line_reader_leave_last_line(source->lines);
    return begin_file(source, rotated_path, err);
}

static oriel_status open_next(file_source *source, oriel_error *err) {
    if (source->rotated_count == 0) return file_source_open(source, NULL, err);
    source->rotated_count--;
    return file_source_open(source, *source->rotated_paths++, err);
}

void file_source_drop(file_source *source) {
    if (source->lines && source->lines != source->opened[source->path_index])
        line_reader_close(source->lines);
    source->lines = NULL;
}

void file_source_close(file_source *source) {
    source->finished_bytes += line_reader_describe(source->lines).read_bytes;
    file_source_drop(source);
    source->path_index += !source->file->is_rotated;
}

/* A block that comes before there are layouts is blank. */
static void take_lines(file_source *source, chunk *c) {
    slice top = buffer_slice(&c->block);
    if (source->file->layouts) {
        top.size = MIN(top.size, source->top_bytes);
        source->top_bytes -= top.size;
    }
    c->kind = CHUNK_LINES;
    c->text = slice_skip(buffer_slice(&c->block), top.size);
    c->skipped_lines = text_count(top, '\n');
    c->is_first = source->file->layouts && !source->has_given_lines;
    source->has_given_lines |= c->is_first;
}

static void describe_chunk(const file_source *source, chunk *c) {
    line_reader_info info = line_reader_describe(source->lines);
    c->file = source->file;
    c->time_ms = info.is_live ? wall_clock_ms() : source->file->time_ms;
    c->read_bytes = source->finished_bytes + info.read_bytes;
    c->block_start = info.block_start;
    c->block_end = info.block_end;
    c->has_left_line = info.has_left_line;
}

static oriel_status read_chunk(file_source *source, chunk *c, oriel_error *err) {
    if (source->path_index == source->path_count) {
        c->kind = CHUNK_END;
        return ORIEL_OK;
    }
    if (!source->lines) TRY(open_next(source, err));
    top_wait wait = WAIT_NONE;
    if (!source->file->layouts) TRY(file_source_find_layouts(source, &wait, err));
    read_outcome result = wait == WAIT_FOR_LATER_RUN ? READ_END : READ_NOT_YET;
    if (wait == WAIT_NONE)
        TRY(line_reader_next(source->lines, source->block_bytes, &c->block, &result, err));
    describe_chunk(source, c);
    switch (result) {
    case READ_NOT_YET: c->kind = CHUNK_NOT_YET; return ORIEL_OK;
    case READ_TOO_LONG: c->kind = CHUNK_TOO_LONG; return ORIEL_OK;
    case READ_ROTATED: c->kind = CHUNK_ROTATED; return begin_file(source, NULL, err);
    case READ_END:
        c->kind = source->file->is_rotated ? CHUNK_ROTATED : CHUNK_FILE_END;
        file_source_close(source);
        return ORIEL_OK;
    default: take_lines(source, c); return ORIEL_OK;
    }
}

void file_source_read(file_source *source, chunk *c) {
    c->is_first = false;
    c->skipped_lines = 0;
    c->records = (record_list){0};
    c->status = read_chunk(source, c, &c->error);
    if (c->status != ORIEL_OK) c->kind = CHUNK_FAILED;
}

static void free_decoders(const file_source *source, chunk *c) {
    for (size_t i = 0; c->decoders && i < source->reader_count; i++)
        line_decoder_free(c->decoders[i]);
    free((void *)c->decoders);
    c->decoders = NULL;
}

static oriel_status make_decoders(const file_source *source, chunk *c, oriel_error *err) {
    free_decoders(source, c);
    c->decoders = calloc(source->reader_count, sizeof(line_decoder *));
    if (!c->decoders) return fail_nomem(err);
    for (size_t i = 0; i < source->reader_count; i++)
        TRY(line_decoder_new(c->file->layouts[i], source->readers[i]->wanted, source->cpu,
                             &c->decoders[i], err));
    c->decoders_file = c->file;
    return ORIEL_OK;
}

/* Where there is a time column, only a deleted row can lack it, and that must not move time on. */
static void assign_times(const source_def *def, const line_layout *layout, chunk *c,
                         decoded *result) {
    int64_t fallback_ms = def->time.index < 0 ? c->time_ms : 0;
    if (!line_layout_has_times(layout))
        for (size_t i = 0; i < c->records.count; i++) result->rows.times_ms[i] = fallback_ms;
    event_time_assign(def, wall_clock_ms(), result, &c->scratch);
}

static oriel_status decode_records(const file_source *source, chunk *c, oriel_error *err) {
    for (size_t i = 0; i < source->reader_count; i++)
        TRY(line_decode(c->decoders[i], c->records.payloads, c->records.count, &c->scratch,
                        &c->results[i], err));
    return ORIEL_OK;
}

static oriel_status mend_records(const file_source *source, chunk *c, bool *is_changed,
                                 oriel_error *err) {
    *is_changed = false;
    for (size_t i = 0; i < source->reader_count && !*is_changed; i++)
        if (c->results[i].rows.row_count < c->records.count)
            TRY(record_list_mend(&c->records, &c->file->dialect, c->text, c->results[i].problems,
                                 !stated_encoding(source), &c->scratch, is_changed, err));
    return ORIEL_OK;
}

static oriel_status decode_chunk(const file_source *source, chunk *c, oriel_error *err) {
    if (c->decoders_file != c->file) TRY(make_decoders(source, c, err));
    arena_reset(&c->scratch);
    TRY(record_list_make(&c->file->dialect, c->text, source->cpu, &c->scratch, &c->records, err));
    TRY(ALLOCATE(&c->scratch, c->results, source->reader_count, err));
    if (c->records.count == 0) return ORIEL_OK;
    for (bool is_changed = true; is_changed;) {
        TRY(decode_records(source, c, err));
        TRY(mend_records(source, c, &is_changed, err));
    }
    for (size_t i = 0; i < source->reader_count; i++) {
        assign_times(source->readers[i]->source, c->file->layouts[i], c, &c->results[i]);
        c->results[i].rows.causes = c->results[0].rows.causes;
    }
    return arena_check(&c->scratch, err);
}

void file_source_decode(const file_source *source, chunk *c) {
    if (c->kind != CHUNK_LINES || c->text.size == 0) return;
    c->status = decode_chunk(source, c, &c->error);
    if (c->status != ORIEL_OK) c->kind = CHUNK_FAILED;
}

void chunk_release(const file_source *source, chunk *c) {
    free_decoders(source, c);
    buffer_release(&c->block);
    arena_release(&c->scratch);
}

void file_source_release(file_source *source) {
    file_source_drop(source);
    arena_release(&source->arena);
}
