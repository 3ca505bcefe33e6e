/* callbacks.c - Calls the functions that a program has given to a builder. */
#include "api/steps.h"

int64_t apply_extractor(const void *context, slice key, slice bytes, int64_t time_ms) {
    const callback *c = context;
    oriel_record given =
        record_export(&(plain_row){.key = key, .value = bytes, .time_ms = time_ms});
    return c->extract(c->context, &given);
}

static bool passes(const callback *c, const plain_row *in) {
    oriel_record given = record_export(in);
    return c->test(c->context, &given);
}

oriel_status apply_filter(const void *c, const plain_row *in, plain_sink *out, oriel_error *err) {
    return passes(c, in) ? out->give(out, in->key, in->value, err) : ORIEL_OK;
}

oriel_status apply_filter_not(const void *c, const plain_row *in, plain_sink *out,
                              oriel_error *err) {
    return passes(c, in) ? ORIEL_OK : out->give(out, in->key, in->value, err);
}

static oriel_status check_output(const callback *c, const oriel_output *output) {
    if (output->status == ORIEL_FAILED) error_prefix(output->err, "%s", c->name);
    return output->status;
}

static oriel_status call_mapper(const callback *c, const plain_row *in, oriel_output *output) {
    oriel_record given = record_export(in);
    c->map(c->context, &given, output);
    return check_output(c, output);
}

oriel_status apply_map_values(const void *c, const plain_row *in, plain_sink *out,
                              oriel_error *err) {
    oriel_output output = {.arena = out->arena, .err = err};
    TRY(call_mapper(c, in, &output));
    return out->give(out, in->key, value_slice_or_none(output.result), err);
}

oriel_status apply_select_key(const void *c, const plain_row *in, plain_sink *out,
                              oriel_error *err) {
    oriel_output output = {.arena = out->arena, .err = err};
    TRY(call_mapper(c, in, &output));
    return out->give(out, value_slice_or_none(output.result), in->value, err);
}

oriel_status apply_flat_map(const void *c, const plain_row *in, plain_sink *out, oriel_error *err) {
    return call_mapper(c, in, &(oriel_output){.arena = out->arena, .err = err, .records = out});
}

oriel_status apply_map(const void *c, const plain_row *in, plain_sink *out, oriel_error *err) {
    oriel_output output = {.arena = out->arena, .err = err, .records = out};
    TRY(call_mapper(c, in, &output));
    if (output.given_count == 1) return ORIEL_OK;
    return fail(err, ORIEL_FAILED,
                "oriel_map: its function emitted %zu records; for any number but 1, use "
                "oriel_flat_map",
                output.given_count);
}

/* A row that has neither side is a deletion from a join of tables. */
oriel_status apply_joiner(const void *context, const plain_row *in, plain_sink *out,
                          oriel_error *err) {
    const callback *c = context;
    oriel_output output = {.arena = out->arena, .err = err};
    if (in->value.data || in->other.data)
        c->combine(c->context, bytes_export(in->value), bytes_export(in->other), &output);
    TRY(check_output(c, &output));
    return out->give(out, in->key, value_slice_or_none(output.result), err);
}

oriel_status apply_merge(UNUSED const void *c, const plain_row *in, plain_sink *out,
                         oriel_error *err) {
    return out->give(out, in->key, in->value.data ? in->value : in->other, err);
}
