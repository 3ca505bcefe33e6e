/* file_source.c - Goes through a topic's files, finds each one's layout, and decodes its lines. */
#include "runtime/file_source.h"

#include <stdlib.h>

#include "exec/event_time.h"
#include "io/clock.h"

static oriel_status begin_file(file_source *source, const char *rotated_path, oriel_error *err) {
    const char *path = rotated_path ? rotated_path : source->paths[source->path_index];
    line_reader_info info = line_reader_describe(source->lines);
    TRY(ALLOCATE(&source->arena, source->file, 1, err));
    *source->file = (input_file){.path = strcmp(path, "-") == 0 ? "standard input" : path,
                                 .index = source->path_index,
                                 .is_live = info.is_live,
                                 .is_rotated = rotated_path != NULL,
                                 .size_bytes = info.size_bytes,
                                 .time_ms = MAX(info.modified_ms, 0)};
    source->has_given_lines = false;
    return ORIEL_OK;
}

oriel_status file_source_open(file_source *source, const char *rotated_path, oriel_error *err) {
    const char *path = rotated_path ? rotated_path : source->paths[source->path_index];
    bool is_last = !rotated_path && source->path_index + 1 == source->path_count;
    TRY(line_reader_open(path, is_last && source->follow, &source->lines, err));
    if (is_last && source->leaves_last_line) line_reader_leave_last_line(source->lines);
    return begin_file(source, rotated_path, err);
}

static oriel_status open_next(file_source *source, oriel_error *err) {
    if (source->rotated_count == 0) return file_source_open(source, NULL, err);
    source->rotated_count--;
    return file_source_open(source, *source->rotated_paths++, err);
}

void file_source_close(file_source *source) {
    source->finished_bytes += line_reader_describe(source->lines).read_bytes;
    line_reader_close(source->lines);
    source->lines = NULL;
    source->path_index += !source->file->is_rotated;
}

/* A layout may read on past the line, as a decoder does. */
static oriel_status keep_first_line(file_source *source, slice line, oriel_error *err) {
    char *copy;
    TRY(ALLOCATE(&source->arena, copy, line.size + 1 + PAYLOAD_PADDING, err));
    memcpy(copy, line.data, line.size);
    copy[line.size] = '\n';
    source->file->first_line = (slice){copy, line.size};
    return ORIEL_OK;
}

static oriel_status detect_layouts(file_source *source, slice line, oriel_error *err) {
    input_file *file = source->file;
    slice name = path_without_compression(source->paths[file->index]);
    const line_layout **layouts;
    TRY(keep_first_line(source, line, err));
    TRY(ALLOCATE(&source->arena, layouts, source->reader_count, err));
    for (size_t i = 0; i < source->reader_count; i++) {
        oriel_status status =
            line_layout_detect(&source->readers[i]->source->format, name, file->first_line,
                               &source->arena, &layouts[i], err);
        if (status == ORIEL_BAD_DATA) error_prefix(err, "%s", file->path);
        TRY(status);
    }
    file->layouts = layouts;
    return ORIEL_OK;
}

/* A file that has been touched but has not grown keeps its time. */
oriel_status file_source_adopt(file_source *source, const file_place *place, oriel_error *err) {
    source->file->is_resumed = true;
    if (source->file->size_bytes == place->size_bytes) source->file->time_ms = place->time_ms;
    return place->first_line.size ? detect_layouts(source, place->first_line, err) : ORIEL_OK;
}

static slice first_line(slice text) {
    return slice_between(text.data, memchr(text.data, '\n', text.size));
}

static void skip_line(chunk *c) {
    c->text = slice_skip(c->text, first_line(c->text).size + 1);
    c->skipped_lines++;
}

static oriel_status pass_top_of_file(file_source *source, chunk *c, oriel_error *err) {
    while (c->text.size > 0 && line_is_blank(first_line(c->text))) skip_line(c);
    if (c->text.size == 0) return ORIEL_OK;
    TRY(detect_layouts(source, first_line(c->text), err));
    bool has_header = false;
    for (size_t i = 0; i < source->reader_count; i++)
        has_header |= line_layout_has_header(source->file->layouts[i]);
    if (has_header) skip_line(c);
    return ORIEL_OK;
}

static oriel_status take_lines(file_source *source, chunk *c, oriel_error *err) {
    c->kind = CHUNK_LINES;
    c->text = buffer_slice(&c->block);
    if (!source->file->layouts) TRY(pass_top_of_file(source, c, err));
    c->is_first = source->file->layouts && !source->has_given_lines;
    source->has_given_lines |= c->is_first;
    return ORIEL_OK;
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
    read_outcome result;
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
    default: return take_lines(source, c, err);
    }
}

void file_source_read(file_source *source, chunk *c) {
    c->is_first = false;
    c->skipped_lines = c->line_count = 0;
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
        for (size_t i = 0; i < c->line_count; i++) result->rows.times_ms[i] = fallback_ms;
    event_time_assign(def, wall_clock_ms(), result, &c->scratch);
}

static oriel_status decode_chunk(const file_source *source, chunk *c, oriel_error *err) {
    if (c->decoders_file != c->file) TRY(make_decoders(source, c, err));
    arena_reset(&c->scratch);
    TRY(lines_split(c->text, source->cpu, &c->scratch, &c->lines, &c->line_count, err));
    TRY(ALLOCATE(&c->scratch, c->results, source->reader_count, err));
    for (size_t i = 0; i < source->reader_count; i++) {
        TRY(line_decode(c->decoders[i], c->lines, c->line_count, &c->scratch, &c->results[i], err));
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
    line_reader_close(source->lines);
    arena_release(&source->arena);
}
