/* json_functions.c - Functions on JSON that is held in a STRING.
 *
 * As in ksqlDB, blank text is no document and gives NULL, and whatever follows the first value is
 * ignored. Numbers keep their spelling. */
#include "base/json.h"
#include "base/number.h"
#include "base/text.h"
#include "data/decimal.h"
#include "data/map.h"
#include "func/families.h"
#include "func/json_path.h"
#include "func/sorted_json.h"

/* NULL if there is no document. `*instead` is then the result of the call: NULL or an error. */
static const json *read_document(arena *a, value text, value *instead) {
    *instead = VALUE_NULL;
    if (value_is_null(text) || text_trim(value_slice(text)).size == 0) return NULL;
    const json *root;
    oriel_error err;
    if (json_parse_first(a, value_slice(text), &root, &err) != ORIEL_OK) {
        *instead = value_errorf(a, "%s", err.message);
        return NULL;
    }
    if (root->count <= VALUE_MAX_ITEMS) return root;
    *instead = value_errorf(a, "the document is over the limit of %d items", VALUE_MAX_ITEMS);
    return NULL;
}

/* The same, but a document of another kind counts as none. */
static const json *read_kind(arena *a, value text, json_kind kind, value *instead) {
    const json *root = read_document(a, text, instead);
    return root && root->kind == kind ? root : NULL;
}

typedef value node_text(arena *a, const json *node);

static value compact_text(arena *a, const json *node) {
    buffer text = buffer_in(a);
    json_append(&text, node);
    return value_from_buffer(TYPE_STRING, &text);
}

static value unquoted_text(arena *a, const json *node) {
    bool is_scalar = node->kind != JSON_ARRAY && node->kind != JSON_OBJECT;
    return is_scalar ? value_string(node->text) : compact_text(a, node);
}

static value no_text(UNUSED arena *a, UNUSED const json *node) {
    return VALUE_NULL;
}

/* A MAP of the members of `objects`, which are linked by `next`. */
static value members_as_map(arena *a, const json *objects, node_text *text_of) {
    size_t count = 0;
    for (const json *object = objects; object; object = object->next) count += object->count;
    value *pairs = ARENA_ARRAY(a, value, 2 * count), *pair = pairs;
    if (!pairs) return VALUE_NO_MEMORY;
    for (const json *object = objects; object; object = object->next) {
        for (const json *member = object->first; member; member = member->next, pair += 2) {
            pair[0] = value_string(member->name);
            pair[1] = text_of(a, member);
            if (value_is_error(pair[1])) return pair[1];
        }
    }
    return map_build(a, pairs, count);
}

static value extract_field(fn_call *call, const value *args) {
    value instead;
    const json *node = read_document(call->scratch, args[0], &instead);
    slice path = value_slice(args[1]);
    if (!json_path_follow(call->scratch, path, &node))
        return value_errorf(call->scratch,
                            "'%.*s' is not a JSON path, such as $.name, $[0] or $[\"any name\"]",
                            SLICE_ARGS(text_excerpt(path)));
    return node ? unquoted_text(call->scratch, node) : instead;
}

static value is_json(fn_call *call, const value *args) {
    const json *root;
    oriel_error err;
    return value_boolean(!value_is_null(args[0]) &&
                         json_parse(call->scratch, value_slice(args[0]), &root, &err) == ORIEL_OK);
}

/* Whether a number is written with neither a point nor an exponent. */
static bool is_written_whole(slice number) {
    for (size_t i = 0; i < number.size; i++)
        if (!is_digit(number.data[i]) && number.data[i] != '-') return false;
    return true;
}

static bool number_matches(arena *a, slice number, value wanted) {
    int64_t integer;
    double real;
    if (kind_is_integer(wanted.kind))
        return parse_int64(number, &integer) && integer == wanted.integer;
    if (is_written_whole(number)) return false;
    if (wanted.kind == TYPE_DOUBLE) return parse_double(number, &real) && real == wanted.real;
    return wanted.kind == TYPE_DECIMAL && value_equal(decimal_parse(a, number), wanted);
}

static bool item_matches(arena *a, const json *item, value wanted) {
    switch (item->kind) {
    case JSON_NULL: return value_is_null(wanted);
    case JSON_FALSE:
    case JSON_TRUE: return value_equal(value_boolean(item->kind == JSON_TRUE), wanted);
    case JSON_NUMBER: return number_matches(a, item->text, wanted);
    case JSON_STRING: return value_equal(value_string(item->text), wanted);
    default: return false;
    }
}

static value array_contains(fn_call *call, const value *args) {
    value ignored;
    const json *array = read_kind(call->scratch, args[0], JSON_ARRAY, &ignored);
    for (const json *item = array ? array->first : NULL; item; item = item->next)
        if (item_matches(call->scratch, item, args[1])) return value_boolean(true);
    return value_boolean(false);
}

static value array_length(fn_call *call, const value *args) {
    value instead;
    const json *array = read_kind(call->scratch, args[0], JSON_ARRAY, &instead);
    return array ? value_int((int32_t)array->count) : instead;
}

