/* json_fit.h - Fits the JSON that stands for a payload to the type of its schema, as ksqlDB's test
 * runner does: a name matches in any case, other members are dropped, and a scalar is converted
 * through its text. */
#pragma once

#include "base/json.h"
#include "data/value.h"

/* A missing node is NULL. What does not fit gives an error value. */
value json_fit(arena *a, const json *node, const sql_type *type);

/* The last member of exactly that name, else the last that has it in another case, or NULL. */
const json *json_fit_member(const json *object, const char *name);
