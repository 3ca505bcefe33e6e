/* fold.c - The aggregate class of a fold.
 *
 * Sliding and session windows cannot do without merging. There, a fold that has no `merge` keeps a
 * log of its rows: merging joins two logs, and the total is then made anew, in order of arrival. */
#include "api/fold.h"

#include "base/held.h"
#include "data/value_wire.h"

enum { CALL_SCRATCH_WORDS = 64 };

typedef struct held_bytes {
    char *data; /* NULL if there are none yet. */
    uint32_t size, capacity;
} held_bytes;

typedef struct fold_state {
    held_bytes total;
    held_bytes log; /* For each row its sequence, unsigned, and then its arguments. */
    bool is_stale;  /* The total lacks some of the log. */
} fold_state;

static const fold *fold_of(const fn_binding *call) {
    return CONTAINER_OF(call->def, const fold, def);
}

static bool keeps_log(const fn_binding *call) {
    return call->must_merge && !fold_of(call)->merge;
}

static slice slice_of_held(const held_bytes *held) {
    return (slice){held->data, held->size};
}

static oriel_status held_append(held_bytes *held, slice more, oriel_error *err) {
    size_t size = held->size + more.size;
    if (size > UINT32_MAX / 2)
        return fail(err, ORIEL_FAILED, "an aggregate without merge holds over 2 GiB of rows");
    if (!held->data || size > held->capacity) {
        size_t capacity = MAX(MAX(size, 1), (size_t)held->size * 2);
        char *larger = held_resize(held->data, capacity);
        if (!larger) return fail_nomem(err);
        *held = (held_bytes){larger, held->size, (uint32_t)capacity};
    }
    if (more.size) memcpy(held->data + held->size, more.data, more.size);
    held->size = (uint32_t)size;
    return ORIEL_OK;
}

static oriel_status held_set(held_bytes *held, slice bytes, oriel_error *err) {
    held->size = 0;
    return held_append(held, bytes, err);
}

static oriel_bytes so_far(const fold *f, const held_bytes *total) {
    return bytes_export(total->data ? slice_of_held(total) : f->initial);
}

/* Takes what a function has returned as the new total. */
static oriel_status take_total(const fold *f, oriel_output *out, held_bytes *total) {
    oriel_status status = out->status;
    if (status == ORIEL_OK) status = arena_check(out->arena, out->err);
    if (status == ORIEL_FAILED) error_prefix(out->err, "%.*s", SLICE_ARGS(fn_name(&f->def)));
    if (status == ORIEL_OK && out->given_count > 0)
        status = held_set(total, value_slice_or_none(out->result), out->err);
    else if (status == ORIEL_OK && !total->data)
        status = held_set(total, f->initial, out->err);
    arena_release(out->arena);
    return status;
}

static oriel_status add_to_total(const fn_binding *call, held_bytes *total, const value *args,
                                 oriel_error *err) {
    const fold *f = fold_of(call);
    if (!total->data && !f->initial.data) return held_set(total, value_slice(args[0]), err);
    uint64_t words[CALL_SCRATCH_WORDS];
    arena scratch = arena_over(words, LENGTH(words));
    oriel_output out = {.arena = &scratch, .err = err};
    if (f->add) {
        f->add(f->context, so_far(f, total), bytes_export(value_slice_or_none(args[0])), &out);
    } else {
        oriel_value given[MOST_PARAMETERS];
        for (size_t i = 0; i < call->input_count; i++)
            given[i] = value_export(args[i], call->args[i].type, &scratch);
        f->sql_add(f->context, so_far(f, total), given, &out);
    }
    return take_total(f, &out, total);
}

static oriel_status add_to_log(const fn_binding *call, held_bytes *log, agg_input input,
                               oriel_error *err) {
    uint64_t words[CALL_SCRATCH_WORDS];
    arena scratch = arena_over(words, LENGTH(words));
    buffer entry = buffer_in(&scratch);
    wire_put_unsigned(&entry, input.sequence);
    for (size_t i = 0; i < call->input_count; i++) wire_put_value(&entry, input.args[i]);
    oriel_status status = buffer_check(&entry, err);
    if (status == ORIEL_OK) status = held_append(log, buffer_slice(&entry), err);
    arena_release(&scratch);
    return status;
}

static int compare_arrivals(const void *left, const void *right) {
    return COMPARE(((const agg_input *)left)->sequence, ((const agg_input *)right)->sequence);
}

static oriel_status read_log(const fn_binding *call, slice log, arena *a, agg_input **rows,
                             size_t *count, oriel_error *err) {
    wire_reader in = {.rest = log};
    while (in.rest.size > 0) {
        value *args;
        TRY(ALLOCATE(a, args, call->input_count, err));
        TRY(APPEND(a, *rows, *count, ((agg_input){args, wire_take_unsigned(&in)}), err));
        for (size_t i = 0; i < call->input_count; i++)
            args[i] = wire_take_typed(&in, call->args[i].type, a);
    }
    TRY(arena_check(a, err));
    return wire_check(&in, err);
}

