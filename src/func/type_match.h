/* type_match.h - Fits the types of a call's arguments to the patterns of one signature.
 *
 * A variable that is limited to a list of kinds stands for one overload per kind, as ksqlDB would
 * declare them. Each argument strikes out the kinds that it does not fit, and more than one left
 * is a tie. A bare NULL fits everything and decides nothing. */
#pragma once

#include "func/signature.h"

typedef struct type_variable {
    kind_set kinds;       /* Those still possible, if it is limited. */
    const sql_type *type; /* Common to its arguments so far; NULL if there were none. */
} type_variable;

typedef struct type_match {
    arena *arena; /* Running out of memory shows there. */
    bool allows_casts;
    type_variable variables[SIGNATURE_VARIABLES];
} type_match;

type_match type_match_start(const fn_signature *signature, bool allows_casts, arena *a);

/* Whether `type` fits `pattern`, given the types that were fitted before it. */
bool type_match_fit(type_match *m, const type_pattern *pattern, const sql_type *type);
bool type_match_is_tied(const type_match *m);

/* What `pattern` stands for in an untied match, where `given` was fitted to it; pass the type of a
 * bare NULL if nothing was. An undecided part is of TYPE_NULL. NULL when out of memory. */
const sql_type *type_match_apply(const type_match *m, const type_pattern *pattern,
                                 const sql_type *given);
