/* reply.h - Reads the JSON of a reply, in which anything may be missing. */
#pragma once

#include "base/json.h"

/* The member of that name, unless it is missing or null. `object` may be NULL. */
const json *reply_member(const json *object, const char *name);
/* Its text; empty if there is none. */
slice reply_text(const json *object, const char *name);
bool reply_is_true(const json *object, const char *name);
/* Its first item, or NULL. */
const json *reply_items(const json *object, const char *name);

/* Fills `err` from an error or a warning, with the place in the statement if it names one. */
void reply_take_error(const json *error, oriel_error *err);
