/* scope.h - The columns that a query's expressions can name, and where they are in a batch. */
#pragma once

#include "plan/catalog.h"
#include "sql/ast.h"

typedef struct scope_source {
    const char *alias;
    const source_def *def;
    size_t offset; /* Of its first column. */
} scope_source;

typedef struct scope_column {
    const char *name;
    const sql_type *type;
    size_t index;
    const scope_source *source; /* NULL for a column that the query itself adds. */
} scope_column;

/* A zeroed scope is empty. */
typedef struct scope {
    scope_source *sources;
    size_t source_count;
    scope_column join_key;         /* The ROWKEY of a join that has no column for its key. */
    scope_column bounds[2];        /* WINDOWSTART and WINDOWEND of the query's own WINDOW clause. */
    scope_column joined_bounds[2]; /* Those of a join of windowed sources, from either side. */
    const ast_item *items; /* The SELECT list, only to explain why its aliases are unknown. */
    size_t item_count;
} scope;

static inline const schema *scope_schema(const scope_source *source) {
    return &source->def->format.schema;
}

static inline bool scope_is_join(const scope *s) {
    return s->source_count > 1;
}

/* The column at `index` of a source's schema. */
scope_column scope_column_of(const scope_source *source, size_t index);

oriel_status scope_find_source(const scope *s, const char *alias, sql_pos at,
                               const scope_source **out, oriel_error *err);

/* Resolves an AST_COLUMN, or says that it is unknown or ambiguous. */
oriel_status scope_resolve(const scope *s, const ast_expr *reference, scope_column *out,
                           oriel_error *err);

/* How many of the sources have a column or pseudocolumn of that name. */
size_t scope_count_name(const scope *s, const char *name);

/* The source that the column at `index` of a batch comes from, or NULL. */
const scope_source *scope_source_at(const scope *s, size_t index);
