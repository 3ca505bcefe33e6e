/* edition.c - A new edition marks the memories that are in use, and those that they borrow from. */
#include "server/service/edition.h"

#include <stdlib.h>

struct statement_memory {
    arena arena; /* While the statement is executed, it has changed places with the engine's. */
    statement_memory **lenders;
    size_t lender_count;
    size_t edition_count;
    bool is_kept;
};

static oriel_status allocate_edition(edition **out, oriel_error *err) {
    *out = malloc(sizeof **out);
    if (!*out) return fail_nomem(err);
    **out = (edition){.holder_count = 1};
    return ORIEL_OK;
}

oriel_status edition_new(const engine_options *options, edition **out, oriel_error *err) {
    TRY(allocate_edition(out, err));
    return engine_new(options, &(*out)->engine, err);
}

edition *edition_hold(edition *e) {
    e->holder_count++;
    return e;
}

static void release_memory(statement_memory *m) {
    if (--m->edition_count > 0) return;
    arena_release(&m->arena);
    free(m);
}

/* The engine goes first, as its lists have grown into the memories. */
void edition_release(edition *e) {
    if (!e || --e->holder_count > 0) return;
    engine_free(e->engine);
    for (size_t i = 0; i < e->memory_count; i++) release_memory(e->memories[i]);
    arena_release(&e->arena);
    free(e);
}

static oriel_status add_memory(edition *e, statement_memory *m, oriel_error *err) {
    TRY(APPEND(&e->arena, e->memories, e->memory_count, m, err));
    m->edition_count++;
    return ORIEL_OK;
}

static statement_memory *latest_memory(const edition *e) {
    return e->memories[e->memory_count - 1];
}

static void swap_arenas(edition *e) {
    arena engines = e->engine->arena;
    e->engine->arena = latest_memory(e)->arena;
    latest_memory(e)->arena = engines;
}

oriel_status edition_begin_statement(edition *e, oriel_error *err) {
    statement_memory *m = calloc(1, sizeof *m);
    if (!m) return fail_nomem(err);
    oriel_status status = add_memory(e, m, err);
    if (status == ORIEL_OK)
        swap_arenas(e);
    else
        free(m);
    return status;
}

void edition_end_statement(edition *e) {
    swap_arenas(e);
}

/* NULL for what is static, or was made outside a statement. */
static statement_memory *memory_of(const edition *e, const void *thing) {
    for (size_t i = 0; i < e->memory_count; i++)
        if (arena_holds(&e->memories[i]->arena, thing)) return e->memories[i];
    return NULL;
}

static oriel_status note_lender(edition *e, const void *lent, oriel_error *err) {
    statement_memory *own = latest_memory(e), *lender = memory_of(e, lent);
    if (!lender) return ORIEL_OK;
    return APPEND(&e->engine->arena, own->lenders, own->lender_count, lender, err);
}

static oriel_status note_source(edition *e, ast_name name, oriel_error *err) {
    return note_lender(e, catalog_find_source(&e->engine->catalog, name.text), err);
}

static oriel_status note_parts(edition *e, const sql_type *type, oriel_error *err) {
    if (!arena_holds(&e->engine->arena, type)) return note_lender(e, type, err);
    if (type->key) TRY(note_parts(e, type->key, err));
    if (type->item) TRY(note_parts(e, type->item, err));
    for (size_t i = 0; i < type->field_count; i++) TRY(note_parts(e, type->fields[i].type, err));
    return ORIEL_OK;
}

/* Types can be named all over a query, so it keeps them all. CREATE OR REPLACE borrows nothing from
 * what it replaces. */
oriel_status edition_note_lenders(edition *e, const statement *s, oriel_error *err) {
    if (s->kind == STATEMENT_CREATE_TYPE) return note_parts(e, s->type, err);
    const catalog *c = &e->engine->catalog;
    for (size_t i = 0; i < c->type_count; i++) TRY(note_lender(e, c->types[i].name, err));
    if (s->kind == STATEMENT_ALTER || s->kind == STATEMENT_INSERT_SELECT)
        TRY(note_source(e, s->name, err));
    if (!s->query) return ORIEL_OK;
    for (size_t i = 0; i < s->query->join_count; i++)
        TRY(note_source(e, s->query->joins[i].source.name, err));
    return note_source(e, s->query->from.name, err);
}

void edition_keep(edition *e, const void *thing) {
    statement_memory *m = memory_of(e, thing);
    if (m) m->is_kept = true;
}

/* A lender is older than its borrower, so one pass from the newest reaches all. */
static void keep_definitions(edition *e) {
    const catalog *c = &e->engine->catalog;
    for (size_t i = 0; i < c->source_count; i++) edition_keep(e, c->sources[i]);
    for (size_t i = 0; i < c->type_count; i++) edition_keep(e, c->types[i].name);
    for (size_t i = e->memory_count; i-- > 0;) {
        const statement_memory *m = e->memories[i];
        for (size_t n = 0; m->is_kept && n < m->lender_count; n++) m->lenders[n]->is_kept = true;
    }
}

/* A topic outlasts the streams and tables on it. */
static oriel_status copy_topic_names(catalog *c, oriel_error *err) {
    for (size_t i = 0; i < c->topic_count; i++)
        c->topics[i].name = arena_text(c->arena, slice_of(c->topics[i].name));
    return arena_check(c->arena, err);
}

static oriel_status inherit(edition *heir, const edition *old, oriel_error *err) {
    for (size_t i = 0; i < old->memory_count; i++)
        if (old->memories[i]->is_kept) TRY(add_memory(heir, old->memories[i], err));
    heir->inherited_count = heir->memory_count;
    TRY(engine_fork(old->engine, &heir->engine, err));
    TRY(copy_topic_names(&heir->engine->catalog, err));
    return engine_adopt_queries(heir->engine, old->engine, err);
}

oriel_status edition_renew(edition **e, oriel_error *err) {
    edition *old = *e, *heir;
    keep_definitions(old);
    oriel_status status = allocate_edition(&heir, err);
    if (status == ORIEL_OK) status = inherit(heir, old, err);
    for (size_t i = 0; i < old->memory_count; i++) old->memories[i]->is_kept = false;
    if (status == ORIEL_OK) *e = heir;
    edition_release(status == ORIEL_OK ? old : heir);
    return status;
}
