/* chain.h - Plans a query step by step, for a program that has keys and values of plain bytes.
 *
 * Everything lives in the catalog's arena, and only lack of memory makes a step fail: the caller
 * sees to it that each makes sense. */
#pragma once

#include "plan/plan.h"

typedef struct chain chain;

/* A stream or table of plain bytes, with no name or topic yet. `shape` has no columns. */
source_def plain_source(schema shape);

/* Every later failure is described in `err`. */
oriel_status chain_new(const catalog *c, chain **out, oriel_error *err);
/* A chain for the right side of a join of `left`. It may only read and transform. */
oriel_status chain_new_side(const chain *left, chain **out);

/* The first step. */
oriel_status chain_read(chain *c, const source_def *source);
/* Whether any side has read that topic. */
bool chain_reads_topic(const chain *c, const char *topic);

oriel_status chain_transform(chain *c, transform_step step);
void chain_to_stream(chain *c);
/* `def` gives BYTES, and takes the value if `takes_value`. */
oriel_status chain_aggregate(chain *c, const window_plan *window, const fn_def *def,
                             bool takes_value);
oriel_status chain_suppress(chain *c, const suppress_rule *rule);
/* `join` has only its kind and its spans. `combine` makes one value of the two sides'. */
oriel_status chain_join(chain *c, chain *right, node_kind kind, join_plan join,
                        transform_step combine);

/* The last step. The plan's rows are those of a plain_source. */
oriel_status chain_end(chain *c, plan **out);
