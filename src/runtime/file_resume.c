/* file_resume.c - Opens a topic's files where an earlier run left them.
 *
 * Places and paths are paired in order. The paths may leave out files at the front that were read
 * to their end, and may add files at the back. */
#include <inttypes.h>

#include "io/rotated_logs.h"
#include "runtime/file_source.h"

static oriel_status take_places(file_source *source, file_place **places, size_t *count,
                                oriel_error *err) {
    wire_reader in = {.rest = buffer_slice(&source->topic->position)};
    while (in.rest.size)
        TRY(APPEND(&source->arena, *places, *count, file_place_take(&in, &source->arena), err));
    TRY(arena_check(&source->arena, err));
    return wire_check(&in, err);
}

static size_t count_left_out(const file_source *source, const file_place *places, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(places[i].path, source->paths[0]) == 0) return i;
    return 0;
}

/* The top of the file is read again, for its layouts. */
static oriel_status go_to_place(file_source *source, const text_place *place, place_match *match,
                                oriel_error *err) {
    uint64_t passed_bytes = text_place_offset(place) - place->head.offset;
    if (passed_bytes > 0) {
        TRY(line_reader_go_to_top(source->lines, place, match, err));
        if (*match != PLACE_FOUND) return ORIEL_OK;
        TRY(file_source_find_layouts(source, NULL, err));
        source->top_bytes -= MIN(source->top_bytes, passed_bytes);
    }
    return line_reader_resume(source->lines, place, match, err);
}

/* Leaves the file open if the place is found. `rotated_path` is as for file_source_open. */
static oriel_status try_file(file_source *source, const char *rotated_path, const file_place *place,
                             place_match *match, oriel_error *err) {
    oriel_status status = file_source_open(source, rotated_path, err);
    if (status == ORIEL_OK) status = go_to_place(source, &place->text, match, err);
    if (status != ORIEL_OK || *match != PLACE_FOUND) {
        file_source_drop(source);
        return status;
    }
    source->file->is_resumed = true;
    /* A file that has been touched but has not grown keeps its time. */
    if (source->file->size_bytes == place->size_bytes) source->file->time_ms = place->time_ms;
    return ORIEL_OK;
}

/* The rest of the file that holds the place is read first, then any that were rotated after it. */
static oriel_status try_rotated_logs(file_source *source, const file_place *place,
                                     oriel_error *err) {
    const char **paths;
    size_t count;
    TRY(rotated_logs_list(source->paths[source->path_index], &source->arena, &paths, &count, err));
    for (size_t i = count; i-- > 0 && !source->lines;) {
        place_match match;
        TRY(try_file(source, paths[i], place, &match, err));
        source->rotated_paths = paths + i + 1;
        source->rotated_count = source->lines ? count - i - 1 : 0;
    }
    return ORIEL_OK;
}

static oriel_status refuse_file(const char *path, const file_place *place, place_match match,
                                oriel_error *err) {
    if (match == PLACE_MID_LINE)
        return fail(err, ORIEL_BAD_DATA,
                    "%s:%" PRIu64 " has grown since an earlier run took it for the whole last "
                    "line. With --keep-open, a line waits for its newline",
                    path, place->line_count);
    return fail(err, ORIEL_BAD_DATA,
                "%s has been %s since an earlier run read %s up to line %" PRIu64
                ". Put that file back, or add --new-input if this one holds only new records",
                path, match == PLACE_CUT_OFF ? "truncated or replaced" : "replaced or changed",
                strcmp(path, place->path) == 0 ? "it" : place->path, place->line_count);
}

/* Leaves no file open if this one is new input. */
static oriel_status open_at(file_source *source, const file_place *place, oriel_error *err) {
    place_match match;
    TRY(try_file(source, NULL, place, &match, err));
    if (!source->lines && match != PLACE_MID_LINE && source->follow)
        TRY(try_rotated_logs(source, place, err));
    if (source->lines || (source->takes_new_input && match != PLACE_MID_LINE)) return ORIEL_OK;
    return refuse_file(source->paths[source->path_index], place, match, err);
}

static oriel_status pass_finished_file(file_source *source, const file_place *next,
                                       oriel_error *err) {
    const char *path = source->paths[source->path_index];
    if (source->path_index + 1 == source->path_count)
        return fail(err, ORIEL_MISUSE,
                    "an earlier run went on from %s to %s, so that must be an input too", path,
                    next->path);
    slice rest;
    peek_outcome seen;
    TRY(line_reader_peek(source->lines, 1, &rest, &seen, err));
    TRY(line_reader_check(source->lines, err));
    file_source_close(source);
    if (rest.size == 0) return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA,
                "%s has grown since an earlier run went on to %s; move its new lines to a file of "
                "their own, and name that last",
                path, next->path);
}

oriel_status file_source_resume(file_source *source, oriel_error *err) {
    file_place *places = NULL;
    size_t count = 0;
    TRY(ALLOCATE(&source->arena, source->places, source->path_count, err));
    TRY(take_places(source, &places, &count, err));
    for (size_t i = count_left_out(source, places, count); i < count; i++) {
        size_t index = source->path_index;
        TRY(open_at(source, &places[i], err));
        if (!source->lines) break;
        source->places[index] = places[i];
        source->places[index].path = source->paths[index];
        source->place_count = index + 1;
        if (i + 1 < count) TRY(pass_finished_file(source, &places[i + 1], err));
    }
    return ORIEL_OK;
}
