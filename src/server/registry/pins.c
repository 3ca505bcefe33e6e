/* pins.c - Pins are found by what was asked, and not by their order, which a later release of the
 * planner need not keep. */
#include "server/registry/pins.h"

static const schema_pin *find_pin(const pinning_registry *r, pinned_call call, const char *subject,
                                  int32_t id) {
    for (size_t i = 0; i < r->pins.count; i++) {
        const schema_pin *pin = &r->pins.items[i];
        if (call == PINNED_ID ? pin->schema && pin->schema->id == id
                              : pin->call == call && strcmp(pin->subject, subject) == 0)
            return pin;
    }
    return NULL;
}

/* `asked.schema` is what is proposed, or for PINNED_ID has just the id. */
static oriel_status answer(schema_registry *self, schema_pin asked, const schema_text **out,
                           oriel_error *err) {
    pinning_registry *r = CONTAINER_OF(self, pinning_registry, base);
    int32_t id = asked.schema ? asked.schema->id : 0;
    const schema_pin *known = find_pin(r, asked.call, asked.subject, id);
    if (known) {
        *out = known->schema;
        return ORIEL_OK;
    }
    if (!r->real)
        return fail(err, ORIEL_INVALID_SQL, "it needs a schema that it did not when it was logged");
    TRY(asked.call == PINNED_ID ? r->real->find_id(r->real, id, out, err)
        : asked.call == PINNED_LATEST
            ? r->real->find_latest(r->real, asked.subject, out, err)
            : r->real->add(r->real, asked.subject, asked.schema, out, err));
    schema_pin pin = {asked.call, arena_text(r->arena, slice_of(asked.subject)), *out};
    return pin.subject ? APPEND(r->arena, r->pins.items, r->pins.count, pin, err) : fail_nomem(err);
}

static oriel_status find_id(schema_registry *self, int32_t id, const schema_text **out,
                            oriel_error *err) {
    return answer(self, (schema_pin){PINNED_ID, "", &(schema_text){.id = id}}, out, err);
}

static oriel_status find_latest(schema_registry *self, const char *subject, const schema_text **out,
                                oriel_error *err) {
    return answer(self, (schema_pin){PINNED_LATEST, subject, NULL}, out, err);
}

static oriel_status add(schema_registry *self, const char *subject, const schema_text *proposed,
                        const schema_text **out, oriel_error *err) {
    return answer(self, (schema_pin){PINNED_ADD, subject, proposed}, out, err);
}

static oriel_status delete_subject(UNUSED schema_registry *self, UNUSED const char *subject,
                                   UNUSED oriel_error *err) {
    return ORIEL_OK;
}

pinning_registry pins_record(schema_registry *real, arena *a) {
    return (pinning_registry){
        {find_id, find_latest, add, delete_subject}, .real = real, .arena = a};
}

pinning_registry pins_replay(schema_pins pins) {
    return (pinning_registry){{find_id, find_latest, add, delete_subject}, .pins = pins};
}
