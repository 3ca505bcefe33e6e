/* pins_format.c - Pins as JSON. A schema is spelled as in the REST API, and comes after those that
 * its references lead to, whose ids are its "targets":
 *
 *     "schemas":[{"id":7,"schema":"...","references":[...],"targets":[{"id":3}]}],
 *     "pins":[{"call":"latest","subject":"orders-value","id":7}]                  0 is for none */
#include "base/json_out.h"
#include "io/registry/schema_json.h"
#include "server/registry/pins.h"

static const char *const call_names[PINNED_CALL_COUNT] = {"id", "latest", "add"};

typedef struct schema_list {
    const schema_text **items;
    size_t count;
} schema_list;

static const schema_text *find_listed(const schema_list *list, int32_t id) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i]->id == id) return list->items[i];
    return NULL;
}

static void put_schema(buffer *out, const schema_text *text, schema_list *done, arena *a) {
    if (!text || a->exhausted || find_listed(done, text->id)) return;
    for (size_t i = 0; i < text->reference_count; i++)
        put_schema(out, text->references[i].target, done, a);
    open_object(out, NULL);
    put_number(out, "id", text->id);
    put_schema_members(out, text);
    open_array(out, "targets");
    for (size_t i = 0; i < text->reference_count; i++) {
        open_object(out, NULL);
        put_number(out, "id", text->references[i].target->id);
        close_object(out);
    }
    close_array(out);
    close_object(out);
    oriel_error lack;
    out->exhausted |= APPEND(a, done->items, done->count, text, &lack) != ORIEL_OK;
}

void put_pins(buffer *out, const schema_pins *pins) {
    if (pins->count == 0) return;
    arena scratch = {0};
    schema_list done = {0};
    open_array(out, "schemas");
    for (size_t i = 0; i < pins->count; i++)
        put_schema(out, pins->items[i].schema, &done, &scratch);
    close_array(out);
    arena_release(&scratch);
    open_array(out, "pins");
    for (const schema_pin *pin = pins->items; pin < pins->items + pins->count; pin++) {
        open_object(out, NULL);
        put_text(out, "call", call_names[pin->call]);
        put_text(out, "subject", pin->subject);
        put_number(out, "id", pin->schema ? pin->schema->id : 0);
        close_object(out);
    }
    close_array(out);
}

static oriel_status fail_damaged(oriel_error *err) {
    return fail(err, ORIEL_BAD_DATA, "its schemas are damaged");
}

static const json *first_of(const json *object, const char *name) {
    const json *list = json_member(object, slice_of(name));
    return list ? list->first : NULL;
}

static oriel_status read_schema(const json *item, arena *a, schema_list *list, oriel_error *err) {
    schema_text *text;
    TRY(ALLOCATE(a, text, 1, err));
    TRY(schema_json_read(item, a, text, err));
    if (!(text->text.data = arena_text(a, text->text))) return fail_nomem(err);
    if (!json_member_int32(item, "id", &text->id)) return fail_damaged(err);
    const json *target = first_of(item, "targets");
    for (size_t i = 0; i < text->reference_count; i++, target = target->next) {
        schema_reference *reference = (schema_reference *)&text->references[i];
        int32_t id;
        if (!target || !json_member_int32(target, "id", &id)) return fail_damaged(err);
        if (!(reference->target = find_listed(list, id))) return fail_damaged(err);
    }
    return APPEND(a, list->items, list->count, text, err);
}

static oriel_status read_pin(const json *item, const schema_list *list, arena *a, schema_pin *out,
                             oriel_error *err) {
    const json *call = json_member(item, slice_of("call"));
    const json *subject = json_member(item, slice_of("subject"));
    int32_t id;
    if (!call || !subject || !json_member_int32(item, "id", &id)) return fail_damaged(err);
    *out = (schema_pin){0, arena_text(a, subject->text), find_listed(list, id)};
    while (out->call < PINNED_CALL_COUNT &&
           !slice_equal(call->text, slice_of(call_names[out->call])))
        out->call++;
    if (out->call == PINNED_CALL_COUNT || (!out->schema && (id != 0 || out->call == PINNED_ADD)))
        return fail_damaged(err);
    return arena_check(a, err);
}

oriel_status pins_read(const json *object, arena *a, schema_pins *out, oriel_error *err) {
    schema_list list = {0};
    *out = (schema_pins){0};
    for (const json *item = first_of(object, "schemas"); item; item = item->next)
        TRY(read_schema(item, a, &list, err));
    for (const json *item = first_of(object, "pins"); item; item = item->next) {
        schema_pin pin;
        TRY(read_pin(item, &list, a, &pin, err));
        TRY(APPEND(a, out->items, out->count, pin, err));
    }
    return ORIEL_OK;
}
