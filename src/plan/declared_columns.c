/* declared_columns.c - The rules for a column's name and role, and for the type of a header. */
#include "plan/declared_columns.h"

#include "plan/plan.h"

static oriel_status check_header_column(const ast_column *column, arena *a, oriel_error *err) {
    const sql_type *wanted =
        column->def.role == COLUMN_HEADERS ? &headers_type : type_of(TYPE_BYTES);
    if (type_equal(column->def.type, wanted)) return ORIEL_OK;
    return fail_sql(err, column->pos, "the header column %s must be of type %s", column->def.name,
                    type_name(a, wanted));
}

static bool read_same_header(const column_def *a, const column_def *b) {
    if (a->role < COLUMN_HEADERS || b->role < COLUMN_HEADERS) return false;
    return a->role == COLUMN_HEADERS || b->role == COLUMN_HEADERS ||
           strcmp(a->header_key, b->header_key) == 0;
}

static oriel_status check_column(const schema *s, const ast_column *column, arena *a,
                                 oriel_error *err) {
    const column_def *def = &column->def;
    if (is_pseudocolumn_name(def->name))
        return fail_sql(err, column->pos, "%s is a reserved column name; choose another",
                        def->name);
    if (schema_find(s, def->name) >= 0)
        return fail_sql(err, column->pos, "two columns are called %s", def->name);
    if (def->role == COLUMN_KEY && column->is_primary != s->is_table)
        return fail_sql(err, column->pos, "the key of a %s is declared with %s",
                        s->is_table ? "table" : "stream", s->is_table ? "PRIMARY KEY" : "KEY");
    for (size_t i = 0; i < s->column_count; i++)
        if (read_same_header(&s->columns[i], def))
            return fail_sql(err, column->pos, "%s and %s read the same header", s->columns[i].name,
                            def->name);
    return def->role >= COLUMN_HEADERS ? check_header_column(column, a, err) : ORIEL_OK;
}

oriel_status declare_columns(schema *s, const ast_column *added, size_t count, arena *a,
                             oriel_error *err) {
    if (s->column_count + count > MAX_COLUMNS)
        return fail(err, ORIEL_INVALID_SQL, "there can be at most %d columns", MAX_COLUMNS);
    column_def *columns;
    TRY(ALLOCATE(a, columns, s->column_count + count, err));
    for (size_t i = 0; i < s->column_count; i++) columns[i] = s->columns[i];
    s->columns = columns;
    for (size_t i = 0; i < count; i++) {
        TRY(check_column(s, &added[i], a, err));
        columns[s->column_count++] = added[i].def;
    }
    return ORIEL_OK;
}