/* `total` has no data at first. */
static oriel_status replay(const fn_binding *call, const held_bytes *log, held_bytes *total,
                           oriel_error *err) {
    arena scratch = {0};
    agg_input *rows = NULL;
    size_t count = 0;
    oriel_status status = read_log(call, slice_of_held(log), &scratch, &rows, &count, err);
    if (status == ORIEL_OK && rows) qsort(rows, count, sizeof *rows, compare_arrivals);
    for (size_t i = 0; status == ORIEL_OK && rows && i < count; i++)
        status = add_to_total(call, total, rows[i].args, err);
    arena_release(&scratch);
    return status;
}

static void drop_total(fold_state *s) {
    held_free(s->total.data);
    s->total = (held_bytes){0};
}

static oriel_status fold_add(const fn_binding *call, void *state, agg_input input,
                             oriel_error *err) {
    fold_state *s = state;
    for (size_t i = 0; i < call->input_count; i++)
        if (value_is_null(input.args[i])) return ORIEL_OK;
    if (keeps_log(call)) TRY(add_to_log(call, &s->log, input, err));
    if (!s->is_stale) return add_to_total(call, &s->total, input.args, err);
    s->is_stale = false;
    return replay(call, &s->log, &s->total, err);
}

static oriel_status fold_merge(const fn_binding *call, void *state, const void *other,
                               oriel_error *err) {
    const fold *f = fold_of(call);
    fold_state *s = state;
    const fold_state *more = other;
    if (more->log.size > 0) {
        drop_total(s);
        s->is_stale = true;
        return held_append(&s->log, slice_of_held(&more->log), err);
    }
    if (!more->total.data) return ORIEL_OK;
    if (!s->total.data) return held_set(&s->total, slice_of_held(&more->total), err);
    uint64_t words[CALL_SCRATCH_WORDS];
    arena scratch = arena_over(words, LENGTH(words));
    oriel_output out = {.arena = &scratch, .err = err};
    f->merge(f->context, so_far(f, &s->total), so_far(f, &more->total), &out);
    return take_total(f, &out, &s->total);
}

static value failure_as_value(oriel_status status, const oriel_error *err, arena *a) {
    a->exhausted |= status == ORIEL_NOMEM;
    return value_errorf(a, "%s", err->message);
}

static value result_of_total(const fn_binding *call, oriel_bytes total, arena *scratch) {
    const fold *f = fold_of(call);
    if (!f->result) return value_copy(scratch, value_text(TYPE_BYTES, bytes_import(total)));
    oriel_error err;
    oriel_output out = {.arena = scratch, .err = &err, .type = call->result};
    f->result(f->context, total, &out);
    if (out.status == ORIEL_OK) return out.result;
    error_prefix(&err, "%.*s", SLICE_ARGS(fn_name(&f->def)));
    return failure_as_value(out.status, &err, scratch);
}

static value fold_result(const fn_binding *call, const void *state, arena *scratch) {
    const fold *f = fold_of(call);
    const fold_state *s = state;
    if (!s->is_stale) return result_of_total(call, so_far(f, &s->total), scratch);
    held_bytes total = {0};
    oriel_error err;
    oriel_status status = replay(call, &s->log, &total, &err);
    value result = status == ORIEL_OK ? result_of_total(call, so_far(f, &total), scratch)
                                      : failure_as_value(status, &err, scratch);
    held_free(total.data);
    return result;
}

/* Whether there are any bytes, and then those of the log if it keeps one, or else the total's. */
static void fold_save(const fn_binding *call, const void *state, buffer *out) {
    const fold_state *s = state;
    const held_bytes *kept = keeps_log(call) ? &s->log : &s->total;
    wire_put_unsigned(out, kept->data != NULL);
    if (kept->data) wire_put_bytes(out, slice_of_held(kept));
}

static oriel_status fold_load(const fn_binding *call, void *state, wire_reader *in,
                              UNUSED arena *scratch, oriel_error *err) {
    fold_state *s = state;
    if (!wire_take_unsigned(in)) return ORIEL_OK;
    s->is_stale = keeps_log(call);
    return held_set(keeps_log(call) ? &s->log : &s->total, wire_take_bytes(in), err);
}

static void fold_release(void *state) {
    fold_state *s = state;
    held_free(s->total.data);
    held_free(s->log.data);
}

void fold_define(fold *f, const char *signature) {
    static const agg_class class = {
        .state_size = sizeof(fold_state),
        .add = fold_add,
        .merge = fold_merge,
        .result = fold_result,
        .save = fold_save,
        .load = fold_load,
        .release = fold_release,
    };
    f->def = (fn_def){.signature = signature,
                      .description = "Defined by the program.",
                      .aggregate = &class,
                      .flags = FN_WIDENS | (f->merge ? 0 : FN_PREFERS_NO_MERGE)};
}