static value array_items(fn_call *call, const value *args) {
    value instead;
    const json *array = read_document(call->scratch, args[0], &instead);
    if (!array) return instead;
    if (array->kind != JSON_ARRAY) return value_error("the JSON is not an array");
    value *items = ARENA_ARRAY(call->scratch, value, array->count), *next = items;
    if (!items) return VALUE_NO_MEMORY;
    for (const json *item = array->first; item; item = item->next, next++) {
        *next = compact_text(call->scratch, item);
        if (value_is_error(*next)) return *next;
    }
    return value_nested(TYPE_ARRAY, items, array->count);
}

static value object_keys(fn_call *call, const value *args) {
    value instead;
    const json *object = read_kind(call->scratch, args[0], JSON_OBJECT, &instead);
    if (!object) return instead;
    value members = members_as_map(call->scratch, object, no_text);
    if (value_is_error(members)) return members;
    value *keys = ARENA_ARRAY(call->scratch, value, members.size);
    if (!keys) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < members.size; i++) keys[i] = members.items[2 * i];
    return value_nested(TYPE_ARRAY, keys, members.size);
}

static value object_records(fn_call *call, const value *args) {
    value instead;
    const json *object = read_kind(call->scratch, args[0], JSON_OBJECT, &instead);
    return object ? members_as_map(call->scratch, object, unquoted_text) : instead;
}

static value merge_objects(arena *a, const json *objects) {
    value members = members_as_map(a, objects, compact_text);
    if (value_is_error(members)) return members;
    buffer out = buffer_in(a);
    buffer_append_char(&out, '{');
    for (size_t i = 0; i < value_item_count(members); i += 2) {
        if (i > 0) buffer_append_char(&out, ',');
        json_append_string(&out, value_slice(members.items[i]));
        buffer_append_char(&out, ':');
        buffer_append(&out, value_slice(members.items[i + 1]));
    }
    buffer_append_char(&out, '}');
    return value_from_buffer(TYPE_STRING, &out);
}

static void append_item(buffer *array, const json *item) {
    if (array->size > strlen("[")) buffer_append_char(array, ',');
    json_append(array, item);
}

static value join_as_array(arena *a, const json *documents) {
    buffer out = buffer_in(a);
    buffer_append_char(&out, '[');
    for (const json *document = documents; document; document = document->next) {
        if (document->kind == JSON_ARRAY)
            for (const json *item = document->first; item; item = item->next)
                append_item(&out, item);
        else
            append_item(&out, document);
    }
    buffer_append_char(&out, ']');
    return value_from_buffer(TYPE_STRING, &out);
}

static value concat_documents(fn_call *call, const value *args) {
    size_t count = call->binding->arg_count;
    json *documents = ARENA_ARRAY(call->scratch, json, count);
    if (!documents) return VALUE_NO_MEMORY;
    bool are_objects = true;
    for (size_t i = 0; i < count; i++) {
        value instead;
        const json *root = read_document(call->scratch, args[i], &instead);
        if (!root) return instead;
        documents[i] = *root;
        documents[i].next = i + 1 < count ? &documents[i + 1] : NULL;
        are_objects = are_objects && root->kind == JSON_OBJECT;
    }
    return are_objects ? merge_objects(call->scratch, documents)
                       : join_as_array(call->scratch, documents);
}

static value to_json(fn_call *call, const value *args) {
    buffer out = buffer_in(call->scratch);
    append_sorted_json(&out, args[0], call->binding->args[0].type);
    return call->scratch->exhausted ? VALUE_NO_MEMORY : value_from_buffer(TYPE_STRING, &out);
}

const fn_def json_functions[] = {
    {"EXTRACTJSONFIELD(json STRING, path STRING) -> STRING",
     "What is at a path such as $.items[0][\"unit price\"], or NULL. Indexes start at 0. A string "
     "loses its quotes; anything else is compact JSON.",
     .body = extract_field},
    {"IS_JSON_STRING(text STRING) -> BOOLEAN",
     "Whether the text is exactly one valid JSON value. FALSE for NULL.", .body = is_json,
     .flags = FN_SEES_NULL},
    {"JSON_ARRAY_CONTAINS(json STRING, item ANY) -> BOOLEAN",
     "Whether a JSON array has that scalar among its items. An integer matches only a number "
     "with no point or exponent. FALSE if the text is not an array.",
     .body = array_contains, .flags = FN_SEES_NULL},
    {"JSON_ARRAY_LENGTH(json STRING) -> INT",
     "The number of items in a JSON array, or NULL for other JSON.", .body = array_length},
    {"JSON_ITEMS(json STRING) -> ARRAY<STRING>",
     "The items of a JSON array, each as compact JSON. Strings keep their quotes.",
     .body = array_items},
    {"JSON_KEYS(json STRING) -> ARRAY<STRING>",
     "The keys of a JSON object in the order written, or NULL for other JSON.",
     .body = object_keys},
    {"JSON_RECORDS(json STRING) -> MAP<STRING, STRING>",
     "The members of a JSON object, or NULL for other JSON. A string loses its quotes; anything "
     "else is compact JSON.",
     .body = object_records},
    {"JSON_CONCAT(first STRING, others STRING...) -> STRING",
     "Merges JSON objects, and the last value of a key wins. If any argument is not an object, "
     "joins them all as arrays.",
     .body = concat_documents},
    {"TO_JSON_STRING(value ANY) -> STRING",
     "Any value as JSON, with keys sorted. NULL gives the text null.", .body = to_json,
     .flags = FN_SEES_NULL},
    {0},
};
