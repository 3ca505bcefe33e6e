/* slot_bookmark.c - Reads and writes a slot's bookmark. ORIEL_MISUSE says how the query differs. */
#include "runtime/kafka/slot_bookmark.h"

#include "base/wire.h"

enum { BOOKMARK_VERSION = 1 };

#define BOOKMARK_KEY slice_of("p")

static oriel_status read_inputs(bookmark *b, const job *j, wire_reader *in, oriel_error *err) {
    size_t count = wire_take_count(in);
    for (size_t i = 0; i < MIN(count, j->input_count); i++) {
        slice name = wire_take_bytes(in);
        b->positions[i].offset = wire_take_signed(in);
        TRY(wire_check(in, err));
        if (!slice_equal(name, slice_of(b->positions[i].topic)))
            return fail(err, ORIEL_MISUSE, "it read topic %.*s, and now reads %s", SLICE_ARGS(name),
                        b->positions[i].topic);
    }
    if (count == j->input_count) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "it read %zu topics with those that repartition, and now reads %zu", count,
                j->input_count);
}

static oriel_status parse(bookmark *b, const job *j, slice bytes, oriel_error *err) {
    wire_reader in = {.rest = bytes};
    if (wire_take_unsigned(&in) > BOOKMARK_VERSION)
        return fail(err, ORIEL_IO, "topic %s is in a format that needs a newer Oriel",
                    j->changelog->name);
    b->history = wire_take_word(&in);
    TRY(read_inputs(b, j, &in, err));
    for (size_t i = 0; i < j->staged.stage_count; i++) b->highs_ms[i] = wire_take_clock_time(&in);
    return wire_check_end(&in, err);
}

/* Offsets with no tag are not Oriel's: someone has put them there to be started from. */
static oriel_status begin(bookmark *b, const job *j, oriel_error *err) {
    uint64_t tag = b->positions[0].tag;
    if (j->changelog && tag == STATELESS_TAG)
        return fail(err, ORIEL_MISUSE, "it kept no state, and now aggregates or joins");
    if (j->changelog && tag)
        return fail(err, ORIEL_MISUSE, "topic %s has lost its records", j->changelog->name);
    if (tag > STATELESS_TAG) return fail(err, ORIEL_MISUSE, "it kept state, and now keeps none");
    b->history = j->changelog ? unique_number() : STATELESS_TAG;
    for (size_t i = 0; i < j->staged.stage_count; i++) b->highs_ms[i] = -1;
    for (size_t i = 0; i < j->input_count; i++) {
        position *p = &b->positions[i];
        if (p->offset == KAFKA_NO_OFFSET && j->inputs[i].starts)
            p->offset = j->inputs[i].starts[p->partition];
    }
    return ORIEL_OK;
}

oriel_status bookmark_load(bookmark *b, const job *j, state_store *store, arena *a,
                           oriel_error *err) {
    buffer bytes = buffer_in(a);
    bool found = false;
    if (store) TRY(store->get(store, BOOKMARK_KEY, &bytes, &found, err));
    return found ? parse(b, j, buffer_slice(&bytes), err) : begin(b, j, err);
}

oriel_status bookmark_save(const bookmark *b, const job *j, state_store *store, oriel_error *err) {
    buffer bytes = {0};
    wire_put_unsigned(&bytes, BOOKMARK_VERSION);
    wire_put_word(&bytes, b->history);
    wire_put_unsigned(&bytes, j->input_count);
    for (size_t i = 0; i < j->input_count; i++) {
        wire_put_bytes(&bytes, slice_of(b->positions[i].topic));
        wire_put_signed(&bytes, b->positions[i].offset);
    }
    for (size_t i = 0; i < j->staged.stage_count; i++) wire_put_signed(&bytes, b->highs_ms[i]);
    oriel_status status = buffer_check(&bytes, err);
    if (status == ORIEL_OK) status = store->put(store, BOOKMARK_KEY, buffer_slice(&bytes), err);
    buffer_release(&bytes);
    return status;
}
