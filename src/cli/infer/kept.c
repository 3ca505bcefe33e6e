/* kept.c - Inferred declarations in a data directory. A file that has grown or been rotated could
 * give other types than those that the stored state was made with.
 *
 * Each is under the key "d" and its stream's name: the options that it was inferred with, the size
 * of its sample, its SQL and its advice on time. */
#include <unistd.h>

#include "base/wire.h"
#include "cli/run.h"

static slice key_of(const script *s, const char *name) {
    buffer key = buffer_in(s->arena);
    buffer_printf(&key, "d%s", name);
    return buffer_slice(&key);
}

static void put_text_or_none(buffer *out, const char *text) {
    wire_put_bytes(out, slice_of(text ? text : ""));
}

static void put_options(buffer *out, const run_options *options, const char *name) {
    put_text_or_none(out, time_path_for(options, name));
    put_text_or_none(out, options->time_format);
    wire_put_unsigned(out, options->sample_mib);
    wire_put_unsigned(out, options->header.is_stated ? options->header.line + 1 : 0);
}

oriel_status kept_declarations_save(const script *s, state_store *store, oriel_error *err) {
    for (size_t i = 0; i < s->inferred.count; i++) {
        const inferred_stream *stream = &s->inferred.streams[i];
        slice key = key_of(s, stream->name);
        buffer bytes = buffer_in(s->arena);
        put_options(&bytes, s->options, stream->name);
        wire_put_unsigned(&bytes, stream->declaration.record_count);
        put_text_or_none(&bytes, stream->declaration.sql);
        put_text_or_none(&bytes, stream->declaration.time_advice);
        TRY(arena_check(s->arena, err));
        TRY(store->put(store, key, buffer_slice(&bytes), err));
    }
    return ORIEL_OK;
}

/* Leaves `out` empty if there is no such key. */
static oriel_status read_stored(const char *directory, slice key, buffer *out, oriel_error *err) {
    database *db;
    session *files = NULL;
    bool found;
    TRY(database_open(directory, 0, &db, err));
    oriel_status status = session_open(db, FILES_SESSION_NAME, &files, err);
    if (status == ORIEL_OK)
        status = session_store(files)->get(session_store(files), key, out, &found, err);
    session_close(files);
    database_close(db);
    return status;
}

oriel_status kept_declaration_find(const script *s, const char *name, declaration *out,
                                   oriel_error *err) {
    const run_options *options = s->options;
    /* Opening a directory would create it, before the SQL is known to be valid. */
    if (!options->data_dir || options->resets.count > 0 || access(options->data_dir, F_OK) != 0)
        return ORIEL_OK;
    slice key = key_of(s, name);
    buffer bytes = buffer_in(s->arena), asked = buffer_in(s->arena);
    put_options(&asked, options, name);
    TRY(arena_check(s->arena, err));
    TRY(read_stored(options->data_dir, key, &bytes, err));
    if (!slice_has_prefix(buffer_slice(&bytes), buffer_slice(&asked))) return ORIEL_OK;
    wire_reader in = {.rest = slice_skip(buffer_slice(&bytes), asked.size)};
    out->record_count = wire_take_unsigned(&in);
    out->sql = arena_text(s->arena, wire_take_bytes(&in));
    out->time_advice = arena_text(s->arena, wire_take_bytes(&in));
    TRY(arena_check(s->arena, err));
    return wire_check_end(&in, err);
}
