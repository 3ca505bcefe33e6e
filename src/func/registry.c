/* registry.c - Finds built-in functions by name. The tables are scanned as they are: with a few
 * hundred rows, that costs a script less than building an index would. */
#include "func/registry.h"

#include "base/text.h"

slice fn_name(const fn_def *def) {
    return (slice){def->signature, strcspn(def->signature, "(")};
}

const fn_def *fn_next(fn_cursor *cursor) {
    while (fn_families[cursor->family].defs) {
        const fn_def *def = &fn_families[cursor->family].defs[cursor->row++];
        if (!def->signature) {
            cursor->family++;
            cursor->row = 0;
        } else if (!cursor->name || slice_equal(fn_name(def), slice_of(cursor->name))) {
            return def;
        }
    }
    return NULL;
}

fn_kind fn_kind_of(const char *name) {
    const fn_def *def = fn_next(&(fn_cursor){.name = name});
    if (!def) return FN_KIND_UNKNOWN;
    if (def->aggregate) return FN_KIND_AGGREGATE;
    return def->flags & FN_TABLE ? FN_KIND_TABLE : FN_KIND_SCALAR;
}

oriel_status fn_check_exists(const char *name, arena *a, oriel_error *err) {
    if (fn_kind_of(name) != FN_KIND_UNKNOWN) return ORIEL_OK;
    suggestion similar = {.wanted = name};
    fn_cursor all = {0};
    for (const fn_def *def = fn_next(&all); def; def = fn_next(&all)) {
        const char *candidate = arena_text(a, fn_name(def));
        if (!candidate) return fail_nomem(err);
        suggestion_offer(&similar, candidate);
    }
    error_set(err, NO_POS, "unknown function %.*s", SLICE_ARGS(text_excerpt(slice_of(name))));
    suggestion_append(&similar, err);
    return ORIEL_INVALID_SQL;
}
