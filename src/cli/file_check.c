/* file_check.c - Files are compared by device and inode, so no link or spelling hides that two are
 * one. A file that is yet to be made is known by its directory and its name. */
#include "cli/file_check.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct used_file {
    const char *role, *path;
    bool is_written;
    struct stat status;
    const char *new_name; /* If this is set, `status` is the directory's. */
} used_file;

typedef struct file_list {
    arena *arena;
    used_file *files;
    size_t count;
} file_list;

static const char *name_of(const used_file *file) {
    if (!is_standard_stream(file->path)) return file->path;
    return file->is_written ? "standard output" : "standard input";
}

static oriel_status refuse(const used_file *file, int cause, oriel_error *err) {
    return fail(err, ORIEL_IO, "cannot %s %s: %s", file->is_written ? "write" : "read",
                name_of(file), strerror(cause));
}

static oriel_status examine_new(used_file *file, arena *a, oriel_error *err) {
    const char *slash = strrchr(file->path, '/');
    file->new_name = slash ? slash + 1 : file->path;
    const char *directory = slash ? arena_text(a, slice_between(file->path, slash + 1)) : ".";
    if (!directory) return fail_nomem(err);
    if (stat(directory, &file->status) != 0 || access(directory, W_OK | X_OK) != 0)
        return refuse(file, errno, err);
    return ORIEL_OK;
}

static oriel_status examine(used_file *file, arena *a, oriel_error *err) {
    if (is_standard_stream(file->path)) {
        int fd = file->is_written ? STDOUT_FILENO : STDIN_FILENO;
        return fstat(fd, &file->status) == 0 ? ORIEL_OK : refuse(file, errno, err);
    }
    if (stat(file->path, &file->status) != 0)
        return errno == ENOENT && file->is_written ? examine_new(file, a, err)
                                                   : refuse(file, errno, err);
    if (S_ISDIR(file->status.st_mode)) return refuse(file, EISDIR, err);
    if (access(file->path, file->is_written ? W_OK : R_OK) != 0) return refuse(file, errno, err);
    return ORIEL_OK;
}

/* A device or a socket, such as /dev/null or the terminal, holds nothing to overwrite. */
static bool is_same_file(const used_file *a, const used_file *b) {
    if (a->status.st_dev != b->status.st_dev || a->status.st_ino != b->status.st_ino) return false;
    if (a->new_name && b->new_name) return strcmp(a->new_name, b->new_name) == 0;
    return !S_ISCHR(a->status.st_mode) && !S_ISSOCK(a->status.st_mode);
}

static oriel_status check_pair(const used_file *earlier, const used_file *later, oriel_error *err) {
    if (is_standard_stream(earlier->path) && is_standard_stream(later->path) &&
        earlier->is_written == later->is_written)
        return fail(err, ORIEL_MISUSE, "%s is used twice", name_of(later));
    if (!later->is_written || !is_same_file(earlier, later)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s (%s) would overwrite %s (%s)", later->role, name_of(later),
                earlier->role, name_of(earlier));
}

static oriel_status check_resumable(const used_file *input, oriel_error *err) {
    if (S_ISREG(input->status.st_mode) && !is_standard_stream(input->path)) return ORIEL_OK;
    const char *kind = S_ISFIFO(input->status.st_mode) ? "a pipe" : "not a named, regular file";
    return fail(err, ORIEL_MISUSE,
                "%s is %s, so it cannot be read again after a crash, as --data-dir needs. Write it "
                "to a file, and read that with --follow",
                name_of(input), kind);
}

/* What is read must be added before what is written. */
static oriel_status add(file_list *list, const char *role, const char *path, bool is_written,
                        oriel_error *err) {
    used_file file = {.role = role, .path = path, .is_written = is_written};
    TRY(examine(&file, list->arena, err));
    if (is_written || is_standard_stream(path))
        for (size_t i = 0; i < list->count; i++) TRY(check_pair(&list->files[i], &file, err));
    return APPEND(list->arena, list->files, list->count, file, err);
}

static bool has_rows_on_standard_output(const bindings *b) {
    for (size_t i = 0; i < b->output_count; i++)
        if (is_standard_stream(b->outputs[i].path)) return true;
    return false;
}

oriel_status check_files(const script *s, const bindings *b, oriel_error *err) {
    file_list list = {.arena = s->arena};
    for (size_t i = 0; i < s->text_count; i++)
        if (s->texts[i].path) TRY(add(&list, "the script", s->texts[i].path, false, err));
    if (s->options->config_path)
        TRY(add(&list, "the settings", s->options->config_path, false, err));
    for (size_t i = 0; i < b->input_count; i++) {
        TRY(add(&list, "an input", b->inputs[i].path, false, err));
        if (s->options->data_dir && !s->is_on_broker)
            TRY(check_resumable(&list.files[list.count - 1], err));
    }
    for (size_t i = 0; i < b->output_count; i++)
        TRY(add(&list, "an output", b->outputs[i].path, true, err));

    const char *summary = s->options->summary_path;
    bool follows_rows = summary && is_standard_stream(summary) && has_rows_on_standard_output(b);
    return summary && !follows_rows ? add(&list, "the summary", summary, true, err) : ORIEL_OK;
}
