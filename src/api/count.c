/* count.c - The builder's count, whose result is bytes like any other value. */
#include "api/fold.h"

static oriel_status count_add(UNUSED const fn_binding *call, void *state, UNUSED agg_input input,
                              UNUSED oriel_error *err) {
    ++*(uint64_t *)state;
    return ORIEL_OK;
}

static oriel_status count_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                UNUSED oriel_error *err) {
    *(uint64_t *)state += *(const uint64_t *)other;
    return ORIEL_OK;
}

static value count_result(UNUSED const fn_binding *call, const void *state, arena *scratch) {
    char *bytes = arena_alloc(scratch, sizeof(uint64_t));
    if (!bytes) return VALUE_NO_MEMORY;
    store_be64(bytes, *(const uint64_t *)state);
    return value_text(TYPE_BYTES, (slice){bytes, sizeof(uint64_t)});
}

static void count_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    wire_put_unsigned(out, *(const uint64_t *)state);
}

static oriel_status count_load(UNUSED const fn_binding *call, void *state, wire_reader *in,
                               UNUSED arena *scratch, UNUSED oriel_error *err) {
    *(uint64_t *)state = wire_take_unsigned(in);
    return ORIEL_OK;
}

static const agg_class count_class = {
    .state_size = sizeof(uint64_t),
    .add = count_add,
    .merge = count_merge,
    .result = count_result,
    .save = count_save,
    .load = count_load,
};

const fn_def count_as_bytes = {.signature = "COUNT() -> BYTES", .aggregate = &count_class};

int64_t oriel_count_in(oriel_bytes bytes) {
    return bytes.data && bytes.size == sizeof(uint64_t) ? (int64_t)load_be64(bytes.data) : -1;
}
