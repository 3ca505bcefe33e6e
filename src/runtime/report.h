/* report.h - The answers to SHOW, DESCRIBE and EXPLAIN. For use inside this folder.
 *
 * A list is rows, so that it can be written in any format. A description is text. No report is
 * both, and all live in the engine's arena. */
#pragma once

#include "runtime/topology.h"

/* report_rows.c: lists */
oriel_status report_show(engine *e, const statement *s, report *out, oriel_error *err);
oriel_status report_describe(engine *e, const statement *s, report *out, oriel_error *err);

/* report_text.c: descriptions */
oriel_status report_definition(engine *e, const source_def *source, report *out, oriel_error *err);
/* Of all tables, or of all streams. */
oriel_status report_definitions(engine *e, bool of_tables, report *out, oriel_error *err);
oriel_status report_plan(engine *e, const plan *p, const source_def *sink, report *out,
                         oriel_error *err);
oriel_status report_query(engine *e, const query *q, report *out, oriel_error *err);
oriel_status report_queries(engine *e, report *out, oriel_error *err);
oriel_status report_function(engine *e, const char *name, report *out, oriel_error *err);

/* Adds to a list with commas, which is all that `out` holds. */
void report_append_item(buffer *out, const char *item);
/* "scalar", "aggregate" or "table". */
const char *report_function_kind(const engine *e, const char *name);
