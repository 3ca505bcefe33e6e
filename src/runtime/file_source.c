/* file_source.c - Goes through a topic's files, finds each one's layout, and decodes its lines. */
#include "runtime/file_source.h"

#include <stdlib.h>

#include "exec/event_time.h"
#include "runtime/clock.h"

static oriel_status begin_file(file_source *source, oriel_error *err) {
    const char *path = source->paths[source->next_path - 1];
    TRY(ALLOCATE(&source->arena, source->file, 1, err));
    source->file->path = strcmp(path, "-") == 0 ? "standard input" : path;
    source->file->is_live = line_reader_describe(source->lines).is_live;
    return ORIEL_OK;
}

static oriel_status open_next(file_source *source, oriel_error *err) {
    const char *path = source->paths[source->next_path++];
    bool follow = source->follow && source->next_path == source->path_count;
    TRY(line_reader_open(path, follow, &source->lines, err));
    return begin_file(source, err);
}

static void close_current(file_source *source) {
    source->finished_bytes += line_reader_describe(source->lines).read_bytes;
    line_reader_close(source->lines);
    source->lines = NULL;
}

static slice first_line(slice text) {
    return slice_between(text.data, memchr(text.data, '\n', text.size));
}

static void skip_line(chunk *c) {
    c->text = slice_skip(c->text, first_line(c->text).size + 1);
    c->skipped_lines++;
}

static oriel_status detect_layouts(file_source *source, chunk *c, oriel_error *err) {
    while (c->text.size > 0 && line_is_blank(first_line(c->text))) skip_line(c);
    if (c->text.size == 0) return ORIEL_OK;
    input_file *file = source->file;
    const line_layout **layouts;
    TRY(ALLOCATE(&source->arena, layouts, source->reader_count, err));
    bool has_header = false;
    for (size_t i = 0; i < source->reader_count; i++) {
        oriel_status status = line_layout_detect(
            &source->readers[i]->source->format, path_without_compression(file->path),
            first_line(c->text), &source->arena, &layouts[i], err);
        if (status == ORIEL_BAD_DATA) error_prefix(err, "%s", file->path);
        TRY(status);
        has_header |= line_layout_has_header(layouts[i]);
    }
    if (has_header) skip_line(c);
    file->layouts = layouts;
    c->is_first = true;
    return ORIEL_OK;
}

static oriel_status read_chunk(file_source *source, chunk *c, oriel_error *err) {
    if (!source->lines && source->next_path == source->path_count) {
        c->kind = CHUNK_END;
        return ORIEL_OK;
    }
    if (!source->lines) TRY(open_next(source, err));
    read_outcome result;
    TRY(line_reader_next(source->lines, source->block_bytes, &c->block, &result, err));
    line_reader_info info = line_reader_describe(source->lines);
    c->file = source->file;
    c->time_ms = info.is_live ? wall_clock_ms() : MAX(info.modified_ms, 0);
    c->read_bytes = source->finished_bytes + info.read_bytes;
    switch (result) {
    case READ_NOT_YET: c->kind = CHUNK_NOT_YET; return ORIEL_OK;
    case READ_TOO_LONG: c->kind = CHUNK_TOO_LONG; return ORIEL_OK;
    case READ_ROTATED: c->kind = CHUNK_ROTATED; return begin_file(source, err);
    case READ_END:
        c->kind = CHUNK_FILE_END;
        close_current(source);
        return ORIEL_OK;
    default:
        c->kind = CHUNK_LINES;
        c->text = buffer_slice(&c->block);
        return source->file->layouts ? ORIEL_OK : detect_layouts(source, c, err);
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
    event_time_assign(def, result, &c->scratch);
}

static oriel_status decode_chunk(const file_source *source, chunk *c, oriel_error *err) {
    if (c->decoders_file != c->file) TRY(make_decoders(source, c, err));
    arena_reset(&c->scratch);
    slice *lines;
    TRY(lines_split(c->text, source->cpu, &c->scratch, &lines, &c->line_count, err));
    TRY(ALLOCATE(&c->scratch, c->results, source->reader_count, err));
    for (size_t i = 0; i < source->reader_count; i++) {
        TRY(line_decode(c->decoders[i], lines, c->line_count, &c->scratch, &c->results[i], err));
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
