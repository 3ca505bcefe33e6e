/* schema_wire.c - Writes and reads the stored form of a schema and of a change. */
#include "io/registry/schema_wire.h"

static void wire_put_schema(buffer *out, const schema_text *text) {
    wire_put_unsigned(out, (uint64_t)text->id);
    wire_put_unsigned(out, text->kind);
    wire_put_bytes(out, text->text);
    wire_put_unsigned(out, text->reference_count);
    for (size_t i = 0; i < text->reference_count; i++) {
        wire_put_bytes(out, slice_of(text->references[i].name));
        wire_put_bytes(out, slice_of(text->references[i].subject));
        wire_put_unsigned(out, (uint32_t)text->references[i].version);
    }
}

void wire_put_change(buffer *out, const store_change *change) {
    wire_put_unsigned(out, change->kind);
    wire_put_bytes(out, slice_of(change->subject));
    wire_put_unsigned(out, (uint32_t)change->version);
    if (change->kind == STORE_ADD) wire_put_schema(out, &change->schema);
    if (change->kind == STORE_SET_LEVEL) wire_put_unsigned(out, change->level);
}

static uint32_t take_up_to(wire_reader *in, uint32_t most) {
    uint64_t number = wire_take_unsigned(in);
    if (number <= most) return (uint32_t)number;
    wire_reject(in);
    return 0;
}

static oriel_status wire_take_schema(wire_reader *in, arena *a, schema_text *out,
                                     oriel_error *err) {
    out->id = (int32_t)take_up_to(in, INT32_MAX);
    out->kind = take_up_to(in, SCHEMA_PROTOBUF);
    out->text = wire_take_bytes(in);
    out->reference_count = wire_take_count(in);
    schema_reference *references;
    TRY(ALLOCATE(a, references, out->reference_count, err));
    out->references = references;
    for (size_t i = 0; i < out->reference_count; i++) {
        references[i].name = arena_text(a, wire_take_bytes(in));
        references[i].subject = arena_text(a, wire_take_bytes(in));
        references[i].version = (int32_t)take_up_to(in, UINT32_MAX);
    }
    TRY(arena_check(a, err));
    return wire_check(in, err);
}

/* A schema's text points into the reader, and its references have no targets. */
static oriel_status wire_take_change(wire_reader *in, arena *a, store_change *out,
                                     oriel_error *err) {
    *out = (store_change){.kind = take_up_to(in, STORE_SET_LEVEL)};
    if (out->kind < STORE_ADD) wire_reject(in);
    if (!(out->subject = arena_text(a, wire_take_bytes(in)))) return fail_nomem(err);
    out->version = (int32_t)take_up_to(in, INT32_MAX);
    if (out->kind == STORE_SET_LEVEL) out->level = take_up_to(in, LEVEL_COUNT - 1);
    return out->kind == STORE_ADD ? wire_take_schema(in, a, &out->schema, err)
                                  : wire_check(in, err);
}

static oriel_status find_targets(const schema_store *store, schema_text *text, oriel_error *err) {
    for (size_t i = 0; i < text->reference_count; i++) {
        schema_reference *reference = (schema_reference *)&text->references[i];
        const subject_version *found = subject_find_version(
            schema_store_find_subject(store, reference->subject), reference->version, true);
        if (!found) return fail(err, ORIEL_BAD_DATA, "a schema refers to one that is missing");
        reference->target = &found->schema->text;
    }
    return ORIEL_OK;
}

oriel_status schema_store_replay(schema_store *store, slice body, arena *a, oriel_error *err) {
    wire_reader in = {.rest = body};
    store_change change;
    TRY(wire_take_change(&in, a, &change, err));
    TRY(wire_check_end(&in, err));
    TRY(find_targets(store, &change.schema, err));
    return schema_store_apply(store, &change, err);
}
