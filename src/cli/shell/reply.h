/* reply.h - Reads the JSON of a reply, in which anything may be missing. */
#pragma once

#include "base/json.h"

/* The text of the member of that name; empty if there is none. `object` may be NULL. */
slice reply_text(const json *object, const char *name);
bool reply_is_true(const json *object, const char *name);
/* Its first item, or NULL. */
const json *reply_items(const json *object, const char *name);

/* Fills `err` from an error or a warning, with the place in the statement if it names one. */
void reply_take_error(const json *error, oriel_error *err);
