/* declared_columns.h - Adds the columns that a statement declares to a schema. */
#pragma once

#include "data/schema.h"
#include "sql/ast.h"

/* Refuses a column that cannot stand beside those before it. The longer list lives in `a`, and the
 * old one is left as it was. */
oriel_status declare_columns(schema *s, const ast_column *added, size_t count, arena *a,
                             oriel_error *err);
