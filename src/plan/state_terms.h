/* state_terms.h - All about a plan that gives its stored state a meaning, as text.
 *
 * The terms are stored with the state, and a later plan takes the state over only if it can keep
 * them. They leave out whatever is free to change: WHERE, HAVING, the projection, aliases, the
 * order of the aggregates and the spelling of the SQL. */
#pragma once

#include "plan/plan.h"

/* Whether any node of the plan keeps state. */
bool plan_keeps_state(const plan *p);

/* Appends the terms, which for a plan with no state say just that. */
void state_terms_write(const plan *p, buffer *out);

/* Fails with ORIEL_MISUSE unless `p` can take over state that was stored under the terms `stored`.
 * The message names the first difference: "its window was TUMBLING (SIZE 5 MINUTES), and is now
 * TUMBLING (SIZE 1 HOUR)". */
oriel_status state_terms_check(const plan *p, slice stored, oriel_error *err);

/* Fills `order` with the indexes of an aggregate node's calls, in the order in which their states
 * are stored. That is the same for any two plans that can take over each other's state. */
oriel_status state_terms_order_calls(const plan_node *aggregate, size_t *order, oriel_error *err);

/* The number under which a kept row stores one of the columns that `node` gives. A column has the
 * same number in any two plans that can take over each other's state. */
uint64_t state_terms_column_number(const plan_node *node, size_t column);
