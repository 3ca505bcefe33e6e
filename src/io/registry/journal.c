/* journal.c - Replays a registry's changes, and appends new ones. */
#include "io/registry/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "io/registry/schema_wire.h"

#define HEADER_START "Oriel schema registry, format "
#define HEADER HEADER_START "1\n"

enum { DIRECTORY_MODE = 0777, FILE_MODE = 0666, WORD_BYTES = 8, READ_BYTES = 64 << 10 };

struct journal {
    char path[PATH_MAX + sizeof "/registry/journal"];
    int fd;
    off_t size;
    bool is_in_doubt; /* A failed write could not be taken back. */
};

static oriel_status fail_system(const journal *j, const char *verb, oriel_error *err) {
    return fail(err, ORIEL_IO, "cannot %s %s: %s", verb, j->path, strerror(errno));
}

static bool cut_back(const journal *j) {
    return ftruncate(j->fd, j->size) == 0 && fsync(j->fd) == 0;
}

static oriel_status append(journal *j, slice bytes, oriel_error *err) {
    if (j->is_in_doubt)
        return fail(err, ORIEL_IO, "a write to %s has failed, so it takes no more until a restart",
                    j->path);
    size_t done = 0;
    for (ssize_t size = 1; size > 0 && done < bytes.size; done += (size_t)MAX(size, 0))
        size = pwrite(j->fd, bytes.data + done, bytes.size - done, j->size + (off_t)done);
    if (done == bytes.size && fdatasync(j->fd) == 0) {
        j->size += (off_t)done;
        return ORIEL_OK;
    }
    oriel_status status = fail_system(j, "write to", err);
    j->is_in_doubt = !cut_back(j);
    return status;
}

static uint64_t checksum_of_size(uint64_t size) {
    char word[WORD_BYTES];
    store_be64(word, size);
    return stable_hash((slice){word, sizeof word}, 0);
}

static oriel_status record_change(void *context, const store_change *change, oriel_error *err) {
    arena scratch = {0};
    buffer body = buffer_in(&scratch), entry = buffer_in(&scratch);
    wire_put_change(&body, change);
    wire_put_word(&entry, body.size);
    wire_put_word(&entry, checksum_of_size(body.size));
    buffer_append(&entry, buffer_slice(&body));
    wire_put_word(&entry, stable_hash(buffer_slice(&body), 0));
    oriel_status status = arena_check(&scratch, err);
    if (status == ORIEL_OK) status = append(context, buffer_slice(&entry), err);
    arena_release(&scratch);
    return status;
}

/* ---- Replaying ---- */

/* A loss of power can leave a file longer than what was written to it. */
static bool is_blank(slice bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] != 0) return false;
    return true;
}

/* Leaves in *rest the entry that was cut short, if there is one. */
static oriel_status replay_entries(schema_store *store, slice *rest, arena *a, oriel_error *err) {
    while (!is_blank(*rest)) {
        wire_reader in = {.rest = *rest};
        uint64_t size = wire_take_word(&in);
        bool is_sound = wire_take_word(&in) == checksum_of_size(size);
        if (in.is_damaged || (is_sound && size + WORD_BYTES > in.rest.size)) break;
        slice body = wire_take_exactly(&in, is_sound ? size : 0);
        if (!is_sound || wire_take_word(&in) != stable_hash(body, 0))
            return fail(err, ORIEL_BAD_DATA, "an entry fails its checksum");
        TRY(schema_store_replay(store, body, a, err));
        *rest = in.rest;
    }
    return ORIEL_OK;
}

static oriel_status read_all(const journal *j, buffer *out, oriel_error *err) {
    for (;;) {
        char *room = buffer_reserve(out, READ_BYTES);
        if (!room) return fail_nomem(err);
        ssize_t size = read(j->fd, room, READ_BYTES);
        if (size <= 0) return size < 0 ? fail_system(j, "read", err) : ORIEL_OK;
        out->size += (size_t)size;
    }
}

static oriel_status replay(journal *j, schema_store *store, arena *a, oriel_error *err) {
    buffer file = buffer_in(a);
    TRY(read_all(j, &file, err));
    slice rest = buffer_slice(&file);
    if (slice_has_prefix(slice_of(HEADER), rest)) return append(j, slice_of(HEADER), err);
    if (!slice_starts_with(rest, HEADER))
        return fail(err, ORIEL_BAD_DATA,
                    slice_starts_with(rest, HEADER_START)
                        ? "%s has a newer format than Oriel " ORIEL_VERSION
                          " reads; use the version that wrote it"
                        : "%s is not a schema registry of Oriel's",
                    j->path);
    rest = slice_skip(rest, strlen(HEADER));
    oriel_status status = replay_entries(store, &rest, a, err);
    j->size = (off_t)(file.size - rest.size);
    if (status == ORIEL_BAD_DATA) {
        error_prefix(err, "%s is damaged at byte %zu", j->path, (size_t)j->size);
        error_append(err, "; restore it from a copy");
    }
    TRY(status);
    return rest.size == 0 || cut_back(j) ? ORIEL_OK : fail_system(j, "write to", err);
}

/* ---- Opening ---- */

static bool sync_folder(const char *path) {
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return false;
    bool is_synced = fsync(fd) == 0;
    close(fd);
    return is_synced;
}

static oriel_status open_file(journal *j, const char *data_dir, oriel_error *err) {
    char folder[PATH_MAX + sizeof "/registry"];
    snprintf(folder, sizeof folder, "%s/registry", data_dir);
    snprintf(j->path, sizeof j->path, "%s/journal", folder);
    if (mkdir(folder, DIRECTORY_MODE) != 0 && errno != EEXIST) return fail_system(j, "create", err);
    j->fd = open(j->path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (j->fd < 0 || !sync_folder(folder) || !sync_folder(data_dir))
        return fail_system(j, "open", err);
    if (flock(j->fd, LOCK_EX | LOCK_NB) == 0) return ORIEL_OK;
    if (errno != EWOULDBLOCK) return fail_system(j, "lock", err);
    return fail(err, ORIEL_MISUSE, "the data directory %s is in use by another process", data_dir);
}

oriel_status journal_open(const char *data_dir, schema_store *store, journal **out,
                          oriel_error *err) {
    journal *j = *out = calloc(1, sizeof *j);
    if (!j) return fail_nomem(err);
    j->fd = -1;
    TRY(open_file(j, data_dir, err));
    arena scratch = {0};
    oriel_status status = replay(j, store, &scratch, err);
    arena_release(&scratch);
    store->record = record_change;
    store->context = j;
    return status;
}

void journal_close(journal *j) {
    if (j && j->fd >= 0) close(j->fd);
    free(j);
}
