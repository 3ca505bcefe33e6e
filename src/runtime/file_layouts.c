/* file_layouts.c - Looks ahead in a file until each of a topic's readers knows its layout. */
#include "runtime/file_source.h"

enum { SAMPLE_BYTES = 64 << 10 };

static oriel_status adopt_tops(file_source *source, const file_top *tops, oriel_error *err) {
    input_file *file = source->file;
    slice name = path_without_compression(source->paths[file->index]);
    arena *a = &source->arena;
    const line_layout **layouts;
    TRY(ALLOCATE(a, layouts, source->reader_count, err));
    file->dialect = tops->dialect;
    for (size_t i = 0; i < source->reader_count; i++) {
        TRY(line_layout_new(&source->readers[i]->source->format, name, &tops[i], a, &layouts[i],
                            err));
        source->top_bytes = MAX(source->top_bytes, tops[i].size);
        /* The readers share their records, and lines are all that any two can agree on. */
        if (tops[i].dialect.framing != tops->dialect.framing ||
            tops[i].dialect.delimiter != tops->dialect.delimiter)
            file->dialect.framing = FRAME_LINES;
    }
    line_reader_set_dialect(source->lines, &file->dialect);
    file->layouts = layouts;
    return ORIEL_OK;
}

static oriel_status find_tops(file_source *source, const file_start *start, arena *scratch,
                              oriel_error *err) {
    file_top *tops;
    TRY(ALLOCATE(scratch, tops, source->reader_count, err));
    for (size_t i = 0; i < source->reader_count; i++) {
        TRY(file_top_find(&source->readers[i]->source->format, start, scratch, &tops[i], err));
        if (!tops[i].is_found) return ORIEL_OK;
    }
    return adopt_tops(source, tops, err);
}

static oriel_status try_text(file_source *source, slice text, bool is_whole, oriel_error *err) {
    file_start start = {.name = path_without_compression(source->paths[source->file->index]),
                        .text = text,
                        .is_whole = is_whole};
    arena scratch = {0};
    oriel_status status = find_tops(source, &start, &scratch, err);
    arena_release(&scratch);
    if (status == ORIEL_BAD_DATA) error_prefix(err, "%s", source->file->path);
    return status;
}

oriel_status file_source_find_layouts(file_source *source, top_wait *wait, oriel_error *err) {
    const input_file *file = source->file;
    peek_outcome seen = PEEK_MORE;
    slice text = {0};
    for (size_t size = SAMPLE_BYTES; seen == PEEK_MORE && !file->layouts; size *= 2) {
        TRY(line_reader_peek(source->lines, size, &text, &seen, err));
        TRY(try_text(source, text, seen == PEEK_ALL, err));
    }
    if (file->layouts || seen == PEEK_ALL) return ORIEL_OK;
    if (wait && seen == PEEK_NOT_YET) {
        *wait = WAIT_IN_THIS_RUN;
        return ORIEL_OK;
    }
    /* Its lines may be a title, which only the header below them will show. */
    if (wait && line_reader_describe(source->lines).has_left_line) {
        *wait = WAIT_FOR_LATER_RUN;
        return line_reader_check(source->lines, err);
    }
    text.size = records_whole_size(&(file_dialect){0}, text, false);
    return try_text(source, text, true, err);
}
