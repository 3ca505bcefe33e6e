/* history_file.c - Each line is one entry as a JSON string; any other line is passed over.
 *
 * libedit can only write a history whole, so that of two shells the last to end would win. Here
 * each appends, under a lock. */
#include "cli/shell/history_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json.h"
#include "cli/cli.h"
#include "sql/secrets.h"

enum { PRIVATE_FILE = 0600, PRIVATE_DIRECTORY = 0700, MOST_LINES = 2 * HISTORY_ENTRIES };

static oriel_status fail_to_keep(const char *path, oriel_error *err) {
    return fail(err, ORIEL_IO, "cannot keep the history in %s: %s", path, strerror(errno));
}

oriel_status history_file_prepare(arena *a, const char **path, oriel_error *err) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    bool has_state = state && state[0] == '/';
    *path = NULL;
    if (!has_state && !(home && *home)) return ORIEL_OK;
    char *text = has_state ? arena_printf(a, "%s/oriel/history", state)
                           : arena_printf(a, "%s/.local/state/oriel/history", home);
    if (!text) return fail_nomem(err);
    for (char *slash = strchr(text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(text, PRIVATE_DIRECTORY) != 0 && errno != EEXIST) return fail_to_keep(text, err);
        *slash = '/';
    }
    *path = text;
    return ORIEL_OK;
}

static oriel_status open_locked(const char *path, int *fd, oriel_error *err) {
    *fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, PRIVATE_FILE);
    if (*fd < 0) return fail_to_keep(path, err);
    struct stat info;
    if (fstat(*fd, &info) == 0 && S_ISREG(info.st_mode)) fchmod(*fd, PRIVATE_FILE);
    flock(*fd, LOCK_EX);
    return ORIEL_OK;
}

static oriel_status write_text(int fd, const char *path, slice text, oriel_error *err) {
    while (text.size > 0) {
        ssize_t size = write(fd, text.data, text.size);
        if (size < 0) return fail_to_keep(path, err);
        text = slice_skip(text, (size_t)size);
    }
    return ORIEL_OK;
}

static slice last_lines(slice text, size_t count) {
    size_t start = text.size;
    for (size_t seen = 0; start > 0; start--)
        if (text.data[start - 1] == '\n' && seen++ == count) break;
    return slice_skip(text, start);
}

static oriel_status read_recent(int fd, const char *path, arena *a, slice *recent,
                                oriel_error *err) {
    buffer text = buffer_in(a);
    TRY(read_whole_file(path, &text, err));
    *recent = last_lines(buffer_slice(&text), HISTORY_ENTRIES);
    if (last_lines(buffer_slice(&text), MOST_LINES).size == text.size) return ORIEL_OK;
    return ftruncate(fd, 0) == 0 ? write_text(fd, path, *recent, err) : fail_to_keep(path, err);
}

oriel_status history_file_load(const char *path, void (*take)(void *context, const char *entry),
                               void *context, oriel_error *err) {
    int fd;
    TRY(open_locked(path, &fd, err));
    arena a = {0};
    slice rest = slice_of("");
    oriel_status status = read_recent(fd, path, &a, &rest, err);
    close(fd);
    for (const char *end; status == ORIEL_OK && (end = memchr(rest.data, '\n', rest.size));) {
        slice line = slice_between(rest.data, end);
        rest = slice_skip(rest, line.size + 1);
        const json *entry;
        bool is_entry = json_parse(&a, line, &entry, err) == ORIEL_OK && entry->kind == JSON_STRING;
        const char *text = is_entry ? arena_text(&a, entry->text) : NULL;
        if (text) take(context, text);
        status = arena_check(&a, err);
    }
    arena_release(&a);
    return status;
}

oriel_status history_file_append(const char *path, slice entry, oriel_error *err) {
    slice rest = entry, secret;
    if (sql_next_secret(&rest, &secret)) return ORIEL_OK;
    int fd;
    TRY(open_locked(path, &fd, err));
    buffer line = {0};
    json_append_string(&line, entry);
    buffer_append_char(&line, '\n');
    oriel_status status = buffer_check(&line, err);
    if (status == ORIEL_OK) status = write_text(fd, path, buffer_slice(&line), err);
    buffer_release(&line);
    close(fd);
    return status;
}
