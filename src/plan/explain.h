/* explain.h - Plans and schemas in plain words. */
#pragma once

#include "plan/plan.h"

/* What sets a column apart, such as "primary key" or "header 'trace'"; NULL for a plain value.
 * `index` is a place in a batch. */
const char *explain_role(arena *a, const schema *s, size_t index);

/* Both append whole lines, and take their working memory from the arena of `out`. */
oriel_status explain_columns(const schema *s, buffer *out, oriel_error *err);
/* The result's columns, then the stages. `sink` is NULL for a bare SELECT. */
oriel_status explain_plan(const plan *p, const source_def *sink, buffer *out, oriel_error *err);
