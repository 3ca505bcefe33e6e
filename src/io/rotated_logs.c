/* rotated_logs.c - Names say which files are a log's; the times of their last changes order them.
 */
#include "io/rotated_logs.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "io/line_reader.h"

typedef struct rotated_log {
    const char *path;
    struct timespec modified;
} rotated_log;

typedef struct log_list {
    arena *arena;
    rotated_log *logs;
    size_t count;
} log_list;

static bool is_rotation_of(const char *name, const char *log_name) {
    slice plain = path_without_compression(name);
    if (plain.size <= strlen(log_name) || !slice_starts_with(plain, log_name)) return false;
    slice suffix = slice_skip(plain, strlen(log_name));
    return slice_equal(suffix, slice_of(".old")) ||
           (strchr(".-_", suffix.data[0]) && strspn(suffix.data, "0123456789.-_T") >= suffix.size);
}

/* On a tie, log.2 is older than log.1. */
static int compare_ages(const void *left, const void *right) {
    const rotated_log *a = left, *b = right;
    int order = COMPARE(a->modified.tv_sec, b->modified.tv_sec);
    if (order == 0) order = COMPARE(a->modified.tv_nsec, b->modified.tv_nsec);
    return order ? order : strverscmp(b->path, a->path);
}

static oriel_status gather(log_list *list, DIR *listing, slice directory, const char *log_name,
                           oriel_error *err) {
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (!is_rotation_of(entry->d_name, log_name)) continue;
        const char *path =
            arena_printf(list->arena, "%.*s%s", SLICE_ARGS(directory), entry->d_name);
        if (!path) return fail_nomem(err);
        struct stat facts;
        if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) continue;
        rotated_log found = {path, facts.st_mtim};
        TRY(APPEND(list->arena, list->logs, list->count, found, err));
    }
    return ORIEL_OK;
}

oriel_status rotated_logs_list(const char *path, arena *a, const char ***paths, size_t *count,
                               oriel_error *err) {
    *count = 0;
    const char *slash = strrchr(path, '/'), *log_name = slash ? slash + 1 : path;
    const char *directory = arena_text(a, slice_between(path, log_name));
    if (!directory) return fail_nomem(err);
    DIR *listing = opendir(*directory ? directory : ".");
    if (!listing) return ORIEL_OK;
    log_list list = {.arena = a};
    oriel_status status = gather(&list, listing, slice_of(directory), log_name, err);
    closedir(listing);
    TRY(status);
    if (list.count) qsort(list.logs, list.count, sizeof *list.logs, compare_ages);
    TRY(ALLOCATE(a, *paths, list.count, err));
    for (; *count < list.count; ++*count) (*paths)[*count] = list.logs[*count].path;
    return ORIEL_OK;
}
