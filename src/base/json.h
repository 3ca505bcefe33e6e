/* json.h - JSON as a tree, for everything but the record reader. Numbers keep their spelling,
 * which DECIMAL needs and general JSON libraries lose. */
#pragma once

#include "base/buffer.h"

enum { JSON_MAX_DEPTH = 500 };

typedef enum json_kind {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} json_kind;

typedef struct json {
    json_kind kind;
    slice source;       /* This value exactly as it was written. */
    slice text;         /* A string without quotes or escapes; for other scalars, `source`. */
    slice name;         /* Set on the members of an object. */
    struct json *first; /* The first item or member; the rest follow by `next`. */
    struct json *next;
    size_t count;
} json;

/* Parses exactly one document. The tree lives in `a` and points into `text`. Malformed JSON is
 * ORIEL_BAD_DATA, with the cause and its place in the message. */
oriel_status json_parse(arena *a, slice text, const json **out, oriel_error *err);
/* The same, but what follows an object, an array, a string or white space is not read. */
oriel_status json_parse_first(arena *a, slice text, const json **out, oriel_error *err);

/* The last member of that exact name, or NULL; also NULL if `object` is NULL or no object. */
const json *json_member(const json *object, slice name);
/* The same, but NULL too for a member that is null. */
const json *json_given(const json *object, const char *name);

/* Appends a value with no white space. */
void json_append(buffer *out, const json *node);
/* The same, but numbers are spelled by `append_number`, which is given their source. */
typedef void json_number_writer(buffer *out, slice source);
void json_append_with(buffer *out, const json *node, json_number_writer *append_number);
/* Appends valid UTF-8 as a quoted string. */
void json_append_string(buffer *out, slice text);
