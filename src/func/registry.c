/* registry.c - Finds functions by name. The tables are scanned as they are: with a few
 * hundred rows, that costs a script less than building an index would. */
#include "func/registry.h"

#include "base/text.h"

slice fn_name(const fn_def *def) {
    return (slice){def->signature, strcspn(def->signature, "(")};
}

static bool is_wanted(const fn_cursor *cursor, const fn_def *def) {
    return !cursor->name || slice_equal(fn_name(def), slice_of(cursor->name));
}

static bool is_hidden(fn_additions added, const fn_def *def) {
    for (size_t i = 0; i < added.count; i++)
        if (slice_equal(fn_name(added.defs[i]), fn_name(def))) return true;
    return false;
}

const fn_def *fn_next(fn_cursor *cursor) {
    cursor->title = "Defined by the program";
    while (cursor->added_row < cursor->added.count) {
        const fn_def *def = cursor->added.defs[cursor->added_row++];
        if (is_wanted(cursor, def)) return def;
    }
    while (fn_families[cursor->family].defs) {
        const fn_def *def = &fn_families[cursor->family].defs[cursor->row++];
        cursor->title = fn_families[cursor->family].title;
        if (!def->signature) {
            cursor->family++;
            cursor->row = 0;
        } else if (is_wanted(cursor, def) && !is_hidden(cursor->added, def)) {
            return def;
        }
    }
    return NULL;
}

fn_kind fn_kind_of(fn_additions added, const char *name) {
    const fn_def *def = fn_next(&(fn_cursor){.name = name, .added = added});
    if (!def) return FN_KIND_UNKNOWN;
    if (def->aggregate) return FN_KIND_AGGREGATE;
    return def->flags & FN_TABLE ? FN_KIND_TABLE : FN_KIND_SCALAR;
}

oriel_status fn_check_exists(fn_additions added, const char *name, arena *a, oriel_error *err) {
    if (fn_kind_of(added, name) != FN_KIND_UNKNOWN) return ORIEL_OK;
    suggestion similar = {.wanted = name};
    fn_cursor all = {.added = added};
    for (const fn_def *def = fn_next(&all); def; def = fn_next(&all)) {
        const char *candidate = arena_text(a, fn_name(def));
        if (!candidate) return fail_nomem(err);
        suggestion_offer(&similar, candidate);
    }
    error_set(err, NO_POS, "unknown function %.*s", SLICE_ARGS(text_excerpt(slice_of(name))));
    suggestion_append(&similar, err);
    return ORIEL_INVALID_SQL;
}
