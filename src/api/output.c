/* output.c - Checks and copies what a program's function gives. */
#include "api/output.h"

static bool is_open(const oriel_output *out) {
    return out && out->status == ORIEL_OK;
}

static const char *right_call(const oriel_output *out) {
    return out->type ? "oriel_return" : out->records ? "oriel_emit" : "oriel_return_bytes";
}

static oriel_status refuse_call(const oriel_output *out, const char *wrong_call) {
    return fail(out->err, ORIEL_FAILED, "this function must call %s, not %s", right_call(out),
                wrong_call);
}

static oriel_status copy_bytes(oriel_output *out, oriel_bytes bytes, slice *copy) {
    if (!bytes_are_sound(bytes))
        return fail(out->err, ORIEL_FAILED, "its result %s", bytes_fault(bytes));
    *copy = (slice){0};
    if (!bytes.data) return ORIEL_OK;
    char *room = arena_alloc(out->arena, bytes.size);
    if (!room) return fail_nomem(out->err);
    *copy = (slice){memcpy(room, bytes.data, bytes.size), bytes.size};
    return ORIEL_OK;
}

static oriel_status take_value(oriel_output *out, const oriel_value *given) {
    if (!out->type) return refuse_call(out, "oriel_return");
    value v = value_import(given, out->type, out->arena);
    if (!value_is_error(v)) out->result = value_copy(out->arena, v);
    TRY(arena_check(out->arena, out->err));
    return value_is_error(v) ? fail(out->err, ORIEL_FAILED, "its result: %s", v.bytes) : ORIEL_OK;
}

static oriel_status take_bytes(oriel_output *out, oriel_bytes bytes) {
    if (out->type || out->records) return refuse_call(out, "oriel_return_bytes");
    slice copy;
    TRY(copy_bytes(out, bytes, &copy));
    out->result = value_bytes_or_null(copy);
    out->given_count++;
    return ORIEL_OK;
}

static oriel_status take_record(oriel_output *out, oriel_bytes key, oriel_bytes bytes) {
    if (!out->records) return refuse_call(out, "oriel_emit");
    slice key_copy, bytes_copy;
    TRY(copy_bytes(out, key, &key_copy));
    TRY(copy_bytes(out, bytes, &bytes_copy));
    out->given_count++;
    return out->records->give(out->records, key_copy, bytes_copy, out->err);
}

void oriel_return(oriel_output *out, oriel_value given) {
    if (is_open(out)) out->status = take_value(out, &given);
}

void oriel_return_bytes(oriel_output *out, oriel_bytes bytes) {
    if (is_open(out)) out->status = take_bytes(out, bytes);
}

void oriel_emit(oriel_output *out, oriel_bytes key, oriel_bytes bytes) {
    if (is_open(out)) out->status = take_record(out, key, bytes);
}

void oriel_fail(oriel_output *out, const char *message) {
    if (is_open(out))
        out->status = fail(out->err, ORIEL_FAILED, "%s", message ? message : "it has failed");
}
