/* output_marks.c - The marks are one record, under the key "o", with their members in order. */
#include "cli/output_marks.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/wire.h"

#define MARKS_KEY slice_of("o")

static void put_print(buffer *out, file_print print) {
    wire_put_unsigned(out, print.size);
    wire_put_word(out, print.hash);
}

static file_print take_print(wire_reader *in) {
    uint64_t size = wire_take_unsigned(in);
    return (file_print){size, wire_take_word(in)};
}

static void put_mark(buffer *out, const output_mark *mark) {
    wire_put_bytes(out, slice_of(mark->path));
    wire_put_bytes(out, slice_of(mark->name));
    wire_put_unsigned(out, mark->row_count);
    wire_put_unsigned(out, mark->is_file);
    put_print(out, mark->print);
    wire_put_bytes(out, mark->unpacked);
    wire_put_bytes(out, mark->writer);
    wire_put_unsigned(out, mark->is_sealed);
    put_print(out, mark->seal);
}

static output_mark take_mark(wire_reader *in, arena *a) {
    output_mark mark;
    mark.path = arena_text(a, wire_take_bytes(in));
    mark.name = arena_text(a, wire_take_bytes(in));
    mark.row_count = wire_take_unsigned(in);
    mark.is_file = wire_take_unsigned(in);
    mark.print = take_print(in);
    mark.unpacked = wire_take_bytes(in);
    mark.writer = wire_take_bytes(in);
    mark.is_sealed = wire_take_unsigned(in);
    mark.seal = take_print(in);
    return mark;
}

oriel_status output_marks_save(output_marks *m, oriel_error *err) {
    buffer bytes = buffer_in(&m->arena);
    for (size_t i = 0; i < m->run->output_count; i++) put_mark(&bytes, &m->marks[i]);
    TRY(buffer_check(&bytes, err));
    state_store *store = m->run->stored.storage.store;
    return store->put(store, MARKS_KEY, buffer_slice(&bytes), err);
}

typedef struct mark_list {
    output_mark *marks;
    size_t count;
} mark_list;

static oriel_status read_marks(run *r, mark_list *out, oriel_error *err) {
    buffer bytes = buffer_in(&r->arena);
    bool found;
    TRY(r->stored.storage.store->get(r->stored.storage.store, MARKS_KEY, &bytes, &found, err));
    wire_reader in = {.rest = buffer_slice(&bytes)};
    while (in.rest.size)
        TRY(APPEND(&r->arena, out->marks, out->count, take_mark(&in, &r->arena), err));
    TRY(arena_check(&r->arena, err));
    return wire_check(&in, err);
}

/* Whether the file is as the mark left it, but for what a run that was killed may have added. */
static oriel_status check_print(const char *path, const output_mark *mark, bool *holds,
                                oriel_error *err) {
    file_print found;
    TRY(file_print_take(path, mark->is_sealed ? WHOLE_FILE : mark->print.size, &found, err));
    *holds = file_print_equal(found, mark->is_sealed ? mark->seal : mark->print);
    return ORIEL_OK;
}

/* By its path, or else by its contents: it may have been moved, or be spelt in another way. */
static oriel_status find_mark(const mark_list *stored, const output_mark *wanted,
                              const output_mark **out, oriel_error *err) {
    *out = NULL;
    for (const output_mark *mark = stored->marks; mark < stored->marks + stored->count; mark++) {
        if (mark->is_file != wanted->is_file || strcmp(mark->name, wanted->name) != 0) continue;
        if (strcmp(mark->path, wanted->path) == 0) {
            *out = mark;
            return ORIEL_OK;
        }
        bool holds = false;
        if (mark->print.size || mark->seal.size) TRY(check_print(wanted->path, mark, &holds, err));
        if (holds) *out = mark;
    }
    return ORIEL_OK;
}

static oriel_status refuse_output(const char *path, const char *problem, oriel_error *err) {
    return fail(err, ORIEL_MISUSE,
                "%s cannot take the rows that follow those of earlier runs: %.200s. Name a new "
                "file for them, or --reset the queries to write it all again",
                path, problem);
}

