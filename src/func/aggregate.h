/* aggregate.h - What an aggregate function is: a state, and a few operations on it.
 *
 * A state is `state_size` bytes at 8-byte alignment. All zeros is the empty state, and a state may
 * be moved with memcpy. It copies what it keeps of its inputs, into memory from base/held.h.
 *
 * Windows share work by merging partial states, in an order that follows time and not arrival. So
 * `merge` must give what adding both sides' rows in arrival order would give, whichever side is
 * the older (a DOUBLE may differ in its last bits). An aggregate that follows arrival order keeps
 * each row's `sequence` for that. A failure stops the query. */
#pragma once

#include "base/wire.h"
#include "func/function.h"

typedef struct agg_input {
    const value *args; /* binding->input_count of them; any may be NULL. */
    uint64_t sequence; /* Rises with arrival, from 1. */
} agg_input;

struct agg_class {
    size_t state_size;
    oriel_status (*add)(const fn_binding *call, void *state, agg_input input, oriel_error *err);
    oriel_status (*merge)(const fn_binding *call, void *state, const void *other, oriel_error *err);
    /* The result may point into the state. An error value stops the query. */
    value (*result)(const fn_binding *call, const void *state, arena *scratch);
    /* A loaded state behaves exactly as the saved one would. `load` gets an empty state, and leaves
     * one that can be released whatever the bytes are; its caller checks `in` and `scratch`. */
    void (*save)(const fn_binding *call, const void *state, buffer *out);
    oriel_status (*load)(const fn_binding *call, void *state, wire_reader *in, arena *scratch,
                         oriel_error *err);

    /* The rest are optional. */
    /* Takes back an earlier add, which lets the aggregate run over a table. */
    oriel_status (*undo)(const fn_binding *call, void *state, agg_input input, oriel_error *err);
    /* Joins a session with the next one in time, where ksqlDB does that unlike `merge`. */
    oriel_status (*merge_sessions)(const fn_binding *call, void *state, const void *later,
                                   oriel_error *err);
    void (*release)(void *state);
    /* With no rows at all it has no value, whatever ksqlDB's gives for rows that are all NULL. */
    bool needs_rows;
};

/* Whether `v` is a NULL to be skipped, as it is unless a constant FALSE ends the call. */
static inline bool agg_skips(const fn_binding *call, value v) {
    if (!value_is_null(v)) return false;
    if (call->arg_count == call->input_count) return true;
    const value *last = call->args[call->arg_count - 1].literal;
    return last->kind != TYPE_BOOLEAN || last->integer;
}
