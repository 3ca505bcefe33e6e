/* schema_pointer.c - A $ref is the name of a reference or an $id, and then a JSON Pointer. */
#include "format/json_schema/schema_pointer.h"

#include "base/number.h"
#include "base/take.h"
#include "format/json_schema/schema_node.h"

oriel_status documents_open(schema_documents *d, const schema_text *text, schema_place *out) {
    for (size_t i = 0; i < d->count; i++) {
        *out = d->roots[i];
        if (out->text == text) return ORIEL_OK;
    }
    slice copy = {arena_text(d->arena, text->text), text->text.size};
    if (!copy.data) return fail_nomem(d->err);
    const json *document;
    oriel_status status = json_parse(d->arena, copy, &document, d->err);
    if (status != ORIEL_OK) return status == ORIEL_BAD_DATA ? ORIEL_INVALID_SQL : status;
    *out = (schema_place){document, document, text};
    return APPEND(d->arena, d->roots, d->count, *out, d->err);
}

/* Takes one step of a pointer, without the escapes of URIs and of pointers. */
static slice take_step(slice *pointer, arena *a) {
    buffer step = buffer_in(a);
    while (pointer->size > 0 && !take_char(pointer, '/')) {
        const char *at = pointer->data;
        bool is_encoded = pointer->size > 2 && at[0] == '%' && hex_digit_value(at[1]) >= 0 &&
                          hex_digit_value(at[2]) >= 0;
        if (take_word(pointer, slice_of("~0"))) {
            buffer_append_char(&step, '~');
        } else if (take_word(pointer, slice_of("~1"))) {
            buffer_append_char(&step, '/');
        } else if (is_encoded) {
            buffer_append_char(&step, (char)(hex_digit_value(at[1]) * 16 + hex_digit_value(at[2])));
            *pointer = slice_skip(*pointer, 3);
        } else {
            buffer_append_char(&step, at[0]);
            *pointer = slice_skip(*pointer, 1);
        }
    }
    return buffer_slice(&step);
}

static const json *child_at(const json *parent, slice step) {
    int64_t index;
    if (parent->kind != JSON_ARRAY) return json_member(parent, step);
    if (!parse_int64(step, &index) || index < 0) return NULL;
    const json *item = parent->first;
    for (; item && index > 0; index--) item = item->next;
    return item;
}

/* The first object in `v` that has that string under that keyword. */
static const json *find_marked(const json *v, const char *keyword, slice mark) {
    const json *own = json_member(v, slice_of(keyword));
    if (own && own->kind == JSON_STRING && slice_equal(own->text, mark)) return v;
    for (const json *child = v->first; child; child = child->next) {
        const json *found = find_marked(child, keyword, mark);
        if (found) return found;
    }
    return NULL;
}

/* Sets `keywords` to NULL if nothing has that name. */
static oriel_status go_to_document(schema_documents *d, slice name, schema_place *place) {
    place->keywords = place->document;
    if (name.size == 0) return ORIEL_OK;
    slice relative = name;
    take_word(&relative, slice_of("./"));
    for (size_t i = 0; i < place->text->reference_count; i++) {
        const schema_reference *reference = &place->text->references[i];
        slice known = slice_of(reference->name);
        if (reference->target && (slice_equal(name, known) || slice_equal(relative, known)))
            return documents_open(d, reference->target, place);
    }
    place->keywords = find_marked(place->document, "$id", name);
    return ORIEL_OK;
}

/* `fragment` is empty or starts with #. */
static const json *find_fragment(const json *at, slice fragment, arena *a) {
    if (fragment.size <= 1) return at;
    slice pointer = slice_skip(fragment, 1);
    if (!take_char(&pointer, '/')) {
        const json *anchored = find_marked(at, "$anchor", pointer);
        return anchored ? anchored : find_marked(at, "$id", fragment);
    }
    while (at && pointer.size > 0) at = child_at(at, take_step(&pointer, a));
    return at;
}

static oriel_status follow_one(schema_documents *d, slice ref, schema_place *place) {
    const char *hash = memchr(ref.data, '#', ref.size);
    slice name = hash ? slice_between(ref.data, hash) : ref;
    TRY(go_to_document(d, name, place));
    if (!place->keywords)
        return fail(d->err, ORIEL_INVALID_SQL, "the $ref \"%.*s\" is not among its references",
                    SLICE_ARGS(ref));
    place->keywords = find_fragment(place->keywords, slice_skip(ref, name.size), d->arena);
    TRY(arena_check(d->arena, d->err));
    if (place->keywords) return ORIEL_OK;
    return fail(d->err, ORIEL_INVALID_SQL, "the $ref \"%.*s\" points to nothing", SLICE_ARGS(ref));
}

oriel_status documents_follow(schema_documents *d, schema_place *place) {
    for (int hops = 0; hops < NODE_MAX_DEPTH; hops++) {
        const json *ref = json_member(place->keywords, slice_of("$ref"));
        if (!ref) return ORIEL_OK;
        if (ref->kind != JSON_STRING)
            return fail(d->err, ORIEL_INVALID_SQL, "a $ref must be a string");
        if (++d->followed_count > NODE_MAX_COUNT)
            return fail(d->err, ORIEL_INVALID_SQL, "the schema has over %d parts", NODE_MAX_COUNT);
        TRY(follow_one(d, ref->text, place));
    }
    return fail(d->err, ORIEL_INVALID_SQL, "a $ref leads only to more of them");
}