static oriel_status resume_file(output *out, const output_mark *mark, oriel_error *err) {
    bool holds;
    TRY(check_print(out->path, mark, &holds, err));
    if (!holds)
        return refuse_output(
            out->path, access(out->path, F_OK) == 0 ? "it has been changed" : "it is missing", err);
    out->start = (output_extent){mark->print.size, mark->unpacked};
    if (mark->row_count == 0) return ORIEL_OK;
    oriel_error problem;
    oriel_status status = row_writer_load(out->writer, mark->writer, &problem);
    if (status == ORIEL_MISUSE) return refuse_output(out->path, problem.message, err);
    if (status != ORIEL_OK) *err = problem;
    return status;
}

static oriel_status check_new_file(const output_mark *mark, oriel_error *err) {
    file_print found;
    TRY(file_print_take(mark->path, 1, &found, err));
    return found.size ? refuse_output(mark->path, "it holds something else", err) : ORIEL_OK;
}

static oriel_status resume_output(output *out, const output_mark *wanted, const mark_list *stored,
                                  oriel_error *err) {
    const output_mark *mark;
    TRY(find_mark(stored, wanted, &mark, err));
    if (mark) out->row_count = mark->row_count;
    if (!wanted->is_file) return ORIEL_OK;
    return mark ? resume_file(out, mark, err) : check_new_file(wanted, err);
}

/* A path such as /dev/stdout may lead to a regular file, but the next run will get another. */
static bool is_file(const char *path) {
    struct stat facts;
    if (is_standard_stream(path) || slice_starts_with(slice_of(path), "/dev/std") ||
        slice_starts_with(slice_of(path), "/dev/fd/"))
        return false;
    return stat(path, &facts) != 0 || S_ISREG(facts.st_mode);
}

static bool goes_on(const run *r, const output_binding *b) {
    return b->source ? engine_topic_goes_on(r->engine, b->source->topic) : query_goes_on(b->query);
}

oriel_status output_marks_resume(output_marks *m, run *r, oriel_error *err) {
    mark_list stored = {0};
    m->run = r;
    TRY(ALLOCATE(&r->arena, m->marks, r->output_count, err));
    TRY(read_marks(r, &stored, err));
    for (size_t i = 0; i < r->output_count; i++) {
        const output_binding *b = &r->bindings.outputs[i];
        const char *name = b->source ? b->source->name : query_describe(b->query).name;
        m->marks[i] = (output_mark){.path = b->path, .name = name, .is_file = is_file(b->path)};
        if (goes_on(r, b)) TRY(resume_output(&r->outputs[i], &m->marks[i], &stored, err));
    }
    return ORIEL_OK;
}

void output_marks_release(output_marks *m) {
    arena_release(&m->arena);
}

static oriel_status mark_file(output *out, output_mark *mark, arena *a, oriel_error *err) {
    output_extent extent;
    TRY(output_settle(out, &extent, err));
    buffer writer = buffer_in(a);
    row_writer_save(out->writer, &writer);
    mark->writer = buffer_slice(&writer);
    mark->unpacked = (slice){arena_text(a, extent.unpacked), extent.unpacked.size};
    TRY(arena_check(a, err));
    if (extent.size == mark->print.size) return ORIEL_OK;
    TRY(file_print_take(out->path, extent.size, &mark->print, err));
    if (mark->print.size == extent.size) return file_sync(out->path, err);
    return fail(err, ORIEL_IO, "%s was moved, removed or truncated while it was being written",
                out->path);
}

oriel_status output_marks_take(output_marks *m, oriel_error *err) {
    arena_reset(&m->arena);
    for (size_t i = 0; i < m->run->output_count; i++) {
        output *out = &m->run->outputs[i];
        m->marks[i].row_count = out->row_count;
        if (m->marks[i].is_file)
            TRY(mark_file(out, &m->marks[i], &m->arena, err));
        else if (out->file)
            TRY(output_flush(out, err));
    }
    return ORIEL_OK;
}

oriel_status output_marks_seal(output_marks *m, oriel_error *err) {
    for (output_mark *mark = m->marks; mark < m->marks + m->run->output_count; mark++) {
        if (!mark->is_file) continue;
        mark->is_sealed = true;
        TRY(file_print_take(mark->path, WHOLE_FILE, &mark->seal, err));
        if (mark->seal.size > mark->print.size) TRY(file_sync(mark->path, err));
    }
    return ORIEL_OK;
}
