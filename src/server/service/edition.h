/* edition.h - The definitions of a service, and the memory of the statements that made them.
 *
 * Each statement is executed in an arena of its own. From time to time the service starts a new
 * edition, which has the same definitions but only the arenas that they still need. Whoever keeps a
 * definition past the present turn of the loop holds its edition. An edition is freed with its last
 * holder, and an arena with its last edition. */
#pragma once

#include "runtime/topology.h"

typedef struct statement_memory statement_memory;

typedef struct edition {
    engine *engine; /* It only plans. */
    arena arena;
    statement_memory **memories;
    size_t memory_count;
    size_t inherited_count; /* Of those, from the edition before. */
    size_t holder_count;
} edition;

/* The caller holds it, whatever the status. What its engine is given outside a statement is not
 * passed on, so it must then be held for as long as any later edition. */
oriel_status edition_new(const engine_options *options, edition **out, oriel_error *err);
edition *edition_hold(edition *e);
void edition_release(edition *e); /* Accepts NULL. */

/* Between these two, the engine's arena is that of one statement. */
oriel_status edition_begin_statement(edition *e, oriel_error *err);
void edition_end_statement(edition *e);
/* Before that statement is executed: notes the definitions that its own may point into. */
oriel_status edition_note_lenders(edition *e, const statement *s, oriel_error *err);

/* Has the next edition keep the statement in whose memory that lies. */
void edition_keep(edition *e, const void *thing);
/* Replaces *e with the next edition, and passes the caller's hold on. It keeps all that the catalog
 * needs, but a query only if it is told to. A failure changes nothing. */
oriel_status edition_renew(edition **e, oriel_error *err);
