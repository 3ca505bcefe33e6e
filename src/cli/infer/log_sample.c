/* log_sample.c - Judges by the first line, and by the file's name. */
#include "cli/infer/log_sample.h"

#include "base/text.h"
#include "format/access_log.h"
#include "format/file_top.h"

enum { LONGEST_FIRST_LINE = 1 << 16 };

static oriel_status peek_first_line(line_reader *reader, slice *line, oriel_error *err) {
    peek_outcome outcome;
    TRY(line_reader_peek(reader, LONGEST_FIRST_LINE, line, &outcome, err));
    const char *end = line->size > 0 ? memchr(line->data, '\n', line->size) : NULL;
    *line = text_trim(end ? slice_between(line->data, end) : *line);
    return ORIEL_OK;
}

static bool is_named_log(slice path) {
    /* A rotated log ends in a number, as in app.log.1. */
    while (path.size > 0 && (is_digit(path.data[path.size - 1]) || slice_ends_with(path, ".")))
        path.size--;
    return has_extension(path, ".log");
}

oriel_status log_kind_of(line_reader *reader, const char *path, const file_sample *sample,
                         log_kind *out, oriel_error *err) {
    slice name = path_without_compression(path), line, parts[ACCESS_PART_COUNT];
    *out = LOG_NONE;
    if (sample->dialect.framing != FRAME_CSV || is_named_csv(name)) return ORIEL_OK;
    TRY(peek_first_line(reader, &line, err));
    if (line.size == 0) return ORIEL_OK;
    bool is_sentence = sample->dialect.field_count == 1 && text_count(line, ' ') > 0;
    if (!access_log_cut(line, parts))
        *out = LOG_OF_ACCESS;
    else if (is_sentence || is_named_log(name))
        *out = LOG_OF_OTHER;
    return ORIEL_OK;
}
