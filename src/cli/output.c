/* output.c - Joins a row_writer to an output_file. */
#include "cli/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "format/file_top.h"
#include "io/line_reader.h"

static const struct {
    const char *extension;
    output_format format;
    char delimiter;
} extensions[] = {
    {".json", OUTPUT_JSON, 0},       {".jsonl", OUTPUT_JSON, 0}, {".ndjson", OUTPUT_JSON, 0},
    {".csv", OUTPUT_CSV, 0},         {".tsv", OUTPUT_CSV, '\t'}, {".txt", OUTPUT_TABLE, 0},
    {".records", OUTPUT_RECORDS, 0},
};

static bool is_terminal(const char *path) {
    return is_standard_stream(path) && isatty(STDOUT_FILENO);
}

/* Also by a name such as /dev/stdout or /dev/tty. Only a device is opened to find out. */
static bool leads_to_terminal(const char *path) {
    struct stat facts;
    if (is_standard_stream(path)) return is_terminal(path);
    if (stat(path, &facts) != 0 || !S_ISCHR(facts.st_mode)) return false;
    int fd = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return false;
    bool is_one = isatty(fd);
    close(fd);
    return is_one;
}

row_writer_options output_style(const char *path, const run_options *options) {
    row_writer_options style = {
        .format = is_terminal(path) ? OUTPUT_TABLE : OUTPUT_JSON,
        .exact_csv = options->exact_csv,
        .is_for_terminal = leads_to_terminal(path),
        .colour = is_standard_stream(path) && wants_colour(STDOUT_FILENO),
        .screen_width = is_terminal(path) ? terminal_width(STDOUT_FILENO) : 0,
    };
    if (options->has_format) style.format = options->format;
    for (size_t i = 0; i < LENGTH(extensions); i++) {
        if (!has_extension(path_without_compression(path), extensions[i].extension)) continue;
        style.format = extensions[i].format;
        style.delimiter = extensions[i].delimiter;
    }
    return style;
}

oriel_status output_init(output *out, const char *path, const record_format *format,
                         const row_writer_options *style, progress *bar, oriel_error *err) {
    *out = (output){.path = path, .bar = is_terminal(path) ? bar : NULL};
    return format ? row_writer_new(format, style, &out->writer, err) : ORIEL_OK;
}

static oriel_status open_once(output *out, oriel_error *err) {
    return out->file ? ORIEL_OK : output_file_open(out->path, out->start, &out->file, err);
}

static oriel_status send(output *out, bool at_once, oriel_error *err) {
    if (out->bar && output_file_buffer(out->file)->size) progress_clear(out->bar);
    oriel_status status =
        at_once || out->bar ? output_file_flush(out->file, err) : output_file_spill(out->file, err);
    out->is_abandoned = is_standard_stream(out->path) && output_file_is_abandoned(out->file);
    return out->is_abandoned ? ORIEL_OK : status;
}

oriel_status output_write(void *context, const batch *rows, oriel_error *err) {
    output *out = context;
    if (out->is_abandoned || rows->row_count == 0) return ORIEL_OK;
    TRY(open_once(out, err));
    TRY(row_writer_write(out->writer, rows, output_file_buffer(out->file), err));
    out->row_count += rows->row_count;
    return send(out, false, err);
}

oriel_status output_flush(output *out, oriel_error *err) {
    TRY(open_once(out, err));
    TRY(row_writer_flush(out->writer, output_file_buffer(out->file), err));
    return send(out, true, err);
}

oriel_status output_settle(output *out, output_extent *extent, oriel_error *err) {
    *extent = out->start;
    return out->file ? output_file_settle(out->file, extent, err) : ORIEL_OK;
}

static oriel_status finish(output *out, const char *trailer, oriel_error *err) {
    TRY(open_once(out, err));
    buffer *text = output_file_buffer(out->file);
    if (out->writer) TRY(row_writer_finish(out->writer, text, err));
    if (trailer) buffer_append_text(text, trailer);
    return send(out, true, err);
}

static oriel_status release(output *out, oriel_error *err) {
    oriel_status status = output_file_close(out->file, err);
    row_writer_free(out->writer);
    out->file = NULL;
    out->writer = NULL;
    return out->is_abandoned ? ORIEL_OK : status;
}

oriel_status output_close(output *out, const char *trailer, oriel_error *err) {
    oriel_status status = finish(out, trailer, err);
    if (status == ORIEL_OK) return release(out, err);
    release(out, &(oriel_error){0});
    return status;
}

void output_abort(output *out) {
    oriel_error second_failure; /* The first is the one to tell. */
    if (out->file) finish(out, NULL, &second_failure);
    release(out, &second_failure);
}
