/* scope.c - Resolves the name of a column. */
#include "plan/scope.h"

#include "base/text.h"

scope_column scope_column_of(const scope_source *source, size_t index) {
    const column_def *column = schema_column(scope_schema(source), index);
    return (scope_column){column->name, column->type, source->offset + index, source};
}

static bool is_visible(const schema *s, size_t index) {
    bool is_bound = index == schema_pseudo(s, PSEUDO_WINDOWSTART) ||
                    index == schema_pseudo(s, PSEUDO_WINDOWEND);
    return !is_bound || s->window != WINDOW_NONE;
}

static bool find_in_source(const scope_source *source, const char *name, scope_column *out) {
    const schema *s = scope_schema(source);
    for (size_t i = 0; i < schema_width(s); i++) {
        if (!is_visible(s, i) || strcmp(schema_column(s, i)->name, name) != 0) continue;
        *out = scope_column_of(source, i);
        return true;
    }
    return false;
}

static bool find_among(const scope_column *columns, size_t count, const char *name,
                       scope_column *out) {
    for (size_t i = 0; i < count; i++) {
        if (!columns[i].name || strcmp(columns[i].name, name) != 0) continue;
        *out = columns[i];
        return true;
    }
    return false;
}

static bool find_added(const scope *s, const ast_expr *reference, scope_column *out) {
    const char *name = reference->name;
    return find_among(&s->join_key, 1, name, out) || find_among(s->bounds, 2, name, out) ||
           (!reference->qualifier && find_among(s->joined_bounds, 2, name, out));
}

oriel_status scope_find_source(const scope *s, const char *alias, sql_pos at,
                               const scope_source **out, oriel_error *err) {
    suggestion nearest = {.wanted = alias};
    for (size_t i = 0; i < s->source_count; i++) {
        *out = &s->sources[i];
        if (strcmp((*out)->alias, alias) == 0) return ORIEL_OK;
        suggestion_offer(&nearest, (*out)->alias);
    }
    for (size_t i = 0; i < s->source_count; i++) {
        *out = &s->sources[i];
        if (strcmp((*out)->def->name, alias) == 0) return ORIEL_OK;
    }
    error_set(err, at, "%s is not a stream, table or alias in FROM", alias);
    suggestion_append(&nearest, err);
    scope_column column;
    for (size_t i = 0; i < s->source_count; i++)
        if (find_in_source(&s->sources[i], alias, &column) && column.type->kind == TYPE_STRUCT)
            error_append(err, "; to reach into a struct, write %s->field", alias);
    return ORIEL_INVALID_SQL;
}

static bool is_earlier_alias(const scope *s, const ast_expr *reference) {
    sql_pos at = reference->pos;
    for (size_t i = 0; !reference->qualifier && i < s->item_count; i++) {
        ast_name alias = s->items[i].alias;
        bool is_earlier =
            alias.pos.line == at.line ? alias.pos.column < at.column : alias.pos.line < at.line;
        if (alias.text && is_earlier && strcmp(alias.text, reference->name) == 0) return true;
    }
    return false;
}

static void append_hint(const scope *s, const ast_expr *reference, const suggestion *nearest,
                        oriel_error *err) {
    if (is_earlier_alias(s, reference)) {
        error_append(err, "; an alias from SELECT cannot be used here, so repeat its expression");
        return;
    }
    bool differs_in_case = nearest->best && nearest->distance == 0;
    if (reference->is_double_quoted && !differs_in_case)
        error_append(err, "; double quotes name a column, and text goes in single quotes");
    else if (s->source_count == 0)
        error_append(err, "; text goes in single quotes");
    suggestion_append(nearest, err);
}

static oriel_status fail_unknown(const scope *s, const scope_source *sources, size_t count,
                                 const ast_expr *reference, oriel_error *err) {
    const char *name = reference->name;
    if (strcmp(name, "WINDOWSTART") == 0 || strcmp(name, "WINDOWEND") == 0)
        return fail_sql(err, reference->pos,
                        "%s exists only in SELECT, HAVING and ORDER BY of a query with a WINDOW "
                        "clause, or over a windowed source",
                        name);
    suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < schema_width(scope_schema(&sources[i])); c++)
            suggestion_offer(&nearest, scope_column_of(&sources[i], c).name);
    error_set(err, reference->pos, "there is no column %s", name);
    if (count == 1) error_append(err, " in %s", sources->def->name);
    append_hint(s, reference, &nearest, err);
    return ORIEL_INVALID_SQL;
}

oriel_status scope_resolve(const scope *s, const ast_expr *reference, scope_column *out,
                           oriel_error *err) {
    const scope_source *sources = s->sources;
    size_t count = s->source_count;
    if (reference->qualifier) {
        TRY(scope_find_source(s, reference->qualifier, reference->pos, &sources, err));
        count = 1;
    }
    if (find_added(s, reference, out)) return ORIEL_OK;
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        if (!find_in_source(&sources[i], reference->name, out)) continue;
        if (found < count)
            return fail_sql(err, reference->pos, "column %s is ambiguous: write %s.%s or %s.%s",
                            out->name, sources[found].alias, out->name, sources[i].alias,
                            out->name);
        found = i;
    }
    return found < count ? ORIEL_OK : fail_unknown(s, sources, count, reference, err);
}

size_t scope_count_name(const scope *s, const char *name) {
    size_t count = 0;
    scope_column column;
    for (size_t i = 0; i < s->source_count; i++)
        count += find_in_source(&s->sources[i], name, &column);
    return count;
}

const scope_source *scope_source_at(const scope *s, size_t index) {
    for (size_t i = 0; i < s->source_count; i++) {
        const scope_source *source = &s->sources[i];
        if (index >= source->offset && index < source->offset + schema_width(scope_schema(source)))
            return source;
    }
    return NULL;
}
